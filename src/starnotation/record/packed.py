"""Moves as written, packed into a few lists: the form in which they are read, checked and written.

An object for each move would cost more than replaying it, so those are made only when asked for.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, repeat
from operator import indexOf
from typing import Any

from starnotation.problems.problem import Span
from starnotation.record.moves import NOWHERE, Variation, WrittenMove
from starnotation.rules.board import OFF_BOARD
from starnotation.rules.move import names_of, route_named

# The number written before a move, and whether it opens its round: false for "12...".
RoundNumber = tuple[int, bool]
# The place of each move and of its round number, in the order of the text.
FindSpans = Callable[[], Iterator[tuple[Span, Span]]]
# Where `comments` holds those that open a variation.
OPENING = -1
# Most lines have no marks, comments or variations, so they share this until they get one.
NOTHING: dict[int, Any] = {}
# Enough for the first problem of each kind; for more, it pays to unpack the game.
_FOUND_ONE_BY_ONE = 4


class PackedLine:
    """One line of play. The dictionaries go by a move's index.

    `misnamed` has the names of a route that is not all holes. Once there are `written` moves,
    marks and comments are theirs, and `refreshed` brings them here.
    """

    def __init__(self, routes: list[bytes], rounds: list[RoundNumber | None]) -> None:
        self.routes, self.rounds = routes, rounds
        self.marks: dict[int, str] = NOTHING
        self.comments: dict[int, list[str]] = NOTHING
        self.variations: dict[int, list[PackedLine]] = NOTHING
        self.misnamed: dict[int, tuple[str, ...]] = NOTHING
        self.written: Sequence[WrittenMove] = ()

    @classmethod
    def of(cls, moves: Sequence[WrittenMove], opening: list[str] | None = None) -> "PackedLine":
        line = cls(
            [route_named(tuple(move.route)) for move in moves],
            [None if move.round is None else (move.round, move.opens_round) for move in moves],
        )
        line.written = tuple(moves)
        line.comments = {} if opening is None else {OPENING: opening}
        line.variations = {
            index: [cls.of(other.moves, other.comments) for other in move.variations]
            for index, move in enumerate(moves)
            if move.variations
        }
        line.misnamed = {
            index: moves[index].route
            for index, route in enumerate(line.routes)
            if OFF_BOARD in route
        }
        return line

    def names(self, index: int) -> tuple[str, ...]:
        return self.misnamed.get(index) or names_of(self.routes[index])

    def mark(self, index: int) -> str | None:
        return self.written[index].mark if self.written else self.marks.get(index)

    def comments_at(self, index: int) -> list[str]:
        """The record's own list, so that a change to it holds."""
        if self.written and index != OPENING:
            return self.written[index].comments
        if not self.comments:
            self.comments = {}
        return self.comments.setdefault(index, [])

    def refreshed(self) -> "PackedLine":
        if self.written:
            moves = [*enumerate(self.written)]
            self.marks = {index: move.mark for index, move in moves if move.mark}
            self.comments = {index: move.comments for index, move in moves if move.comments} | {
                OPENING: self.comments_at(OPENING)
            }
        return self

    def is_made_of(self, moves: Sequence[WrittenMove]) -> bool:
        """Whether these are its very moves still, with the same routes and variations."""
        if len(moves) != len(self.written):
            return False
        for index, move in enumerate(moves):
            others = self.variations.get(index, ())
            if move is not self.written[index] or tuple(move.route) != self.names(index):
                return False
            if len(others) != len(move.variations):
                return False
            for other, variation in zip(others, move.variations, strict=True):
                if not other.is_made_of(variation.moves):
                    return False
        return True

    def in_text_order(self) -> Iterator[tuple["PackedLine", int]]:
        """Each move, those of variations too."""
        for index in range(len(self.routes)):
            yield self, index
            for other in self.variations.get(index, ()):
                yield from other.in_text_order()

    def _unpack(self, spans: Iterator[tuple[Span, Span]]) -> list[WrittenMove]:
        moves = []
        for index, number in enumerate(self.rounds):
            span, round_span = next(spans)
            others = [
                Variation(other.comments_at(OPENING), other._unpack(spans))
                for other in self.variations.get(index, ())
            ]
            comments = self.comments.get(index, [])
            move = WrittenMove(self.names(index), self.marks.get(index), comments, others, span)
            if number:
                (move.round, move.opens_round), move.round_span = number, round_span
            moves.append(move)
        self.written = tuple(moves)
        return moves


class Movetext:
    """A game's main line, and the way to find where its moves stand.

    `is_plain` marks text that is in the written form, but perhaps for its layout.
    """

    def __init__(
        self,
        line: PackedLine,
        find_spans: FindSpans | None = None,
        is_plain: bool = False,
        moves: list[WrittenMove] | None = None,
    ) -> None:
        self.line, self._find_spans, self.is_plain = line, find_spans, is_plain
        self._moves = moves
        self._times_asked = 0

    @classmethod
    def of(cls, moves: list[WrittenMove]) -> "Movetext":
        return cls(PackedLine.of(moves), moves=moves)

    @property
    def is_unpacked(self) -> bool:
        """From then on the moves may have been changed, and must be packed again."""
        return self._moves is not None

    def unpacked(self) -> list[WrittenMove]:
        if self._moves is None:
            self._moves = self.line._unpack(self._spans())
        return self._moves

    def written(self, line: PackedLine, index: int) -> WrittenMove:
        self.unpacked()
        return line.written[index]

    def spans(self, line: PackedLine, index: int) -> tuple[Span, Span]:
        """Where one move and its round number stand."""
        self._times_asked += 1
        if self._moves is None and self._times_asked <= _FOUND_ONE_BY_ONE:
            before = indexOf(self.line.in_text_order(), (line, index))
            return next(islice(self._spans(), before, None))
        move = self.written(line, index)
        return move.span, move.round_span

    def _spans(self) -> Iterator[tuple[Span, Span]]:
        return self._find_spans() if self._find_spans else repeat((NOWHERE, NOWHERE))
