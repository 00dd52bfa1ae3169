"""A terminal's screen as SVG. Each character is placed, so that any font lines up."""

from collections.abc import Iterator
from html import escape
from itertools import groupby

from rich.color import ColorSystem
from rich.console import Console
from rich.text import Text

DARK, LIGHT = ("#15181d", "#dde1e6"), ("#ffffff", "#1c2026")
_WIDTH, _HEIGHT = 9, 18
# The part of its cell that a block fills: left, top, right, bottom.
_BLOCKS = {"▐": (0.5, 0, 1, 1), "▌": (0, 0, 0.5, 1), "▀": (0, 0, 1, 0.5)} | {
    sign: (0, 1 - eighths / 8, 1, 1) for eighths, sign in enumerate("▁▂▃▄▅▆▇█", 1)
}


def picture_of(
    lines: list[Text], theme: tuple[str, str] = DARK, colours: ColorSystem = ColorSystem.TRUECOLOR
) -> str:
    console, shapes = Console(), []
    for y, line in enumerate(lines):
        cells = []
        for x, sign in enumerate(line.plain):
            style = line.get_style_at_offset(console, x)
            ground, ink = (
                colour.downgrade(colours).get_truecolor().hex
                if colour and not colour.is_default
                else own
                for colour, own in zip((style.bgcolor, style.color), theme, strict=True)
            )
            cells.append((sign, *((ground, ink) if style.reverse else (ink, ground)), style.bold))
        shapes += _line(cells, y + 0.5, theme[0])
    width, height = (lines[0].cell_len + 2) * _WIDTH, (len(lines) + 1) * _HEIGHT
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-size="15" '
        'font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace" '
        'text-anchor="middle" shape-rendering="crispEdges">\n'
        f'<rect width="{width}" height="{height}" rx="8" fill="{theme[0]}"/>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def _line(cells: list[tuple[str, str, str, object]], y: float, background: str) -> Iterator[str]:
    x = 1
    for ground, run in groupby(cells, key=lambda cell: cell[2]):
        length = len([*run])
        if ground != background:
            yield _block(x, y, x + length, y + 1, ground)
        x += length
    for x, (sign, ink, _, is_bold) in enumerate(cells, 1):
        if sign in _BLOCKS:
            left, top, right, bottom = _BLOCKS[sign]
            yield _block(x + left, y + top, x + right, y + bottom, ink)
        elif sign != " ":
            weight = ' font-weight="bold"' if is_bold else ""
            place = f'x="{(x + 0.5) * _WIDTH:g}" y="{(y + 0.78) * _HEIGHT:g}"'
            yield f'<text {place} fill="{ink}"{weight}>{escape(sign)}</text>'


def _block(left: float, top: float, right: float, bottom: float, fill: str) -> str:
    size = f'width="{(right - left) * _WIDTH:g}" height="{(bottom - top) * _HEIGHT:g}"'
    return f'<rect x="{left * _WIDTH:g}" y="{top * _HEIGHT:g}" {size} fill="{fill}"/>'
