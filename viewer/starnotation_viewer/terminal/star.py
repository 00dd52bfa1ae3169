"""A scene as lines of Rich text.

With enough colours the board is a filled star, and a move is a trail across it. Marks also differ
by shape, so none depends on colour: × is a move's start, digits its landings and [B] its
destination; * is the way of a better move, >·< a fault, !C! a squatter, and + a hole on offer.
"""

import math
from functools import lru_cache
from itertools import pairwise

from rich.text import Text

from starnotation.rules import board
from starnotation.rules.ruleset import Rules
from starnotation_viewer import palette
from starnotation_viewer.scene import Scene, place_of, target_owners
from starnotation_viewer.terminal.canvas import BLANK, Canvas
from starnotation_viewer.terminal.look import Look

_PAST_NINE = "abcdefghijklmnpqrstuvwyz"
# How far the wood reaches past the outer holes, in ranks.
_RIM = 0.62
# For each size of board, by its lines to a rank: half the width of a piece in each half line.
_PIECES = {2: (1, 2, 2, 1), 3: (2, 3, 3, 3, 3, 2)}


@lru_cache(maxsize=16)
def _cells(look: Look) -> list[tuple[int, int]]:
    places = (place_of(hole, look.bottom) for hole in board.HOLES)
    return [(look.margin + x * look.across, look.top + row * look.down) for x, row in places]


def cell_of(hole: int, look: Look) -> tuple[int, int]:
    """The column and line at which a hole is drawn."""
    return _cells(look)[hole]


def hole_at(column: int, line: int, look: Look) -> int | None:
    """The hole under a pointer."""
    for hole, (x, y) in enumerate(_cells(look)):
        if abs(column - x) < look.across and abs(line - y) <= look.down // 2:
            return hole
    return None


def draw_board(scene: Scene, look: Look) -> list[Text]:
    canvas = _backdrop(look, scene.position.rules).copy()
    mark = f"bold {palette.INK if look.is_filled else palette.ROUTE}"
    if look.is_filled:
        _paint_trail(canvas, scene.better, look, palette.BETTER_TRAIL)
        _paint_trail(canvas, scene.route, look, palette.TRAIL)
        for hopped in scene.hopped if look.down > 1 else ():
            # A large piece would hide the trail that runs under it.
            for column, half_line in _disc(*cell_of(hopped, look), look):
                canvas.paint(column - 1, half_line, palette.TRAIL)
                canvas.paint(column + 1, half_line, palette.TRAIL)
        for hole in (*scene.offered, scene.chosen):
            _paint_trail(canvas, () if hole is None else (hole, hole), look, palette.TRAIL)
        for hole in (*scene.squatters, scene.fault):
            _paint_trail(canvas, () if hole is None else (hole, hole), look, palette.FAULT_TRAIL)
    else:
        _draw_legs(canvas, scene, look)
    for hole in scene.offered:
        canvas.put(*cell_of(hole, look), "+", mark)
    for hole in scene.better:
        canvas.put(*cell_of(hole, look), "*", mark if look.is_filled else f"bold {palette.BETTER}")
    for index, hole in enumerate(scene.route):
        if not scene.position.cells[hole]:
            canvas.put(*cell_of(hole, look), look.signs(_landing_sign(index, look)), mark)
    for hole, cell in enumerate(scene.position.cells):
        if cell:
            _draw_piece(canvas, hole, scene.position.rules.seats[cell - 1], look)
    for hole, brackets, is_fault in _brackets(scene, look):
        column, line = cell_of(hole, look)
        style = f"bold {palette.FAULT}" if is_fault and not look.is_filled else mark
        if (
            look.colour
            and (seat := scene.position.owner(hole))
            and (look.is_filled or not is_fault)
        ):
            style = look.piece_style(seat)  # so the piece that moved is the largest
        canvas.put(column - 1, line, brackets[0], style)
        canvas.put(column + 1, line, brackets[1], style)
    return canvas.lines()


@lru_cache(maxsize=8)
def _backdrop(look: Look, rules: Rules) -> Canvas:
    canvas = Canvas([[BLANK] * look.width for _ in range(look.height)])
    targets = target_owners(rules)
    if look.is_filled:
        _paint_star(canvas, look, targets)
    for hole, (column, line) in enumerate(_cells(look)):
        if look.is_filled:
            canvas.put(column, line, "•" if look.down == 1 else "●", palette.PIT)
        elif hole in targets:
            canvas.put(column, line, look.signs("○"), palette.SEAT[targets[hole]])
        else:
            canvas.put(column, line, look.signs("·"), palette.QUIET)
    _draw_labels(canvas, look)
    return canvas


def _paint_star(canvas: Canvas, look: Look, targets: dict[int, board.Seat]) -> None:
    """The star is two triangles; a corner takes the tint of the seat that is heading there."""
    tints = {}
    for colour in board.COLOURS:
        x, rank = place_of(tip := board.tip(colour), look.bottom)
        if tip in targets:
            depths = _depths(x - 12, rank - 8)
            tints[max(range(6), key=depths.__getitem__)] = palette.TARGET[targets[tip]]
    edge = 4.5 if len(targets) == 10 * len(tints) else 3.5
    for half_line in range(2 * look.height - 2):
        # On the smallest board a sign fills both halves, so they must agree.
        line = half_line // 2 if look.down == 1 else half_line / 2 - 0.25
        row = (line - look.top) / look.down - 8
        for column in range(2 if look.down == 1 else 3, look.width):
            depths = _depths((column - look.margin) / look.across - 12, row)
            deepest = max(depths)
            if min(max(depths[:3]), max(depths[3:])) <= 4 + _RIM and deepest <= 8 + _RIM:
                tint = tints.get(depths.index(deepest)) if deepest > edge else None
                canvas.paint(column, half_line, tint or palette.WOOD)


