"""Escape a record's text, so that it cannot control a terminal or reorder other text."""

import re
from unicodedata import bidirectional

_CONTROL_CHARACTERS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
LEFT_TO_RIGHT_MARK = "\u200e"


def printable(text: str) -> str:
    """Escape control characters, as in `\\x1b`. Tabs and newlines are kept."""
    return _CONTROL_CHARACTERS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    """Like `printable`, but also replace tabs and newlines with spaces."""
    return text if text.isprintable() else printable(text).replace("\t", " ").replace("\n", " ")


def isolated(text: str) -> str:
    """Fence off right-to-left text, which would otherwise reverse a `1-0` that follows it.

    This uses marks rather than Unicode's isolates: they need not be paired, so text can be cut.
    Use it for display only.
    """
    if text.isascii() or {"R", "AL", "AN"}.isdisjoint(map(bidirectional, text)):
        return text
    return f"{LEFT_TO_RIGHT_MARK}{text.strip(LEFT_TO_RIGHT_MARK)}{LEFT_TO_RIGHT_MARK}"
