"""Write a table of moves as CSV, for spreadsheets."""

import csv
import re
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from starnotation.checking.verdict import Verdict
from starnotation.formats.export import ExportOptions, Part, Writer
from starnotation.formats.move_columns import (
    COLUMNS,
    marks_and_comments,
    route_columns,
    table_warnings,
)
from starnotation.problems.printable import printable
from starnotation.rules.move import ROUTE_CACHE_SIZE
from starnotation.rules.position import CELL_SIGNS

# A reader that splits at semicolons or tabs starts a cell after those too, whatever the quoting.
_FORMULA_START = re.compile(
    r'(?<![^;\t\n])(?=[\s"]{0,999}[-=+@＝＋－＠])|\A(?=\t|\s*[-=+@＝＋－＠])'
)
_route_columns = lru_cache(maxsize=ROUTE_CACHE_SIZE)(route_columns)


class Csv(Writer):
    empty = ",".join(COLUMNS) + "\r\n"

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        """Return the header and the rows. `add` puts the game's number in front of each row."""
        line, tags = verdict.line, verdict.game.tags
        marks, comments = marks_and_comments(verdict)
        players = {seat: _escape_formulas(tags.get(seat)) for seat in line.start.rules.seats}
        boards = line.cells()[1:] if options.positions else []
        ending = verdict.winner, verdict.ending
        rows: list[str] = []
        table = csv.writer(SimpleNamespace(write=rows.append))
        for index, (round_, seat) in enumerate(zip(line.rounds(), line.seats(), strict=True)):
            row = [index + 1, round_, seat, players[seat], *_route_columns(line.routes[index])]
            row += [marks.get(index), _escape_formulas(comments.get(index)), *ending]
            table.writerow([*row, boards[index].translate(CELL_SIGNS).decode()] if boards else row)
        header = Csv.empty.replace("\r", ",cells\r") if options.positions else Csv.empty
        return Part((header, rows), table_warnings(verdict))

    def add(self, content: Any) -> None:
        self.opening, rows = content
        super().add("".join([f"{self.games + 1},{row}" for row in rows]))


def _escape_formulas(text: str | None) -> str | None:
    """Add a quote wherever a spreadsheet would otherwise run the text as a formula."""
    return text and _FORMULA_START.sub("'", printable(text))
