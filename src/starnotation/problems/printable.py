"""A record's text made safe to show: nothing in it may steer a terminal."""

import re

_STEERING = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """The text with control characters spelled out, as in `\\x1b`. Tabs and newlines stay."""
    return _STEERING.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    """The same, with tabs and newlines made spaces."""
    return text if text.isprintable() else printable(text).replace("\t", " ").replace("\n", " ")
