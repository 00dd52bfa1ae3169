"""The side panel: the seats, the move list and the opening book.

Rows are laid out here because each is a click target, and because rendering the move list as a Rich
table takes longer than drawing all the rest of the screen.

The graph of who is ahead. The first seat is above the middle line and the others are below.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from rich.text import Text

from starnotation.checking.cursor import Cursor
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation_viewer import captions, palette
from starnotation_viewer.review_data import MISTAKE_MARKS, chance_text
from starnotation_viewer.scene import advantage_of
from starnotation_viewer.terminal.board_drawing import Appearance

_MIN_MARGIN = 3
# The narrowest cell holds `+r10-q11??` and a space. The last cell of a row needs no space.
_MIN_CELL_WIDTH, _MAX_CELL_WIDTH = 11, 26
_MIN_WIDTH_FOR_NUMBERS = 36


class Row(NamedTuple):
    """A line of the panel. `cursor_at` returns where a click on a column leads, if anywhere."""

    text: Text
    cursor_at: Callable[[int], Cursor | None] = lambda _: None


def seat_rows(cursor: Cursor, appearance: Appearance, width: int) -> list[Row]:
    position, tags = cursor.position, cursor.verdict.game.tags
    rules = position.rules
    is_over = bool(captions.ending_text(cursor))
    longest, rows = max(map(len, rules.seats)), []
    for place, seat in enumerate(rules.seats):
        is_to_move = seat == position.seat and not is_over
        tail = f" {position.in_target(place):2}/{rules.pieces} {'<' if is_to_move else ' '}"
        name = Text.assemble((seat[0], appearance.piece_style(seat)), " ")
        name.append(seat.ljust(longest + 1), palette.SEAT[seat])
        name.append(appearance.safe_text(tags.get(seat, ""), "bold" if is_to_move else ""))
        rows.append(Row(appearance.fit_width(name, min(width, 44) - len(tail)).append(tail)))
    return rows


def move_rows(cursor: Cursor, appearance: Appearance, width: int, height: int) -> list[Row]:
    """Return the visible rows of the move list, centred on the current move."""
    moves, start = cursor.moves(), cursor.verdict.start
    assert start
    if not moves:
        return []
    seats = len(start.rules.seats)
    last_round = (start.played + len(moves)) // seats + 1
    is_wide = width >= _MIN_WIDTH_FOR_NUMBERS
    # In a narrow panel a long round number loses its dot.
    margin = max(_MIN_MARGIN, len(str(last_round)) + is_wide)
    number_width = len(str(len(moves))) + 2 if is_wide else 0
    width += -number_width if is_wide else 1
    columns = max(1, min(seats, (width - margin) // _MIN_CELL_WIDTH))
    rows_per_round = math.ceil(seats / columns)
    columns = math.ceil(seats / rows_per_round)  # Spread a round evenly over its rows.
    cell = min(_MAX_CELL_WIDTH, (width - margin) // columns)

    def row_of(index: int) -> int:
        rounds, place = divmod(start.played + index, seats)
        return rounds * rows_per_round + place // columns

    choices = _choice_rows(cursor, appearance, margin, min(4, height // 2))
    room, current = height - len(choices), row_of(max(0, cursor.number - 1))
    last = row_of(max(0, len(moves) - 1))
    top = max(row_of(0), min(current - room // 2, last - room + 1))
    rows = []
    for row in range(top, min(last + 1, top + room)):
        rounds, part = divmod(row, rows_per_round)
        label = f"{rounds + 1}."[:margin] if part == 0 or row == top else ""
        first = rounds * seats + part * columns - start.played
        text = Text.assemble((label.rjust(margin), palette.MUTED))
        for place in range(part * columns, min(seats, (part + 1) * columns)):
            index = rounds * seats + place - start.played
            if 0 <= index < len(moves):
                text.append(_move_cell(moves[index], index, cursor, appearance, cell))
            else:
                text.append(" " * cell)
        if number_width:
            text.pad_right(margin + columns * cell - len(text))
            text.append(f"#{max(0, first) + 1}".rjust(number_width), palette.MUTED)
        text.rstrip()
        numbers = range(first + 1, min(first + columns, len(moves)) + 1)
        rows.append(Row(text, partial(_move_at, cursor, numbers, margin, cell)))
        if row == current:
            rows += choices
    return rows


def book_rows(moves: Sequence[Mapping[str, Any]], width: int, height: int) -> list[Row]:
    """List the most common moves from this position, with their games and the mover's score."""
    width = min(width, 44) - 12
    hidden = moves[height - 2 :] if len(moves) >= height else []
    lines = [Text(f"{'Book':{width}} games score" if moves else "Not in the book", palette.MUTED)]
    for move in moves[: len(moves) - len(hidden)]:
        route = move["move"]
        if len(route) > width:
            route = f"{move['route'][0]}-{move['route'][-1]}"
        score = "-" if move["score"] is None else f"{move['score']:.0%}"
        name = (f"{route:{width}}", palette.SEAT[move["seat"]])
        lines.append(Text.assemble(name, f"{move['games']:6}{score:>6}"))
    if hidden:
        label, games = f"{len(hidden)} more", sum(move["games"] for move in hidden)
        lines.append(Text(f"{label:{width}}{games:6}", palette.MUTED))
    return [*map(Row, lines), *[Row(Text())] * (height - len(lines))]


def _move_at(cursor: Cursor, numbers: range, margin: int, cell: int, column: int) -> Cursor | None:
    number = numbers.start + (column - margin) // cell
    return cursor.at(number) if number in numbers and number > 0 else None


def _same_cursor(cursor: Cursor, _: int) -> Cursor:
    return cursor


