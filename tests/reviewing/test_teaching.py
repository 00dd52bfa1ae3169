"""What a pupil is told: a few lessons, each mistake once, and each chain on its own board."""

from functools import cache, partial

import pytest
from review_checks import assert_sound

from harness.players import club_game, level_move, played_game
from starnotation import Position, appraise, check, edit, merge, new_game, review, strip, to_text
from starnotation.checking.cursor import Cursor
from starnotation.reviewing.notes import annotated
from starnotation_viewer.captions import for_people
from starnotation_viewer.review_data import lessons_of
from starnotation_viewer.scene import Scene
from support import sample, verdict


@cache
def beginners_review():
    return appraise(played_game(3, partial(level_move, 1), partial(level_move, 2)), nodes=1_000)


def test_each_player_gets_the_costliest_mistakes_of_three_kinds():
    found = beginners_review()
    lessons = found.to_json()["lessons"]
    for seat in found.seats:
        worst = {}
        marked = [
            move for move in found.moves_of(seat) if move.mark and not move.reason.is_too_long
        ]
        for move in sorted(marked, key=lambda move: (not move.reason.is_plain, -move.cost)):
            worst.setdefault(move.reason.kind, move.number)
        own = [(one["reason"], one["move"]) for one in lessons if one["seat"] == seat]
        assert own == [*worst.items()][:3]
    assert len(lessons) == 6


def test_a_finish_that_is_too_long_to_write_out_is_no_lesson():
    found = appraise(club_game(31_011), moves=(86, 86))
    assert "the shortest finish found takes 12 moves" in found.moves[0].reason.text
    assert found.lessons == []


def test_the_lessons_open_the_record_and_are_shown_before_their_moves():
    found = beginners_review()
    record = verdict(to_text(annotated(found)))
    shown = [(cursor.number + 1, text) for cursor, text in lessons_of(record)]
    assert shown == [(one["move"], one["text"]) for one in found.lessons]
    assert record.game.comments[0].startswith("review: Lesson 1 for Blue, round ")
    assert for_people(Cursor(record).comments) == []


def test_the_summary_is_short_comments():
    comments = for_people(annotated(beginners_review()).closing_comments)
    assert len(comments) > 6
    assert max(map(len, comments)) < 240


def test_lessons_go_with_the_summary_and_the_authors_opening_comment_stays():
    game = beginners_review().verdict.game.copy()
    game.comments.append("Club night")
    reviewed = review(game, nodes=20)
    assert len(reviewed.comments) > 3
    assert review(reviewed, nodes=20, again=True).comments == reviewed.comments
    assert strip(reviewed, "review").comments == merge([reviewed])[0].comments == ["Club night"]
    edit(reviewed, len(reviewed.moves)).delete()
    assert reviewed.comments == ["Club night"]


def test_a_lesson_that_the_author_has_reworded_is_an_ordinary_comment():
    record = verdict(to_text(annotated(beginners_review())).replace("Lesson 1 for Blue", "Ann"))
    assert len(lessons_of(record)) == 5
    (kept,) = strip(record, "review").comments
    assert kept.startswith("review: Ann")


def test_a_straggler_that_is_left_five_times_is_marked_once():
    start = Position.from_setup(
        "Blue: m9 j14 l14 n14 p14 k15 m15 o15 l16 m17; Coral: m1 l2 n2 k3 m3 o3 j4 l4 a5 y5; "
        "played: 80"
    )
    moves = "m17-n16 a5-c5 n16-m17 c5-e5 m17-n16 e5-g5 n16-m17 g5-i5 m17-n16 y5-w5"
    found = appraise(new_game(moves.split(), start=start), nodes=2_000)
    rows = found.to_json()["moves"][::2]
    (marked,) = [row["move"] for row in rows if row["mark"]]
    assert all(marked in (row["move"], row["repeats"]) and row["wasted"] >= 1 for row in rows)
    text = to_text(annotated(found))
    assert text.count("Blue missed this 5 times, from round 41 to 45.") == 2
    assert_sound(found)


