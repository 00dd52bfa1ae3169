"""How the board looks in a terminal: its size, colours, character set and rotation.

A grid of terminal cells, each with a character and two halves that are painted separately.

Where the holes and pieces of the terminal's board are drawn.

Draw arrows, rings and the better move on the terminal's board.

These are thin lines, so they stay apart from the last move's trail where they cross it. A key in
the board's empty corners names each mark's colour, for those who cannot tell the colours apart.

Draw a scene as lines of Rich text.

With enough colours the board is a painted star, and a move is a trail across it. Highlights also
differ in shape, so that none depends on colour. × is a move's start, digits are its landings and
[B] is its destination. >·< is the hole where a move is illegal, !C! a squatter, and + a hole that
the selected piece can reach.
"""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise, product

from rich.text import Text

from starnotation.problems.wording import LEFT_TO_RIGHT_MARK, isolated, one_line
from starnotation.record.arrows import COLOURS
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.ruleset import Rules
from starnotation_viewer import palette
from starnotation_viewer.scene import RoutedArrow, Scene, grid_position, target_owners

_ASCII = str.maketrans("·∙○×─╱╲▲←→↑↓…│", ".:ox-/\\^<>^v~|")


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
        """Whether the board has a coloured background, rather than only characters."""
        return self.colour and self.has_256_colours and not self.ascii

    @property
    def margin(self) -> int:
        """The column of the first file."""
        return 2 + self.across if self.is_painted else 3

    @property
    def top(self) -> int:
        """The line of the top rank."""
        return self.down // 2 if self.is_painted else 0

    @property
    def width(self) -> int:
        return 24 * self.across + self.margin + (self.across if self.is_painted else 2)

    @property
    def height(self) -> int:
        return 16 * self.down + 2 + 2 * self.top

    def symbols(self, text: str) -> str:
        """Replace the viewer's own symbols with ASCII ones, if the terminal needs that."""
        return text.translate(_ASCII) if self.ascii else text

    def safe_text(self, text: str, style: str = "") -> Text:
        """Turn text from a record into one line with no control characters or markup."""
        text = one_line(text)
        if self.ascii:
            text = text.replace(LEFT_TO_RIGHT_MARK, "").encode("ascii", "replace").decode()
        return Text(isolated(text), style)

    def fit_width(self, line: Text, width: int) -> Text:
        """Pad or truncate a copy of the line. Rich's own ellipsis has no ASCII form."""
        line, length = line.copy(), line.cell_len
        if length > width > 0:
            line.truncate(width - 1, overflow="crop", pad=True)
            if LEFT_TO_RIGHT_MARK in line.plain:  # The cut may have removed a name's closing mark.
                line.append(LEFT_TO_RIGHT_MARK)
            line.append(self.symbols("…"), palette.MUTED)
        elif length != width:
            line.truncate(max(0, width), overflow="crop", pad=True)
        return line

    def piece_colour(self, seat: str) -> str:
        return (palette.PIECE_ON_WOOD if self.is_painted else palette.PIECE)[seat]

    def piece_style(self, seat: str) -> str:
        if not self.colour:
            return "bold"
        return f"bold {palette.PIECE_LETTER[seat]} on {self.piece_colour(seat)}"


# A character, its style, and the colours of the upper and lower half. "" is the default colour.
Cell = tuple[str, str, str, str]
BLANK: Cell = (" ", "", "", "")


class Canvas:
    def __init__(self, rows: list[list[Cell]]) -> None:
        self.rows = rows

    def copy(self) -> "Canvas":
        return Canvas([row.copy() for row in self.rows])

    def put(self, column: int, line: int, text: str, style: str) -> None:
        row = self.rows[line]
        for at, character in enumerate(text, column):
            row[at] = (character, style, *row[at][2:])

    def paint(self, column: int, half_line: int, colour: str) -> None:
        line, is_lower = divmod(half_line, 2)
        if 0 <= line < len(self.rows) and 0 <= column < len(self.rows[line]):
            character, style, upper, lower = self.rows[line][column]
            halves = (upper, colour) if is_lower else (colour, lower)
            self.rows[line][column] = (character, style, *halves)

    def lines(self) -> list[Text]:
        return [_render_row(tuple(row)).copy() for row in self.rows]


