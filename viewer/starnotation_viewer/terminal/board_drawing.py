"""Draw a scene as lines of Rich text.

With enough colours the board is a painted star, and a move is a trail across it. Highlights also
differ in shape, so that none depends on colour. × is a move's start, digits are its landings and
[B] is its destination. >·< is the hole where a move is illegal, !C! a squatter, and + a hole that
the selected piece can reach.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from rich.text import Text

from starnotation.rules import board
from starnotation.rules.ruleset import Rules
from starnotation_viewer import palette
from starnotation_viewer.scene import Scene, grid_position, target_owners
from starnotation_viewer.terminal.appearance import Appearance
from starnotation_viewer.terminal.board_geometry import cell_of, disc, hole_cells
from starnotation_viewer.terminal.board_marks import BoardMarks
from starnotation_viewer.terminal.canvas import BLANK, Canvas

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
