"""Files that tempt a reader into quadratic time, and large files that hold no game."""

from benchmarks import corpus
from benchmarks.timing import cost, least_seconds, report
from harness.paths import STARNOTE

_GIB = 1 << 30


def main() -> None:
    for what, option, make, games in (
        ("fmt --diff, typed games", "--diff", corpus.typed, 300),
        ("fmt --check, games on one line", "--check", corpus.on_one_line, 6_000),
    ):
        commands = {
            str(times): [STARNOTE, "fmt", "--jobs", "1", option, make(games * times)]
            for times in (1, 10)
        }
        seconds = least_seconds(commands, runs=3, status=1)
        report(f"{what}: time for ten times as many", seconds["10"] / seconds["1"], at_most=11)
    for what, path in (
        ("7.6 MB of JSON number arrays", corpus.number_arrays()),
        ("2.8 MB of CSV that is no game", corpus.number_table()),
    ):
        refusal = cost([STARNOTE, "validate", path], status=1, most_memory=_GIB)
        report(f"refusing {what}: seconds", refusal.seconds, at_most=5)
        report(f"refusing {what}: MB", refusal.memory / 1000, at_most=500)


if __name__ == "__main__":
    main()
