"""The source line of a problem, with carets under the faulty text."""

from functools import lru_cache

from rich.cells import cell_len, set_cell_size

from starnotation.problems.problem import Span
from starnotation.problems.wording import one_line
from starnotation.record.game import Source


@lru_cache(maxsize=1)
def _lines(text: str) -> list[str]:
    return text.split("\n")


def excerpt(source: Source, span: Span, width: int) -> tuple[str, str] | None:
    """The line, cut to about `width` cells around the span, and the carets to go under it."""
    lines, index = _lines(source.text), span.line - source.line
    if not source.text or not 0 <= index < len(lines):
        return None
    line = lines[index]
    start = span.column - (source.column if index == 0 else 1)
    if not 0 <= start <= len(line):
        return None
    faulty = _truncate(one_line(line[start : start + min(span.length, width)]), width - 6)
    before = one_line(line[max(0, start - width) : start])
    # Reversed, so that the start is cut off instead of the end.
    before = _truncate(before[::-1], max(3, width - cell_len(faulty) - 3))[::-1]
    indent = cell_len(before)
    rest = _truncate(one_line(line[start : start + 2 * width]), width - indent)
    return before + rest.rstrip(), " " * indent + "^" * max(1, cell_len(faulty.rstrip()))


def _truncate(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 3) + "..."
