"""Draw a scene as lines of Rich text.

A *cell* is a column and a line of the terminal, and a *sign* is a character with its style. With
enough colours the board is *painted*: the upper and lower half of each cell get a background, and
a move is a trail across the star. On a *large* board, which is a painted one with lines between
its ranks, pieces, arrows and rings are paint too. Every highlight also has a sign of its own, so
that none depends on colour.

The *marks* are the arrows, the rings and the better move. A key in the board's empty corners
names the colour of each.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby, pairwise
from operator import itemgetter

from rich.text import Text

from starnotation.problems.wording import LEFT_TO_RIGHT_MARK, isolated, one_line
from starnotation.record.arrows import COLOURS
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.ruleset import Rules
from starnotation_viewer import palette
from starnotation_viewer.scene import RoutedArrow, Scene, grid_position, target_owners

Cell = tuple[int, int]
Signs = dict[Cell, tuple[str, str]]
Paint = dict[Cell, str]  # Its keys count half lines, not lines.

_ASCII = str.maketrans("·∙○×─╱╲│←→↑↓↗…►◢▼◣◄◤▲◥", ".:ox-/\\|<>^v/~>vvv<^^^")
# These go clockwise from the right, in steps of 45 degrees.
_STROKES, _SHAFTS, _HEADS = "─╲│╱─╲│╱", "→↘↓↙←↖↑↗", "►◢▼◣◄◤▲◥"
# The better move's sign, which is also its colour's key in the palette.
_BETTER = "*"
# On the narrowest board a landing's label is one character, so letters follow the digits.
_LANDINGS = "×123456789abcdefghijklmnpqrstuvwyz"
# How far the painted star reaches from its centre, in ranks: to its notches, and to its tips.
_NOTCH, _TIP = 4.62, 8.62

# A brush is its half-width on each of its half lines. Some depend on the lines between ranks.
_THIN, _DOT = (0, 0), (1, 1)
_TRAIL = {1: _DOT, 2: (2, 2), 3: (1, 2, 2, 1)}
_PIECE = {1: _DOT, 2: (1, 2, 2, 1), 3: (2, 3, 3, 3, 3, 2)}
_HALO = {1: _DOT, 2: (1, 2, 3, 3, 2, 1), 3: (2, 3, 4, 4, 4, 4, 3, 2)}


@dataclass(frozen=True)
class Appearance:
    """`across` is the number of columns between files, and `down` of lines between ranks."""

    colour: bool = True
    ascii: bool = False
    across: int = 2
    down: int = 1
    bottom: Seat = "Blue"
    has_256_colours: bool = True

    @property
    def is_painted(self) -> bool:
        return self.colour and self.has_256_colours and not self.ascii

    @property
    def is_large(self) -> bool:
        return self.is_painted and self.down > 1

    @property
    def margin(self) -> int:
        """The column of the first file."""
        return 2 + self.across if self.is_painted else 3

    @property
    def top(self) -> int:
        """The line of the top rank."""
        return 1 if self.is_large else 0

    @property
    def width(self) -> int:
        return 26 * self.across + 2 if self.is_painted else 24 * self.across + 5

    @property
    def height(self) -> int:
        return 16 * self.down + 2 + 2 * self.top

    def cell_of(self, hole: int) -> Cell:
        x, row = grid_position(hole, self.bottom)
        return self.margin + x * self.across, self.top + row * self.down

    def hole_at(self, column: int, line: int) -> int | None:
        for hole in board.HOLES:
            x, y = self.cell_of(hole)
            if abs(column - x) < self.across and abs(line - y) <= self.down // 2:
                return hole
        return None

    def safe_text(self, text: str, style: str = "") -> Text:
        """Turn text from a record into one line with no control characters or markup."""
        text = one_line(text)
        if self.ascii:
            text = text.replace(LEFT_TO_RIGHT_MARK, "").encode("ascii", "replace").decode()
        return Text(isolated(text), style)

    def fitted(self, line: Text, width: int) -> Text:
        """Pad or cut a copy of the line, and give the viewer's symbols their ASCII form if due."""
        fitted = line.copy()
        if line.cell_len > width:
            fitted.truncate(width - 1, overflow="crop", pad=True)
            if LEFT_TO_RIGHT_MARK in fitted.plain:  # The cut may have removed a closing mark.
                fitted.append(LEFT_TO_RIGHT_MARK)
            fitted.append("…", palette.MUTED)
        fitted.pad_right(width - fitted.cell_len)
        if self.ascii:
            fitted.plain = fitted.plain.translate(_ASCII)
        return fitted

    def piece_colour(self, seat: str) -> str:
        return (palette.PIECE_ON_WOOD if self.is_painted else palette.PIECE)[seat]

    def piece_style(self, seat: str) -> str:
        return f"bold {palette.PIECE_LETTER[seat]} on {self.piece_colour(seat)}"


