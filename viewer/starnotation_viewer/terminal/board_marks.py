"""Draw arrows, rings and the better move over the terminal's board.

These are thin lines of characters, so they stay apart from the last move's trail where they cross
it. A key in the board's empty corners names each colour, so that none has to be seen.
"""

import cmath
import math
from collections.abc import Iterator
from itertools import pairwise

from starnotation.record.arrows import COLOURS
from starnotation.rules import board
from starnotation_viewer import palette
from starnotation_viewer.scene import RoutedArrow, Scene
from starnotation_viewer.terminal.appearance import Appearance
from starnotation_viewer.terminal.canvas import Canvas

# These go clockwise from the right, in steps of 45 degrees.
_SHAFTS, _HEADS = "→↘↓↙←↖↑↗", "►◢▼◣◄◤▲◥"
_ASCII_SHAFTS, _ASCII_HEADS = "-\\|/-\\|/", ">vvv<^^^"
# To the right of the top and bottom tips, this many ranks are empty from this file on.
_CORNER_RANKS, _CORNER_FILE = 4, 17


class BoardMarks:
    """`cells` has each hole's column and line. A character in a `taken` cell is never replaced."""

    def __init__(
        self,
        canvas: Canvas,
        appearance: Appearance,
        cells: list[tuple[int, int]],
        taken: set[tuple[int, int]],
    ) -> None:
        self._canvas, self._appearance = canvas, appearance
        self._cells, self._taken = cells, taken

    def draw(self, scene: Scene) -> None:
        for colour, hole in scene.rings:
            self._ring(colour, hole)
        # Heads come first, because they say most and the cells near a hole can run out.
        for colour, route in scene.arrows:
            self._sign_at(route[-1], route[-2], self._sign(*route[-2:], is_head=True), colour)
        for hole, towards in zip(scene.better, scene.better[1:] + scene.better[-2:-1], strict=True):
            self._sign_at(hole, towards, "*", "*")
        for colour, route in scene.arrows:
            for start, end in pairwise(route):
                self._sign_at(start, end, self._sign(start, end), colour)
                self._line(start, end, self._sign(start, end), colour)
        for start, end in pairwise(scene.better):
            self._line(start, end, self._appearance.symbols("∙"), "*")
        self._draw_key(scene)

    def _style(self, colour: str) -> str:
        if self._appearance.is_painted:
            return f"bold {palette.INK} on {palette.MARK_ON_WOOD[colour]}"
        return f"bold {palette.MARK_IN_TEXT[colour]}"

    def _put(self, column: int, line: int, sign: str, colour: str) -> bool:
        is_free = (column, line) not in self._taken and 2 <= column < self._appearance.width
        if is_free:
            self._taken.add((column, line))
            self._canvas.put(column, line, sign, self._style(colour))
        return is_free

    def _ring(self, colour: str, hole: int) -> None:
        column, line = self._cells[hole]
        is_bracketed = (column - 1, line) in self._taken and self._appearance.across > 1
        reach = 2 if is_bracketed or self._appearance.down > 1 else 1
        for side, brace in ((-reach, "{"), (reach, "}")):
            self._put(column + side, line, brace, colour)

    def _sign(self, start: int, end: int, *, is_head: bool = False) -> str:
        (x, y), (end_x, end_y) = self._cells[start], self._cells[end]
        # A rank is 1.7 times as high as a file is wide.
        step = complex(
            (end_x - x) / self._appearance.across, 1.7 * (end_y - y) / self._appearance.down
        )
        signs = (_ASCII_SHAFTS, _ASCII_HEADS) if self._appearance.ascii else (_SHAFTS, _HEADS)
        return signs[is_head][round(cmath.phase(step) / (math.pi / 4)) % 8]

    def _sign_at(self, hole: int, towards: int, sign: str, colour: str) -> None:
        """Put a sign in a hole or, if that is taken, beside it on the side of another hole."""
        column, line = self._cells[hole]
        side = 1 if self._cells[towards][0] >= column else -1
        offsets = (0, side, -side, 2 * side, -2 * side)[: 2 * self._appearance.across + 1]
        for offset in offsets:
            if self._put(column + offset, line, sign, colour):
                return

    def _line(self, start: int, end: int, sign: str, colour: str) -> None:
        (x, y), (end_x, end_y) = self._cells[start], self._cells[end]
        steps = max(abs(end_y - y), abs(end_x - x) // 2)
        side = 1 if end_x >= x else -1
        for step in range(1, steps):
            column = x + round((end_x - x) * step / steps)
            line = y + round((end_y - y) * step / steps)
            if not self._put(column, line, sign, colour) and y != end_y:
                self._put(column + side, line, sign, colour)

    def _draw_key(self, scene: Scene) -> None:
        appearance = self._appearance
        column = appearance.margin + _CORNER_FILE * appearance.across
        rows = (_CORNER_RANKS - 1) * appearance.down + 1
        lines = [*range(rows), *range(appearance.height - 1 - rows, appearance.height - 1)]
        entries = [*_key_entries(scene, is_short=appearance.across == 1)]
        if len(entries) > len(lines):
            entries[len(lines) - 1 :] = [("*", "+", f"{len(entries) - len(lines) + 1} more")]
        for line, (colour, sign, text) in zip(lines, entries, strict=False):
            self._canvas.put(column, line, appearance.symbols(sign), self._style(colour))
            left = column + min(2, appearance.across)
            self._canvas.put(left, line, text[: appearance.width - left], palette.MUTED)


def _key_entries(scene: Scene, *, is_short: bool) -> Iterator[tuple[str, str, str]]:
    """Yield the colour, sign and text of each arrow and ring."""

    def entry(colour: str, sign: str, *holes: int) -> tuple[str, str, str]:
        names = [board.NAMES[hole] for hole in holes]
        if is_short:
            return colour, sign, "".join([colour, *names])
        return colour, sign, f"{COLOURS[colour]} {'-'.join(names)}"

    for colour, route in _joined(scene.arrows):
        yield entry(colour, "→", route[0], route[-1])
    for colour, hole in scene.rings:
        yield entry(colour, "○", hole)


def _joined(arrows: tuple[RoutedArrow, ...]) -> list[RoutedArrow]:
    """Join arrows of one colour that follow on from each other, as the hops of a chain do."""
    joined: list[RoutedArrow] = []
    for colour, route in arrows:
        follows_on = joined and (joined[-1].colour, joined[-1].route[-1]) == (colour, route[0])
        if follows_on and joined[-1].route[0] != route[-1]:
            route = joined.pop().route + route[1:]
        joined.append(RoutedArrow(colour, route))
    return joined
