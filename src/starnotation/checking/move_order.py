"""Find the other orders in which a few written moves may have been played."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from starnotation.rules import board
from starnotation.rules.position import Position

Names = tuple[str, ...]
WRONG_COLUMNS = "moves in the wrong columns"
WRONG_ROUND = "a move written a round early or late"
SWAPPED_ROUNDS = "two rounds in the wrong order"

# For each index that gets another move, the index at which that move was written.
Moved = tuple[tuple[int, int], ...]


class Reordering(NamedTuple):
    slip: str
    moved: Moved


def reordered(routes: Sequence[Names], moved: Moved) -> list[Names]:
    result = list(routes)
    for index, written_at in moved:
        result[index] = routes[written_at]
    return result


def max_span(position: Position) -> int:
    """Return how many moves a reordering can span. A wrong order fails within that many moves."""
    return 2 * len(position.rules.seats)


def reorderings(position: Position, routes: Sequence[Names], at: int) -> Iterator[Reordering]:
    """Yield each reordering whose first change is to move `at`, which is made in this position."""
    seats = len(position.rules.seats)
    if moved := _in_turn_order(position, routes[at : at + seats], at):
        yield Reordering(WRONG_COLUMNS, moved)
    if at + seats < len(routes):
        yield Reordering(WRONG_ROUND, _exchanged(at, 1, seats))
    if not position.place and at + 2 * seats <= len(routes):
        yield swapped_rounds(at, seats)


def swapped_rounds(at: int, seats: int) -> Reordering:
    return Reordering(SWAPPED_ROUNDS, _exchanged(at, seats, seats))


def _exchanged(at: int, count: int, distance: int) -> Moved:
    pairs = [(index, index + distance) for index in range(at, at + count)]
    return (*pairs, *((later, index) for index, later in pairs))


def _in_turn_order(position: Position, routes: Sequence[Names], at: int) -> Moved:
    """Put the shortest possible run of moves in turn order, by the owner of each moved piece.

    Returns () if there is no such run, or if the first move is already in its place.
    """
    seats, turns = len(position.rules.seats), []
    for route in routes:
        cell = position.cells[board.NUMBERS[route[0]]] if route and route[0] in board.NUMBERS else 0
        turns.append((cell - 1 - position.place) % seats if cell else None)
        # One move with no owner, such as a pass, takes the turn that is left over.
        free = {*range(len(turns))} - {*turns}
        if len(free) == turns.count(None) <= 1 and len(turns) > 1:
            filled = [min(free) if turn is None else turn for turn in turns]
            moved = [(at + turn, at + index) for index, turn in enumerate(filled) if turn != index]
            return tuple(sorted(moved)) if filled[0] else ()
    return ()
