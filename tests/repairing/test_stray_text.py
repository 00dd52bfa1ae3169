"""No stray text stops a repair, and a repair keeps all that the author wrote."""

import random

import pytest

import starnotation as star
from harness.typing_errors import KINDS, mistype
from starnotation import check, repair
from support import OPENING, run, sample, verdict, written

TRUE = verdict(sample("filled-win"))


@pytest.mark.parametrize(
    ("round_3", "comments"),
    [
        ("3. l4-k5 (dlouho přemýšlel) n14-o13", ["dlouho přemýšlel"]),
        ("3. l4-k5 хорошо, но n14-o13 ممتاز 👍", ["хорошо, но", "ممتاز 👍"]),
        ("3. l4-k5妙手 红n14-o13（将军）", ["妙手 红", "将军"]),
        ("3. l4-k5 $16 n14-o13 +-", ["$16", "+-"]),
        ("3. l4-k5. n14-o13 :(", [".", ":("]),
        ("3;l4-k5;0:35;n14-o13;1:20", ["0:35", "1:20"]),
        ('"3";"l4-k5";"a ""long"" one";"n14-o13"', ['a "long" one']),
        ('3. l4-k5 "wow" he said} n14-o13 [5 min]', ['"wow" he said}', "[5 min]"]),
        ("3. l4-k5 (better was n4-o5!) n14-o13 (oops", ["better was n4-o5!", "(oops"]),
        ("3. l4-k5 m5 is weak, I pass on that n14-o13", ["m5 is weak, I pass on that"]),
        ("3. l4-k5 n14-o13 she feared n4-o5 here", ["she feared n4-o5 here"]),
        ("3. l4-k5\nbetter was n4-o5\nn14-o13", ["better was n4-o5"]),
        ("Zug 3: l4-k5 n14-o13\n4.", ["Zug 3:", "4."]),
        ("5 minutes off\n3. hmm l4 k5 ok n14 o13", ["5 minutes off", "hmm", "ok"]),
    ],
)
def test_stray_text_becomes_a_comment_and_the_slips_are_mended(round_3, comments):
    outcome = repair(verdict(f"{OPENING.replace('k3-m5', 'k3-n5')}{round_3}\n*"))
    moves = outcome.game.moves
    assert [move.route for move in moves] == [
        move.route for move in verdict(f"{OPENING}3. l4-k5 n14-o13").game.moves
    ]
    assert [one for move in moves[1:] for one in move.comments] == comments
    listed = [one for one in outcome.changes if one.change.endswith("becomes a comment")]
    assert len(listed) == len(comments)


@pytest.mark.parametrize(
    ("typed", "repaired"),
    [
        ("\nDRAW", "{DRAW}"),
        ("draw?", "{draw?}"),
        ("\nDraw offered", "{Draw offered}"),
        ("(3... j14-k13 1-0)", "(3... j14-k13 {1-0})"),
    ],
)
def test_a_result_that_ends_no_game_becomes_a_comment(typed, repaired):
    outcome = repair(verdict(f"{OPENING}3. l4-k5 n14-o13 {typed}\n4. n4-o5 *"))
    assert f"n14-o13 {repaired}\n4. n4-o5\n*" in star.to_text(outcome.game)


def test_a_remark_may_start_with_the_word_pass():
    outcome = repair(verdict(f"{OPENING}3. l4-k5 n14-o13 pass auf\n4. n4-o5 *"))
    assert [str(move) for move in outcome.game.moves[4:]] == ["l4-k5", "n14-o13", "n4-o5"]
    assert outcome.game.moves[5].comments == ["repair: pass was taken out", "auf"]


def test_each_change_has_its_place_in_the_text_as_typed():
    changes = repair(verdict("1. k3-m5 ± o15 m13 sehr gut 2. m1-k3-i4 *")).changes
    assert [one.column for one in changes] == [10, 12, 20, 32]


def test_stray_words_in_a_variation_and_above_the_tags():
    text = '[Club night]\n[Blue "A"]\n1. k3-m5 (1. l4-k5 is slower) o15-m13'
    game = repair(verdict(text, tags={"Coral": "B"})).game
    assert (game.tags, game.comments) == ({"Coral": "B", "Blue": "A"}, ["[Club night]"])
    assert game.moves[0].variations[0].moves[0].comments == ["is slower"]


