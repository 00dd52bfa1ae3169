"""Simple players, which make the games for samples, tests and benchmarks."""

import random
from collections.abc import Callable
from dataclasses import replace

from starnotation import Move, Position, Rules, check, new_game, to_text
from starnotation.rules import board
from starnotation.rules.distance import depths, gain


def progress(move: Move) -> int:
    return gain(move.seat, move.numbers)


def worth_in(position: Position) -> Callable[[Move], float]:
    """A move's progress, with a leaning to the rear pieces and to the free holes of the target."""
    target = position.rules.targets[position.place]
    free = [hole for hole in target if position.cells[hole] != position.place + 1]
    left = depths(position.seat)

    def away(hole: int) -> int:
        return 0 if hole in target else min(board.distance(hole, other) for other in free)

    def worth(move: Move) -> float:
        if not move.numbers:
            return 0
        start, end = move.numbers[0], move.numbers[-1]
        homing = 0.6 * (away(start) - away(end)) if len(free) <= 4 else 0
        return progress(move) + homing + 0.1 * left[start]

    return worth


def greedy_move(position: Position, rng: random.Random, noise: float = 0.5) -> Move:
    """The move that is worth most at once."""
    worth = worth_in(position)
    return max(position.legal_moves(), key=lambda move: worth(move) + noise * rng.random())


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


def beam_move(position: Position, rng: random.Random, depth: int = 3, width: int = 12) -> Move:
    """The first of the own moves that gain most, and soonest, with the others standing still."""
    beam: list[tuple[float, Move | None, Position]] = [(0.0, None, position)]
    for ahead in range(depth):
        reached = []
        for total, first, here in beam:
            worth = worth_in(here)
            for move in here.legal_moves():
                reached.append(
                    (
                        total + 0.8**ahead * worth(move) + rng.random() / 100,
                        first or move,
                        here,
                        move,
                    )
                )
        reached.sort(key=lambda entry: -entry[0])
        beam = []
        for total, first, here, move in reached[:width]:
            after = replace(here.after(move), played=position.played)
            if outcome := after.outcome:
                if outcome.winner == position.seat:
                    return first
            else:
                beam.append((total, first, after))
        if not beam:
            return reached[0][1]
    return beam[0][1]
