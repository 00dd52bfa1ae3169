"""Tell prose, such as a title or a date, from the text of a game.

A mistyped move must not be taken for prose, and prose must not be taken for a result.
"""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal, NamedTuple

from starnotation.notation.lenient.comments import comment_end
from starnotation.notation.patterns import (
    BLANK_LINES,
    COMMENT_START,
    FIRST_ROUND_LINE,
    GAP,
    MOVE,
    TAG_LINE,
    lazy,
)
from starnotation.notation.source import Window
from starnotation.notation.spelling import DRAW, written_result
from starnotation.notation.terminals import (
    LINE_COMMENT,
    MARK,
    PASS,
    RESULT,
    ROUND,
    ROUTE,
    SEPARATOR,
    TAG,
)
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import MAX_BYTES
from starnotation.rules import board, results

_SHORT_WORD = r"[^\W_]{1,3}"
_NUMBERED_MOVE = lazy(
    rf"{GAP}*[0-9]+(?:[.)…]{{1,8}}{GAP}*|{GAP}+)(?:[.…]{{1,8}}{GAP}*)?"
    rf"(?:[^\W\d_][0-9]|(?![0-9]+-[0-9]+[-./]){_SHORT_WORD}(?:--?>?|=?>|→){_SHORT_WORD}\b)"
)
_HOLE = r"([a-z][0-9]{1,2})(?![0-9])"
_TWO_HOLES = lazy(rf"(?<![^\W_])(?={_HOLE}(?:[\W_]*(?:to|x)[\W_]*|[\W_]*){_HOLE})", re.IGNORECASE)
_HALF_A_MOVE = lazy(
    rf"{GAP}*(?:{_HOLE}-(?:{_SHORT_WORD})?|{_SHORT_WORD}-{_HOLE})(?!\w)", re.IGNORECASE
)
# A round number with its punctuation, then a few short words and a hole, or a misspelt pass.
_NUMBERED_FRAGMENTS = lazy(
    rf"{GAP}*[0-9]+[.)…]{{1,8}}{GAP}*(?:(?:{_SHORT_WORD}[\W_]+){{1,2}}{_HOLE}"
    r"|[a-y] [0-9]{1,2} ?- ?[a-y] ?[0-9]|pas+\b)",
    re.IGNORECASE,
)
_OTHER_SCRIPT = lazy(rf"{GAP}*[^\W\x00-\x7f][0-9]{{1,2}}-[^\W\d][0-9]")
_TWO_NUMBERS = lazy(r"[^\w\n]*[0-9]+(?:[^\w\n]+| *(?:x|to) *)[0-9]+[^\w\n]*")
_LEAST_LINES_OF_A_LIST = 4
_BRACKET = lazy(rf"{GAP}*\[")

_AFTER_PASSES = rf"(?:(?=\n|\Z)|{COMMENT_START}|\(|{RESULT})"
# Passes with no round number. When other words follow, "pass" is an ordinary word.
PASSES = rf"(?:{PASS}[!?]*{GAP}*)+{_AFTER_PASSES}"
_OPENS_WITH_MOVE = lazy(
    rf'{GAP}*(?:{ROUND}[\s,;"]*(?:{MOVE}|{COMMENT_START})|[0-9]{{1,3}}[\s,;"]*{MOVE}'
    rf"|{ROUTE}|{PASSES})"
)
_BRACKETS_AND_MARKS = rf"[!?()](?:{GAP}|[!?()]|{ROUND}|{PASS})*"
_END_OF_MOVES = rf"(?:(?=\n|\Z)|{COMMENT_START}|{RESULT})"
_CONTINUES_MOVES = lazy(rf"{GAP}*(?:{_BRACKETS_AND_MARKS}{_END_OF_MOVES}|{RESULT})")
# Lines such as "$5" and "Pass !" are part of the game only where a mark or a pass could stand.
_MARK_LINE = lazy(rf"{GAP}*{MARK}(?:{GAP}|[!?()]|\$[1-6]|{ROUND}|{PASS})*{_END_OF_MOVES}")
_MARKED_PASSES = lazy(
    rf"(?:{GAP}|[()]|{ROUND})*"
    rf"(?:{PASS}{GAP}*(?:{MARK})?(?:{GAP}|[()]|{ROUND})*)+{_END_OF_MOVES}"
)
_RESULT_ALONE = lazy(rf"{GAP}*({RESULT}){GAP}*(?:$|\[|{COMMENT_START})", re.MULTILINE)
_TAGS = lazy(rf"(?:{TAG}\s?)*")
_DOUBTFUL_LINE = lazy(
    rf"\n(?!{SEPARATOR}*(?:(?:{ROUND}|[0-9]{{1,3}}{SEPARATOR}){SEPARATOR}*{MOVE}"
    rf"|{ROUTE}|{RESULT}|{COMMENT_START}|\n|\Z))"
)


