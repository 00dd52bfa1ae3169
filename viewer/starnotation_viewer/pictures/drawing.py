"""Turn a scene into simple shapes, and write shapes as SVG.

A *shape* is a disc, a path or a label, which Pillow can draw too. A
*mark* is a shape that shows a move, an arrow or a ring. No mark depends on colour. The piece that
moved stands on a square and a better move ends in a diamond, so neither can be mistaken for a
ring that the author drew. Each colour of arrow and ring has its own kind of line.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from starnotation.checking.cursor import Cursor
from starnotation.problems.wording import one_line, shortened
from starnotation.record.arrows import COLOURS
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation_viewer import captions
from starnotation_viewer.palette import PICTURE, PIECE, PIECE_LETTER, SEAT
from starnotation_viewer.review_data import better_move, chance_text, chances_after
from starnotation_viewer.scene import Advantage, Scene, advantage_of, grid_position, target_owners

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


WIDTH, HEIGHT = 560, 690
PIECE_RADIUS = 15.5
PAPER, INK, MUTED, _ROUTE = (PICTURE[name] for name in ("paper", "ink", "muted", "route"))
_PITCH = 38  # The distance between neighbouring holes.
_TOP = 72
_RING_RADIUS = 19.5
_HOP_BULGE = 15  # A hop curves around the letter of the piece that it goes over.
_HEAD_LENGTH, _HEAD_HALF_WIDTH = 14, 7
_SPACING = 3  # The distance between the points of a curve.


def _points(numbers: Iterable[complex]) -> list[Point]:
    return [(round(number.real, 1), round(number.imag, 1)) for number in numbers]


def centres_for(bottom: Seat) -> list[Point]:
    places = (grid_position(hole, bottom) for hole in board.HOLES)
    return _points(
        complex(WIDTH / 2 + (x - 12) * _PITCH / 2, _TOP + row * _PITCH * math.sqrt(3) / 2)
        for x, row in places
    )


CENTRES = centres_for("Blue")
# The outline of the star: its tips and the notches between them.
_STAR = [CENTRES[board.turn(board.NUMBERS[name], n)] for n in range(6) for name in ("m1", "i5")]


def background(bottom: Seat) -> Iterator[Shape]:
    """Yield the star and its coordinates.

    On a turned board the files and ranks slant, so only the tips are labelled.
    """
    yield Path(_STAR, PICTURE["wood"], 42, fill=True)
    places, tips = {}, [*map(board.tip, board.COLOURS)]
    for hole, (x, y) in enumerate(centres_for(bottom)):
        name = board.NAMES[hole]
        if bottom in ("Blue", "Coral"):
            places[name[1:]], places[name[0]] = (16.0, y), (x, CENTRES[0][1] + 34)
        elif hole in tips and x == WIDTH / 2:
            places[name] = x + 38, y
        elif hole in tips:
            places[name] = x, y + math.copysign(34, y - HEIGHT / 2)
    for name, place in places.items():
        yield Label(place, name, 16, MUTED)


def _board(scene: Scene, bottom: Seat = "Blue") -> Iterator[Shape]:
    centres, targets = centres_for(bottom), target_owners(scene.position.rules)
    yield from background(bottom)
    for hole, centre in enumerate(centres):
        yield hole_shape(centre, targets.get(hole))
    yield from under_pieces(scene, centres)
    for hole, seat in scene.pieces.items():
        yield from piece_shapes(centres[hole], seat)
    yield from over_pieces(scene, centres)


def hole_shape(centre: Point, target_of: Seat | None) -> Shape:
    return Disc(centre, 7, PICTURE["hole"], target_of and SEAT[target_of])


def piece_shapes(centre: Point, seat: Seat) -> Iterator[Shape]:
    yield Disc(centre, PIECE_RADIUS, PIECE[seat])
    yield Label(centre, seat[0], 20, PIECE_LETTER[seat], bold=True)


def under_pieces(scene: Scene, centres: Sequence[Point]) -> Iterator[Shape]:
    """Yield the better move, the last move, and the selected piece with its destinations."""
    better = [centres[hole] for hole in scene.better]
    if better:
        light, dark = PICTURE["better"], PICTURE["green"]
        yield Path(better, light, 13)
        yield Disc(better[0], 20, light, dark, 1)
        yield Path(_around(better[-1], 15, 4), dark, 3, fill=True)
        yield Path(_around(better[-1], 10, 4), light, 3, fill=True)
    route = [centres[hole] for hole in scene.route]
    if route:
        yield Path(route, _ROUTE, 4)
        yield Disc(route[0], 10, PAPER, _ROUTE, 3)
        for number, centre in enumerate(route[1:-1], 1):
            yield Disc(centre, 11.5, _ROUTE)
            yield Label(centre, str(number), 15, PAPER, bold=True)
        yield Path(_around(route[-1], 19, 8)[1::2], _ROUTE, 9, fill=True)
    if scene.selected is not None:
        yield Disc(centres[scene.selected], 21, INK)
    for hole in scene.destinations:
        yield Disc(centres[hole], 11, _ROUTE)
        yield Label(centres[hole], "+", 18, PAPER, bold=True)


def over_pieces(scene: Scene, centres: Sequence[Point]) -> Iterator[Shape]:
    """Yield the hole at fault, the squatters' outlines, the rings and the arrows."""
    if scene.fault is not None:
        yield Disc(centres[scene.fault], _RING_RADIUS, None, PICTURE["red"], 5)
    for hole in scene.squatters:
        yield Disc(centres[hole], PIECE_RADIUS + 1, None, INK, 3)
    for colour, hole in scene.rings:
        circle = _around(centres[hole], _RING_RADIUS, 42)
        yield from _styled_curve(circle + circle[:1], colour, 3.5)
    for colour, route in scene.arrows:
        curve = [complex(*centres[route[0]])]
        for start, end in pairwise(route):
            bulge = _HOP_BULGE if end in board.HALFWAY[start] else 0
            curve += _leg(curve[-1], complex(*centres[end]), bulge)
        # Drop points from both ends, and more where a piece stands, to keep clear of its letter.
        cut_start, cut_end = (4 if route[end] in scene.pieces else 1 for end in (0, -1))
        yield from _arrow(curve[cut_start:-cut_end], colour)


