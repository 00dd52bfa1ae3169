"""Fit the evaluation by rounds of self-play: python -m training.fit_weights NAME...

A name is the jumps and the pieces, as in short-10. Each round plays games with the current weights,
and then trains them to predict how many moves each seat still needed. Everything is seeded.
"""

import json
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from starnotation import Position, Rules
from starnotation.engine.evaluation import Weights
from starnotation.engine.hints import Engine
from starnotation.engine.limits import Limit, SearchBudget
from starnotation.rules import board
from training.model import Model

FOLDER = Path("src/starnotation/engine/weights")
# Each round is a number of games and a number of nodes for each move.
_FIRST_ROUNDS = [(400, 20)] * 6 + [(1000, 60)] * 4
ROUNDS = {
    "short-10": _FIRST_ROUNDS + [(3000, 150)] * 4 + [(4000, 500)] * 4,
    "long-10": _FIRST_ROUNDS,
    "short-15": _FIRST_ROUNDS,
    "long-15": _FIRST_ROUNDS,
}
_ROUNDS_KEPT = 4
_GAMES_PER_TASK = 100
_MOVE_LIMIT = 260


class SelfPlayGame(NamedTuple):
    """Each position's cells and mover, and whether the move from it was random."""

    cells: list[bytes]
    movers: list[int]
    random_moves: list[bool]


def play(engine: Engine, rules: Rules, rng: random.Random, nodes: int) -> SelfPlayGame | None:
    """Play one game. Some moves are random, so that careless players' positions are learned."""
    position, limit = Position.start(rules), Limit(nodes=nodes)
    game = SelfPlayGame([], [], [])
    random_share = rng.choice([0.01, 0.03, 0.06, 0.25])
    while not position.outcome:
        is_random = position.played < 4 or rng.random() < random_share
        choices = [] if is_random else engine.using(SearchBudget(limit)).hints(position)
        if choices:
            route = bytes(choices[0].move.numbers)
        else:
            routes = position.board().legal_routes()
            forward = 1 - 2 * position.place
            tried = rng.sample(routes, min(len(routes), rng.choice([1, 3, 8])))
            route = max(tried, key=lambda one: forward * (one[-1] - one[0]) if one else 0)
        game.cells.append(position.cells)
        game.movers.append(position.place)
        game.random_moves.append(is_random)
        position = position.after_route(route)
    if position.outcome.winner is None:
        return None
    # The loser finishes alone, which shows how many moves it still needed.
    loser = 1 - position.rules.seats.index(position.outcome.winner)
    finish = engine.using(SearchBudget(limit)).finish(position, loser)
    if position.outcome.ending != "filled" or not finish:
        return None
    for ends in finish.line:
        game.cells.append(position.cells)
        game.movers.append(loser)
        game.random_moves.append(False)
        position = position.after_route(bytes(ends))
    game.cells.append(position.cells)
    game.movers.append(-1)
    game.random_moves.append(True)
    return game


def play_batch(rules: Rules, weights: Weights, nodes: int, seed: int) -> list[SelfPlayGame]:
    engine, rng = Engine(rules, weights), random.Random(seed)
    games = (play(engine, rules, rng, nodes) for _ in range(_GAMES_PER_TASK))
    return [game for game in games if game]


def fit(name: str) -> None:
    jumps, pieces = name.split("-")
    rules = replace(Rules(), jumps=jumps, pieces=int(pieces), move_limit=_MOVE_LIMIT)
    model, kept = Model(rules), []
    with ProcessPoolExecutor() as pool:
        for number, (games, nodes) in enumerate(ROUNDS[name]):
            seeds = range(1000 * number, 1000 * number + games // _GAMES_PER_TASK)
            tasks = pool.map(
                play_batch, repeat(rules), repeat(model.weights()), repeat(nodes), seeds
            )
            played = [game for task in tasks for game in task]
            kept = [*kept, played][-_ROUNDS_KEPT if number > 5 else -1 :]
            error = model.learn([game for some in kept for game in some], seed=number)
            length = np.mean([len(game.cells) for game in played]) / 2
            print(
                f"{name}, round {number + 1}: {len(played)} games, {length:.1f} moves a seat, "
                f"error {error:.3f}",
                flush=True,
            )
            save(name, model.weights())


def save(name: str, weights: Weights) -> None:
    """Write one row on each line. `own` is symmetric, so only its lower half is written."""
    half = [row[: hole + 1] for hole, row in zip(board.HOLES, weights.own, strict=True)]
    own, opponent = (
        ",\n".join(json.dumps(row).replace(" ", "") for row in rows)
        for rows in (half, weights.opponent)
    )
    (FOLDER / f"{name}.json").write_text(f'{{"own": [\n{own}\n], "opponent": [\n{opponent}\n]}}\n')


if __name__ == "__main__":
    for wanted in sys.argv[1:] or ROUNDS:
        fit(wanted)
