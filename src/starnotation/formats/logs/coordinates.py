"""The ways in which other programs write holes.

A *scheme* maps the one to three *words* of a hole to its hole number. A word is a number, or a
name. Row 0 is Blue's tip, and left stays left.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from starnotation.problems.wording import listed, shortened
from starnotation.rules import board
from starnotation.rules.move import ROUTE_CACHE_SIZE
from starnotation.spelling import fold

# A number may have a minus sign, but the dash between two holes is none. It is not the end of a
# word such as p1, though 3x16 and 3to16 are two numbers. This goes into longer patterns as it is.
NUMBER = re.compile(
    r"(?=[-0-9])(?:(?<![0-9A-Za-z_.)\]])-|(?<![0-9A-Za-z_.])|(?<=[0-9]x)|(?<=[0-9]to))"
    r"[0-9]+(?:\.[0-9]+)?(?![0-9])"
)
# Hops keep a piece on one of four grids.
_GRID = [(row % 2, (x - row) % 4) for x, row in board.COORDINATES]


@dataclass(eq=False)
class Scheme:
    """`word` finds the words in a text, and `value` turns one into its form in `holes`."""

    name: str
    holes: dict[Any, int]
    size: int = 1
    word: re.Pattern[str] = NUMBER
    value: Callable[[str], Hashable] = float

    def __str__(self) -> str:
        return f"{self.name} coordinates" if self.name else "names of holes"


@lru_cache(ROUTE_CACHE_SIZE)
def route_in(text: str, scheme: Scheme) -> bytes:
    """Return the holes that a text names, which are `OFF_BOARD` where it names none."""
    words = map(scheme.value, scheme.word.findall(fold(text)))
    points = zip_longest(*[words] * scheme.size)
    return bytes([scheme.holes.get(point, board.OFF_BOARD) for point in points])


def is_whole(route: bytes) -> bool:
    return len(route) > 1 and board.OFF_BOARD not in route


def could_be_a_move(route: bytes) -> bool:
    """Whether some position allows this start and destination, with short or long jumps."""
    if not is_whole(route):
        return False
    start, end = route[0], route[-1]
    return end in board.NEIGHBOURS[start] or (start != end and _GRID[start] == _GRID[end])


_Table = dict[str, Callable[[int, int], tuple[int, ...]]]
_BY_ROW: _Table = {
    "number": lambda x, row: (board.HOLE_AT[x, row],),
    "doubled": lambda x, row: (row, x),
    "doubled-8": lambda x, row: (row, x - 4),
    "offset": lambda x, row: (row, (x + 4 - row % 2) // 2),
    "offset-6": lambda x, row: (row, (x - row % 2) // 2),
    "offset-6-left": lambda x, row: (row, (x + row % 2) // 2),
    "rank-place": lambda x, row: (row, sum((left, row) in board.HOLE_AT for left in range(x))),
}
AXIAL: _Table = {
    "axial": lambda x, row: ((x - 4 - row) // 2, row - 8),
    "axial-left": lambda x, row: ((x - 20 + row) // 2, row - 8),
    "axial-8": lambda x, row: ((x + 12 - row) // 2, row),
    "cube": lambda x, row: ((x - 4 - row) // 2, row - 8, (20 - x - row) // 2),
}
_SLANTED: _Table = {
    "skewed": lambda x, row: (row, (x + row) // 2 - 2),
    "rhombus": lambda x, row: ((row - x + 12) // 2, (row + x - 12) // 2),
}


def _with_suffixes(table: _Table) -> list[Scheme]:
    points = {name: [point(*at) for at in board.COORDINATES] for name, point in table.items()}
    for name in table:
        if name not in AXIAL:
            points[f"{name}-from-1"] = [tuple(n + 1 for n in point) for point in points[name]]
    for name, its_points in [*points.items()]:
        if len(its_points[0]) == 2:
            points[f"{name}-swapped"] = [point[::-1] for point in its_points]
    return [
        Scheme(name, dict(zip(its_points, board.HOLES, strict=True)), len(its_points[0]))
        for name, its_points in points.items()
    ]


# Of two that fit equally well, the earlier is chosen.
SCHEMES = _with_suffixes(_BY_ROW | AXIAL) + _with_suffixes(_SLANTED)


def scheme_named(name: str) -> Scheme:
    for scheme in SCHEMES:
        if scheme.name == name:
            return scheme
    names = listed([*_BY_ROW, *AXIAL, *_SLANTED])
    raise ValueError(
        f"the coordinates are {names}, perhaps with -from-1 or -swapped after them, not {name!r}"
    )


@lru_cache(4)
def by_name(names: Sequence[str] = board.NAMES) -> Scheme:
    """Return the scheme for a tuple of 121 names, by default our own. Raises `ValueError`."""
    if len(names) != len(board.HOLES):
        raise ValueError(f"the board has {len(board.HOLES)} holes, but {len(names)} are named")
    for at, name in enumerate(names):
        if not isinstance(name, str) or not 0 < len(name.strip()) <= 40:
            raise ValueError(f"hole {at} needs a name of 1 to 40 characters")
        if name in names[:at]:
            raise ValueError(f'"{shortened(name)}" names hole {names.index(name)} and hole {at}')
    value = str.lower if len({*map(str.lower, names)}) == len(names) else str
    forms = dict.fromkeys(map(_pattern_like, sorted(names, key=len, reverse=True)))
    word = re.compile(rf"(?i:(?<![^\W\d_x])(?:{'|'.join(forms)})(?![0-9]))")
    holes = {(value(fold(name)),): hole for hole, name in enumerate(names)}
    return Scheme("", holes, word=word, value=value)


def _pattern_like(name: str) -> str:
    """Match words that resemble this name, so that a mistyped one is an error, not skipped."""
    pattern = re.escape(fold(name))
    if not re.search("[0-9]", pattern):
        return pattern + r"(?![^\W\d_])"
    return re.sub("[0-9]+", "[0-9]+", re.sub(r"[^\W\d_]", r"[^\\W\\d_]", pattern))


def parse_hole_names(text: str) -> list[str]:
    """Read one name on each line, or names separated by spaces or commas, even in a JSON array."""
    for words in (text.splitlines(), text.split(), re.split(r"[\s,;]", text)):
        names = [*filter(None, (word.strip(' \t,;"[]') for word in words))]
        if len(names) == len(board.HOLES):
            break
    return names
