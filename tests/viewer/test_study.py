"""Playing, reviewing and practising, through a real 80x24 pseudo-terminal."""

import random
import signal
from pathlib import Path

import pytest

from harness.players import greedy_move
from harness.terminal import DOWN, LEFT, UP, Terminal, place_of_hole
from starnotation import check, new_game, read_games
from starnotation.checking.cursor import Cursor
from starnotation.editing.editor import Editor
from starnotation.editing.review_notes import labelled
from starnotation_viewer import palette, review_data
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.screen import ViewState, draw_screen
from support import OPENING, SAMPLES, run, sample, small_engine, verdict, written

ESCAPE = "\x1b"


def saved(name="game.txt"):
    return check([*read_games(name)][-1])


def test_a_game_against_level_1_is_played_reviewed_and_practised():
    rng = random.Random(0)
    with Terminal("play", "game.txt", "--level", 1) as terminal:
        terminal.wait_for("You are Blue")
        terminal.send("k3-m5\r", "move 2/2")
        terminal.send("m5-k3\r", "move 4/4")
        while not (game := saved()).outcome:
            move, made = greedy_move(game.final, rng), len(game.moves)
            made += 1 if game.final.play(move).outcome else 2
            terminal.send(f"{move}\r", f"move {made}/{made}")
        terminal.wait_for("Type review")
        terminal.send("review\r", "accuracy")
    game = saved()
    assert (game.problems, game.game.tags["Coral"]) == ([], "starnote level 1")
    mistake = next(one for one in game.moves if one.mark and one.move.seat == "Blue")
    with Terminal("view", "game.txt") as terminal:
        terminal.wait_for("move 0/")
        terminal.send("x", "Practice 1/", f"Blue played {mistake.move}")
        terminal.send(f"{mistake.move}\r", "the move that was played")
        terminal.send(f"{review_data.better_move(mistake)}\r", "Enter goes on")


def test_play_is_killed_with_nothing_lost_and_goes_on():
    options = ["--seat", "Yellow", "--tag", "Seats=Blue Yellow Purple"]
    with Terminal("play", "game.txt", *options) as terminal:
        terminal.wait_for("move 1/1")
        step = check(new_game(["k3-m5"], tags={"Seats": "Blue Yellow Purple"})).final.legal_moves()
        terminal.send(f"{next(move for move in step if move.kind == 'step')}\r", "move 4/4")
        terminal.child.kill(signal.SIGKILL)
    assert (run("validate", "--strict", "game.txt").exit_code, len(saved().moves)) == (0, 4)
    with Terminal("play", "game.txt") as terminal:
        terminal.wait_for("move 4/4", "You are Yellow")
        terminal.send("\x1a", "move 1/1")
    assert len(saved().moves) == 1


def test_keys_answer_while_an_engine_thinks():
    with Terminal("play", "game.txt", "--engine", small_engine("hang")) as terminal:
        terminal.wait_for("You are Blue")
        terminal.send("k3-m5\r", "thinking")
        terminal.send("o15-m13\r", "it is Coral's turn")
        terminal.send("\x11")
        assert terminal.status() == 0


def test_an_engine_that_fails_is_told_of():
    with Terminal(
        "play", "game.txt", "--seat", "Coral", "--engine", small_engine("crash")
    ) as terminal:
        terminal.wait_for("ended with status 1")


def test_an_engine_that_failed_is_started_again():
    with Terminal("play", "game.txt", "--engine", small_engine("crash-once")) as terminal:
        terminal.wait_for("You are Blue")
        terminal.send("k3-m5\r", "ended with status 3")
        terminal.send("\x1a", "move 0/0")
        terminal.send("o3-m5\r", "move 2/2")


def test_a_replacement_says_what_it_costs():
    with Terminal("edit", written("game.txt", sample("filled-win"))) as terminal:
        terminal.wait_for("move 115/115")
        terminal.send("1\rreplace j4-i5\r", "113 later moves taken out")
        terminal.send("\x1a", "move 1/115")


def test_the_editor_keeps_the_authors_words_apart_from_a_review():
    note = labelled("review: better is l4-m5.")
    summary = labelled("review: Blue: accuracy 90% [%review-moves 1-2]")
    game = f"k3-m5 {{Mine}} {{{note}}} o15-m13 * {{{summary}}}"
    editor = Editor(verdict(game), lambda text: written("game.txt", text))
    editor.cursor = editor.cursor.at(1)
    editor.reword(f"{editor.words} too")
    assert saved().moves[0].comments == ["Mine too", note]
    assert saved().game.closing_comments == [summary]
    editor.delete()
    assert saved().game.closing_comments == []


def test_reviewing_and_going_from_mark_to_mark():
    before = (path := written("game.txt", sample("filled-win"))).read_bytes()
    with Terminal("view", path) as terminal:
        terminal.wait_for("lead in holes")
        terminal.send("r12.", "reviewing", "move 23/115, round 12")
        terminal.wait_for("accuracy")
        terminal.send("]", "%, was", "review: ", "*")
        terminal.send(DOWN, "in a variation of", "Esc leaves", "│")
        terminal.send(ESCAPE, "%, was")
        _, line = terminal.place_of("▲")
        terminal.click(78, line - 2, "move 115/115")
    assert path.read_bytes() == before


