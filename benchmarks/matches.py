"""Hints against a greedy player and against a beam search."""

import random
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat

from benchmarks.players import beam_move, greedy_move
from benchmarks.timing import report
from starnotation import Move, Position
from starnotation.analysis.budget import Limit
from starnotation.analysis.search import analyse

GAMES = 200
OPENING_MOVES = 6
Player = Callable[[Position, random.Random], Move]


def hinted_move(position: Position, _: random.Random) -> Move:
    return analyse(position, Limit(seconds=0.05)).hints[0].move


def first_wins(game: int, first: Player, second: Player) -> bool:
    """Each random opening is played twice, with the seats changed. A draw is no win."""
    rng, position = random.Random(game // 2), Position.start()
    for _ in range(OPENING_MOVES):
        position = position.after(rng.choice(position.legal_moves()))
    while not (outcome := position.outcome):
        player = first if position.place == game % 2 else second
        position = position.after(player(position, rng))
    return outcome.winner == position.rules.seats[game % 2]


def share_won(first: Player, second: Player, games: int) -> float:
    with ProcessPoolExecutor() as pool:
        return 100 * sum(pool.map(first_wins, range(games), repeat(first), repeat(second))) / games


def main(games: int = GAMES) -> None:
    report("beam search against greedy, % won", share_won(beam_move, greedy_move, games))
    report("hints against greedy, % won", share_won(hinted_move, greedy_move, games), at_least=95)
    report(
        "hints against beam search, % won", share_won(hinted_move, beam_move, games), at_least=60
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
