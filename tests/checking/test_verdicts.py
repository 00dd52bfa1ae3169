"""What a verdict holds, and that it does not depend on the games checked before it."""

import pickle

from starnotation import Findings, Outcome
from starnotation.checking.check import verdict_of
from starnotation.checking.cursor import Cursor
from starnotation.checking.replay import PASS_ENDS
from support import OPENING, codes, places, sample, verdict, verdicts


def test_the_tags_after_a_repeated_one_still_count():
    assert verdict('[Event "a"][Event "b"][Pieces "15"]').start.rules.pieces == 15


def test_games_with_the_same_faulty_tags_each_get_their_own_position_in_the_file():
    games = verdicts('[Jump "long"] k3-m5 *\n' * 2)
    assert [places(game) for game in games] == [[("unknown-tag", 1, 1)], [("unknown-tag", 2, 1)]]


def test_a_faulty_ending_is_reported_for_every_game_that_has_it():
    assert [codes(game) for game in verdicts(f"{OPENING}1-0\n" * 2)] == [["unearned-result"]] * 2


def test_problems_are_in_text_order_and_the_first_error_is_the_earliest():
    checked = verdict("k3-m5 (k3-l4) o15-o15 what")
    assert places(checked) == [("occupied", 1, 8), ("revisit", 1, 15), ("syntax", 1, 23)]
    assert checked.first_error == checked.problems[0]


def test_verdicts_are_equal_only_for_the_same_game():
    one, same, other = map(verdict, ["k3-m5 {a}", "k3-m5 {a}", "k3-m5 {b}"])
    assert (one, one.line, one.moves) == (same, same.line, same.moves)
    assert one != other
    assert one.line != other.line
    assert one.moves != other.moves
    assert one != one.line


def test_the_rounds_ends_and_positions_of_a_line():
    line = verdict('[Passes "free"] k3-m5 pass m1-k3-i5').line
    assert line.rounds() == [1, 1, 2]
    assert line.ends() == bytes([3, 16]) + PASS_ENDS + bytes([0, 14])
    replayed = [line.position(made) for made in range(4)]
    assert replayed == [line.start, *(played.after for played in line.moves)]
    assert [line.position(made) for made in range(4)] == replayed


def test_findings_survive_pickling_and_count_repeats_only_when_brief():
    for text in (sample("filled-win"), OPENING):
        findings = Findings.of(verdict(text))
        assert pickle.loads(pickle.dumps(findings)) == findings
    checked = verdict("k3-m5 o15-m13 m1-i5 m17-q13")
    assert len(Findings.of(checked).problems) == 2
    brief = Findings.of(checked, in_full=False)
    assert (len(brief.problems), brief.repeats) == (1, {"route-omitted": 1})


def test_a_cursor_shows_the_error_of_the_line_that_it_is_on():
    main = Cursor(verdict("k3-m5 (l4-m5 o15-o15) (n4-m5) o15-m13"))
    first = main.forward()
    assert first.fault is None
    assert main.end().fault.code == first.into(0).fault.code == "revisit"
    assert first.into(1).fault is None


def test_a_cursor_leaves_a_nested_variation_for_the_move_that_it_replaces():
    start = Cursor(verdict("k3-m5 (l4-m5 o15-m13 (l14-m13)) o15-m13"))
    outer = start.forward().into(0).end()
    assert outer.into(0).parent() == outer
    assert outer.choose(-1) == start.forward()
    assert start.at(-1) == start.choose(-1) == start
    assert start.end().choose(1) == start.end()


def test_a_verdict_whose_game_has_changed_is_checked_again():
    checked = verdict(OPENING)
    del checked.game.moves[-1]
    assert len(verdict_of(checked).moves) == 3


def test_six_seats_can_have_a_result():
    tags = '[Seats "Blue Green Yellow Coral Purple White"][Termination "time"]'
    assert verdict(f"{tags} k3-m5 0-0-0-0-0-1").outcome == Outcome("White", "time")


def test_closing_comments_show_only_at_the_end_of_the_main_line():
    start = Cursor(verdict("k3-m5 (l4-m5) o15-m13 * {the end}"))
    assert start.end().comments == ["the end"]
    assert start.forward().comments == start.forward().into(0).comments == []


def test_an_imported_game_has_no_warnings_about_routes():
    assert codes(verdict("o3-m5 o15-m13 m3-k5-o5")) == ["non-canonical"]
    assert codes(verdict("5->16\n117->104\n4->15->17\n")) == []
