"""One game's text, cut from its file and ready for the grammar."""

from dataclasses import dataclass, field

from starnotation.problems import Problem
from starnotation.record import Source


@dataclass(slots=True)
class GameText:
    """`regular` is `source.text` with its spellings ironed out, one character for one.

    Where a tag value or a comment is blanked in it, `texts` has the real one by its offset.
    `regular` is None for text that is no game; `problems` says why. `is_plain` marks the
    written form and its close kin, which the fast path can check.
    """

    source: Source
    regular: str | None
    is_plain: bool = False
    texts: dict[int, str] = field(default_factory=dict)
    prose: list[tuple[int, int]] = field(default_factory=list)
    result: tuple[int, int] | None = None
    problems: list[Problem] = field(default_factory=list)
    is_cut_short: bool = False
