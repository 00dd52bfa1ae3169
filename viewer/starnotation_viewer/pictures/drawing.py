"""A scene as plain shapes, which SVG and Pillow both draw."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from starnotation.checking.cursor import Cursor
from starnotation.problems.printable import one_line
from starnotation.problems.wording import shortened
from starnotation.rules import board
from starnotation_viewer import captions, palette
from starnotation_viewer.scene import Scene, target_owners

WIDTH, HEIGHT = 560, 690
PAPER, INK, WOOD, PIT = "#fbf9f4", "#23272e", "#ece3d0", "#cfc3a8"
_PITCH = 38
_TOP = 72
ROUTE = "#0b6e6e"

Point = tuple[float, float]


class Disc(NamedTuple):
    centre: Point
    radius: float
    fill: str | None
    outline: str | None = None
    width: float = 2


class Path(NamedTuple):
    """Lines through the points; with a `fill`, a closed shape."""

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


def point(x: int, row: int) -> Point:
    return WIDTH / 2 + (x - 12) * _PITCH / 2, _TOP + (16 - row) * _PITCH * math.sqrt(3) / 2


CENTRES = [point(x, row) for x, row in board.COORDINATES]
# The tips, and the notches between them.
STAR = [CENTRES[board.turn(board.NUMBERS[name], n)] for n in range(6) for name in ("m1", "i5")]


def backdrop() -> Iterator[Shape]:
    """The star, with its files and ranks."""
    yield Path(STAR, WOOD, 42, fill=True)
    for row in range(17):
        yield Label((16, point(0, row)[1]), str(row + 1), 12, palette.QUIET)
    for x, file in enumerate(board.FILES):
        yield Label((point(x, 0)[0], point(x, 0)[1] + 34), file, 12, palette.QUIET)


def figures(scene: Scene) -> Iterator[Shape]:
    """The holes, the pieces and the marks."""
    position, route, targets = scene.position, scene.route, target_owners(scene.position)
    for hole, centre in enumerate(CENTRES):
        yield Disc(centre, 7, PIT, palette.SEAT.get(targets.get(hole, "")))
    for leg in pairwise(route):
        yield Path([CENTRES[hole] for hole in leg], ROUTE, 4)
    for index, hole in enumerate(route[:-1]):
        yield Disc(CENTRES[hole], 10, ROUTE if index else PAPER, ROUTE, 3)
        if index:
            yield Label(CENTRES[hole], str(index), 12, PAPER, bold=True)
    for hole, centre in enumerate(CENTRES):
        if seat := position.owner(hole):
            yield Disc(centre, 14, palette.SEAT[seat])
            yield Label(centre, seat[0], 14, palette.ON_SEAT[seat], bold=True)
    for hole in route[-1:]:
        yield Disc(CENTRES[hole], 17, None, ROUTE, 4)
    for hole in scene.squatters:
        yield Disc(CENTRES[hole], 16, None, INK, 3)


def words(title: str, *lines: str) -> Iterator[Shape]:
    """A title above the board, and up to two lines below it."""
    yield Label((WIDTH / 2, 24), shortened(one_line(title), 48), 18, INK, bold=True)
    for index, line in enumerate(lines):
        yield Label((WIDTH / 2, HEIGHT - 35 + 20 * index), shortened(one_line(line), 76), 13, INK)


def words_at(cursor: Cursor) -> Iterator[Shape]:
    lines = captions.last_move_words(cursor), captions.ending_words(cursor)
    return words(captions.title(cursor.verdict), *lines)
