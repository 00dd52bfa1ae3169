"""Edits and merges keep what they cannot place, and drop what they make false."""

import pytest

import starnotation as star
from harness.terminal import RIGHT, Terminal
from starnotation.editing.editor import Editor
from starnotation.editing.legal_part import legal_part
from starnotation.editing.review_notes import MARKS, remove_assessment
from starnotation.editing.typed_commands import enter
from starnotation.record.moves import WrittenMove
from support import sample, verdict, verdicts, written

ON_TIME = '[Termination "time"] 1. l4-k5 n14-m13 {[%clk 9]} 2. k5-l6 0-1 {Flag fell [%clk 0]}'
REVIEWED = """
1. l4-k5 {[%eval 0.1] [%win 0.51]} n14-m13 {[%eval 0.9] [%win 0.60]}
2. j4-i5?! {Mine} {[%eval -0.2] [%win 0.48] [%clk 7]}
{review: Blue's chance falls from 60% to 48%; better is k5-l6.} (2. k5-l6 m13-l12) (2. p4-q5)
j14-i13?? {[%eval 4]} {[%win 0.70]}
{review: Coral's chance falls from 52% to 30%; better is m13-l12.} (2... m13-l12 {I agree})
3. p4-q5 {[%eval 0.3] [%win 0.52] [%emt 0.100]}
* {Adjourned} {review: Blue: accuracy 50%, 1 slip. Coral: accuracy 40%, 1 mistake.}
"""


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
    assert star.edit(game_of(text), 1).replace("p4-q5", keep_cut=True) == [
        "1 later move taken out, as k5-j6 is now illegal, and kept in a comment.",
        "1 variation move taken out, as k5-l6 is now illegal, and kept in a comment.",
    ]
    enter(editor := editor_at(text, 1), "replace p4-q5")
    *_, third, last = verdict(star.to_text(editor.cursor.verdict)).moves
    assert third.variations[0].comments == ["Cut when p4-q5 replaced l4-k5: 2. k5-l6 {Bold}"]
    assert last.comments == [r"Cut when p4-q5 replaced l4-k5: 3. k5-j6! {Key \[%eval 1]}"]
    assert all("kept in a comment" in notice for notice in editor.notices)


def test_by_default_a_node_returns_the_moves_that_it_cuts():
    game = game_of("1. l4-k5 n14-m13 2. k5-l6! {Bold} *")
    assert star.edit(game, 1).replace("p4-q5") == [
        "1 later move taken out, as k5-l6 is now illegal: 2. k5-l6! {Bold}."
    ]
    assert one_line(game) == "1. p4-q5 n14-m13 *"


def test_replacing_takes_off_the_review_from_there_and_leaves_the_authors_notes():
    game = game_of(REVIEWED)
    star.edit(game, 3).replace("k5-l6")
    assert one_line(game) == (
        "1. l4-k5 {[%eval 0.1] [%win 0.51]} 1... n14-m13 {[%eval 0.9] [%win 0.60]} "
        "2. k5-l6 {Mine} {[%clk 7]} (2. p4-q5) "
        "2... j14-i13?? {[%eval 4]} (2... m13-l12 {I agree}) "
        "3. p4-q5 {[%eval 0.3] [%win 0.52] [%emt 0.100]} * {Adjourned}"
    )
    star.edit(game, 1).replace("l4-m5")
    assert one_line(game).startswith("1. l4-m5 n14-m13 ")


def test_replacing_a_move_by_itself_changes_nothing():
    assert star.edit(game := game_of(REVIEWED), 3).replace("j4-i5") == []
    assert one_line(game) == one_line(game_of(REVIEWED))


def test_a_refused_edit_leaves_the_review_and_the_ending():
    game = game_of(REVIEWED)
    with pytest.raises(ValueError, match="a mark is"):
        star.edit(game).play("m13-l12", mark="+")
    assert one_line(game) == one_line(game_of(REVIEWED))


def test_a_review_without_chances_is_taken_off_too():
    game = game_of(
        "l4-k5 {[%eval 0.2]} n14-m13? {[%eval 1.5]} {review: j14-i13 is better.} (j14-i13)"
    )
    star.edit(game, 1).replace("p4-q5")
    assert one_line(game) == "1. p4-q5 n14-m13 *"


