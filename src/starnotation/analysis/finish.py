"""The shortest finish, found exactly, with the other seats' pieces standing still."""

from collections.abc import Callable, Iterator

from starnotation.analysis.budget import Budget, Spent
from starnotation.analysis.terrain import moved, pieces_on, terrain_of
from starnotation.rules import board
from starnotation.rules.distance import depths
from starnotation.rules.position import Position

# With this few pieces outside the target, finishes this short are looked for whatever the limit.
ALWAYS_SOLVED = 4
_LONGEST, _LONGEST_AMONG_OTHERS = 9, 2
_CLOSE_TO_THE_TIP = 6
_OUT_OF_REACH = 4


class Finisher:
    """Iterative deepening. Each empty hole of the target takes a move, which bounds the search."""

    def __init__(self, position: Position, budget: Budget) -> None:
        self._terrain, self._place = terrain_of(position.rules), position.place
        self._position, self._budget = position, budget
        self._target = position.rules.targets[self._place]
        self._too_short: dict[bytes, int] = {}
        self._spend: Callable[[], object] = int

    def shortest(self) -> tuple[int, list[tuple[int, int]]] | None:
        """How many own moves it takes, and first moves that keep to that; None if out of reach."""
        position, found = self._position, []
        rules, pieces = position.rules, position.pieces(self._place)
        is_nearly_in = len(set(pieces) - self._target) <= ALWAYS_SOLVED
        # A target still full of its first owners can be won too, but only from close by.
        is_close = min(depths(position.seat)[hole] for hole in pieces) <= _CLOSE_TO_THE_TIP
        longest = _LONGEST if is_nearly_in else _LONGEST_AMONG_OTHERS if is_close else 1
        if rules.move_limit is not None:
            longest = min(longest, -((position.played - rules.move_limit) // len(rules.seats)))
        for moves in range(max(1, self._missing(position.cells)), longest + 1):
            if moves > (ALWAYS_SOLVED if is_nearly_in else 1):
                self._spend = self._budget.spend
            try:
                for first in self._firsts(position.cells, moves):
                    found.append(first)
            except Spent:
                return (moves, found) if found else None
            if found:
                return moves, found
        return None

    def _missing(self, cells: bytes) -> int:
        if self._position.rules.anti_blocking:
            return [cells[hole] for hole in self._target].count(0)
        return len(self._target) - [cells[hole] for hole in self._target].count(self._place + 1)

    def _firsts(self, cells: bytes, moves: int) -> Iterator[tuple[int, int]]:
        """The moves after which the rest of the finish takes one move fewer."""
        self._spend()
        terrain, target, missing = self._terrain, self._target, self._missing(cells)
        for start in pieces_on(cells, self._place):
            if missing == moves and start in target:
                continue
            for end in terrain.ends(cells, self._place, start):
                left = missing + (start in target) - (end in target)
                if left < moves:
                    after = moved(cells, start, end)
                    winner = terrain.winner(after, end)
                    if winner == self._place or (winner is None and self._can(after, moves - 1)):
                        yield start, end

    def _can(self, cells: bytes, moves: int) -> bool:
        if self._too_short.get(cells, 0) >= moves:
            return False
        if next(self._firsts(cells, moves), None):
            return True
        self._too_short[cells] = moves
        return False


def is_apart(position: Position) -> bool:
    """Whether every other seat's pieces have gone by those of the seat to move, or are far off."""
    rules, seat = position.rules, position.seat
    ground = [*position.pieces(position.place), *rules.targets[position.place]]
    depth = depths(seat)
    rear = max(depth[hole] for hole in ground)
    return all(
        depth[hole] > rear + 1
        if other == board.opposite(seat)
        else min(board.distance(hole, own) for own in ground) >= _OUT_OF_REACH
        for place, other in enumerate(rules.seats)
        if other != seat
        for hole in position.pieces(place)
    )
