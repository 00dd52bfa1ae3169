"""Many games: against chess tools, on more cores, at ten times the size, and searched."""

import shutil
import sys
from pathlib import Path

from benchmarks import corpus
from benchmarks.timing import STARNOTE, Command, cost, least_seconds, report
from starnotation import check, check_files, read_games
from starnotation.checking.setup import write_setup

_READ_PGN = """
import sys, chess.pgn
with open(sys.argv[1]) as games:
    while chess.pgn.read_game(games):
        pass
"""


def starnote(*arguments: str | Path, jobs: int = 1) -> Command:
    return [STARNOTE, *arguments, "--jobs", str(jobs)]


def chess_moves(path: Path) -> int:
    import chess.pgn

    with path.open() as games:
        read = iter(lambda: chess.pgn.read_game(games), None)
        return sum(game.end().ply() for game in read)


def rates() -> None:
    games, chess = corpus.plain(), corpus.chess_games()
    moves = sum(findings.moves for findings in check_files([games]))
    print(f"{corpus.GAMES:,} games of {moves / corpus.GAMES:.0f} moves on average")
    setup = write_setup(check(next(read_games(games))).positions()[30])
    commands = {
        "validate": starnote("validate", games),
        "two jobs": starnote("validate", games, jobs=2),
        "commented": starnote("validate", corpus.commented()),
        "find --winner": starnote("find", games, "--winner", "Blue"),
        "find --position": starnote("find", games, "--position", setup),
        "find --unique --mirror": starnote("find", games, "--unique", "--mirror"),
        "stats": starnote("stats", games),
        "python-chess": [sys.executable, "-c", _READ_PGN, chess],
    }
    if pgn_extract := shutil.which("pgn-extract") or shutil.which("pgn-extract", path="/usr/games"):
        commands["pgn-extract"] = [pgn_extract, "-r", "-s", "--quiet", chess]
    else:
        print("pgn-extract is not installed, and is left out")
    seconds, plies = least_seconds(commands, runs=7), chess_moves(chess)
    baseline = plies / seconds["python-chess"]
    report("python-chess, moves a second", baseline)
    report(
        "validate / python-chess, in moves a second",
        moves / seconds["validate"] / baseline,
        at_least=8,
    )
    report(
        "validate, a comment on every move / python-chess", moves / seconds["commented"] / baseline
    )
    if pgn_extract:
        report("pgn-extract / python-chess", plies / seconds["pgn-extract"] / baseline)
    report("two jobs / one, in speed", seconds["validate"] / seconds["two jobs"], at_least=1.6)
    for name in commands:
        if name.startswith(("find", "stats")):
            report(f"{name} / validate, in time", seconds[name] / seconds["validate"], at_most=2)


def growth() -> None:
    for command in (["validate"], ["convert", "--to", "json"], ["convert", "--to", "jsonl"]):
        small, large = (cost([STARNOTE, *command, p]) for p in (corpus.plain(), corpus.ten_times()))
        name = f"{' '.join(command)}, ten times the games"
        report(f"{name}: time", large.seconds / small.seconds, at_most=11)
        report(f"{name}: memory", large.memory / small.memory, at_most=1.2)


if __name__ == "__main__":
    rates()
    growth()
