"""How long `puzzles` takes. Give another release's `starnote` as the argument, to compare them."""

import sys

from benchmarks.timing import WORK, cost, least_seconds, report
from harness.paths import STARNOTE
from harness.players import HELD_OUT_SEEDS, club_game
from starnotation import to_text


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    games, reviewed = WORK / "homework.txt", WORK / "homework-reviewed.txt"
    games.write_text("\n".join(to_text(club_game(seed)) for seed in HELD_OUT_SEEDS[:4]))
    cost([STARNOTE, "review", games, "-o", reviewed])
    commands = {"plain": [STARNOTE, "puzzles", games], "reviewed": [STARNOTE, "puzzles", reviewed]}
    if sys.argv[1:]:
        commands["other"] = [sys.argv[1], "puzzles", games]
    seconds = least_seconds(commands, runs=2)
    report("puzzles from four games on all cores, seconds", seconds["plain"])
    report("from the same games with their reviews", seconds["reviewed"])
    if "other" in seconds:
        report("as times the other release", seconds["plain"] / seconds["other"], at_most=0.5)


if __name__ == "__main__":
    main()
