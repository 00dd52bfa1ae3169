"""The parts of the panel beside the board: seats, moves, opening book, hints and graph.

Text that can be clicked has a *place* in its Rich metadata: the `path` and `made` of a cursor.
"""

import math
import textwrap
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from rich.text import Text

from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation.engine.hints import Hint
from starnotation.rules.position import Position
from starnotation_viewer import captions
from starnotation_viewer.palette import MARK, MUTED, ROUTE, SEAT
from starnotation_viewer.review_data import MISTAKE_MARKS, chance_text
from starnotation_viewer.scene import advantage_of
from starnotation_viewer.terminal.board_drawing import Appearance

HINTS_SHOWN = 3
_MAX_TABLE_WIDTH = 44
# The narrowest cell holds `+r10-q11??` and a space. The last cell of a row needs no space.
_MIN_CELL_WIDTH, _MAX_CELL_WIDTH = 11, 26
_MIN_WIDTH_FOR_NUMBERS = 36
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def _link(cursor: Cursor, *parts: str | tuple[str, str]) -> Text:
    return Text.assemble(*parts, meta={"place": (cursor.path, cursor.made)})


def padded(rows: list[Text], height: int) -> list[Text]:
    return rows + [Text()] * (height - len(rows))


def seat_rows(cursor: Cursor, look: Appearance, width: int) -> list[Text]:
    position, tags = cursor.position, cursor.verdict.game.tags
    rules = position.rules
    longest, rows = max(map(len, rules.seats)), []
    for place, seat in enumerate(rules.seats):
        is_to_move = seat == position.seat and not captions.ending_text(cursor)
        count = len(position.pieces(place))
        tail = f" {position.in_target(place):2}/{count:<2} {'<' if is_to_move else ' '}"
        name = Text.assemble(
            (seat[0], look.piece_style(seat)),
            (f" {seat:{longest}} ", SEAT[seat]),
            look.safe_text(tags.get(seat, ""), "bold" if is_to_move else ""),
        )
        rows.append(look.fitted(name, min(width, _MAX_TABLE_WIDTH) - len(tail)) + tail)
    return rows


