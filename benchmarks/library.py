"""The library's loops, against python-chess's same ones."""

import random
import time
from collections.abc import Callable

import chess
import chess.pgn

import starnotation as star
from benchmarks import corpus
from benchmarks.timing import report

_PLAYOUTS, _MOVES = 300, 110


def star_playouts() -> int:
    rng = random.Random(0)
    for _ in range(_PLAYOUTS):
        position = star.Position.start()
        for _ in range(_MOVES):
            position = position.play(rng.choice(position.legal_moves()))
    return _PLAYOUTS * _MOVES


def chess_playouts() -> int:
    rng, positions = random.Random(0), 0
    for _ in range(_PLAYOUTS):
        board = chess.Board()
        while board.ply() < _MOVES and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
            positions += 1
    return positions


def arrays() -> int:
    return len(star.to_arrays(star.read_games(corpus.first(corpus.plain(), 10_000))))


def chess_reading() -> int:
    with corpus.chess_games().open() as games:
        return sum(game.end().ply() for game in iter(lambda: chess.pgn.read_game(games), None))


def rate(work: Callable[[], int]) -> float:
    began = time.perf_counter()
    return work() / (time.perf_counter() - began)


def main() -> None:
    for what, ours, theirs, aim in (
        ("legal_moves() and play, in positions a second", star_playouts, chess_playouts, 3),
        ("to_arrays from a file, in moves a second", arrays, chess_reading, 10),
    ):
        best = [*map(max, zip(*((rate(ours), rate(theirs)) for _ in range(3)), strict=True))]
        report(f"{what} / python-chess", best[0] / best[1], at_least=aim)


if __name__ == "__main__":
    main()
