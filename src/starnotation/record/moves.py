"""Moves as written, one object each: the form in which a record is changed.

A comment is held without its braces and escapes, except that backslashes directly before `[`
stay, so that `\\[%eval 1]` never turns into move data.
"""

from dataclasses import dataclass, field
from typing import Literal

from starnotation.problems.problem import Span
from starnotation.record.move_data import data_in

Mark = Literal["!", "?", "!!", "??", "!?", "?!"]
MARKS: tuple[Mark, ...] = ("!", "?", "!!", "??", "!?", "?!")
NOWHERE = Span(1, 1)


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
