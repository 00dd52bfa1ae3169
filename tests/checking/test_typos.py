"""The corrections that are offered for an illegal move."""

import pytest

from starnotation.checking.messages import likely_move, possible_corrections
from support import diagram, verdict

# Blue's only piece can step, or hop along its rank to i9, m9 and q9.
LADDER = diagram("9 B C . C . C . . .")


def corrections(position, text):
    found = possible_corrections(position, tuple(text.split("-")))
    return {str(correction.move): correction.typo for correction in found}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("e9-f12", {"e9-f8": "a wrong rank", "e9-f10": "a wrong rank"}),
        ("e9-h8", {"e9-d8": "a wrong file letter", "e9-f8": "a wrong file letter"}),
        ("e11-f10", {"e9-f10": "a wrong rank"}),
        ("g9-d10", {"e9-d10": "a wrong file letter"}),
        ("f10-e9", {"e9-f10": "a reversed move"}),
        ("e9-flo", {"e9-f10": "look-alike characters", "e9-f8": "a wrong rank"}),
        ("e9-m9-q9", {"e9-i9-m9-q9": "a dropped landing"}),
        ("e9-i7-m9", {"e9-i9-m9": "a wrong rank"}),
        ("e9-k9-m9", {"e9-i9-m9": "a wrong file letter"}),
        ("e9-h8-m9", {"e9-i9-m9": "a wrong landing"}),
        ("e9-i7-m7-q9", {"e9-i9-m9-q9": "a wrong landing"}),
        ("u5-w5", {}),
    ],
)
def test_each_kind_of_typo(typed, expected):
    assert corrections(LADDER, typed) == expected


def test_a_chain_may_have_lost_its_start():
    position = diagram(
        """
        8  . . . . . . C . . .
        6 . . . . . . C . . . . .
        5 . . . . . . B . . . . . .
        """
    )
    assert corrections(position, "o7-q9") == {"m5-o7-q9": "a dropped start"}


def likely_first_move(*routes):
    return likely_move(lambda _: LADDER, routes, 0)


@pytest.mark.parametrize("hole", ["f8", "f10"])
def test_the_later_moves_decide_between_two_corrections(hole):
    later = [("o9", "q9"), (hole, "h" + hole[1:])]
    assert str(likely_first_move(("e9", "f12"), *later)) == f"e9-{hole}"


def test_nothing_is_suggested_on_a_tie_or_if_the_game_still_fails():
    assert likely_first_move(("e9", "f12"), ("o9", "q9")) is None
    assert verdict("1. k3-m7 o15-m13 2. m5-n6").first_error.suggestion == "k3-m5"
    assert verdict("1. k3-m7 o15-m13 2. m5-n6 a5-c5").first_error.suggestion is None