def test_trying_a_move_and_playing_on():
    path = written("game.txt", OPENING)
    with Terminal("view", path, "--move", 2) as terminal:
        terminal.wait_for("move 2/4")
        terminal.point_at(*place_of_hole("m9"), " m9 ")
        terminal.send("mj4-k5\r", "2. Blue j4-k5", "Esc goes back")
        terminal.send(ESCAPE, "move 2/4")
        terminal.send("P", "You are Blue", "played-on.txt")
        terminal.send("j4-k5\r", "move 2/2")
    assert (path.read_text(), saved("played-on.txt").start) == (
        OPENING,
        verdict(OPENING).positions()[2],
    )


def test_a_folder_is_listed_and_filtered():
    Path("club").mkdir()
    written("club/notes.md", "Nothing here.")
    for name in ("Door seat", "Window seat"):
        written(f"club/{name}.txt", f'[Blue "{name}"][Date "2026.01.0{len(name) % 9}"] {OPENING}')
    with Terminal("view", "club") as terminal:
        terminal.wait_for("Door seat v Coral  2026.01.00", "Window seat v Coral")
        terminal.send("quiz", "No game has those words")
        terminal.send("\x7f" * 4 + "wind\r", "game 2/2")


def test_the_editor_mends_replaces_and_rewords():
    path = written("game.txt", "1. k3-m5 o15-m13 {Slow [%clk 1]} 2. j4-k5\n")
    with Terminal("edit", path, "--game", 1) as terminal:
        terminal.wait_for("move 3/3")
        terminal.send("k15-k9\r", "refused", "Coral> k15-k9")
        terminal.send("\x7f\x7fi13\r", "move 4/4")
        terminal.send(UP + UP, "Blue> k15-k9")
        terminal.send("\x7f" * 6 + "2\r\x05", "comment> Slow")
        terminal.send(" but sure\r", "Slow but sure")
        terminal.send("1\rreplace o3-q5\r", "1. Blue o3-q5", "move 1/4")
        terminal.send("copy\r", '[Setup "Blue: m1')
        terminal.send("4\r" + LEFT, "Coral>")
        terminal.send("resign\r", "Blue wins")
    assert saved().moves[1].comments == ["Slow but sure", "[%clk 1]"]


def test_a_position_is_set_up_by_clicking():
    with Terminal("edit", "game.txt") as terminal:
        terminal.wait_for("A new game")
        terminal.send("setup\r", "Setting up")
        terminal.click(*place_of_hole("m1"), "<B>")
        column, line = place_of_hole("m9")
        terminal.click(column, line)
        terminal.wait_until(lambda shown: shown.splitlines()[line][column] == "B")
        terminal.send("coral\r", "up, Coral to move")
        terminal.send("\r", "Coral>")
    assert ("m9" in saved().start.holes("Blue"), saved().start.seat) == (True, "Coral")


def test_a_setup_adds_and_removes_pieces():
    with Terminal("edit", "game.txt") as terminal:
        terminal.wait_for("A new game")
        terminal.send("setup\r", "Setting up")
        terminal.send("clear m3 l4 m9 m9\r\r")
        terminal.send("m3-k5\r", "1. Blue m3-k5")
    assert (saved().start.setup, saved().valid) == ("Blue: m3 l4; next: Blue; played: 0", True)


@pytest.mark.parametrize("size", [(80, 24), (140, 45), (200, 60)])
def test_the_trail_is_unbroken_and_the_screen_centred(size):
    screen = draw_screen(
        ViewState(Cursor(verdict(sample("annotated")), made=19)), Appearance(), *size
    )
    marked = [
        palette.TRAIL in "".join(str(span.style) for span in line.spans) for line in screen.lines
    ]
    lines = [at for at, has_trail in enumerate(marked) if has_trail]
    assert lines == [*range(lines[0], lines[-1] + 1)]
    assert len(lines) >= 7 * screen.appearance.down
    assert 0.5 < screen.appearance.width / size[0] < 0.7
    assert size[0] < 200 or screen.left > 10


@pytest.mark.parametrize("pieces", [palette.PIECE, palette.PIECE_ON_WOOD])
def test_every_letter_stands_out_on_its_piece(pieces):
    def brightness(colour):
        parts = [((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(colour[1:])]
        return 0.05 + 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]

    for seat, colour in pieces.items():
        darker, lighter = sorted(map(brightness, (colour, palette.PIECE_LETTER[seat])))
        assert lighter / darker >= 4.5


def test_pictures_name_the_players_and_take_a_seat():
    arguments = ["convert", SAMPLES / "reviewed.txt", "--to", "svg", "--move", 26]
    picture = run(*arguments).stdout
    assert all(words in picture for words in ("Greedy 1 v Greedy 2", "%, was", "chance to win"))
    assert run(*arguments, "--seat", "Coral").stdout not in ("", picture)
    assert run("convert", SAMPLES / "reviewed.txt", "--seat", "Coral").exit_code == 2


def test_the_lessons_are_stepped_through_from_before_each_mistake():
    first, second, *_ = review_data.lessons_of(verdict(sample("reviewed")))
    with Terminal("view", SAMPLES / "reviewed.txt") as terminal:
        terminal.wait_for("L steps through")
        terminal.send("L", f"move {first.cursor.number}/")
        terminal.wait_for("Lesson 1 for Blue")
        terminal.send(LEFT, f"move {first.cursor.number - 1}/")
        terminal.send("L", f"move {second.cursor.number}/")
        terminal.wait_for("Lesson 2 for Blue")
