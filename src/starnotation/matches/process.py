"""Splitting an engine's command into its program and arguments.

Kill a subprocess and all its descendants, on request or when this process dies.

Reading a subprocess's standard output and standard error together, with a timeout.
"""

import os
import queue
import re
import selectors
import shlex
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import IO

_ESCAPE = r'\\[\\"]|\\(?![\\"])'
# An apostrophe quotes only a whole word, since a path such as C:\Users\O'Neil may hold one.
_WINDOWS_WORD = re.compile(
    rf"""
      '(?P<literal>[^']*)'(?!\S)
    | (?P<plain>(?: {_ESCAPE} | "(?:{_ESCAPE}|[^"\\])*" | [^\s"\\] )+)
    | "
    """,
    re.VERBOSE,
)


def split_command(command: str) -> list[str]:
    """Split by this system's rules of quoting. Raises `ValueError` if there is no program."""
    words = split_for_windows(command) if sys.platform == "win32" else shlex.split(command)
    if not words:
        raise ValueError("the command is empty")
    return words


def split_for_windows(command: str) -> list[str]:
    """As on any Windows command line, a backslash is special only before a double quote."""
    words = []
    for word in _WINDOWS_WORD.finditer(command):
        if word["literal"] is not None:
            words.append(word["literal"])
        elif word["plain"]:
            words.append(re.sub(r'(\\*)"', _unescape_quote, word["plain"]))
        else:
            raise ValueError("no closing quotation")
    if words:
        # cmd.exe, which runs batch files, would read the slash of ./engine.bat as an option.
        words[0] = os.path.expanduser(words[0]).replace("/", "\\")
    return words


def _unescape_quote(found: re.Match[str]) -> str:
    backslashes, is_escaped = divmod(len(found[1]), 2)
    return "\\" * backslashes + '"' * is_escaped


def program_name(command: str) -> str | None:
    """The file name of the command's program; None if the command cannot be split."""
    try:
        return os.path.basename(split_command(command)[0])
    except ValueError:
        return None


if sys.platform == "win32":
    from starnotation.matches.windows_job import CREATE_SUSPENDED, Job

    class ProcessTree:
        """The tree is a job object, which Windows kills when our handle to it closes."""

        def __init__(self, words: list[str]) -> None:
            # Suspended, so that it starts nothing before it is in the job. In a new group, so
            # that Ctrl-C reaches only us.
            flags = CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            self.process = subprocess.Popen(
                words, stdin=PIPE, stdout=PIPE, stderr=PIPE, creationflags=flags
            )
            try:
                self._job = Job(self.process.pid)
            except BaseException:
                with self.process:
                    self.process.kill()
                raise

        def kill(self) -> None:
            self._job.kill()
            self.process.wait()

else:
    _GUARD = "import posix, sys; posix.read(0, 1); posix.killpg(int(sys.argv[1]), 9)"

    class ProcessTree:
        """The tree is a process group. A guard process kills it if we die, even by SIGKILL."""

        def __init__(self, words: list[str]) -> None:
            self.process = subprocess.Popen(
                words, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
            )
            guard = [sys.executable, "-I", "-S", "-c", _GUARD, str(self.process.pid)]
            self._guard = subprocess.Popen(
                guard, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
            )

        def kill(self) -> None:
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
            with self._guard:
                self._guard.kill()
                self._guard.wait()
            self.process.kill()
            self.process.wait()


_READ_SIZE = 1 << 16

# A pipe and the bytes read from it. Empty bytes mean that the pipe has closed.
Chunk = tuple[IO[bytes], bytes]


class SelectorReader:
    """Waits with `select`, which is faster than waking a thread for every answer."""

    def __init__(self, *pipes: IO[bytes]) -> None:
        self._pipes, self._selector = pipes, selectors.DefaultSelector()
        for pipe in pipes:
            self._selector.register(pipe, selectors.EVENT_READ, pipe)

    def read(self, seconds: float) -> list[Chunk]:
        """Return what has arrived, or an empty list if nothing arrives in time."""
        try:
            ready = self._selector.select(seconds)
            chunks = [(key.data, os.read(key.fd, _READ_SIZE)) for key, _ in ready]
            for pipe, data in chunks:
                if not data:
                    self._selector.unregister(pipe)
        except (OSError, ValueError, KeyError):  # another thread has closed it
            return [(pipe, b"") for pipe in self._pipes]
        return chunks

    def close(self) -> None:
        self._selector.close()
        for pipe in self._pipes:
            pipe.close()


class ThreadReader:
    """Reads each pipe on its own thread, because Windows cannot `select` on a pipe."""

    def __init__(self, *pipes: IO[bytes]) -> None:
        self._chunks: queue.Queue[Chunk] = queue.Queue(maxsize=16)
        self._is_closed = False
        for pipe in pipes:
            threading.Thread(target=self._read_until_closed, args=[pipe], daemon=True).start()

    def _read_until_closed(self, pipe: IO[bytes]) -> None:
        with pipe:
            data = b"first"
            while data and not self._is_closed:
                self._chunks.put((pipe, data := os.read(pipe.fileno(), _READ_SIZE)))

    def read(self, seconds: float) -> list[Chunk]:
        with suppress(queue.Empty):
            return [self._chunks.get(timeout=seconds)]
        return []

    def close(self) -> None:
        self._is_closed = True
        while self.read(0):  # a thread may be blocked on the full queue
            pass


PipeReader: type[SelectorReader | ThreadReader] = (
    SelectorReader if os.name == "posix" else ThreadReader
)
