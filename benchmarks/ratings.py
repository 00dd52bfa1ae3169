"""On simulated results: how often an interval holds the truth, and the sequential test errs."""

from benchmarks.timing import report
from harness.simulated_matches import coverage, wrong_verdicts


def main() -> None:
    for players, games, draws in ((2, 100, 0.0), (5, 20, 0.0), (5, 20, 0.4), (12, 4, 0.1)):
        what = f"{players} players, {games} games a pair, {draws:.0%} draws: truth held, %"
        report(what, coverage(4_000, draws, players, games), at_least=93, at_most=97)
    for claims, draws in (((0, 30), 0.0), ((0, 30), 0.4), ((0, 100), 0.0)):
        for truth in claims:
            what = f"SPRT {claims}, truth {truth}, {draws:.0%} draws: wrong, %"
            report(what, wrong_verdicts(4_000, claims, truth, draws), at_most=5)


if __name__ == "__main__":
    main()
