"""Each kind of mistake is named, and what its reason says is true."""

import pytest
from reason_replay import replay_reason

from starnotation import Position, Rules, appraise, new_game
from starnotation.reviewing.comparison import Comparison, positions_along
from starnotation.reviewing.reasons import reason_for
from support import ONE_HOLE_LEFT, diagram, verdict

CLASSIC_MISTAKES = [
    (
        "Blue: l2 m3 j4 l4 m5 o5 j6 l6 n6 k7; Coral: k9 l10 k11 l12 p12 n14 p14 m15 n16 m17; "
        "played: 16",
        "l6-m7",
        "a longer chain missed: l6-m7 gains 1 hole. "
        "Better is j6-l8-j10, which turns at l8 and gains 4 holes",
    ),
    (
        "Blue: m1 l2 n2 k3 m3 k5 j6 m7 n8 l10; Coral: l6 o9 n10 p10 o11 l12 k13 n14 k15 m17; "
        "played: 18",
        "l10-m11",
        "a lone runner: l10-m11 takes one piece 3 holes ahead of all the rest. Better is",
    ),
    (
        "Blue: m9 l10 o11 l12 o13 l14 n14 o15 l16 n16; Coral: m1 n2 k3 m3 o3 n4 p4 k5 l6 k7; "
        "played: 91",
        "l6-j4",
        "a chain stopped early: l6-j4 stops, though the piece could have hopped on to l2. "
        "Better is l6-j4-l2, which gains 4 holes",
    ),
    (
        "Blue: l10 p10 m11 j12 m13 j14 n14 k15 m15 n16; Coral: m3 n4 k5 l6 n6 k7 o7 l8 n8 m9; "
        "played: 73",
        "o7-m5",
        "a chain stopped early: o7-m5 stops, though the piece could have hopped on to k3",
    ),
]


@pytest.mark.parametrize(("setup", "move", "text"), CLASSIC_MISTAKES)
def test_a_classic_mistake_is_marked_and_named(setup, move, text):
    start = Position.from_setup(setup)
    (reviewed,) = appraise(new_game([move], start=start)).moves
    assert reviewed.mark
    assert reviewed.reason.text.startswith(text)
    replay_reason(reviewed.reason.text, start, move, reviewed.better)


def said(position, played, better):
    """The reason for two lines that are given as text."""

    def moves(line):
        found = []
        for text in line.split():
            before = [position, *positions_along(position, found)][-1]
            found += [next(move for move in before.legal_moves() if str(move) == text)]
        return tuple(found)

    reason = reason_for(Comparison(position, moves(played), moves(better), 1.0, None))
    replay_reason(reason.text, position, played.split()[0], better.split())
    return reason.text


CAN_WIN = ONE_HOLE_LEFT.replace("C . . . . . . . .", "C B . . . . . . .")
CAN_BLOCK = ONE_HOLE_LEFT.replace("C . . . . . . . .", ". . C . . . . . .").replace(
    "9   . . . . B . . . .", "12 . . . . . B . . . . . ."
)
LADDER = "10 . . . . . B . . . .\n8 . . . . B . . . . .\n7 . . . . B . . . . . .\n3 B . .\n17 C"
GAP = "10 . . . . . B . . . .\n7 . . . . B B . . . . .\n3 B . .\n17 C"
ENTRY = "14 . . B .\n13 . . . . . B B . . . . . .\n12 . . . . . B . . . . . .\n9 C . . . . . . . ."
GIFT = "11 . . . . . . C . . . .\n10 . . . . . B . . . .\n7 . . . . B . . . . . .\n3 B . ."


@pytest.mark.parametrize(
    ("position", "played", "better", "text"),
    [
        (diagram(GAP), "k3-l2", "m7-l8", "a retreat: k3-l2 goes back 1 hole. Better is m7-l8"),
        (diagram(GAP, passes="free"), "pass", "m7-l8", "a needless pass: Blue moves no piece"),
        (diagram(CAN_WIN), "m9-n10", "k13-j14", "Better is k13-j14, which wins at once"),
        (diagram(CAN_BLOCK, 1), "m13-k13", "m13-o13", "m13-k13 lets Blue win with l12-j14"),
        (
            diagram("13 . . . . . B . B . . . . .\n3 . B .\n9 C . . . . . . . ."),
            "k13-m13",
            "m3-n4",
            "a straggler: k13-m13 leaves the piece on m3 at the back, 10 holes behind all the rest",
        ),
        (
            diagram(LADDER),
            "l8-k9 m17-l16 k3-l4",
            "k3-l4 m17-l16 k7-m9-o11",
            "a ladder broken: l8-k9 takes away a piece that Blue needs to hop over",
        ),
        (
            diagram(GAP),
            "k3-l4 m17-l16 l4-m5",
            "m7-l8 m17-l16 k7-m9-o11",
            "Better is m7-l8: next Blue can play k7-m9-o11, which gains 4 holes",
        ),
        (
            diagram(GIFT),
            "k7-l8 o11-m9-k7",
            "k3-l4 o11-p10",
            "k7-l8 puts a piece on l8 to hop over, and that lets Coral play o11-m9-k7",
        ),
        (
            diagram(ENTRY),
            "k13-l14",
            "m13-o15",
            "a shallow hole filled early: k13-l14 fills l14 while o15, deeper in the target",
        ),
        (diagram(ENTRY), "l12-j12", "l12-n12", "the engine likes the position less after l12-j12"),
        (
            diagram(
                "12 . . . . . B . . . . . .\n13 . . . . . . B . . . . . .\n9 C . . . . . . . ."
            ),
            "l12-k13",
            "l12-n14",
            "l12-k13 stops just outside the target. Better is l12-n14, which takes that piece",
        ),
    ],
)
def test_each_reason_describes_its_position(position, played, better, text):
    assert text in said(position, played, better)


