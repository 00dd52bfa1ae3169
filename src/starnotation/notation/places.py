"""From offsets in one game's text to lines and columns in its file."""

import re
from bisect import bisect_right

from starnotation.problems import Span
from starnotation.record import Source


class Places:
    def __init__(self, source: Source) -> None:
        self._first_line = source.line
        self._starts = [1 - source.column, *(end.end() for end in re.finditer("\n", source.text))]

    def span(self, start: int, end: int) -> Span:
        index = bisect_right(self._starts, start) - 1
        return Span(self._first_line + index, start - self._starts[index] + 1, end - start)

    def offset(self, span: Span) -> int:
        return self._starts[span.line - self._first_line] + span.column - 1
