"""Whether chances come true, what a review marks and leaves, and how long it takes."""

import random
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.timing import WORK, least_seconds, report
from harness.paths import STARNOTE
from harness.players import greedy_move, level_move, mixed_game, played_game
from starnotation import Move, Position, check, new_game, to_text
from starnotation.engine.hints import hints_for
from starnotation.engine.limits import Limit
from starnotation.reviewing.review import DEFAULT_LIMIT, review_game

_SURE = Limit(nodes=400_000)
_SERIOUS = ("?", "??")


def foretold(seed: int) -> list[tuple[float, bool]]:
    """`[%win]` in some positions of a game that the fit never saw, and whether Blue won."""
    verdict = mixed_game(seed)
    some = random.Random(seed).sample(verdict.moves, 8) if verdict.winner else []
    outlooks = (hints_for(one.before, DEFAULT_LIMIT)[0].outlook for one in some)
    return [(outlook.chances[0], verdict.winner == "Blue") for outlook in outlooks]


def race_winner(position: Position) -> str | None:
    race = hints_for(position, _SURE)[0].race
    return race and race.winner


def is_planted_move_marked(seed: int) -> bool | None:
    """A random move of those that lose a won race, by a search of twenty times the review's.

    None if the game gives no such chance at the place tried.
    """
    rng = random.Random(seed)
    moves = played_game(seed, *[partial(level_move, 4 + seed % 3)] * 2).moves
    at = len(moves) - rng.randint(3, 24)
    position = moves[at].before
    race = hints_for(position, DEFAULT_LIMIT)[0].race
    if not race or race.margin > 2 or race_winner(position) != position.seat:
        return None
    for move in rng.sample(position.legal_moves(), 3):
        after = position.after(move)
        if not after.outcome and race_winner(after) == after.seat:
            game: list[Move] = [*(one.move for one in moves[:at]), move]
            while not after.outcome:
                game.append(level_move(6, after, rng))
                after = after.after(game[-1])
            review = review_game(check(new_game(game)), move_range=(at + 1, None))
            return review.moves[0].mark in _SERIOUS
    return None


def marks_between_strong_players(seed: int) -> list[bool]:
    review = review_game(played_game(seed, *[partial(level_move, 8)] * 2))
    return [one.mark in _SERIOUS for one in review.moves]


def calibration(pool: ProcessPoolExecutor) -> None:
    tenths = defaultdict(list)
    for game in pool.map(foretold, range(3_600), chunksize=20):
        for chance, has_won in game:
            tenths[min(9, int(10 * chance))].append((chance, has_won))
    for tenth, cases in sorted(tenths.items()):
        given, won = (100 * sum(column) / len(cases) for column in zip(*cases, strict=True))
        what = f"{len(cases)} positions given {given:.0f}% were won {won:.0f}%: points off"
        report(f"tenth {tenth + 1}: {what}", abs(given - won), at_most=5)


def chances_and_marks() -> None:
    with ProcessPoolExecutor() as pool:
        calibration(pool)
        planted = [one for one in pool.map(is_planted_move_marked, range(700)) if one is not None]
        what = f"moves that lose a won race, marked ? or ??, % of {len(planted)}"
        report(what, 100 * sum(planted) / len(planted), at_least=98)
        marks = [one for game in pool.map(marks_between_strong_players, range(8)) for one in game]
        what = f"moves of level 8 marked ? or ??, % of {len(marks)}"
        report(what, 100 * sum(marks) / len(marks), at_most=3)


def hundred_moves() -> None:
    long_games = (played_game(seed, greedy_move, greedy_move) for seed in range(100))
    played = next(game for game in long_games if len(game.moves) >= 100).moves[:100]
    WORK.mkdir(parents=True, exist_ok=True)
    (path := WORK / "review.txt").write_text(to_text(check(new_game(one.move for one in played))))
    seconds = least_seconds({"review": [STARNOTE, "review", path, "--jobs", "1"]}, runs=3)
    report("a review of 100 moves on one core, seconds", seconds["review"], at_most=5)


if __name__ == "__main__":
    chances_and_marks()
    hundred_moves()
