"""Escape a record's text, so that it cannot send control sequences to a terminal."""

import re

_CONTROL_CHARACTERS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Escape control characters, as in `\\x1b`. Tabs and newlines are kept."""
    return _CONTROL_CHARACTERS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    """Like `printable`, but also replace tabs and newlines with spaces."""
    return text if text.isprintable() else printable(text).replace("\t", " ").replace("\n", " ")
