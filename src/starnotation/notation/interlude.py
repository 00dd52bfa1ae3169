"""Looking ahead over blank lines, comments and prose: what follows decides whose they are."""

import re
from dataclasses import dataclass, field
from typing import Literal

from starnotation.notation import prose
from starnotation.notation.comments import comment_end
from starnotation.notation.patterns import BLANK_LINES, FIRST_ROUND_LINE, TAG_LINE
from starnotation.notation.window import Window
from starnotation.record import MOST_BYTES

_MARGIN = 256  # a round number's move may stand on a later line
_BEFORE_COMMENT = re.compile(r'[ \t,;"]*(?:(\{)|#(?![0-9]).*(?:\n|\Z)|\n|\Z)')


@dataclass(slots=True)
class Interlude:
    """Lines that hold no tag, move or result, up to `end`, and what comes `next`."""

    end: int
    next: Literal["tag", "first round", "play", "end"] = "play"
    prose: list[tuple[int, int]] = field(default_factory=list)
    after_blank: int | None = None  # the first line after the first blank ones


def look_ahead(window: Window, offset: int, after_moves: bool) -> Interlude:
    interlude = Interlude(offset)
    while interlude.end - offset <= MOST_BYTES:
        start = interlude.end
        if not window.reaches(start):
            interlude.next = "end"
            break
        line_end = window.line_end(start)
        window.reaches(line_end + _MARGIN)
        folded = window.folded
        if blank := BLANK_LINES.match(folded, start):
            interlude.end = blank.end()
            if interlude.after_blank in (None, start):
                interlude.after_blank = blank.end()
        elif FIRST_ROUND_LINE.match(folded, start):
            interlude.next = "first round"
            break
        elif prose.is_play(folded, start, after_moves):
            break
        elif TAG_LINE.match(folded, start):
            interlude.next = "tag"
            break
        elif _BEFORE_COMMENT.match(folded, start):
            if (end := _end_of_comment_lines(window, start)) is None:
                break
            interlude.end = end
        elif prose.may_be_prose(folded[start:line_end]):
            interlude.prose.append((start, line_end))
            interlude.end = min(line_end + 1, len(folded))
        else:
            break
    return interlude


def _end_of_comment_lines(window: Window, start: int) -> int | None:
    """The next line's start, if only whole comments stand between `start` and it."""
    offset: int | None = start
    while offset is not None and offset - start <= MOST_BYTES:
        found = _BEFORE_COMMENT.match(window.folded, offset)
        if not found or not found[1]:
            return found.end() if found else None
        offset = comment_end(window, found.start(1))
    return None
