"""`validate` on two cores against one."""

from benchmarks import corpus
from benchmarks.archives import starnote
from benchmarks.timing import least_seconds, report

_COPIES = 10


def two_cores() -> None:
    for copies in (1, _COPIES):
        paths = [corpus.plain()] * copies
        commands = {str(jobs): starnote("validate", *paths, jobs=jobs) for jobs in (1, 2)}
        one, two = least_seconds(commands, runs=5 if copies == 1 else 2).values()
        name = f"validate, {copies * corpus.GAMES:,} games: two jobs / one, in speed"
        report(name, one / two, at_least=1.7)


if __name__ == "__main__":
    two_cores()
