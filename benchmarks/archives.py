"""Many games: each job against chess tools, uncompiled, and ten times as many."""

import shutil
import sys
from pathlib import Path

from benchmarks import corpus
from benchmarks.timing import WORK, Command, cost, least_seconds, report, uncompiled
from harness.paths import STARNOTE
from starnotation import check, check_files, read_games

_READ_PGN = """
import sys, chess.pgn
with open(sys.argv[1]) as games:
    while chess.pgn.read_game(games):
        pass
"""
_LOOK_AT_EVERY_MOVE = """
import sys, starnotation as star
for game in star.read_games(sys.argv[1]):
    for played in star.check(game).moves:
        played.move.route, played.after, played.mark, played.comments
"""
_UNCOMPILED_GAMES = 2_000


def starnote(*arguments: str | Path, jobs: int = 1) -> Command:
    return [STARNOTE, *arguments, "--jobs", str(jobs)]


def read_pgn(path: Path) -> Command:
    return [sys.executable, "-c", _READ_PGN, path]


def chess_moves(path: Path) -> int:
    import chess.pgn

    with path.open() as games:
        read = iter(lambda: chess.pgn.read_game(games), None)
        return sum(game.end().ply() for game in read)


def moves_in(path: Path) -> int:
    return sum(findings.moves for findings in check_files([path]))


def jobs(games: int) -> dict[str, tuple[Command, float, float]]:
    """Each job on that many games, with its aims, compiled and not."""
    plain, ends, annotated, lines = (
        path if games == corpus.GAMES else corpus.first(path, games)
        for path in (corpus.plain(), corpus.ends_only(), corpus.annotated(), corpus.json_lines())
    )
    return {
        "validate, plain games": (starnote("validate", plain), 50, 2),
        "validate, start and destination only": (starnote("validate", ends), 20, 0.7),
        "validate, comments and variations": (starnote("validate", annotated), 20, 0.4),
        "convert to JSON lines": (starnote("convert", plain, "--to", "jsonl"), 10, 0.6),
        "convert to Parquet": (starnote("convert", plain, "-o", WORK / "out.parquet"), 10, 0.6),
        "fmt --check": (starnote("fmt", "--check", plain), 10, 0.6),
        "validate, JSON lines": (starnote("validate", lines), 8, 0.4),
        "a look at every move": ([sys.executable, "-c", _LOOK_AT_EVERY_MOVE, plain], 5, 0.8),
    }


def rates() -> None:
    games, chess = corpus.plain(), corpus.chess_games()
    typed = {
        "validate, spreadsheet rows": corpus.score_sheets(),
        "validate, quoted spreadsheet rows": corpus.quoted_sheets(),
        "validate, games with prose": corpus.with_prose(),
    }
    moves, plies = moves_in(games), chess_moves(chess)
    print(f"{corpus.GAMES:,} games of {moves / corpus.GAMES:.0f} moves on average")
    setup = check(next(read_games(games))).positions()[30].setup
    compiled, plain_python = jobs(corpus.GAMES), jobs(_UNCOMPILED_GAMES)
    searches = {
        "find --winner": starnote("find", games, "--winner", "Blue"),
        "find --position": starnote("find", games, "--position", setup),
        "find --unique --mirror": starnote("find", games, "--unique", "--mirror"),
        "stats": starnote("stats", games),
    }
    commands = {
        "python-chess": read_pgn(chess),
        **{name: job[0] for name, job in compiled.items()},
        **{f"{name}, uncompiled": uncompiled(job[0]) for name, job in plain_python.items()},
        **{name: starnote("validate", path) for name, path in typed.items()},
        **searches,
    }
    if pgn_extract := shutil.which("pgn-extract") or shutil.which("pgn-extract", path="/usr/games"):
        commands["pgn-extract"] = [pgn_extract, "-r", "-s", "--quiet", chess]
    else:
        print("pgn-extract is not installed, and is left out")
    seconds = least_seconds(commands, runs=3)
    baseline = plies / seconds["python-chess"]
    report("python-chess, moves a second", baseline)
    if pgn_extract:
        report("pgn-extract / python-chess", plies / seconds["pgn-extract"] / baseline)
    for name, (_, aim, _) in compiled.items():
        report(f"{name} / python-chess", moves / seconds[name] / baseline, at_least=aim)
    for name, path in typed.items():
        report(f"{name} / python-chess", moves_in(path) / seconds[name] / baseline, at_least=3)
    few = moves_in(corpus.first(games, _UNCOMPILED_GAMES))
    for name, (_, _, aim) in plain_python.items():
        rate = few / seconds[f"{name}, uncompiled"]
        report(f"{name}, uncompiled / python-chess", rate / baseline, at_least=aim)
    validate = seconds["validate, plain games"]
    for name in searches:
        report(f"{name} / validate, in time", seconds[name] / validate, at_most=2)


def growth() -> None:
    paths = corpus.first(corpus.plain(), corpus.GAMES // 10), corpus.plain()
    for command in (["validate"], ["convert", "--to", "json"], ["convert", "--to", "jsonl"]):
        small, large = (cost([STARNOTE, *command, path]) for path in paths)
        name = f"{' '.join(command)}, ten times the games"
        report(f"{name}: time", large.seconds / small.seconds, at_most=11)
        report(f"{name}: memory", large.memory / small.memory, at_most=1.2)


def merge_growth() -> None:
    merges = {
        str(games): starnote("convert", corpus.opinions(games), "--merge", "--to", "text")
        for games in (2_000, 20_000)
    }
    small, large = least_seconds(merges, runs=3).values()
    report("convert --merge, ten times the commented games: time", large / small, at_most=11)


def largest() -> None:
    for name, path in corpus.largest_games().items():
        one = cost(starnote("validate", path))
        report(f"a 4 MiB game of {name}: seconds", one.seconds, at_most=5)
        report(f"a 4 MiB game of {name}: MB", one.memory / 1000, at_most=300)


if __name__ == "__main__":
    rates()
    growth()
    merge_growth()
    largest()
