"""The web page: its size for each game, and the time to write it.

Give the path of release 1.2.0's `starnote` as an argument, to compare the time with it.
"""

import subprocess
import sys
from pathlib import Path

from benchmarks import corpus
from benchmarks.timing import WORK, Command, least_seconds, report
from harness.paths import SAMPLES, STARNOTE
from starnotation import check, read_games

_GAMES, _REVIEWED_GAMES, _MOVES = 500, 100, 110


def convert(starnote: str | Path, games: Path) -> Command:
    return [starnote, "convert", games, "--to", "html", "--jobs", "1"]


def report_page(kind: str, games: Path, earlier: str | None) -> None:
    lengths = [len(check(game).moves) for game in read_games(games)]
    moves = sum(lengths)
    size = len(subprocess.check_output(convert(STARNOTE, games)))
    report(f"kB of a page for {_MOVES} moves, {kind}", size / moves * _MOVES / 1000, at_most=12)
    commands = {"now": convert(STARNOTE, games)}
    if earlier:
        commands["earlier"] = convert(earlier, games)
    seconds = least_seconds(commands, runs=2)
    report(f"ms to write a game's page, {kind}", 1000 * seconds["now"] / len(lengths))
    if earlier:
        report(f"times as fast as 1.2.0, {kind}", seconds["earlier"] / seconds["now"], at_least=4)


def main() -> None:
    earlier = next(iter(sys.argv[1:]), None)
    report_page("plain", corpus.first(corpus.plain(), _GAMES), earlier)
    report_page("with scores", corpus.first(corpus.annotated(), _GAMES), earlier)
    reviewed = WORK / "reviewed-copies.txt"
    reviewed.write_bytes(b"\n".join([(SAMPLES / "reviewed.txt").read_bytes()] * _REVIEWED_GAMES))
    report_page("reviewed", reviewed, earlier)


if __name__ == "__main__":
    main()
