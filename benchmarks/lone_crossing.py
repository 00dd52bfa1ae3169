"""How short a finish the race solver finds for ten pieces that cross an empty board."""

from benchmarks.timing import report
from starnotation import Position, Rules
from starnotation.engine.hints import finish_from
from starnotation.engine.limits import Limit

# On the central 81 holes: Bell, "The shortest game of Chinese Checkers and related problems", 2009.
_PROVEN_SHORTEST = 27


def main() -> None:
    alone = Position.start(Rules(("Blue",)))
    report("the proven shortest crossing, moves", _PROVEN_SHORTEST)
    for seconds, aim in ((1, None), (60, 28)):
        finish = finish_from(alone, 0, Limit(seconds=seconds))
        report(f"the crossing found in {seconds} s, moves", len(finish.line), at_most=aim)


if __name__ == "__main__":
    main()
