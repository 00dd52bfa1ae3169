"""Edits of a reviewed game take off what they make false, and nothing of the author's."""

import pytest

import starnotation as star
from starnotation.editing.editor import Editor, enter
from starnotation.editing.review_notes import Note, add_note, summary_comment, without_labels
from starnotation.record.moves import WrittenMove
from support import sample, verdict


def game_of(text):
    return verdict(text).game


def reviewed_text(summed_up=5):
    """An annotated game with a review, in whose second line the author has written."""
    game = game_of(
        "1. l4-k5 n14-m13 2. j4-i5 {Mine} (2. p4-q5) j14-i13?? {[%eval 4]} "
        "3. p4-q5 {[%eval 0.3] [%win 0.52]} * {Adjourned}"
    )
    slip = Note({"eval": "-0.2", "win": "0.48"}, "?!", ["review: better is k5-l6."])
    slip.lines.append([WrittenMove(("k5", "l6")), WrittenMove(("m13", "l12"))])
    mistake = Note({"eval": "2.0", "win": "0.70"}, "?", ["review: better is m13-l12."])
    mistake.lines.append([WrittenMove(("m13", "l12"))])
    first, second = Note({"eval": "0.1", "win": "0.51"}), Note({"eval": "0.9", "win": "0.60"})
    for move, note in zip(game.moves, [first, second, slip, mistake, Note()], strict=True):
        add_note(move, note)
    game.moves[2].comments[1] += " [%clk 7]"
    game.moves[3].variations[0].moves[0].comments.append("I agree")
    game.closing_comments.append(summary_comment("Blue: accuracy 50%", range(1, summed_up + 1)))
    return star.to_text(game)


REVIEWED = reviewed_text()


def one_line(game):
    """The game's text on one line, without labels."""
    text = star.to_text(game)
    assert star.to_text(verdict(text)) == text
    return " ".join(without_labels([text])[0].split())


def editor_at(text, number):
    editor = Editor(verdict(text), lambda text: None)
    editor.cursor = editor.cursor.at(number)
    return editor


def test_replacing_takes_off_the_review_from_there_and_leaves_the_authors_notes():
    game = game_of(REVIEWED)
    star.edit(game, 3).replace("k5-l6")
    assert one_line(game) == (
        "1. l4-k5 {[%eval 0.1] [%win 0.51]} 1... n14-m13 {[%eval 0.9] [%win 0.60]} "
        "2. k5-l6 {Mine} {[%clk 7]} (2. p4-q5) "
        "2... j14-i13?? {[%eval 4]} (2... m13-l12 {I agree}) "
        "3. p4-q5 {[%eval 0.3] [%win 0.52]} * {Adjourned}"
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
    game = game_of(reviewed_text(summed_up=4))
    star.edit(game, 5).replace("k5-l6")
    star.edit(game, 1).play("j14-i13")
    assert "accuracy" in one_line(game)
    star.edit(game, 4).delete()
    assert "accuracy" not in one_line(game)


def test_the_summary_says_which_moves_it_covers_once_the_game_goes_on():
    star.edit(game := game_of(REVIEWED)).play("m13-l12").play("q5-r6")
    assert game.closing_comments[1].startswith("review: moves 1 to 5. Blue: accuracy 50%")
    summary = star.review(game, nodes=5).closing_comments[1:]
    assert summary[0].startswith("review: Blue: accuracy")
    assert not any("moves 1 to 5" in comment for comment in summary)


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


def test_a_new_review_in_the_editor_keeps_the_games_own_scores():
    editor = editor_at(REVIEWED, 0)
    editor.adopt(star.review(game_of(REVIEWED), nodes=50, again=True))
    own = [move.data.get("own-eval") for move in editor.cursor.verdict.moves]
    assert own == [None, None, None, "4", "0.3"]