def _depths(x: float, row: float) -> list[float]:
    """How far a point is from the middle towards each of the six tips."""
    three = [row, (x - row) / 2, -(x + row) / 2]
    return [*three, *(-depth for depth in three)]


def _paint_trail(canvas: Canvas, route: tuple[int, ...], look: Look, colour: str) -> None:
    for leg in pairwise(route):
        for spot in _leg(*leg, look):
            canvas.paint(*spot, colour)


@lru_cache(maxsize=2048)
def _leg(start: int, end: int, look: Look) -> set[tuple[int, int]]:
    """The half cells of a band from one hole to another."""
    (x, y), (end_x, end_y) = cell_of(start, look), cell_of(end, look)
    spots = set()
    if look.down == 1:
        steps = abs(end_y - y) or abs(end_x - x) or 1
        for step in range(steps + 1):
            column, line = x + (end_x - x) * step // steps, y + (end_y - y) * step // steps
            spots |= {(column + side, 2 * line + half) for side in (-1, 0, 1) for half in (0, 1)}
        return spots
    if start == end:
        return {*_disc(x, y, look)}
    steps = 2 * max(abs(end_x - x), 2 * abs(end_y - y), 1)
    for step in range(steps + 1):
        column = round(x + (end_x - x) * step / steps)
        half_line = math.floor(2 * (y + (end_y - y) * step / steps) + 0.5)
        halves = range(2 - look.down, look.down) if y == end_y else (0, 1)
        spots |= {(column + side, half_line + half) for side in range(-2, 3) for half in halves}
    return spots


def _disc(column: int, line: int, look: Look) -> list[tuple[int, int]]:
    shape = _PIECES[look.down]
    first = 2 * line + 1 - len(shape) // 2
    return [
        (column + side, half_line)
        for half_line, reach in enumerate(shape, first)
        for side in range(-reach, reach + 1)
    ]


def _draw_piece(canvas: Canvas, hole: int, seat: board.Seat, look: Look) -> None:
    column, line = cell_of(hole, look)
    if look.is_filled and look.down > 1:
        for spot in _disc(column, line, look):
            canvas.paint(*spot, look.piece_colour(seat))
    elif look.colour and look.across > 1 and not look.ascii:
        canvas.put(column - 1, line, "▐ ▌", look.piece_colour(seat))
    canvas.put(column, line, seat[0], look.piece_style(seat))


def _landing_sign(index: int, look: Look) -> str:
    if index < 10 or look.across > 1:
        return str(index) if index else "×"
    return _PAST_NINE[(index - 10) % len(_PAST_NINE)]


def _brackets(scene: Scene, look: Look) -> list[tuple[int, str, bool]]:
    route = scene.route
    held = [*route[:1]] if route and scene.position.cells[route[0]] else []
    held += [] if scene.chosen is None else [scene.chosen]
    return [
        *((hole, "()", False) for hole in scene.hopped if not look.is_filled),
        *((hole, "!!", True) for hole in scene.squatters),
        *((hole, "<>", False) for hole in held),
        *((hole, "[]", False) for hole in route[1:][-1:] if scene.fault is None),
        *((hole, "><", True) for hole in [scene.fault] if hole is not None),
    ]


def _draw_legs(canvas: Canvas, scene: Scene, look: Look) -> None:
    """With no ground to paint, strokes join the holes wherever there is room between them."""
    style = f"bold {palette.ROUTE}"
    for start, end in pairwise(scene.route):
        if (stretch := board.between(start, end)) is None:
            continue
        (x, y), (end_x, end_y) = cell_of(start, look), cell_of(end, look)
        stroke = look.signs("─" if y == end_y else "╲" if (end_x > x) == (end_y > y) else "╱")
        steps = abs(end_y - y) or abs(end_x - x)
        for step in range(1, steps if stretch or steps > 1 else 0):
            column, line = x + (end_x - x) * step / steps, y + (end_y - y) * step // steps
            canvas.put(round(column), line, stroke, style)


def _draw_labels(canvas: Canvas, look: Look) -> None:
    foot = look.height - 1
    if look.bottom in ("Blue", "Coral"):
        for (x, row), (column, line) in zip(board.COORDINATES, _cells(look), strict=True):
            canvas.put(0, line, f"{row + 1:2}", palette.QUIET)
            canvas.put(column, foot, board.FILES[x], palette.QUIET)
        return
    # Turned by a sixth, ranks and files slant: name the first hole of each short row instead.
    firsts: dict[int, tuple[int, int]] = {}
    for hole, (column, line) in enumerate(_cells(look)):
        firsts[line] = min(firsts.get(line, (column, hole)), (column, hole))
    gap = look.across + 2 if look.is_filled else 1
    for line, (column, hole) in firsts.items():
        if column >= len(name := board.NAMES[hole]) + gap:
            canvas.put(column - len(name) - gap, line, name, palette.QUIET)
    canvas.put(look.margin, foot, f"{look.bottom} at the bottom", palette.QUIET)
