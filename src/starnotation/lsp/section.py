"""A run of whole lines that holds whole games, with everything that is known about them.

The position at a place in a game's text, which may be unfinished or have errors after it.
"""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

from lsprotocol import types

from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.lsp.columns import Columns, leading_bom_count
from starnotation.notation.source import Places
from starnotation.notation.split import tokens_in
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import Game
from starnotation.rules.legality import IllegalMoveError
from starnotation.rules.position import Position
from starnotation.spelling import fold

_LINE_NUMBER = re.compile(r"\blines? [0-9]")
Result = TypeVar("Result")


class CheckedGame:
    def __init__(self, text: Game) -> None:
        self.text, self.places = text, Places(text.source)

    @cached_property
    def verdict(self) -> Verdict:
        return check(self.text)


class Section:
    """Usually one game, but more if games share a line, and none in a file without games.

    `first_line` counts from 0, and is updated when lines are added or removed above it. Spans keep
    the line numbers that they had when parsed, and `Section.range` converts them to current ones.
    """

    def __init__(
        self, first_line: int, lines: list[str], texts: list[Game], columns: Columns
    ) -> None:
        self.first_line = self._first_line_as_read = first_line
        self.lines, self.columns = lines, columns
        self.games = [*map(CheckedGame, texts)]
        # An edit many games later can close a comment or a quote.
        codes = {problem.code for text in texts for problem in text.problems}
        self.has_open_comment = not codes.isdisjoint({"unclosed-comment", "too-large"})
        self.has_open_quote = any(fold(text.source.text).count('"') % 2 for text in texts)
        self._results: dict[object, Any] = {}

    @cached_property
    def key(self) -> object:
        """Equal for sections that have the same text and were read in the same way."""
        texts = (game.text for game in self.games)
        return *self.lines, *((text.source.text, text.whole, len(text.problems)) for text in texts)

    @cached_property
    def problem_count(self) -> int:
        return sum(len(game.verdict.found) + len(game.verdict.flaws) for game in self.games)

    @cached_property
    def errors(self) -> list[Problem]:
        """This is faster than `Verdict.problems`, which also builds each warning's message."""
        found = (one for game in self.games for one in game.verdict.found)
        return [one for one in found if isinstance(one, Problem) and one.severity == "error"]

    @cached_property
    def quotes_a_line_number(self) -> bool:
        """Whether an error's message has a line number, which is wrong once the section moves."""
        return any(_LINE_NUMBER.search(error.message) for error in self.errors)

    @property
    def shift(self) -> int:
        """The number of lines by which it has moved down since it was read."""
        return self.first_line - self._first_line_as_read

    def cached(self, compute: Callable[["Section"], Result]) -> Result:
        """Compute something once. It must not depend on `first_line`."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        return cast(Result, self._results[compute])

    def row(self, line: int) -> int:
        """Convert a line of one of its spans to an index into `lines`."""
        return line - 1 - self._first_line_as_read

    def character(self, row: int, column: int) -> int:
        line = self.lines[row] if row < len(self.lines) else ""
        return self.columns.width(line[: leading_bom_count(line) + column - 1].rstrip("\r\n"))

    def position(self, line: int, column: int) -> types.Position:
        row = max(0, self.row(line))
        return types.Position(self.first_line + row, self.character(row, column))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.line, span.column), self.position(*span.end))

    def game_at(self, row: int, index: int) -> tuple[CheckedGame, int] | None:
        """Return the game at an index into one of the lines, and the offset into its text."""
        column = max(0, index - leading_bom_count(self.lines[row])) + 1
        place = Span(self._first_line_as_read + row + 1, column)
        for game in reversed(self.games):
            source = game.text.source
            if (source.line, source.column) <= place[:2]:
                is_inside = place.line <= source.line + source.text.count("\n")
                return (game, game.places.offset(place)) if is_inside else None
        return None


def position_at(game: Game, start: Position | None, offset: int) -> Position | None:
    """Return the position before a move at `offset`, or None after an error in its line of play."""
    previous, current = None, start
    outer_lines = []
    for token in tokens_in(game.source.text):
        if token.start >= offset:
            break
        if token.kind in ("ROUTE", "PASS"):
            previous, current = current, _after(current, game.source.text[token.start : token.end])
        elif token.kind == "OPEN":
            outer_lines.append((previous, current))
            previous, current = None, previous
        elif token.kind == "CLOSE" and outer_lines:
            previous, current = outer_lines.pop()
        elif token.kind in ("UNKNOWN", "RESULT"):
            previous = current = None
    return current


def _after(position: Position | None, move: str) -> Position | None:
    try:
        return position.play(move) if position else None
    except IllegalMoveError:
        return None
