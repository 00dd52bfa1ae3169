"""What a token means, in any of the spellings that the grammar allows."""

import re
from functools import lru_cache

from starnotation.notation import terminals
from starnotation.notation.escapes import read_tag_value
from starnotation.notation.patterns import MOVE, lazy
from starnotation.problems.wording import shortened
from starnotation.record.wide import fold as fold
from starnotation.rules.move import ROUTE_CACHE_SIZE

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
_HOLE = lazy(terminals.HOLE)
_NUMBER = lazy("[0-9]+")
_TAG_PARTS = lazy(f"({terminals.TAG_NAME}).*?({terminals.TAG_VALUE})")


@lru_cache(maxsize=64)
def written_result(text: str) -> str:
    """A result in the written form, or `DRAW`, whose form depends on the number of seats."""
    scores = [_VULGAR_FRACTIONS.get(s, s) for s in re.split(r" *(?:--?|:) *", fold(text).strip())]
    return "1/2-1/2" if scores == ["1/2"] else "-".join(scores).lower()


def written_mark(text: str) -> str:
    return _OTHER_MARKS.get(text, text)


def tag_in(token: str) -> tuple[str, str]:
    """The name and the value of a tag."""
    if parts := _TAG_PARTS.search(token):
        return fold(parts[1]), read_tag_value(parts[2][1:-1])
    return fold(token[1:-1].strip()), ""  # only if the grammar allows a tag with no value


@lru_cache(maxsize=ROUTE_CACHE_SIZE)
def holes_in(route: str) -> tuple[str, ...]:
    """The lower-case names in a move, which need not be holes of the board."""
    return tuple([name.lower() for name in _HOLE.findall(route)])


@lru_cache(maxsize=1024)
def round_number(token: str) -> tuple[int, bool]:
    """The number, and whether it opens its round, which "12..." does not."""
    return int(_NUMBER.findall(token)[0]), not token.endswith(("..", "…"))


def indent_of_round(token: str) -> int:
    """The token of a bare round number includes the separators before it on its line."""
    return len(token) - len(token.lstrip(" \t,;"))


@lru_cache(maxsize=ROUTE_CACHE_SIZE)
def route_of(text: str) -> tuple[str, ...]:
    """The names in one move, in any spelling that a record may use. Raises `ValueError`."""
    if not re.fullmatch(MOVE, folded := fold(text).strip()):
        raise ValueError(f'"{shortened(text)}" is not a move; write one as k3-m5')
    return holes_in(folded)
