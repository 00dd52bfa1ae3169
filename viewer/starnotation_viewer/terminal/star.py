"""A scene as lines of Rich text.

A piece is its colour's initial. Marks differ by shape, so none depends on colour: × is a move's
start, digits its landings, [B] its destination and (C) a piece hopped; >·< is a fault, !C! a
squatter, and + a hole on offer. Empty target holes are rings.
"""

from itertools import groupby, pairwise

from rich.text import Text

from starnotation.rules import board
from starnotation_viewer import palette
from starnotation_viewer.scene import Scene, place_of, target_owners
from starnotation_viewer.terminal.look import Look

_MARGIN = 3
_ROUTE = f"bold {palette.ROUTE}"
_FAULT = f"bold {palette.FAULT}"
_PAST_NINE = "abcdefghijklmnpqrstuvwyz"


class _Canvas:
    def __init__(self, look: Look) -> None:
        self._look = look
        self._rows = [[(" ", "")] * look.width for _ in range(look.height)]

    def put(self, column: int, line: int, signs: str, style: str) -> None:
        for offset, sign in enumerate(self._look.signs(signs)):
            self._rows[line][column + offset] = (sign, style)

    def lines(self) -> list[Text]:
        lines = []
        for row in self._rows:
            runs = groupby(row, key=lambda cell: cell[1])
            lines.append(Text.assemble(*(("".join(c[0] for c in run), s) for s, run in runs)))
        return lines


def cell_of(hole: int, look: Look) -> tuple[int, int]:
    """The column and line at which a hole is drawn."""
    x, row = place_of(hole, look.bottom)
    return _MARGIN + x * look.across, row * look.down


def hole_at(column: int, line: int, look: Look) -> int | None:
    """The hole under a pointer."""
    reach = {(column + offset, line) for offset in range(-look.across + 1, look.across)}
    return next((hole for hole in board.HOLES if cell_of(hole, look) in reach), None)


def draw_board(scene: Scene, look: Look) -> list[Text]:
    canvas = _Canvas(look)
    _draw_labels(canvas, look)
    _draw_legs(canvas, scene, look)
    targets = target_owners(scene.position)
    passed = _passed_holes(scene)
    for hole in board.HOLES:
        column, line = cell_of(hole, look)
        if seat := scene.position.owner(hole):
            if look.colour and look.across > 1 and not look.ascii:
                canvas.put(column - 1, line, "▐ ▌", palette.SEAT[seat])
            canvas.put(column, line, seat[0], look.piece_style(seat))
        elif hole in scene.route:
            canvas.put(column, line, _landing_sign(scene.route.index(hole), look), _ROUTE)
        elif hole in scene.offered:
            canvas.put(column, line, "+", _ROUTE)
        elif hole in passed:
            canvas.put(column, line, _stroke(*(cell_of(h, look) for h in passed[hole])), _ROUTE)
        elif hole in targets:
            canvas.put(column, line, "○", palette.SEAT[targets[hole]])
        else:
            canvas.put(column, line, "·", palette.QUIET)
    for hole, brackets, style in _brackets(scene):
        column, line = cell_of(hole, look)
        if brackets == "[]" and look.colour and (seat := scene.position.owner(hole)):
            style = look.piece_style(seat)  # the piece that moved is the largest
        canvas.put(column - 1, line, brackets[0], style)
        canvas.put(column + 1, line, brackets[1], style)
    return canvas.lines()


def _landing_sign(index: int, look: Look) -> str:
    if index < 10 or look.across > 1:
        return str(index) if index else "×"
    return _PAST_NINE[(index - 10) % len(_PAST_NINE)]


def _brackets(scene: Scene) -> list[tuple[int, str, str]]:
    route = scene.route
    held = [*route[:1]] if route and scene.position.cells[route[0]] else []
    held += [] if scene.chosen is None else [scene.chosen]
    return [
        *((hole, "()", _ROUTE) for hole in scene.hopped),
        *((hole, "!!", _FAULT) for hole in scene.squatters),
        *((hole, "<>", _ROUTE) for hole in held),
        *((hole, "[]", _ROUTE) for hole in route[1:][-1:] if scene.fault is None),
        *((hole, "><", _FAULT) for hole in [scene.fault] if hole is not None),
    ]


def _stroke(start: tuple[int, int], end: tuple[int, int]) -> str:
    if start[1] == end[1]:
        return "─"
    return "╲" if (end[0] > start[0]) == (end[1] > start[1]) else "╱"


def _passed_holes(scene: Scene) -> dict[int, tuple[int, int]]:
    """The holes that a long jump flies over, each with its leg."""
    return {hole: leg for leg in pairwise(scene.route) for hole in board.between(*leg) or ()}


def _draw_legs(canvas: _Canvas, scene: Scene, look: Look) -> None:
    """Join the holes of the route, wherever there is room between them."""
    for start, end in pairwise(scene.route):
        stretch = board.between(start, end)
        if stretch is None:
            continue
        for one, other in pairwise(cell_of(hole, look) for hole in (start, *stretch, end)):
            if one[1] == other[1]:
                length = abs(one[0] - other[0]) - 1
                canvas.put(min(one[0], other[0]) + 1, one[1], "─" * length, _ROUTE)
            elif look.down > 1:
                middle = (one[0] + other[0]) // 2, (one[1] + other[1]) // 2
                canvas.put(*middle, _stroke(one, other), _ROUTE)


def _draw_labels(canvas: _Canvas, look: Look) -> None:
    foot = look.height - 1
    if look.bottom in ("Blue", "Coral"):
        for hole, (x, row) in enumerate(board.COORDINATES):
            column, line = cell_of(hole, look)
            canvas.put(0, line, f"{row + 1:2}", palette.QUIET)
            canvas.put(column, foot, board.FILES[x], palette.QUIET)
        return
    # Turned by a sixth, ranks and files slant: name the first hole of each short row instead.
    firsts: dict[int, tuple[int, int]] = {}
    for hole in board.HOLES:
        column, line = cell_of(hole, look)
        firsts[line] = min(firsts.get(line, (column, hole)), (column, hole))
    for line, (column, hole) in firsts.items():
        if column > len(name := board.NAMES[hole]):
            canvas.put(column - len(name) - 1, line, name, palette.QUIET)
    canvas.put(_MARGIN, foot, f"{look.bottom} at the bottom", palette.QUIET)
