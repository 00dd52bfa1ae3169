"""The file that a match adds its games to, and resumes from."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, cast

from starnotation import files
from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.formats.reading import read_games
from starnotation.formats.rewriting import foreign
from starnotation.formats.table import named_by
from starnotation.problems.problem import WrongCall

# The first tag of every game, by which a file is known to be a match's own.
SOURCE = {"Source": "starnote match"}
_HEADING = b'[Source "starnote match"]\n'
_RESULT_LINE = re.compile(rb"(?m)^(?:1-0|0-1|1/2-1/2)(?: \{.*\})?\r?\n")
# A game that has its result somewhere else was edited, and not cut short.
_MOVED_RESULT = re.compile(rb"(?m)^[^\[\n].*\s(?:1-0|0-1|1/2-1/2)(?!\S)|^(?!\[).*\*\s*\Z")
_LONGEST_GAME = 1 << 23
_SECONDS_FOR_THE_LOCK = 2


class MatchFile:
    """Raises `WrongCall` for a file that is anything else, or in use; and `OSError`."""

    def __init__(self, path: files.StrPath) -> None:
        self._path = path = os.fspath(path)
        is_other = named_by(path) not in (None, "text") or foreign.by_name(path)
        if is_other or path.lower().endswith(".gz") or path == files.STANDARD_INPUT:
            raise WrongCall(
                f"a match is written as plain text, not to {path}; convert it afterwards"
            )
        if os.path.exists(path) and not os.path.isfile(path):
            raise WrongCall(f"{path} is no ordinary file, so a match could not resume from it")
        with files.as_write_error():
            self._stream = open(path, "ab+", buffering=0)  # noqa: SIM115
        self._lock()

    def _lock(self) -> None:
        """It waits a little, for the workers of a run that was just killed."""
        deadline = time.monotonic() + _SECONDS_FOR_THE_LOCK
        with suppress(ImportError):
            import fcntl

            while True:
                try:
                    return fcntl.flock(self._stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    if time.monotonic() > deadline:
                        self._stream.close()
                        raise WrongCall(f"another match is writing to {self._path}") from None
                    time.sleep(0.05)
                except OSError:  # the file system has no locks
                    return None

    def games(self) -> Iterator[Verdict]:
        """Those played so far. When all are taken, one that a crash cut short is dropped."""
        whole = self._whole_size()
        if whole:
            with open(self._path, "rb") as stream:
                for verdict in map(
                    check, read_games(cast(IO[bytes], _Head(stream, whole)), format="text")
                ):
                    self._refuse_unless_ours(verdict)
                    yield verdict
        with files.as_write_error():
            self._stream.truncate(whole)

    def _refuse_unless_ours(self, verdict: Verdict) -> None:
        place = f"{self._path} is left as it is: "
        if not SOURCE.items() <= verdict.game.tags.items():
            raise WrongCall(f"{place}it holds something other than a match's games")
        if not verdict.outcome:
            raise WrongCall(
                f"{place}its game {verdict.game.source.number} is invalid or unfinished"
            )

    def _whole_size(self) -> int:
        size = self._stream.seek(0, os.SEEK_END)
        origin = self._stream.seek(max(0, size - _LONGEST_GAME))
        tail = self._stream.read()
        end = max((found.end() for found in _RESULT_LINE.finditer(tail)), default=0)
        rest = tail[end:].lstrip(b"\r\n")
        is_torn = rest.startswith(_HEADING) or _HEADING.startswith(rest)
        is_one_game = rest.count(b"\n\n[") == 0 and (end or not origin)
        return origin + end if is_torn and is_one_game and not _MOVED_RESULT.search(rest) else size

    def add(self, text: str) -> None:
        size = self._stream.seek(0, os.SEEK_END)
        data = (f"\n{text}" if size else text).encode()
        try:
            with files.as_write_error():
                while data:
                    data = data[self._stream.write(data) :]
                os.fsync(self._stream.fileno())
        except BaseException:
            self._stream.truncate(size)
            raise

    def close(self) -> None:
        is_empty = not self._stream.seek(0, os.SEEK_END)
        self._stream.close()
        if is_empty:
            with suppress(OSError):
                os.unlink(self._path)


class _Head:
    """The first bytes of a file."""

    def __init__(self, stream: IO[bytes], size: int) -> None:
        self._stream, self._left, self.name = stream, size, stream.name

    def read(self, size: int) -> bytes:
        data = self._stream.read(min(size, self._left))
        self._left -= len(data)
        return data
