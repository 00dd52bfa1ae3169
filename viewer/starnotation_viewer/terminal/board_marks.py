"""Draw arrows, rings and the better move on the terminal's board.

These are thin lines, so they stay apart from the last move's trail where they cross it. A key in
the board's empty corners names each mark's colour, for those who cannot tell the colours apart.
"""

import cmath
import math
from collections.abc import Iterator
from itertools import pairwise, product

from starnotation.record.arrows import COLOURS
from starnotation.rules import board
from starnotation_viewer import palette
from starnotation_viewer.scene import RoutedArrow, Scene
from starnotation_viewer.terminal.appearance import Appearance
from starnotation_viewer.terminal.board_geometry import cell_of, disc
from starnotation_viewer.terminal.canvas import Canvas

# These go clockwise from the right, in steps of 45 degrees.
_SHAFTS, _HEADS = "→↘↓↙←↖↑↗", "►◢▼◣◄◤▲◥"
_ASCII_SHAFTS, _ASCII_HEADS = "-\\|/-\\|/", ">vvv<^^^"
# The better move's sign, which is also its colour's key in the palette.
_BETTER = "*"
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
# The key goes in the empty corners to the right of the star's top and bottom tips. Each corner is
# this many ranks high, and starts at this file.
_CORNER_RANKS, _CORNER_FILE = 4, 17


