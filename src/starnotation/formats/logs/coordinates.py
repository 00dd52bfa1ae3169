"""The coordinate schemes that other programs use. Row 0 is Blue's tip; left stays left."""

from collections.abc import Callable

from starnotation.problems.wording import listed
from starnotation.rules import board
from starnotation.rules.move import ROUTE_CACHE_SIZE

Point = tuple[int | None, ...]


class Scheme(dict[Point, bytes | None]):
    """Maps a move's numbers to its route, or to None unless they name two or more holes."""

    def __init__(self, name: str, holes: dict[Point, int]) -> None:
        self.name, self.holes = name, holes
        self.size = len(next(iter(holes)))  # how many numbers make one hole

    def __missing__(self, numbers: Point) -> bytes | None:
        if len(self) > ROUTE_CACHE_SIZE:
            self.clear()
        points = (numbers[at : at + self.size] for at in range(0, len(numbers), self.size))
        holes = [self.holes.get(point, board.OFF_BOARD) for point in points]
        route = self[numbers] = None if len(holes) < 2 or board.OFF_BOARD in holes else bytes(holes)
        return route

    @property
    def described(self) -> str:
        if self is NAMED:
            return "names of holes"
        tip = next(point for point, hole in self.holes.items() if hole == 0)
        return f"{self.name} coordinates (m1 is {', '.join(map(str, tip))})"


def _scheme(name: str, point: Callable[[int, int], tuple[int, ...]]) -> Scheme:
    return Scheme(name, {point(*at): hole for hole, at in enumerate(board.COORDINATES)})


def _place_in_rank(x: int, row: int) -> int:
    return sum(other < x for other, its_row in board.COORDINATES if its_row == row)


NAMED = _scheme("named", lambda x, row: (board.HOLE_AT[x, row],))
_FROM_ZERO = [
    _scheme("number", lambda x, row: (board.HOLE_AT[x, row],)),
    _scheme("doubled", lambda x, row: (row, x)),
    _scheme("doubled-8", lambda x, row: (row, x - 4)),
    _scheme("offset", lambda x, row: (row, (x + 4 - row % 2) // 2)),
    _scheme("offset-6", lambda x, row: (row, (x - row % 2) // 2)),
    _scheme("offset-6-left", lambda x, row: (row, (x + row % 2) // 2)),
    _scheme("rank-place", lambda x, row: (row, _place_in_rank(x, row))),
]
_AXIAL = [
    _scheme("axial", lambda x, row: ((x - 4 - row) // 2, row - 8)),
    _scheme("axial-left", lambda x, row: ((x - 20 + row) // 2, row - 8)),
    _scheme("axial-8", lambda x, row: ((x + 12 - row) // 2, row)),
    _scheme("cube", lambda x, row: ((x - 4 - row) // 2, row - 8, (20 - x - row) // 2)),
]
_SLANTED = [
    _scheme("skewed", lambda x, row: (row, (x + row) // 2 - 2)),
    _scheme("rhombus", lambda x, row: ((row - x + 12) // 2, (row + x - 12) // 2)),
]


def _from_one(scheme: Scheme) -> Scheme:
    name, holes = f"{scheme.name}-from-1", scheme.holes.items()
    return Scheme(name, {tuple((n or 0) + 1 for n in point): hole for point, hole in holes})


def _with_swapped(schemes: list[Scheme]) -> list[Scheme]:
    return schemes + [
        Scheme(f"{scheme.name}-swapped", {at[::-1]: hole for at, hole in scheme.holes.items()})
        for scheme in schemes
        if scheme.size == 2
    ]


# Of two that fit equally well, the earlier is chosen.
SCHEMES = [
    *_with_swapped([*_FROM_ZERO, *_AXIAL, *map(_from_one, _FROM_ZERO)]),
    *_with_swapped([*_SLANTED, *map(_from_one, _SLANTED)]),
]


def scheme_named(name: str) -> Scheme:
    for scheme in SCHEMES:
        if scheme.name == name:
            return scheme
    names = listed([scheme.name for scheme in _FROM_ZERO + _AXIAL + _SLANTED])
    raise ValueError(
        f"the coordinates are {names}, perhaps with -from-1 or -swapped after them, not {name!r}"
    )
