"""Turning an engine's input, output and standard error into the lines of a log."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime

from starnotation.problems.printable import one_line, printable

SENT, RECEIVED, ERRORS = "<", ">", "!"
# An engine that floods must not fill the disk. Each stream has its own allowance, so that a flood
# on standard error does not hide the answer.
_MAX_BYTES_PER_COMMAND = 1 << 18

WriteLine = Callable[[str], object]


class Transcript:
    def __init__(self, name: str, write: WriteLine) -> None:
        self._name, self._write = one_line(name), write
        self._partial_lines = dict.fromkeys((SENT, RECEIVED, ERRORS), b"")
        self._sizes: Counter[str] = Counter()  # since the last command

    def add(self, stream: str, data: bytes) -> None:
        """Empty `data` means that the stream has ended."""
        if stream == SENT:
            self._sizes.clear()
        if self._sizes[stream] > _MAX_BYTES_PER_COMMAND:
            return
        self._sizes[stream] += len(data)
        is_too_much = self._sizes[stream] > _MAX_BYTES_PER_COMMAND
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
