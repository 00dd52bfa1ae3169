"""The columns that CSV and Parquet share, with one row for each move.

Write a table of moves as CSV, for spreadsheets.
"""

import csv
import re
from collections.abc import Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple

from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import start_tags
from starnotation.formats.export import ExportOptions, Part, Writer, annotations, omission_warnings
from starnotation.problems.wording import printable
from starnotation.rules import board
from starnotation.rules.move import ROUTE_CACHE_SIZE, kind_of, route_text
from starnotation.rules.position import CELL_SIGNS

COLUMNS = (
    *("game", "move", "round", "seat", "player", "kind", "from", "to", "route", "hops"),
    *("mark", "comments", "winner", "ending"),
)


class RouteColumns(NamedTuple):
    kind: str
    start: str | None
    end: str | None
    route: str
    hops: int


def route_columns(route: bytes) -> RouteColumns:
    kind = kind_of(route)
    start, end = (board.NAMES[route[0]], board.NAMES[route[-1]]) if route else (None, None)
    return RouteColumns(kind, start, end, route_text(route), len(route) - 1 if kind == "hop" else 0)


def marks_and_comments(verdict: Verdict) -> tuple[dict[int, str], dict[int, str]]:
    """Return the marks and the comments, each keyed by the index of its move."""
    moves = verdict.line.annotated().items()
    marks = {index: move.mark for index, move in moves if move.mark}
    return marks, {index: "\n".join(move.comments) for index, move in moves if any(move.comments)}


def table_warnings(verdict: Verdict, *, holds_tags: bool = False) -> Sequence[str]:
    game, kinds = verdict.game, []
    if not holds_tags and "tags" in annotations(verdict, board.COLOURS):
        kinds.append("tags")
    if verdict.line.variations:
        kinds.append("variations")
    if game.comments or game.closing_comments:
        kinds.append("comments on the whole game")
    if not holds_tags and verdict.start and start_tags(verdict.start):
        kinds.append("rule tags and setups")
    if not verdict.line.routes:
        kinds.append("games with no moves")
    return omission_warnings("a table of moves", kinds)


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
