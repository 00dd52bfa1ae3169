"""Infer the seats and turn order from the opening moves."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, permutations, takewhile

from starnotation.rules import board
from starnotation.rules.board import Seat

MAX_OPENING_MOVES = 48
# _CORNERS[pieces][hole]: the colours whose homes include the hole.
_CORNERS = {
    pieces: [[c for c in board.COLOURS if h in board.corner(c, pieces)] for h in board.HOLES]
    for pieces in (10, 15)
}


def movers(routes: Sequence[bytes | None], pieces: int, tie_break: int = 0) -> list[Seat]:
    """Return the seat that makes each move, up to the first move whose owner is unknown.

    With 15 pieces two corners share a hole. If no other move decides, `tie_break` picks one.
    """
    owners: dict[int, list[Seat]] = {}
    found = []
    for route in routes:
        if not route:
            break
        seats = owners.get(route[0], _CORNERS[pieces][route[0]])
        if not seats:
            break
        found.append(seats)
        owners[route[0]], owners[route[-1]] = [], seats
    certain = {seats[0] for seats in found if len(seats) == 1}
    return [next((one for one in seats if one in certain), seats[tie_break]) for seats in found]


def candidates(routes: Sequence[bytes | None], pieces: int) -> list[tuple[Seat, ...]]:
    """Return the seatings that could have played these opening moves."""
    found: list[tuple[Seat, ...]] = []
    for tie_break in (0,) if pieces == 10 else (0, -1):
        turns = [seat for seat, _ in groupby(movers(routes, pieces, tie_break))]
        seats = tuple(dict.fromkeys(turns))
        for count in range(2, len(seats) + 1):
            found += _orders(seats[:count], [*takewhile(seats[:count].__contains__, turns)])
        found += [(seat, board.opposite(seat)) for seat in seats[:1]]
    return [*dict.fromkeys(found)]


def is_symmetric(seats: Sequence[Seat]) -> bool:
    """Whether the seats are spread symmetrically around the board, as in the usual games."""
    corners = {*map(board.COLOURS.index, seats)}
    return any({(corner + turn) % 6 for corner in corners} == corners for turn in (2, 3))


def _orders(seats: tuple[Seat, ...], turns: list[Seat]) -> Iterator[tuple[Seat, ...]]:
    """Yield the seats in the order in which they first moved, then in the best-fitting order.

    The best fit is the turn order that needs the fewest skipped turns to explain `turns`.
    """

    def lost_turns(order: tuple[Seat, ...]) -> int:
        places = map(order.index, turns)
        return sum((later - place - 1) % len(order) for place, later in pairwise(places))

    yield seats
    if len(seats) > 2 and lost_turns(seats):
        yield min(((seats[0], *rest) for rest in permutations(seats[1:])), key=lost_turns)