@lru_cache(maxsize=512)
def _render_row(row: tuple[Cell, ...]) -> Text:
    runs = groupby(map(_render_cell, row), key=lambda rendered: rendered[1])
    return Text.assemble(
        *(("".join([character for character, _ in run]), style) for style, run in runs)
    )


@lru_cache(maxsize=1024)
def _render_cell(cell: Cell) -> tuple[str, str]:
    character, style, upper, lower = cell
    if character != " " or upper == lower:
        background = upper or lower
        if background and " on " not in style:
            style = f"{style} on {background}".strip()
        return character, style
    if upper and lower:
        return "▀", f"{upper} on {lower}"
    return ("▀", upper) if upper else ("▄", lower)


# A piece's half-width on each of its half lines, keyed by the number of lines between ranks.
_PIECE_SHAPES = {2: (1, 2, 2, 1), 3: (2, 3, 3, 3, 3, 2)}


@lru_cache(maxsize=16)
def hole_cells(appearance: Appearance) -> list[tuple[int, int]]:
    places = (grid_position(hole, appearance.bottom) for hole in board.HOLES)
    return [
        (appearance.margin + x * appearance.across, appearance.top + row * appearance.down)
        for x, row in places
    ]


def cell_of(hole: int, appearance: Appearance) -> tuple[int, int]:
    """Return the column and line at which a hole is drawn."""
    return hole_cells(appearance)[hole]


def hole_at(column: int, line: int, appearance: Appearance) -> int | None:
    """Return the hole that is drawn at a column and line, if any."""
    for hole, (x, y) in enumerate(hole_cells(appearance)):
        if abs(column - x) < appearance.across and abs(line - y) <= appearance.down // 2:
            return hole
    return None


def disc(hole: int, appearance: Appearance) -> list[tuple[int, int]]:
    """Return the columns and half lines of a piece on a large board."""
    (column, line), shape = cell_of(hole, appearance), _PIECE_SHAPES[appearance.down]
    first = 2 * line + 1 - len(shape) // 2
    return [
        (column + side, half_line)
        for half_line, reach in enumerate(shape, first)
        for side in range(-reach, reach + 1)
    ]


# These go clockwise from the right, in steps of 45 degrees.
_SHAFTS, _HEADS = "→↘↓↙←↖↑↗", "►◢▼◣◄◤▲◥"
_ASCII_SHAFTS, _ASCII_HEADS = "-\\|/-\\|/", ">vvv<^^^"
# The better move's sign, which is also its colour's key in the palette.
_BETTER = "*"
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
# The key goes in the empty corners to the right of the star's top and bottom tips. Each corner is
# this many ranks high, and starts at this file.
_CORNER_RANKS, _CORNER_FILE = 4, 17


