"""On simulated results: how often an interval holds the truth, and the sequential test errs."""

import random

from benchmarks.timing import WORK, least_seconds, report
from harness.paths import STARNOTE
from harness.simulated_matches import (
    Book,
    coverage,
    lead_coverage,
    paired_coverage,
    points,
    sequential_tests,
)

_TRIALS = 4_000
_HOLDS = {"at_least": 93, "at_most": 97}
_BOOKS = {
    "fair openings": Book(),
    "40% draws": Book(draws=0.4),
    "openings that favour a seat": Book(seat_bias=400),
    "openings that favour an engine": Book(engine_bias=200),
    "20 openings, repeated": Book(size=20),
    "200 openings with both biases, repeated": Book(seat_bias=400, engine_bias=200, size=200),
}
_RESULTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}


def intervals() -> None:
    for players, games, draws in ((2, 100, 0.0), (5, 20, 0.0), (5, 20, 0.4), (12, 4, 0.1)):
        what = f"{players} players, {games} single games a pair, {draws:.0%} draws: rating held, %"
        report(what, coverage(_TRIALS, draws, players, games), **_HOLDS)
    for name, book in _BOOKS.items():
        for pairs in (15, 100):
            held = lead_coverage(_TRIALS, book, pairs, truth=40)
            report(f"{name}, {pairs} pairs: lead held, %", held, **_HOLDS)
            held = paired_coverage(_TRIALS // 4, book, pairs, players=4)
            report(f"{name}, {pairs} pairs: 4 ratings held, %", held, **_HOLDS)
    held = paired_coverage(_TRIALS, Book(size=5), 100, players=2)
    report("5 openings, repeated: 2 ratings held, %", held, **_HOLDS)


def verdicts() -> None:
    cases = [(name, book, (0, 80), _TRIALS) for name, book in _BOOKS.items()]
    cases += [
        ("5 openings, repeated", Book(size=5), (0, 20), _TRIALS),
        ("50 openings, repeated", Book(size=50), (0, 20), _TRIALS // 4),
        ("fair openings", Book(), (0, 30), _TRIALS // 4),
    ]
    for name, book, (low, high), trials in cases:
        for truth in (low, (low + high) // 2, high):
            what = f"{name}, SPRT {low} {high}, truth {truth}"
            wrong, undecided, held = sequential_tests(trials, book, (low, high), truth)
            if truth in (low, high):
                report(f"{what}: wrong ({undecided:.0f}% undecided), %", wrong, at_most=5)
            if held is not None:
                report(f"{what}: lead held, %", held, **_HOLDS)


def ladder(players: int = 1_000) -> None:
    """Each player meets the ten above and the ten below, twice in each seat."""
    rng, games = random.Random(0), []
    for one in range(players):
        for other in range(max(0, one - 10), min(players, one + 11)):
            tags = f'[Blue "{one}"] [Coral "{other}"] [Termination "adjudication"]'
            for _ in range(2 * (one != other)):
                games.append(f"{tags}\n{_RESULTS[points(5 * (one - other), 0.1, rng)]}\n")
    WORK.mkdir(parents=True, exist_ok=True)
    (path := WORK / "ladder.txt").write_text("\n".join(games))
    commands = {name: [STARNOTE, name, "--jobs", "1", path] for name in ("validate", "stats")}
    times = least_seconds(commands, 3)
    report(f"stats on a ladder of {players:,} players, {len(games):,} games, s", times["stats"])
    report("the same, as times validate", times["stats"] / times["validate"])


def main() -> None:
    ladder()
    intervals()
    verdicts()


if __name__ == "__main__":
    main()
