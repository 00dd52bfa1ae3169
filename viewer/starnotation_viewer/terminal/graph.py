"""The graph of who is ahead. The first seat is above the middle line and the others are below."""

from rich.text import Text

from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation_viewer import palette
from starnotation_viewer.advantage import advantage_of
from starnotation_viewer.review_data import MISTAKE_MARKS, chance_text
from starnotation_viewer.terminal.appearance import Appearance
from starnotation_viewer.terminal.panel import Row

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
