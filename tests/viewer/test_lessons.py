"""Puzzles, arrows and live analysis, through a real 80x24 pseudo-terminal."""

import re
from datetime import date

import pytest

from harness.terminal import DOWN, HOME, LEFT, RIGHT, Terminal, place_of_hole
from starnotation import read_games
from starnotation.checking.cursor import Cursor
from starnotation.engine.hints import hints_for
from starnotation.engine.limits import Limit
from starnotation.rules.legality import legal_move
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.lessons import judge_attempt
from starnotation_viewer.terminal.screen import ViewState, draw_screen
from support import OPENING, SAMPLES, run, verdict, written

ESCAPE = "\x1b"
BEST_MOVE = """
[Puzzle "best move"]
{Look for a ladder. [%csl Gm5]}
1. k3-m5! {The secret. [%cal Rm1i5] [%win 0.9]} (1. l4-k5? {Too slow.}) o15-m13 *
"""
# Each of two pieces needs one step, in either order.
FINISH = """
[Puzzle "finish in 2"] [Passes "free"]
[Setup "Blue: i13 q13 l14 n14 k15 m15 o15 l16 n16 m17; Coral: m1 l2 n2 k3 m3 o3 j4 l4 n4 m7"]
1. i13-j14 {The secret.} pass 2. q13-p14 1-0
"""
SPOILERS = re.compile(r"secret|k3-m5|i13-j14|1-0|Too slow|red m1|chance to win|Hints for")


def test_a_set_of_puzzles_is_solved_wrongly_and_then_rightly():
    with Terminal("view", written("set.txt", BEST_MOVE + FINISH)) as terminal:
        terminal.wait_for("find the best move", "Look for a ladder.", "green m5", "solved 0 of 2")
        terminal.send(RIGHT + DOWN + "]h\r", "refused")
        terminal.send("\r", "Type piece")
        terminal.send("help\r", "show the answer")
        terminal.send("\r", "find the best move")
        terminal.send("c\r", "Comments and tags")
        assert not SPOILERS.search(terminal.text)
        terminal.send("\r", "find the best move")
        assert not SPOILERS.search(terminal.text)
        terminal.send("l4-k5\r", "l4-k5 is not the move. Try again. Too slow.")
        terminal.send("k3-m5\r", "Solved with k3-m5.", "The secret.", "red m1-i5", "solved 1 of 2")
        terminal.send("\r", "finish in 2 moves", "game 2/2", "or type")
        assert not SPOILERS.search(terminal.text)
        terminal.click(*place_of_hole("q13"), "The piece on q13")
        terminal.click(*place_of_hole("o13"), "q13-o13 does not finish in 2")
        terminal.click(*place_of_hole("q13"), "The piece on q13")
        terminal.click(*place_of_hole("p14"), "q13-p14 is right. 1 more move to find.")
        terminal.send("i13-j14\r", "Solved with i13-j14", "The record has 1. i13-j14 2. q13-p14")
        terminal.wait_for("solved 2 of 2")
        terminal.send("\r", "You solved 2 of 2, 0 at the first try.")
        terminal.send(ESCAPE, "move 0/3")


def test_a_later_seat_solves_against_recorded_replies():
    setup = verdict("k3-m5").final.setup
    text = f'[Puzzle "Build a ladder."] [Setup "{setup}"]'
    with Terminal("view", written("one.txt", f"{text}\no15-m13 m1-i5 m17-q13 *")) as terminal:
        terminal.wait_for("Coral to play: Build a ladder.")
        terminal.send("o15-m13\r", "o15-m13 is right. Blue m1-k3-i5. 1 more move to find.")
        terminal.send("m13-l12\r", "m13-l12 is not the move")
        terminal.send("m17-q13\r", "Solved with m17-o15-q13.")


def test_an_answer_that_was_asked_for_does_not_count():
    with Terminal("view", written("set.txt", FINISH + BEST_MOVE)) as terminal:
        terminal.wait_for("finish in 2 moves")
        terminal.send("l\r", "puzzle  Blue to play: find the best move.", "Enter open")
        assert not SPOILERS.search(terminal.text)
        terminal.send("\r", "game 1/2")
        terminal.send("answer\r", "The answer: 1. i13-j14 2. q13-p14", "The secret.")
        terminal.send("xq13-p14\r", "is right")
        terminal.send(ESCAPE, "Type a move")
        terminal.send("i13-j14\rq13-p14\r", "Solved", "solved 0 of 2")
        terminal.send("nk3-m9\r", "refused")
        terminal.send("k3-m5\r\r", "You solved 1 of 2, 1 at the first try.")
        terminal.send("xquit\r")
        assert terminal.status() == 0


