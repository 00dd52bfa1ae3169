"""The engine against another: python -m benchmarks.matches [CCP COMMAND] [GAMES]

With no command, it plays the hints of release 1.0.0, taken from git, under several rule sets.
"""

import json
import math
import random
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple
from functools import cache, partial
from itertools import repeat

from benchmarks.timing import first_release, report, uncompiled
from harness.paths import STARNOTE
from starnotation import Move, Position, Rules
from starnotation.analysis.hints import hints_for
from starnotation.analysis.limits import Limit
from starnotation.checking.illegal_moves import legal_move
from starnotation.engines.subprocess_engine import SubprocessEngine
from starnotation.rules.distance import gain

GAMES, SMALL_MATCH = 200, 18
LIMIT = Limit(seconds=0.05)
_OPENING_ROUNDS = 3
_OLD_HINTS = """
import json, sys
from starnotation import Position, Rules
from starnotation.analysis.budget import Limit
from starnotation.analysis.search import analyse
for rules, cells, played, seconds in map(json.loads, sys.stdin):
    position = Position(Rules(*rules), bytes(cells), played)
    print(analyse(position, Limit(seconds=seconds)).hints[0].move, flush=True)
"""
Player = Callable[[Position, random.Random], Move]


def built_in_engine(position: Position, _: random.Random) -> Move:
    return hints_for(position, LIMIT)[0].move


_running_engine = cache(SubprocessEngine)


def external_engine(command: str, position: Position, _: random.Random) -> Move:
    return _running_engine(command).move(position, LIMIT)


@cache
def _old_process() -> subprocess.Popen[str]:
    command, pipe = [sys.executable, "-S", "-c", _OLD_HINTS], subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=first_release())


def old_hints(position: Position, _: random.Random) -> Move:
    process = _old_process()
    asked = [astuple(position.rules)[:6], [*position.cells], position.played, LIMIT.seconds]
    print(json.dumps(asked), file=process.stdin, flush=True)
    return legal_move(position, process.stdout.readline().strip())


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
        match(
            f"against {command}",
            built_in_engine,
            partial(external_engine, command),
            int(games),
            at_least=55,
        )
        return
    first_release()
    match("against 1.0.0", built_in_engine, old_hints, GAMES, at_least=95)
    for name, rules in (
        ("long jumps", Rules(jumps="long")),
        ("15 pieces", Rules(pieces=15)),
        ("three seats", Rules(("Blue", "Yellow", "Purple"))),
    ):
        match(f"against 1.0.0, {name}", built_in_engine, old_hints, SMALL_MATCH, rules, at_least=50)
    plain_python = partial(external_engine, " ".join(map(str, uncompiled([STARNOTE, "engine"]))))
    match("against 1.0.0, uncompiled", plain_python, old_hints, SMALL_MATCH, at_least=50)


if __name__ == "__main__":
    main(*sys.argv[1:])
