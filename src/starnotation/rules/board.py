"""The 121 holes and their geometry, precomputed when the module is imported.

A hole is identified by its number, 0 (`m1`) to 120 (`m17`). `x` is its file and `row` is its
rank, both counted from 0.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from types import MappingProxyType
from typing import Literal

FILES = "abcdefghijklmnopqrstuvwxy"
Seat = Literal["Blue", "Green", "Yellow", "Coral", "Purple", "White"]
COLOURS: tuple[Seat, ...] = ("Blue", "Green", "Yellow", "Coral", "Purple", "White")

_ROW_WIDTHS = (1, 2, 3, 4, 13, 12, 11, 10, 9, 10, 11, 12, 13, 4, 3, 2, 1)
_CENTRE_X, _CENTRE_ROW = 12, 8

COORDINATES = tuple(
    (_CENTRE_X - (width - 1) + 2 * place, row)
    for row, width in enumerate(_ROW_WIDTHS)
    for place in range(width)
)
HOLES = range(len(COORDINATES))
OFF_BOARD = len(HOLES)
HOLE_AT = {point: hole for hole, point in enumerate(COORDINATES)}
NAMES = tuple(f"{FILES[x]}{row + 1}" for x, row in COORDINATES)
NUMBERS = {name: hole for hole, name in enumerate(NAMES)}
HOLE_NUMBERS: Mapping[str, int] = MappingProxyType(NUMBERS)

# Sorted by the hole number that they lead to. The search for canonical routes relies on that.
DIRECTIONS = ((-1, -1), (1, -1), (-2, 0), (2, 0), (-1, 1), (1, 1))


def _ray(hole: int, dx: int, drow: int) -> tuple[int, ...]:
    x, row = COORDINATES[hole]
    holes = []
    while (x + dx, row + drow) in HOLE_AT:
        x, row = x + dx, row + drow
        holes.append(HOLE_AT[x, row])
    return tuple(holes)


def _turned(hole: int) -> int:
    x, row = COORDINATES[hole]
    x, row = x - _CENTRE_X, row - _CENTRE_ROW
    return HOLE_AT[_CENTRE_X + (x + 3 * row) // 2, _CENTRE_ROW + (row - x) // 2]


# RAYS[hole][direction]: the holes in a straight line from it, nearest first.
RAYS = tuple(tuple(_ray(hole, *direction) for direction in DIRECTIONS) for hole in HOLES)
NEIGHBOURS = tuple(tuple(ray[0] for ray in rays if ray) for rays in RAYS)
# SHORT_HOPS[hole]: (hole hopped over, landing), lowest landing first.
SHORT_HOPS = tuple(tuple((ray[0], ray[1]) for ray in rays if len(ray) > 1) for rays in RAYS)
# HALFWAY[start][landing]: the hole that a hop of any length between the two goes over.
HALFWAY = tuple(
    {ray[index]: ray[index // 2] for ray in rays for index in range(1, len(ray), 2)}
    for rays in RAYS
)
MIRRORED = tuple(HOLE_AT[2 * _CENTRE_X - x, row] for x, row in COORDINATES)
# TURNED[hole]: its image under a 60-degree clockwise rotation, which takes Blue to Green.
TURNED = tuple(_turned(hole) for hole in HOLES)


def _padded_to_six(rows: Iterable[list[int]]) -> list[int]:
    return [hole for row in rows for hole in row + [OFF_BOARD] * (6 - len(row))]


# Flat arrays for compiled code. Each hole has six entries, starting at index hole * 6.
FLAT_NEXT = _padded_to_six([ray[0] if ray else OFF_BOARD for ray in rays] for rays in RAYS)
FLAT_HOP_OVER = _padded_to_six([hop[0] for hop in hops] for hops in SHORT_HOPS)
FLAT_HOP_LANDING = _padded_to_six([hop[1] for hop in hops] for hops in SHORT_HOPS)
# Indexed by file * 100 + rank. The entry is -1 where there is no hole.
FLAT_HOLE_BY_NAME = [-1] * (100 * len(FILES))
for _hole, (_x, _row) in enumerate(COORDINATES):
    FLAT_HOLE_BY_NAME[_x * 100 + _row + 1] = _hole
FLAT_X = [x for x, _ in COORDINATES]
FLAT_ROW = [row for _, row in COORDINATES]
HOP_COUNT = [len(hops) for hops in SHORT_HOPS]


def turn(hole: int, sixths: int) -> int:
    """Return where `hole` goes when the board is rotated clockwise by sixths of a turn."""
    for _ in range(sixths % 6):
        hole = TURNED[hole]
    return hole


def opposite(colour: Seat) -> Seat:
    return COLOURS[(COLOURS.index(colour) + 3) % 6]


def mirrored_seat(colour: Seat) -> Seat:
    return COLOURS[-COLOURS.index(colour)]


def tip(colour: Seat) -> int:
    return turn(0, COLOURS.index(colour))


@cache
def corner(colour: Seat, pieces: int) -> frozenset[int]:
    """Return the holes of a corner. With 15 pieces this includes the five in front of it."""
    front = range(NUMBERS["i5"], NUMBERS["q5"] + 1) if pieces == 15 else ()
    return frozenset(turn(hole, COLOURS.index(colour)) for hole in (*range(10), *front))


# The colour of each of the 60 holes that lie in a corner.
CORNER_OF = {hole: colour for colour in COLOURS for hole in corner(colour, 10)}


def distance(start: int, end: int) -> int:
    """Return the number of steps between two holes on an empty board."""
    (x, row), (end_x, end_row) = COORDINATES[start], COORDINATES[end]
    rows = abs(row - end_row)
    return rows + max(0, (abs(x - end_x) - rows) // 2)


def between(start: int, end: int) -> tuple[int, ...] | None:
    """Return the holes strictly between two holes, or None if no straight line joins them."""
    for ray in RAYS[start]:
        if end in ray:
            return ray[: ray.index(end)]
    return None


def diagram(signs: Iterable[str]) -> str:
    """Draw the board with its ranks and files, given a sign of 1 or 3 characters for each hole."""
    lines = [f"{rank:2} " for rank in range(1, len(_ROW_WIDTHS) + 1)]
    for (x, row), sign in zip(COORDINATES, signs, strict=True):
        lines[row] = lines[row].ljust(3 + 2 * x) + sign.center(3)
    return "\n".join([*map(str.rstrip, reversed(lines)), "    " + " ".join(FILES)])
