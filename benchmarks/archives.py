"""Many games: each job against chess tools, uncompiled, and ten times as many."""

import shutil
import sys
from pathlib import Path

from benchmarks import corpus
from benchmarks.timing import Command, cost, least_seconds, report, uncompiled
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
_FEW_GAMES = 3_000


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


def jobs() -> dict[str, tuple[Command, float]]:
    """Each job on the whole archive, with its floor."""
    plain, no_result = corpus.plain(), corpus.no_result()
    ends, annotated = corpus.ends_only(), corpus.annotated()
    return {
        "validate, plain games": (starnote("validate", plain), 40),
        "validate, no result": (starnote("validate", no_result), 20),
        "validate, start and destination only": (starnote("validate", ends), 12),
        "validate, comments and variations": (starnote("validate", annotated), 12),
        "convert to JSON lines": (starnote("convert", plain, "--to", "jsonl"), 10),
        "a look at every move": ([sys.executable, "-c", _LOOK_AT_EVERY_MOVE, plain], 5),
    }


def rates() -> None:
    games, chess = corpus.plain(), corpus.chess_games()
    moves, plies = moves_in(games), chess_moves(chess)
    print(f"{corpus.GAMES:,} games of {moves / corpus.GAMES:.0f} moves on average")
    few = corpus.first(games, _FEW_GAMES)
    # Each row is a command, its floor, and the number of moves that it reads.
    rows = {name: (*job, moves) for name, job in jobs().items()}
    for name, path in (
        ("validate, spreadsheet rows", corpus.score_sheets()),
        ("validate, quoted spreadsheet rows", corpus.quoted_sheets()),
        ("validate, games with prose", corpus.with_prose()),
    ):
        rows[name] = starnote("validate", path), 2, moves_in(path)
    rows["fmt --check"] = starnote("fmt", "--check", few), 2, moves_in(few)
    rows["convert to text"] = starnote("convert", few, "--to", "text"), 2, moves_in(few)
    rows["validate, uncompiled"] = uncompiled(starnote("validate", few)), None, moves_in(few)
    commands = {"python-chess": read_pgn(chess), **{name: row[0] for name, row in rows.items()}}
    pgn_extract = shutil.which("pgn-extract") or shutil.which("pgn-extract", path="/usr/games")
    if pgn_extract:
        commands["pgn-extract"] = [pgn_extract, "-r", "-s", "--quiet", chess]
    else:
        print("pgn-extract is not installed, and is left out")
    seconds = least_seconds(commands, runs=3)
    baseline = plies / seconds["python-chess"]
    report("python-chess, moves a second", baseline)
    if pgn_extract:
        report("pgn-extract / python-chess", plies / seconds["pgn-extract"] / baseline)
    for name, (_, floor, count) in rows.items():
        report(f"{name} / python-chess", count / seconds[name] / baseline, at_least=floor)


def searches() -> None:
    games = corpus.plain()
    setup = check(next(read_games(games))).positions()[30].setup
    commands = {
        "find --winner": starnote("find", games, "--winner", "Blue", "--count"),
        "find --position": starnote("find", games, "--position", setup),
        "find --unique --mirror": starnote("find", games, "--unique", "--mirror", "--count"),
        "stats": starnote("stats", games),
    }
    seconds = least_seconds({"validate": starnote("validate", games), **commands}, runs=2)
    for name in commands:
        report(f"{name} / validate, in time", seconds[name] / seconds["validate"], at_most=2)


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
    searches()
    growth()
    merge_growth()
    largest()
