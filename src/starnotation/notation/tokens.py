"""The tokens of one game, for editors. Unlike the parser, this goes on after an error."""

import re
from collections.abc import Iterator
from heapq import merge
from typing import NamedTuple

from starnotation.notation.lexer import NAMES, Lexer
from starnotation.notation.source import GameText
from starnotation.spelling import indent_of_round

_UNKNOWN = re.compile(r"\[[^\]\n]*\]?|[^\s,;(){}]+|.")


class Token(NamedTuple):
    """A range of the game's text. `kind` is a terminal of the grammar, `PROSE` or `UNKNOWN`."""

    start: int
    end: int
    kind: str


def tokens_of(game: GameText) -> Iterator[Token]:
    prose = (Token(start, end, "PROSE") for start, end in game.prose)
    return merge(strict_tokens(game.strict or ""), prose)


def strict_tokens(strict: str) -> Iterator[Token]:
    lexer = Lexer(strict)
    while True:
        if (kind := lexer.next(len(strict))) >= 0:
            indent = indent_of_round(strict[lexer.start : lexer.end])
            yield Token(lexer.start + indent, lexer.end, NAMES[kind])
        elif unknown := _UNKNOWN.match(strict, lexer.end):
            yield Token(*unknown.span(), "UNKNOWN")
            lexer.seek(unknown.end(), 1, 1)
        else:
            return
