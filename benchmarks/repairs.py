"""How often `repair` restores the true game, and how long it takes."""

import random
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat

from benchmarks.timing import report
from harness.players import won_game
from harness.typing_errors import KINDS, SHEET_KINDS, sheet_with_slip, with_typos
from starnotation import Verdict, check, parse_games
from starnotation.repairing.apply import repair

GAMES = 600


def attempt(seed: int, typos: int) -> tuple[bool, bool, float]:
    """Return whether the game was restored, whether a wrong repair seemed sure, and the time."""
    rng, true = random.Random(seed), _game(seed)
    kinds = [KINDS[seed % len(KINDS)], *rng.choices(KINDS, k=typos - 1)]
    return _outcome(with_typos(true, kinds, rng), true)


def attempt_a_sheet(seed: int, kind: str) -> tuple[bool, bool, float]:
    """Like `attempt`, for one of the slips that are made on paper."""
    true = _game(seed)
    return _outcome(sheet_with_slip(true, kind, random.Random(seed)), true)


def attempt_any(seed: int, _: None) -> tuple[bool, bool, float]:
    """Like `attempt`, for one slip of any kind, typed or on paper."""
    kinds = (*KINDS, *SHEET_KINDS)
    kind, true, rng = kinds[seed % len(kinds)], _game(seed), random.Random(seed)
    broken = with_typos(true, [kind], rng) if kind in KINDS else sheet_with_slip(true, kind, rng)
    return _outcome(broken, true)


def _game(seed: int) -> Verdict:
    return check(next(parse_games(won_game(1_000_000 + seed))))


def _outcome(broken: Verdict, true: Verdict) -> tuple[bool, bool, float]:
    began = time.perf_counter()
    outcome = repair(broken)
    seconds = time.perf_counter() - began
    is_true = outcome.valid and check(outcome.game).positions() == true.positions()
    is_certain = outcome.valid and not any(change.rivals for change in outcome.changes)
    return is_true, is_certain and not is_true, seconds


def attempt_a_round(seed: int, is_numbered: bool) -> tuple[bool, bool, float]:
    """Like `attempt`, for a game from which a whole round and its number are missing."""
    rng, true = random.Random(seed), _game(seed)
    moves = [str(played.move) for played in true.moves]
    rounds = [
        f"{f'{n // 2 + 1}.' * is_numbered} {' '.join(moves[n : n + 2])}\n"
        for n in range(0, len(moves), 2)
    ]
    while True:
        at = rng.randrange(len(rounds) - 1)
        broken = check(next(parse_games("".join([*rounds[:at], *rounds[at + 1 :], true.result]))))
        if not broken.valid:
            return _outcome(broken, true)


def main(games: int = GAMES) -> None:
    with ProcessPoolExecutor() as pool:
        for name, count, work, given, aim in (
            (f"1 of any kind in {games} games", games, attempt_any, None, 95),
            (f"1 typo in {games} games", games, attempt, 1, 97),
            (f"3 typos in {games} games", games, attempt, 3, 85),
            *(
                (f"{kind} in {games // 4} games", games // 4, attempt_a_sheet, kind, None)
                for kind in SHEET_KINDS
            ),
            (f"a numbered round left out of {games // 4}", games // 4, attempt_a_round, True, None),
            (f"a round left out of {games // 4}", games // 4, attempt_a_round, False, None),
        ):
            outcomes = pool.map(work, range(count), repeat(given))
            restored, misled, seconds = zip(*outcomes, strict=True)
            report(f"{name}: restored, %", 100 * sum(restored) / count, at_least=aim)
            report(f"{name}: wrong with no rival named, %", 100 * sum(misled) / count)
            report(f"{name}: median seconds", statistics.median(seconds), at_most=aim and 0.5)
            report(f"{name}: most seconds", max(seconds))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
