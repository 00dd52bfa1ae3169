"""The one stored form of a game's moves: a few lists and dictionaries for each line of play.

An object for each move would cost more than replaying it. The parser, the checker and the writers
work on this form directly, and `moves.py` has the views through which it is edited.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice, repeat
from operator import indexOf
from typing import TYPE_CHECKING, Any

from starnotation.problems.problem import Span
from starnotation.rules.move import ROUTE_CACHE_SIZE, names_of

if TYPE_CHECKING:
    from starnotation.record.moves import WrittenMove

# The number written before a move, and whether it opens its round: false for "12...".
RoundNumber = tuple[int, bool]
# Gives the span of each move and of its round number, in the order of the text.
FindSpans = Callable[[], Iterator[tuple[Span, Span]]]
# The span of something that was not read from a file.
NOWHERE = Span(1, 1)
# The key in `PackedLine.comments` for the comments before a variation's first move.
OPENING = -1
# Most lines have no marks, comments or variations, so they share this until they get one.
NOTHING: dict[int, Any] = {}
# Look up this many spans one at a time, which covers the first problem of each kind. Beyond that,
# it is quicker to find all spans at once.
_SPANS_FOUND_SINGLY = 4
# For `size_bound`: the most bytes for one escaped UTF-8 character, or for one hole with its dash.
_BYTES_PER_CHARACTER = 4
# Enough for a round number and a mark, or for the brackets of a comment, tag or variation.
_BYTES_AROUND_AN_ITEM = 32

_names_of = lru_cache(maxsize=ROUTE_CACHE_SIZE)(names_of)


class PackedLine:
    """One line of play. The dictionaries are keyed by a move's index.

    `misnamed` has the names of each route that includes a name that is not a hole. `views` is
    empty until the game is opened for editing; until then, `routes` and `rounds` may be shared and
    must not be changed.
    """

    def __init__(self, routes: list[bytes], rounds: list[RoundNumber | None]) -> None:
        self.routes, self.rounds = routes, rounds
        self.marks: dict[int, str] = NOTHING
        self.comments: dict[int, list[str]] = NOTHING
        self.variations: dict[int, list[PackedLine]] = NOTHING
        self.misnamed: dict[int, tuple[str, ...]] = NOTHING
        self.views: list[WrittenMove] = []

    def names(self, index: int) -> tuple[str, ...]:
        return self.misnamed.get(index) or _names_of(self.routes[index])

    def comments_at(self, index: int) -> list[str]:
        """Return the stored list, so that changing it changes the game."""
        if not self.comments:
            self.comments = {}
        return self.comments.setdefault(index, [])

    def in_text_order(self) -> Iterator[tuple["PackedLine", int]]:
        """Yield the line and index of each move, including those in variations."""
        for index in range(len(self.routes)):
            yield self, index
            for variation in self.variations.get(index, ()):
                yield from variation.in_text_order()

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave out the empty lists that `comments_at` made, since they are no part of the game."""
        comments = {index: texts for index, texts in self.comments.items() if texts} or NOTHING
        state = self.marks, comments, self.variations, self.misnamed, self.views
        return PackedLine, (self.routes, self.rounds), state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.marks, self.comments, self.variations, self.misnamed, self.views = state


class Movetext:
    """A game's main line, and a way to find where its moves stand in the text.

    `is_plain` means that the text is in the written form, apart from its layout.
    """

    def __init__(
        self, line: PackedLine, find_spans: FindSpans | None = None, is_plain: bool = False
    ) -> None:
        self.line, self._find_spans, self.is_plain = line, find_spans, is_plain
        self.is_editable = False

    def spans_as_read(self) -> Iterator[tuple[Span, Span]]:
        return self._find_spans() if self._find_spans else repeat((NOWHERE, NOWHERE))


class SpanFinder:
    """Finds moves in the text of a game that has not been opened for editing."""

    def __init__(self, movetext: Movetext) -> None:
        self.movetext = movetext
        self._times_asked = 0
        self._all: dict[tuple[PackedLine, int], tuple[Span, Span]] | None = None

    def spans(self, line: PackedLine, index: int) -> tuple[Span, Span]:
        """Return the spans of one move and of its round number."""
        if self._all is None:
            moves, spans = self.movetext.line.in_text_order(), self.movetext.spans_as_read()
            self._times_asked += 1
            if self._times_asked <= _SPANS_FOUND_SINGLY:
                return next(islice(spans, indexOf(moves, (line, index)), None))
            self._all = dict(zip(moves, spans, strict=False))
        return self._all[line, index]


def size_bound(lines: list[PackedLine], texts: list[str]) -> int:
    """Return an upper bound on the bytes in the written form of these lines, tags and comments."""
    items, characters = len(texts), sum(map(len, texts))
    waiting = lines.copy()
    while waiting:
        line = waiting.pop()
        items += len(line.routes) + 1
        for route in line.routes:
            characters += len(route)
        for comments in line.comments.values():
            items += len(comments)
            for comment in comments:
                characters += len(comment)
        for variations in line.variations.values():
            waiting += variations
    return _BYTES_PER_CHARACTER * characters + _BYTES_AROUND_AN_ITEM * items
