"""Turn a scene into simple shapes: the board, its captions and the graph."""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation.problems.printable import one_line
from starnotation.problems.wording import shortened
from starnotation.rules import board
from starnotation_viewer import captions, palette
from starnotation_viewer.advantage import Advantage, advantage_of
from starnotation_viewer.pictures import marks
from starnotation_viewer.pictures.shapes import Disc, Label, Path, Point, Shape
from starnotation_viewer.review_data import better_move, chance_text, chances_after
from starnotation_viewer.scene import Scene, target_owners

WIDTH, HEIGHT = 560, 690
PAPER, INK, MUTED = (palette.PICTURE[name] for name in ("paper", "ink", "muted"))
_PITCH = 38  # The distance between neighbouring holes.
_TOP = 72


class Area(NamedTuple):
    left: int
    top: int
    width: int
    height: int


# The board and its coordinates, without the captions above and below.
BOARD_AREA = Area(0, 46, WIDTH, 596)


def point(x: int, row: int) -> Point:
    return WIDTH / 2 + (x - 12) * _PITCH / 2, _TOP + (16 - row) * _PITCH * math.sqrt(3) / 2


CENTRES = [point(x, row) for x, row in board.COORDINATES]
# The outline of the star: its tips and the notches between them.
STAR = [CENTRES[board.turn(board.NUMBERS[name], n)] for n in range(6) for name in ("m1", "i5")]


def background(bottom: board.Seat = "Blue") -> Iterator[Shape]:
    """Yield the star and its coordinates.

    On a rotated board the files and ranks slant, so only the tips are labelled.
    """
    yield Path(STAR, palette.PICTURE["wood"], 42, fill=True)
    centres = _centres(bottom)
    if bottom in ("Blue", "Coral"):
        places = {name[1:]: (16.0, centres[hole][1]) for name, hole in board.NUMBERS.items()}
        places |= {
            name[0]: (centres[hole][0], CENTRES[0][1] + 34) for name, hole in board.NUMBERS.items()
        }
    else:
        places = {}
        for tip in map(board.tip, board.COLOURS):
            x, y = centres[tip]
            if abs(x - WIDTH / 2) < 1:
                places[board.NAMES[tip]] = (x + 38, y)
            else:
                places[board.NAMES[tip]] = (x, y + math.copysign(34, y - CENTRES[60][1]))
    for name, place in places.items():
        yield Label(place, name, 16, MUTED)


def _centres(bottom: board.Seat) -> list[Point]:
    return [CENTRES[board.turn(hole, -board.COLOURS.index(bottom))] for hole in board.HOLES]


def board_shapes(scene: Scene, bottom: board.Seat = "Blue") -> Iterator[Shape]:
    """Yield the holes, the pieces and the scene's marks."""
    position, centres = scene.position, _centres(bottom)
    targets = target_owners(position.rules)
    for hole, centre in enumerate(centres):
        yield hole_shape(centre, targets.get(hole))
    yield from marks.under_pieces(scene, centres)
    for hole, centre in enumerate(centres):
        if seat := position.owner(hole):
            yield from piece_shapes(centre, seat)
    yield from marks.over_pieces(scene, centres)


def hole_shape(centre: Point, target_of: board.Seat | None) -> Shape:
    return Disc(centre, 7, palette.PICTURE["hole"], palette.SEAT[target_of] if target_of else None)


def piece_shapes(centre: Point, seat: board.Seat) -> Iterator[Shape]:
    yield Disc(centre, marks.PIECE_RADIUS, palette.PIECE[seat])
    yield Label(centre, seat[0], 20, palette.PIECE_LETTER[seat], bold=True)


def caption_shapes(title: str, *lines: str, subtitle: str = "") -> Iterator[Shape]:
    """Yield a title above the board, and up to two lines of text below it."""
    yield Label(
        (WIDTH / 2, 16 if subtitle else 24), shortened(one_line(title), 48), 18, INK, bold=True
    )
    if subtitle:
        yield Label((WIDTH / 2, 37), shortened(one_line(subtitle), 76), 13, INK)
    for index, line in enumerate(lines):
        yield Label((WIDTH / 2, HEIGHT - 35 + 20 * index), shortened(one_line(line), 76), 13, INK)


def captions_at(cursor: Cursor, question: str = "") -> Iterator[Shape]:
    """Yield the game's title, and the last move or else a puzzle's question."""
    title = captions.title(cursor.verdict)
    players = captions.players(cursor.verdict)
    better = better_move(cursor.last) if cursor.last else None
    evaluation = "; ".join(
        filter(None, [chance_text(cursor), f"better is {better}" if better else ""])
    )
    lines = question or captions.last_move_text(cursor), captions.ending_text(cursor) or evaluation
    return caption_shapes(title, *lines, subtitle=players if players != title else "")


def graph(advantage: Advantage | None, made: int) -> Iterator[Shape]:
    """Yield the graph of who is ahead, which goes to the right of the bottom tip."""
    if not advantage:
        return
    left, middle, width, half_height = 372, 566, 160, 34
    step = width / max(1, len(advantage.values) - 1)
    for number, (value, seat) in enumerate(zip(advantage.values, advantage.leaders, strict=True)):
        if value is None:
            continue
        x = left + number * step
        yield Path(
            [(x, middle), (x, middle - half_height * value)],
            palette.SEAT[seat],
            min(max(step, 1), 4),
        )
    # An axis under moves that were not reviewed would make them look dead even.
    numbers = range(len(advantage.values))
    for is_known, run in groupby(numbers, lambda number: advantage.values[number] is not None):
        if is_known and len(known := [*run]) > 1:
            yield Path([(left + known[end] * step, middle) for end in (0, -1)], MUTED, 1)
    yield Path([(left + made * step, middle + side * half_height) for side in (-1, 1)], INK, 1)
    yield Label((left + width / 2, middle + half_height + 10), advantage.title, 11, MUTED)


def reviewed_advantage(verdict: Verdict) -> Advantage | None:
    """Return the graph's data for a reviewed game. Pictures of other games have no graph."""
    return advantage_of(verdict) if any(map(chances_after, verdict.moves)) else None
