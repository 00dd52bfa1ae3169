"""Arrows and rings, written in comments as in chess: `[%cal Gk3m5,Rm1i5]` and `[%csl Gm9]`.

A pair is one `[%name value]`, and its entries are the parts of the value between commas. A pair
with a malformed entry draws nothing. It stays in its comment, as text.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse
from typing import NamedTuple

from starnotation.record.move_data import data_comment, pairs_in, without_pairs
from starnotation.rules import board

COLOURS = {"G": "green", "R": "red", "Y": "yellow", "B": "blue"}
_ENTRY = re.compile(r"([GRYB])([A-Za-z][0-9]+)([A-Za-z][0-9]+)?")


class Arrow(NamedTuple):
    """An arrow between two holes. `colour` is a key of `COLOURS`."""

    colour: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.colour}{board.NAMES[self.start]}{board.NAMES[self.end]}"


class Ring(NamedTuple):
    """A ring around a hole. `colour` is a key of `COLOURS`."""

    colour: str
    hole: int

    def __str__(self) -> str:
        return f"{self.colour}{board.NAMES[self.hole]}"


Drawing = Arrow | Ring
_KINDS = {"cal": Arrow, "csl": Ring}
# If other move data repeats a name, only the last pair counts. With these names, every pair does.
DRAWING_NAMES = frozenset(_KINDS)


def parse_drawing(entry: str) -> Drawing | None:
    """Parse one entry, such as `Gk3m5` or `Rm9`. Returns None if it is malformed."""
    found = _ENTRY.fullmatch(entry.strip())
    if not found:
        return None
    names = [name.lower() for name in found.groups()[1:] if name]
    holes = [board.NUMBERS[name] for name in names if name in board.NUMBERS]
    if len({*holes}) != len(names):  # A name is not a hole, or an arrow ends where it starts.
        return None
    return Arrow(found[1], *holes) if len(holes) == 2 else Ring(found[1], holes[0])


def drawings_of_pair(name: str, value: str) -> list[Drawing]:
    """Return what one `[%name value]` pair draws, which is nothing if it is malformed."""
    if name not in _KINDS:
        return []
    entries = value.split(",")
    drawings = [one for one in map(parse_drawing, entries) if one and type(one) is _KINDS[name]]
    return drawings if len(drawings) == len(entries) else []


def is_malformed_drawing(name: str, value: str) -> bool:
    return name in _KINDS and not drawings_of_pair(name, value)


def drawings_in(comments: Iterable[str]) -> list[Drawing]:
    """Return the arrows and rings of all the pairs in the comments, in order and once each."""
    pairs = (pair for comment in comments if "[%c" in comment for pair in pairs_in(comment))
    return [*dict.fromkeys(drawing for pair in pairs for drawing in drawings_of_pair(*pair))]


def drawings_comment(drawings: Iterable[Drawing]) -> str:
    """Write arrows and rings as the text of a comment, which is "" if there are none."""
    drawings = [*drawings]
    values = {
        name: ",".join(str(drawing) for drawing in drawings if type(drawing) is kind)
        for name, kind in _KINDS.items()
    }
    return data_comment((name, value) for name, value in values.items() if value)


def without_drawings(comments: Iterable[str], is_removed: Callable[[Drawing], bool]) -> list[str]:
    """Remove some arrows and rings. The others stay in their comments, as do malformed pairs."""
    kept: list[str] = []
    for comment in comments:
        drawings = drawings_in([comment])
        if any(map(is_removed, drawings)):
            others = drawings_comment(filterfalse(is_removed, drawings))
            kept += filter(None, [f"{_other_text(comment)} {others}".strip()])
        else:
            kept.append(comment)
    return kept


def toggled(comments: Sequence[str], drawing: Drawing) -> list[str]:
    """Remove an arrow or ring if it is there. Otherwise add it, in place of any on its holes."""
    kept = without_drawings(comments, lambda other: other[1:] == drawing[1:])
    if drawing in drawings_in(comments):
        return kept
    # If the last comment holds only arrows and rings, the new one joins them.
    earlier = drawings_in([kept.pop()]) if kept and kept[-1] and not _other_text(kept[-1]) else []
    return [*kept, drawings_comment([*earlier, drawing])]


def _other_text(comment: str) -> str:
    return "".join(without_pairs([comment], lambda *pair: bool(drawings_of_pair(*pair))))
