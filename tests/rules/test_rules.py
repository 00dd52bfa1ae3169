import pytest
from hypothesis import given

from starnotation import IllegalMoveError, Position, Rules, play
from starnotation.rules import board
from strategies import positions
from support import diagram


def refusal(position, move):
    with pytest.raises(IllegalMoveError) as caught:
        play(position, move)
    return caught.value.problem


@pytest.mark.parametrize(
    ("move", "code"),
    [
        ("pass", "illegal-pass"),
        ("k3-m18", "no-such-hole"),
        ("m2-m3", "no-such-hole"),
        ("m5-n6", "no-piece"),
        ("j14-i13", "wrong-side"),
        ("k3-m5-k3", "revisit"),
        ("k3-l4", "occupied"),
        ("k3-m5-n6", "mixed-move"),
        ("j4-l6", "cannot-hop"),
        ("k3 m5", "syntax"),
    ],
)
def test_illegal_first_moves(move, code):
    assert refusal(Position.start(), move).code == code


THROUGH_THE_TARGET = """
    15        . . .
    14       . C C .
    13 . . . . . B . . . . . . .
"""


def test_a_chain_that_lands_in_the_target_stays_there():
    assert refusal(diagram(THROUGH_THE_TARGET), "k13-m15-o13").code == "leaves-target"
    assert '[TargetLock "off"]' in refusal(diagram(THROUGH_THE_TARGET), "k13-o13").message
    assert play(diagram(THROUGH_THE_TARGET, target_lock=False), "k13-o13").holes("Blue") == ["o13"]


@pytest.mark.parametrize(
    ("rank", "reason"),
    [
        ("9 B . C C . . . . .", "the piece on i9 is in the way"),
        ("9 B . . C . C . . .", "the piece on o9 is in the way"),
        ("9 B . C . . . . . .", "there is no piece on k9"),
    ],
)
def test_a_long_jump_needs_one_piece_in_the_middle_of_an_empty_stretch(rank, reason):
    assert reason in refusal(diagram(rank, jumps="long"), "e9-q9").message


def test_a_long_jump_takes_its_tag():
    rank = "9 B . . C . . . . ."
    assert play(diagram(rank, jumps="long"), "e9-q9").holes("Blue") == ["q9"]
    assert 'long jump; add [Jumps "long"]' in refusal(diagram(rank), "e9-q9").message


@pytest.mark.parametrize(
    ("choice", "reason"),
    [
        ({"seats": ()}, "one to six"),
        ({"seats": ("Blue", "Blue")}, "one to six"),
        ({"seats": ("Blue", "Red")}, "one to six"),
        ({"pieces": 12}, "10 or 15"),
        ({"seats": ("Blue", "Green"), "pieces": 15}, "overlap"),
        ({"jumps": "maybe"}, "short"),
        ({"move_limit": 0}, "from 1"),
    ],
)
def test_impossible_rules_are_a_wrong_call(choice, reason):
    with pytest.raises(ValueError, match=reason):
        Rules(**choice)


def is_hop(position, start, here, there):
    """Straight from the wording of the rules, with none of the engine's hop tables."""
    stretch = board.between(here, there)
    if not stretch or len(stretch) % 2 == 0 or position.cells[there]:
        return False
    pieces = [hole for hole in stretch if position.cells[hole] and hole != start]
    in_reach = len(stretch) == 1 or position.rules.jumps == "long"
    return in_reach and pieces == [stretch[len(stretch) // 2]]


def every_chain(position, route):
    yield route
    target = position.rules.targets[position.place]
    locked = position.rules.target_lock and target.intersection(route)
    for there in (hole for ray in board.RAYS[route[-1]] for hole in ray):
        allowed = len(route) <= 4 and there not in route and (not locked or there in target)
        if allowed and is_hop(position, route[0], route[-1], there):
            yield from every_chain(position, (*route, there))


def may_stop_on(position, hole):
    others = set(board.COLOURS) - {position.seat, board.opposite(position.seat)}
    is_in_another_corner = any(hole in board.corner(colour, 10) for colour in others)
    return position.rules.side_corners == "open" or not is_in_another_corner


@given(positions())
def test_the_canonical_route_is_the_least_of_all_legal_chains(position):
    least = {}
    for start in position.pieces(position.place):
        for chain in sorted(every_chain(position, (start,)), key=lambda c: (len(c), c))[1:]:
            if may_stop_on(position, chain[-1]):
                least.setdefault((start, chain[-1]), chain)
    hops = [move.numbers for move in position.legal_moves() if move.kind == "hop"]
    assert {route for route in hops if len(route) <= 5} == set(least.values())
