"""Telling prose from play, and looking ahead over it: what follows decides whose it is.

A mistyped move must not pass as prose, nor prose as a result.
"""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from starnotation.notation import terminals
from starnotation.notation.comments import comment_end
from starnotation.notation.patterns import (
    BLANK_LINES,
    COMMENT_START,
    FIRST_ROUND_LINE,
    GAP,
    MOVE,
    RESULT,
    ROUND,
    TAG_LINE,
)
from starnotation.notation.source import Window
from starnotation.notation.spelling import DRAW, written_result
from starnotation.record.game import MOST_BYTES
from starnotation.rules import board, results

_SHORT_WORD = r"[^\W_]{1,3}"
_NUMBERED_MOVE = re.compile(
    rf"{GAP}*[0-9]+(?:[.)…]{{1,8}}{GAP}*|{GAP}+)(?:[.…]{{1,8}}{GAP}*)?"
    rf"(?:[^\W\d_][0-9]|(?![0-9]+-[0-9]+[-./]){_SHORT_WORD}(?:--?>?|=?>|→){_SHORT_WORD}\b)"
)
_HOLE = r"([a-z][0-9]{1,2})(?![0-9])"
_TWO_HOLES = re.compile(
    rf"(?<![^\W_])(?={_HOLE}(?:[\W_]*(?:to|x)[\W_]*|[\W_]*){_HOLE})", re.IGNORECASE
)
_HALF_A_MOVE = re.compile(
    rf"{GAP}*(?:{_HOLE}-(?:{_SHORT_WORD})?|{_SHORT_WORD}-{_HOLE})(?!\w)", re.IGNORECASE
)
# After a round number with its sign: a few scraps that hold a hole, or a misspelt pass.
_NUMBERED_SCRAPS = re.compile(
    rf"{GAP}*[0-9]+[.)…]{{1,8}}{GAP}*(?:(?:{_SHORT_WORD}[\W_]+){{1,2}}{_HOLE}"
    r"|[a-y] [0-9]{1,2} ?- ?[a-y] ?[0-9]|pas+\b)",
    re.IGNORECASE,
)
_OTHER_SCRIPT = re.compile(rf"{GAP}*[^\W\x00-\x7f][0-9]{{1,2}}-[^\W\d][0-9]")
_TWO_NUMBERS = re.compile(r"[^\w\n]*[0-9]+(?:[^\w\n]+| *(?:x|to) *)[0-9]+[^\w\n]*")
_LEAST_LINES_OF_A_LIST = 4
_BRACKET = re.compile(rf"{GAP}*\[")

_MARK_SIGN = rf"(?:[!?]|(?![!?]){terminals.MARK})"
_SIGN = rf"(?:[()]|{_MARK_SIGN})"
_OPENS_WITH_MOVE = re.compile(
    rf'{GAP}*(?:{ROUND}[\s,;"]*(?:{MOVE}|{COMMENT_START})|[0-9]{{1,3}}[\s,;"]*{MOVE}'
    rf"|{terminals.ROUTE}|(?:{terminals.PASS}(?:{GAP}|{_MARK_SIGN})*)+(?:$|{COMMENT_START}|\(|{RESULT}))",
    re.MULTILINE,
)
_GOES_ON = re.compile(
    rf"{GAP}*(?:{_SIGN}(?:{GAP}|{_SIGN}|{ROUND}|{terminals.PASS})*"
    rf"(?:$|{COMMENT_START}|{RESULT})|{RESULT})",
    re.MULTILINE,
)
_RESULT_ALONE = re.compile(rf"{GAP}*({RESULT}){GAP}*(?:$|\[|{COMMENT_START})", re.MULTILINE)


def may_be_prose(text: str) -> bool:
    """False for text that looks like a tag or a move, however mistyped."""
    if any(
        sign.match(text) for sign in (_BRACKET, _NUMBERED_MOVE, _NUMBERED_SCRAPS, _OTHER_SCRIPT)
    ):
        return False
    suspects = [*_TWO_HOLES.finditer(text), *filter(None, [_HALF_A_MOVE.match(text)])]
    names = (name for found in suspects for name in found.groups() if name)
    return not any(name.lower() in board.NUMBERS for name in names)


def is_in_a_move_list(folded: str, start: int) -> bool:
    """Whether the line at `start` is one of several in a row that each hold just two numbers."""
    if not _TWO_NUMBERS.fullmatch(folded[start : start + _MARGIN].partition("\n")[0]):
        return False
    before = folded[max(0, start - _MARGIN) : start].split("\n")[-2::-1]
    after = folded[start : start + _MARGIN].split("\n")
    alike = (len([*takewhile(_TWO_NUMBERS.fullmatch, lines)]) for lines in (before, after))
    return sum(alike) >= _LEAST_LINES_OF_A_LIST


def is_play(folded: str, start: int, after_moves: bool) -> bool:
    """Whether the line at `start` reads as elements of a game, where that stands in the game."""
    if _OPENS_WITH_MOVE.match(folded, start):
        return True
    if after_moves:
        return bool(_GOES_ON.match(folded, start))
    found = _RESULT_ALONE.match(folded, start)
    result = written_result(found[1]) if found else ""
    return result == DRAW or results.is_possible(result)


_MARGIN = 256  # a round number's move may stand on a later line
_BEFORE_COMMENT = re.compile(rf"{GAP}*(?:(\{{)|{terminals.LINE_COMMENT}(?:\n|\Z)|\n|\Z)")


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
        elif is_play(folded, start, after_moves):
            break
        elif TAG_LINE.match(folded, start):
            interlude.next = "tag"
            break
        elif _BEFORE_COMMENT.match(folded, start):
            if (end := _end_of_comment_lines(window, start)) is None:
                break
            interlude.end = end
        elif may_be_prose(folded[start:line_end]) and not is_in_a_move_list(folded, start):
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
