"""Simple players, which make the games for samples, tests and benchmarks."""

import random
from collections.abc import Callable
from functools import lru_cache, partial

from starnotation import Move, Position, Rules, Verdict, check, new_game, to_text
from starnotation.engine.levels import Opponent
from starnotation.rules import board
from starnotation.rules.distance import depths, gain


def progress(move: Move) -> int:
    return gain(move.seat, move.numbers)


def move_scorer(position: Position) -> Callable[[Move], float]:
    """Score a move by its progress, with a bonus for rear pieces and for free target holes."""
    target = position.rules.targets[position.place]
    free = [hole for hole in target if position.cells[hole] != position.place + 1]
    left = depths(position.seat)

    def distance_to_free_hole(hole: int) -> int:
        return 0 if hole in target else min(board.distance(hole, other) for other in free)

    def score(move: Move) -> float:
        if not move.numbers:
            return 0
        start, end = move.numbers[0], move.numbers[-1]
        homing = (
            0.6 * (distance_to_free_hole(start) - distance_to_free_hole(end))
            if len(free) <= 4
            else 0
        )
        return progress(move) + homing + 0.1 * left[start]

    return score


def greedy_move(position: Position, rng: random.Random, noise: float = 0.5) -> Move:
    """Choose the move with the best immediate score."""
    score = move_scorer(position)
    return max(position.legal_moves(), key=lambda move: score(move) + noise * rng.random())


def play_out(
    start: Position, rng: random.Random, noise: float = 1.0, most: int = 400
) -> list[Move]:
    """Greedy moves for every seat, until the game ends or `most` are played."""
    position, moves = start, []
    while not position.outcome and len(moves) < most:
        moves.append(greedy_move(position, rng, noise))
        position = position.after(moves[-1])
    return moves


def won_game(seed: int, rules: Rules | None = None, tags: dict[str, str] | None = None) -> str:
    """The text of a seeded game that someone wins on the board."""
    rng, start = random.Random(seed), Position.start(rules or Rules())
    while True:
        moves = play_out(start, rng, most=100 * len(start.rules.seats))
        verdict = check(new_game(moves, tags=tags, start=start))
        if verdict.winner:
            return to_text(verdict)


# Each game has its own source of randomness, and so its own opponents.
_opponent = lru_cache(maxsize=8)(Opponent)


def level_move(level: int, position: Position, rng: random.Random) -> Move:
    return _opponent(level, rng).hint(position).move


def played_game(seed: int, *players: Callable[[Position, random.Random], Move]) -> Verdict:
    """Play two rounds of random forward moves, and then let one player take each seat."""
    rng, position, moves = random.Random(seed), Position.start(), []
    while not position.outcome:
        player = players[position.place] if position.round > 2 else partial(greedy_move, noise=9)
        moves.append(player(position, rng))
        position = position.after(moves[-1])
    return check(new_game(moves))


def mixed_game(seed: int) -> Verdict:
    """Play a game between two levels from 2 to 7, at most two apart, as people would pair."""
    rng = random.Random(-seed)
    one = rng.randint(2, 7)
    other = rng.choice([level for level in range(2, 8) if abs(level - one) <= 2])
    return played_game(seed, partial(level_move, one), partial(level_move, other))


# The review is judged on the club games of these seeds, so it must never be tuned on them.
HELD_OUT_SEEDS = range(9_200, 9_220)


def club_game(seed: int) -> Verdict:
    """Play a game between any two levels from 1 to 6, so that many are one-sided."""
    rng = random.Random(-seed)
    return played_game(seed, *(partial(level_move, rng.randint(1, 6)) for _ in range(2)))