def test_no_chain_is_promised_that_the_better_line_does_not_play():
    text = said(diagram(GAP), "k3-l4 m17-l16 l4-m5", "m7-l8 m17-l16 l8-m9")
    assert "ladder" not in text


def test_no_chain_is_promised_that_needs_a_further_move():
    position = diagram(LADDER.replace("10 . . . . . B . . . .", "9 . . . . B . . . ."))
    played = "k3-m3 m17-l16 m3-l4 l16-k15 l4-m5"
    text = said(position, played, "m9-o9 m17-l16 o9-n10 l16-k15 k7-m9-o11")
    assert "ladder" not in text


def test_a_straggler_is_counted_on_the_board_after_the_move():
    position = diagram("6 . . . . . B . . . . . .\n7 . . . . . . . B . . .\n4 . B . .\n17 C")
    assert "l4 at the back, 3 holes behind all the rest" in said(position, "l6-k7", "l4-m5")


def test_a_piece_with_others_behind_it_is_not_said_to_be_at_the_back():
    position = diagram("12 . . . . . B . . . . . .\n6 . . . . . B . . . . . .\n3 B . .\n17 C")
    text = said(position, "l12-n12", "l6-m7")
    assert "l12-n12 moves a piece that is already 6 holes ahead of the one on l6" in text


def test_a_move_is_not_blamed_for_a_reply_that_the_better_move_allows_too():
    position = Position.start().play("o3-q5")
    text = said(position, "m15-o13 m1-o3-m5", "j14-k13 q5-o5")
    assert "the engine likes the position less after m15-o13" in text


def test_a_piece_is_sent_wide_of_its_own_way_whichever_corner_it_starts_from():
    position = Position.from_setup(
        "Blue: m1 l2 n2 k3 m3 o3 j4 l4 n4 p4; Yellow: a13 b12 c11 c13 d10 d12 e11 e13 f12 g13; "
        "Purple: y13 x12 w11 w13 v10 v12 u11 u13 p6 n8; played: 29",
        Rules(seats=("Blue", "Yellow", "Purple")),
    )
    text = said(position, "p6-q5", "n8-m7")
    assert "p6-q5 goes out to the side, away from the line from the tip of Purple's home" in text


def test_the_replay_refuses_a_false_figure():
    setup, move, text = CLASSIC_MISTAKES[0]
    start = Position.from_setup(setup, Rules())
    with pytest.raises(AssertionError):
        replay_reason(text.replace("gains 4", "gains 6"), start, move, ["j6-l8-j10"])


def test_no_ladder_is_given_away_if_the_better_move_allows_as_long_a_chain():
    position = diagram(f"{GIFT}\n8 . . . . . B . . . .")
    assert "ladder" not in said(position, "k7-l8 o11-m9-k7", "k3-l4 o11-p10")


def test_a_ladder_that_stood_before_the_move_is_broken_and_not_unbuilt():
    position = diagram("6 . . . . . B . B . . . .\n4 . . . B\n2 . B\n1 B\n17 C")
    text = said(position, "p4-o5", "l6-m7 m17-l16 m1-o3-q5-o7-k7")
    assert text.startswith("a ladder broken: after p4-o5")


def test_a_few_pieces_finish_by_filling_though_another_seat_is_in_their_target():
    game = verdict('[Pieces "any"] [Setup "Blue: m9; Coral: m17 a5 c5"] m9-k9 *')
    (reviewed,) = appraise(game).moves
    assert "which starts a finish in 5, then" in reviewed.reason.text
    replay_reason(reviewed.reason.text, game.start, "m9-k9", reviewed.better)
