"""A file's text while it is read: a sliding window, and places in one game's text."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from starnotation.notation.lexer import Lexer
from starnotation.problems.problem import MultilineSpan, Span
from starnotation.record.game import MAX_BYTES, Source
from starnotation.spelling import fold

_MOST_HELD_BEHIND = 1 << 15


class Window:
    """The part of a file that is in memory, as typed (`text`) and with wide characters `folded`.

    The unread text begins at `start`, which is at `line` and `column` of the file. Offsets stay
    valid until the next `advance`.
    """

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks = iter(blocks)
        self.text = self.folded = ""
        self.start = 0
        self.line = self.column = 1
        self._unbroken_from = self._unbroken_to = 0  # known to hold no line end
        self._lexer = Lexer("")

    def lexer(self) -> Lexer:
        """A lexer on `folded`. Making one copies the text, so it is kept until that changes."""
        if self._lexer.text is not self.folded:
            self._lexer = Lexer(self.folded)
        return self._lexer

    def more(self, wanted: int = 1) -> bool:
        """Read at least `wanted` more characters, if the file has them. False at its end."""
        blocks = []
        for block in self._blocks:
            blocks.append(block)
            wanted -= len(block)
            if wanted <= 0:
                break
        block = "".join(blocks)
        if not block:
            return False
        folded = fold(block)
        is_shared = self.folded is self.text and folded is block  # which saves a copy
        self.text += block
        self.folded = self.text if is_shared else self.folded + folded
        return True

    def reaches(self, offset: int) -> bool:
        """Whether the file has a character at `offset`, reading as far as needed."""
        if offset >= len(self.text):
            self.more(offset + 1 - len(self.text))
        return offset < len(self.text)

    def line_end(self, offset: int) -> int:
        """Where the line at `offset` ends. Gives up beyond the size limit of a game."""
        # Remember how far the search got, because one line may hold thousands of games.
        if not self._unbroken_from <= offset <= self._unbroken_to:
            self._unbroken_from = self._unbroken_to = offset
        end = self.text.find("\n", self._unbroken_to)
        while end < 0:
            self._unbroken_to = len(self.text)
            if len(self.text) - offset > MAX_BYTES or not self.more():
                return len(self.text)
            end = self.text.find("\n", self._unbroken_to)
        self._unbroken_to = end
        return end

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line with its number. The window advances only when the next is requested."""
        while self.reaches(self.start):
            end = self.line_end(self.start)
            yield self.line, self.text[self.start : end]
            self.advance(min(end + 1, len(self.text)))

    def advance(self, offset: int, lines: int | None = None) -> None:
        """Move `start` to `offset`. `lines` is the number of line ends passed, if it is known."""
        if lines is None:
            lines = self.text.count("\n", self.start, offset)
        if lines:
            self.line += lines
            self.column = offset - self.text.rfind("\n", self.start, offset)
        else:
            self.column += offset - self.start
        self.start = offset
        if offset > _MOST_HELD_BEHIND and offset > len(self.text) // 2:
            is_shared = self.folded is self.text
            self.text = self.text[offset:]
            self.folded = self.text if is_shared else self.folded[offset:]
            self.start = self._unbroken_from = self._unbroken_to = 0


class Places:
    """Converts between offsets into a game's text and lines and columns of its file."""

    def __init__(self, source: Source) -> None:
        self._first_line = source.line
        self._starts = array("q", [1 - source.column])
        self._starts.extend(found.end() for found in re.finditer("\n", source.text))

    def span(self, start: int, end: int) -> Span:
        line, column = self._place(start)
        last = self._place(end)
        if last[0] == line:
            return Span(line, column, end - start)
        return MultilineSpan.of(line, column, end - start, last)

    def _place(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._starts, offset) - 1
        return self._first_line + index, offset - self._starts[index] + 1

    def offset(self, span: Span) -> int:
        return self._starts[span.line - self._first_line] + span.column - 1
