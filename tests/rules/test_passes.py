"""`Passes`: in the rules, the JSON, the library and the editor."""

import json

import pytest

from starnotation import Position, Rules, analyse, check, new_game, review, to_json, to_text
from starnotation.editing.editor import Editor, enter
from support import codes, run, verdict

FREE = '[Passes "free"]\n\n1. k3-m5 pass\n2. pass o15-m13\n*\n'


def test_any_seat_may_pass_and_an_illegal_pass_names_the_tag():
    assert (verdict(FREE).problems, to_text(verdict(FREE))) == ([], FREE)
    assert '[Passes "free"]' in verdict("1. k3-m5 pass").first_error.message
    assert verdict('[Passes "FREE"][MoveLimit "2"] pass pass draw').ending == "move-limit"


def test_json_has_the_rule_and_gives_it_back():
    game = to_json(verdict(FREE))
    assert (game["rules"]["passes"], to_json(verdict("k3-m5"))["rules"]["passes"]) == (
        "free",
        "forced",
    )
    assert to_text(verdict(json.dumps(game | {"tags": {}}))) == FREE


def test_another_value_is_an_ordinary_tag():
    old = verdict('[Passes "3 so far"]\n\n1. k3-m5\n*\n')
    assert (codes(old), old.start.rules) == (["unknown-tag"], Rules())
    assert verdict(json.dumps(to_json(old))).game.tags == {"Passes": "3 so far"}
    assert run("validate", "-", "--tag", "Passes=3", stdin="k3-m5").exit_code == 0


def test_a_pass_is_the_last_legal_move_and_never_the_advice():
    start = Position.start(Rules(passes="free"))
    assert start.legal_moves()[:-1] == Position.start().legal_moves()
    assert start.play("pass") == start.play(start.legal_moves()[-1]) != start
    assert all(hint.move.numbers for hint in analyse(start, nodes=500, top=20))
    assert check(review(verdict(FREE), nodes=500)).valid
    with pytest.raises(ValueError, match="forced"):
        Rules(passes="on")


def test_the_editor_passes_once_it_has_the_tag():
    editor = Editor(check(new_game(["k3-m5"])), lambda game: None)
    with pytest.raises(ValueError, match="Passes"):
        enter(editor, "pass")
    for line in ('[Passes "free"]', "pass", "pass o15-m13"):
        enter(editor, line)
    assert to_text(editor.cursor.verdict) == FREE
