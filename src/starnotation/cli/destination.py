"""Where a command's result goes: standard output, or the file that `-o` names.

The file is replaced whole or not at all. It may be the command's only input, if that is in the
notation and the result is the *same games*: all of them, in order, and with nothing changed but
their spelling and what a review adds.
"""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from typing import BinaryIO

from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.cli.output import Failure, emit, writing
from starnotation.cli.report import Reporter
from starnotation.editing.tidy import to_text
from starnotation.files.read import parse_games
from starnotation.files.replace import replace_file
from starnotation.formats.reading import ReadOptions, to_game
from starnotation.formats.registry import format_of_extension
from starnotation.paths import extension_of, refuse_to_overwrite, same_file
from starnotation.record.game import Game

_DOCUMENT_EXTENSIONS = (".pdf", ".doc", ".docx", ".odt", ".xls", ".xlsx", ".ods", ".jpg", ".zip")


@dataclass
class Destination:
    """Takes a command's result. `path` is None for standard output."""

    path: str | None
    stream: BinaryIO
    is_input: bool = False
    games: int = 0

    def write(self, data: str | bytes) -> None:
        if not self.path:
            emit(data)
            return
        with writing(self.path):
            self.stream.write(data.encode() if isinstance(data, str) else data)

    def add_game(self, text: str) -> None:
        """Write a game in the notation, with a blank line after the one before."""
        self.write(f"\n{text}" if self.games else text)
        self.games += 1

    def pass_over(self, verdict: Verdict) -> None:
        """Leave out an invalid game, unless it would be lost: in the input, it stays as typed."""
        if self.is_input:
            self.add_game(verdict.game.source.text.strip() + "\n")

    def settle(self, reporter: Reporter, *, has_result: bool) -> int:
        """Return the exit status. Keep the old file if input was unread or errors left nothing."""
        if self.path and (reporter.has_unread_input or (reporter.status and not has_result)):
            raise Failure(f"{self.path} was not written", reporter.status)
        return reporter.status


@contextmanager
def destination(
    out: str | None,
    names: list[str],
    format_name: str | None,
    same_games: ReadOptions | None = None,
) -> Iterator[Destination]:
    """Open the output of a command that reads `names`. An exception leaves the file as it was.

    The file's name must suit `format_name`, if that is given. If the result can be the same games,
    `same_games` is how the input is read.
    """
    if out is None or out == "-":
        yield Destination(None, sys.stdout.buffer)
        return
    named = (format_of_extension(out) or "").replace("jsonl", "json")
    if format_name and (
        named not in ("", format_name) or extension_of(out) in _DOCUMENT_EXTENSIONS
    ):
        raise Failure(f"the result is {format_name}, and {out} names another kind of file")
    if same_games and len(names) == 1 and same_file(names[0], out):
        with _rewritten(out, same_games) as stream:
            yield Destination(out, stream, is_input=True)
    else:
        refuse_to_overwrite(out, names)
        with writing(out), replace_file(out) as stream:
            yield Destination(out, stream)


@contextmanager
def _rewritten(path: str, options: ReadOptions) -> Iterator[BinaryIO]:
    from starnotation.files.rewrite import RecordFile
    from starnotation.files.safeguards import Refused

    file, stream = RecordFile(path, options), io.BytesIO()
    try:
        old = [_content(to_game(raw.game, options), raw.text) for raw in file.games()]
    except (Refused, OSError) as error:
        raise _would_destroy(path, str(error)) from None
    yield stream
    text = stream.getvalue()
    new = (_content(game, game.source.text) for game in parse_games(text, tags=options.tags))
    for number, (before, after) in enumerate(zip_longest(old, new), 1):
        if before != after:
            raise _would_destroy(path, f"game {number} would be dropped or changed")
    with writing(path):
        file.save([text])


def _content(game: Game, typed: str) -> list[str]:
    """What must not change: a valid game without its review, or every word of an invalid one.

    A `*` may be added to the latter, to keep it apart from the next game.
    """
    from starnotation.editing.stripping import strip

    verdict = check(game)
    if verdict.valid:
        return [to_text(strip(verdict, ["review"]))]
    return typed.strip("\ufeff*\r\n ").split()


def _would_destroy(path: str, reason: str) -> Failure:
    return Failure(f"{path} is also an input, and is left as it is: {reason}; name another file")
