"""Inferring the seats from the opening moves."""

import pytest

from starnotation.checking.seating import candidates, is_symmetric, movers
from starnotation.rules.move import route_named


def routes(text):
    return [route_named(tuple(move.split("-"))) for move in text.split()]


def test_a_piece_keeps_its_owner_and_an_unknown_piece_ends_the_list():
    opening = routes("j4-i5 g5-h6 i5-g5 g5-i5 m9-o9 l4-m5")
    assert movers(opening, 10) == ["Blue", "Green", "Blue", "Blue"]
    assert movers(routes("j4-i5 j4-k5"), 10) == ["Blue"]


def test_a_hole_in_two_homes_goes_to_the_seat_that_is_seen_elsewhere():
    assert movers(routes("i5-j6 g5-i5"), 15) == ["Green", "Green"]
    assert movers(routes("i5-j6 k5-l6"), 15, -1) == ["Blue", "Blue"]


def test_both_owners_of_a_shared_hole_are_candidates():
    assert candidates(routes("i5-j6"), 15) == [("Blue", "Coral"), ("Green", "Purple")]


def test_a_turn_lost_in_the_first_round_does_not_hide_the_turn_order():
    opening = routes("j4-i5 s13-q13 l4-k5 g13-i13 t12-r12 n4-m5 f12-h12 u11-s11")
    assert candidates(opening, 10) == [
        ("Blue", "Purple"),
        ("Blue", "Purple", "Yellow"),
        ("Blue", "Yellow", "Purple"),
        ("Blue", "Coral"),
    ]


@pytest.mark.parametrize(
    ("seats", "expected"),
    [
        ("Blue Coral", True),
        ("Green Coral White", True),
        ("Blue Green Coral Purple", True),
        ("Blue Green", False),
        ("Blue Green Coral", False),
    ],
)
def test_symmetric_seatings(seats, expected):
    assert is_symmetric(seats.split()) is expected
