"""Who was ahead, move by move: the first seat above the middle line, and the others below."""

from rich.text import Text

from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation_viewer import palette
from starnotation_viewer.study import MISTAKES, balance_of, chance_words
from starnotation_viewer.terminal.look import Look
from starnotation_viewer.terminal.panel import Row

_EIGHTHS = " ▁▂▃▄▅▆▇█"


class Graph:
    """Worked out once for a game and a size, so that a step costs the same at any move."""

    def __init__(self, verdict: Verdict, look: Look, width: int, half_height: int) -> None:
        self.verdict, self.shape = verdict, (look, width, half_height)
        self._look, self._width, self._moves = look, width, len(verdict.moves)
        balance = balance_of(verdict)
        self._title = balance.title
        self._numbers = [round(column * self._moves / (width - 1)) for column in range(width)]
        # The worst mistake of each column stands for it, so that none falls between two.
        self._marks: dict[int, str] = {}
        for mark in MISTAKES:
            for number, played in enumerate(verdict.moves, 1):
                if played.mark == mark:
                    self._marks[self._column(number)] = mark
                    self._numbers[self._column(number)] = number
        bars = [(balance.values[n] * half_height, balance.leaders[n]) for n in self._numbers]
        self._plot = [
            Text.assemble(*(self._cell(height, seat, level) for height, seat in bars))
            for level in range(half_height - 1, -half_height - 1, -1)
        ]

    def _column(self, number: int) -> int:
        return round(number * (self._width - 1) / max(1, self._moves))

    def _cell(self, height: float, seat: str, level: int) -> tuple[str, str]:
        """`level` counts lines up from the middle; -1 is the first below it."""
        filled = round(8 * min(1, max(0, height - level if level >= 0 else level + 1 - height)))
        colour = palette.SEAT[seat]
        if not filled:
            return ("_" if level == 0 else " "), palette.QUIET
        if self._look.ascii:
            return "#" if filled > 4 else "." if level >= 0 else "'", colour
        if level >= 0 or filled == 8:
            return _EIGHTHS[filled], colour
        return _EIGHTHS[8 - filled], f"reverse {colour}"  # there are no blocks that hang down

    def rows(self, cursor: Cursor) -> list[Row]:
        here = self._column(cursor.path[0][0] + 1 if cursor.path else cursor.made)
        axis = Text()
        for column in range(self._width):
            mark = self._marks.get(column)
            if column == here:
                axis.append(self._look.signs("▲"), f"bold {palette.MARK.get(mark or '', '')}")
            elif mark:
                axis.append(
                    self._look.signs("·") if mark == "?!" else "?", f"bold {palette.MARK[mark]}"
                )
            else:
                axis.append(self._look.signs("─"), palette.QUIET)
        words = chance_words(cursor)
        caption = Text(words, "bold") if words else Text(self._title, palette.QUIET)
        return [*(Row(line, self._cursor_at) for line in (*self._plot, axis)), Row(caption)]

    def _cursor_at(self, column: int) -> Cursor | None:
        return (
            Cursor(self.verdict, made=self._numbers[column]) if 0 <= column < self._width else None
        )


_last: list[Graph] = []


def graph_of(verdict: Verdict, look: Look, width: int, half_height: int) -> Graph:
    if not _last or _last[0].verdict is not verdict or _last[0].shape != (look, width, half_height):
        _last[:] = [Graph(verdict, look, width, half_height)]
    return _last[0]
