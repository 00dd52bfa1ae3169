"""The archives that the benchmarks read, made once from fixed seeds and kept under build/."""

import csv
import io
import json
import random
import re
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

from benchmarks.timing import WORK
from harness.players import play_out, won_game
from starnotation import Game, check, read_games, to_text
from starnotation.files.replace import replace_file
from starnotation.record.moves import Variation, WrittenMove

_LANDINGS = re.compile(r"([a-y]\d+)(?:-[a-y]\d+)*(-[a-y]\d+)")
GAMES = 30_000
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


def no_result() -> Path:
    """The same games with no result, in a tag or after the moves."""
    results = r'(?m)^(?:\[Result ".*"\]|1-0|0-1)\n'
    return _kept("no-result.txt", lambda: re.sub(results, "", plain().read_text()))


def ends_only() -> Path:
    """The same games with only the start and destination of each move."""
    return _kept("ends.txt", lambda: _LANDINGS.sub(r"\1\2", plain().read_text()))


def annotated() -> Path:
    """The same games with an evaluation after every move, and a variation in each."""
    rng = random.Random(0)

    def text_of(game: Game) -> str:
        for move in game.moves:
            move.comments.append(f"[%eval {rng.uniform(-3, 3):.2f}]")
        at = rng.randrange(len(game.moves) // 2)
        others = play_out(check(game).moves[at].before, rng, noise=5, most=3)
        game.moves[at].variations.append(Variation([], [WrittenMove(m.route) for m in others]))
        return to_text(check(game))

    return _kept("annotated.txt", lambda: "\n".join(map(text_of, read_games(plain()))))


def opinions(games: int) -> Path:
    """Short games with the same moves, each with its own comment and move data on every move."""

    def text_of(number: int) -> str:
        notes = f"{{Note {number} [%eval {number}] [%key{number} 1]}}"
        return f'[Round "{number}"]\n1. k3-m5 {notes} o15-m13 {notes} *\n'

    return _kept(f"opinions-{games}.txt", lambda: "\n".join(map(text_of, range(games))))


def _retyped(name: str, change: Callable[[str], str]) -> Path:
    """A fifth of the games, each with that change to its text."""

    def texts() -> str:
        games = islice(read_games(plain()), GAMES // 5)
        return "\n".join(change(to_text(check(game))) for game in games)

    return _kept(name, texts)


def score_sheets() -> Path:
    """As a spreadsheet saves them: a round number and each move in a cell."""
    return _retyped("rows.csv", lambda text: re.sub(r"(?m)^(\d+)\. (\S+) ?", r"\1,\2,", text))


def quoted_sheets() -> Path:
    """The same with a header row, and with every cell in quotes, those of the tags too."""

    def sheet(text: str) -> str:
        tags, moves = (part.splitlines() for part in text.split("\n\n"))
        rows = [*([tag] for tag in tags), ["Round", "Blue", "Coral"]]
        rows += (row.replace(".", "").split() for row in moves)
        csv.writer(saved := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(rows)
        return saved.getvalue()

    return _retyped("quoted-rows.csv", sheet)


def with_prose() -> Path:
    """Each game has a title and a date above it, and some words after its result."""
    return _retyped("prose.txt", lambda text: f"Club night\n25.12.2026\n{text[:-1]} well played\n")


def first(path: Path, games: int) -> Path:
    """The first games of one of these archives."""

    def start() -> str:
        parts = re.split(r'(?m)^(?=\[Event |\{"format")', path.read_text(), maxsplit=games + 1)
        return "".join(parts[: games + 1]).rstrip() + "\n"

    return _kept(f"first-{games}-{path.name}", start)


def largest_games() -> dict[str, Path]:
    """Single valid games of nearly 4 MiB."""
    head = '[MoveLimit "none"]\n\n'
    there_and_back = "k3-m5 o15-m13 m5-k3 m13-o15\n"
    texts = {
        "moves": head + there_and_back * 149_000 + "*\n",
        "comments": head + there_and_back.replace(" ", " {c} ") * 104_000 + "*\n",
        "variations": "k3-m5 " + "(l4-m5)" * 598_000 + " *\n",
        "nested variations": "k3-m5 " + "(l4-m5(l4-k5))" * 299_000 + " *\n",
        "spaced links": head + there_and_back.replace("-", " - ") * 116_000 + "*\n",
    }
    return {name: _kept(f"largest-{name}.txt", text.__str__) for name, text in texts.items()}


def move_log(name: str, line: Callable[[int, int, int, int], str]) -> tuple[Path, int]:
    """3.5 MB of another program's log, and how many moves it has.

    `line` is given the game, the move's number, its start and its destination.
    """

    def log() -> str:
        lines, size = [], 0
        for number, game in enumerate(read_games(plain()), 1):
            moves = enumerate(check(game).line.routes, 1)
            lines.append("".join(f"{line(number, n, r[0], r[-1])}\n" for n, r in moves))
            if (size := size + len(lines[-1])) > 3_500_000:
                break
        return "".join(lines)

    path = _kept(f"{name}.log", log)
    return path, path.read_bytes().count(b"\n")


def repeated(path: Path, times: int) -> Path:
    return _kept(f"{times}-times-{path.name}", lambda: path.read_text() * times)


def chess_games() -> Path:
    return _kept("chess.pgn", lambda: _all(_chess_game, CHESS_GAMES))


def typed(games: int) -> Path:
    """As a person types: capitals, and only the start and destination of each move."""

    def game(seed: int) -> str:
        return _LANDINGS.sub(r"\1\2", _star_game(seed)).upper()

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
