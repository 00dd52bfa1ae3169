"""Opponents at eight levels. A weak one errs as people do, by overlooking some of its moves.

A *level* is a whole number. An opponent's *strength* in one game lies between two levels.
"""

import math
import random
from dataclasses import replace
from typing import NamedTuple

from starnotation.engine.hints import Hint, hints_for
from starnotation.engine.limits import Limit
from starnotation.problems.problem import UsageError
from starnotation.rules.distance import depths, gain
from starnotation.rules.move import Move
from starnotation.rules.position import Position


class Level(NamedTuple):
    """How far a level searches and how much it overlooks.

    `hop_chance` is the probability of noticing each hop of a chain after the first. `forget_chance`
    is the probability of forgetting the rearmost piece for one move.
    """

    nodes: int
    hop_chance: float = 1.0
    forget_chance: float = 0.0


LEVELS = {
    1: Level(1, 0.41, 0.65),
    2: Level(1, 0.60, 0.45),
    3: Level(1, 0.79, 0.27),
    4: Level(8, 0.91, 0.12),
    5: Level(50, 0.98, 0.02),
    6: Level(400),
    7: Level(5_000),
    8: Level(50_000),
}
MAX_LEVEL = max(LEVELS)
# Level 1 is interpolated towards this in a bad game.
_LEVEL_ZERO = Level(1, 0.25, 0.8)
# The standard deviation, in levels, of the strength from one game to the next. Without this
# variation, each level would win every game against the one below it.
_STRENGTH_DEVIATION = 0.55


class Opponent:
    """A computer player. Below the highest level, its strength varies from game to game."""

    def __init__(self, level: int, rng: random.Random) -> None:
        if level not in LEVELS:
            raise UsageError(f"a level is from 1 to {MAX_LEVEL}, not {level!r}")
        self._level, self._rng = level, rng
        self._strength, self._last_ply = LEVELS[level], math.inf

    def hint(self, position: Position, limit: Limit | None = None) -> Hint:
        """Choose a move, within both the level's nodes and `limit`. The game must not be over."""
        is_new_game = position.played < self._last_ply
        if is_new_game and self._level < MAX_LEVEL:
            self._strength = _interpolate(self._rng.gauss(self._level, _STRENGTH_DEVIATION))
        self._last_ply = position.played
        limit, nodes = limit or Limit(), self._strength.nodes
        limit = replace(limit, nodes=min(nodes, limit.nodes or nodes))
        return hints_for(position, limit, among=noticed_moves(position, self._strength, self._rng))[
            0
        ]


def _interpolate(level: float) -> Level:
    below = min(max(math.floor(level), 0), MAX_LEVEL - 1)
    fraction = min(max(level - below, 0), 1)
    low, high = LEVELS.get(below, _LEVEL_ZERO), LEVELS[below + 1]
    nodes = round(low.nodes * (high.nodes / low.nodes) ** fraction)
    chances = (a + (b - a) * fraction for a, b in zip(low[1:], high[1:], strict=True))
    return Level(nodes, *chances)


def noticed_moves(position: Position, level: Level, rng: random.Random) -> list[Move]:
    """Return the moves that a player of this level notices, or none to mean all legal moves.

    A player who notices no forward move looks again, and sees them all.
    """
    if level.hop_chance == 1 and not level.forget_chance:
        return []
    rear = max(position.pieces(position.place), key=depths(position.seat).__getitem__)
    forgotten = rear if rng.random() < level.forget_chance else None
    overlooked, noticed = set(), []
    # Overlooking a chain also hides every longer chain that starts with it.
    for move in sorted(position.legal_moves(), key=lambda move: len(move.numbers)):
        route = move.numbers
        if len(route) > 2 and (route[:-1] in overlooked or rng.random() >= level.hop_chance):
            overlooked.add(route)
        elif route and route[0] != forgotten:
            noticed.append(move)
    return noticed if any(gain(move.seat, move.numbers) > 0 for move in noticed) else []