def test_a_real_review_is_taken_off_whole_even_after_a_promotion():
    moves = [played.move for played in verdict(sample("annotated")).moves[:18]]
    game = star.review(star.new_game([*moves, "o9-m7-o5"]), nodes=500)
    assert game.moves[-1].mark
    star.edit(game, 18).play("l2-k3").promote()
    editor = editor_at(star.to_text(game), 0)
    enter(editor, '[MoveLimit "300"]')
    *earlier, last = editor.cursor.verdict.game.moves
    assert not any(move.mark or move.comments or move.variations for move in earlier)
    assert [(str(one.moves[0]), one.moves[0].comments) for one in last.variations] == [
        ("o9-m7-o5", [])
    ]
    assert "The review is taken off" in editor.notices[0]


@pytest.mark.parametrize(("mark", "loss"), MARKS.items())
def test_each_mark_of_a_review_is_recognised_at_its_threshold(mark, loss):
    for lost, left in ((loss, None), (loss - 1, mark)):
        comment = f"review: Blue's chance falls from 60% to {60 - lost}%; better is l4-k5."
        remove_assessment(move := WrittenMove(("k3", "m5"), mark, [comment]))
        assert (move.mark, move.comments) == (left, [])


@pytest.mark.parametrize(
    "change",
    [
        lambda game: star.edit(game).replace("k5-l6"),
        lambda game: star.edit(game).delete(),
        lambda game: star.edit(game, 4).play("k5-l6").promote(),
    ],
)
def test_the_summary_goes_when_the_main_line_changes(change):
    change(game := game_of(REVIEWED))
    text = one_line(game)
    assert ("accuracy" in text, "Adjourned" in text, "better is k5-l6" in text) == (
        False,
        True,
        True,
    )


def test_the_summary_stays_while_it_is_true():
    game = game_of(REVIEWED.replace("review: Blue:", "review: moves 1 to 4. Blue:"))
    star.edit(game, 5).replace("k5-l6")
    star.edit(game, 1).play("j14-i13")
    assert "accuracy" in one_line(game)
    star.edit(game, 4).delete()
    assert "accuracy" not in one_line(game)


def test_the_summary_says_which_moves_it_covers_once_the_game_goes_on():
    star.edit(game := game_of(REVIEWED)).play("m13-l12").play("q5-r6")
    assert game.closing_comments[1].startswith("review: moves 1 to 5. Blue: accuracy 50%")
    (summary,) = star.review(game, nodes=5).closing_comments[1:]
    assert summary.startswith("review: Blue: accuracy")


def test_deleting_keeps_an_ending_off_the_board_in_a_comment():
    enter(editor := editor_at(ON_TIME, 2), "delete")
    assert one_line(editor.cursor.verdict) == (
        "1. l4-k5 {Before n14-m13 was deleted, the record ended with Result 0-1, Termination time.}"
        r" {Flag fell \[%clk 0]} *"
    )
    assert editor.notices == ["This takes back Result 0-1, Termination time."]
    star.edit(game := game_of(ON_TIME), 1).delete()
    assert "Termination time" in game.comments[0]


def test_a_repair_takes_off_the_review_from_the_first_move_that_it_changes():
    outcome = star.repair(game_of(REVIEWED.replace("j4-i5?!", "j4-i6?!")))
    text = one_line(outcome.game)
    assert text.startswith("1. l4-k5 {[%eval 0.1] [%win 0.51]} 1... n14-m13 {[%eval 0.9] [%win")
    assert ("review:" in text, "0.48" in text, "?!" in text) == (False, False, False)
    assert all(words in text for words in ("{Mine}", "(2. p4-q5)", "I agree", "Adjourned"))
    assert "the review is taken off" in outcome.remark


def test_a_repair_that_changes_no_move_leaves_the_review():
    outcome = star.repair(game_of(REVIEWED.replace("1. l4-k5", "1. l4-k5 l4-k5")))
    assert (outcome.valid, one_line(outcome.game).count("review:")) == (True, 3)


def test_rewording_keeps_escaped_brackets_and_each_comments_data():
    editor = editor_at(r"l4-k5 {Type \[%x] [%eval 4]} {[%win 0.70]}", 1)
    editor.reword(editor.words + " here")
    assert editor.cursor.last.comments == [r"Type \[%x] here", "[%eval 4]", "[%win 0.70]"]


def test_a_new_review_in_the_editor_keeps_the_games_own_scores():
    editor = editor_at(REVIEWED, 0)
    editor.adopt(star.review(game_of(REVIEWED), nodes=50, again=True))
    assert sum("own-eval" in move.data for move in editor.cursor.verdict.moves) == 2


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