def test_a_sheet_keeps_its_fields_and_stray_words_can_tell_the_ending():
    text = f"Blue: A\nResult: 1-0\n{OPENING}3. l4-k5 resigns\nDate: today\n"
    path = written("sheet.txt", text)
    assert run("repair", path, "--write").exit_code == 0
    checked = verdict(path.read_text())
    assert (checked.winner, checked.ending) == ("Blue", "resignation")
    assert [*checked.game.tags] == ["Blue", "Result", "Date", "Termination"]


@pytest.mark.parametrize(
    "text",
    [
        "1. foo-bar baz\n2. ab-cd\n",
        f'[Blue "A\n{OPENING}',
        f"[Result 1-0]\n{OPENING}",
        "see k3-m5\n",
    ],
)
def test_a_broken_tag_and_a_text_with_no_move_are_not_made_comments(text):
    assert not repair(verdict(text)).valid


@pytest.mark.parametrize("word", ["unleserlich", "(illisible)", "看不清"])
def test_a_word_of_any_language_can_stand_for_an_illegible_move(word):
    outcome = repair(verdict(sample("filled-win").replace("10. p4-r6", f"10. {word}")))
    assert check(outcome.game).positions() == TRUE.positions()
    assert (outcome.game.moves[18].comments, len(outcome.changes)) == (
        [f"repair: typed as {word}"],
        1,
    )


def test_a_change_of_spelling_alone_leaves_no_comment():
    outcome = repair(verdict("1. k3 m5 O15/M13\n2. m1 to i5 m17 o15 q13\n"))
    assert (star.to_text(outcome.game), len(outcome.changes)) == (f"{OPENING}*\n", 4)


def test_a_name_need_not_be_the_hole_that_it_looks_like():
    outcome = repair(verdict(sample("filled-win").replace("j14-l12", "14-l12", 1)))
    assert check(outcome.game).positions() == TRUE.positions()


@pytest.mark.parametrize("row", ["Jan-00;;", "Result;1-Jan"])
def test_a_result_that_became_a_date_is_put_back(row):
    outcome = repair(verdict(f'[Termination "time"]\n{OPENING}{row}\n'))
    assert (check(outcome.game).winner, len(outcome.changes)) == ("Blue", 1)


def test_a_move_that_is_taken_out_leaves_its_notes():
    text = '[Termination "forfeit"] k3-m5 o15-m13 m1-m9!? {a} (m1-i5! {[%eval 1]} (l4-k5?)) 0-1'
    last = repair(verdict(text)).game.moves[-1]
    assert last.comments[0].endswith("m1-m9!?")
    assert not last.data
    assert last.comments[1:] == ["a", r"Instead: m1-i5! {\[%eval 1]} (l4-k5?)"]
    first = repair(verdict("k3-m5! {a} k3-m5?? {a} o15-m13")).game.moves[0]
    assert (first.mark, first.comments) == ("!", ["a", "a", "repair: k3-m5?? was typed twice"])


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_notes_that_imitate_a_review_are_all_kept(seed):
    rng = random.Random(seed)
    routes = [str(played.move) for played in TRUE.moves[:30]]
    slip, words, notes = rng.randrange(5, 15), [], []
    for index, route in enumerate(routes):
        for typed in mistype(route, KINDS[seed], rng) if index == slip else [route]:
            note = f"review: chance falls from {index}% to 1%; better is {route}."
            notes += [note, f"[%eval {index}.0] [%win 0.50 0.50]"]
            words.append(f"{typed}?! {{{notes[-2]}}} {{{notes[-1]}}} ({route})")
    before = verdict(f"{' '.join(words)} * {{review: Blue: accuracy 50%.}}").game
    after = repair(before)
    text = star.to_text(after.game)
    assert all(text.count(note) >= notes.count(note) for note in notes)
    assert text.count("?!") >= len(words) == sum(len(one.variations) for one in after.game.moves)
    assert after.game.closing_comments == ["review: Blue: accuracy 50%."]


@pytest.mark.parametrize("dash", ["-", "--", "—"])
def test_a_dash_in_the_last_cell_is_no_move_to_guess(dash):
    outcome = repair(verdict(f'[Termination "resignation"]\n{OPENING}3. l4-k5 {dash}\n1-0'))
    assert outcome.valid
    assert [(str(move), move.comments) for move in outcome.game.moves[4:]] == [("l4-k5", [dash])]
