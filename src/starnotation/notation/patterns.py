"""Pieces of regular expressions that several modules use, built from the grammar's terminals."""

import re
from typing import Any, cast

from starnotation.notation.terminals import (
    BLANK,
    HASH,
    PASS,
    ROUTE,
    SEPARATOR,
    TAG_NAME,
)


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self._arguments = pattern, flags

    def __getattr__(self, name: str) -> Any:
        value = self.__dict__[name] = getattr(re.compile(*self._arguments), name)
        return value


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, but on first use. Compiling them all takes longer than checking a game."""
    return cast(re.Pattern[str], _LazyPattern(pattern, flags))


# One character between the elements of a line, or around a spreadsheet's cell.
GAP = f'(?:{SEPARATOR}|")'
MOVE = f"(?:{ROUTE}|{PASS})"
COMMENT_START = rf"(?:\{{|{HASH})"
ANY_QUOTE = '["“”„‘’«»]'
BEFORE_TAG_VALUE = rf"\[{BLANK}*({TAG_NAME}){BLANK}*"
TAG_START = BEFORE_TAG_VALUE + ANY_QUOTE
# A mistyped first move counts too, so that its error is not reported in the game before.
_FIRST_MOVE = rf"(?:{MOVE}|[^\W\d][0-9]|\w{{1,3}}-\w{{1,3}}\b)"
FIRST_ROUND = rf'{GAP}*0*1(?:[.)][\s,;"]*|{GAP}*){_FIRST_MOVE}'

FIRST_ROUND_LINE = lazy(FIRST_ROUND)
TAG_LINE = lazy(rf"{GAP}*{TAG_START}")
BLANK_LINES = lazy(rf"(?:{GAP}|\n)*(?:\n|\Z)")
