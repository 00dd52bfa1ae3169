"""The two files of a match: its games, which it adds to and resumes from, and its log.

A game is *torn* if the match was killed in the middle of writing it.
"""

import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.files.read import parse_games, read_games
from starnotation.files.replace import append_bytes, locked
from starnotation.files.safeguards import by_name
from starnotation.files.write import append_to
from starnotation.formats.registry import format_of_extension
from starnotation.matches.process import Log
from starnotation.paths import STANDARD_INPUT, WriteError, as_write_error, file_version, same_file
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import printable
from starnotation.record.tags import MATCH_SOURCE

_FIRST_LINE = f'[Source "{MATCH_SOURCE}"]\n'.encode()
_LOG_HEADING = "# starnote match log"
# The workers of a run that was just killed may hold its lock for a moment longer.
_SECONDS_FOR_THE_LOCK = 2
# Only what a match itself writes can be dropped, so that no note of a person's goes with it.
_UNFINISHED_WRITE = re.compile(
    rb"""
    (?: \[ [^\s"]+ \ ".*" \] \n )*                      # whole tags
    (?: \[ .*                                           # a cut tag
      | \n
        (?: (?: [0-9]+ \.+                              # whole round numbers,
              | pass | [a-y][0-9]+ (?:-[a-y][0-9]+)+    # moves
              | \{ (?: \[% [^\]\n]* \] \ ? )* \}        # and move data
            ) [ \n] )*
        (?: (?! 1-0 | 0-1 | 1/2-1/2 ) [0-9a-y./-]*      # a cut word
          | \{ (?: \[% [^\]\n]* \] \ ? )*               # cut move data
            (?: \} | \[ | \[% [^\]\n]* )?
          | (?: 1-0 | 0-1 ) \ \{ \w* (?: \ (?: \( .* )? )?  # a cut cause of a forfeit
        )
    )?
    """,
    re.VERBOSE,
)


@contextmanager
def open_match_file(path: str) -> Iterator["MatchFile"]:
    """Raises `UsageError` if it is no plain text file or another match has it, and `OSError`."""
    is_other = format_of_extension(path) not in (None, "text") or by_name(path)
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


@dataclass
class MatchFile:
    """Other programs may change the file during the match, so it is opened anew for each game.

    The caller holds the file's lock while it reads the games, and until it has dropped a torn one.
    """

    path: str
    _version: object = None  # as this match last read or wrote it
    _ends_with_own_game = False

    @property
    def has_changed(self) -> bool:
        return file_version(self.path) != self._version

    def games(self, *, is_resuming: bool) -> Iterator[Verdict]:
        """Yield the match's finished games.

        On resuming, any other game but a torn one raises `UsageError`. Later, it is passed over.
        """
        self._version, self._ends_with_own_game = file_version(self.path), False
        data = Path(self.path).read_bytes() if self._version else b""
        self._whole_size = _size_without_torn_game(data)
        stream = io.BytesIO(data[: self._whole_size])
        stream.name = self.path
        games = read_games(stream, format="text") if self._whole_size else ()
        for verdict in map(check, games):
            if verdict.game.tags.get("Source") != MATCH_SOURCE:
                reason = "it holds something other than a match's games"
            elif not verdict.outcome:
                reason = f"its game {verdict.game.source.number} is invalid or unfinished"
            else:
                yield verdict
                continue
            if is_resuming:
                raise UsageError(f"{self.path} is left as it is: {reason}")

    def drop_torn_game(self) -> bool:
        """Returns whether `games` found one."""
        is_torn = self._whole_size < os.path.getsize(self.path)
        if is_torn:
            with as_write_error():
                os.truncate(self.path, self._whole_size)
            self._version = file_version(self.path)
        return is_torn

    def add(self, text: str) -> bool:
        """Append a game. Returns false if someone else has changed the file, too."""
        with as_write_error(), locked(self.path):
            is_as_we_left_it = not self.has_changed
            if is_as_we_left_it and self._ends_with_own_game:  # no need to look for its end
                append_bytes(self.path, [f"\n{text}".encode()], len(text))
            else:
                with append_to(self.path, "text") as stream:
                    stream.write(text.encode())
            self._version, self._ends_with_own_game = file_version(self.path), True
        return is_as_we_left_it


def _size_without_torn_game(data: bytes) -> int:
    last_line = data.rfind(b"\n") + 1
    last_game = data.rfind(b"\n" + _FIRST_LINE) + 1
    text = data[last_game:]
    if text.startswith(_FIRST_LINE) and _UNFINISHED_WRITE.fullmatch(text):
        # The result is also in a tag, so a game can be cut off and still be valid and decided.
        verdict = check(next(parse_games(text.decode(errors="replace"))))
        if not verdict.outcome:
            return last_game
        if any(problem.code == "loose-text" for problem in verdict.problems):
            return last_line  # it holds only the start of a result or a round number
    return last_line if _FIRST_LINE.startswith(data[last_line:]) else len(data)


def open_log(path: str, match_file: MatchFile) -> Log:
    """Return a function that appends a line to the log.

    Raises `UsageError` unless the file is new, empty or an earlier log, and `WriteError`.
    """
    if path == STANDARD_INPUT or same_file(path, match_file.path):
        raise UsageError(f"{path} cannot be used; name another for the log")
    if os.path.isfile(path):
        with open(path, "rb") as old:
            if old.read(len(_LOG_HEADING)) not in (b"", _LOG_HEADING.encode()):
                raise UsageError(f"{path} is not a match's log, and is left as it is")

    def write(line: str) -> None:
        try:
            with open(path, "ab") as stream:
                stream.write(f"{printable(line)}\n".encode())
        except OSError as error:
            raise WriteError(error.errno, error.strerror, path) from error

    write(f"{_LOG_HEADING}, {datetime.now():%Y-%m-%d %H:%M:%S}")
    return write
