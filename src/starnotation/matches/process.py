"""Running another program: its command line, its pipes, and the end of all that it started.

A *stream* is named by its sign in a log: `<` for what the program is sent, `>` for its standard
output and `!` for its standard error. Nothing here knows the engine protocol.
"""

import os
import queue
import re
import shlex
import signal
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import IO, cast

# Takes one line of a log, with no line end.
Log = Callable[[str], object]

_SENT, _OUTPUT, _ERRORS = "<", ">", "!"
_MAX_LINE_BYTES, _MAX_QUEUED_LINES = 1 << 16, 256
# These two limits hold from one `send` to the next. Each stream has its own room in the log, so
# that a flood on standard error cannot hide the answer.
_MAX_BYTES, _MAX_LOGGED_BYTES = 1 << 23, 1 << 18
# Each line counts for more than its length, so that a flood of short lines is stopped sooner.
_BYTES_FOR_A_LINE = 64
# The cause of a crash is often followed by a stack trace.
_ERROR_LINES_KEPT = 20
_SECONDS_TO_QUIT = 0.5

_WINDOWS_WORD = re.compile(
    r"""
      '(?P<literal>[^']*)'(?!\S)        # only a whole word, since C:\Users\O'Neil is a path
    | (?P<plain>(?:
          \\[\\"] | \\(?![\\"])         # a backslash, and what it escapes
        | "(?: \\. | [^"\\] )*"         # a part in quotes
        | [^\s"\\]
      )+)
    | "                                 # a quote that is not closed
    """,
    re.VERBOSE,
)


def no_log(line: str) -> None:
    """The log of a match that keeps none."""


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
            # Before a quote, two backslashes stand for one, and an odd one keeps the quote.
            words.append(re.sub(r'\\(\\(?=\\*")|")|"', r"\1", word["plain"]))
        else:
            raise ValueError("no closing quotation")
    if words:
        # cmd.exe, which runs batch files, would read the slash of ./engine.bat as an option.
        words[0] = os.path.expanduser(words[0]).replace("/", "\\")
    return words


def program_name(command: str) -> str:
    """The file name of the command's program, or "" if the command cannot be split."""
    with suppress(ValueError):
        return os.path.basename(split_command(command)[0])
    return ""


if sys.platform == "win32":
    from starnotation.matches.windows_job import CREATION_FLAGS, ProcessTree
else:
    CREATION_FLAGS = 0

    class ProcessTree:
        """A process group. A guard process kills it if we die, even by SIGKILL."""

        def __init__(self, pid: int) -> None:
            self._pid = pid
            guard = f"import posix; posix.read(0, 1); posix.killpg({pid}, 9)"
            words = [sys.executable, "-ISc", guard]
            self._guard = Popen(
                words, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
            )

        def kill(self) -> None:
            with suppress(OSError):
                os.killpg(self._pid, signal.SIGKILL)
            self._guard.kill()
            self._guard.communicate()


class Flood(Exception):
    """The program wrote too much."""


class Process:
    """Starts `command` with no shell. Raises `OSError` or `ValueError` if it cannot.

    `error_lines` are the last lines of its standard error. Each pipe is read on a thread of its
    own, because Windows cannot `select` on a pipe.
    """

    def __init__(self, command: str, log: Log) -> None:
        self.log = log
        self.popen = Popen(
            split_command(command),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            start_new_session=True,
            creationflags=CREATION_FLAGS,
        )
        try:
            self._tree = ProcessTree(self.popen.pid)
        except BaseException:
            self.popen.kill()
            raise
        self._input = cast(IO[bytes], self.popen.stdin)
        self._open_pipes = {_OUTPUT: self.popen.stdout, _ERRORS: self.popen.stderr}
        self._queue: queue.Queue[tuple[str, bytes]] = queue.Queue(_MAX_QUEUED_LINES)
        self._sizes: Counter[str] = Counter()
        self.error_lines: deque[str] = deque(maxlen=_ERROR_LINES_KEPT)
        for stream_and_pipe in self._open_pipes.items():
            threading.Thread(target=self._queue_lines, args=stream_and_pipe, daemon=True).start()

    def _queue_lines(self, stream: str, pipe: IO[bytes]) -> None:
        """The last that it queues is empty."""
        with pipe:
            line = None
            while line != b"":
                line = pipe.readline(_MAX_LINE_BYTES)
                self._queue.put((stream, line))

    def send(self, text: str) -> None:
        self._sizes.clear()
        # If the program has exited, the end of its output is found by whoever reads it.
        with suppress(OSError, ValueError):
            self._input.write(f"{text}\n".encode())
            self._input.flush()
        for line in text.splitlines():
            self._record(_SENT, line)

    def output(self, seconds: float) -> Iterator[str]:
        """Yield lines of standard output until it ends. Raises `TimeoutError` and `Flood`."""
        deadline = time.monotonic() + seconds
        while _OUTPUT in self._open_pipes:
            if self._sizes.total() > _MAX_BYTES:
                raise Flood
            yield self._next_line(deadline)

    def _next_line(self, deadline: float) -> str:
        """Return the next line if it comes soon and on standard output, and otherwise "".

        Raises `TimeoutError`. Each wait is short, so that a signal is acted on.
        """
        seconds = deadline - time.monotonic()
        if seconds <= 0:
            raise TimeoutError
        with suppress(queue.Empty):
            stream, data = self._queue.get(timeout=min(seconds, 0.1))
            line = data.decode(errors="replace").rstrip()
            if data:
                self._record(stream, line)
            else:
                del self._open_pipes[stream]
            if stream == _OUTPUT:
                return line.lstrip()
            self.error_lines.append(line.lstrip())
        return ""

    def _record(self, stream: str, line: str) -> None:
        has_room = self._sizes[stream] < _MAX_LOGGED_BYTES
        self._sizes[stream] += len(line) + _BYTES_FOR_A_LINE
        if has_room:
            self.log(f"{stream} {line}")
            if self._sizes[stream] >= _MAX_LOGGED_BYTES:
                self.log(f"{stream} [more output is left out of the log]")

    def wait(self, seconds: float) -> int | None:
        """Read both pipes to their ends, and return the exit status if it comes in time."""
        deadline = time.monotonic() + seconds
        with suppress(TimeoutError, TimeoutExpired):
            while self._open_pipes:
                self._next_line(deadline)
            self.popen.wait(deadline - time.monotonic())
        return self.popen.poll()

    def close(self, farewell: str) -> None:
        """Send a last line, allow a moment, and kill the program with all its descendants."""
        if self._input.closed:
            return
        try:
            with suppress(OSError), self._input:
                self.send(farewell)
            self.wait(_SECONDS_TO_QUIT)
        finally:
            self._tree.kill()
            self.popen.wait()
        self.wait(_SECONDS_TO_QUIT)
