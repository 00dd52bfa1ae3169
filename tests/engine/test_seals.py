"""A target with a hole that nothing can reach."""

import pytest

from starnotation import Position, Rules, analyse, new_game, to_text
from starnotation.engine.evaluation import seal_of
from support import run, written

WALL = "k15 o15 l16 n16"
BLUE = "Blue: m15 j14 l14 n14 m13 l12 k11 m11 n10 l10"
SEALED = f"{BLUE}; Coral: {WALL} m5 k5 o5 l6 n6 m7"


def test_a_hint_names_the_hole_and_claims_no_win():
    position = Position.from_setup(SEALED)
    (hint,) = analyse(position, nodes=2000)
    assert (hint.win, hint.score, hint.finish) == (0.5, 0, None)
    assert hint.sealed == ("Blue", ("m17",), ("k15", "o15", "l16", "n16"))
    path = written("sealed.txt", to_text(new_game(start=position)))
    printed = " ".join(run("hint", path, "--nodes", 2000).stdout.split())
    assert "nothing can reach m17" in printed
    assert "win" not in printed


def test_the_seat_that_is_behind_keeps_its_seal():
    position = Position.from_setup(f"{SEALED}; next: Coral")
    for hint in analyse(position, nodes=2000, top=3):
        assert (hint.move.route[0] in WALL.split(), hint.win) == (False, 0.5)


@pytest.mark.parametrize(
    ("setup", "rules", "holes"),
    [
        (SEALED, Rules(jumps="long"), ("m17",)),
        (SEALED.replace("k15", "p14"), Rules(), None),
        (SEALED.replace("l10", "m17"), Rules(), None),
        (f"Blue: m15 m9; Coral: {WALL}", Rules(pieces="any"), None),
        (f"{BLUE}; Coral: {WALL}", Rules(pieces="any"), ("m17",)),
        (
            f"Blue: {WALL} m15 j14 l14 n14 p14 m9; Coral: m17",
            Rules(pieces="any", anti_blocking=False),
            ("m17",),
        ),
    ],
)
def test_what_is_sealed(setup, rules, holes):
    seal = seal_of(Position.from_setup(setup, rules), 0)
    assert (seal and seal.holes) == holes


def test_pieces_that_have_not_set_out_yet_are_no_seal():
    position = Position.start()
    for move in ("p4-o5", "k15-i13", "n2-p4-n6", "m17-k15"):
        position = position.play(move)
    assert seal_of(position, 0) is None


def test_a_seal_counts_from_the_first_round_if_the_other_side_has_set_out():
    blue = "Blue: m7 k7 o7 l8 n8 k9 m9 o9 l10 n10"
    (hint,) = analyse(Position.from_setup(f"{blue}; Coral: {WALL} a5 c5 e5 b6 d6 c7"), nodes=500)
    assert (hint.win, hint.sealed.holes) == (0.5, ("m17",))


def test_a_win_is_not_forced_by_expecting_the_seal_to_open():
    rules = Rules(("Blue", "Green", "Coral"), pieces="any")
    position = Position.from_setup(f"{BLUE}; Green: a5; Coral: {WALL} m7; played: 60", rules)
    (hint,) = analyse(position, nodes=20_000)
    assert hint.win < 0.5
    assert hint.sealed.holes == ("m17",)