class BoardMarks:
    """Call `paint` before the pieces are drawn, and `write` after.

    On a large painted board the lines and rings are painted. On any other they are characters.
    """

    def __init__(self, canvas: Canvas, appearance: Appearance, scene: Scene) -> None:
        self._canvas, self._appearance, self._scene = canvas, appearance, scene
        self._has_painted_lines = appearance.is_painted and appearance.down > 1
        self._chains = _joined(scene.arrows)
        # A review's arrow often shows the better move itself, which is then drawn only once.
        is_drawn = any(route == scene.better for _, route in self._chains)
        self._better = () if is_drawn else scene.better
        self._taken: set[tuple[int, int]] = set()

    def paint(self) -> None:
        if not self._has_painted_lines:
            return
        for colour, hole in self._scene.rings:
            inside = {*disc(hole, self._appearance)}
            beside = {(x + right, y + down) for x, y in inside for right, down in _SIDES}
            for cell in beside - inside:
                self._canvas.paint(*cell, palette.MARK_ON_WOOD[colour])
        for colour, route in ((_BETTER, self._better), *self._chains):
            for start, end in pairwise(route):
                self._paint_line(start, end, palette.MARK_ON_WOOD[colour])

    def write(self, lettered: set[tuple[int, int]]) -> None:
        """Write the signs and the key, but leave the `lettered` cells as they are."""
        self._taken = {*lettered}
        for colour, hole in self._scene.rings:
            self._ring(colour, hole)
        # Arrowheads are placed first, because they matter most and a hole has few free cells.
        for colour, route in self._chains:
            self._put_near(route[-1], route[-2], self._sign(*route[-2:], is_head=True), colour)
        better = self._better
        # Each sign leans towards the next hole of the route, and the last towards the one before.
        for hole, towards in zip(better, better[1:] + better[-2:-1], strict=True):
            self._put_near(hole, towards, _BETTER, _BETTER)
        legs = [(colour, *leg) for colour, route in self._chains for leg in pairwise(route)]
        for colour, start, end in legs:
            self._put_near(start, end, self._sign(start, end), colour)
        if not self._has_painted_lines:
            for colour, start, end in legs:
                self._write_line(start, end, self._sign(start, end), colour)
            for start, end in pairwise(better):
                self._write_line(start, end, self._appearance.symbols("∙"), _BETTER)
        self._write_key()

    def _paint_line(self, start: int, end: int, colour: str) -> None:
        (x, y), (end_x, end_y) = cell_of(start, self._appearance), cell_of(end, self._appearance)
        steps = max(abs(end_x - x), 2 * abs(end_y - y))
        for step in range(steps + 1):
            column = round(x + (end_x - x) * step / steps)
            line = y + (end_y - y) * step / steps
            for half_line in {math.floor(2 * line + 0.5), math.ceil(2 * line + 0.5)}:
                self._canvas.paint(column, half_line, colour)

    def _sign_style(self, colour: str) -> str:
        if self._appearance.is_painted:
            return f"bold {palette.INK} on {palette.MARK_ON_WOOD[colour]}"
        return f"bold {palette.MARK_IN_TEXT[colour]}"

    def _put(self, column: int, line: int, sign: str, style: str) -> bool:
        """Write a sign if its cell is free and on the board, and return whether it was written."""
        is_free = (column, line) not in self._taken and 2 <= column < self._appearance.width
        if is_free:
            self._taken.add((column, line))
            self._canvas.put(column, line, sign, style)
        return is_free

    def _ring(self, colour: str, hole: int) -> None:
        column, line = cell_of(hole, self._appearance)
        if self._appearance.down > 1:
            reach = self._appearance.across
        else:
            is_bracketed = (column - 1, line) in self._taken and self._appearance.across > 1
            reach = 2 if is_bracketed else 1
        for side, brace in ((-reach, "{"), (reach, "}")):
            self._put(column + side, line, brace, self._sign_style(colour))

    def _sign(self, start: int, end: int, *, is_head: bool = False) -> str:
        """Return the shaft or arrowhead that points most nearly from `start` to `end`."""
        (x, y), (end_x, end_y) = cell_of(start, self._appearance), cell_of(end, self._appearance)
        # A rank is 1.7 times as high as a file is wide.
        step = complex(
            (end_x - x) / self._appearance.across, 1.7 * (end_y - y) / self._appearance.down
        )
        signs = (_ASCII_SHAFTS, _ASCII_HEADS) if self._appearance.ascii else (_SHAFTS, _HEADS)
        return signs[is_head][round(cmath.phase(step) / (math.pi / 4)) % 8]

    def _put_near(self, hole: int, towards: int, sign: str, colour: str) -> None:
        """Put a sign in a hole or, if that is taken, beside it, on the side of `towards` first."""
        column, line = cell_of(hole, self._appearance)
        if self._has_painted_lines and (column, line) not in self._taken:
            for cell in product((column - 1, column, column + 1), (2 * line, 2 * line + 1)):
                self._canvas.paint(*cell, palette.MARK_ON_WOOD[colour])
        side = 1 if cell_of(towards, self._appearance)[0] >= column else -1
        offsets = (0, side, -side, 2 * side, -2 * side)[: 2 * self._appearance.across + 1]
        if self._has_painted_lines:  # There is room to keep clear of a piece's letter.
            offsets = (0, 2 * side, -2 * side, side, -side)
        for offset in offsets:
            if self._put(column + offset, line, sign, self._sign_style(colour)):
                return

    def _write_line(self, start: int, end: int, sign: str, colour: str) -> None:
        """Write a line of signs between two holes. It passes behind the pieces."""
        (x, y), (end_x, end_y) = cell_of(start, self._appearance), cell_of(end, self._appearance)
        inks = palette.MARK_INK if self._appearance.is_painted else palette.MARK_IN_TEXT
        steps = max(abs(end_y - y), abs(end_x - x) // 2)
        for step in range(1, steps):
            column = x + round((end_x - x) * step / steps)
            line = y + round((end_y - y) * step / steps)
            self._put(column, line, sign, f"bold {inks[colour]}")

    def _write_key(self) -> None:
        appearance = self._appearance
        # The smallest board has no room for a gap on either side of the sign.
        gap = int(appearance.across > 1)
        column = appearance.margin + _CORNER_FILE * appearance.across + gap
        rows = (_CORNER_RANKS - 1) * appearance.down + 1
        lines = [*range(rows), *range(appearance.height - 1 - rows, appearance.height - 1)]
        entries = [*self._key_entries(is_short=not gap)]
        if len(entries) > len(lines):
            hidden = len(entries) - len(lines) + 1
            entries[-hidden:] = [(_BETTER, "+", f"{hidden} more" if gap else str(hidden))]
        for line, (colour, sign, text) in zip(lines, entries, strict=False):
            self._canvas.put(column, line, appearance.symbols(sign), self._sign_style(colour))
            left = column + 1 + gap
            self._canvas.put(left, line, text[: appearance.width - left], palette.MUTED)

    def _key_entries(self, *, is_short: bool) -> Iterator[tuple[str, str, str]]:
        """Yield the colour, sign and text of each mark."""

        def text(colour: str, *holes: int) -> str:
            names = [board.NAMES[hole] for hole in holes]
            return "".join([colour, *names]) if is_short else f"{COLOURS[colour]} {'-'.join(names)}"

        if self._better:
            yield _BETTER, _BETTER, "better" if is_short else "better move"
        for colour, route in self._chains:
            yield colour, "→", text(colour, route[0], route[-1])
        for colour, hole in self._scene.rings:
            yield colour, "{", text(colour, hole)


def _joined(arrows: tuple[RoutedArrow, ...]) -> list[RoutedArrow]:
    """Join arrows of one colour that follow on from each other, as the hops of a chain do."""
    joined: list[RoutedArrow] = []
    for colour, route in arrows:
        follows_on = joined and (joined[-1].colour, joined[-1].route[-1]) == (colour, route[0])
        if follows_on and joined[-1].route[0] != route[-1]:
            route = joined.pop().route + route[1:]
        joined.append(RoutedArrow(colour, route))
    return joined
