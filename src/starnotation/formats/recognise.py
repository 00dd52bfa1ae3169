"""Telling a file's format from how it starts."""

import re

from starnotation.formats.table import FORMATS
from starnotation.notation.source import Window
from starnotation.notation.split import why_not_text
from starnotation.rules import board

_HEAD = 1 << 16
_TAG = r'(?m)^[ \t,;"]*\[ *[^\W\d][\w.-]* *["“](?:[^"\\\n]|\\.){0,9999}["”] *\][ \t,;"]*(?:$|\[)'
_NAME_OR_ROUTE = r"(?<![a-z0-9])([a-y][0-9]+)(?: {0,3}[-=>→x]{0,3} {0,3}([a-y][0-9]+))?"
_LEAST_HOLE_NAMES = 6
_JSON = r'\s*(?:\[\s*(?:[\[{\]"]|-?[0-9.]+\s*[,\]]|null|true|false|\Z)|\{\s*(?:"[^"\n]*"\s*:|\}))'
_COMMENTS_THEN_TEXT = (
    r"(?s)(?:\s*\{[^{}\\]*(?:\\.[^{}\\]*)*\}){1,1000}\s*(?:[a-zA-Z][0-9]|[0-9*#]|pass|\[\w)"
)
_NO_MOVES = r"(?s)\{.*\}\n\*|\* \{"  # the written form of a game that is all comment
_OUR_JSON = r'"starnotation/|"route"\s*:\s*\[\s*"[a-zA-Z]'
_OUR_FORMAT_KEY = r'\{\s*"format": "starnotation/[0-9]+",\s*"tags": \{'
_OUR_CSV = "game,move,round,seat,player,kind,from,to,"


def recognise(window: Window) -> list[str]:
    """The format; or `moves`, to be tried first, and the format if no move list is found."""
    window.reaches(_HEAD)
    head = window.text[:_HEAD]
    if re.match(_JSON, head) and not re.match(_COMMENTS_THEN_TEXT, head):
        if re.search(_OUR_JSON, head):
            return ["json"]
        return _by_signs(head) or ["moves", "json"]
    if re.match(_NO_MOVES, head):
        return ["text"]
    if head.startswith(_OUR_CSV):
        return ["moves"]
    if re.search(_OUR_FORMAT_KEY, head) and not re.search(_TAG, head):
        return ["json"]  # with something in front of it, which the JSON reader will point at
    if (
        re.search(_TAG, folded := window.folded[:_HEAD])
        or _names_holes(folded)
        or why_not_text(head[:4096])
    ):
        return ["text"]
    return _by_signs(head) or ["moves", "text"]


def _by_signs(head: str) -> list[str]:
    rows = (row for row in FORMATS.values() if row.signs)
    return [row.name for row in rows if all(re.search(sign, head) for sign in row.signs)][:1]


def _names_holes(head: str) -> bool:
    """Whether the text has a move in the notation, or more hole names than chance would give."""
    seen = set()
    for found in re.finditer(_NAME_OR_ROUTE, head.lower()):
        holes = [name for name in found.groups() if name in board.NUMBERS]
        seen.update(holes)
        if len(holes) == 2 or len(seen) >= _LEAST_HOLE_NAMES:
            return True
    return False
