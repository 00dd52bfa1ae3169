"""How many moves a seat has left: a sum over its pieces, pairs of them, and pairs with a foe's.

The weights are fitted by self-play, for Blue, in hundredths of a move. Other seats turn the board.
"""

import json
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from starnotation.rules import board
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

UNITS_PER_MOVE = 100
ROW_SIZE = 128  # a table's row, padded so that the compiler can add several holes at once
Matrix = list[list[int]]


class Weights(NamedTuple):
    """`own[a][b]` is for two of Blue's pieces, and `own[a][a]` for one. `foe[a][b]` is for Blue's
    piece on `a` and that of a seat coming the other way on `b`."""

    own: Matrix
    opponent: Matrix


def _weights_name(rules: Rules) -> str:
    return f"{rules.jumps}-{rules.pieces}"


@cache
def _load_weights(name: str) -> Weights:
    stored = json.loads(files(__package__).joinpath(f"weights/{name}.json").read_bytes())
    half = stored["own"]
    own = [half[a] + [half[b][a] for b in board.HOLES[a + 1 :]] for a in board.HOLES]
    return Weights(own, stored["opponent"])


class Evaluator:
    """The weights laid out for one table, by seat and by the holes as they are numbered.

    `alone[seat * ROW + a]`, `own[(seat * 121 + a) * ROW + b]`, and `opponent_weights` likewise: what that seat's
    piece on `a` adds to the cost of the other seat's on `b`. Only two opposite seats have `opponent_weights`.
    """

    def __init__(self, rules: Rules, weights: Weights) -> None:
        self.rules = rules
        self.has_opposite_seats = rules.seats[1:] == (board.opposite(rules.seats[0]),)
        rotations = [rotation_to_blue(seat) for seat in rules.seats]
        padding = [0] * (ROW_SIZE - len(board.HOLES))
        self.single_weights: list[int] = []
        self.pair_weights: list[int] = []
        for rotation in rotations:
            self.single_weights += [weights.own[rotated][rotated] for rotated in rotation] + padding
            for hole, rotated in enumerate(rotation):
                self.pair_weights += [*map(weights.own[rotated].__getitem__, rotation), *padding]
                self.pair_weights[hole - ROW_SIZE] = 0
        self.opponent_weights: list[int] = []
        if self.has_opposite_seats:
            hindered = [
                [[*map(weights.opponent[a].__getitem__, rotation)] for a in rotation]
                for rotation in rotations
            ]
            for seat in (0, 1):
                for ours, theirs in zip(hindered[seat], zip(*hindered[1 - seat]), strict=True):  # noqa: B905
                    self.opponent_weights += [*map(int.__sub__, theirs, ours), *padding]

    def moves_left(self, position: Position, place: int) -> float:
        """As if the seat were alone on the board."""
        holes, rows = position.pieces(place), place * len(board.HOLES)
        total = sum([self.single_weights[place * ROW_SIZE + hole] for hole in holes])
        for index, hole in enumerate(holes):
            row = (rows + hole) * ROW_SIZE
            total += sum([self.pair_weights[row + other] for other in holes[:index]])
        return total / UNITS_PER_MOVE


@cache
def rotation_to_blue(seat: board.Seat) -> list[int]:
    """Each hole as Blue would see it from this seat."""
    return [board.turn(hole, -board.COLOURS.index(seat)) for hole in board.HOLES]


@lru_cache(maxsize=8)
def evaluator_for(rules: Rules) -> Evaluator:
    return Evaluator(rules, _load_weights(_weights_name(rules)))
