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


def stage_weights(left: float) -> list[float]:
    """How much each stage counts: the two nearest share the whole."""
    left = min(max(left, 0), STAGES[-1] - 1e-9)
    below = bisect_right(STAGES, left) - 1
    part = (left - STAGES[below]) / (STAGES[below + 1] - STAGES[below])
    return [{below: 1 - part, below + 1: part}.get(stage, 0.0) for stage in range(len(STAGES))]


def compress_lead(lead: float) -> float:
    """A large lead is less sure than its size suggests: the weaker player may hold it."""
    return math.copysign(2 * math.log1p(abs(lead) / 2), lead)


@cache
def _slopes() -> dict[str, list[float]]:
    stored = files(__package__).joinpath("weights/chance.json").read_bytes()
    slopes: dict[str, list[float]] = json.loads(stored)
    return slopes


def chances(left: Sequence[float], *, is_race: bool) -> tuple[float, ...]:
    """Each seat's, in the order of `left`."""
    least = min(left)
    pairs = zip(stage_weights(least), _slopes()["race" if is_race else "search"], strict=True)
    slope = sum(share * one for share, one in pairs)
    odds = [math.exp(-slope * compress_lead(own - least)) for own in left]
    return tuple(one / sum(odds) for one in odds)
