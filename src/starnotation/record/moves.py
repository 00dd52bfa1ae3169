"""Moves as written, one object each: the form in which a record is changed.

A comment is held without its braces and escapes, except that backslashes directly before `[`
stay, so that `\\[%eval 1]` never turns into move data.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from starnotation.problems.problem import Span

MARKS = ("!", "?", "!!", "??", "!?", "?!")
NOWHERE = Span(1, 1)

MOVE_DATA = re.compile(r"\\[\\\[]|\[%(?P<name>[\w.-]+)(?:\s(?P<value>[^\[\]]*))?\]")
_DATA_AND_SPACE = re.compile(f" ?(?:{MOVE_DATA.pattern})")


def data_in(comments: Iterable[str]) -> dict[str, str]:
    """The `[%name value]` pairs in some comments."""
    return {
        name: value.strip()
        for comment in comments
        for name, value in MOVE_DATA.findall(comment)
        if name
    }


def without_data(comments: Iterable[str], names: Collection[str]) -> list[str]:
    """The comments without those pairs. One that held nothing else goes too."""
    kept = []
    for comment in comments:
        rest = _DATA_AND_SPACE.sub(lambda one: "" if one["name"] in names else one[0], comment)
        if rest == comment or rest.strip():
            kept.append(rest.strip())
    return kept


@dataclass(slots=True)
class WrittenMove:
    """A move as written. `route` is lower-case names, which may be no holes; a pass has none.

    `round` is the number written before it, and `opens_round` is false for the `12...` form.
    """

    route: tuple[str, ...]
    mark: str | None = None
    comments: list[str] = field(default_factory=list)
    variations: list["Variation"] = field(default_factory=list)
    span: Span = NOWHERE
    round: int | None = None
    opens_round: bool = False
    round_span: Span = NOWHERE

    @property
    def data(self) -> dict[str, str]:
        return data_in(self.comments)

    def __str__(self) -> str:
        return "-".join(self.route) or "pass"


@dataclass(slots=True)
class Variation:
    """Moves that replace the move which holds them, and the comments that open them."""

    comments: list[str] = field(default_factory=list)
    moves: list[WrittenMove] = field(default_factory=list)
