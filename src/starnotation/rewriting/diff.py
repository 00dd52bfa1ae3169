"""A unified diff made game by game, so that its cost is linear in the size of the file."""

import io
from collections import deque
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import takewhile

_CONTEXT = 3
# difflib is quadratic, so a larger change is shown as one replaced block.
_MAX_LINE_PAIRS = 400_000


class UnifiedDiff:
    """Give `add` the old and new bytes of each part in turn, then call `finish`."""

    def __init__(self, name: bytes, write: Callable[[bytes], object]) -> None:
        self._heading, self._write = b"--- %s\n+++ %s\n" % (name, name), write
        self._old, self._new = bytearray(), bytearray()
        self._old_lines = self._new_lines = 0  # before the hunk
        self._hunk: list[bytes] = []
        self._unchanged: deque[bytes] = deque()

    def add(self, old: bytes, new: bytes) -> None:
        self._old += old
        self._new += new
        if self._old.endswith(b"\n") and self._new.endswith(b"\n"):
            self._compare()

    def finish(self) -> None:
        self._compare()
        self._end_hunk()

    def _compare(self) -> None:
        old, new = (io.BytesIO(data).readlines() for data in (self._old, self._new))
        self._old, self._new = bytearray(), bytearray()
        for line in _diff_lines(old, new):
            if line.startswith(b" "):
                self._add_unchanged(line)
            else:
                self._hunk += [*self._unchanged, line]
                self._unchanged.clear()

    def _add_unchanged(self, line: bytes) -> None:
        self._unchanged.append(line)
        if len(self._unchanged) > 2 * _CONTEXT:
            self._end_hunk()
        while not self._hunk and len(self._unchanged) > _CONTEXT:
            self._unchanged.popleft()
            self._old_lines += 1
            self._new_lines += 1

    def _end_hunk(self) -> None:
        if not self._hunk:
            return
        hunk, self._hunk = self._hunk, []
        hunk += [self._unchanged.popleft() for _ in range(min(_CONTEXT, len(self._unchanged)))]
        old, new = (sum(not line.startswith(sign) for line in hunk) for sign in (b"+", b"-"))
        ranges = _range(self._old_lines, old), _range(self._new_lines, new)
        self._write(self._heading + b"@@ -%s +%s @@\n" % ranges)
        for line in hunk:
            self._write(
                line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
            )
        self._heading = b""
        self._old_lines += old
        self._new_lines += new


def _range(before: int, count: int) -> bytes:
    return b"%d" % (before + 1) if count == 1 else b"%d,%d" % (before + bool(count), count)


def _diff_lines(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    head = _common_prefix_length(old, new)
    tail = _common_prefix_length(old[head:][::-1], new[head:][::-1])
    removed, added = old[head : len(old) - tail], new[head : len(new) - tail]
    blocks = [(len(removed), len(added), 0)]
    if 0 < len(removed) * len(added) <= _MAX_LINE_PAIRS:
        blocks = [*SequenceMatcher(None, removed, added).get_matching_blocks()]
    yield from (b" " + line for line in old[:head])
    old_at = new_at = 0
    for old_start, new_start, size in blocks:
        yield from (b"-" + line for line in removed[old_at:old_start])
        yield from (b"+" + line for line in added[new_at:new_start])
        old_at, new_at = old_start + size, new_start + size
        yield from (b" " + line for line in removed[old_start:old_at])
    yield from (b" " + line for line in old[len(old) - tail :])


def _common_prefix_length(one: list[bytes], other: list[bytes]) -> int:
    return sum(takewhile(bool, map(bytes.__eq__, one, other)))
