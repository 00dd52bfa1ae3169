"""Draw shapes as PNG and GIF. This needs Pillow."""

import io
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from itertools import repeat

from PIL import Image, ImageDraw, ImageFont

from starnotation.checking.cursor import Cursor
from starnotation.formats.export import CannotHold
from starnotation.rules.board import Seat
from starnotation_viewer.palette import PICTURE, SEAT
from starnotation_viewer.pictures.drawing import (
    CENTRES,
    HEIGHT,
    PAPER,
    WIDTH,
    Disc,
    Label,
    Point,
    Shape,
    game_picture,
)
from starnotation_viewer.scene import scenes_in_flight

# Pillow does not anti-alias shapes, so images are drawn large and then halved.
_PNG_SCALE, _GIF_SCALE = 3.0, 1.6
_HOP_MS, _MOVE_MS, _END_MS = 160, 650, 3000
_SYSTEM_FONTS = ("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "msyh.ttc", "Arial Unicode.ttf")
_MAX_GIF_MOVES = 1000  # Every frame is kept in memory until the last one is drawn.


def png(cursor: Cursor, question: str, bottom: Seat) -> bytes:
    data = io.BytesIO()
    _image(game_picture(cursor, question, bottom), _PNG_SCALE).save(data, "PNG")
    return data.getvalue()


def gif(last: Cursor, question: str, bottom: Seat) -> bytes:
    """Animate the game up to `last`, one hop at a time."""
    if last.made > _MAX_GIF_MOVES:
        raise CannotHold(f"a GIF holds up to {_MAX_GIF_MOVES} moves; name its last with --move")
    # One palette for all frames keeps colours from flickering. It comes from the last picture,
    # with a swatch of each colour that only an earlier one may need.
    swatches = map(Disc, CENTRES[::5], repeat(15), [*SEAT.values(), *PICTURE.values()])
    colours = _image([*game_picture(last, question, bottom), *swatches], _GIF_SCALE).quantize()
    frames, durations = [], []
    for cursor in map(last.at, range(last.made + 1)):
        for scene in (*scenes_in_flight(cursor), None):
            image = _image(game_picture(cursor, question, bottom, scene), _GIF_SCALE)
            frames.append(image.quantize(palette=colours, dither=Image.Dither.NONE))
            durations.append(_HOP_MS if scene else _MOVE_MS)
    durations[-1] = _END_MS
    data = io.BytesIO()
    frames[0].save(data, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return data.getvalue()


@cache
def _font(size: int, bold: bool, beyond_ascii: str) -> ImageFont.FreeTypeFont:
    """Return the bundled font, or else the first system font that has all these characters."""
    name = f"SourceSansPro-{'Bold' if bold else 'Regular'}.ttf"
    bundled = str(files("font_source_sans_pro") / "files" / name)
    for name in (bundled, *_SYSTEM_FONTS):
        with suppress(OSError):
            font = ImageFont.truetype(name, size)
            missing = bytes(font.getmask("\uffff"))
            if all(bytes(font.getmask(character)) != missing for character in beyond_ascii):
                return font
    return ImageFont.truetype(bundled, size)


def _image(shapes: Iterable[Shape], scale: float) -> Image.Image:
    image = Image.new("RGB", (round(WIDTH * scale), round(HEIGHT * scale)), PAPER)
    draw = ImageDraw.Draw(image)

    def box(centre: Point, radius: float) -> list[float]:
        return [(at + side * radius) * scale for side in (-1, 1) for at in centre]

    for shape in shapes:
        if isinstance(shape, Disc):
            width = shape.width if shape.outline else 0
            outer = box(shape.centre, shape.radius + width / 2)
            draw.ellipse(outer, shape.fill, shape.outline, round(width * scale))
        elif isinstance(shape, Label):
            x, y = shape.centre
            font = _font(round(shape.size * scale), shape.bold, re.sub("[ -~]", "", shape.text))
            draw.text((x * scale, y * scale), shape.text, shape.colour, font, anchor="mm")
        else:
            points = [(x * scale, y * scale) for x, y in shape.points]
            if shape.fill:
                draw.polygon(points, shape.colour)
                points.append(points[0])
            draw.line(points, shape.colour, round(shape.width * scale))
            for corner in shape.points:
                draw.ellipse(box(corner, shape.width / 2), shape.colour)
    return image.reduce(2)
