"""The coordinate schemes that other programs use. Row 0 is Blue's tip; left stays left."""

from collections.abc import Callable
from typing import NamedTuple

from starnotation.problems.wording import listed
from starnotation.rules import board

Point = tuple[int | None, ...]


class Scheme(NamedTuple):
    name: str
    holes: dict[Point, int]
    size: int  # how many numbers make one hole

    @property
    def described(self) -> str:
        tip = next(point for point, hole in self.holes.items() if hole == 0)
        return f"{self.name} coordinates (m1 is {', '.join(map(str, tip))})"


def _scheme(name: str, point: Callable[[int, int], tuple[int, ...]]) -> Scheme:
    holes: dict[Point, int] = {point(*at): hole for hole, at in enumerate(board.COORDINATES)}
    return Scheme(name, holes, len(point(*board.COORDINATES[0])))


_FROM_ZERO = [
    _scheme("number", lambda x, row: (board.HOLE_AT[x, row],)),
    _scheme("doubled", lambda x, row: (row, x)),
    _scheme("doubled-8", lambda x, row: (row, x - 4)),
    _scheme("offset", lambda x, row: (row, (x + 4 - row % 2) // 2)),
    _scheme("offset-6", lambda x, row: (row, (x - row % 2) // 2)),
    _scheme("offset-6-left", lambda x, row: (row, (x + row % 2) // 2)),
]
_AXIAL = [
    _scheme("axial", lambda x, row: ((x - 4 - row) // 2, row - 8)),
    _scheme("axial-left", lambda x, row: ((x - 20 + row) // 2, row - 8)),
    _scheme("axial-8", lambda x, row: ((x + 12 - row) // 2, row)),
    _scheme("cube", lambda x, row: ((x - 4 - row) // 2, row - 8, (20 - x - row) // 2)),
]
_FROM_ONE = [
    Scheme(f"{name}-from-1", {tuple((n or 0) + 1 for n in at): h for at, h in holes.items()}, size)
    for name, holes, size in _FROM_ZERO
]
_AS_GIVEN = [*_FROM_ZERO, *_AXIAL, *_FROM_ONE]

# Of two that fit equally well, the earlier is chosen.
SCHEMES = _AS_GIVEN + [
    Scheme(f"{scheme.name}-swapped", {at[::-1]: hole for at, hole in scheme.holes.items()}, 2)
    for scheme in _AS_GIVEN
    if scheme.size == 2
]


def scheme_named(name: str) -> Scheme:
    for scheme in SCHEMES:
        if scheme.name == name:
            return scheme
    raise ValueError(
        f"the coordinates are {listed([scheme.name for scheme in _FROM_ZERO + _AXIAL])}, "
        f"perhaps with -from-1 or -swapped after them, not {name!r}"
    )
