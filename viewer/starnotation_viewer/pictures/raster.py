"""Draw shapes as PNG and GIF. This needs Pillow."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files
from itertools import chain

from PIL import Image, ImageColor, ImageDraw, ImageFont

from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation.formats.export import CannotHold
from starnotation.rules.board import Seat
from starnotation_viewer import palette
from starnotation_viewer.pictures import drawing
from starnotation_viewer.pictures.drawing import Disc, Label, Point, Shape
from starnotation_viewer.scene import Advantage, Scene

# Pillow does not anti-alias shapes, so images are drawn large and then halved.
_PNG_SCALE, _GIF_SCALE = 3.0, 1.6
_HOP_MS, _MOVE_MS, _END_MS = 160, 650, 3000
_SYSTEM_FONTS = ("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "msyh.ttc", "Arial Unicode.ttf")
_MAX_GIF_MOVES = 1000  # Every frame is kept in memory until the last one is drawn.


def png_of_move(verdict: Verdict, number: int, bottom: Seat, question: str = "") -> bytes:
    cursor = Cursor(verdict, made=number)
    advantage = drawing.reviewed_advantage(verdict)
    data = io.BytesIO()
    picture = _picture(Scene.at(cursor), cursor, advantage, bottom, _PNG_SCALE, question)
    picture.save(data, "PNG")
    return data.getvalue()


def gif_of_game(verdict: Verdict, last: int, bottom: Seat, question: str = "") -> bytes:
    """Animate the game up to move `last`, one hop at a time."""
    if last > _MAX_GIF_MOVES:
        raise CannotHold(f"a GIF holds up to {_MAX_GIF_MOVES} moves; name its last with --move")
    frames, colours = list(_frames(verdict, last)), _gif_colours()
    advantage = drawing.reviewed_advantage(verdict)
    first, *rest = (
        _picture(scene, cursor, advantage, bottom, _GIF_SCALE, question).quantize(
            palette=colours, dither=Image.Dither.NONE
        )
        for scene, cursor, _ in frames
    )
    durations = [milliseconds for _, _, milliseconds in frames[:-1]] + [_END_MS]
    data = io.BytesIO()
    first.save(data, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return data.getvalue()


def _frames(verdict: Verdict, last: int) -> Iterator[tuple[Scene, Cursor, int]]:
    for cursor in (Cursor(verdict, made=made) for made in range(last + 1)):
        if played := cursor.last:
            for hops in range(1, len(played.move.numbers) - 1):
                yield Scene.mid_chain(played, hops), cursor, _HOP_MS
        yield Scene.at(cursor), cursor, _MOVE_MS


def _gif_colours() -> Image.Image:
    """Build one palette for all frames, so that colours do not flicker.

    It blends each foreground colour with each background, for anti-aliased edges.
    """
    backgrounds = [palette.PICTURE[name] for name in ("paper", "wood", "hole")]
    inks = [*palette.SEAT.values(), *palette.PIECE.values(), *palette.PICTURE.values()]
    pairs = [(background_colour, ink) for background_colour in backgrounds for ink in inks]
    pairs += [(palette.PIECE[seat], letter) for seat, letter in palette.PIECE_LETTER.items()]
    blends = dict.fromkeys(
        tuple(
            round(first + (second - first) * step / 3)
            for first, second in zip(*map(ImageColor.getrgb, pair), strict=True)
        )
        for pair in pairs
        for step in range(4)
    )
    colours = Image.new("P", (1, 1))
    colours.putpalette([*chain.from_iterable(blends)])
    return colours


def _picture(
    scene: Scene,
    cursor: Cursor,
    advantage: Advantage | None,
    bottom: Seat,
    scale: float,
    question: str,
) -> Image.Image:
    image = _background(bottom, scale).copy()
    graph = drawing.graph(advantage, cursor.made)
    captions = drawing.captions_at(cursor, question)
    _draw(image, chain(drawing.board_shapes(scene, bottom), captions, graph), scale)
    return image.reduce(2)


@cache
def _background(bottom: Seat, scale: float) -> Image.Image:
    size = round(drawing.WIDTH * scale), round(drawing.HEIGHT * scale)
    image = Image.new("RGB", size, drawing.PAPER)
    _draw(image, drawing.background(bottom), scale)
    return image


@cache
def _font(size: int, bold: bool, text: str) -> ImageFont.FreeTypeFont:
    """Return the bundled font, or a system font if the bundled one lacks a glyph of `text`."""
    name = f"SourceSansPro-{'Bold' if bold else 'Regular'}.ttf"
    bundled = ImageFont.truetype(str(files("font_source_sans_pro") / "files" / name), size)
    if _has_glyphs(bundled, text):
        return bundled
    for name in _SYSTEM_FONTS:
        with suppress(OSError):
            if _has_glyphs(font := ImageFont.truetype(name, size), text):
                return font
    return bundled


def _has_glyphs(font: ImageFont.FreeTypeFont, text: str) -> bool:
    missing_glyph = bytes(font.getmask("\uffff"))
    return all(
        character.isascii() or bytes(font.getmask(character)) != missing_glyph for character in text
    )


def _draw(image: Image.Image, shapes: Iterable[Shape], scale: float) -> None:
    draw = ImageDraw.Draw(image)

    def box(centre: Point, radius: float) -> list[float]:
        return [(at + side * radius) * scale for side in (-1, 1) for at in centre]

    for shape in shapes:
        if isinstance(shape, Disc):
            width = shape.width if shape.outline else 0
            outer = box(shape.centre, shape.radius + width / 2)
            draw.ellipse(outer, shape.fill, shape.outline, round(width * scale))
        elif isinstance(shape, Label):
            x, y = box(shape.centre, 0)[:2]
            font = _font(
                round(shape.size * scale), shape.bold, "" if shape.text.isascii() else shape.text
            )
            draw.text((x, y), shape.text, shape.colour, font, anchor="mm")
        else:
            points = [(x * scale, y * scale) for x, y in shape.points]
            if shape.fill:
                draw.polygon(points, shape.colour)
                points.append(points[0])
            draw.line(points, shape.colour, round(shape.width * scale))
            for corner in shape.points:
                draw.ellipse(box(corner, shape.width / 2), shape.colour)