@pytest.mark.parametrize("command", ["show", "view"])
@pytest.mark.parametrize("text", [BEST_MOVE, FINISH], ids=["best move", "finish"])
def test_a_printed_puzzle_shows_only_its_question(command, text):
    shown = run(command, "-", stdin=text).stdout
    assert "Blue to play" in shown
    assert not SPOILERS.search(shown)
    assert run(command, "-", "--move", 0, stdin=text).stdout == shown
    assert "The secret." in run(command, "-", "--move", 1, stdin=text).stdout
    assert "The secret." in run("show", "-", "--all", stdin=text).stdout


def test_practice_gives_the_reason_but_not_the_answer_after_a_wrong_attempt():
    review = "a longer chain missed: m1-k3-i5 gains 4 holes. Blue's chance falls from 55% to 40%"
    text = f"k3-m5 o15-m13 m5-k3? {{review: {review}; better is m1-k3-i5.}} (m1-k3-i5)"
    with Terminal("view", written("game.txt", text)) as terminal:
        terminal.wait_for("move 0/3")
        terminal.send("xm5-k3\r", "Try again. Why the game's move", "missed.")
        assert "m1-k3-i5" not in terminal.text
        terminal.send("m1-i5\r", "Enter goes on", "gains 4 holes.")


def test_practice_refuses_a_wasted_move_although_the_game_is_lost_anyway():
    blue = "Blue: i13 q13 l14 n14 k15 m15 o15 l16 n16 m17"
    coral = "Coral: m1 l2 n2 k3 m3 o3 j4 l4 n4 q5"
    (mistake,) = verdict(f'[Setup "{blue}; {coral}"] i13-g13? (i13-j14)').moves
    attempts = [legal_move(mistake.before, move) for move in ("q13-p14", "q13-r12")]
    assert judge_attempt(mistake, attempts[0])[0]
    assert judge_attempt(mistake, attempts[1]) == (False, "q13-r12 wastes 2 moves")


def test_arrows_and_rings_are_drawn_and_removed_by_typing_and_by_mouse():
    path = written("game.txt", "1. k3-m5 {Look.}\n")
    with Terminal("edit", path) as terminal:
        terminal.wait_for("move 1/1")
        terminal.send("arrow m1-i5\rring m9 yellow\rBk9\r", "green m1-i5", "yellow m9", "blue k9")
        terminal.drag(place_of_hole("o15"), place_of_hole("m13"), "red o15-m13", ctrl=True)
        terminal.drag(place_of_hole("m5"), place_of_hole("m5"), "green m5")
        assert "The piece on" not in terminal.text
        comment = "{[%cal Gm1i5,Ro15m13] [%csl Ym9,Bk9,Gm5]}"
        assert path.read_text() == f"1. k3-m5 {{Look.}} {comment}\n*\n"
        terminal.drag(place_of_hole("m1"), place_of_hole("i5"))
        terminal.wait_until(lambda text: "green m1-i5" not in text)
        terminal.send("ring\rarrow k3-z9\r", "there is no hole z9")
        assert verdict(path.read_text()).moves[0].comments == ["Look.", "[%cal Ro15m13]"]
        terminal.send("\x7f" * 11 + HOME + "pen blue\r", "blue pen")
        terminal.click(*place_of_hole("k3"), "blue k3")
    assert verdict(path.read_text()).game.comments == ["[%csl Bk3]"]


def test_live_analysis_follows_the_cursor():
    def lists_three_moves_after(made):
        legal = {*map(str, verdict(OPENING).positions()[made].legal_moves())}
        return lambda text: len(legal & {*re.findall(r" [123] ([a-y]\S+) +[-+]\d", text)}) == 3

    with Terminal("view", written("game.txt", OPENING)) as terminal:
        terminal.wait_for("lead in holes")
        terminal.send("h", "Hints for Blue")
        terminal.wait_until(lists_three_moves_after(0))
        terminal.send(RIGHT * 2 + LEFT, "Hints for Coral")
        terminal.wait_until(lists_three_moves_after(1))
        terminal.send("h", "lead in holes")


