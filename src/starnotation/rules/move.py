"""A seat's move, and the forms of its route.

A *route* is a move's start and every landing: by name, as hole numbers, or as those numbers in
`bytes`, which is the form that the kernel takes. A pass has an empty route.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from numbers import Integral
from typing import Literal

from starnotation.problems.wording import listed, shortened
from starnotation.rules import board
from starnotation.rules.board import OFF_BOARD, Seat
from starnotation.rules.kernel import hopped_over

Kind = Literal["step", "hop", "pass"]
# Archives repeat their routes, so values derived from a route are cached, up to this many.
ROUTE_CACHE_SIZE = 1 << 13


@dataclass(frozen=True, repr=False)
class Move:
    """One seat's move. `numbers` is its route; the two ends are enough to play it.

    Raises `ValueError` unless the seat is a colour and the numbers are none, or two or more holes.
    """

    seat: Seat
    numbers: tuple[int, ...]
    # The kernel's moves have every landing. One that a caller makes may have only its two ends.
    _is_from_kernel = False

    def __post_init__(self) -> None:
        if self.seat not in board.COLOURS:
            raise ValueError(f"a seat is {listed(board.COLOURS)}, not {shortened(repr(self.seat))}")
        numbers = tuple(self.numbers) if isinstance(self.numbers, Iterable) else (self.numbers,)
        are_holes = all(isinstance(one, Integral) and one in board.HOLES for one in numbers)
        if len(numbers) == 1 or not are_holes:
            given = shortened(repr(self.numbers))
            raise ValueError(f"a move is two or more hole numbers from 0 to 120, not {given}")
        object.__setattr__(self, "numbers", tuple(map(int, numbers)))

    @cached_property
    def route(self) -> tuple[str, ...]:
        """The start and every landing, by name."""
        return names_of(self.numbers)

    @property
    def ends(self) -> tuple[str, ...]:
        """The start and the destination, by name. A pass has neither."""
        route = self.route
        return route[:1] + route[-1:]

    @property
    def kind(self) -> Kind:
        return kind_of(self.numbers)

    @property
    def over_numbers(self) -> tuple[int, ...]:
        """The holes of the pieces hopped, or none if the route does not determine them."""
        return tuple(hopped_over(bytes(self.numbers))) if self._has_every_landing() else ()

    @property
    def over(self) -> tuple[str, ...]:
        """The holes of the pieces hopped, by name. Raises `ValueError` if landings are missing."""
        if not self._has_every_landing():
            raise ValueError(
                f"{self} does not give its landings, so the pieces that it hops depend on the "
                "position; take the move from position.legal_moves()"
            )
        return names_of(self.over_numbers)

    def _has_every_landing(self) -> bool:
        if self._is_from_kernel or not self.route:
            return True
        if len(self.numbers) == 2:
            # Further apart, the two ends may be those of one long jump or of a chain.
            start, end = self.numbers
            return end in board.NEIGHBOURS[start] or end in dict(board.SHORT_HOPS[start]).values()
        return all(there in board.HALFWAY[here] for here, there in pairwise(self.numbers))

    def __str__(self) -> str:
        return "-".join(self.route) or "pass"

    def __repr__(self) -> str:
        return f"<Move {self.seat} {self}>"

    def _repr_svg_(self) -> str:
        from starnotation_viewer.notebook import picture

        return picture(None, self)


def kind_of(route: Sequence[int]) -> Kind:
    if not route:
        return "pass"
    return "step" if route[1] in board.NEIGHBOURS[route[0]] else "hop"


class _MoveCache(dict[bytes, Move]):
    """One seat's moves, keyed by route. A lookup costs a tenth as much as creating a `Move`."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat

    def __missing__(self, route: bytes) -> Move:
        if len(self) >= 2 * ROUTE_CACHE_SIZE:
            self.clear()
        # The kernel's routes need none of the constructor's checks.
        move = self[route] = object.__new__(Move)
        vars(move).update(seat=self._seat, numbers=tuple(route), _is_from_kernel=True)
        return move


MOVES_OF = {seat: _MoveCache(seat) for seat in board.COLOURS}


def move_of(seat: Seat, route: bytes) -> Move:
    return MOVES_OF[seat][route]


@lru_cache(maxsize=ROUTE_CACHE_SIZE)
def route_named(names: tuple[str, ...]) -> bytes:
    """Convert hole names to a route for the kernel. An unknown name becomes `OFF_BOARD`."""
    return bytes([board.NUMBERS.get(name, OFF_BOARD) for name in names])


def holes_named(names: Sequence[str]) -> bytes:
    """Convert hole names to their numbers. Raises `ValueError` for an unknown name."""
    for name in names:
        if name not in board.NUMBERS:
            raise ValueError(f"{shortened(name)} is not a hole")
    return route_named(tuple(names))


def names_of(route: Iterable[int]) -> tuple[str, ...]:
    return tuple([board.NAMES[hole] for hole in route])


@lru_cache(maxsize=ROUTE_CACHE_SIZE)
def route_text(route: bytes) -> str:
    return "-".join(names_of(route)) or "pass"
