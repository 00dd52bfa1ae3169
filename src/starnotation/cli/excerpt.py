"""The line of a file that holds a problem, with the text at fault underlined."""

from functools import lru_cache
from unicodedata import combining, east_asian_width

from starnotation.problems.printable import one_line
from starnotation.problems.problem import Span
from starnotation.record.game import Source


@lru_cache(maxsize=1)
def _lines(text: str) -> list[str]:
    return text.split("\n")


def excerpt(source: Source, span: Span, room: int) -> tuple[str, str] | None:
    """The line, cut to about `room` columns around the span, and the carets to go under it."""
    lines, index = _lines(source.text), span.line - source.line
    if not source.text or not 0 <= index < len(lines):
        return None
    line = lines[index]
    start = span.column - (source.column if index == 0 else 1)
    if not 0 <= start <= len(line):
        return None
    at_fault = fitted(one_line(line[start : start + min(span.length, room)]), room - 6)
    before = one_line(line[max(0, start - room) : start])
    spare = max(3, room - width(at_fault) - 3)
    before = fitted(before[::-1], spare)[::-1]
    rest = one_line(line[start : start + 2 * room])
    return (
        before + fitted(rest, room - width(before)).rstrip(),
        " " * width(before) + "^" * max(1, width(at_fault.rstrip())),
    )


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if combining(sign) or sign == "\u200b" else 1 + (east_asian_width(sign) in "WF")
        for sign in text
    )


def fitted(text: str, room: int) -> str:
    if width(text) <= room:
        return text
    while text and width(text) > room - 3:
        text = text[:-1]
    return text + "..."
