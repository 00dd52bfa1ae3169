"""Where the holes and pieces of the terminal's board are drawn."""

from functools import lru_cache

from starnotation.rules import board
from starnotation_viewer.scene import grid_position
from starnotation_viewer.terminal.appearance import Appearance

# A piece's half-width on each of its half lines, keyed by the number of lines between ranks.
_PIECE_SHAPES = {2: (1, 2, 2, 1), 3: (2, 3, 3, 3, 3, 2)}


@lru_cache(maxsize=16)
def hole_cells(appearance: Appearance) -> list[tuple[int, int]]:
    places = (grid_position(hole, appearance.bottom) for hole in board.HOLES)
    return [
        (appearance.margin + x * appearance.across, appearance.top + row * appearance.down)
        for x, row in places
    ]


def cell_of(hole: int, appearance: Appearance) -> tuple[int, int]:
    """Return the column and line at which a hole is drawn."""
    return hole_cells(appearance)[hole]


def hole_at(column: int, line: int, appearance: Appearance) -> int | None:
    """Return the hole that is drawn at a column and line, if any."""
    for hole, (x, y) in enumerate(hole_cells(appearance)):
        if abs(column - x) < appearance.across and abs(line - y) <= appearance.down // 2:
            return hole
    return None


def disc(hole: int, appearance: Appearance) -> list[tuple[int, int]]:
    """Return the columns and half lines of a piece on a large board."""
    (column, line), shape = cell_of(hole, appearance), _PIECE_SHAPES[appearance.down]
    first = 2 * line + 1 - len(shape) // 2
    return [
        (column + side, half_line)
        for half_line, reach in enumerate(shape, first)
        for side in range(-reach, reach + 1)
    ]
