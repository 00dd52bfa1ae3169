"""`SideCorners`: in the rules, the checker, the engine, the editor and the importer."""

import json
import random
from dataclasses import replace

import pytest
from hypothesis import given

from starnotation import (
    IllegalMoveError,
    Position,
    Rules,
    analyse,
    check,
    new_game,
    to_json,
    to_text,
)
from starnotation.editing.editor import Editor, enter
from starnotation.rules import board
from strategies import positions
from support import codes, diagram, run, verdict, written

TAG = '[SideCorners "through"]\n'
STOPS_IN_GREEN = "1. j4-i5 o15-m13\n2. i5-g5\n"
# Blue can hop from g9 to e7 in the Green corner, and from there out again to i7.
VIA_GREEN = """
     9   . B . . . . . . .
     8  . C . . . . . . . .
     7 . . C . . . . . . . .
"""


def fault(position, move):
    with pytest.raises(IllegalMoveError) as caught:
        position.play(move)
    return caught.value.problem


def test_a_move_may_not_end_in_a_side_corner():
    assert verdict(STOPS_IN_GREEN).problems == []
    (problem,) = verdict(TAG + STOPS_IN_GREEN).problems
    assert (problem.code, problem.line, problem.column) == ("closed-corner", 3, 4)
    assert problem.message.startswith("Blue cannot stop on g5: it is in the Green corner")
    assert problem.help == "the piece on i5 can go to j4, k5, h6 or j6"
    assert [board.NAMES[hole] for hole in problem.holes] == ["i5", "g5"]


def test_a_chain_may_pass_through_and_keeps_its_canonical_route():
    position = diagram(VIA_GREEN, side_corners="through")
    hops = [str(move) for move in position.legal_moves() if move.kind == "hop"]
    assert hops == ["g9-e7-i7"]
    assert position.play("g9-i7") == position.play("g9-e7-i7")
    assert fault(position, "g9-e7").code == "closed-corner"


@pytest.mark.parametrize(
    ("move", "code"),
    [
        ("i7-e7-g9", "occupied"),
        ("i7-g5", "cannot-hop"),
        ("i7-e7-d6", "mixed-move"),
        ("i7-e7-i7-e7", "revisit"),
        ("i7-e7", "closed-corner"),
    ],
)
def test_every_other_fault_is_reported_first(move, code):
    ranks = VIA_GREEN.replace("7 . . C .", "7 . . C B")
    assert fault(diagram(ranks, side_corners="through"), move).code == code


def test_a_chain_with_its_landings_left_out_is_judged_by_its_destination():
    ranks = "7 . . C . C B . . . . ."
    assert diagram(ranks).play("m7-e7").holes("Blue") == ["e7"]
    assert fault(diagram(ranks, side_corners="through"), "m7-e7").code == "closed-corner"
    assert codes(verdict(TAG + "1. k3-m5 o15-m13 2. m1-i5")) == ["route-omitted"]


@given(positions())
def test_the_rule_removes_exactly_the_moves_that_end_in_other_corners(position):
    own = (position.seat, board.opposite(position.seat))
    closed = {hole for c in board.COLOURS if c not in own for hole in board.corner(c, 10)}
    opened = replace(position, rules=replace(position.rules, side_corners="open"))
    through = replace(position, rules=replace(position.rules, side_corners="through"))
    moves = [move for move in opened.legal_moves() if move.numbers]
    allowed = [move for move in moves if move.numbers[-1] not in closed]
    assert [move for move in through.legal_moves() if move.numbers] == allowed
    for move in moves:
        if move in allowed:
            assert through.play(move).cells == opened.play(move).cells
        else:
            assert fault(through, move).code == "closed-corner"


def test_with_fifteen_pieces_the_row_in_front_of_a_side_corner_stays_open():
    position = diagram("7 . . . B . . . . . . .", pieces=15, side_corners="through")
    assert position.play("i7-g7").holes("Blue") == ["g7"]


def test_a_seat_whose_moves_all_end_in_a_closed_corner_must_pass():
    ranks = "5 B . . . . . . . . . . . ."
    assert fault(diagram(ranks), "pass").code == "illegal-pass"
    stuck = diagram(ranks, side_corners="through")
    assert [str(move) for move in stuck.legal_moves()] == ["pass"]
    assert stuck.play("pass").seat == "Coral"


@pytest.mark.parametrize("seats", [("Blue", "Coral"), ("Blue", "Yellow", "Purple"), board.COLOURS])
def test_the_engine_only_advises_legal_lines(seats):
    rng, position = random.Random(1), Position.start(Rules(seats, side_corners="through"))
    for _ in range(4):
        for _ in range(25):
            position = position.play(rng.choice(position.legal_moves()))
        hints = analyse(position, nodes=500, top=200)
        assert {hint.move for hint in hints} == set(position.legal_moves())
        assert check(new_game(hints[0].line, start=position)).valid


def test_the_editor_refuses_the_move():
    editor = Editor(verdict(TAG + "1. j4-i5 o15-m13"), lambda game: None)
    editor.cursor = editor.cursor.end()
    with pytest.raises(ValueError, match="cannot stop on g5"):
        enter(editor, "i5-g5")


def test_the_importer_takes_the_tag_but_never_guesses_it():
    log = "6 -> 14\n111 -> 102\n14 -> 13\n"
    assert verdict(log).start.rules == Rules()
    stated = verdict(log, tags={"SideCorners": "through"})
    assert codes(stated) == ["closed-corner"]


@pytest.mark.parametrize(
    "tags", ['[SideCorners "closed"]\n', '[SideCorners "open"]\n[sidecorners "through"]\n']
)
def test_another_value_or_a_second_spelling_is_an_ordinary_tag(tags):
    record = f"{tags}\n{STOPS_IN_GREEN}*\n"
    old = verdict(record)
    assert (codes(old), old.start.rules) == (["unknown-tag"], Rules())
    assert to_text(old) == to_text(verdict(json.dumps(to_json(old)))) == record


def test_find_matches_an_ordinary_tag_of_that_name():
    path = written("old.txt", '[SideCorners "closed"]\n' + STOPS_IN_GREEN)
    assert "i5-g5" in run("find", path, "--tag-is", "SideCorners=closed").stdout


def test_json_without_the_key_takes_the_rule_from_its_tags():
    game = to_json(verdict(TAG + "1. k3-m5"))
    del game["rules"]["side_corners"]
    older = verdict(json.dumps(game))
    assert (older.problems, older.start.rules) == ([], Rules(side_corners="through"))
