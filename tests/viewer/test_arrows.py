import io
import math
import re

import pytest
from PIL import Image

import starnotation
from starnotation.checking.cursor import Cursor
from starnotation.record.arrows import drawings_in, parse_drawing, toggled
from starnotation.rules import board
from starnotation_viewer import captions
from starnotation_viewer.pictures import drawing
from starnotation_viewer.scene import RoutedArrow, Scene
from support import run


def cursor_at(text, made):
    verdict = starnotation.check(next(iter(starnotation.parse_games(text))))
    assert verdict.valid
    return Cursor(verdict, made=made)


def arrows_at(text, made):
    arrows = Scene.at(cursor_at(text, made)).arrows
    return [colour + "-".join(board.NAMES[hole] for hole in route) for colour, route in arrows]


def test_every_pair_is_read_and_a_repeat_is_drawn_once():
    comments = ["See [%cal Gk3m5, Rm1i5] and [%csl Ym9]", r"[%cal BK3M5,Gk3m5] \[%csl Gm1]"]
    assert [*map(str, drawings_in(comments))] == ["Gk3m5", "Rm1i5", "Ym9", "Bk3m5"]


@pytest.mark.parametrize(
    "pair", ["cal Gk3", "cal Xk3m5", "cal Gk3k3", "cal Gk3m5,Ga1m5", "csl Gk3m5", "csl Gm9,"]
)
def test_a_malformed_pair_draws_nothing_and_is_shown_as_text(pair):
    cursor = cursor_at(f"1. k3-m5 {{Look [%{pair}] [%csl Rm1] [%emt 0.000]}} *", 1)
    scene = Scene.at(cursor)
    assert not scene.arrows
    assert [*map(str, scene.rings)] == ["Rm1"]
    assert captions.for_people(cursor.comments) == [f"Look [%{pair}]"]


def test_toggling_adds_recolours_and_removes_but_keeps_other_text():
    comments = ["Good [%cal Gk3] [%csl Gm9] move"]
    for entry, expected in [
        ("Gk3m5", [*comments, "[%cal Gk3m5]"]),
        ("Rk3m5", [*comments, "[%cal Rk3m5]"]),
        ("Gm9", ["Good [%cal Gk3] move", "[%cal Rk3m5]"]),
        ("Rk3m5", ["Good [%cal Gk3] move"]),
    ]:
        comments = toggled(comments, parse_drawing(entry))
        assert comments == expected


def test_an_arrow_follows_a_chain_that_is_legal_now_or_was_before_the_move():
    text = "{[%cal Gm1m9]} 1. l4-m5 {[%cal Gn2n6]} l14-m13 2. n2-l4-n6 {[%cal Rn2n6,Yp4l4]} *"
    assert arrows_at(text, 0) == ["Gm1-m9"]
    assert arrows_at(text, 1) == ["Gn2-l4-n6"]
    assert arrows_at(text, 2) == []
    assert arrows_at(text, 3) == ["Rn2-l4-n6", "Yp4-l4"]
    assert arrows_at("1. l4-m5 l14-m13 2. m5-l6 {[%cal Gn2n6]} *", 3) == ["Gn2-l4-n6"]


def test_each_seat_has_the_clock_of_its_latest_move():
    text = "1. k3-m5 {[%clk 0:09:55]} k15-m13 {[%emt 1.234]} 2. m5-l6 {[%clk 1:00:05.5]} m13-l12 *"
    assert [captions.clocks_at(cursor_at(text, made)) for made in range(5)] == [
        {},
        {"Blue": "9:55"},
        {"Blue": "9:55", "Coral": "took 1.2 s"},
        {"Blue": "1:00:05", "Coral": "took 1.2 s"},
        {"Blue": "1:00:05"},
    ]


def test_clocks_start_from_the_time_control_and_have_tenths_under_a_minute():
    tags = '[TimeControl "3600+2"] [CoralTimeControl "7.5"]'
    text = f"{tags} k3-m5 {{[%clk 0:00:00.96]}} k15-m13 {{[%emt 0:00:12.3]}} *"
    assert [captions.clocks_at(cursor_at(text, made)) for made in range(3)] == [
        {"Blue": "1:00:00", "Coral": "0:07.5"},
        {"Blue": "0:00.9", "Coral": "0:07.5"},
        {"Blue": "0:00.9", "Coral": "took 12.3 s"},
    ]
    assert captions.clocks_at(cursor_at('[TimeControl "500 nodes a move"] *', 0)) == {}
    assert "Blue 1:00:00  Coral 0:07.5" in run("show", "-", "--move", 0, stdin=text).stdout


def picture(text, *options):
    return run("convert", "-", "--to", "svg", *options, stdin=text).stdout


@pytest.mark.parametrize("entry", ["cal {}m1m9", "cal {}k3m5", "cal {}l4m5", "csl {}m9"])
def test_the_four_colours_differ_in_a_picture_without_colour(entry):
    pictures = [picture(f"{{[%{entry.format(colour)}]}} *") for colour in "GRYB"] + [picture("*")]
    assert len({re.sub("#[0-9a-f]{6}", "", one) for one in pictures}) == 5


def test_an_arrow_can_join_any_two_holes():
    for start in (0, 10, 60):
        arrows = [RoutedArrow("R", (start, end)) for end in board.HOLES if end != start]
        scene = Scene(starnotation.Position.start(), arrows=tuple(arrows))
        shapes = [*drawing.over_pieces(scene, drawing.CENTRES)]
        heads = [shape for shape in shapes if shape.fill and shape.colour != drawing.PAPER]
        for (_, (_, end)), head in zip(arrows, heads, strict=True):
            assert math.dist(head.points[0], drawing.CENTRES[end]) < drawing.PIECE_RADIUS


def test_a_picture_of_a_puzzle_shows_only_the_question():
    question = '[Puzzle "best move"] {[%csl Gm9]}'
    text = f"{question} k3-m5 {{[%win 0.9] [%cal Rm1i5]}} *"
    assert "Blue to play: find the best move." in picture(text)
    assert picture(text) == picture(text, "--move", 0) == picture(f"{question} l4-k5 *")
    assert "Blue k3-m5" in picture(text, "--move", 1)
    animation = run("convert", "-", "--to", "gif", stdin=text).stdout_bytes
    assert Image.open(io.BytesIO(animation)).n_frames == 1
