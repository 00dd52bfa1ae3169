"""The archives that the benchmarks read, made once from fixed seeds and kept under build/."""

import json
import random
import re
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.players import won_game
from benchmarks.timing import WORK
from starnotation.files import replace_file

GAMES = 10_000
CHESS_GAMES = 2_000


def _kept(name: str, make: Callable[[], str]) -> Path:
    path = WORK / name
    if not path.exists():
        print(f"Making {name}, once.", flush=True)
        WORK.mkdir(parents=True, exist_ok=True)
        with replace_file(path) as stream:
            stream.write(make().encode())
    return path


def _all(game: Callable[[int], str], count: int) -> str:
    with ProcessPoolExecutor() as pool:
        return "\n".join(pool.map(game, range(count), chunksize=50))


def _star_game(seed: int) -> str:
    players = {"Blue": f"Engine {seed % 3}", "Coral": f"Engine {3 + seed % 2}"}
    return won_game(seed, tags={"Event": "Self-play", "Round": str(seed), **players, "Result": "*"})


def _chess_game(seed: int) -> str:
    import chess.pgn

    rng, position = random.Random(seed), chess.Board()
    while position.ply() < 110 and (moves := list(position.legal_moves)):
        position.push(rng.choice(moves))
    return f"{chess.pgn.Game.from_board(position)}\n"


def plain() -> Path:
    return _kept("games.txt", lambda: _all(_star_game, GAMES))


def ten_times() -> Path:
    return _kept("games-x10.txt", lambda: "\n".join([plain().read_text()] * 10))


def commented() -> Path:
    """The same games with an evaluation after every move."""
    rng = random.Random(0)

    def annotated(move: re.Match[str]) -> str:
        return f"{move[0]} {{[%eval {rng.uniform(-3, 3):.2f}]}}"

    moves = re.compile(r"[a-y]\d+(?:-[a-y]\d+)+")
    return _kept("commented.txt", lambda: moves.sub(annotated, plain().read_text()))


def chess_games() -> Path:
    return _kept("chess.pgn", lambda: _all(_chess_game, CHESS_GAMES))


def typed(games: int) -> Path:
    """As a person types: capitals, and only the start and destination of each move."""

    def game(seed: int) -> str:
        return re.sub(r"([a-y]\d+)(?:-[a-y]\d+)*(-[a-y]\d+)", r"\1\2", _star_game(seed)).upper()

    return _kept(f"typed-{games}.txt", lambda: "\n".join(map(game, range(games))))


def on_one_line(games: int) -> Path:
    return _kept(f"one-line-{games}.txt", lambda: "1. k3-m5 o15-m13 2. m1-i5 * " * games)


def _numbers(rows: int, columns: int, below: int) -> list[list[int]]:
    rng = random.Random(0)
    return [[rng.randrange(below) for _ in range(columns)] for _ in range(rows)]


def number_arrays() -> Path:
    return _kept("numbers.json", lambda: json.dumps(_numbers(380_000, 6, 10)))


def number_table() -> Path:
    def table() -> str:
        return "".join(",".join(map(str, row)) + "\n" for row in _numbers(113_000, 8, 121))

    return _kept("numbers.csv", table)