@pytest.mark.parametrize("size", [(54, 22), (80, 24), (124, 42)])
def test_live_analysis_shows_each_line_and_draws_the_best_move(size):
    cursor = Cursor(verdict(OPENING))
    hints = hints_for(cursor.position, Limit(nodes=2000), top=3)
    frame = draw_screen(ViewState(cursor, hints=hints), Appearance(), *size)
    text = "\n".join(line.plain for line in frame.lines)
    for rank, hint in enumerate(hints, 1):
        assert re.search(f" {rank} {hint.move} .*%.*\n.* {'-'.join(hint.line[1].ends)}", text)
    assert re.search("(blue |B)" + "-?".join(hints[0].move.ends), text)


def test_an_h_that_starts_a_word_or_a_move_leaves_the_hints_as_they_were():
    setup = "Blue: h6 e5 n2 k3 m3 o3 j4 l4 n4 p4; Coral: j14 l14 n14 p14 k15 m15 o15 l16 n16 m17"
    with Terminal("edit", written("game.txt", f'[Setup "{setup}"] *')) as terminal:
        terminal.wait_for("Blue>")
        terminal.send("h6-i7\rhelp\r", "Help")
        terminal.send("j14-i13\r", "move 2/2", "lead in holes")
        terminal.send("he5-f6\r", "move 3/3", "Hints for Coral")
        terminal.send("h\r", "lead in holes")
        terminal.send("h1\r", "move 1/3", "Hints for Coral")


def test_play_needs_no_file_name_and_dates_each_game():
    days = {f"{date.today():%Y.%m.%d}"}
    with Terminal("play", "--level", 1) as terminal:
        terminal.wait_for("my-games.txt")
        terminal.send("k3-m5\r", "move 2/2")
    with Terminal("play") as terminal:
        terminal.wait_for("move 2/2")
        terminal.send("resign\rnew\r", "game 2/2", "move 0/0")
        terminal.send("o3-m5\r", "move 2/2")
    days.add(f"{date.today():%Y.%m.%d}")
    tags = [game.tags for game in read_games("my-games.txt")]
    assert [(one["Date"] in days, one["Coral"]) for one in tags] == [(True, "starnote level 1")] * 2


def test_the_count_leaves_out_games_that_are_no_puzzles():
    with Terminal("view", written("mixed.txt", f"{BEST_MOVE}\n{OPENING}*\n{FINISH}")) as terminal:
        terminal.wait_for("game 1/3", "solved 0 of 2")
        terminal.send("next\r", "game 2/3", "move 0/4")
        terminal.send(RIGHT + "n", "game 3/3", "finish in 2 moves")


def test_the_sample_set_opens_as_puzzles():
    with Terminal("view", SAMPLES / "first-course.txt") as terminal:
        terminal.wait_for("game 1/6", "How far can")
        terminal.send("j4-p10\r", "Solved", "solved 1 of 6")


def test_a_solver_can_ask_which_piece_moves():
    with Terminal("view", written("set.txt", FINISH)) as terminal:
        terminal.wait_for("finish in 2 moves", "piece")
        terminal.send("piece\r", "Move the piece on i13.")
        assert not SPOILERS.search(terminal.text)
        terminal.click(*place_of_hole("j14"), "i13-j14 is right")
        terminal.send("h\r", "Move the piece on q13.")
        terminal.send("q13-p14\r\r", "You solved 1 of 1, 0 at the first try.")


def test_the_solver_is_at_the_bottom_unless_a_seat_is_chosen():
    text = f'[Puzzle "Hop."] [Setup "{verdict("k3-m5").final.setup}"] o15-m13 *'
    path = written("set.txt", text + BEST_MOVE)
    with Terminal("view", path) as terminal:
        terminal.wait_for("Coral to play", "y x w v")
        terminal.send("n\r", "Blue to play", "a b c d")
    with Terminal("view", path, "--seat", "blue") as terminal:
        terminal.wait_for("Coral to play", "a b c d")
    assert run("show", path).stdout == run("show", path, "--seat", "Coral").stdout
    assert run("show", path).stdout != run("show", path, "--seat", "Blue").stdout


def test_a_long_question_is_wrapped():
    text = FINISH.replace("finish in 2", "Get both pieces home. " * 3 + "Why does that work?")
    with Terminal("view", written("set.txt", text)) as terminal:
        terminal.wait_for("finish in 2 moves: Get both", "Why does that work?", "Type a move")
    assert "Why does that work?" in run("show", "-", stdin=text).stdout


def test_the_viewer_says_that_a_solution_does_not_fit_its_task():
    with Terminal("view", written("set.txt", '[Puzzle "finish in 2"] k3-m5 *')) as terminal:
        terminal.wait_for("move 0/1", "the solution does not win")
