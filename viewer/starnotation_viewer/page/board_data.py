"""The board's shapes as JSON. The page draws the same shapes as the pictures do."""

from collections.abc import Iterable
from functools import lru_cache

from starnotation.formats.json.writer import Json
from starnotation.record.arrows import COLOURS
from starnotation.rules import board
from starnotation.rules.position import Position
from starnotation_viewer import palette
from starnotation_viewer.pictures import drawing, marks
from starnotation_viewer.pictures.shapes import Disc, Label, Point, Shape
from starnotation_viewer.scene import Scene

_ORIGIN = (0.0, 0.0)
_PALETTE_NAMES = {colour: name for name, colour in palette.PICTURE.items()}


def board_json() -> Json:
    """Return the shapes that all games share.

    The shapes of a hole, a piece and a selection are centred on (0, 0), for the page to place.
    """
    position, origins = Position.start(), [_ORIGIN]
    selected, destination = Scene(position, selected=0), Scene(position, destinations=(0,))
    return {
        "centres": [_rounded(centre) for centre in drawing.CENTRES],
        "names": board.NAMES,
        "background": _shapes(drawing.background("Blue")),
        "flippedBackground": _shapes(drawing.background("Coral")),
        "hole": _shapes([drawing.hole_shape(_ORIGIN, None)]),
        "targets": {seat: _shapes([drawing.hole_shape(_ORIGIN, seat)]) for seat in board.COLOURS},
        "pieces": {seat: _shapes(drawing.piece_shapes(_ORIGIN, seat)) for seat in board.COLOURS},
        "selected": _shapes(marks.under_pieces(selected, origins)),
        "destination": _shapes(marks.under_pieces(destination, origins)),
    }


def marks_json(scene: Scene) -> Json:
    """Return a scene's marks. `drawings` describes its arrows and rings to a screen reader."""
    drawings = [
        f"{COLOURS[colour]} arrow {'-'.join(board.NAMES[hole] for hole in route)}"
        for colour, route in scene.arrows
    ]
    drawings += [f"{COLOURS[colour]} ring {board.NAMES[hole]}" for colour, hole in scene.rings]
    return {
        "route": scene.route,
        "under": _shapes(marks.under_pieces(scene, drawing.CENTRES)),
        "over": _shapes(marks.over_pieces(scene, drawing.CENTRES)),
        "drawings": ", ".join(drawings),
    }


def _shapes(shapes: Iterable[Shape]) -> list[list[object]]:
    return [*map(_shape, shapes)]


def _shape(shape: Shape) -> list[object]:
    """Return a shape's kind and then its fields. A colour that follows the theme is named."""
    if isinstance(shape, Disc):
        colours = _colour(shape.fill), _colour(shape.outline)
        return ["disc", _rounded(shape.centre), shape.radius, *colours, shape.width]
    if isinstance(shape, Label):
        colour = _colour(shape.colour)
        return ["label", _rounded(shape.centre), shape.text, shape.size, colour, shape.bold]
    return ["path", [*map(_rounded, shape.points)], _colour(shape.colour), shape.width, shape.fill]


def _colour(colour: str | None) -> str | None:
    """Give a palette colour by its name, so that the page can use its light or its dark form."""
    return _PALETTE_NAMES.get(colour or "", colour)


@lru_cache(maxsize=4096)  # The marks of moves use the same few points again and again.
def _rounded(point: Point) -> Point:
    return round(point[0], 1), round(point[1], 1)
