"""Write the sample records: `make samples`. Every move is a program's, from a fixed seed."""

import random
from collections.abc import Iterator
from pathlib import Path

from harness.players import play_out, progress, won_game
from starnotation import (
    Rules,
    Verdict,
    check,
    new_game,
    parse_games,
    review,
    to_text,
)
from starnotation.record.moves import Variation, WrittenMove

FOLDER = Path(__file__).parent
VARIANTS = {
    "three-seats": Rules(seats=("Blue", "Yellow", "Purple")),
    "four-seats": Rules(seats=("Blue", "Green", "Coral", "Purple")),
    "six-seats": Rules(seats=("Blue", "Green", "Yellow", "Coral", "Purple", "White")),
    "fifteen-pieces": Rules(pieces=15),
    "long-jumps": Rules(jumps="long"),
    "plain-rules": Rules(target_lock=False, anti_blocking=False, move_limit=None),
}


def tags(event: str, rules: Rules | None = None) -> dict[str, str]:
    players = {seat: f"Greedy {n}" for n, seat in enumerate((rules or Rules()).seats, 1)}
    return {"Event": event, "Source": "Made by a program", **players, "Result": "*"}


def verdict_of(text: str) -> Verdict:
    return check(next(parse_games(text)))


def anti_blocking() -> str:
    """Coral stays at home, so one Blue piece in the one free hole wins."""
    blue = ["j4-i5", "i5-j6", "j6-i7", "i7-j8", "j8-i9", "i9-j10", "j10-i11", "i11-j12", "j12-i13"]
    coral = ["j14-k13", *["k13-m13", "m13-k13"] * 4]
    moves = [move for pair in zip(blue, coral, strict=True) for move in pair]
    return to_text(check(new_game([*moves, "i13-j14"], tags=tags("Staying at home loses"))))


def draw() -> str:
    moves = ["l4-m5", "l14-m13", "m5-l4", "m13-l14"] * 150
    return to_text(check(new_game(moves, tags=tags("Six hundred moves"))))


def annotated() -> str:
    """Comments on the longest chains, and the second-best gain as a variation."""
    verdict = verdict_of(won_game(5, tags=tags("Annotated game")))
    game = verdict.game
    game.comments = ["A program played this game and wrote these notes."]
    for played in sorted(verdict.moves, key=lambda one: -progress(one.move))[:3]:
        played.written.mark = "!"
        hops, gain = len(played.move.over), progress(played.move)
        played.comments.append(f"A ladder of {hops} hops gains {gain} holes.")
    for played in (verdict.moves[2], verdict.moves[11]):
        others = [move for move in played.before.legal_moves() if move != played.move]
        other = max(others, key=progress)
        line = [other, *play_out(played.before.after(other), random.Random(1), most=2)]
        moves = [WrittenMove(move.route) for move in line]
        moves[0].comments.append(f"This gains {progress(other)} holes.")
        played.written.variations.append(Variation([], moves))
    game.closing_comments = [f"{verdict}."]
    return to_text(check(game))


def reviewed() -> str:
    """The annotated game's moves, as the review marks and explains them."""
    game = next(parse_games(won_game(5, tags=tags("Reviewed game"))))
    return to_text(review(game, nodes=5_000))


def from_setup() -> str:
    moves = verdict_of(won_game(2)).moves[-13:]
    game = new_game([one.move for one in moves], tags=tags("An ending"), start=moves[0].before)
    return to_text(check(game))


def forced_pass() -> str:
    setup = (
        "Blue: y5 j14 l14 n14 p14 k15 m15 o15 l16 n16; Coral: m1 l2 n2 k3 u5 w5 x6 w7 m9 m17; "
        "next: Blue; played: 120"
    )
    stuck = tags("Blue has no move") | {"AntiBlocking": "off", "Setup": setup}
    return to_text(check(new_game(["pass", "w5-v6", "y5-w5"], tags=stuck)))


def broken(won: str) -> Iterator[tuple[str, str]]:
    head = '[Source "Made by a program, with a fault put in"]\n\n'
    opening = "1. k3-m5 o15-m13\n"
    yield "cannot-hop", head + "1. k3-m5 j14-l12\n*\n"
    yield "wrong-side", head + opening + "2. m17-o15-q13\n*\n"
    yield "occupied", head + opening + "2. o3-m5\n*\n"
    yield "syntax", head + opening + "2. ml-k3-i5 m17-o15-q13\n*\n"
    yield "unearned-result", head + opening + "1-0\n"
    verdict = verdict_of(won)
    body = won[won.index("1. ") :]
    yield (
        "wrong-result",
        head + body.removesuffix(verdict.result + "\n") + verdict.result[::-1] + "\n",
    )
    route = verdict.moves[20].move.route
    slip = "-".join([*route[:-1], chr(ord(route[-1][0]) + 1) + route[-1][1:]])
    yield "slip", head + body.replace(f"11. {'-'.join(route)}", f"11. {slip}")


def samples() -> Iterator[tuple[str, str]]:
    won = won_game(3, tags=tags("A race to the end"))
    yield "filled-win", won
    yield "anti-blocking-win", anti_blocking()
    yield "draw-600", draw()
    yield "annotated", annotated()
    yield "reviewed", reviewed()
    yield "setup", from_setup()
    for name, rules in VARIANTS.items():
        event = name.replace("-", " ").capitalize()
        yield f"variants/{name}", won_game(1, rules, tags(event, rules))
    yield "variants/pass", forced_pass()
    yield from ((f"broken/{name}", text) for name, text in broken(won))


if __name__ == "__main__":
    for name, text in samples():
        path = FOLDER / f"{name}.txt"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
