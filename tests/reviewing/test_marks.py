"""Which moves a review blames, and which it does not."""

import re
from functools import partial

import pytest
from review_checks import assert_sound

from harness.players import club_game, level_move, played_game
from starnotation import Position, analyse, appraise, check, new_game, strip
from starnotation.engine import search
from starnotation.engine.hints import Outlook
from starnotation.reviewing.comparison import Comparison
from starnotation.reviewing.judging import judge_moves, mark_for
from starnotation.reviewing.notes import annotated
from support import sample, verdict

# Uncompiled, a search is far slower.
NODES = 300 if search.__file__.endswith(".py") else 3_000


def review_from(setup, moves):
    return appraise(new_game(moves.split(), start=Position.from_setup(setup)))


@pytest.mark.parametrize("seed", range(8))
def test_every_reason_in_a_club_game_is_borne_out(seed):
    review = appraise(club_game(seed), nodes=NODES)
    assert any(reviewed.reason for reviewed in review.moves)
    assert_sound(review)


@pytest.mark.parametrize("name", ["pass", "three-seats", "six-seats"])
def test_reasons_are_borne_out_under_other_rules(name):
    assert_sound(appraise(strip(verdict(sample(f"variants/{name}")), "comments"), nodes=300))


def test_a_one_sided_game_is_judged_to_its_end():
    game = played_game(3, partial(level_move, 1), partial(level_move, 6))
    review = appraise(game, nodes=2_000)
    hopeless = [one for one in review.moves_of("Blue") if one.before.percent(0) <= 2]
    comments = [check(annotated(review)).moves[one.number - 1].comments[-1] for one in hopeless]
    assert sum(bool(re.search(r"The mistake wastes \d", comment)) for comment in comments) >= 3


def test_a_small_edge_in_the_opening_is_no_turning_point():
    review = appraise(new_game(["p4-q5", "j14-k13"]))
    first = review.moves[0]
    assert first.before.percent(0) > 50 > first.after.percent(0)
    assert review.turning_point is None


def test_good_moves_do_not_carry_the_result_back_into_the_game():
    review = appraise(played_game(1, *[partial(level_move, 6)] * 2), nodes=2_000)
    assert not any(reviewed.after.is_decided for reviewed in review.moves[:-14])
    assert all(reviewed.points_lost < 35 for reviewed in review.moves[4:20])


def test_a_slow_move_near_the_end_is_marked_before_the_sides_have_passed():
    review = review_from(
        "Blue: m9 l12 k13 l14 n14 p14 k15 m15 n16 m17; Coral: m1 l2 n2 k3 m3 n4 k5 n6 l8 k11; "
        "played: 82",
        "k13-j14",
    )
    assert (review.moves[0].mark, review.moves[0].wasted, review.finishing) == ("?!", 1, {})
    assert_sound(review)


def test_a_move_that_only_changes_the_order_of_the_better_line_is_not_marked():
    game = check(new_game(["j4-k5", "o15-m13", "p4-o5"]))
    step, reply, other_step = (played.move for played in game.moves)
    expected, worse = (Outlook.estimated([left, 40]) for left in (39, 42))
    best = dict.fromkeys([1, 2, 3], analyse(game.start, nodes=10)[0])

    def mark_against(better):
        compared = {1: Comparison(game.start, (step,), better, 3.0, expected)}
        moves = dict(enumerate(game.moves, 1))
        return judge_moves(moves, best, compared, worse)[0][0].mark

    assert mark_against((other_step, reply))
    assert not mark_against((other_step, reply, step))


def test_a_move_in_a_position_that_is_lost_anyway_is_no_turning_point():
    review = review_from(
        "Blue: k11 l12 j14 l14 p14 m17 l16 n16 m15 o15; Coral: m1 l2 n2 k3 m3 o3 j4 l4 n4 p6; "
        "played: 70",
        "k11-j12 p6-q5 l12-k13 q5-p4",
    )
    assert (review.verdict.winner, review.moves[0].wasted) == ("Coral", 2)
    assert review.turning_point is None


@pytest.mark.parametrize(("lost", "mark"), [(9, None), (19, "?!"), (20, "?"), (35, "??")])
def test_the_points_that_earn_each_mark(lost, mark):
    assert mark_for(lost, 0) == mark
