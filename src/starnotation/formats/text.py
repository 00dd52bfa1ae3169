"""The reader and writer that the registry lists for the notation itself."""

from collections.abc import Iterator

from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import to_text
from starnotation.formats.export import ExportOptions, Part, Writer
from starnotation.formats.reading import ReadOptions
from starnotation.notation.source import Window
from starnotation.notation.split import GameRun, split_games
from starnotation.record.game import Game


def read_text(window: Window, file: str, _: ReadOptions) -> Iterator[Game | GameRun]:
    return split_games(window, file)


class Text(Writer):
    between, can_be_appended = "\n", True

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        return Part(to_text(verdict))
