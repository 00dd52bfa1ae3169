"""Opponents of eight strengths. A weak one errs as people do: it does not see every move."""

import random
from dataclasses import replace
from typing import NamedTuple

from starnotation.analysis.budget import Limit
from starnotation.analysis.hints import Hint, hints_for
from starnotation.problems.problem import WrongCall
from starnotation.rules.distance import depths, gain
from starnotation.rules.move import Move
from starnotation.rules.position import Position


class Level(NamedTuple):
    """`sight` is the chance of seeing each hop of a chain after its first, and `neglect` that of
    forgetting the rearmost piece for a move."""

    nodes: int
    sight: float = 1.0
    neglect: float = 0.0


LEVELS = {
    1: Level(1, 0.25, 0.8),
    2: Level(1, 0.45, 0.6),
    3: Level(1, 0.65, 0.4),
    4: Level(1, 0.85, 0.2),
    5: Level(20, 0.95, 0.05),
    6: Level(200),
    7: Level(4_000),
    8: Level(100_000),
}


def level_hint(
    position: Position, level: int, rng: random.Random, limit: Limit | None = None
) -> Hint:
    """The move that this level plays, within `limit` too. The game must be open."""
    if level not in LEVELS:
        raise WrongCall(f"a level is from 1 to {len(LEVELS)}, not {level!r}")
    nodes, given = LEVELS[level].nodes, limit or Limit()
    own = replace(given, nodes=min(nodes, given.nodes or nodes))
    return hints_for(position, own, among=moves_seen(position, LEVELS[level], rng))[0]


def moves_seen(position: Position, level: Level, rng: random.Random) -> list[Move] | None:
    """None is all of them."""
    if level.sight == 1 and not level.neglect:
        return None
    rear = max(position.pieces(position.place), key=depths(position.seat).__getitem__)
    forgotten = rear if rng.random() < level.neglect else None
    is_seen: dict[tuple[int, ...], bool] = {}
    seen = []
    # A chain that is overlooked hides all that go on from it.
    for move in sorted(position.legal_moves(), key=lambda move: len(move.numbers)):
        route = move.numbers
        is_seen[route] = len(route) <= 2 or (
            is_seen.get(route[:-1], True) and rng.random() < level.sight
        )
        if is_seen[route] and route[:1] != (forgotten,):
            seen.append(move)
    return seen if any(gain(move.seat, move.numbers) > 0 for move in seen) else None
