"""The shapes that mark a scene's moves, arrows and rings, in pictures and on the web page.

No mark depends on colour. The piece that moved stands on a square and a better move ends in a
diamond, so neither can be mistaken for a ring that the author drew. Each colour of arrow and ring
has its own kind of line.
"""

import cmath
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from starnotation.rules import board
from starnotation_viewer.palette import PICTURE
from starnotation_viewer.pictures.shapes import Disc, Label, Path, Point, Shape
from starnotation_viewer.scene import RoutedArrow, Scene

PIECE_RADIUS = 15.5
_RING_RADIUS = 19.5
_HOP_BULGE = 15  # A hop curves around the letter of the piece that it goes over.
_HEAD_LENGTH, _HEAD_HALF_WIDTH = 14, 7
_SPACING = 3  # The distance between the points of a curve.
_PAPER, _ROUTE = PICTURE["paper"], PICTURE["route"]
_COLOURS = {
    "G": PICTURE["green"],
    "R": PICTURE["red"],
    "Y": PICTURE["yellow"],
    "B": PICTURE["blue"],
}


def under_pieces(scene: Scene, centres: Sequence[Point]) -> Iterator[Shape]:
    """Yield the better move, the last move, and the selected piece with its destinations."""
    if better := [centres[hole] for hole in scene.better]:
        yield Path(better, PICTURE["better"], 13)
        yield Disc(better[0], 20, PICTURE["better"], PICTURE["green"], 1)
        yield Path(_corners(better[-1], 15, 0), PICTURE["green"], 3, fill=True)
        yield Path(_corners(better[-1], 10, 0), PICTURE["better"], 3, fill=True)
    route = [centres[hole] for hole in scene.route]
    for leg in pairwise(route):
        yield Path([*leg], _ROUTE, 4)
    for index, centre in enumerate(route[:-1]):
        yield Disc(centre, 10, _ROUTE if index else _PAPER, _ROUTE, 3)
        if index:
            yield Label(centre, str(index), 15, _PAPER, bold=True)
    for centre in route[-1:]:
        yield Path(_corners(centre, 19, math.pi / 4), _ROUTE, 9, fill=True)
    if scene.selected is not None:
        yield Disc(centres[scene.selected], 21, PICTURE["ink"])
    for hole in scene.destinations:
        yield Disc(centres[hole], 11, _ROUTE)
        yield Label(centres[hole], "+", 18, _PAPER, bold=True)


def over_pieces(scene: Scene, centres: Sequence[Point]) -> Iterator[Shape]:
    """Yield the squatters' outlines, the rings and the arrows."""
    for hole in scene.squatters:
        yield Disc(centres[hole], PIECE_RADIUS + 1, None, PICTURE["ink"], 3)
    for colour, hole in scene.rings:
        yield from _ring(centres[hole], colour)
    for arrow in scene.arrows:
        yield from _arrow(arrow, scene, centres)


def _ring(centre: Point, colour: str) -> Iterator[Shape]:
    circle = _points(
        complex(*centre) + cmath.rect(_RING_RADIUS, math.tau * step / 42) for step in range(43)
    )
    return _styled_curve(circle, partial(Disc, centre, _RING_RADIUS, None), colour, 3.5)


def _arrow(arrow: RoutedArrow, scene: Scene, centres: Sequence[Point]) -> Iterator[Shape]:
    curve = [complex(*centres[arrow.route[0]])]
    for start, end in pairwise(arrow.route):
        bulge = _HOP_BULGE if end in board.HALFWAY[start] else 0
        curve += _leg(complex(*centres[start]), complex(*centres[end]), bulge)
    # Drop points from both ends, and more where a piece stands, to keep clear of its letter.
    cut_start, cut_end = (4 if scene.position.cells[arrow.route[end]] else 1 for end in (0, -1))
    curve = curve[cut_start:-cut_end]
    # `neck` is the index of the point at which the shaft ends and the head begins.
    tip, neck = curve[-1], max(0, len(curve) - 1 - _HEAD_LENGTH // _SPACING)
    direction = (tip - curve[neck]) / abs(tip - curve[neck])
    base, wing = tip - direction * _HEAD_LENGTH, direction * _HEAD_HALF_WIDTH * 1j
    head = _points([tip, base + wing, base - wing])
    yield Path(head, _PAPER, 5, fill=True)
    shaft = _points(curve[: neck + 1])
    yield from _styled_curve(shaft, partial(Path, [*shaft[:-1:2], shaft[-1]]), arrow.colour, 5)
    yield Path(head, _COLOURS[arrow.colour], 2, fill=True)


def _leg(start: complex, end: complex, bulge: float) -> list[complex]:
    """Return points along a parabola to `end`, whose middle is `bulge` to one side."""
    chord = end - start
    steps, side = round(abs(chord) / _SPACING), chord / abs(chord) * 1j
    shares = (step / steps for step in range(1, steps + 1))
    return [start + chord * share - side * 4 * bulge * share * (1 - share) for share in shares]


def _styled_curve(
    points: list[Point], unbroken: Callable[[str, float], Shape], colour: str, width: float
) -> Iterator[Shape]:
    """Draw a curve in its colour: green is solid, red dashed, yellow dotted and blue double.

    `unbroken` returns the whole curve as one shape of a given colour and width.
    """
    ink = _COLOURS[colour]
    yield unbroken(_PAPER, width + (4 if colour == "B" else 2.5))
    if colour == "G":
        yield unbroken(ink, width)
    elif colour == "R":
        yield from (Path(points[at : at + 4], ink, width) for at in range(0, len(points) - 1, 7))
    elif colour == "Y":
        yield from (Disc(point, width * 0.65, ink) for point in points[::3])
    else:
        yield unbroken(ink, width + 2)
        yield unbroken(_PAPER, width / 2)


def _corners(centre: Point, radius: float, angle: float) -> list[Point]:
    """Return the corners of a square, the first of which is in the direction `angle`."""
    return _points(complex(*centre) + cmath.rect(radius, angle) * 1j**turn for turn in range(4))


def _points(numbers: Iterable[complex]) -> list[Point]:
    return [(number.real, number.imag) for number in numbers]
