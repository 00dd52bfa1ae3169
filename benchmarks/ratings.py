"""On simulated results: how often an interval holds the truth, and the sequential test errs."""

import random
import time

from benchmarks.timing import report
from harness.simulated_matches import (
    Book,
    coverage,
    lead_coverage,
    paired_coverage,
    points,
    single_games,
    wrong_verdicts,
)
from starnotation.archive.ratings import fit

_TRIALS = 4_000
_HOLDS = {"at_least": 93, "at_most": 97}
_BOOKS = {
    "fair openings": Book(),
    "40% draws": Book(draws=0.4),
    "openings that favour a seat": Book(seat_bias=400),
    "openings that favour an engine": Book(engine_bias=200),
}


def intervals() -> None:
    for players, games, draws in ((2, 100, 0.0), (5, 20, 0.0), (5, 20, 0.4), (12, 4, 0.1)):
        what = f"{players} players, {games} games a pair, {draws:.0%} draws: truth held, %"
        report(what, coverage(_TRIALS, draws, players, games), **_HOLDS)
    cases = [(name, book, pairs) for name, book in _BOOKS.items() for pairs in (20, 100)]
    cases += [(f"{size} openings, repeated", Book(size=size), 5 * size) for size in (10, 20)]
    for name, book, pairs in cases:
        held, half_width = lead_coverage(_TRIALS, book, pairs, lead=40)
        report(f"{name}, {pairs} pairs: lead held (±{half_width:.0f}), %", held, **_HOLDS)
        for players in (2, 4):
            held = paired_coverage(_TRIALS // (players - 1), book, pairs, players)
            report(f"{name}, {pairs} pairs, {players} players: rating held, %", held, **_HOLDS)


def verdicts() -> None:
    cases = [(name, book, (0, 50)) for name, book in _BOOKS.items()]
    cases += [("fair openings", Book(), (0, 100))]
    for size in (5, 50, 500):
        cases += [(f"{size} openings, repeated", Book(size=size), (0, 20 if size < 500 else 50))]
    for name, book, claims in cases:
        for truth in claims:
            what = f"{name}, SPRT {claims}, truth {truth}: wrong, %"
            report(what, wrong_verdicts(_TRIALS, book, claims, truth), at_most=5)


def ladder(players: int = 1_000) -> None:
    """Each player meets the next ten, with four games in each seat."""
    rng, duels = random.Random(0), {}
    for one in range(players):
        for other in range(max(0, one - 10), min(players, one + 11)):
            results = [points(5 * (one - other), 0.1, rng) for _ in range(4 * (one != other))]
            duels[str(one), str(other)] = [*map(results.count, (1, 0.5, 0))]
    samples, began = single_games(duels), time.process_time()
    fit(samples)
    report(f"fitting a ladder of {players:,} players, CPU seconds", time.process_time() - began)


def main() -> None:
    ladder()
    intervals()
    verdicts()


if __name__ == "__main__":
    main()
