"""The reader and writers that the registry lists for a JSON array and for JSON lines."""

from collections.abc import Callable, Iterator

from starnotation.checking.verdict import Verdict
from starnotation.formats.export import CannotHold, ExportOptions, Part, Writer
from starnotation.formats.json.writer import game_text
from starnotation.formats.reading import ReadOptions, Segment, parse_games
from starnotation.notation.source import Window
from starnotation.record.game import MAX_BYTES


def read_json(
    window: Window, file: str, _: ReadOptions, may_run: Callable[[], bool] = bool
) -> Iterator[Segment]:
    from starnotation.formats.json.split import split_json  # writers need not load msgspec

    return split_json(window, file, may_run)


class JsonArray(Writer):
    opening, between, closing, empty = "[\n", ",\n", "\n]\n", "[]\n"

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        return Part(
            _require_readable(game_text(verdict, positions=options.positions, laid_out=True))
        )


class JsonLines(Writer):
    can_be_appended = True

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        return Part(_require_readable(game_text(verdict, positions=options.positions)) + "\n")


def _require_readable(text: str) -> str:
    """Raises `CannotHold` if the reader would refuse this game as too large."""
    if len(text) > MAX_BYTES // 4:
        for problem in next(parse_games(text)).problems:
            if problem.code == "too-large":
                raise CannotHold(f"it could not be read back, since {problem.message}")
    return text
