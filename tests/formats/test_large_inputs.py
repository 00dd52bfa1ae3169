"""A large file that is no game is given up on, and one that holds a game still gives it."""

import json
import random

import pytest

from starnotation.rules import board
from support import codes, sample, verdict

MOVES = [
    [board.NUMBERS[played.move.route[0]], board.NUMBERS[played.move.route[-1]]]
    for played in verdict(sample("annotated")).moves
]
RNG = random.Random(0)
NOISE = [[RNG.randrange(121) for _ in range(6)] for _ in range(5_000)]


def table(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("spell", [json.dumps, table])
def test_many_numbers_are_one_no_game(spell):
    assert codes(verdict(spell(NOISE * 2))) == ["no-game"]


def test_a_game_after_much_else_is_found():
    log = "".join(f"weight {row[0]}.5 of layer {row[1]}\n" for row in NOISE)
    log += "".join(f"moved {start} -> {end}\n" for start, end in MOVES)
    document = json.dumps({"weights": [[n + 0.5 for n in row] for row in NOISE], "game": MOVES})
    assert [len(verdict(text).moves) for text in (log, document)] == [len(MOVES)] * 2


@pytest.mark.parametrize("spell", [json.dumps, table])
def test_a_move_list_past_its_limit_names_the_limit(spell):
    (problem,) = verdict(spell(MOVES * (1_800_000 // len(MOVES)))).problems
    assert (problem.code, "8 MiB" in problem.message) == ("too-large", True)
