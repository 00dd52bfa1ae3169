"""Arrows and rings in typed commands, and through everything that rewrites a record."""

import json

import pytest

import starnotation as star
from starnotation.editing.editor import Editor, enter
from starnotation.record.arrows import drawings_in
from support import run, verdict

RECORD = (
    "{Start. [%csl Ym9]} 1. k3-m5 {Look [%cal Gm1i5] here [%cal Ro15m13]} {[%csl Bm5] [%clk 5]} "
    "(1. o3-m5 {[%cal Gm1q5]}) 1... o15-m13 {[%cal Xk3]} *"
)
DRAWN = [["Ym9"], ["Gm1i5", "Ro15m13", "Bm5"], []]


def drawn(text):
    """The arrows and rings on the start, and on each move of the main line."""
    checked = verdict(text)
    assert checked.problems == []
    places = [checked.game, *checked.moves]
    return [[*map(str, drawings_in(place.comments))] for place in places]


def edited(*lines, made=1):
    saved = []
    editor = Editor(verdict(RECORD), saved.append)
    editor.cursor = editor.cursor.at(made)
    for line in lines:
        line(editor) if callable(line) else enter(editor, line)
    return saved[-1]


@pytest.mark.parametrize(
    "options",
    [[], ["--merge"], *(["--strip", kind] for kind in ("comments", "marks,variations", "review"))],
    ids=" ".join,
)
def test_they_survive_converting(options):
    assert drawn(run("convert", "-", "--to", "text", *options, stdin=RECORD).stdout) == DRAWN


def test_they_survive_fmt_and_json():
    written = run("fmt", "-", stdin=RECORD).stdout
    assert drawn(written) == DRAWN
    stored = run("convert", "-", "--to", "json", stdin=RECORD).stdout
    assert json.loads(stored)
    assert run("convert", "-", "--to", "text", stdin=stored).stdout == written


def test_they_are_stripped_as_data():
    assert drawn(star.to_text(star.strip(verdict(RECORD), "data"))) == [[], [], []]


def test_a_merge_keeps_those_of_every_game():
    other = "{[%csl Gm9,Rk9]} 1. k3-m5 {[%cal Gm1i5,Bl4n6] [%clk 7]} *"
    (tree,) = star.merge([verdict(RECORD), verdict(other)])
    assert drawn(star.to_text(tree)) == [["Ym9", "Gm9", "Rk9"], [*DRAWN[1], "Bl4n6"], []]
    assert "Game 2: clk 7" in tree.moves[0].comments


def test_they_survive_a_review_and_its_removal():
    reviewed = star.review(star.review(verdict(RECORD), nodes=200), nodes=300, again=True)
    assert drawn(star.to_text(star.strip(reviewed, "review"))) == DRAWN


@pytest.mark.parametrize(
    "edit", ["!", "# More.", '[Event "x"]', "l14-k13", lambda editor: editor.reword("New.")]
)
def test_they_survive_other_edits(edit):
    assert drawn(edited(edit)) == DRAWN


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["arrow m1-i5"], ["Ro15m13", "Bm5"]),
        (["Arrow RED M1 K3 I5"], ["Ro15m13", "Bm5", "Rm1i5"]),
        (["ring m5 yellow"], ["Gm1i5", "Ro15m13", "Ym5"]),
        (["arrow"], ["Bm5"]),
        (["ring", "Gk9"], ["Gm1i5", "Ro15m13", "Gk9"]),
        (["[%csl Gk9]"], [*DRAWN[1], "Gk9"]),
    ],
)
def test_typed_commands_change_only_what_they_name(lines, expected):
    text = edited(*lines)
    assert drawn(text) == [DRAWN[0], expected, []]
    assert "[%clk 5]" in text
    assert "Look" in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("arrow k3", "an arrow needs two holes"),
        ("ring k3 m5", "a ring needs one hole"),
        ("ring a1", "there is no hole a1"),
        ("ring m9 pink", "green, red, yellow or blue"),
    ],
)
def test_a_bad_command_names_its_fault(line, message):
    with pytest.raises(ValueError, match=message):
        edited(line)
