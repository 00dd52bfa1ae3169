"""The three shapes that the SVG writer, Pillow and the web page's script can draw.

The shapes that mark a scene's moves, arrows and rings, in pictures and on the web page.

No mark depends on colour. The piece that moved stands on a square and a better move ends in a
diamond, so neither can be mistaken for a ring that the author drew. Each colour of arrow and ring
has its own kind of line.

Turn a scene into simple shapes: the board, its captions and the graph.

Write shapes as SVG.
"""

import cmath
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from html import escape
from itertools import groupby, pairwise
from typing import NamedTuple

from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation.problems.wording import one_line, shortened
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation_viewer import captions, palette
from starnotation_viewer.palette import PICTURE
from starnotation_viewer.review_data import better_move, chance_text, chances_after
from starnotation_viewer.scene import Advantage, RoutedArrow, Scene, advantage_of, target_owners

Point = tuple[float, float]


class Disc(NamedTuple):
    centre: Point
    radius: float
    fill: str | None
    outline: str | None = None
    width: float = 2


class Path(NamedTuple):
    """A polyline through the points, or a filled polygon if `fill` is set."""

    points: list[Point]
    colour: str
    width: float
    fill: bool = False


class Label(NamedTuple):
    centre: Point
    text: str
    size: int
    colour: str
    bold: bool = False


Shape = Disc | Path | Label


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


WIDTH, HEIGHT = 560, 690
PAPER, INK, MUTED = (palette.PICTURE[name] for name in ("paper", "ink", "muted"))
_PITCH = 38  # The distance between neighbouring holes.
_TOP = 72


class Area(NamedTuple):
    left: int
    top: int
    width: int
    height: int


# The board and its coordinates, without the captions above and below.
BOARD_AREA = Area(0, 46, WIDTH, 596)


def point(x: int, row: int) -> Point:
    return WIDTH / 2 + (x - 12) * _PITCH / 2, _TOP + (16 - row) * _PITCH * math.sqrt(3) / 2


CENTRES = [point(x, row) for x, row in board.COORDINATES]
# The outline of the star: its tips and the notches between them.
STAR = [CENTRES[board.turn(board.NUMBERS[name], n)] for n in range(6) for name in ("m1", "i5")]


def background(bottom: board.Seat = "Blue") -> Iterator[Shape]:
    """Yield the star and its coordinates.

    On a rotated board the files and ranks slant, so only the tips are labelled.
    """
    yield Path(STAR, palette.PICTURE["wood"], 42, fill=True)
    centres = _centres(bottom)
    if bottom in ("Blue", "Coral"):
        places = {name[1:]: (16.0, centres[hole][1]) for name, hole in board.NUMBERS.items()}
        places |= {
            name[0]: (centres[hole][0], CENTRES[0][1] + 34) for name, hole in board.NUMBERS.items()
        }
    else:
        places = {}
        for tip in map(board.tip, board.COLOURS):
            x, y = centres[tip]
            if abs(x - WIDTH / 2) < 1:
                places[board.NAMES[tip]] = (x + 38, y)
            else:
                places[board.NAMES[tip]] = (x, y + math.copysign(34, y - CENTRES[60][1]))
    for name, place in places.items():
        yield Label(place, name, 16, MUTED)


def _centres(bottom: board.Seat) -> list[Point]:
    return [CENTRES[board.turn(hole, -board.COLOURS.index(bottom))] for hole in board.HOLES]


def board_shapes(scene: Scene, bottom: board.Seat = "Blue") -> Iterator[Shape]:
    """Yield the holes, the pieces and the scene's marks."""
    position, centres = scene.position, _centres(bottom)
    targets = target_owners(position.rules)
    for hole, centre in enumerate(centres):
        yield hole_shape(centre, targets.get(hole))
    yield from under_pieces(scene, centres)
    for hole, centre in enumerate(centres):
        if seat := position.owner(hole):
            yield from piece_shapes(centre, seat)
    yield from over_pieces(scene, centres)


def hole_shape(centre: Point, target_of: board.Seat | None) -> Shape:
    return Disc(centre, 7, palette.PICTURE["hole"], palette.SEAT[target_of] if target_of else None)


def piece_shapes(centre: Point, seat: board.Seat) -> Iterator[Shape]:
    yield Disc(centre, PIECE_RADIUS, palette.PIECE[seat])
    yield Label(centre, seat[0], 20, palette.PIECE_LETTER[seat], bold=True)


def caption_shapes(title: str, *lines: str, subtitle: str = "") -> Iterator[Shape]:
    """Yield a title above the board, and up to two lines of text below it."""
    yield Label(
        (WIDTH / 2, 16 if subtitle else 24), shortened(one_line(title), 48), 18, INK, bold=True
    )
    if subtitle:
        yield Label((WIDTH / 2, 37), shortened(one_line(subtitle), 76), 13, INK)
    for index, line in enumerate(lines):
        yield Label((WIDTH / 2, HEIGHT - 35 + 20 * index), shortened(one_line(line), 76), 13, INK)


