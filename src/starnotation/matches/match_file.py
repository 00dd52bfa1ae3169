"""Recognising a game that a match was killed in the middle of writing.

The file that a match adds its games to, and resumes from.

The file that `--log` names. It is appended to, and never overwritten.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from typing import IO, cast

from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.files import safeguards as not_a_record
from starnotation.files.replace import append_in_place, locked
from starnotation.files.rewrite import Refused
from starnotation.files.write import append_to
from starnotation.formats.reading import parse_games, read_games
from starnotation.formats.registry import format_of_extension
from starnotation.matches.protocol import WriteLine
from starnotation.paths import (
    STANDARD_INPUT,
    StrPath,
    WriteError,
    as_write_error,
    error_reason,
    file_version,
    refuse_to_overwrite,
    same_file,
)
from starnotation.problems.problem import UsageError
from starnotation.record.game import MAX_BYTES
from starnotation.record.tags import MATCH_SOURCE

HEADING = b'[Source "starnote match"]\n'

# Only what a match itself writes can be dropped, so that no note of a person's goes with it.
_TAGS = rb'(?:\[[^\s"]+ ".*"\]\n)*'
_DATA = rb"\{(?:\[%[^\]\n]*\] ?)*"
_MOVES = rb"(?:(?:[0-9]+\.+|pass|[a-y][0-9]+(?:-[a-y][0-9]+)+|%s\})[ \n])*" % _DATA
_CUT_WORD = rb"(?!1-0|0-1|1/2-1/2)[0-9a-y./-]*"
_CUT_DATA = rb"%s(?:\}|\[|\[%%[^\]\n]*)?" % _DATA
_CUT_REASON_FOR_FORFEIT = rb"(?:1-0|0-1) \{\w*(?: (?:\(.*)?)?"
_UNFINISHED_WRITE = re.compile(
    rb"%s(?:\[.*|\n%s(?:%s|%s|%s))?"
    % (_TAGS, _MOVES, _CUT_WORD, _CUT_DATA, _CUT_REASON_FOR_FORFEIT)
)


def size_without_torn_game(path: str) -> int:
    """The size of the file without what a kill left unusable at its end, if anything."""
    with open(path, "rb") as stream:
        size = stream.seek(0, os.SEEK_END)
        origin = stream.seek(max(0, size - MAX_BYTES))
        tail = b"\n" + stream.read()
    last_line = tail.rfind(b"\n")
    last_game = tail.rfind(b"\n" + HEADING)
    if last_game >= 0 and _UNFINISHED_WRITE.fullmatch(tail, last_game + 1):
        # The result is also in a tag, so a game can be cut off and still be valid and decided.
        verdict = check(next(parse_games(tail[last_game + 1 :])))
        if not verdict.outcome:
            return origin + last_game
        if any(problem.code == "loose-text" for problem in verdict.problems):
            return origin + last_line  # it holds only the start of a result or a round number
    return origin + last_line if HEADING.startswith(tail[last_line + 1 :]) else size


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


_HEADING = "# starnote match log"


class LogError(WriteError):
    """The log cannot be written."""


@contextmanager
def open_log(path: StrPath, match_file: StrPath, inputs: Iterable[StrPath]) -> Iterator[WriteLine]:
    """Yield a function that appends lines to the log.

    Raises `UsageError` unless the file is new, empty or an earlier log. Raises `LogError` if it
    cannot be opened or written.
    """
    if (path := os.fspath(path)) == STANDARD_INPUT:
        raise UsageError("the log needs the name of a file, not -")
    with _as_log_error():
        _require_safe_to_append(path, match_file, inputs)
        stream = open(path, "ab")  # noqa: SIM115

    def write(lines: str) -> None:
        with _as_log_error():
            stream.write(f"{lines}\n".encode())
            stream.flush()

    try:
        write(f"{_HEADING}, {datetime.now():%Y-%m-%d %H:%M:%S}")
        yield write
    finally:
        with suppress(OSError):  # a failed write has been reported already
            stream.close()


def _require_safe_to_append(path: str, match_file: StrPath, inputs: Iterable[StrPath]) -> None:
    # Create the file first: a comparison that sees through links and letter case needs it to exist.
    if is_new := not os.path.exists(path):
        open(path, "ab").close()
    try:
        if same_file(path, match_file):
            raise UsageError(f"{path} is the file for the games; name another for the log")
        refuse_to_overwrite(path, inputs)
    except UsageError:
        if is_new:
            os.unlink(os.path.realpath(path))
        raise
    if os.path.isfile(path):
        with open(path, "rb") as stream:
            if stream.read(len(_HEADING)) not in (b"", _HEADING.encode()):
                raise UsageError(f"{path} is not a match's log, and is left as it is")


@contextmanager
def _as_log_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LogError(error_reason(error)) from error
