"""The viewer and the editor, driven through a real 80x24 pseudo-terminal."""

import signal

import pytest

from harness.terminal import DOWN, END, HOME, LEFT, RIGHT, UP, Terminal, place_of_hole
from support import OPENING, SAMPLES, run, sample, verdict, written

ANNOTATED = SAMPLES / "annotated.txt"


def test_stepping():
    with Terminal("view", ANNOTATED) as terminal:
        terminal.wait_for("move 0/94", "A program played")
        terminal.send(RIGHT * 3, "move 3/94", "2. Blue k3-m5-q5 (2 hops)", "[B]")
        terminal.send(LEFT, "move 2/94")
        terminal.send("G", "move 94/94", "Coral wins by filling the target")
        terminal.send(HOME, "move 0/94")
        terminal.send("19\r", "move 19/94", "A ladder of 4 hops")
        terminal.send("99\r", "moves run from 0 (the start) to 94")
        terminal.send("f", "y x w v u")
        terminal.send("?", "choose among variations")
        terminal.send("\r" + END + "gq")
        assert terminal.status() == 0


def test_playing_and_speed():
    with Terminal("view", ANNOTATED, "--move", 88) as terminal:
        terminal.wait_for("move 88/94")
        terminal.send("++", "Speed x4")
        terminal.send(" ", "playing x4")
        terminal.wait_for("move 94/94")


def test_variations_and_clicks():
    with Terminal("view", ANNOTATED, "--move", 3) as terminal:
        terminal.wait_for("↓ k3-i5")
        terminal.send(DOWN, "2. Blue k3-i5", "in a variation", "This gains 2 holes.")
        terminal.send(RIGHT + RIGHT, "3. Blue m1-k3-m5-q5")
        terminal.send(UP, "move 3/94", "p4-r6")
        terminal.click(*terminal.place_of("p4-r6"), "move 7/94")
        terminal.click(*place_of_hole("j14"), "The piece on j14 can go to h12")


def test_an_invalid_game_opens_at_its_fault():
    with Terminal("view", SAMPLES / "broken" / "cannot-hop.txt", NO_COLOR="1") as terminal:
        terminal.wait_for("invalid", "error[cannot-hop]", ">·<", "<C>")
        assert b"38;2;" not in terminal.received
        terminal.send(LEFT, "move 0/1")


def test_choosing_among_games():
    path = written("games.txt", "".join(f'[Event "Game {n}"]\n{OPENING}' for n in range(1, 41)))
    with Terminal("view", path) as terminal:
        terminal.wait_for("game 1/10+")
        terminal.send("n", "game 2/11+")
        terminal.send("l", "Game 22")
        terminal.send(END + UP + "\r", "game 39/40")
        terminal.send("nn", "the last game")


def test_a_small_terminal_says_what_it_needs_and_recovers():
    with Terminal("view", ANNOTATED, size=(40, 10)) as terminal:
        terminal.wait_for("needs 54x22")
        terminal.resize(80, 24)
        terminal.wait_for("move 0/94", "q quit")


@pytest.mark.parametrize(("way_out", "status"), [("q", 0), ("\x03", 130), (signal.SIGTERM, 143)])
def test_the_terminal_is_restored(way_out, status):
    with Terminal("view", ANNOTATED) as terminal:
        terminal.wait_for("q quit")
        terminal.send(way_out) if isinstance(way_out, str) else terminal.child.kill(way_out)
        assert terminal.status() == status
        after = terminal.received.rpartition(b"\x1b[?1049h")[2]
        assert all(code in after for code in (b"\x1b[?1049l", b"\x1b[?25h", b"\x1b[?1000l"))


def test_a_hint_in_the_viewer_does_not_hold_up_the_keys():
    with Terminal("view", ANNOTATED) as terminal:
        terminal.wait_for("q quit")
        terminal.send("h" + RIGHT, "move 1/94")
        terminal.wait_for("Hints for Coral")


def test_entering_a_game_and_being_killed_loses_nothing(folder):
    true = verdict(sample("anti-blocking-win"))
    with Terminal("edit", "new.txt", "--tag", "Event=Club night") as terminal:
        terminal.wait_for("A new game")
        terminal.send("j4-l6\r", "no piece on k5 to hop over")
        terminal.send("\x7f" * 5)
        terminal.send("".join(f"{played.move}\r" for played in true.moves), "move 19/19")
        terminal.send("!!\r# The only free hole.\r", "i13-j14!!", "The only free hole.")
        # The words show as they are typed, but are saved only once they are entered.
        terminal.wait_until(lambda shown: "# The only" not in shown)
        terminal.child.kill(signal.SIGKILL)
    assert run("validate", "--strict", "new.txt").exit_code == 0
    saved = verdict((folder / "new.txt").read_text())
    assert saved.positions() == true.positions()
    assert saved.game.tags == {"Event": "Club night", "Result": "1-0"}
    assert saved.moves[-1].comments == ["The only free hole."]


def test_editing_with_the_mouse_undo_and_a_hint():
    path = written("game.txt", "1. k3-m5 o15-m13\n")
    with Terminal("edit", path) as terminal:
        terminal.wait_for("move 2/2", "Blue>")
        terminal.click(*place_of_hole("m1"), "The piece on m1")
        terminal.click(*place_of_hole("i5"), "m1-k3-i5", "Coral>")
        terminal.send("\x1a", "move 2/2")
        terminal.send("\x19", "move 3/3")
        terminal.send("h", "Hints for Coral")
        terminal.send("m17-q14\x7f3\r", "move 4/4")
        terminal.send(LEFT + "j14-i13\r", "in a variation")
        terminal.send("quit\r")
        assert terminal.status() == 0
    assert path.read_text() == OPENING.rstrip() + " (2... j14-i13)\n*\n"


def test_a_file_changed_meanwhile_is_not_overwritten():
    path = written("game.txt", "1. k3-m5\n")
    with Terminal("edit", path) as terminal:
        terminal.wait_for("move 1/1")
        path.write_text(OPENING)
        terminal.send("j14-i13\r", "changed by someone else")
        assert path.read_text() == OPENING
        terminal.send("reload\r", "move 4/4")


def test_a_report_on_a_terminal_draws_the_board(snapshot):
    path = written("game.txt", sample("broken/cannot-hop"))
    with Terminal("validate", path, size=(100, 26), NO_COLOR="1") as terminal:
        assert terminal.status() == 1
        assert terminal.text.rstrip() == snapshot


def test_a_long_run_shows_progress_on_a_terminal():
    path = written("game.txt", sample("filled-win"))
    with Terminal("review", path, "--time", 0.5) as terminal:
        terminal.wait_for("game 1", "%")
        terminal.send("\x03", "interrupted")
        assert terminal.status() == 130
