"""A file's text as it is read: a window that slides over it, one game's part, and places in it."""

import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from starnotation.notation.spelling import fold
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import MOST_BYTES, Game, Source

_MOST_HELD_BEHIND = 1 << 16


class Window:
    """`text` as typed and the same `folded`, from `start` on, which is at `line` and `column`.

    Offsets hold until the next `advance`.
    """

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks = iter(blocks)
        self.text = self.folded = ""
        self.start, self._is_all_read = 0, False
        self.line = self.column = 1
        self._unbroken_from = self._unbroken_to = 0  # known to hold no line end

    def more(self, wanted: int = 1) -> bool:
        """Read on, by `wanted` characters or more if the file has them; false at its end."""
        blocks = []
        for block in self._blocks:
            blocks.append(block)
            wanted -= len(block)
            if wanted <= 0:
                break
        if not (block := "".join(blocks)):
            return False
        folded = fold(block)
        same = folded is block and self.folded is self.text
        self.text += block
        self.folded = self.text if same else self.folded + folded
        return True

    def reaches(self, offset: int) -> bool:
        """Whether the file has a character at `offset`, reading as far as needed."""
        if offset >= len(self.text) and not self._is_all_read:
            self._is_all_read = not self.more(offset + 1 - len(self.text))
        return offset < len(self.text)

    def line_end(self, offset: int) -> int:
        """Where the line at `offset` ends. Looks only a little further than a game may run."""
        # A line may hold thousands of games, and each asks.
        if not self._unbroken_from <= offset <= self._unbroken_to:
            self._unbroken_from = self._unbroken_to = offset
        while (end := self.text.find("\n", self._unbroken_to)) < 0:
            self._unbroken_to = len(self.text)
            if len(self.text) - offset > MOST_BYTES or not self.more():
                return len(self.text)
        self._unbroken_to = end
        return end

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number. The window stands at its start while it is looked at."""
        while self.reaches(self.start):
            end = self.line_end(self.start)
            yield self.line, self.text[self.start : end]
            self.advance(min(end + 1, len(self.text)))

    def advance(self, offset: int, lines: int | None = None) -> None:
        """Forget the text before `offset`, which becomes `start`. It has `lines` line ends."""
        if lines := self.text.count("\n", self.start, offset) if lines is None else lines:
            self.line += lines
            self.column = offset - self.text.rfind("\n", self.start, offset)
        else:
            self.column += offset - self.start
        self.start = offset
        if offset > _MOST_HELD_BEHIND and offset > len(self.text) // 2:
            same = self.folded is self.text
            self.text = self.text[offset:]
            self.folded = self.text if same else self.folded[offset:]
            self.start = self._unbroken_from = self._unbroken_to = 0


class Places:
    def __init__(self, source: Source) -> None:
        self._first_line = source.line
        self._text, self._starts = source.text, [1 - source.column]
        self._known_until = 0

    def span(self, start: int, end: int) -> Span:
        # Lines are found only as far as they are asked for, which is often not far.
        while self._known_until <= start:
            self._known_until = self._text.find("\n", self._known_until) + 1 or sys.maxsize
            self._starts.append(self._known_until)
        index = bisect_right(self._starts, start) - 1
        return Span(self._first_line + index, start - self._starts[index] + 1, end - start)

    def offset(self, span: Span) -> int:
        self.span(len(self._text), 0)
        return self._starts[span.line - self._first_line] + span.column - 1


@dataclass(slots=True)
class GameText:
    """`regular` is `source.text` with its spellings ironed out, one character for one.

    Where a tag value or a comment is blanked in it, `texts` has the real one by its offset.
    `regular` is None for text that is no game; `problems` says why. `game` is the record, if the
    quick reader has made it already.
    """

    source: Source
    regular: str | None
    game: Game | None = None
    texts: Mapping[int, str] | None = None
    prose: Sequence[tuple[int, int]] = ()
    result: tuple[int, int] | None = None
    problems: list[Problem] = field(default_factory=list)
    is_cut_short: bool = False

    def __reduce__(self) -> tuple[object, ...]:
        """Without `game`, which is quicker to read again than to send to a worker."""
        parts = self.texts, self.prose, self.result, self.problems, self.is_cut_short
        return GameText, (self.source, self.regular, None, *parts)
