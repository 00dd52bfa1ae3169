"""The library's loops, against python-chess's same ones."""

import random
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import chess
import chess.engine
import chess.pgn

import starnotation as star
from benchmarks import corpus
from benchmarks.timing import report

_PLAYOUTS, _MOVES = 300, 110
_LINES, _LINE_LENGTH = 400, 16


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


def opening_lines(
    start: Any, moves_from: Callable[[Any], list[Any]], after: Any
) -> list[list[str]]:
    """Lines that share their first moves, as those of an opening book do."""
    rng, lines = random.Random(0), []
    for _ in range(_LINES):
        position, line = start, []
        for depth in range(_LINE_LENGTH):
            choices = moves_from(position)[: 2 + depth // 4]
            if not choices:
                break
            move = rng.choice(choices)
            line.append(str(move))
            position = after(position, move)
        lines.append(line)
    return lines


def _chess_after(board: chess.Board, move: chess.Move) -> chess.Board:
    board = board.copy()
    board.push(move)
    return board


def star_tree(lines: list[list[str]]) -> int:
    game = star.new_game()
    for number, line in enumerate(lines):
        node = star.edit(game, 0)
        for move in line:
            node = node.play(move)
        node.comments.append(f"[%clk {number}]")
        node.mark = "!"
        node.data["eval"] = number / 100
    return sum(map(len, lines))


def chess_tree(lines: list[list[str]]) -> int:
    """The same, as quickly as python-chess can while it checks that each move is legal."""
    game = chess.pgn.Game()
    for number, line in enumerate(lines):
        node, board = game, game.board()
        for text in line:
            move = board.push_uci(text)
            node = node.variation(move) if node.has_variation(move) else node.add_variation(move)
        node.set_clock(number)
        node.nags.add(chess.pgn.NAG_GOOD_MOVE)
        node.set_eval(chess.engine.PovScore(chess.engine.Cp(number), chess.WHITE))
    return sum(map(len, lines))


def trees() -> tuple[Callable[[], int], Callable[[], int]]:
    ours = opening_lines(star.Position.start(), star.Position.legal_moves, star.Position.play)
    theirs = opening_lines(chess.Board(), lambda board: [*board.legal_moves], _chess_after)
    return partial(star_tree, ours), partial(chess_tree, theirs)


def late_move_cost() -> float:
    """The processor time of `node.play` with data around move 600, as times that around move 50."""
    start = star.Position.start(star.Rules(move_limit=1000))
    rng, position, moves = random.Random(0), start, []
    for _ in range(610):
        moves.append(rng.choice(position.legal_moves()))
        position = position.play(moves[-1])
    early, late = [], []
    for _ in range(30):
        node, times = star.edit(star.new_game(start=start)), [time.process_time()]
        for number, move in enumerate(moves):
            node = node.play(move, data={"eval": number / 100, "depth": 8})
            times.append(time.process_time())
        early.append(times[60] - times[40])
        late.append(times[610] - times[590])
    return min(late) / min(early)


def rate(work: Callable[[], int]) -> float:
    began = time.perf_counter()
    return work() / (time.perf_counter() - began)


def main() -> None:
    for what, ours, theirs, aim in (
        ("legal_moves() and play, in positions a second", star_playouts, chess_playouts, 3),
        ("to_arrays from a file, in moves a second", arrays, chess_reading, 10),
        ("building and annotating a tree, in moves a second", *trees(), 1),
    ):
        best = [*map(max, zip(*((rate(ours), rate(theirs)) for _ in range(3)), strict=True))]
        report(f"{what} / python-chess", best[0] / best[1], at_least=aim)
    report("node.play with data, move 600 / move 50, in time", late_move_cost(), at_most=1.5)


if __name__ == "__main__":
    main()
