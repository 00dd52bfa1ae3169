"""The installed command in a real pseudo-terminal, with its screen read back."""

import os
import re
import sys
import time

import pexpect
import pyte
import pytest

from harness.paths import STARNOTE
from starnotation.rules import board
from starnotation_viewer.terminal.board_drawing import Appearance

LEFT, RIGHT, UP, DOWN, HOME, END = (f"\x1b[{letter}" for letter in "DCABHF")
_PATIENCE = 120


class Terminal:
    def __init__(self, *arguments, size=(80, 24), errors_to=None, **environment):
        if sys.platform == "win32":
            pytest.skip("Windows has no POSIX pseudo-terminal")
        columns, lines = size
        self.screen = pyte.Screen(columns, lines)
        self.received = b""
        self._stream = pyte.ByteStream(self.screen)
        unset = ("NO_COLOR", "COLUMNS", "LINES", "FORCE_COLOR")
        env = {name: value for name, value in os.environ.items() if name not in unset}
        env |= {
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "PYTHONUTF8": "1",
            **environment,
        }
        command = [STARNOTE, *map(str, arguments)]
        if errors_to:
            command = ["/bin/sh", "-c", f'exec "$@" 2>{errors_to}', "sh", *command]
        self.child = pexpect.spawn(command[0], command[1:], dimensions=(lines, columns), env=env)
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        rows = (self.screen.buffer[line] for line in range(self.screen.lines))
        columns = range(self.screen.columns)
        return "\n".join("".join(row[x].data for x in columns).rstrip() for row in rows)

    def _read(self):
        try:
            data = self.child.read_nonblocking(1 << 16, timeout=0.02)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.received += data
        # pyte takes the kitty keyboard protocol's requests for text.
        self._stream.feed(re.sub(rb"\x1b\[[<>][0-9]*u", b"", data))
        return True

    def wait_until(self, is_met, wanted="such screen"):
        """Wait for a condition on the screen's text."""
        deadline = time.monotonic() + _PATIENCE
        while not is_met(self.text):
            is_alive = self._read() and time.monotonic() < deadline
            assert is_alive, f"no {wanted} in:\n{self.text}"

    def wait_for(self, *texts):
        self.wait_until(lambda shown: all(text in shown for text in texts), texts)

    def send(self, keys, *texts):
        self.child.send(keys)
        self.wait_for(*texts)

    def click(self, column, line, *texts):
        self.send("".join(f"\x1b[<0;{column + 1};{line + 1}{end}" for end in "Mm"), *texts)

    def drag(self, start, end, *texts, ctrl=False):
        """Drag with the right button from one column and line to another."""
        button = 2 + 16 * ctrl
        events = [(button, start, "M"), (button + 32, end, "M"), (button, end, "m")]
        self.send("".join(f"\x1b[<{n};{x + 1};{y + 1}{kind}" for n, (x, y), kind in events), *texts)

    def point_at(self, column, line, *texts):
        self.send(f"\x1b[<35;{column + 1};{line + 1}M", *texts)

    def place_of(self, text):
        # A screen arrives in pieces, so what was last waited for can come before this text.
        self.wait_for(text)
        rows = enumerate(self.text.splitlines())
        return next((row.index(text), line) for line, row in rows if text in row)

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        self.child.setwinsize(lines, columns)

    def status(self):
        deadline = time.monotonic() + _PATIENCE
        while self._read():
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
        self.child.close()
        return self.child.exitstatus


def place_of_hole(name):
    column, line = Appearance().cell_of(board.NUMBERS[name])
    return column, line + 1
