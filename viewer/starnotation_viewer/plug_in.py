"""What the viewer adds to the library: its formats, and pictures for notebooks."""

from functools import partial

from starnotation import hooks
from starnotation.formats.table import Format, add_formats

_WRITERS = "starnotation_viewer.writers"
_IMAGES = ("images", "PIL", "font_source_sans_pro")


def plug_in() -> None:
    add_formats(
        Format("html", _WRITERS, writer="Page", endings=("htm",)),
        Format("svg", _WRITERS, writer="Svg", options=("move", "seat")),
        Format("png", _WRITERS, writer="Png", options=("move", "seat"), needs=_IMAGES),
        Format("gif", _WRITERS, writer="Gif", options=("move", "seat"), needs=_IMAGES),
    )
    hooks.picture, hooks.page = partial(_shown, "picture"), partial(_shown, "page")


def _shown(how: str, *what: object) -> str:
    from starnotation_viewer import notebook

    return str(getattr(notebook, how)(*what))
