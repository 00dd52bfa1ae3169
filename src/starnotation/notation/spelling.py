"""What the other spellings of results, marks, moves and round numbers mean."""

import re
from functools import lru_cache

from starnotation.notation import terminals
from starnotation.problems.wording import shortened
from starnotation.record.folding import fold as fold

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
_HOLE = re.compile(terminals.HOLE)
_NUMBER = re.compile(terminals.NUMBER)


@lru_cache(maxsize=64)
def written_result(text: str) -> str:
    """A result in the written form, or `DRAW`, whose form depends on the number of seats."""
    scores = [_VULGAR_FRACTIONS.get(s, s) for s in re.split(r" *(?:--?|:) *", fold(text).strip())]
    return "1/2-1/2" if scores == ["1/2"] else "-".join(scores).lower()


def written_mark(text: str) -> str:
    return _OTHER_MARKS.get(text, text)


def holes_in(route: str) -> tuple[str, ...]:
    """The names in a move that the grammar has accepted."""
    return tuple(_HOLE.findall(route.lower()))


def round_number(text: str) -> tuple[int, bool]:
    """The number that the grammar has accepted, and whether it opens its round."""
    return int(_NUMBER.findall(text)[0]), not text.endswith(("..", "…"))


def route_of(text: str) -> tuple[str, ...]:
    """The names in one move, spelled in any way that a record may. Raises `ValueError`."""
    if not re.fullmatch(f"{terminals.ROUTE}|{terminals.PASS}", folded := fold(text).strip()):
        raise ValueError(f'"{shortened(text)}" is not a move; write one as k3-m5')
    return holes_in(folded)
