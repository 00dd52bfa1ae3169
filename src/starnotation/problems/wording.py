"""Phrases that messages share, and escapes that make a record's text safe to print."""

import re
from collections.abc import Sequence
from typing import TypeVar
from unicodedata import bidirectional

Word = TypeVar("Word", bound=str)


def listed(words: Sequence[str], last: str = "or") -> str:
    """Join words as in `a, b or c`."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str) -> str:
    """Return a count with its noun, as in `1 move` or `1,200 moves`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, most: int = 40) -> str:
    """Truncate text from a record to fit in a message."""
    return text if len(text) <= most else text[: most - 3] + "..."


def one_of(given: str, allowed: Sequence[Word]) -> Word:
    """Return the allowed word that matches, ignoring letter case. Raises `ValueError`."""
    for word in allowed:
        if word.lower() == str(given).lower():
            return word
    raise ValueError(f'"{shortened(str(given))}" is not {listed(allowed)}')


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