def _arrow(curve: list[complex], colour: str) -> Iterator[Shape]:
    tip, shaft = curve[-1], curve[: -(_HEAD_LENGTH // _SPACING)] or curve[:1]
    direction = (tip - shaft[-1]) / abs(tip - shaft[-1])
    base, wing = tip - direction * _HEAD_LENGTH, direction * _HEAD_HALF_WIDTH * 1j
    head = _points([tip, base + wing, base - wing])
    yield Path(head, PAPER, 5, fill=True)
    yield from _styled_curve(_points(shaft), colour, 5)
    yield Path(head, PICTURE[COLOURS[colour]], 2, fill=True)


def _leg(start: complex, end: complex, bulge: float) -> list[complex]:
    """Return points along a parabola to `end`, whose middle is `bulge` to one side."""
    chord = end - start
    steps, side = round(abs(chord) / _SPACING), chord / abs(chord) * 1j
    shares = (step / steps for step in range(1, steps + 1))
    return [start + chord * share - side * 4 * bulge * share * (1 - share) for share in shares]


def _styled_curve(points: list[Point], colour: str, width: float) -> Iterator[Shape]:
    """Draw a curve in its colour: green is solid, red dashed, yellow dotted and blue double."""
    ink, whole = PICTURE[COLOURS[colour]], points[:-1:2] + points[-1:]
    yield Path(whole, PAPER, width + (4 if colour == "B" else 2.5))
    if colour == "G":
        yield Path(whole, ink, width)
    elif colour == "R":
        yield from (Path(points[at : at + 4], ink, width) for at in range(0, len(points) - 1, 7))
    elif colour == "Y":
        yield from (Disc(point, width * 0.65, ink) for point in points[::3])
    else:
        yield Path(whole, ink, width + 2)
        yield Path(whole, PAPER, width / 2)


def _around(centre: Point, radius: float, count: int) -> list[Point]:
    """Return evenly spaced points on a circle, starting at its right."""
    return _points(complex(*centre) + radius * 1j ** (4 * step / count) for step in range(count))


def game_picture(
    cursor: Cursor, question: str, bottom: Seat, scene: Scene | None = None
) -> Iterator[Shape]:
    """Yield the board at the cursor, or this scene, with captions and a review's graph."""
    yield from _board(scene or Scene.at(cursor), bottom)
    title, players = captions.title(cursor.verdict), captions.players(cursor.verdict)
    subtitle = players if players != title else ""
    assessment, better = chance_text(cursor), cursor.last and better_move(cursor.last)
    if better:
        assessment = f"{assessment}; better is {better}".removeprefix("; ")
    yield Label((WIDTH / 2, 16 if subtitle else 24), shortened(one_line(title), 48), 18, INK, True)
    yield _caption(37, subtitle)
    yield _caption(HEIGHT - 35, question or captions.last_move_text(cursor))
    yield _caption(HEIGHT - 15, captions.ending_text(cursor) or assessment)
    if any(map(chances_after, cursor.verdict.moves)):
        yield from _graph(advantage_of(cursor.verdict), cursor.made)


def _caption(y: int, text: str) -> Shape:
    return Label((WIDTH / 2, y), shortened(one_line(text), 76), 13, INK)


def _graph(advantage: Advantage, made: int) -> Iterator[Shape]:
    """Yield the graph of who is ahead, which goes to the right of the bottom tip."""
    left, middle, width, half_height = 372, 566, 160, 34
    step = width / (len(advantage.values) - 1)

    def point(number: int, value: float = 0) -> Point:
        return left + number * step, middle - half_height * value

    for number, value in enumerate(advantage.values):
        if value is not None:
            colour = SEAT[advantage.leaders[number]]
            yield Path([point(number), point(number, value)], colour, min(max(step, 1), 4))
    # An axis under moves that were not reviewed would make them look dead even.
    for number, ends in enumerate(pairwise(advantage.values)):
        if None not in ends:
            yield Path([point(number), point(number + 1)], MUTED, 1)
    yield Path([point(made, 1), point(made, -1)], INK, 1)
    yield Label((left + width / 2, middle + half_height + 10), advantage.title, 11, MUTED)


def svg_of_scene(scene: Scene, move: Move | None) -> str:
    state = "The game is over" if scene.position.outcome else f"{scene.position.seat} to move"
    caption = f"{move.seat} {move}" if move else state
    return document([*_board(scene), _caption(HEIGHT - 35, caption)], caption)


def svg_thumbnail(position: Position, move: Move | None, height: int) -> str:
    """Draw the board `height` pixels high, without the captions, which would be too small."""
    shapes = _board(Scene.of_move(position, move))
    return document(shapes, "The board", (WIDTH, 596), top=46, scale=height / 596)


def document(
    shapes: Iterable[Shape],
    title: str,
    size: tuple[int, int] = (WIDTH, HEIGHT),
    paper: str = PAPER,
    top: int = 0,
    scale: float = 1,
) -> str:
    """Write as SVG the part of a drawing that has this size and starts at `top`."""
    width, height = size
    elements = "\n".join(map(element, shapes))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * scale:.0f}" '
        f'height="{height * scale:.0f}" viewBox="0 {top} {width} {height}" role="img" '
        'font-family="system-ui, sans-serif" text-anchor="middle" stroke-linejoin="round" '
        f'stroke-linecap="round">\n<title>{escape(title)}</title>\n'
        f'<rect width="{width}" height="{top + height}" fill="{paper}"/>\n{elements}\n</svg>\n'
    )


def element(shape: Shape) -> str:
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
