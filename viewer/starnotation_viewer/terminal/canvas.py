"""A grid of terminal cells, each with a character and two halves that are painted separately."""

from functools import lru_cache
from itertools import groupby

from rich.text import Text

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
