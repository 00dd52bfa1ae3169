"""Telling prose from play, and looking ahead over it: what follows decides whose it is.

A mistyped move must not pass as prose, nor prose as a result.
"""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal, NamedTuple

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

_AFTER_PASSES = rf"(?:(?=\n|\Z)|{COMMENT_START}|\(|{RESULT})"
# Passes with no round number. Followed by other words, "pass" is itself only a word.
PASSES = rf"(?:{terminals.PASS}[!?]*{GAP}*)+{_AFTER_PASSES}"
_OPENS_WITH_MOVE = re.compile(
    rf'{GAP}*(?:{ROUND}[\s,;"]*(?:{MOVE}|{COMMENT_START})|[0-9]{{1,3}}[\s,;"]*{MOVE}'
    rf"|{terminals.ROUTE}|{PASSES})"
)
_BRACKETS_AND_MARKS = rf"[!?()](?:{GAP}|[!?()]|{ROUND}|{terminals.PASS})*"
_END_OF_PLAY = rf"(?:(?=\n|\Z)|{COMMENT_START}|{RESULT})"
_GOES_ON = re.compile(rf"{GAP}*(?:{_BRACKETS_AND_MARKS}{_END_OF_PLAY}|{RESULT})")
# Lines such as "$5" and "Pass !" are play only where a mark or a pass could stand.
_MARK_LINE = re.compile(
    rf"{GAP}*{terminals.MARK}(?:{GAP}|[!?()]|\$[1-6]|{ROUND}|{terminals.PASS})*{_END_OF_PLAY}"
)
_MARKED_PASSES = re.compile(
    rf"(?:{GAP}|[()]|{ROUND})*"
    rf"(?:{terminals.PASS}{GAP}*(?:{terminals.MARK})?(?:{GAP}|[()]|{ROUND})*)+{_END_OF_PLAY}"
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


def lines_of_a_move_list(folded: str, lines: list[tuple[int, int]]) -> set[int]:
    """The starts of those lines that are among several in a row of just two numbers each."""
    runs: list[list[int]] = []
    next_start = None
    for start, end in lines:
        if _TWO_NUMBERS.fullmatch(folded, start, end):
            if start != next_start:
                runs.append([])
            runs[-1].append(start)
            next_start = end + 1
    return {start for run in runs if len(run) >= _LEAST_LINES_OF_A_LIST for start in run}


class Context(NamedTuple):
    """What stands before a line in its game."""

    after_moves: bool = False
    may_take_mark: bool = False
    may_pass: bool = False


def is_play(folded: str, start: int, context: Context) -> bool:
    """Whether the line at `start` reads as elements of a game, where that stands in the game."""
    if _OPENS_WITH_MOVE.match(folded, start):
        return True
    if context.may_pass and (passes := _MARKED_PASSES.match(folded, start)):
        blank = BLANK_LINES.match(folded, passes.end())
        following = blank.end() if blank else passes.end()
        is_title = TAG_LINE.match(folded, following) or FIRST_ROUND_LINE.match(folded, following)
        if context.after_moves or not is_title:
            return True
    if context.may_take_mark and context.after_moves and _MARK_LINE.match(folded, start):
        return True
    if context.after_moves:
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


def look_ahead(window: Window, offset: int, context: Context) -> Interlude:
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
        elif is_play(folded, start, context):
            break
        elif TAG_LINE.match(folded, start):
            interlude.next = "tag"
            break
        elif _BEFORE_COMMENT.match(folded, start):
            if (end := _end_of_comment_lines(window, start)) is None:
                break
            interlude.end = end
        elif may_be_prose(folded[start:line_end]):
            interlude.prose.append((start, line_end))
            context = context._replace(may_take_mark=False)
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
