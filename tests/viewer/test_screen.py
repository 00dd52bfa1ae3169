import re

import pytest
from rich.console import Console

from starnotation.checking.cursor import Cursor
from starnotation.rules import board
from starnotation_viewer.scene import Scene, scenes_in_flight
from starnotation_viewer.terminal.board_drawing import Appearance, draw_board
from starnotation_viewer.terminal.screen import (
    ViewState,
    comments_overlay,
    draw_screen,
    fit_to_size,
)
from support import OPENING, SAMPLES, run, sample, verdict

PLAIN = Appearance(colour=False)
KEYS = "←→ move|? help|q quit"


def screen(text, made, size=(80, 24), appearance=PLAIN):
    return draw_screen(ViewState(Cursor(verdict(text), made=made), keys=KEYS), appearance, *size)


def plain(drawn):
    return "\n".join(line.plain.rstrip() for line in drawn.lines)


@pytest.mark.parametrize(
    ("name", "made", "size", "appearance"),
    [
        ("annotated", 19, (80, 24), PLAIN),
        ("annotated", 12, (60, 24), PLAIN),
        ("annotated", 3, (80, 24), Appearance(False, ascii=True, bottom="Coral")),
        ("variants/long-jumps", 12, (120, 40), PLAIN),
        ("variants/six-seats", 70, (80, 24), Appearance(False, bottom="Green")),
        ("anti-blocking-win", 19, (80, 24), PLAIN),
        ("broken/cannot-hop", 1, (80, 24), PLAIN),
    ],
    ids=["80x24", "60 columns", "ascii", "120x40", "six seats", "squatters", "fault"],
)
def test_screens_without_colour(name, made, size, appearance, snapshot):
    assert plain(screen(sample(name), made, size, appearance)) == snapshot


def test_the_screen_in_colour(snapshot):
    lines = screen(sample("annotated"), 19, appearance=Appearance()).lines
    for line in lines:  # Leave out the metadata that says where a click leads.
        line.spans = [span for span in line.spans if isinstance(span.style, str)]
    assert "\n".join(line.markup for line in lines) == snapshot


@pytest.mark.parametrize("size", [(54, 22), (60, 24), (79, 30), (80, 24), (120, 40), (200, 60)])
@pytest.mark.parametrize(
    "appearance", [Appearance(), Appearance(False, True)], ids=["colour", "ascii"]
)
def test_awkward_text_stays_text_and_keeps_the_layout(size, appearance):
    awkward = "[bold red]\x1b[2J\x9b跳棋\u202e\t" * 40
    text = f'[Event "{awkward}"][Blue "{awkward}"] k3-m5 {{{awkward} {"x" * 500}}}'
    lines = screen(text, 1, size, appearance).lines
    assert [line.cell_len for line in lines] == [size[0]] * size[1]
    shown = "".join(line.plain for line in lines)
    assert "[bold red]\\x1b[2J\\x9b" in shown
    assert shown.isprintable()
    assert shown.isascii() or not appearance.ascii


@pytest.mark.parametrize("bottom", board.COLOURS)
@pytest.mark.parametrize(("across", "down"), [(1, 1), (2, 1), (3, 2), (4, 3)])
def test_every_hole_can_be_clicked_however_the_board_is_turned(bottom, across, down):
    appearance = Appearance(across=across, down=down, bottom=bottom)
    assert [appearance.hole_at(*appearance.cell_of(hole)) for hole in board.HOLES] == list(
        board.HOLES
    )
    assert appearance.cell_of(board.tip(bottom))[1] == appearance.top + 16 * appearance.down


def test_a_chain_in_flight_has_the_piece_on_its_landing():
    (scene,) = scenes_in_flight(Cursor(verdict(OPENING), made=3))
    assert "k3" in scene.position.holes("Blue")
    assert [board.NAMES[hole] for hole in scene.hopped] == ["l2"]


def test_the_graph_shows_a_records_scores():
    assert "+2.5" in plain(screen("k3-m5 {[%eval 2.5]} o15-m13 {[%eval nan]}", 1)).splitlines()[18]


def test_the_cursor_walks_variations():
    start = Cursor(verdict("1. k3-m5 (1. l4-m5 j14-i13 (p14-q13)) (1. j4-i5 (1. p4-q5)) o15-m13"))
    moves, cursor = [], start
    for _ in range(4):
        cursor = cursor.choose(1)
        moves.append(str(cursor.last.move))
    assert moves == ["l4-m5", "j4-i5", "p4-q5", "p4-q5"]
    assert cursor.back() == start
    inner = start.choose(1).forward().choose(1)
    assert (str(inner.last.move), inner.number) == ("p14-q13", 2)
    assert [str(one.move) for one in inner.moves()] == ["l4-m5", "p14-q13"]
    assert inner.back() == start.choose(1)
    assert start.choose(1).choose(-1) == start.forward()


def test_show_prints_the_last_position(snapshot):
    result = run("show", "-", stdin=sample("setup"))
    assert (result.stdout, result.exit_code) == (snapshot, 0)
    assert run("view", "-", stdin=sample("setup")).stdout == result.stdout