class BoardMarks:
    """Call `paint` before the pieces are drawn, and `write` after.

    On a large painted board the lines and rings are painted. On any other they are characters.
    """

    def __init__(self, canvas: Canvas, appearance: Appearance, scene: Scene) -> None:
        self._canvas, self._appearance, self._scene = canvas, appearance, scene
        self._has_painted_lines = appearance.is_painted and appearance.down > 1
        self._chains = _joined(scene.arrows)
        # A review's arrow often shows the better move itself, which is then drawn only once.
        is_drawn = any(route == scene.better for _, route in self._chains)
        self._better = () if is_drawn else scene.better
        self._taken: set[tuple[int, int]] = set()

    def paint(self) -> None:
        if not self._has_painted_lines:
            return
        for colour, hole in self._scene.rings:
            inside = {*disc(hole, self._appearance)}
            beside = {(x + right, y + down) for x, y in inside for right, down in _SIDES}
            for cell in beside - inside:
                self._canvas.paint(*cell, palette.MARK_ON_WOOD[colour])
        for colour, route in ((_BETTER, self._better), *self._chains):
            for start, end in pairwise(route):
                self._paint_line(start, end, palette.MARK_ON_WOOD[colour])

    def write(self, lettered: set[tuple[int, int]]) -> None:
        """Write the signs and the key, but leave the `lettered` cells as they are."""
        self._taken = {*lettered}
        for colour, hole in self._scene.rings:
            self._ring(colour, hole)
        # Arrowheads are placed first, because they matter most and a hole has few free cells.
        for colour, route in self._chains:
            self._put_near(route[-1], route[-2], self._sign(*route[-2:], is_head=True), colour)
        better = self._better
        # Each sign leans towards the next hole of the route, and the last towards the one before.
        for hole, towards in zip(better, better[1:] + better[-2:-1], strict=True):
            self._put_near(hole, towards, _BETTER, _BETTER)
        legs = [(colour, *leg) for colour, route in self._chains for leg in pairwise(route)]
        for colour, start, end in legs:
            self._put_near(start, end, self._sign(start, end), colour)
        if not self._has_painted_lines:
            for colour, start, end in legs:
                self._write_line(start, end, self._sign(start, end), colour)
            for start, end in pairwise(better):
                self._write_line(start, end, self._appearance.symbols("∙"), _BETTER)
        self._write_key()

    def _paint_line(self, start: int, end: int, colour: str) -> None:
        (x, y), (end_x, end_y) = cell_of(start, self._appearance), cell_of(end, self._appearance)
        steps = max(abs(end_x - x), 2 * abs(end_y - y))
        for step in range(steps + 1):
            column = round(x + (end_x - x) * step / steps)
            line = y + (end_y - y) * step / steps
            for half_line in {math.floor(2 * line + 0.5), math.ceil(2 * line + 0.5)}:
                self._canvas.paint(column, half_line, colour)

    def _sign_style(self, colour: str) -> str:
        if self._appearance.is_painted:
            return f"bold {palette.INK} on {palette.MARK_ON_WOOD[colour]}"
        return f"bold {palette.MARK_IN_TEXT[colour]}"

    def _put(self, column: int, line: int, sign: str, style: str) -> bool:
        """Write a sign if its cell is free and on the board, and return whether it was written."""
        is_free = (column, line) not in self._taken and 2 <= column < self._appearance.width
        if is_free:
            self._taken.add((column, line))
            self._canvas.put(column, line, sign, style)
        return is_free

    def _ring(self, colour: str, hole: int) -> None:
        column, line = cell_of(hole, self._appearance)
        if self._appearance.down > 1:
            reach = self._appearance.across
        else:
            is_bracketed = (column - 1, line) in self._taken and self._appearance.across > 1
            reach = 2 if is_bracketed else 1
        for side, brace in ((-reach, "{"), (reach, "}")):
            self._put(column + side, line, brace, self._sign_style(colour))

    def _sign(self, start: int, end: int, *, is_head: bool = False) -> str:
        """Return the shaft or arrowhead that points most nearly from `start` to `end`."""
        (x, y), (end_x, end_y) = cell_of(start, self._appearance), cell_of(end, self._appearance)
        # A rank is 1.7 times as high as a file is wide.
        step = complex(
            (end_x - x) / self._appearance.across, 1.7 * (end_y - y) / self._appearance.down
        )
        signs = (_ASCII_SHAFTS, _ASCII_HEADS) if self._appearance.ascii else (_SHAFTS, _HEADS)
        return signs[is_head][round(cmath.phase(step) / (math.pi / 4)) % 8]

    def _put_near(self, hole: int, towards: int, sign: str, colour: str) -> None:
        """Put a sign in a hole or, if that is taken, beside it, on the side of `towards` first."""
        column, line = cell_of(hole, self._appearance)
        if self._has_painted_lines and (column, line) not in self._taken:
            for cell in product((column - 1, column, column + 1), (2 * line, 2 * line + 1)):
                self._canvas.paint(*cell, palette.MARK_ON_WOOD[colour])
        side = 1 if cell_of(towards, self._appearance)[0] >= column else -1
        offsets = (0, side, -side, 2 * side, -2 * side)[: 2 * self._appearance.across + 1]
        if self._has_painted_lines:  # There is room to keep clear of a piece's letter.
            offsets = (0, 2 * side, -2 * side, side, -side)
        for offset in offsets:
            if self._put(column + offset, line, sign, self._sign_style(colour)):
                return

    def _write_line(self, start: int, end: int, sign: str, colour: str) -> None:
        """Write a line of signs between two holes. It passes behind the pieces."""
        (x, y), (end_x, end_y) = cell_of(start, self._appearance), cell_of(end, self._appearance)
        inks = palette.MARK_INK if self._appearance.is_painted else palette.MARK_IN_TEXT
        steps = max(abs(end_y - y), abs(end_x - x) // 2)
        for step in range(1, steps):
            column = x + round((end_x - x) * step / steps)
            line = y + round((end_y - y) * step / steps)
            self._put(column, line, sign, f"bold {inks[colour]}")

    def _write_key(self) -> None:
        appearance = self._appearance
        # The smallest board has no room for a gap on either side of the sign.
        gap = int(appearance.across > 1)
        column = appearance.margin + _CORNER_FILE * appearance.across + gap
        rows = (_CORNER_RANKS - 1) * appearance.down + 1
        lines = [*range(rows), *range(appearance.height - 1 - rows, appearance.height - 1)]
        entries = [*self._key_entries(is_short=not gap)]
        if len(entries) > len(lines):
            hidden = len(entries) - len(lines) + 1
            entries[-hidden:] = [(_BETTER, "+", f"{hidden} more" if gap else str(hidden))]
        for line, (colour, sign, text) in zip(lines, entries, strict=False):
            self._canvas.put(column, line, appearance.symbols(sign), self._sign_style(colour))
            left = column + 1 + gap
            self._canvas.put(left, line, text[: appearance.width - left], palette.MUTED)

    def _key_entries(self, *, is_short: bool) -> Iterator[tuple[str, str, str]]:
        """Yield the colour, sign and text of each mark."""

        def text(colour: str, *holes: int) -> str:
            names = [board.NAMES[hole] for hole in holes]
            return "".join([colour, *names]) if is_short else f"{COLOURS[colour]} {'-'.join(names)}"

        if self._better:
            yield _BETTER, _BETTER, "better" if is_short else "better move"
        for colour, route in self._chains:
            yield colour, "→", text(colour, route[0], route[-1])
        for colour, hole in self._scene.rings:
            yield colour, "{", text(colour, hole)


def _joined(arrows: tuple[RoutedArrow, ...]) -> list[RoutedArrow]:
    """Join arrows of one colour that follow on from each other, as the hops of a chain do."""
    joined: list[RoutedArrow] = []
    for colour, route in arrows:
        follows_on = joined and (joined[-1].colour, joined[-1].route[-1]) == (colour, route[0])
        if follows_on and joined[-1].route[0] != route[-1]:
            route = joined.pop().route + route[1:]
        joined.append(RoutedArrow(colour, route))
    return joined


# On the narrowest board a landing's label is one character, so letters follow the digits.
_PAST_NINE = "abcdefghijklmnpqrstuvwyz"
# How far the painted board extends beyond the outer holes, in ranks.
_RIM = 0.62


def draw_board(scene: Scene, appearance: Appearance) -> list[Text]:
    canvas = _background(appearance, scene.position.rules).copy()
    mark = f"bold {palette.INK if appearance.is_painted else palette.ROUTE}"
    if appearance.is_painted:
        _paint_highlights(canvas, scene, appearance)
    else:
        _draw_legs(canvas, scene, appearance)
    has_marks = scene.arrows or scene.rings or scene.better
    if marks := BoardMarks(canvas, appearance, scene) if has_marks else None:
        marks.paint()
    for hole in scene.destinations:
        canvas.put(*cell_of(hole, appearance), "+", mark)
    # A landing keeps the trail's colour where an arrow crosses it.
    landing = f"{mark} on {palette.TRAIL}" if appearance.is_painted else mark
    for index, hole in enumerate(scene.route):
        if not scene.position.cells[hole]:
            canvas.put(
                *cell_of(hole, appearance),
                appearance.symbols(_landing_label(index, appearance)),
                landing,
            )
    for hole, cell in enumerate(scene.position.cells):
        if cell:
            _draw_piece(canvas, hole, scene.position.rules.seats[cell - 1], appearance)
    for hole, brackets, is_fault in _brackets(scene, appearance):
        column, line = cell_of(hole, appearance)
        style = f"bold {palette.FAULT}" if is_fault and not appearance.is_painted else mark
        if (
            appearance.colour
            and (seat := scene.position.owner(hole))
            and (appearance.is_painted or not is_fault)
        ):
            # Brackets in the piece's own colours make it look larger than the others.
            style = appearance.piece_style(seat)
        canvas.put(column - 1, line, brackets[0], style)
        canvas.put(column + 1, line, brackets[1], style)
    if marks:
        marks.write(_lettered_cells(scene, appearance))
    return canvas.lines()


def _lettered_cells(scene: Scene, appearance: Appearance) -> set[tuple[int, int]]:
    """Return the cells that hold a piece's letter, a landing's label or a bracket."""
    holes = [hole for hole, cell in enumerate(scene.position.cells) if cell]
    cells = {cell_of(hole, appearance) for hole in (*holes, *scene.route, *scene.destinations)}
    for hole, _, _ in _brackets(scene, appearance):
        column, line = cell_of(hole, appearance)
        cells |= {(column - 1, line), (column + 1, line)}
    return cells


@lru_cache(maxsize=8)
def _background(appearance: Appearance, rules: Rules) -> Canvas:
    canvas = Canvas([[BLANK] * appearance.width for _ in range(appearance.height)])
    targets = target_owners(rules)
    if appearance.is_painted:
        _paint_star(canvas, appearance, targets)
    for hole, (column, line) in enumerate(hole_cells(appearance)):
        if appearance.is_painted:
            canvas.put(column, line, "•" if appearance.down == 1 else "●", palette.HOLE)
        elif hole in targets:
            canvas.put(column, line, appearance.symbols("○"), palette.SEAT[targets[hole]])
        else:
            canvas.put(column, line, appearance.symbols("·"), palette.MUTED)
    _draw_labels(canvas, appearance)
    return canvas


def _paint_star(canvas: Canvas, appearance: Appearance, targets: dict[int, board.Seat]) -> None:
    """Paint the star as two triangles, tinting each target for the seat that is heading there."""
    tints = {}
    for colour in board.COLOURS:
        x, rank = grid_position(tip := board.tip(colour), appearance.bottom)
        if tip in targets:
            projections = _projections(x - 12, rank - 8)
            tints[max(range(6), key=projections.__getitem__)] = palette.TARGET[targets[tip]]
    edge = 4.5 if len(targets) == 10 * len(tints) else 3.5
    for half_line in range(2 * appearance.height - 2):
        # On the smallest board a character fills a whole cell, so both halves need the same colour.
        line = half_line // 2 if appearance.down == 1 else half_line / 2 - 0.25
        row = (line - appearance.top) / appearance.down - 8
        for column in range(2 if appearance.down == 1 else 3, appearance.width):
            projections = _projections((column - appearance.margin) / appearance.across - 12, row)
            furthest = max(projections)
            if min(max(projections[:3]), max(projections[3:])) <= 4 + _RIM and furthest <= 8 + _RIM:
                tint = tints.get(projections.index(furthest)) if furthest > edge else None
                canvas.paint(column, half_line, tint or palette.WOOD)


def _projections(x: float, row: float) -> list[float]:
    """Return how far a point lies from the centre in the direction of each of the six tips."""
    three = [row, (x - row) / 2, -(x + row) / 2]
    return [*three, *(-value for value in three)]


def _paint_highlights(canvas: Canvas, scene: Scene, appearance: Appearance) -> None:
    _paint_trail(canvas, scene.route, appearance, palette.TRAIL)
    if appearance.down > 1:
        # A large piece would hide the trail under it, so the trail is widened there.
        for hopped in scene.hopped:
            for column, half_line in disc(hopped, appearance):
                canvas.paint(column - 1, half_line, palette.TRAIL)
                canvas.paint(column + 1, half_line, palette.TRAIL)
    for hole in (*scene.destinations, scene.selected):
        if hole is not None:
            _paint_trail(canvas, (hole, hole), appearance, palette.TRAIL)
    for hole in (*scene.squatters, scene.fault):
        if hole is not None:
            _paint_trail(canvas, (hole, hole), appearance, palette.FAULT_TRAIL)


def _paint_trail(
    canvas: Canvas, route: tuple[int, ...], appearance: Appearance, colour: str
) -> None:
    for leg in pairwise(route):
        for cell in _trail_cells(*leg, appearance):
            canvas.paint(*cell, colour)


@lru_cache(maxsize=2048)
def _trail_cells(start: int, end: int, appearance: Appearance) -> set[tuple[int, int]]:
    """Return the half cells covered by a band from one hole to another."""
    (x, y), (end_x, end_y) = cell_of(start, appearance), cell_of(end, appearance)
    cells = set()
    if appearance.down == 1:
        steps = abs(end_y - y) or abs(end_x - x) or 1
        for step in range(steps + 1):
            column = x + (end_x - x) * step // steps
            line = y + (end_y - y) * step // steps
            cells |= {(column + side, 2 * line + half) for side in (-1, 0, 1) for half in (0, 1)}
        return cells
    if start == end:
        return {*disc(start, appearance)}
    steps = 2 * max(abs(end_x - x), 2 * abs(end_y - y), 1)
    for step in range(steps + 1):
        column = round(x + (end_x - x) * step / steps)
        half_line = math.floor(2 * (y + (end_y - y) * step / steps) + 0.5)
        halves = range(2 - appearance.down, appearance.down) if y == end_y else (0, 1)
        cells |= {(column + side, half_line + half) for side in range(-2, 3) for half in halves}
    return cells


def _draw_piece(canvas: Canvas, hole: int, seat: board.Seat, appearance: Appearance) -> None:
    column, line = cell_of(hole, appearance)
    if appearance.is_painted and appearance.down > 1:
        for cell in disc(hole, appearance):
            canvas.paint(*cell, appearance.piece_colour(seat))
    elif appearance.colour and appearance.across > 1 and not appearance.ascii:
        canvas.put(column - 1, line, "▐ ▌", appearance.piece_colour(seat))
    canvas.put(column, line, seat[0], appearance.piece_style(seat))


def _landing_label(index: int, appearance: Appearance) -> str:
    if index < 10 or appearance.across > 1:
        return str(index) if index else "×"
    return _PAST_NINE[(index - 10) % len(_PAST_NINE)]


def _brackets(scene: Scene, appearance: Appearance) -> Iterator[tuple[int, str, bool]]:
    """Yield each hole to bracket, its two brackets, and whether they show an error."""
    route = scene.route
    if not appearance.is_painted:
        for hole in scene.hopped:
            yield hole, "()", False
    for hole in scene.squatters:
        yield hole, "!!", True
    if route and scene.position.cells[route[0]]:
        yield route[0], "<>", False
    if scene.selected is not None:
        yield scene.selected, "<>", False
    if scene.fault is not None:
        yield scene.fault, "><", True
    elif len(route) > 1:
        yield route[-1], "[]", False


def _draw_legs(canvas: Canvas, scene: Scene, appearance: Appearance) -> None:
    """On a board that is not painted, draw the route as strokes between the holes."""
    style = f"bold {palette.ROUTE}"
    for start, end in pairwise(scene.route):
        if (stretch := board.between(start, end)) is None:
            continue
        (x, y) = cell_of(start, appearance)
        (end_x, end_y) = cell_of(end, appearance)
        stroke = appearance.symbols(
            "─" if y == end_y else "╲" if (end_x > x) == (end_y > y) else "╱"
        )
        steps = abs(end_y - y) or abs(end_x - x)
        for step in range(1, steps if stretch or steps > 1 else 0):
            column = x + (end_x - x) * step / steps
            line = y + (end_y - y) * step // steps
            canvas.put(round(column), line, stroke, style)


def _draw_labels(canvas: Canvas, appearance: Appearance) -> None:
    foot = appearance.height - 1
    if appearance.bottom in ("Blue", "Coral"):
        for (x, row), (column, line) in zip(board.COORDINATES, hole_cells(appearance), strict=True):
            canvas.put(0, line, f"{row + 1:2}", palette.MUTED)
            canvas.put(column, foot, board.FILES[x], palette.MUTED)
        return
    # On a rotated board the ranks and files slant, so label the first hole of each short row.
    firsts: dict[int, tuple[int, int]] = {}
    for hole, (column, line) in enumerate(hole_cells(appearance)):
        firsts[line] = min(firsts.get(line, (column, hole)), (column, hole))
    gap = appearance.across + 2 if appearance.is_painted else 1
    for line, (column, hole) in firsts.items():
        if column >= len(name := board.NAMES[hole]) + gap:
            canvas.put(column - len(name) - gap, line, name, palette.MUTED)
    canvas.put(appearance.margin, foot, f"{appearance.bottom} at the bottom", palette.MUTED)
