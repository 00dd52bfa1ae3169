"""Another program's log of 3.5 MB, in several shapes, against python-chess."""

import json
import uuid
from collections.abc import Callable

from benchmarks import corpus
from benchmarks.archives import chess_moves, read_pgn, starnote
from benchmarks.timing import cost, least_seconds, report

_PLAIN = ("bare lines", "stamped lines")
_PATTERN = r"game (?P<game>\d+) MOVE.* (?P<start>\d+)->(?P<destination>\d+)"


def _stamped(game: int, move: int, start: int, end: int) -> str:
    stamp = f"[2026-03-01 12:{game % 60:02}:{move % 60:02}]"
    return f"{stamp} game {game} MOVE {move}: p{move % 2} {start}->{end}"


def _with_ids(game: int, move: int, start: int, end: int) -> str:
    return f"MOVE {move}: {start}->{end} id={uuid.uuid5(uuid.NAMESPACE_OID, f'{game} {move}')}"


_SHAPES: dict[str, Callable[[int, int, int, int], str]] = {
    "stamped lines": _stamped,
    "bare lines": lambda game, move, start, end: f"{start}->{end}",
    "lines with ids": _with_ids,
    "CSV": lambda *row: "game,ply,from,to\n" * (row[:2] == (1, 1)) + ",".join(map(str, row)),
    "JSON lines": lambda *row: json.dumps(
        dict(zip(("game", "ply", "from", "to"), row, strict=True))
    ),
}


def main() -> None:
    logs = {name: corpus.move_log(name.replace(" ", "-"), line) for name, line in _SHAPES.items()}
    commands = {name: starnote("validate", path) for name, (path, _) in logs.items()}
    logs["--match"] = path, _ = logs["stamped lines"]
    commands["--match"] = starnote("validate", path, "--match", _PATTERN)
    pgn = corpus.chess_games()
    seconds = least_seconds({**commands, "chess": read_pgn(pgn)}, runs=3)
    chess = chess_moves(pgn) / seconds["chess"]
    for name, (_, moves) in logs.items():
        rate, floor = moves / seconds[name] / chess, 1 if name in _PLAIN else None
        report(f"importing {name}: times python-chess", rate, at_least=floor)
    longer = corpus.repeated(path, 10)
    small, large = (cost(starnote("validate", log, "--match", _PATTERN)) for log in (path, longer))
    report("--match on ten times as much: memory", large.memory / small.memory, at_most=1.2)


if __name__ == "__main__":
    main()
