"""The columns that CSV and Parquet share, with one row for each move."""

from collections.abc import Sequence
from typing import NamedTuple

from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import start_tags
from starnotation.formats.export import annotations, omission_warnings
from starnotation.rules import board
from starnotation.rules.move import kind_of, route_text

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
    written = verdict.line.written
    comments = {index: "\n".join(texts) for index, texts in written.comments.items()}
    return written.marks, {index: text for index, text in comments.items() if text and index >= 0}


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
