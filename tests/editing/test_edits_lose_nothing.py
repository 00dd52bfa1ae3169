"""Edits and merges keep what they cannot place, and drop what they make false."""

import pytest

import starnotation as star
from harness.terminal import RIGHT, Terminal
from starnotation.editing.compose import legal_part
from starnotation.editing.editor import Editor, enter
from support import sample, verdict, verdicts, written

ON_TIME = '[Termination "time"] 1. l4-k5 n14-m13 {[%clk 9]} 2. k5-l6 0-1 {Flag fell [%clk 0]}'


def game_of(text):
    return verdict(text).game


def one_line(game):
    text = star.to_text(game)
    assert star.to_text(verdict(text)) == text
    return " ".join(text.split())


def editor_at(text, number):
    editor = Editor(verdict(text), lambda text: None)
    editor.cursor = editor.cursor.at(number)
    return editor


def merged(text):
    (tree,) = star.merge(verdicts(text))
    return verdict(star.to_text(tree))


def test_a_merge_keeps_differing_marks_and_data_as_words():
    opinions = ["!? {Sharp [%eval 2] [%clk 5]}", "? {[%eval 3] [%clk 5] [%depth 1]}", "!?"]
    text = "".join(f"1. l4-k5{one} n14-m13 *\n" for one in [*opinions, opinions[1]])
    first = merged(text).moves[0]
    assert (first.mark, first.data) == ("!?", {"eval": "2", "clk": "5", "depth": "1"})
    assert first.comments[-1] == "Games 2, 4: mark ?; eval 3"


def test_a_merge_keeps_what_belongs_to_no_move():
    tree = merged(
        '[Passes "two"][Termination "unterminated"] {[%id a]} l4-k5 ({None [%eval 5]}) * {[%n 1]}\n'
        "{[%id b]} l4-k5 {[%eval 1] [%n 2]} * {Bye}"
    )
    assert one_line(tree) == (
        r"{[%id a]} {Game 2: id b} 1. l4-k5 {None \[%eval 5]} {\[%n 1]} {[%eval 1] [%n 2]} {Bye} "
        "{Game 1; Passes: two; * unterminated} {Game 2; *} *"
    )


def test_promoting_moves_the_ending_to_the_old_line():
    game = game_of(ON_TIME)
    notices = star.edit(game, 1).play("j14-i13").promote()
    assert one_line(game) == (
        "1. l4-k5 j14-i13 (1... n14-m13 {[%clk 9]} 2. k5-l6 "
        r"{This was the main line, with Result 0-1, Termination time.} {Flag fell \[%clk 0]}) *"
    )
    assert notices == [
        "Result 0-1, Termination time moved to a comment at the end of the old line."
    ]


def test_promoting_back_and_forth_notes_a_win_once():
    game = game_of(sample("filled-win"))
    last = star.edit(game)
    other = star.edit(game, 0).play("j4-i5")
    for node in (other, last, other, last):
        node.promote()
    assert (star.check(game).result, one_line(game).count("with Result 1-0")) == ("1-0", 1)


def test_promoting_inside_a_variation_leaves_the_ending():
    game = game_of(ON_TIME)
    side = star.edit(game, 1).play("j14-i13")
    side.play("k5-l6")
    assert side.play("j4-i5").promote() == []
    assert one_line(game).endswith("0-1 {Flag fell [%clk 0]}")


def test_a_replacement_that_takes_away_the_result_keeps_it_with_the_cut_moves():
    game = game_of(ON_TIME)
    star.edit(game, 1).replace("p4-q5")
    assert one_line(game) == (
        "1. p4-q5 n14-m13 {[%clk 9]} {Cut when p4-q5 replaced l4-k5: 2. k5-l6} "
        "{Before p4-q5 replaced l4-k5, the record ended with Result 0-1, Termination time.} "
        r"{Flag fell \[%clk 0]} *"
    )


def test_a_replacement_keeps_the_annotated_moves_that_it_cuts():
    text = "1. l4-k5 n14-m13 2. j4-i5 (2. k5-l6 {Bold}) j14-i13 3. k5-j6! {Key [%eval 1]} *"
    assert star.edit(game_of(text), 1).replace("p4-q5") == [
        "1 later move taken out, as k5-j6 is now illegal, and kept in a comment: "
        "3. k5-j6! {Key [%eval 1]}.",
        "1 variation move taken out, as k5-l6 is now illegal, and kept in a comment: "
        "2. k5-l6 {Bold}.",
    ]
    enter(editor := editor_at(text, 1), "replace p4-q5")
    *_, third, last = verdict(star.to_text(editor.cursor.verdict)).moves
    assert third.variations[0].comments == ["Cut when p4-q5 replaced l4-k5: 2. k5-l6 {Bold}"]
    assert last.comments == [r"Cut when p4-q5 replaced l4-k5: 3. k5-j6! {Key \[%eval 1]}"]
    assert all("kept in a comment" in notice for notice in editor.notices)