def draw_board(scene: Scene, look: Appearance) -> list[Text]:
    paint, signs = _empty_board(look, scene.position.rules)
    routes = _marked_routes(scene)
    if look.is_painted:
        paint = paint | _highlights(scene, routes, look)
    letters = _letters(scene, look)
    _add_marks(letters, scene, routes, look)
    signs = signs | _under_letters(scene, look) | letters
    _add_key(signs, scene, routes, look)
    return [_line(paint, signs, line, look) for line in range(look.height)]


def _line(paint: Paint, signs: Signs, line: int, look: Appearance) -> Text:
    upper, lower = 2 * line, 2 * line + 1
    cells = [
        _on_paint(signs.get((column, line)), paint.get((column, upper)), paint.get((column, lower)))
        for column in range(look.width)
    ]
    return _joined(tuple(cells), look)


@lru_cache(maxsize=256)  # A step leaves most lines of the board as they were.
def _joined(cells: tuple[tuple[str, str], ...], look: Appearance) -> Text:
    text = Text()
    for style, run in groupby(cells, itemgetter(1)):
        text.append("".join(map(itemgetter(0), run)), style)
    return look.fitted(text, look.width)


@cache
def _on_paint(
    sign: tuple[str, str] | None, upper: str | None, lower: str | None
) -> tuple[str, str]:
    """Return the one sign that shows a cell's sign and the paint on its two halves."""
    if sign or upper == lower:
        character, style = sign or (" ", "")
        background = upper or lower
        if background and " on " not in style:
            style = f"{style} on {background}".strip()
        return character, style
    if upper:
        return "▀", f"{upper} on {lower}" if lower else upper
    return "▄", str(lower)


def _write(signs: Signs, cell: Cell, text: str, style: str, shift: int = 0) -> None:
    """Write text that starts `shift` columns to the right of a cell."""
    column, line = cell
    for at, character in enumerate(text, column + shift):
        signs[at, line] = character, style


