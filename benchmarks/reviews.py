"""Whether `review` finds a planted mistake, what else it marks, and how long it takes."""

import random
import sys
from concurrent.futures import ProcessPoolExecutor

from benchmarks.players import beam_move, greedy_move, progress
from benchmarks.timing import STARNOTE, WORK, least_seconds, report
from starnotation import Move, Position, Verdict, check, new_game, to_text
from starnotation.analysis.review import appraise, reviewed
from starnotation.cli.commands.review import USUAL_LIMIT

GAMES = 100
GIVEN_UP = 6


def planted(seed: int) -> tuple[Verdict, int]:
    """A game, greedy or by beam search in turn, and the index of the one bad move put in it."""
    rng = random.Random(seed)
    player = beam_move if seed % 2 else greedy_move
    while True:
        position, earliest, at = Position.start(), rng.randrange(8, 60), None
        moves: list[Move] = []
        while not position.outcome and len(moves) < 200:
            move = player(position, rng)
            if at is None and len(moves) >= earliest:
                worse = [
                    m for m in position.legal_moves() if progress(move) - progress(m) >= GIVEN_UP
                ]
                move, at = (rng.choice(worse), len(moves)) if worse else (move, None)
            moves.append(move)
            position = position.after(move)
        if at is not None:
            return check(new_game(moves)), at


def marks(seed: int) -> tuple[bool, int, int]:
    """Whether the planted move is marked, how many others are, and how many others there are."""
    verdict, at = planted(seed)
    game = reviewed(verdict, [appraise(one.before, one.move, USUAL_LIMIT) for one in verdict.moves])
    marked = [bool(move.mark) for move in game.moves]
    return marked.pop(at), sum(marked), len(marked)


def main(games: int = GAMES) -> None:
    with ProcessPoolExecutor() as pool:
        found, others, moves = map(sum, zip(*pool.map(marks, range(games)), strict=True))
    report(f"planted mistakes marked, of {games}, %", 100 * found / games, at_least=90)
    report("other moves marked, %", 100 * others / moves, at_most=10)
    long_games = (planted(seed)[0] for seed in range(0, 100, 2))
    played = next(game for game in long_games if len(game.moves) >= 100).moves[:100]
    WORK.mkdir(parents=True, exist_ok=True)
    (path := WORK / "review.txt").write_text(to_text(check(new_game(one.move for one in played))))
    seconds = least_seconds({"review": [STARNOTE, "review", path, "--jobs", "1"]}, runs=3)
    report("a review of 100 moves on one core, seconds", seconds["review"], at_most=10)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