def captions_at(cursor: Cursor, question: str = "") -> Iterator[Shape]:
    """Yield the game's title, and the last move or else a puzzle's question."""
    title = captions.title(cursor.verdict)
    players = captions.players(cursor.verdict)
    better = better_move(cursor.last) if cursor.last else None
    evaluation = "; ".join(
        filter(None, [chance_text(cursor), f"better is {better}" if better else ""])
    )
    lines = question or captions.last_move_text(cursor), captions.ending_text(cursor) or evaluation
    return caption_shapes(title, *lines, subtitle=players if players != title else "")


def graph(advantage: Advantage | None, made: int) -> Iterator[Shape]:
    """Yield the graph of who is ahead, which goes to the right of the bottom tip."""
    if not advantage:
        return
    left, middle, width, half_height = 372, 566, 160, 34
    step = width / max(1, len(advantage.values) - 1)
    for number, (value, seat) in enumerate(zip(advantage.values, advantage.leaders, strict=True)):
        if value is None:
            continue
        x = left + number * step
        yield Path(
            [(x, middle), (x, middle - half_height * value)],
            palette.SEAT[seat],
            min(max(step, 1), 4),
        )
    # An axis under moves that were not reviewed would make them look dead even.
    numbers = range(len(advantage.values))
    for is_known, run in groupby(numbers, lambda number: advantage.values[number] is not None):
        if is_known and len(known := [*run]) > 1:
            yield Path([(left + known[end] * step, middle) for end in (0, -1)], MUTED, 1)
    yield Path([(left + made * step, middle + side * half_height) for side in (-1, 1)], INK, 1)
    yield Label((left + width / 2, middle + half_height + 10), advantage.title, 11, MUTED)


def reviewed_advantage(verdict: Verdict) -> Advantage | None:
    """Return the graph's data for a reviewed game. Pictures of other games have no graph."""
    return advantage_of(verdict) if any(map(chances_after, verdict.moves)) else None


def svg_of_move(verdict: Verdict, number: int, bottom: Seat, question: str = "") -> str:
    """Draw the position after `number` moves, with the last move's route."""
    cursor = Cursor(verdict, made=number)
    shapes = [*background(bottom), *board_shapes(Scene.at(cursor), bottom)]
    shapes += [
        *captions_at(cursor, question),
        *graph(reviewed_advantage(verdict), number),
    ]
    return document(shapes, captions.last_move_text(cursor))


def svg_of_scene(scene: Scene, move: Move | None = None) -> str:
    state = f"{scene.position.seat} to move" if not scene.position.outcome else "The game is over"
    state = f"{move.seat} {move}" if move else state
    return document([*background(), *board_shapes(scene), *caption_shapes("", state)], state)


def svg_thumbnail(position: Position, move: Move | None, height: int) -> str:
    """Draw the board `height` pixels high, without the captions, which would be too small."""
    shapes = [*background(), *board_shapes(Scene.of_move(position, move))]
    area = BOARD_AREA
    return document(shapes, "The board", (round(height * area.width / area.height), height), area)


def document(
    shapes: Iterable[Shape],
    title: str,
    size: tuple[int, int] = (WIDTH, HEIGHT),
    area: Area | None = None,
    paper: str = PAPER,
) -> str:
    """Write a picture of this size. With `area`, only that part of the drawing fills it."""
    width, height = size
    area = area or Area(0, 0, width, height)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="{" ".join(map(str, area))}" role="img" font-family="system-ui, sans-serif" '
            'text-anchor="middle" stroke-linejoin="round" stroke-linecap="round">',
            f"<title>{escape(title)}</title>",
            f'<rect width="{area.left + area.width}" height="{area.top + area.height}" '
            f'fill="{paper}"/>',
            *map(_element, shapes),
            "</svg>\n",
        ]
    )


def _element(shape: Shape) -> str:
    if isinstance(shape, Disc):
        (x, y), fill = shape.centre, shape.fill or "none"
        outline = f' stroke="{shape.outline}" stroke-width="{shape.width}"' if shape.outline else ""
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{shape.radius}" fill="{fill}"{outline}/>'
    if isinstance(shape, Label):
        x, y = shape.centre[0], shape.centre[1] + 0.36 * shape.size
        weight = ' font-weight="bold"' if shape.bold else ""
        style = f'font-size="{shape.size}" fill="{shape.colour}"{weight}'
        return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(shape.text)}</text>'
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
    name, fill = ("polygon", shape.colour) if shape.fill else ("polyline", "none")
    stroke = f'stroke="{shape.colour}" stroke-width="{shape.width}"'
    return f'<{name} points="{points}" fill="{fill}" {stroke}/>'
