"""The three shapes that the SVG writer, Pillow and the web page's script can draw."""

from typing import NamedTuple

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
