"""The tokens in one word of a game's text, by the grammar's terminals."""

import re
from collections.abc import Iterator

from starnotation.notation import terminals
from starnotation.notation.source import Places
from starnotation.notation.spelling import holes_in, round_number
from starnotation.problems.problem import Span
from starnotation.record.game import Source
from starnotation.record.moves import NOWHERE
from starnotation.rules.board import OFF_BOARD
from starnotation.rules.move import route_named, route_text

# In the lexer's order of priority.
KINDS = ("RESULT", "ROUND", "ROUTE", "PASS", "MARK", "OPEN", "CLOSE", "SPACE")
_TOKEN = "|".join(f"(?P<{kind}>{getattr(terminals, kind)})" for kind in KINDS)
_IN_A_WORD = re.compile(_TOKEN)
_IN_A_GAME = rf"\s*(?:{terminals.COMMENT}|{terminals.LINE_COMMENT}|{terminals.TAG}|{_TOKEN})"


def tokens_in(word: str) -> tuple[list[tuple[str, object]], bool] | None:
    """Each token's kind and meaning, and whether the word is as a writer would spell it.

    None if some of it is no token, or names no hole.
    """
    tokens: list[tuple[str, object]] = []
    written, at = "", 0
    while at < len(word):
        if not (found := _IN_A_WORD.match(word, at)):
            return None
        kind, text, at = str(found.lastgroup), found[0], found.end()
        if kind in ("ROUTE", "PASS"):
            if OFF_BOARD in (route := route_named(holes_in(text))):
                return None
            tokens.append(("ROUTE", route))
            written += route_text(route)
        elif kind == "ROUND":
            tokens.append((kind, number := round_number(text)))
            written += f"{number[0]}{'.' if number[1] else '...'} "
        elif kind != "SPACE":
            tokens.append((kind, text))
            written += text
    return tokens, word == written.rstrip()


def spans_of_moves(text: str, line: int, column: int) -> Iterator[tuple[Span, Span]]:
    """Where each move and its round number stand, in a text that the quick reader has taken."""
    places, round_span = Places(Source(line=line, column=column, text=text)), NOWHERE
    for found in re.finditer(_IN_A_GAME, text):
        if (kind := found.lastgroup) == "ROUND":
            round_span = places.span(*found.span(kind))
        elif kind in ("ROUTE", "PASS"):
            yield places.span(*found.span(kind)), round_span
