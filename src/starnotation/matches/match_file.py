"""The file that a match adds its games to, and resumes from."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, cast

from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.files.errors import as_write_error
from starnotation.files.locks import locked
from starnotation.files.paths import STANDARD_INPUT, StrPath, file_version
from starnotation.files.replacing import append_in_place
from starnotation.formats.reading import read_games
from starnotation.formats.registry import format_of_extension
from starnotation.matches.torn_game import size_without_torn_game
from starnotation.problems.problem import UsageError
from starnotation.record.tag_names import MATCH_SOURCE
from starnotation.rewriting import not_a_record
from starnotation.rewriting.appending import append_to
from starnotation.rewriting.record_file import Refused

# The first tag of every game, by which a file is known to be a match's own.
SOURCE = {"Source": MATCH_SOURCE}
# The workers of a run that was just killed may hold its lock for a moment longer.
_SECONDS_FOR_THE_LOCK = 2


@contextmanager
def open_match_file(path: StrPath) -> Iterator["MatchFile"]:
    """Raises `UsageError` if it is no plain text file or another match has it, and `OSError`."""
    path = os.fspath(path)
    is_other = format_of_extension(path) not in (None, "text") or not_a_record.by_name(path)
    if is_other or path.lower().endswith(".gz") or path == STANDARD_INPUT:
        raise UsageError(f"a match is written as plain text, not to {path}; convert it afterwards")
    if os.path.exists(path) and not os.path.isfile(path):
        raise UsageError(f"{path} is no ordinary file, so a match could not resume from it")
    with ExitStack() as stack:
        with as_write_error():
            try:
                stack.enter_context(locked(path, "match", _SECONDS_FOR_THE_LOCK))
            except TimeoutError:
                raise UsageError(f"another match is writing to {path}") from None
            # A file that cannot be written is found before the first game is played.
            with locked(path), open(path, "ab"):
                stack.callback(_delete_if_empty, path)
        yield MatchFile(path)


def _delete_if_empty(path: str) -> None:
    with suppress(OSError), locked(path):
        if not os.path.getsize(path):
            os.unlink(path)


class MatchFile:
    """Other programs may change the file during the match, so it is opened anew for each game."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._version = file_version(path)  # as this match last read or wrote it
        self._ends_with_own_game = False

    @property
    def has_changed(self) -> bool:
        return file_version(self.path) != self._version

    def resume(self, count: Callable[[Verdict], None]) -> list[str]:
        """Count the games played so far, and drop a torn last one. Returns notes for the user.

        Raises `UsageError`, and changes nothing, if the file holds any other game.
        """
        notes = []
        with locked(self.path):
            size = size_without_torn_game(self.path)
            for verdict in self._games(size):
                if reason := _why_not_counted(verdict):
                    raise UsageError(f"{self.path} is left as it is: {reason}")
                count(verdict)
            if size < os.path.getsize(self.path):
                with as_write_error():
                    os.truncate(self.path, size)
                notes.append(f"the end of {self.path} was cut off, and the broken part is removed")
            self._version = file_version(self.path)
        return notes

    def read_again(self, count: Callable[[Verdict], None]) -> None:
        """Count the match's games, and pass over any that someone else has added."""
        with locked(self.path):
            self._version, self._ends_with_own_game = file_version(self.path), False
            for verdict in self._games(os.path.getsize(self.path) if self._version else 0):
                if not _why_not_counted(verdict):
                    count(verdict)

    def _games(self, size: int) -> Iterator[Verdict]:
        if size:
            with open(self.path, "rb") as stream:
                head = cast(IO[bytes], _Head(stream, size))
                yield from map(check, read_games(head, format="text"))

    def add(self, text: str) -> bool:
        """Append a game. Returns false if someone else has changed the file, too."""
        with as_write_error(), locked(self.path):
            is_as_we_left_it = not self.has_changed
            if is_as_we_left_it and self._ends_with_own_game:
                append_in_place(self.path, [f"\n{text}".encode()])
            else:
                try:
                    with append_to(self.path, "text") as stream:
                        stream.write(text.encode())
                except Refused as refusal:
                    raise UsageError(str(refusal)) from None
            self._version, self._ends_with_own_game = file_version(self.path), True
        return is_as_we_left_it


def _why_not_counted(verdict: Verdict) -> str | None:
    if not SOURCE.items() <= verdict.game.tags.items():
        return "it holds something other than a match's games"
    if not verdict.outcome:
        return f"its game {verdict.game.source.number} is invalid or unfinished"
    return None


class _Head:
    """The first bytes of a file."""

    def __init__(self, stream: IO[bytes], size: int) -> None:
        self._stream, self._left, self.name = stream, size, stream.name

    def read(self, size: int) -> bytes:
        data = self._stream.read(min(size, self._left))
        self._left -= len(data)
        return data
