"""Each level against the one below, and the first against the greedy player."""

import sys
from functools import partial

from benchmarks.matches import match
from harness.players import greedy_move, level_move
from starnotation.engine.levels import LEVELS


def main(games: int = 200) -> None:
    match("level 1 against greedy", partial(level_move, 1), greedy_move, games, at_most=50)
    for level in [*LEVELS][1:]:
        players = partial(level_move, level), partial(level_move, level - 1)
        match(f"level {level} against level {level - 1}", *players, games, at_least=65, at_most=90)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
