"""Each kind of mistake is named, and what its reason says is true."""

import pytest
from reason_replay import replay_reason

from starnotation import Position, Rules, appraise, new_game
from starnotation.reviewing.comparison import Comparison, positions_along
from starnotation.reviewing.reasons import reason_for
from support import ONE_HOLE_LEFT, diagram

CLASSIC_MISTAKES = [
    (
        "Blue: l2 m3 j4 l4 m5 o5 j6 l6 n6 k7; Coral: k9 l10 k11 l12 p12 n14 p14 m15 n16 m17; "
        "played: 16",
        "l6-m7",
        "a bending chain missed: j6-l8-j10 turns at l8 and gains 4 holes; this move gains 1",
    ),
    (
        "Blue: m1 l2 n2 k3 m3 k5 j6 m7 n8 l10; Coral: l6 o9 n10 p10 o11 l12 k13 n14 k15 m17; "
        "played: 18",
        "l10-m11",
        "a lone runner: the piece on m11 is 3 holes ahead of the rest, "
        "and leaves stragglers up to 10 holes behind",
    ),
    (
        "Blue: m9 l10 o11 l12 o13 l14 n14 o15 l16 n16; Coral: m1 n2 k3 m3 o3 n4 p4 k5 l6 k7; "
        "played: 91",
        "l6-j4",
        "a shallow hole filled early: j4, while l2 is empty; l6-j4-l2 fills it",
    ),
    (
        "Blue: l10 p10 m11 j12 m13 j14 n14 k15 m15 n16; Coral: m3 n4 k5 l6 n6 k7 o7 l8 n8 m9; "
        "played: 73",
        "o7-m5",
        "a piece dropped on the target's edge: it stops on m5, just outside; "
        "o7-m5-o3-k3 takes it in",
    ),
]


@pytest.mark.parametrize(("setup", "move", "text"), CLASSIC_MISTAKES)
def test_a_classic_mistake_is_marked_and_named(setup, move, text):
    start = Position.from_setup(setup)
    (reviewed,) = appraise(new_game([move], start=start)).moves
    assert reviewed.mark
    assert reviewed.reason.text == text
    replay_reason(text, start, move, reviewed.better)


def said(position, played, better):
    """The reason for two lines that are given as text."""

    def moves(line):
        found = []
        for text in line.split():
            before = [position, *positions_along(position, found)][-1]
            found += [next(move for move in before.legal_moves() if str(move) == text)]
        return tuple(found)

    reason = reason_for(Comparison(position, moves(played), moves(better), 1.0, None))
    if reason:
        replay_reason(reason.text, position, played.split()[0], better.split())
    return reason and reason.text


CAN_WIN = ONE_HOLE_LEFT.replace("C . . . . . . . .", "C B . . . . . . .")
CAN_BLOCK = ONE_HOLE_LEFT.replace("C . . . . . . . .", ". . C . . . . . .").replace(
    "9   . . . . B . . . .", "12 . . . . . B . . . . . ."
)
LADDER = "10 . . . . . B . . . .\n8 . . . . B . . . . .\n7 . . . . B . . . . . .\n3 B . .\n17 C"
GAP = "10 . . . . . B . . . .\n7 . . . . B B . . . . .\n3 B . .\n17 C"
GIFT = "11 . . . . . . C . . . .\n10 . . . . . B . . . .\n7 . . . . B . . . . . .\n3 B . ."


@pytest.mark.parametrize(
    ("position", "played", "better", "text"),
    [
        (diagram(GAP), "k3-l2", "m7-l8", "a retreat: it goes back 1 hole"),
        (diagram(GAP, passes="free"), "pass", "m7-l8", "a needless pass: m7-l8 gains 1 hole"),
        (diagram(CAN_WIN), "m9-n10", "k13-j14", "a win missed: k13-j14 wins at once"),
        (diagram(CAN_BLOCK, 1), "m13-k13", "m13-o13", "a win allowed: Blue wins with l12-j14"),
        (
            diagram("13 . . . . . B . B . . . . .\n3 . B .\n1 C"),
            "k13-m13",
            "m3-n4",
            "a straggler: the piece on m3 is 10 holes behind the rest",
        ),
        (
            diagram(LADDER),
            "l8-k9 m17-l16 k3-l4",
            "k3-l4 m17-l16 k7-m9-o11",
            "a ladder broken: k7-m9-o11 needs the piece on l8",
        ),
        (
            diagram(GAP),
            "k3-l4 m17-l16 l4-m5",
            "m7-l8 m17-l16 k7-m9-o11",
            "a ladder not built: m7-l8 prepares k7-m9-o11, which gains 4 holes",
        ),
        (
            diagram(GIFT),
            "k7-l8 o11-m9-k7",
            "k3-l4 o11-p10",
            "a ladder given away: Coral can play o11-m9-k7, which gains 4 holes",
        ),
    ],
)
def test_each_reason_describes_its_position(position, played, better, text):
    assert said(position, played, better) == text


def test_no_chain_is_promised_that_the_better_line_does_not_play():
    text = said(diagram(GAP), "k3-l4 m17-l16 l4-m5", "m7-l8 m17-l16 l8-m9")
    assert "ladder" not in (text or "")


def test_a_move_does_not_prepare_a_chain_if_its_piece_moves_again_first():
    position = diagram(LADDER.replace("10 . . . . . B . . . .", "9 . . . . B . . . ."))
    played = "k3-l4 m17-l16 l4-m5 l16-k15 m5-n6"
    text = said(position, played, "m9-o9 m17-l16 o9-n10 l16-k15 k7-m9-o11")
    assert "ladder" not in (text or "")


def test_a_straggler_is_counted_on_the_board_after_the_move():
    position = diagram("6 . . . . . B . . . . . .\n7 . . . . . . . B . . .\n4 . B . .\n17 C")
    assert said(position, "l6-k7", "l4-m5").endswith("l4 is 3 holes behind the rest")


def test_the_replay_refuses_a_false_figure():
    setup, move, text = CLASSIC_MISTAKES[0]
    start = Position.from_setup(setup, Rules())
    with pytest.raises(AssertionError):
        replay_reason(text.replace("gains 4", "gains 6"), start, move, ["j6-l8-j10"])
