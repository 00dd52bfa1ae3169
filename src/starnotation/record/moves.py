"""A game's moves as they were written: a tree with a plain node for each move.

A *line* is a list of `WrittenMove`s that follow each other. A `Variation` is a line that is played
in place of one move. Nothing here knows the rules, so a written move need not be legal.

A comment is stored without its braces and escapes, except that backslashes directly before `[`
stay, so that `\\[%eval 1]` never turns into move data.

Cython compiles this module with `moves.pxd`, since an archive has millions of moves.
"""

import copy
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from starnotation.problems.problem import NOWHERE, Span
from starnotation.record.move_data import data_in
from starnotation.rules.board import OFF_BOARD
from starnotation.rules.move import ROUTE_CACHE_SIZE, names_of, route_named

Mark = Literal["!", "?", "!!", "??", "!?", "?!"]
MARKS: tuple[Mark, ...] = ("!", "?", "!!", "??", "!?", "?!")

_IS_COMPILED = __file__.endswith((".so", ".pyd"))
_names_of = lru_cache(maxsize=ROUTE_CACHE_SIZE)(names_of)


class WrittenMove:
    """One move of a record, with its annotations and its place in the file.

    `holes` is the route as the kernel takes it. `round` is the number written before the move, if
    there is one, and `opens_round` tells `12.` from `12...`.
    """

    def __init__(
        self,
        route: Iterable[str],
        mark: str | None = None,
        comments: list[str] | None = None,
        variations: Iterable["Variation"] = (),
        span: Span = NOWHERE,
    ) -> None:
        self._clear()
        self.route = tuple(route)
        self.mark = mark
        self._comments = comments
        self._variations = list(variations) or None
        self.span = span

    def _clear(self) -> None:
        self.holes = b""
        self._misnamed: tuple[str, ...] | None = None  # the names, if one is not a hole
        self.mark = None
        # Most moves have no annotations, so these lists are made when they are first asked for.
        self._comments = None
        self._variations = None
        self.round: int | None = None
        self.opens_round = False
        # The parser sets these numbers, which is much quicker than making a `Span` for each move.
        self._span: Span | None = None
        self._line = self._column = self._length = 0
        self._round_line = self._round_column = self._round_length = 0

    @property
    def route(self) -> tuple[str, ...]:
        """Lower-case names, which need not be holes. A pass has none."""
        return self._misnamed or _names_of(self.holes)

    @route.setter
    def route(self, route: tuple[str, ...]) -> None:
        self.holes = route_named(route)
        self._misnamed = route if OFF_BOARD in self.holes else None

    @property
    def comments(self) -> list[str]:
        if self._comments is None:
            self._comments = []
        return self._comments

    @comments.setter
    def comments(self, comments: list[str]) -> None:
        self._comments = comments

    @property
    def variations(self) -> list["Variation"]:
        if self._variations is None:
            self._variations = []
        return self._variations

    @variations.setter
    def variations(self, variations: list["Variation"]) -> None:
        self._variations = variations

    @property
    def is_annotated(self) -> bool:
        return bool(self.mark or self._comments or self._variations)

    @property
    def data(self) -> dict[str, str]:
        return data_in(self._comments or ())

    @property
    def span(self) -> Span:
        if self._span is not None:
            return self._span
        return Span(self._line, self._column, self._length) if self._line else NOWHERE

    @span.setter
    def span(self, span: Span) -> None:
        self._span = span

    @property
    def round_span(self) -> Span:
        if not self._round_line:
            return NOWHERE
        return Span(self._round_line, self._round_column, self._round_length)

    def copy(self) -> "WrittenMove":
        """Return a move that shares nothing with this one."""
        twin = copy.copy(self)
        twin.comments = self.comments.copy()
        twin.variations = [variation.copy() for variation in self.variations]
        return twin

    def _values(self) -> tuple[object, ...]:
        place = self.span, self.round, self.opens_round, self.round_span
        return self.route, self.mark, self.comments, self.variations, place

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WrittenMove) and self._values() == other._values()

    def __str__(self) -> str:
        return "-".join(self.route) or "pass"

    def __repr__(self) -> str:
        return f"<WrittenMove {self}{self.mark or ''}>"


def plain_move(holes: bytes) -> WrittenMove:
    """Return a move with no annotations. This is several times quicker than the constructor."""
    move: WrittenMove = WrittenMove.__new__(WrittenMove)
    if not _IS_COMPILED:  # a compiled object starts out clear
        move._clear()
    move.holes = holes
    return move


class Variation:
    """A line that replaces some move, with the comments before its first move."""

    def __init__(
        self, comments: list[str] | None = None, moves: Iterable[WrittenMove] = ()
    ) -> None:
        self.comments = [] if comments is None else comments
        self.moves = list(moves)

    def copy(self) -> "Variation":
        return Variation(self.comments.copy(), [move.copy() for move in self.moves])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Variation):
            return False
        return self.comments == other.comments and self.moves == other.moves

    def __repr__(self) -> str:
        return f"Variation({self.comments!r}, {self.moves!r})"


def all_moves(line: Iterable[WrittenMove]) -> Iterator[WrittenMove]:
    """Yield every move of the line and of its variations, in the order of the text."""
    for move in line:
        yield move
        for variation in move.variations:
            yield from all_moves(variation.moves)
