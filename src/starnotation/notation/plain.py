"""Recognising plainly written games without the grammar, for the fast path.

Plain is a part of the notation: tags one a line, lower-case moves, round numbers, marks, one-line
comments and a result, with single spaces or line ends between them. Whatever is plain here must
be one whole game to the scanner too, and need no ironing out; a property test holds them to that.
"""

import re
from typing import NamedTuple

from starnotation.notation.source import Window

_TAG = r'\[([A-Za-z][A-Za-z0-9_]*) "([^"\\\n]*)"\]\n'
_COMMENT = r"\{[^{}\\\n]*\}"
_ROUTE = r"[a-y][0-9]+(?:-[a-y][0-9]+){1,500}"
_MOVE = rf"(?:[1-9][0-9]{{0,5}}\.(?:\.\.|)[ \n]|){_ROUTE}[!?]{{0,2}}"
_GAP = r"(?: |\n(?!1\.[ \n]))"
# Ten times as quick to match as its moves are. Its words may be no routes, but they can be neither
# prose nor a result, so the game ends where the scanner would end it.
_USUAL_ROUND = r"[1-9][0-9]{0,5}\. [a-y][0-9][-a-y0-9]+ [a-y][0-9][-a-y0-9]+\n(?!1\.[ \n])"
_RESULT = r"(?:1-0|0-1|\*|[01](?:-[01]){2,5}|1/[2-6](?:-1/[2-6]){1,5})"
_NEXT_GAME = rf'(?=\[[A-Za-z][A-Za-z0-9_]* "[^",;\t ]|1\. {_ROUTE}\s)'

# The usual rounds are matched in a lookahead, which is never re-entered: as the general form fits
# them too, a game that fails late would else be tried in exponentially many ways.
_GAME = re.compile(
    rf"(?:{_TAG})*\n*(?:{_COMMENT}\n)*(?={_MOVE}{_GAP})"
    rf"(?=(?P<usual>(?:{_USUAL_ROUND})*))(?P=usual)(?:(?:{_MOVE}|{_COMMENT}){_GAP})*"
    rf"(?P<result>{_RESULT})(?: {_COMMENT})*(?:\n+{_NEXT_GAME}|\n*\Z)"
)
_TAGS = re.compile(r"(?:\[.*\n)*")
_ONE_TAG = re.compile(_TAG)
_COMMENTS = re.compile(_COMMENT)
_BOUNDARY = re.compile(
    rf'\n(?:[^\n#"]{{0,200}}[0-9]-[a-y][0-9]+ )?{_RESULT}\n+{_NEXT_GAME}(?={_TAG}|1)'
)
_REACH = 1 << 16
RUN_SIZE = 1 << 17


class PlainGame(NamedTuple):
    tags: list[tuple[str, str]]
    words: list[str]  # round numbers and routes
    result: str


def plain_game(window: Window) -> re.Match[str] | None:
    """The game at the window's start, if it is plain, with its result as the group `result`."""
    has_more = window.reaches(window.start + _REACH)
    found = _GAME.match(window.text, window.start, window.start + _REACH)
    is_cut = found and has_more and found.end() == window.start + _REACH
    return None if is_cut else found


def read_plain(text: str) -> PlainGame:
    head = _TAGS.match(text)
    body = text[head.end() if head else 0 :]
    if "{" in body:
        body = _COMMENTS.sub("", body)
    if "!" in body or "?" in body:
        body = body.replace("!", "").replace("?", "")
    words = body.split()
    result = words.pop()
    return PlainGame(_ONE_TAG.findall(head[0]) if head else [], words, result)


def run_end(window: Window) -> int | None:
    """A place some way ahead where a game is sure to start, whatever stands before it."""
    start = window.start
    if not window.reaches(start + RUN_SIZE + _REACH):
        return None
    found = _BOUNDARY.search(window.text, start + RUN_SIZE, start + RUN_SIZE + _REACH)
    if not found:
        return None
    opened = window.folded.rfind("{", start, found.end())
    closed = window.text.rfind("}", start, found.end())
    may_be_in_comment = opened >= 0 and (closed < opened or window.text[closed - 1] == "\\")
    return None if may_be_in_comment else found.end()
