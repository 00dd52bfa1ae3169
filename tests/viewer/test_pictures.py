"""Pictures of records: in a notebook, and the graph of a review."""

from xml.etree import ElementTree

import starnotation
from starnotation_viewer.pictures import drawing
from support import run, verdict


def lines_in(svg):
    return [line.attrib for line in ElementTree.fromstring(svg).findall("{*}polyline")]


def picture(text):
    return run("convert", "-", "--to", "svg", stdin=text).stdout


def test_a_notebook_draws_the_same_arrows_as_a_picture():
    # The chain from n2 was legal only before the last move.
    text = "l4-m5 l14-m13 m5-l6 {[%cal Gn2n6] [%csl Rm9]}"
    checked, expected = verdict(text), lines_in(picture(text))
    assert len(expected) > 5
    for shown in (checked.moves[-1], starnotation.edit(checked.game, move=3)):
        assert lines_in(shown._repr_svg_()) == expected


def test_the_graph_draws_nothing_for_moves_that_were_not_reviewed():
    def axis_length(text):
        lines = [line for line in lines_in(picture(text)) if line["stroke"] == drawing.MUTED]
        xs = [float(point.split(",")[0]) for line in lines for point in line["points"].split()]
        return max(xs) - min(xs)

    half = "k3-m5 {[%win 0.6]} o15-m13 {[%win 0.6]} m5-l6 m13-l12"
    assert 2 * axis_length(half) == axis_length(f"{half} {{[%win 0.6]}}")


def test_a_puzzles_picture_has_the_solver_at_the_bottom_unless_told_otherwise():
    text = '[Seats "Coral Blue"] [Puzzle "best move"] k15-i13 *'
    usual, coral, blue = (
        run("convert", "-", "--to", "svg", *options, stdin=text).stdout
        for options in ((), ("--seat", "Coral"), ("--seat", "Blue"))
    )
    assert usual == coral != blue