def has_doubtful_line(game: str) -> bool:
    """Whether a game that the grammar accepts has a line that could also be prose or a loose tag.

    For example, "2026" alone on a line is a round number to the grammar.
    """
    tags = _TAGS.match(game)
    return bool(tags and _DOUBTFUL_LINE.search("\n" + game[tags.end() :]))


def paragraphs(folded: str, lines: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Join the lines of prose that have only blank text between them."""
    joined: list[tuple[int, int]] = []
    for start, end in lines:
        if joined and not folded[joined[-1][1] : start].strip(' \t\n,;"'):
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def as_comment(paragraph: str) -> str:
    return "\n".join(line.rstrip(" \t") for line in paragraph.split("\n")).strip()


def warning(span: Span) -> Problem:
    message = "this text is no tag, move or comment; it is kept as a comment"
    return Problem("loose-text", message, span, help="put it in braces, or start its line with #")


def may_be_prose(text: str) -> bool:
    """False for text that looks like a tag or a move, however mistyped."""
    if any(
        sign.match(text) for sign in (_BRACKET, _NUMBERED_MOVE, _NUMBERED_FRAGMENTS, _OTHER_SCRIPT)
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
    directly_after_move: bool = False
    may_pass: bool = False


def _is_movetext(folded: str, start: int, context: Context) -> bool:
    """Whether the line at `start` holds moves, marks, brackets or a result, in this context."""
    if _OPENS_WITH_MOVE.match(folded, start):
        return True
    if context.may_pass and (passes := _MARKED_PASSES.match(folded, start)):
        blank = BLANK_LINES.match(folded, passes.end())
        following = blank.end() if blank else passes.end()
        is_title = TAG_LINE.match(folded, following) or FIRST_ROUND_LINE.match(folded, following)
        if context.after_moves or not is_title:
            return True
    if context.directly_after_move and context.after_moves and _MARK_LINE.match(folded, start):
        return True
    if context.after_moves:
        return bool(_CONTINUES_MOVES.match(folded, start))
    found = _RESULT_ALONE.match(folded, start)
    result = written_result(found[1]) if found else ""
    return result == DRAW or results.is_possible(result)


_MARGIN = 256  # a round number's move may stand on a later line
_BEFORE_COMMENT = lazy(rf"{GAP}*(?:(\{{)|{LINE_COMMENT}(?:\n|\Z)|\n|\Z)")


@dataclass(slots=True)
class LookAhead:
    """The blank lines, comments and prose up to `end`, and what comes `next`."""

    end: int
    next: Literal["tag", "first round", "movetext", "end"] = "movetext"
    prose: list[tuple[int, int]] = field(default_factory=list)
    after_blank: int | None = None  # the first line after the first blank ones


def look_ahead(window: Window, offset: int, context: Context) -> LookAhead:
    """Look past prose. What follows it decides which game it belongs to, if any."""
    ahead = LookAhead(offset)
    while ahead.end - offset <= MAX_BYTES:
        start = ahead.end
        if not window.reaches(start):
            ahead.next = "end"
            break
        line_end = window.line_end(start)
        window.reaches(line_end + _MARGIN)
        folded = window.folded
        if blank := BLANK_LINES.match(folded, start):
            ahead.end = blank.end()
            if ahead.after_blank in (None, start):
                ahead.after_blank = blank.end()
        elif FIRST_ROUND_LINE.match(folded, start):
            ahead.next = "first round"
            break
        elif _is_movetext(folded, start, context):
            break
        elif TAG_LINE.match(folded, start):
            ahead.next = "tag"
            break
        elif _BEFORE_COMMENT.match(folded, start):
            if (end := _end_of_comment_lines(window, start)) is None:
                break
            ahead.end = end
        elif may_be_prose(folded[start:line_end]):
            ahead.prose.append((start, line_end))
            context = context._replace(directly_after_move=False)
            ahead.end = min(line_end + 1, len(folded))
        else:
            break
    return ahead


def _end_of_comment_lines(window: Window, start: int) -> int | None:
    """The next line's start, if only whole comments stand between `start` and it."""
    offset: int | None = start
    while offset is not None and offset - start <= MAX_BYTES:
        found = _BEFORE_COMMENT.match(window.folded, offset)
        if not found or not found[1]:
            return found.end() if found else None
        offset = comment_end(window, found.start(1))
    return None
