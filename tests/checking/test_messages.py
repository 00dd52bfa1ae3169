"""The reason, the advice and the suggestion that come with a problem."""

import pytest

from starnotation import IllegalMoveError
from support import OPENING, diagram, places, verdict

NEARLY_WON = (
    '[Setup "Blue: i13 l14 n14 p14 k15 m15 o15 l16 n16 m17; '
    'Coral: m1 l2 n2 k3 m3 o3 j4 l4 n4 q7"]\n'
)


def refusal(position, move):
    with pytest.raises(IllegalMoveError) as caught:
        position.play(move)
    return caught.value.problem


def test_an_equally_short_route_with_higher_holes_is_not_canonical():
    setup = "Blue: m5 l2 n2 k3 m3 o3 j4 l4 n4 p4; Coral: l6 n6 l8 n8 m17 l16 n16 k15 m15 o15"
    assert verdict(f'[Setup "{setup}"] m5-k7-m9').problems == []
    checked = verdict(f'[Setup "{setup}"] m5-o7-m9')
    (problem,) = checked.problems
    assert (problem.code, problem.suggestion) == ("non-canonical", "m5-k7-m9")
    assert problem.message.endswith("the canonical route lands on lower-numbered holes")
    assert str(checked.moves[0].move) == "m5-k7-m9"


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("k5-l6", 'add [Pieces "15"] if you played with fifteen'),
        ("o15-m13", "for other corners or another turn order, add a Seats tag"),
        ("k3-m5 g5-i5", "for other corners or another turn order, add a Seats tag"),
        ("k3-m5 l4-k5", ""),
        ("m9-o9", ""),
        (OPENING[:16] + " g5-i5", ""),
    ],
)
def test_an_unexpected_piece_in_the_first_round_hints_at_a_missing_tag(text, hint):
    assert verdict(text).first_error.help.partition("; ")[2] == hint


@pytest.mark.parametrize(
    ("rank", "move", "reason"),
    [
        ("9 B C . . . . . . .", "e9-k9", "no hole lies halfway between them to hop over"),
        ("9 B C . C . C . . .", "e9-u9", "there is no piece on m9 to hop over"),
        ("9 . C . C . C B . .", "q9-u9-e9", "there is no piece on s9 to hop over"),
        ("9 . . . . . . B C .", "q9-u9-m9", "there is no piece on q9 to hop over"),
    ],
)
def test_why_a_long_jump_fails(rank, move, reason):
    assert refusal(diagram(rank, jumps="long"), move).message.endswith(reason)


def test_a_long_list_of_destinations_is_cut_short():
    position = diagram(
        """
        10 . . C . . . . C . .
        9   . C . C B C . C .
        8  . . C . . . . C . .
        """
    )
    count = len(position.legal_moves())
    assert count > 10
    *named, more = refusal(position, "m9-m1").help.replace(" or ", ", ").split(", ")
    assert (len(named), more) == (9, f"{count - 9} more")


@pytest.mark.parametrize(
    ("text", "place", "suggestion"),
    [
        ("i13-j14 0-1", ("wrong-result", 2, 9), "1-0"),
        ('[Result "0-1"] i13-j14', ("wrong-result", 2, 1), '[Result "1-0"]'),
        ("1. i13-j14", ("missing-result", 2, 4), None),
        ("1. i13-j14 *", ("missing-result", 2, 12), "1-0"),
        ('[Termination "time"] i13-j14 1-0', ("wrong-termination", 2, 1), '[Termination "filled"]'),
        (
            '[Termination "anti-blocking"] i13-j14 1-0',
            ("wrong-termination", 2, 1),
            '[Termination "filled"]',
        ),
    ],
)
def test_where_a_wrong_ending_is_reported_and_its_fix(text, place, suggestion):
    checked = verdict(NEARLY_WON + text)
    assert (places(checked), checked.problems[0].suggestion) == ([place], suggestion)


def test_a_termination_may_name_the_ending_on_the_board():
    assert verdict(NEARLY_WON + '[Termination "filled"] i13-j14 1-0').problems == []


def test_the_two_results_of_a_resigned_game_must_agree():
    checked = verdict(f'[Result "1-0"][Termination "resignation"]\n{OPENING}0-1')
    assert checked.first_error.message == "the result cannot be 0-1: the Result tag says 1-0"


@pytest.mark.parametrize(("limit", "reason"), [("50", "the limit is 50"), ("none", "no limit")])
def test_an_unearned_draw_states_the_limit(limit, reason):
    error = verdict(f'[MoveLimit "{limit}"]\n{OPENING}1/2-1/2').first_error
    assert error.message.endswith(f"{reason}, with 4 moves played")
