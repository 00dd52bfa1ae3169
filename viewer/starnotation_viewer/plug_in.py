"""What the viewer adds to the library: its formats, and pictures for notebooks."""

from starnotation.formats.table import Format, add_formats
from starnotation.rules.position import Position

_WRITERS = "starnotation_viewer.writers"
_IMAGES = ("images", "PIL", "font_source_sans_pro")


def plug_in() -> None:
    add_formats(
        Format("html", _WRITERS, writer="Page", endings=("htm",)),
        Format("svg", _WRITERS, writer="Svg", options=("move",)),
        Format("png", _WRITERS, writer="Png", options=("move",), needs=_IMAGES),
        Format("gif", _WRITERS, writer="Gif", options=("move",), needs=_IMAGES),
    )
    Position.picture = _picture


def _picture(position: Position) -> str:
    from starnotation_viewer.pictures.svg import svg_of_position

    return svg_of_position(position)
