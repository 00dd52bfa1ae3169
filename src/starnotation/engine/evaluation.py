"""The evaluation function, which estimates how many moves a seat needs to finish.

The estimate is a sum of weights: one for each piece, each pair of the seat's pieces, and each pair
of its piece and an opponent's. The weights are fitted by self-play for Blue, in hundredths of a
move. For another seat the board is rotated.

Convert the moves that each seat has left into its chance to win.

A lead of one move means little at the start of a game and decides it at the end. So the logistic
curve has one slope for each stage of the game, fitted on games between players of mixed strength.
"""

import json
import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from starnotation.rules import board
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

UNITS_PER_MOVE = 100
# A row of weights is padded from 121 to 128, so that the C compiler can vectorise loops over it.
ROW_SIZE = 128
Matrix = list[list[int]]


class Weights(NamedTuple):
    """The fitted weights, indexed by hole from Blue's side of the board.

    `own[a][a]` is for one piece on `a`, and `own[a][b]` for a pair of Blue's pieces.
    `opponent[a][b]` is for Blue's piece on `a` and the opposite seat's piece on `b`.
    """

    own: Matrix
    opponent: Matrix


def _weights_name(rules: Rules) -> str:
    return f"{rules.jumps}-{rules.pieces}"


@cache
def _load_weights(name: str) -> Weights:
    stored = json.loads(files(__package__).joinpath(f"weights/{name}.json").read_bytes())
    half = stored["own"]  # The matrix is symmetric, so only its lower triangle is stored.
    own = [half[a] + [half[b][a] for b in board.HOLES[a + 1 :]] for a in board.HOLES]
    return Weights(own, stored["opponent"])


class Evaluator:
    """The weights of one rule set, rotated for each seat and flattened into arrays.

    `single_weights[seat * ROW_SIZE + a]` is for one piece, and `pair_weights[(seat * 121 + a) *
    ROW_SIZE + b]` for a pair. `opponent_weights` is indexed like `pair_weights`, and holds what the
    seat's piece on `a` adds to the cost of the other seat's piece on `b`. It is empty unless the
    game has exactly two seats and they are opposite.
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
                self.pair_weights[hole - ROW_SIZE] = 0  # A piece does not pair with itself.
        self.opponent_weights: list[int] = []
        if self.has_opposite_seats:
            for ours, theirs in (rotations, rotations[::-1]):
                for a in board.HOLES:
                    # The search compares leads, so our own cost counts as the opponent's gain.
                    our_row, their_column = weights.opponent[ours[a]], theirs[a]
                    self.opponent_weights += [
                        weights.opponent[their_b][their_column] - our_row[our_b]
                        for our_b, their_b in zip(ours, theirs, strict=True)
                    ]
                    self.opponent_weights += padding

    def moves_left(self, position: Position, place: int) -> float:
        """Estimate the moves that a seat needs to finish, as if it were alone on the board."""
        holes, rows = position.pieces(place), place * len(board.HOLES)
        total = sum([self.single_weights[place * ROW_SIZE + hole] for hole in holes])
        for index, hole in enumerate(holes):
            row = (rows + hole) * ROW_SIZE
            total += sum([self.pair_weights[row + other] for other in holes[:index]])
        return total / UNITS_PER_MOVE


@cache
def rotation_to_blue(seat: board.Seat) -> list[int]:
    """Map each hole to where it lands when the board is rotated to put `seat` in Blue's place."""
    return [board.turn(hole, -board.COLOURS.index(seat)) for hole in board.HOLES]


@lru_cache(maxsize=8)
def evaluator_for(rules: Rules) -> Evaluator:
    return Evaluator(rules, _load_weights(_weights_name(rules)))


# A stage of the game is named by the number of moves that the leader has left.
STAGES = (0, 2, 4, 7, 10, 14, 19, 25, 32, 40)


def stage_weights(moves_left: float) -> list[float]:
    """Return a weight for each stage, interpolating linearly between the two nearest."""
    moves_left = min(max(moves_left, 0), STAGES[-1] - 1e-9)
    below = bisect_right(STAGES, moves_left) - 1
    fraction = (moves_left - STAGES[below]) / (STAGES[below + 1] - STAGES[below])
    weights = [0.0] * len(STAGES)
    weights[below], weights[below + 1] = 1 - fraction, fraction
    return weights


def compress_lead(lead: float) -> float:
    """Shrink a large lead, which is less safe than it looks if the weaker player holds it."""
    return math.copysign(2 * math.log1p(abs(lead) / 2), lead)


@cache
def _slopes() -> dict[str, list[float]]:
    stored = files(__package__).joinpath("weights/chance.json").read_bytes()
    slopes: dict[str, list[float]] = json.loads(stored)
    return slopes


def chances(moves_left: Sequence[float], *, is_race: bool) -> tuple[float, ...]:
    """Return each seat's chance to win, in the order of `moves_left`."""
    fewest = min(moves_left)
    pairs = zip(stage_weights(fewest), _slopes()["race" if is_race else "search"], strict=True)
    slope = sum(weight * value for weight, value in pairs)
    odds = [math.exp(-slope * compress_lead(own - fewest)) for own in moves_left]
    return tuple(value / sum(odds) for value in odds)
