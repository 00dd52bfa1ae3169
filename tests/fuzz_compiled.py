"""Random input for the compiled code, under the sanitizers. Not part of the suite: `make fuzz`.

python tests/fuzz_compiled.py readers|calls SECONDS
"""

import json
import random
import sys
import time
from contextlib import suppress
from pathlib import Path

import starnotation as star
from starnotation.rules import board, kernel

SAMPLES = [path.read_bytes() for path in Path(__file__).parent.parent.glob("samples/**/*.txt")]
VALID = [game for text in SAMPLES for game in star.parse_games(text) if star.check(game).valid]
TEXTS = [text[:2500] for text in SAMPLES] + [
    json.dumps({**(found := star.to_json(game)), "moves": found["moves"][:9]}).encode()
    for game in VALID
]
SCRAPS = [bytes([sign]) for sign in b'{}()[]#"\\\n-.,;!?*0179ayz\0\xff'] + [
    *(b"y99", b"a0-", b"k3-m5-" * 30, b"9" * 12, b"1. ", b"pass", "→１".encode(), b" " * 1500),
    *(b"null", b"[]", b'"k3"', b"-1", b"(" * 70, b"{" + b"x" * 1600 + b"}"),
]
ODD = [None, -1, 0, 1, 121, 255, 2**31, 2**70, 0.5, "", "k3", b"\xff", (), (3, 300), [None], True]


def try_a_reader(rng):
    data = bytearray(rng.choice(TEXTS))
    for _ in range(rng.randrange(5)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.choice([0, 0, 1, 3, 40, 9999])] = rng.choice([b"", *SCRAPS])
    for game in star.parse_games(bytes(data)):
        verdict = star.check(game)
        assert len(verdict.positions()) == len(verdict.moves) + bool(verdict.start)
        if all(problem.severity == "warning" for problem in verdict.problems):
            text = star.to_text(verdict)
            for form in (text, json.dumps(star.to_json(verdict))):
                assert [*map(star.to_text, star.parse_games(form))] == [text]


def some_position(rng):
    """Anywhere, or crowded at the targets; now and then one that no public call would make."""
    seats, pieces = rng.choice([(2, 10), (2, 10), (2, 15), (3, 15), (6, 10)])
    rules = star.Rules(
        board.COLOURS[:: 6 // seats],
        pieces,
        "long" if seats == 3 or rng.random() < 0.1 else "short",
        move_limit=9 if seats == 6 else 600,
    )
    cells, spread = bytearray(121), rng.choice([1, 3, 30])
    for place, seat in enumerate(rules.seats):
        tip = board.tip(board.opposite(seat))
        free = [hole for hole in board.HOLES if not cells[hole]]
        free.sort(key=lambda hole: board.distance(hole, tip) + spread * rng.random())
        for hole in free[: pieces if rng.random() < 0.97 else rng.randrange(30)]:
            cells[hole] = place + 1 if rng.random() < 0.999 else rng.randrange(256)
    if rng.random() < 0.03:
        return star.Position(rules, rng.choice([bytes(cells), *ODD]), rng.choice([0, *ODD]))
    return star.Position(rules, bytes(cells), rng.randrange(12))


def try_some_calls(rng):
    position = some_position(rng)
    route = tuple(rng.choice([*ODD[1:6], *board.HOLES]) for _ in range(rng.randrange(5)))
    calls = [
        lambda: position.play(star.Move(position.seat, route)),
        lambda: position.play(rng.choice([*position.legal_moves(), *ODD])).mirrored().outcome,
        lambda: star.analyse(position, nodes=rng.choice([1, 50, 3000]), top=rng.randint(1, 4)),
        lambda: star.edit(star.new_game(start=position)).play(rng.choice(position.legal_moves())),
        lambda: star.to_arrays(
            star.new_game(position.legal_moves()[:1], start=position)
        ).legal_mask(0),
        lambda: star.Position.from_cells(position.cell_text, position.rules, rng.choice(ODD)).key,
        lambda: star.edit(rng.choice(VALID), rng.choice(ODD)).position,
    ]
    for call in calls:
        with suppress(ValueError, TypeError, OverflowError, IndexError, AttributeError):
            call()


if __name__ == "__main__":
    assert not kernel.__file__.endswith(".py"), "this build is not compiled"
    attempt = {"readers": try_a_reader, "calls": try_some_calls}[sys.argv[1]]
    deadline, seed = time.monotonic() + float(sys.argv[2]), 0
    while time.monotonic() < deadline:
        try:
            attempt(random.Random(seed := seed + 1))
        except Exception:
            print(f"{sys.argv[1]}: seed {seed} failed", file=sys.stderr)
            raise
    print(f"{sys.argv[1]}: {seed:,} inputs, no fault")