def test_a_costly_repeat_is_marked_only_with_advice_of_its_own():
    start = Position.from_setup(
        "Blue: m1 n2 m3 o3 n4 k5 o5 j6 l6 j8; Coral: n8 o9 n10 o11 j12 k13 o15 l16 n16 m17; "
        "played: 16"
    )
    found = appraise(new_game(["k5-i7-k9", "o11-m9", "n2-p4-n6"], start=start))
    repeat, explained = sorted(found.moves_of("Blue"), key=lambda move: not move.repeats)
    assert (repeat.repeats, repeat.mark) == (explained.number, "?")
    assert repeat.better[0].ends[0] != explained.better[0].ends[0]
    assert_sound(found)


@pytest.mark.parametrize("seed", range(6))
def test_the_first_three_rounds_are_marked_only_for_a_whole_move(seed):
    game = played_game(seed, *[partial(level_move, 1)] * 2)
    for move in appraise(game, nodes=2_000, moves=(1, 6)).moves:
        assert bool(move.mark or move.repeats) == (move.wasted >= 1)


def test_a_loss_that_shows_only_after_the_reply_goes_to_the_move_before():
    # A search of this size does not expect 13... o11-k11-m9 to hurt Blue as much as it does.
    found = appraise(strip(verdict(sample("reviewed")), "review"), nodes=5_000, moves=(19, 30))
    assert found.moves[25 - 19].mark in ("?", "??")
    assert (
        max(one.after.percent(one.place) - one.before.percent(one.place) for one in found.moves) < 8
    )


def test_a_chain_of_the_better_line_is_drawn_inside_it():
    record = check(annotated(beginners_review()))
    colours = {True: set(), False: set()}
    for made in range(1, len(record.moves) + 1):
        for choice in Cursor(record, made=made).choices():
            colours[bool(choice.path)] |= {arrow.colour for arrow in Scene.at(choice).arrows}
    assert colours == {True: {"G"}, False: {"R"}}


def test_the_shortest_finish_is_a_variation_though_the_other_seat_could_win_first():
    start = Position.from_setup(
        "Blue: k11 l12 j14 l14 p14 m17 l16 n16 m15 o15; Coral: m1 l2 n2 k3 m3 o3 j4 l4 n4 q5; "
        "played: 70"
    )
    record = check(review(new_game(["k11-j12", "q5-p4"], start=start)))
    (line,) = record.moves[0].variations
    assert (len(line.moves), line.moves[-1].after.outcome.winner) == (5, "Blue")
    assert "the shortest finish, if nobody gets in the way" in line.moves[0].comments[0]


SEALED = Position.from_setup(
    "Blue: j14 l14 n14 p14 m15 k13 m13 o13 l12 n12; Coral: k15 o15 l16 n16 m9 o9 k9 m7 o7 k7; "
    "played: 60"
)


def test_a_sealed_target_is_named_and_is_no_win():
    found = appraise(new_game(["l12-k11", "m7-l6", "k11-l12"], start=SEALED), nodes=500)
    assert [(move.mark, move.after.percent(0)) for move in found.moves] == [(None, 50)] * 3
    assert "Blue's target is sealed: nothing can reach m17" in annotated(found).closing_comments[-1]


def test_the_move_that_opens_a_seal_gets_the_loss():
    _, opened = appraise(new_game(["l12-k11", "l16-m17"], start=SEALED), nodes=500).moves
    assert (opened.mark, opened.reason.kind) == ("??", "seal-opened")


@pytest.mark.parametrize(
    "text",
    [
        '[Seats "Blue"] [Pieces "any"] [Setup "Blue: m9"] m9-l8 l8-m9 m9-n10 *',
        '[Seats "Coral"] [Pieces "any"] [Setup "Coral: m9 l8 n6"] n6-m7 l8-k7 m9-o9 *',
        '[Pieces "any"] [Setup "Blue: m9; Coral: l10 n12"] m9-l8 l10-k9 l8-j10 n12-o13 *',
    ],
)
def test_one_seat_or_a_few_pieces_get_lessons(text):
    found = appraise(verdict(text), nodes=2_000)
    assert found.lessons
    assert_sound(found)
    assert len(found.seats) > 1 or "chance" not in to_text(annotated(found))


def test_the_score_of_a_solitaire_follows_its_moves():
    text = '[Seats "Blue"] [Pieces "any"] [Setup "Blue: m9"] m9-l8 l8-m9 m9-n10 n10-m11 *'
    back, *forward = (row["eval"] for row in appraise(verdict(text)).to_json()["moves"])
    assert back < forward[0] < forward[1] < forward[2] < 0
