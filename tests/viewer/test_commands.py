"""The table of commands, and what the viewer shows of files and reviews."""

import subprocess
import sys
from pathlib import Path

import pytest

from harness.terminal import DOWN, END, Terminal
from starnotation import check, review, to_text
from starnotation.checking.cursor import Cursor
from starnotation_viewer import captions, notebook
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.commands import COMMANDS, help_lines
from starnotation_viewer.terminal.edit_app import EditApp
from starnotation_viewer.terminal.play_app import PlayApp
from starnotation_viewer.terminal.screen import ViewState, comments_overlay, draw_screen
from starnotation_viewer.terminal.view_app import ViewApp
from support import OPENING, verdict, written

APPS = {"view": ViewApp, "solve": ViewApp, "edit": EditApp, "play": PlayApp}


@pytest.mark.parametrize("mode", APPS)
def test_each_name_leads_to_one_action_that_the_app_has(mode):
    pairs = [pair for row in COMMANDS if mode in row.modes for pair in row.actions.items()]
    names = [name for joined, _ in pairs for name in joined.split("|")]
    assert len(names) == len(set(names)) > 10
    for _, action in pairs:
        assert hasattr(APPS[mode], f"action_{action.partition('(')[0]}")
    assert max(map(len, help_lines(mode))) < 80


def test_a_reviews_labels_are_never_shown():
    reviewed = review(verdict("k3-m5 o15-m13 m5-k3 m13-l12 l4-k5 l12-m13"), nodes=200)
    checked, look = check(reviewed), Appearance(False)
    assert "[%review-text" in to_text(checked)
    lines = []
    for made in range(7):
        for cursor in Cursor(checked, made=made).choices():
            lines += draw_screen(ViewState(cursor), look, 200, 60).lines
            lines += comments_overlay(ViewState(cursor), look, 200).rows(50)
    page = notebook.page(checked).partition("game-data")[2].partition("record&quot;")[0]
    for shown in ("\n".join(line.plain for line in lines), page):
        assert "review: " in shown
        assert "win 0." in shown
        assert "review-" not in shown
        assert "review eval" not in shown
    assert "[%" not in captions.review_summary(checked.game)


def test_the_page_needs_only_the_standard_library():
    blocked = ["msgspec", "numpy", "filelock", "typer", "rich", "textual", "PIL"]
    program = f"""
import sys
sys.modules.update(dict.fromkeys({blocked}))
import starnotation, starnotation_viewer.writers
(game,) = starnotation.parse_games('[Puzzle "best move"] k3-m5? {{[%win 0.4]}} (m3-o5)')
print(len(game._repr_html_()))
"""
    assert int(subprocess.check_output([sys.executable, "-c", program])) > 10_000


def test_a_folder_says_which_file_it_cannot_decode():
    Path("club").mkdir()
    written("club/a.txt", OPENING)
    Path("club/b.txt").write_bytes('[Blue "Café"] k3-m5 *'.encode("cp1252"))
    with Terminal("view", "club", size=(160, 24)) as terminal:
        terminal.wait_for("4 moves", "b.txt: ", "UTF-8")
        terminal.send("\rn", "No more games: ")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["missing.txt"], 2, "cannot read missing.txt"),
        (["empty.txt"], 1, "empty.txt: "),
        (["game.txt", "--game", 2], 2, "there is no game 2"),
    ],
)
def test_the_viewer_says_why_it_has_no_game(arguments, status, words):
    written("empty.txt", "")
    written("game.txt", OPENING)
    with Terminal("view", *arguments) as terminal:
        assert (terminal.status(), words in terminal.text) == (status, True)


def test_the_wheel_and_clicks_in_the_list_of_games_and_of_moves():
    games = "".join(f'[Event "Game {n}"] k3-m5 (m3-o5 o15-m13) *\n' for n in range(1, 31))
    with Terminal("view", written("games.txt", games)) as terminal:
        terminal.wait_for("game 1/")
        terminal.send("l" + END, "Game 30")
        terminal.click(*terminal.place_of("Game 25"), "game 25/30")
        terminal.send("\x1b[<65;9;9M", "move 1/1")
        terminal.click(*terminal.place_of("m3-o5 variation"), "move 1/2")
        terminal.click(*terminal.place_of("o15-m13"), "move 2/2")
        terminal.send("g" + DOWN + "1\r", "move 1/1")


def test_the_marks_are_found_in_both_directions():
    with Terminal("view", written("game.txt", "k3-m5! o15-m13 m5-k3? m13-l12?! *")) as terminal:
        terminal.wait_for("move 0/4")
        terminal.send("]]", "move 3/4")
        terminal.send("]]", "move 4/4", "No later move is marked")
        terminal.send("[[[", "move 1/4", "No earlier move is marked")


def test_a_review_is_kept_for_its_game_while_a_move_is_tried():
    with Terminal("view", written("game.txt", OPENING)) as terminal:
        terminal.wait_for("move 0/4")
        terminal.send("rmj4-i5\r", "trying moves")
        terminal.wait_until(lambda text: "reviewing" not in text and "trying moves" in text)
        terminal.send("\x1b", "chance to win")
