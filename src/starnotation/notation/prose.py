"""Telling prose from play. A mistyped move must not pass as prose, nor prose as a result."""

import re

from starnotation.notation.grammar import terminal
from starnotation.notation.patterns import COMMENT_START, GAP, MOVE, RESULT, ROUND
from starnotation.notation.spelling import DRAW, written_result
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
_BRACKET = re.compile(rf"{GAP}*\[")

_OPENS_WITH_MOVE = re.compile(
    rf'{GAP}*(?:{ROUND}[\s,;"]*(?:{MOVE}|{COMMENT_START})|[0-9]{{1,3}}[\s,;"]*{MOVE}'
    rf"|{terminal('ROUTE')}|(?:{terminal('PASS')}[!?]*{GAP}*)+(?:$|{COMMENT_START}|\(|{RESULT}))",
    re.MULTILINE,
)
_GOES_ON = re.compile(
    rf"{GAP}*(?:[!?()](?:{GAP}|[!?()]|{ROUND}|{terminal('PASS')})*"
    rf"(?:$|{COMMENT_START}|{RESULT})|{RESULT})",
    re.MULTILINE,
)
_RESULT_ALONE = re.compile(rf"{GAP}*({RESULT}){GAP}*(?:$|\[|{COMMENT_START})", re.MULTILINE)


def may_be_prose(text: str) -> bool:
    """False for text that looks like a tag or a move, however mistyped."""
    if _BRACKET.match(text) or _NUMBERED_MOVE.match(text):
        return False
    suspects = [*_TWO_HOLES.finditer(text), *filter(None, [_HALF_A_MOVE.match(text)])]
    names = (name for found in suspects for name in found.groups() if name)
    return not any(name.lower() in board.NUMBERS for name in names)


def is_play(folded: str, start: int, after_moves: bool) -> bool:
    """Whether the line at `start` reads as elements of a game, where that stands in the game."""
    if _OPENS_WITH_MOVE.match(folded, start):
        return True
    if after_moves:
        return bool(_GOES_ON.match(folded, start))
    found = _RESULT_ALONE.match(folded, start)
    result = written_result(found[1]) if found else ""
    return result == DRAW or results.is_possible(result)