def move_rows(cursor: Cursor, width: int, height: int) -> list[Text]:
    """Return the visible rows of the move list, centred on the current move."""
    moves, seats = cursor.moves(), len(cursor.position.rules.seats)
    if not moves:
        return []
    margin = len(str(moves[-1].after.round))
    if width >= _MIN_WIDTH_FOR_NUMBERS:
        margin, number_width = max(3, margin + 1), len(str(len(moves))) + 2
        width -= margin + number_width
    else:  # A long round number loses its dot.
        margin, number_width = max(3, margin), 0
        width -= margin - 1
    rows_per_round = math.ceil(seats / max(1, width // _MIN_CELL_WIDTH))
    columns = math.ceil(seats / rows_per_round)  # Spread a round evenly over its rows.
    cell = min(_MAX_CELL_WIDTH, width // columns)

    firsts = [at for at, played in enumerate(moves) if not at or not played.before.place % columns]
    choices = _choice_rows(cursor, margin, min(4, height // 2))
    room = height - len(choices)
    current = max(0, bisect_left(firsts, cursor.number) - 1)
    top = max(0, min(current - room // 2, len(firsts) - room))
    rows: list[Text] = []
    for first, end in pairwise([*firsts, len(moves)][top : top + room + 1]):
        before = moves[first].before
        label = "" if rows and before.place else f"{before.round}."[:margin]
        row = Text.assemble((label.rjust(margin), MUTED), " " * (before.place % columns * cell))
        for index in range(first, end):
            row.append(_move_cell(cursor.at(index + 1), index + 1 == cursor.number, cell))
        if number_width:
            row.pad_right(margin + columns * cell - len(row))
            row.append(f"#{first + 1}".rjust(number_width), MUTED)
        row.rstrip()
        rows.append(row)
        if first == firsts[current]:
            rows += choices
    return rows


def _move_cell(cursor: Cursor, is_current: bool, width: int) -> Text:
    played = cursor.last
    assert played
    prefix = "+" if played.variations else " "
    style = SEAT[played.move.seat] if len(played.before.rules.seats) > 2 else ""
    if cursor.path:
        prefix, style = "│", f"italic {ROUTE}"
    mark = played.mark or ""
    style = MARK.get(mark, style)
    if is_current:
        prefix, style = ">", f"{style} bold reverse".strip()
    star = "*" if captions.has_comment(played) else ""
    label = f"{played.move}{mark}"
    if len(label + star) + 2 > width or width < _MAX_CELL_WIDTH // 2:
        label = captions.move_label(played)
    rest = star if len(label) + 3 <= width else ""
    rest = rest.ljust(width - 1 - len(label))
    return _link(cursor, (prefix, f"bold {ROUTE}"), (label, style), (rest, MUTED))


def _choice_rows(cursor: Cursor, margin: int, max_rows: int) -> list[Text]:
    """List the record's alternatives to the current move, each with the key that leads to it."""
    choices = cursor.choices()
    here = [choice.path for choice in choices].index(cursor.path)
    near = sorted(range(len(choices)), key=lambda index: abs(index - here))[1 : max_rows + 1]
    rows = []
    for index in sorted(near):
        choice = choices[index]
        arrow = "↑" if index < here else "↓"
        label = captions.move_label(choice.last) if choice.last else "..."
        kind = "variation" if choice.path else "main line"
        rows.append(_link(choice, " " * margin, (f"{arrow} {label} ", ROUTE), (kind, MUTED)))
    return rows


def book_rows(moves: Sequence[Mapping[str, Any]], width: int, height: int) -> list[Text]:
    """List the most common moves from this position, with their games and the mover's score."""
    width = min(width, _MAX_TABLE_WIDTH) - 12
    rows = [Text(f"{'Book':{width}} games score" if moves else "Not in the book", MUTED)]
    for move in moves:
        route = move["move"]
        if len(route) > width:
            route = f"{move['route'][0]}-{move['route'][-1]}"
        score = "-" if move["score"] is None else f"{move['score']:.0%}"
        name = route.ljust(width), SEAT[move["seat"]]
        rows.append(Text.assemble(name, f"{move['games']:6}{score:>6}"))
    if len(rows) > height:
        hidden = moves[height - 2 :]
        label, games = f"{len(hidden)} more", sum(move["games"] for move in hidden)
        rows[height - 1 :] = [Text(f"{label:{width}}{games:6}", MUTED)]
    return padded(rows, height)


def hint_rows(
    position: Position, hints: Sequence[Hint], look: Appearance, width: int
) -> list[Text]:
    """List each move with its score and chance, above the line that is expected to follow.

    The number of rows is fixed, so that nothing moves when a search ends.
    """
    reply_rows = min(2, look.down)
    heading = "No hints: game over" if position.outcome else f"Hints for {position.seat}"
    rows = [Text(heading, f"bold {ROUTE}")]
    for rank, hint in enumerate(hints, 1):
        score = f"in {hint.finish}" if hint.finish else f"{hint.score:+.1f}"
        figures = f" {score} {hint.win:4.0%}"
        room = min(width, _MAX_TABLE_WIDTH) - len(figures) - 2
        move = str(hint.move)
        if len(move) > room:
            move = captions.short_move_text(hint.move)
        rows.append(Text.assemble((f"{rank} ", MUTED), (move.ljust(room), "bold"), figures))
        replies = " ".join(map(captions.short_move_text, hint.line[1:]))
        lines = textwrap.wrap(replies, width - 2, break_on_hyphens=False)[:reply_rows]
        rows += padded([Text(f"  {line}", MUTED) for line in lines], reply_rows)
    if not hints and not position.outcome:
        rows.append(Text("  thinking…", MUTED))
    return padded(rows, 1 + HINTS_SHOWN * (1 + reply_rows))


class _Graph:
    """The graph of who is ahead. The first seat is above the middle, and the others are below."""

    def __init__(self, verdict: Verdict, is_ascii: bool, width: int, half_height: int) -> None:
        advantage = advantage_of(verdict)
        self.title = advantage.title
        self.columns_per_move = (width - 1) / max(1, len(verdict.moves))
        numbers = [round(column * len(verdict.moves) / (width - 1)) for column in range(width)]
        # Several moves can share a column. It shows the worst mistake among them.
        self.marks = [""] * width
        for mark in MISTAKE_MARKS:
            for number, played in enumerate(verdict.moves, 1):
                if played.mark == mark:
                    column = round(number * self.columns_per_move)
                    self.marks[column], numbers[column] = mark, number
        self.cursors = [Cursor(verdict, made=number) for number in numbers]
        self.plot = [Text() for _ in range(2 * half_height)]
        for cursor in self.cursors:
            value, colour = advantage.values[cursor.made], SEAT[advantage.leaders[cursor.made]]
            for level, row in enumerate(reversed(self.plot), -half_height):
                sign = " " if value is None else _bar(value * half_height, level, colour, is_ascii)
                row.append(_link(cursor, sign))


def _bar(height: float, level: int, colour: str, is_ascii: bool) -> tuple[str, str]:
    """Return a bar's character and style. `level` 0 is just above the middle, and -1 below."""
    is_above = level >= 0
    overlap = height - level if is_above else level + 1 - height
    filled = round(8 * min(1, overlap))
    if filled <= 0:
        return " " if level else "_", MUTED
    if is_ascii:
        thin = "." if is_above else "'"
        return "#" if filled > 4 else thin, colour
    if is_above or filled == 8:
        return _EIGHTHS[filled], colour
    # Unicode has no partial blocks that hang from the top, so reverse the colours.
    return _EIGHTHS[8 - filled], f"reverse {colour}"


# The latest graph, so that a step does not go through the whole game. A verdict cannot be hashed,
# but the graph's cursors keep it alive, and so its id is not used again.
_latest_graph: dict[object, _Graph] = {}


def graph_rows(cursor: Cursor, look: Appearance, width: int, half_height: int) -> list[Text]:
    key = id(cursor.verdict), look, width, half_height
    if key not in _latest_graph:
        _latest_graph.clear()
        _latest_graph[key] = _Graph(cursor.verdict, look.ascii, width, half_height)
    graph = _latest_graph[key]
    on_main_line = cursor.path[0][0] + 1 if cursor.path else cursor.made
    here = round(on_main_line * graph.columns_per_move)
    axis = Text()
    for column, mark in enumerate(graph.marks):
        sign = "▲" if column == here else {"": "─", "?!": "·"}.get(mark, "?")
        style = MUTED if sign == "─" else f"bold {MARK.get(mark, '')}"
        axis.append(_link(graph.cursors[column], (sign, style)))
    chance = chance_text(cursor)
    return [*graph.plot, axis, Text(chance, "bold") if chance else Text(graph.title, MUTED)]
