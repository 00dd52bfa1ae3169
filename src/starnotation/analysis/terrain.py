"""A rule set as the search sees it: what each hole costs a seat, and what its moves gain."""

from functools import cache, lru_cache

from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.distance import depths
from starnotation.rules.kernel import Board
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

# In holes of progress.
_STRAGGLING = 0.035
_OFF_CENTRE = 0.06
_OUTSIDE_TARGET = 0.6

Option = tuple[float, int, int]  # what a move gains, its start and its destination


@cache
def hole_costs(seat: Seat, pieces: int) -> tuple[float, ...]:
    """Distance to go, growing faster at the rear and away from the line between the tips."""
    target, sixths = board.corner(board.opposite(seat), pieces), -board.COLOURS.index(seat)
    costs = []
    for hole, depth in enumerate(depths(seat)):
        aside = abs(board.COORDINATES[board.turn(hole, sixths)][0] - 12) / 2
        outside = 0 if hole in target else _OUTSIDE_TARGET + _OFF_CENTRE * aside**2
        costs.append((depth + _STRAGGLING * depth**2 + outside) / (1 + 16 * _STRAGGLING))
    return tuple(costs)


def pieces_on(cells: bytes, place: int) -> list[int]:
    return [hole for hole, cell in enumerate(cells) if cell == place + 1]


def moved(cells: bytes, start: int, end: int) -> bytes:
    after = bytearray(cells)
    after[end], after[start] = after[start], 0
    return bytes(after)


class Terrain:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.costs = [hole_costs(seat, rules.pieces) for seat in rules.seats]
        self._long_jumps = rules.jumps == "long"
        self._targets = {hole: target for target in rules.targets for hole in target}

    def cost(self, cells: bytes, place: int) -> float:
        """What a seat has left to do."""
        of = self.costs[place].__getitem__
        return sum(map(of, pieces_on(cells, place))) - sum(map(of, self.rules.targets[place]))

    def ends(self, cells: bytes, place: int, start: int) -> list[int]:
        return [route[-1] for route in Board(self.rules.table, cells, 0).routes_from(start)]

    def options(self, cells: bytes, place: int) -> list[Option]:
        """A seat's moves, those that gain most first."""
        costs = self.costs[place]
        found = [
            (costs[start] - costs[end], start, end)
            for start in pieces_on(cells, place)
            for end in self.ends(cells, place, start)
        ]
        found.sort(reverse=True)
        return found

    def winner(self, cells: bytes, end: int) -> int | None:
        """The place of the seat that has won, now that a piece has come to `end`."""
        for hole in self._targets.get(end, ()):
            if not cells[hole]:
                return None
        outcome = Position(self.rules, cells).outcome if end in self._targets else None
        return self.rules.seats.index(outcome.winner) if outcome and outcome.winner else None

    def winning_option(self, cells: bytes, place: int, options: list[Option]) -> Option | None:
        empty = [hole for hole in self.rules.targets[place] if not cells[hole]]
        for option in options if len(empty) == 1 else ():
            if option[2] == empty[0] and self.winner(moved(cells, *option[1:]), empty[0]) == place:
                return option
        return None


terrain_of = lru_cache(maxsize=16)(Terrain)