def _move_cell(
    played: PlayedMove, index: int, cursor: Cursor, appearance: Appearance, width: int
) -> Text:
    is_current, mark = index == cursor.number - 1, played.mark or ""
    is_in_variation = bool(cursor.path) and index >= cursor.path[0][0]
    style = palette.SEAT[played.move.seat] if len(played.before.rules.seats) > 2 else ""
    style = palette.MARK.get(mark) or (f"italic {palette.ROUTE}" if is_in_variation else style)
    if is_current:
        prefix = ">"
    elif is_in_variation:
        prefix = appearance.symbols("│")
    else:
        prefix = "+" if played.variations else " "
    has_comment = captions.has_comment(played)
    label = f"{played.move}{mark}"
    if len(label) + 2 + has_comment > width or width < _MAX_CELL_WIDTH // 2:
        label = captions.short_move_text(played.move) + mark
    cell = Text.assemble(
        (prefix, f"bold {palette.ROUTE}"),
        (label, f"{style} bold reverse".strip() if is_current else style),
        ("*" if has_comment and len(label) + 3 <= width else "", palette.MUTED),
    )
    cell.truncate(width, overflow="crop", pad=True)
    return cell


def _choice_rows(cursor: Cursor, appearance: Appearance, margin: int, max_rows: int) -> list[Row]:
    """List the record's alternatives to the current move, each with the key that leads to it."""
    choices = cursor.choices()
    here = [choice.path for choice in choices].index(cursor.path)
    near = sorted(range(len(choices)), key=lambda index: abs(index - here))[1 : max_rows + 1]
    rows = []
    for index in sorted(near):
        choice = choices[index]
        label = (
            captions.short_move_text(choice.last.move) + (choice.last.mark or "")
            if choice.last
            else "..."
        )
        kind = "variation" if choice.path else "main line"
        arrow = appearance.symbols("↑" if index < here else "↓")
        text = Text.assemble(
            " " * margin, (f"{arrow} {label} ", palette.ROUTE), (kind, palette.MUTED)
        )
        rows.append(Row(text, partial(_same_cursor, choice)))
    return rows


_EIGHTHS = " ▁▂▃▄▅▆▇█"


class Graph:
    """The plot is computed once for a game and size, so a step costs the same at any move."""

    def __init__(
        self, verdict: Verdict, appearance: Appearance, width: int, half_height: int
    ) -> None:
        self.verdict, self.cache_key = verdict, (appearance, width, half_height)
        self._appearance = appearance
        self._width, self._half_height = width, half_height
        self._move_count = len(verdict.moves)
        advantage = advantage_of(verdict)
        self._title = advantage.title
        self._numbers = [round(column * self._move_count / (width - 1)) for column in range(width)]
        # Several moves can share a column. It shows the worst mistake among them, so none is
        # hidden.
        self._marks: dict[int, str] = {}
        for mark in MISTAKE_MARKS:
            for number, played in enumerate(verdict.moves, 1):
                if played.mark == mark:
                    self._marks[self._column(number)] = mark
                    self._numbers[self._column(number)] = number
        bars = [(advantage.values[n], advantage.leaders[n]) for n in self._numbers]
        self._plot = [
            Text.assemble(*(self._cell(value, seat, level) for value, seat in bars))
            for level in range(half_height - 1, -half_height - 1, -1)
        ]

    def _column(self, number: int) -> int:
        return round(number * (self._width - 1) / max(1, self._move_count))

    def _cell(self, value: float | None, seat: str, level: int) -> tuple[str, str]:
        """Return a bar's character and style. `level` 0 is just above the middle, and -1 below."""
        if value is None:
            return " ", ""
        height = value * self._half_height
        overlap = height - level if level >= 0 else level + 1 - height
        filled = round(8 * min(1, max(0, overlap)))
        colour = palette.SEAT[seat]
        if not filled:
            return ("_" if level == 0 else " "), palette.MUTED
        if self._appearance.ascii:
            thin = "." if level >= 0 else "'"
            return "#" if filled > 4 else thin, colour
        if level >= 0 or filled == 8:
            return _EIGHTHS[filled], colour
        # Unicode has no partial blocks that hang from the top, so reverse the colours.
        return _EIGHTHS[8 - filled], f"reverse {colour}"

    def rows(self, cursor: Cursor) -> list[Row]:
        here = self._column(cursor.path[0][0] + 1 if cursor.path else cursor.made)
        axis = Text()
        for column in range(self._width):
            mark = self._marks.get(column)
            if column == here:
                axis.append(
                    self._appearance.symbols("▲"), f"bold {palette.MARK.get(mark or '', '')}"
                )
            elif mark:
                axis.append(
                    self._appearance.symbols("·") if mark == "?!" else "?",
                    f"bold {palette.MARK[mark]}",
                )
            else:
                axis.append(self._appearance.symbols("─"), palette.MUTED)
        text = chance_text(cursor)
        caption = Text(text, "bold") if text else Text(self._title, palette.MUTED)
        return [*(Row(line, self._cursor_at) for line in (*self._plot, axis)), Row(caption)]

    def _cursor_at(self, column: int) -> Cursor | None:
        if not 0 <= column < self._width:
            return None
        return Cursor(self.verdict, made=self._numbers[column])


_cache: list[Graph] = []


def cached_graph(verdict: Verdict, appearance: Appearance, width: int, half_height: int) -> Graph:
    """Return the graph, reusing the last one if the game and the size are the same."""
    if (
        not _cache
        or _cache[0].verdict is not verdict
        or _cache[0].cache_key != (appearance, width, half_height)
    ):
        _cache[:] = [Graph(verdict, appearance, width, half_height)]
    return _cache[0]
