"""From the moves that each seat has left to its chance to win.

A lead of one move means little at the start and everything at the end. How much, at each stage, is
fitted on games between players of mixed strength.
"""

import json
import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

# The stages, by the moves that the leader has left.
STAGES = (0, 2, 4, 7, 10, 14, 19, 25, 32, 40)


def stage_weights(moves_left: float) -> list[float]:
    """How much each stage counts: the two nearest share the whole."""
    moves_left = min(max(moves_left, 0), STAGES[-1] - 1e-9)
    below = bisect_right(STAGES, moves_left) - 1
    fraction = (moves_left - STAGES[below]) / (STAGES[below + 1] - STAGES[below])
    return [
        {below: 1 - fraction, below + 1: fraction}.get(stage, 0.0) for stage in range(len(STAGES))
    ]


def compress_lead(lead: float) -> float:
    """A large lead is less sure than its size suggests: the weaker player may hold it."""
    return math.copysign(2 * math.log1p(abs(lead) / 2), lead)


@cache
def _slopes() -> dict[str, list[float]]:
    stored = files(__package__).joinpath("weights/chance.json").read_bytes()
    slopes: dict[str, list[float]] = json.loads(stored)
    return slopes


def chances(moves_left: Sequence[float], *, is_race: bool) -> tuple[float, ...]:
    """Each seat's, in the order of `moves_left`."""
    fewest = min(moves_left)
    pairs = zip(stage_weights(fewest), _slopes()["race" if is_race else "search"], strict=True)
    slope = sum(weight * value for weight, value in pairs)
    odds = [math.exp(-slope * compress_lead(own - fewest)) for own in moves_left]
    return tuple(value / sum(odds) for value in odds)