@pytest.mark.parametrize(
    "derive",
    [
        lambda game: game,
        lambda game: star.merge([game])[0],
        lambda game: star.strip(game, "review"),
        lambda game: star.repair(game).game,
        lambda game: star.review(game, nodes=5),
        lambda game: next(star.parse_games(star.to_json(game))),
    ],
)
def test_by_default_a_game_that_was_read_keeps_even_a_bare_variation(derive):
    game = derive(game_of("1. l4-k5 n14-m13 2. j4-i5 (2. k5-l6) *"))
    star.edit(game, 1).replace("p4-q5")
    assert one_line(game).count("k5-l6})") == 1


def test_cut_moves_are_only_returned_on_request_or_in_a_game_that_the_caller_made():
    made = star.new_game(["l4-k5", "n14-m13"])
    star.edit(made).play("k5-l6", mark="!", comment="Bold")
    for game, keep_cut in ((game_of(star.to_text(made)), False), (made, None)):
        (notice,) = star.edit(game, 1).replace("p4-q5", keep_cut=keep_cut)
        assert notice.endswith("k5-l6! {Bold}.")
        assert one_line(game) == "1. p4-q5 n14-m13 *"


def test_deleting_keeps_an_ending_off_the_board_in_a_comment():
    enter(editor := editor_at(ON_TIME, 2), "delete")
    assert one_line(editor.cursor.verdict) == (
        "1. l4-k5 {Before n14-m13 was deleted, the record ended with Result 0-1, Termination time.}"
        r" {Flag fell \[%clk 0]} *"
    )
    assert editor.notices == ["This takes back Result 0-1, Termination time."]
    star.edit(game := game_of(ON_TIME), 1).delete()
    assert "Termination time" in game.comments[0]


def test_rewording_keeps_escaped_brackets_and_each_comments_data():
    editor = editor_at(r"l4-k5 {Type \[%x] [%eval 4]} {[%win 0.70]}", 1)
    editor.reword(editor.words + " here")
    assert editor.cursor.last.comments == [r"Type \[%x] here", "[%eval 4]", "[%win 0.70]"]


def test_the_editor_says_what_a_new_ending_replaces():
    enter(editor := editor_at(ON_TIME, 3), "draw")
    assert editor.notices == ["This replaces Result 0-1, Termination time."]


def test_the_terminal_says_where_the_result_went():
    path = written("game.txt", ON_TIME)
    with Terminal("edit", path) as terminal:
        terminal.wait_for("move 3/3")
        terminal.send("0\r" + RIGHT, "move 1/3")
        terminal.send("j14-i13\rpromote\r", "Termination time moved to a comment")
    assert "Result 0-1, Termination time" in path.read_text()


ANNOTATED = '[Event "a"] {b} l4-k5 {c} (j4-i5 {d}) n14-m13 k5-l6 m13-l12 '


@pytest.mark.parametrize(
    ("derive", "text"),
    [
        (lambda game: star.repair(game).game, ANNOTATED + "* {e}"),
        (lambda game: star.repair(star.check(game)).game, ANNOTATED + "l6-m8 *"),
        (lambda game: star.repair(game).game, '[Result "2-0"]' + ANNOTATED),
        (lambda game: star.strip(game, "marks"), ANNOTATED),
        (lambda game: star.merge([game])[0], ANNOTATED),
        (lambda game: star.review(game, nodes=5), ANNOTATED),
        (lambda game: legal_part(star.check(game)).game, ANNOTATED + "m1-m9 *"),
    ],
)
def test_changing_a_derived_game_never_changes_its_source(derive, text):
    derived = derive(game := game_of(text))
    first = derived.moves[0]
    lists = [derived.comments, derived.closing_comments, derived.notes, first.comments]
    for words in [*lists, first.variations[0].comments, first.variations[0].moves[0].comments]:
        words.append("changed")
    derived.set_tag("Event", "changed")
    derived.source.file, first.mark = "changed", "!"
    derived.problems.clear()
    derived.moves.pop()
    assert game == game_of(text)
