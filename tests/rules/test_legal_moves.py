"""The move list, the move checker and the kernel's input checks."""

import copy
from types import SimpleNamespace

import numpy
import pytest
from hypothesis import given

from starnotation import IllegalMoveError, Move, Position, Rules
from starnotation.problems.problem import FAULTS
from starnotation.rules import board
from starnotation.rules.distance import gain
from starnotation.rules.kernel import Board, KernelRules
from strategies import positions
from support import diagram

START = Position.start()


def moves_in(position):
    return [str(move) for move in position.legal_moves()]


def test_steps_out_of_the_target_are_listed_only_without_the_lock():
    rank = "14 B . . ."
    assert moves_in(diagram(rank)) == ["j14-l14", "j14-k15"]
    unlocked = diagram(rank, target_lock=False)
    assert moves_in(unlocked) == ["j14-i13", "j14-k13", "j14-l14", "j14-k15"]


@pytest.mark.parametrize("seats", [("Blue", "Purple"), ("Purple", "Blue")])
def test_a_piece_may_not_leave_its_target_for_another_seats(seats):
    ranks = """
        14        B . . .
        11   . . P . . . . . . . .
    """
    rules = {"played": seats.index("Blue"), "seats": seats, "jumps": "long"}
    assert "j14-d8" in moves_in(diagram(ranks, target_lock=False, **rules))
    assert "j14-d8" not in moves_in(diagram(ranks, **rules))


@given(positions())
def test_two_holes_are_accepted_exactly_when_a_listed_move_joins_them(position):
    kernel_board = position.board()
    routes = kernel_board.legal_routes()
    listed = [(route[0], route[-1]) for route in routes if route]
    assert listed == sorted(set(listed))
    for start in position.pieces(position.place)[:3]:
        accepted = [
            kernel_board.canonical
            for end in board.HOLES
            if not kernel_board.judge(bytes([start, end]))
        ]
        assert accepted == [route for route in routes if route[:1] == bytes([start])]


def test_a_move_of_another_seat_is_refused_even_on_the_movers_piece():
    after = START.play("k3-m5")
    for position, seat, text in [(START, "Coral", "k3-m5"), (after, "Blue", "o15-m13")]:
        move = Move(seat, tuple(board.NUMBERS[name] for name in text.split("-")))
        with pytest.raises(IllegalMoveError, match=f"this move is {seat}'s"):
            position.play(move)


@pytest.mark.parametrize("number", [121, 122, 255])
def test_any_number_beyond_the_board_is_no_such_hole(number):
    assert FAULTS[START.board().judge(bytes([3, number]))] == "no-such-hole"


def test_gain_is_measured_from_the_start_to_the_destination():
    route = tuple(board.NUMBERS[name] for name in ("m1", "k3", "i5"))
    assert (gain("Blue", route), gain("Coral", route), gain("Blue", ())) == (4, -4, 0)


# Compiled code does not check indexes, so each of these would otherwise touch foreign memory.
@pytest.mark.parametrize(
    "call",
    [
        lambda: Board(START.rules.kernel_rules, START.cells[:-1], 0),
        lambda: Board(None, START.cells, 0),
        lambda: START.board().play(bytes([121, 16])),
        lambda: START.board().play(bytes([0, 121])),
        lambda: START.board().routes_from(-1),
        lambda: START.board().routes_from(60),
        lambda: START.board().routes_from(121),
        lambda: START.board().routes_from(122),
        lambda: START.board().hop_landings(-1),
        lambda: START.board().hop_landings(121),
        lambda: KernelRules(SimpleNamespace(targets=[{hole} for hole in range(7)])),
        lambda: KernelRules(SimpleNamespace(targets=[range(16), range(16, 32)])),
        lambda: KernelRules(SimpleNamespace(targets=[{0, 1}, {2}])),
        lambda: KernelRules(SimpleNamespace(targets=[{0}, {121}])),
    ],
)
def test_the_kernel_refuses_what_is_out_of_range(call):
    with pytest.raises(ValueError, match=r"hole|cells"):
        call()


@pytest.mark.parametrize(
    ("cells", "played", "reason"),
    [
        (START.cell_text + ".", 0, "121 characters"),
        (START.cell_text.replace(".", "2", 1), 0, "each one of .01"),
        (START.cell_text.replace(".", "0", 1), 0, "Blue has 11 pieces"),
        (START.cell_text.replace("1", ".", 1), 0, "Coral has 9 pieces"),
        (START.cell_text, -1, "whole number"),
        (START.cell_text, 10**9, "whole number"),
    ],
    ids=["long", "third seat", "extra piece", "missing piece", "negative", "huge"],
)
def test_cells_that_are_not_a_position(cells, played, reason):
    with pytest.raises(ValueError, match=reason):
        Position.from_cells(cells, Rules(), played)


def test_a_position_prints_as_a_diagram():
    lines = str(START.play("k3-m5")).splitlines()
    assert [line.split() for line in (lines[0], lines[12], lines[14])] == [
        ["17", "C"],
        ["5", *"......B......"],
        ["3", *".BB"],
    ]
    assert lines[16].index("B") == lines[17].index("m")


def test_the_reprs_of_moves_and_positions():
    assert repr(Move("Blue", (3, 16))) == "<Move Blue k3-m5>"


@pytest.mark.parametrize(
    ("seat", "numbers"),
    [("blue", (3, 16)), ("Blue", (3, 121)), ("Blue", (3,)), ("Blue", ("k3", "m5")), ("Blue", 3)],
)
def test_a_move_checks_its_arguments(seat, numbers):
    with pytest.raises(ValueError, match=r"a seat is|0 to 120"):
        Move(seat, numbers)


def test_a_move_takes_any_sequence_of_whole_numbers():
    move = Move("Blue", numpy.array([3, 16]))
    assert (move in {*Position.start().legal_moves()}, type(move.numbers[0])) == (True, int)


def test_copying_a_position_returns_it():
    position = Position.start()
    assert copy.copy(position) is copy.deepcopy(position) is position
    assert repr(START) == f"<Position {START.setup}>"
