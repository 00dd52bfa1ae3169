"""Turning an engine's input, output and standard error into the lines of a log."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime

from starnotation.problems.printable import one_line, printable

SENT, RECEIVED, ERRORS = "<", ">", "!"
# The most that is logged after each line sent to the engine, so that endless output cannot fill
# the disk. Each stream has its own allowance, so a flood on standard error cannot hide the answer.
_MAX_BYTES_PER_COMMAND = 1 << 18

WriteLine = Callable[[str], object]


class Transcript:
    def __init__(self, name: str, write: WriteLine) -> None:
        self._name, self._write = one_line(name), write
        self._partial_lines = dict.fromkeys((SENT, RECEIVED, ERRORS), b"")
        self._bytes_since_command: Counter[str] = Counter()  # for each stream

    def add(self, stream: str, data: bytes) -> None:
        """Log the lines that `data` completes. Empty `data` means that the stream has ended."""
        if stream == SENT:
            self._bytes_since_command.clear()
        if self._bytes_since_command[stream] > _MAX_BYTES_PER_COMMAND:
            return
        self._bytes_since_command[stream] += len(data)
        is_too_much = self._bytes_since_command[stream] > _MAX_BYTES_PER_COMMAND
        *lines, rest = (self._partial_lines[stream] + data).split(b"\n")
        if rest and (not data or is_too_much):
            lines, rest = [*lines, rest], b""
        self._partial_lines[stream] = rest
        if is_too_much:
            lines.append(b"[more output is left out of the log]")
        if lines:
            prefix = f"{datetime.now():%H:%M:%S.%f}"[:-3] + f" {self._name} {stream} "
            texts = (printable(line.rstrip(b"\r").decode(errors="replace")) for line in lines)
            self._write("\n".join(prefix + text for text in texts))
