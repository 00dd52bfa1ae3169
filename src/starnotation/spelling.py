"""What a piece of the notation means, in any of the spellings that are read.

To *fold* text is to turn its wide characters, and other scripts' dashes and spaces, into ASCII, one
character for one, so that offsets stay true. The patterns here are built from the grammar's
terminals, so a change to the grammar reaches them.
"""

import re
from functools import lru_cache
from typing import Any, cast

from starnotation.problems.wording import shortened
from starnotation.terminals import (
    BLANK,
    HASH,
    HOLE,
    PASS,
    ROUTE,
    SEPARATOR,
    TAG_NAME,
    TAG_VALUE,
)

BOM = "\ufeff"


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
_SPACES = "\x0b\x0c\x85\xa0\u2028\u2029\u202f\u205f\u2060\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x2010))
)
_FOLDED = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **dict.fromkeys(map(ord, _DASHES), "-"),
    **dict.fromkeys(map(ord, _SPACES), " "),
    0x3001: ",",  # the comma and full stop that a Chinese keyboard types
    0x3002: ".",
}
_FOLDABLE = re.compile(f"[{''.join(map(chr, _FOLDED))}]")


def fold(text: str) -> str:
    if text.isascii() and "\x0b" not in text and "\x0c" not in text:
        return text
    return text.translate(_FOLDED) if _FOLDABLE.search(text) else text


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


_TAG_ESCAPE = re.compile(r'\\(["\\])')
# Backslashes before "[" are kept as written; see record/moves.py.
_COMMENT_ESCAPE = re.compile(r"(\\+)([\[{}]?)")
_NEEDS_ESCAPE = re.compile(r"\\+\[?|[{}]")


def read_tag_value(text: str) -> str:
    return _TAG_ESCAPE.sub(r"\1", text) if "\\" in text else text


def write_tag_value(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')


def read_comment(text: str) -> str:
    def unescaped(found: re.Match[str]) -> str:
        slashes, sign = len(found[1]), found[2]
        if sign == "[":
            return found[0]
        return "\\" * (slashes // 2 if sign else (slashes + 1) // 2) + sign

    return (_COMMENT_ESCAPE.sub(unescaped, text) if "\\" in text else text).strip()


def write_comment(text: str) -> str:
    def escaped(found: re.Match[str]) -> str:
        run = found[0]
        if run in "{}":
            return "\\" + run
        is_plain_text = run == "\\" and text[found.end() : found.end() + 1] not in ("", "{", "}")
        return run if run.endswith("[") or is_plain_text else run * 2

    return _NEEDS_ESCAPE.sub(escaped, text) if "\\" in text or "{" in text or "}" in text else text


_VULGAR_FRACTIONS = {"½": "1/2", "⅓": "1/3", "¼": "1/4", "⅕": "1/5", "⅙": "1/6", "0.5": "1/2"}
_OTHER_MARKS = {
    "‼": "!!",
    "⁇": "??",
    "⁉": "!?",
    "⁈": "?!",
    "$1": "!",
    "$2": "?",
    "$3": "!!",
    "$4": "??",
    "$5": "!?",
    "$6": "?!",
}
DRAW = "draw"
_HOLE = lazy(HOLE)
_NUMBER = lazy("[0-9]+")
_TAG_PARTS = lazy(f"({TAG_NAME}).*?({TAG_VALUE})")


@lru_cache(maxsize=64)
def written_result(text: str) -> str:
    """A result in the written form, or `DRAW`, whose form depends on the number of seats."""
    scores = [_VULGAR_FRACTIONS.get(s, s) for s in re.split(r" *(?:--?|:) *", fold(text).strip())]
    return "1/2-1/2" if scores == ["1/2"] else "-".join(scores).lower()


def written_mark(text: str) -> str:
    return _OTHER_MARKS.get(text, text)


def tag_in(token: str) -> tuple[str, str]:
    """The name and the value of a tag."""
    parts = _TAG_PARTS.search(token)
    assert parts
    return fold(parts[1]), read_tag_value(parts[2][1:-1])


@lru_cache(maxsize=1 << 13)
def holes_in(route: str) -> tuple[str, ...]:
    """The lower-case names in a move, which need not be holes of the board."""
    return tuple([name.lower() for name in _HOLE.findall(route)])


@lru_cache(maxsize=1024)
def round_number(token: str) -> tuple[int, bool]:
    """The number, and whether it opens its round, which "12..." does not."""
    return int(_NUMBER.findall(token)[0]), not token.endswith(("..", "…"))


@lru_cache(maxsize=1 << 13)
def route_of(text: str) -> tuple[str, ...]:
    """The names in one move, in any spelling that a record may use. Raises `ValueError`."""
    folded = fold(text).strip()
    if not re.fullmatch(MOVE, folded):
        raise ValueError(f'"{shortened(text)}" is not a move; write one as k3-m5')
    return holes_in(folded)
