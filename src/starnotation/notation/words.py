"""The tokens in one word of a game's text, by the grammar's terminals."""

import re
from collections.abc import Iterator

from starnotation.notation import terminals
from starnotation.notation.source import Places
from starnotation.notation.spelling import holes_in, round_number, written_mark
from starnotation.problems.problem import Span
from starnotation.record.game import Source
from starnotation.record.moves import NOWHERE
from starnotation.rules.board import OFF_BOARD
from starnotation.rules.move import route_named

# In the lexer's order of priority.
KINDS = ("RESULT", "ROUND", "ROUTE", "PASS", "MARK", "OPEN", "CLOSE")
_ANY_KIND = "|".join(f"(?P<{kind}>{getattr(terminals, kind)})" for kind in KINDS)
_TOKEN = re.compile(_ANY_KIND)
_IN_A_GAME = rf"\s*(?:{terminals.COMMENT}|{terminals.LINE_COMMENT}|{terminals.TAG}|{_ANY_KIND})"


def signs_among(signs: str) -> list[bool]:
    """For each ASCII code, whether it is one of these."""
    return [chr(code) in signs for code in range(128)]


def token_at(text: str, at: int, stop: int) -> tuple[str, object, int] | None:
    """A token's kind, its meaning and its end. None if there is none, or it is one for Lark."""
    if not (found := _TOKEN.match(text, at, stop)):
        return None
    kind = str(found.lastgroup)
    if kind in ("ROUTE", "PASS"):
        route = route_named(holes_in(found[0]))
        return None if OFF_BOARD in route else ("ROUTE", route, found.end())
    if kind == "MARK" and written_mark(found[0]) != found[0]:
        return None
    return kind, round_number(found[0]) if kind == "ROUND" else found[0], found.end()


def tokens_in(word: str) -> list[tuple[str, object]]:
    """Each token's kind and meaning; none, unless all of the word is tokens."""
    tokens, at = [], 0
    while at < len(word):
        if not (found := token_at(word, at, len(word))):
            return []
        tokens.append(found[:2])
        at = found[2]
    return tokens


def spans_of_moves(text: str, line: int, column: int) -> Iterator[tuple[Span, Span]]:
    """Where each move and its round number stand, in a text that the quick reader has taken."""
    places, round_span = Places(Source(line=line, column=column, text=text)), NOWHERE
    for found in re.finditer(_IN_A_GAME, text):
        if (kind := found.lastgroup) == "ROUND":
            round_span = places.span(*found.span(kind))
        elif kind in ("ROUTE", "PASS"):
            yield places.span(*found.span(kind)), round_span