def test_show_all_and_an_invalid_game():
    assert run("show", "-", "--all", stdin=OPENING).stdout.count(" a b c d ") == 5
    result = run("show", SAMPLES / "broken" / "cannot-hop.txt")
    assert result.exit_code == 1
    assert "error[cannot-hop]" in result.stdout


@pytest.mark.parametrize(
    ("flags", "allowed"),
    [
        (["--game", 3], "has 2 games, 1 to 2"),
        (["--game", 0], "has 2 games, 1 to 2"),
        (["--move", 5], "from 0 (the start) to 4"),
        (["--move", -1], "from 0 (the start) to 4"),
        (["--seat", "Red"], "Purple or White"),
    ],
)
def test_a_number_out_of_range_says_the_range(flags, allowed):
    result = run("show", "-", *flags, stdin=OPENING * 2)
    assert result.exit_code == 2
    assert allowed in result.stderr


@pytest.mark.parametrize("played", [0, 200])
def test_marked_moves_keep_apart_at_80_columns(played):
    setup = "Blue: r10 l2 n2 k3 m3 o3 j4 l4 n4 p4; Coral: l10 l14 n14 p14 k15 m15 o15 l16 n16 m17"
    text = f'[Setup "{setup}; played: {played}"] r10-q11?? {{a}} (k3-m5) l10-k11?? {{b}} (l10-k9)'
    assert "+r10-q11?? >l10-k11??" in plain(screen(text, 2))
    assert ">r10-q11?? +l10-k11??" in plain(screen(text, 1))


def test_clocks_have_their_own_place_and_c_shows_all_move_data():
    text = "k3-m5 {[%clk 0:09:55]} o15-m13 {Slow. [%emt 0.000] [%depth 7]}"
    move_line, comment = plain(screen(text, 2)).splitlines()[19:21]
    assert move_line.endswith("  Blue 9:55  Coral took 0.0 s")
    assert comment == " Slow."
    overlay = comments_overlay(ViewState(Cursor(verdict(text), made=2)), PLAIN, 80)
    assert overlay.rows(1)[0].plain == " Slow. (emt 0.000) (depth 7)"


DRAWINGS = "k3-m5 {[%cal Gm1i5,Ro15m13,Ya13y5,Bs9g9] [%csl Gm5,Rm9,Yj4]}"


@pytest.mark.parametrize("size", [(80, 24), (60, 24)], ids=["80x24", "60 columns"])
def test_arrows_and_rings_without_colour(size, snapshot):
    assert plain(screen(DRAWINGS, 1, size, Appearance(False, ascii=size[0] == 60))) == snapshot


@pytest.mark.parametrize("size", [(54, 22), (80, 24), (124, 42), (200, 60)])
@pytest.mark.parametrize("appearance", [Appearance(bottom="Green"), Appearance(False, True)])
def test_no_number_of_arrows_hides_a_piece(size, appearance):
    arrows = ",".join(f"R{start}{end}" for start in ("m1", "a5", "y13") for end in ("m17", "e9"))
    rings = ",".join(f"Y{name}" for name in board.NAMES)
    drawn = screen(f"{{[%cal {arrows}] [%csl {rings}]}} *", 0, size, appearance)
    position, (left, top) = verdict("*").start, drawn[2:]
    for hole in (*position.pieces(0), *position.pieces(1)):
        column, line = drawn.appearance.cell_of(hole)
        assert drawn.lines[top + line].plain[left + column] == position.owner(hole)[0]
    assert re.search(r"\+ ?1[0-9]{2}", plain(drawn))  # The key counts those that it cannot list.
    assert plain(drawn).isascii() == appearance.ascii


@pytest.mark.parametrize("size", [(80, 24), (124, 42)])
def test_a_better_move_that_crosses_the_trail_stays_apart_from_it(size):
    def board_cells(text):
        scene = Scene.at(Cursor(verdict(f"k3-m5 o15-m13 {text}"), made=3))
        lines, console = draw_board(scene, fit_to_size(Appearance(), *size)), Console()
        return [
            (sign, line.get_style_at_offset(console, at))
            for line in lines
            for at, sign in enumerate(line.plain)
        ]

    both = zip(board_cells("m1-k3-i5?"), board_cells("m1-k3-i5? (m3-k5)"), strict=True)
    changed = [(old[0], new[0]) for old, new in both if old != new]
    assert [new for _, new in changed].count("*") == 3  # The key has one.
    assert not {old for old, _ in changed} & {*"×1B[]"}


def test_a_better_move_that_has_an_arrow_is_drawn_once():
    text = "k3-m5 o15-m13 m5-k3? {[%cal Gm1k3,Gk3i5]} (m1-k3-i5)"
    assert "green m1-i5" in plain(screen(text, 3))
    assert "better move" not in plain(screen(text, 3))
    assert "better move" in plain(screen(text.replace("Gk3i5", "Gm9m11"), 3))


def test_an_arrow_shows_each_landing_of_its_chain():
    drawn = screen("l4-m5 l14-m13 {[%cal Gn2n6]}", 2)
    (left, top), signs = drawn[2:], []
    for name in ("l4", "n6"):
        column, line = drawn.appearance.cell_of(board.NUMBERS[name])
        signs.append(drawn.lines[top + line].plain[left + column])
    assert signs == ["↗", "◥"]
