"""JSON, CSV and Parquet: speed against python-chess, and memory on ten times as many games."""

import json
from pathlib import Path

from benchmarks import corpus
from benchmarks.archives import chess_moves, moves_in, read_pgn, starnote
from benchmarks.timing import WORK, cost, least_seconds, report
from starnotation import read_games, write_games

_GAMES = 5_000


def _converted(text: Path, format: str) -> Path:
    path = text.with_name(f"{text.name}.{format}")
    if not path.exists():
        write_games(path, read_games(text))
    return path


def _ends_only(text: Path) -> Path:
    """JSON with only the start and destination of each move."""
    path = WORK / "ends.jsonl"
    with path.open("w") as lines:
        for game in read_games(text):
            moves = [{"route": [move.route[0], move.route[-1]]} for move in game.moves]
            print(json.dumps({"moves": moves}), file=lines)
    return path


def rates() -> None:
    plain, chess = corpus.first(corpus.plain(), _GAMES), corpus.chess_games()
    annotated = corpus.first(corpus.annotated(), _GAMES)
    jobs = {
        "validate, JSON lines": (starnote("validate", _converted(plain, "jsonl")), 2.5),
        "validate, a JSON array": (starnote("validate", _converted(plain, "json")), 2.5),
        "validate, JSON with only ends": (starnote("validate", _ends_only(plain)), 2),
        "validate, annotated JSON": (starnote("validate", _converted(annotated, "jsonl")), 2),
        "validate, CSV": (starnote("validate", _converted(plain, "csv")), 2),
        "validate, Parquet": (starnote("validate", _converted(plain, "parquet")), 2),
        "convert to CSV": (starnote("convert", plain, "--to", "csv"), 2),
        "convert to Parquet": (starnote("convert", plain, "--to", "parquet"), 2),
    }
    commands = {name: command for name, (command, _) in jobs.items()}
    seconds = least_seconds({"python-chess": read_pgn(chess), **commands}, runs=3)
    baseline = chess_moves(chess) / seconds["python-chess"]
    report("python-chess, moves a second", baseline)
    moves = moves_in(plain)
    for name, (_, floor) in jobs.items():
        report(f"{name}: times python-chess", moves / seconds[name] / baseline, at_least=floor)


def memory() -> None:
    texts = [corpus.first(corpus.plain(), games) for games in (_GAMES // 10, _GAMES)]
    for format in ("jsonl", "csv"):
        small, large = (cost(starnote("validate", _converted(text, format))) for text in texts)
        name = f"validate, {format}: memory on ten times as many games"
        report(name, large.memory / small.memory, at_most=1.2)


if __name__ == "__main__":
    rates()
    memory()