def _between(start: int, end: int, look: Appearance) -> list[Cell]:
    """Return the columns and half lines on the way from one hole to another, both included."""
    (x, y), (end_x, end_y) = look.cell_of(start), look.cell_of(end)
    right, down = end_x - x, end_y - y
    # A large board has a point for each column or half line, and any other for every second one.
    grain = 1 if look.is_large else 2
    steps = max(abs(right) // grain, 2 * abs(down) // grain, 1)
    return [
        (x + round(right * step / steps), 2 * y + grain * round(2 * down * step / steps / grain))
        for step in range(steps + 1)
    ]


def _direction(start: int, end: int, look: Appearance) -> int:
    """Return the index of the stroke, shaft or head that points most nearly at `end`."""
    (x, y), (end_x, end_y) = grid_position(start, look.bottom), grid_position(end, look.bottom)
    # A rank is 1.7 times as high as a file is wide.
    return round(math.atan2(1.7 * (end_y - y), end_x - x) / math.tau * 8)


@lru_cache(maxsize=8)
def _empty_board(look: Appearance, rules: Rules) -> tuple[Paint, Signs]:
    signs: Signs = {}
    targets = target_owners(rules)
    holes = {look.cell_of(hole): hole for hole in board.HOLES}
    foot = look.height - 1
    is_upright = look.bottom in ("Blue", "Coral")
    for cell, hole in holes.items():
        if look.is_painted:
            signs[cell] = "●" if look.is_large else "•", palette.HOLE
        elif hole in targets:
            signs[cell] = "○", palette.SEAT[targets[hole]]
        else:
            signs[cell] = "·", palette.MUTED
        (column, line), name = cell, board.NAMES[hole]
        room = len(name) + (look.across + 2 if look.is_painted else 1)
        if is_upright:
            _write(signs, (0, line), name[1:].rjust(2), palette.MUTED)
            signs[column, foot] = name[0], palette.MUTED
        elif column >= room and (column - 2 * look.across, line) not in holes:
            # On a turned board the ranks and files slant, so each short row names its first hole.
            _write(signs, cell, name, palette.MUTED, -room)
    if not is_upright:
        _write(signs, (look.margin, foot), f"{look.bottom} at the bottom", palette.MUTED)
    return _star(look, rules) if look.is_painted else {}, signs


def _star(look: Appearance, rules: Rules) -> Paint:
    """Paint the star as two triangles, tinting each target for the seat that is heading there."""
    tints = {}
    for seat in rules.seats:
        reaches = _reaches(*look.cell_of(board.tip(board.opposite(seat))), look)
        tints[reaches.index(max(reaches))] = palette.TARGET[seat]
    target_edge = 4.5 if rules.corner_size == 10 else 3.5
    paint = {}
    for half_line in range(2 * look.height - 2):
        # On a small board a character fills a whole cell, so both halves need the same colour.
        line = half_line / 2 - 0.25 if look.is_large else half_line // 2
        for column in range(2 + look.top, look.width):
            reaches = _reaches(column, line, look)
            furthest = max(reaches)
            if min(max(reaches[:3]), max(reaches[3:])) <= _NOTCH and furthest <= _TIP:
                tint = furthest > target_edge and tints.get(reaches.index(furthest))
                paint[column, half_line] = tint or palette.WOOD
    return paint


def _reaches(column: float, line: float, look: Appearance) -> list[float]:
    """Return how many ranks a point lies from the centre, towards each of the six tips."""
    x, row = (column - look.margin) / look.across - 12, (line - look.top) / look.down - 8
    three = [row, (x - row) / 2, -(x + row) / 2]
    return [*three, *(-value for value in three)]


def _highlights(scene: Scene, routes: list[RoutedArrow], look: Appearance) -> Paint:
    """Paint the last move's trail and the holes that stand out; on a large board, everything."""
    paint: Paint = {}

    def stroke(route: Sequence[int], brush: Sequence[int], colour: str) -> Paint:
        return {
            (column + side, half_line): colour
            for leg in pairwise(route)
            for column, middle in _between(*leg, look)
            for half_line, reach in enumerate(brush, middle + 1 - len(brush) // 2)
            for side in range(-reach, reach + 1)
        }

    def dab(holes: Iterable[int | None], brush: Sequence[int], colour: str) -> None:
        for hole in holes:
            if hole is not None:
                paint.update(stroke((hole, hole), brush, colour))

    piece, halo = _PIECE[look.down], _HALO[look.down]
    paint |= stroke(scene.route, _TRAIL[look.down], palette.TRAIL)
    dab(scene.hopped, halo, palette.TRAIL)  # A large piece would hide the trail under it.
    dab((*scene.destinations, scene.selected), piece, palette.TRAIL)
    dab((*scene.squatters, scene.fault), piece, palette.FAULT_TRAIL)
    if not look.is_large:
        return paint
    for colour, hole in scene.rings:
        ring = stroke((hole, hole), halo, palette.MARK_ON_WOOD[colour])
        inside = stroke((hole, hole), piece, "")
        paint |= {cell: ring[cell] for cell in ring if cell not in inside}
    for colour, route in routes:
        paint |= stroke(route, _THIN, palette.MARK_ON_WOOD[colour])
        dab(route, _DOT, palette.MARK_ON_WOOD[colour])
    for hole, seat in scene.pieces.items():
        dab([hole], piece, look.piece_colour(seat))
    return paint


def _under_letters(scene: Scene, look: Appearance) -> Signs:
    """Return what stands in for paint: the strokes of the last move, and the sides of pieces."""
    signs: Signs = {}
    for leg in pairwise(scene.route):
        if not look.is_painted and board.between(*leg) is not None:
            stroke = _STROKES[_direction(*leg, look)].replace("─", "──")
            left, right = sorted(leg, key=look.cell_of)
            for column, half_line in _between(left, right, look)[:-1]:
                _write(signs, (column, half_line // 2), stroke, f"bold {palette.ROUTE}")
    if look.colour and look.across > 1 and not look.ascii and not look.is_large:
        for hole, seat in scene.pieces.items():
            _write(signs, look.cell_of(hole), "▐ ▌", look.piece_colour(seat), -1)
    return signs


def _letters(scene: Scene, look: Appearance) -> Signs:
    """Return the signs that no mark may cover: pieces, landings, destinations and brackets."""
    signs: Signs = {}
    pieces, route = scene.pieces, scene.route
    ink = f"bold {palette.INK if look.is_painted else palette.ROUTE}"
    # A landing keeps the trail's colour where an arrow crosses it.
    on_trail = f"{ink} on {palette.TRAIL}" if look.is_painted else ink
    for hole in scene.destinations:
        signs[look.cell_of(hole)] = "+", ink
    for index, hole in enumerate(route):
        label = str(index) if index and look.across > 1 else _LANDINGS[index % len(_LANDINGS)]
        if hole not in pieces:
            _write(signs, look.cell_of(hole), label, on_trail)
    for hole, seat in pieces.items():
        signs[look.cell_of(hole)] = seat[0], look.piece_style(seat)

    brackets = {} if look.is_painted else dict.fromkeys(scene.hopped, "()")
    brackets |= dict.fromkeys(scene.squatters, "!!")
    brackets |= {hole: "<>" for hole in pieces if hole in (scene.selected, *route[:1])}
    if scene.fault is not None:
        brackets[scene.fault] = "><"
    elif len(route) > 1:
        brackets[route[-1]] = "[]"
    for hole, pair in brackets.items():
        # Brackets in a piece's own colours make it look larger than the others.
        style = look.piece_style(pieces[hole]) if hole in pieces else ink
        if pair in ("!!", "><") and not look.is_painted:
            style = f"bold {palette.FAULT}"
        for shift, bracket in zip((-1, 1), pair, strict=True):
            _write(signs, look.cell_of(hole), bracket, style, shift)
    return signs


def _marked_routes(scene: Scene) -> list[RoutedArrow]:
    """Return the better move, and the arrows with those of one colour that follow on joined."""
    routes: list[RoutedArrow] = []
    for colour, route in scene.arrows:
        if routes and routes[-1].colour == colour:
            earlier = routes[-1].route
            if earlier[-1] == route[0] and earlier[0] != route[-1]:
                route = routes.pop().route + route[1:]
        routes.append(RoutedArrow(colour, route))
    # A review's arrow often shows the better move itself, which is then drawn only once.
    if scene.better and all(route != scene.better for _, route in routes):
        routes.insert(0, RoutedArrow(_BETTER, scene.better))
    return routes


def _mark_style(colour: str, look: Appearance) -> str:
    if look.is_painted:
        return f"bold {palette.INK} on {palette.MARK_ON_WOOD[colour]}"
    return f"bold {palette.MARK_IN_TEXT[colour]}"


def _add_marks(signs: Signs, scene: Scene, routes: list[RoutedArrow], look: Appearance) -> None:
    """Write the marks' signs in the cells that are still free, those that matter most first."""
    # On a large board there is room to keep clear of a piece's letter.
    nearby = (0, 2, -2, 1, -1) if look.is_large else (0, 1, -1, 2, -2)[: 2 * look.across + 1]

    def put(hole: int, shifts: Iterable[int], side: int, sign: str, colour: str) -> None:
        column, line = look.cell_of(hole)
        for at in (column + side * shift for shift in shifts):
            if (at, line) not in signs and 2 <= at < look.width:
                signs[at, line] = sign, _mark_style(colour, look)
                return

    def put_near(hole: int, towards: int, sign: str, colour: str) -> None:
        side = 1 if look.cell_of(towards)[0] >= look.cell_of(hole)[0] else -1
        put(hole, nearby, side, _BETTER if colour == _BETTER else sign, colour)

    for colour, hole in scene.rings:
        reaches = [look.across] if look.down > 1 else range(1, look.across + 1)
        put(hole, reaches, -1, "{", colour)
        put(hole, reaches, 1, "}", colour)
    for colour, (*_, start, end) in routes:
        put_near(end, start, _HEADS[_direction(start, end, look)], colour)
    shafts = _STROKES if look.ascii else _SHAFTS
    inks = palette.MARK_INK if look.is_painted else palette.MARK_IN_TEXT
    lines: Signs = {}
    for colour, route in routes:
        for start, end in pairwise(route):
            shaft = "∙" if colour == _BETTER else shafts[_direction(start, end, look)]
            put_near(start, end, shaft, colour)
            for column, half_line in _between(start, end, look)[1:-1]:
                lines[column, half_line // 2] = shaft, f"bold {inks[colour]}"
    if not look.is_large:
        signs |= lines | signs  # A line passes behind the other signs.


def _add_key(signs: Signs, scene: Scene, routes: list[RoutedArrow], look: Appearance) -> None:
    """List the marks in the corners to the right of the top and bottom tips, four ranks each."""
    is_short = look.across == 1

    def named(colour: str, *holes: int) -> str:
        names = [board.NAMES[hole] for hole in holes]
        return colour + "".join(names) if is_short else f" {COLOURS[colour]} {'-'.join(names)}"

    entries = [
        (colour, _BETTER, "better" if is_short else " better move")
        if colour == _BETTER
        else (colour, "→", named(colour, route[0], route[-1]))
        for colour, route in routes
    ]
    entries += [(colour, "{", named(colour, hole)) for colour, hole in scene.rings]
    rows, foot = 3 * look.down + 1, look.height - 1
    lines = [*range(rows), *range(foot - rows, foot)]
    hidden = len(entries) - len(lines) + 1
    if hidden > 1:
        entries[-hidden:] = [(_BETTER, "+", str(hidden) if is_short else f" {hidden} more")]
    column = look.margin + 17 * look.across + (0 if is_short else 1)
    for line, (colour, sign, text) in zip(lines, entries, strict=False):
        signs[column, line] = sign, _mark_style(colour, look)
        _write(signs, (column, line), text, palette.MUTED, 1)
