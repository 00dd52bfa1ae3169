"""The engine against another: python -m benchmarks.matches [CCP COMMAND] [GAMES]

With no command, it plays the greedy player under several rule sets.
"""

import math
import random
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import repeat

from benchmarks.timing import report
from harness.players import greedy_move
from starnotation import Move, Position, Rules
from starnotation.engine.hints import hints_for
from starnotation.engine.limits import Limit
from starnotation.matches.protocol import SubprocessEngine
from starnotation.rules.distance import gain

GAMES, SMALL_MATCH = 200, 60
LIMIT = Limit(seconds=0.05)
# The greedy player does not think, so a limit that gives the same games on every machine is fair.
NODE_LIMIT = Limit(nodes=5_000)
_OPENING_ROUNDS = 3
Player = Callable[[Position, random.Random], Move]


def built_in_engine(limit: Limit, position: Position, _: random.Random) -> Move:
    return hints_for(position, limit)[0].move


_running_engine = cache(SubprocessEngine)


def external_engine(command: str, position: Position, _: random.Random) -> Move:
    return _running_engine(command).move(position, LIMIT)


def opening(rules: Rules, rng: random.Random) -> Position:
    position = Position.start(rules)
    for _ in range(_OPENING_ROUNDS * len(rules.seats)):
        moves = [move for move in position.legal_moves() if gain(move.seat, move.numbers) > 0]
        position = position.after(rng.choice(moves))
    return position


def score(game: int, player: Player, others: Player, rules: Rules) -> float:
    """Each opening is played from every seat. A draw is shared."""
    seed, place = divmod(game, len(rules.seats))
    position, rng = opening(rules, random.Random(seed)), random.Random(game)
    while not (outcome := position.outcome):
        position = position.after((player if position.place == place else others)(position, rng))
    return outcome.winner == rules.seats[place] if outcome.winner else 1 / len(rules.seats)


def match(
    what: str, player: Player, others: Player, games: int, rules: Rules | None = None, **aim: float
) -> float:
    """Reports the score in percent, with Wilson's 95% interval."""
    with ProcessPoolExecutor() as pool:
        scores = pool.map(score, range(games), *map(repeat, (player, others, rules or Rules())))
        share = sum(scores) / games
    correction = 1.96**2 / games
    spread = math.sqrt(correction * share * (1 - share) + correction**2 / 4)
    low, high = (
        100 * (share + correction / 2 + side * spread) / (1 + correction) for side in (-1, 1)
    )
    report(f"{what}, {games} games, % ({low:.0f} to {high:.0f})", 100 * share, **aim)
    return share


def main(command: str | None = None, games: str | int = GAMES) -> None:
    if command:
        players = partial(built_in_engine, LIMIT), partial(external_engine, command)
        match(f"against {command}", *players, int(games), at_least=55)
        return
    for name, rules in (
        ("default rules", Rules()),
        ("long jumps", Rules(jumps="long")),
        ("15 pieces", Rules(pieces=15)),
        ("three seats", Rules(("Blue", "Yellow", "Purple"))),
    ):
        players = partial(built_in_engine, NODE_LIMIT), greedy_move
        match(f"against greedy, {name}", *players, SMALL_MATCH, rules, at_least=50)


if __name__ == "__main__":
    main(*sys.argv[1:])
