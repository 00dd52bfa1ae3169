"""Write shapes as SVG."""

from collections.abc import Iterable
from html import escape

from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation.rules.board import Seat
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation_viewer import captions
from starnotation_viewer.pictures import drawing
from starnotation_viewer.pictures.shapes import Disc, Label, Shape
from starnotation_viewer.scene import Scene


def svg_of_move(verdict: Verdict, number: int, bottom: Seat, question: str = "") -> str:
    """Draw the position after `number` moves, with the last move's route."""
    cursor = Cursor(verdict, made=number)
    shapes = [*drawing.background(bottom), *drawing.board_shapes(Scene.at(cursor), bottom)]
    shapes += [
        *drawing.captions_at(cursor, question),
        *drawing.graph(drawing.reviewed_advantage(verdict), number),
    ]
    return document(shapes, captions.last_move_text(cursor))


def svg_of_scene(scene: Scene, move: Move | None = None) -> str:
    state = f"{scene.position.seat} to move" if not scene.position.outcome else "The game is over"
    state = f"{move.seat} {move}" if move else state
    board_shapes = drawing.board_shapes(scene)
    return document(
        [*drawing.background(), *board_shapes, *drawing.caption_shapes("", state)], state
    )


def svg_thumbnail(position: Position, move: Move | None, height: int) -> str:
    """Draw the board `height` pixels high, without the captions, which would be too small."""
    shapes = [*drawing.background(), *drawing.board_shapes(Scene.of_move(position, move))]
    area = drawing.BOARD_AREA
    return document(shapes, "The board", (round(height * area.width / area.height), height), area)


def document(
    shapes: Iterable[Shape],
    title: str,
    size: tuple[int, int] = (drawing.WIDTH, drawing.HEIGHT),
    area: drawing.Area | None = None,
    paper: str = drawing.PAPER,
) -> str:
    """Write a picture of this size. With `area`, only that part of the drawing fills it."""
    width, height = size
    area = area or drawing.Area(0, 0, width, height)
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
