"""Convert the moves that each seat has left into its chance to win.

A lead of one move means little at the start of a game and decides it at the end. So the logistic
curve has one slope for each stage of the game, fitted on games between players of mixed strength.
"""

import json
import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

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
