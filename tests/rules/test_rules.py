import pytest
from hypothesis import given

from starnotation import IllegalMoveError, Outcome, Position, Rules, play
from starnotation.rules import board
from strategies import positions
from support import diagram


def refusal(position, move):
    with pytest.raises(IllegalMoveError) as caught:
        play(position, move)
    return caught.value.problem


def move_count(position, depth):
    moves = position.legal_moves()
    if depth == 1:
        return len(moves)
    return sum(move_count(position.after(move), depth - 1) for move in moves)


@pytest.mark.parametrize(("depth", "count"), [(1, 14), (2, 196), (3, 4_760), (4, 115_600)])
def test_move_counts_from_the_start(depth, count):
    assert move_count(Position.start(), depth) == count


def test_corners_run_clockwise_from_blue():
    tips = [board.NAMES[board.tip(colour)] for colour in board.COLOURS]
    assert tips == ["m1", "a5", "a13", "m17", "y13", "y5"]
    assert (board.NUMBERS["m1"], board.NUMBERS["m5"], board.NUMBERS["m17"]) == (0, 16, 120)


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


TWO_WAYS_ROUND = """
     9   . . . . . . . . .
     8  . . . . C C . . . .
     7 . . . . . . . . . . .
     6 . . . . . C C . . . . .
     5 . . . . . . B . . . . . .
"""


def test_of_two_equal_chains_the_lower_numbered_is_canonical():
    position = diagram(TWO_WAYS_ROUND)
    assert "m5-k7-m9" in map(str, position.legal_moves())
    assert play(position, "m5-o7-m9") == play(position, "m5-m9") == play(position, "m5-k7-m9")


THROUGH_THE_TARGET = """
    15        . . .
    14       . C C .
    13 . . . . . B . . . . . . .
"""


def test_a_chain_that_lands_in_the_target_stays_there():
    assert refusal(diagram(THROUGH_THE_TARGET), "k13-m15-o13").code == "leaves-target"
    assert '[TargetLock "off"]' in refusal(diagram(THROUGH_THE_TARGET), "k13-o13").message
    assert play(diagram(THROUGH_THE_TARGET, target_lock=False), "k13-o13").holes("Blue") == ["o13"]


ONE_HOLE_LEFT = """
    17           C
    16          B B
    15         B B B
    14        . B B B
    13 . . . . C B . . . . . . .
"""


def test_a_full_target_wins_on_either_seats_move():
    won = Outcome("Blue", "anti-blocking")
    assert play(diagram(ONE_HOLE_LEFT), "k13-j14").outcome == won
    assert play(diagram(ONE_HOLE_LEFT, played=1), "i13-j14").outcome == won
    assert play(diagram(ONE_HOLE_LEFT, anti_blocking=False), "k13-j14").outcome is None


def test_a_win_on_the_last_move_is_a_win():
    last = diagram(ONE_HOLE_LEFT.replace("17           C", "17 B"), played=598, move_limit=599)
    assert play(last, "k13-j14").outcome == Outcome("Blue", "filled")
    drawn = play(last, "k13-m13")
    assert drawn.outcome == Outcome(None, "move-limit")
    assert drawn.legal_moves() == []
    assert refusal(drawn, "i13-j14").code == "game-over"


def test_a_seat_with_no_move_passes():
    stuck = diagram(
        """
        7   C . . . . . . . . . .
        6  C . . . . . . . . . . .
        5 B C C . . . . . . . . . .
        """
    )
    assert [str(move) for move in stuck.legal_moves()] == ["pass"]
    assert play(stuck, "PASS").seat == "Coral"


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
        ({"seats": ("Blue",)}, "two to six"),
        ({"seats": ("Blue", "Blue")}, "two to six"),
        ({"seats": ("Blue", "Red")}, "two to six"),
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
