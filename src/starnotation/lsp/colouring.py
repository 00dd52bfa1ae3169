"""Semantic tokens, by which an editor colours a record."""

import re
from collections.abc import Iterator
from itertools import chain, count

from lsprotocol import types

from starnotation.lsp.document import Document, common_ends
from starnotation.lsp.section import CheckedGame, Section
from starnotation.notation.split import tokens_in
from starnotation.spelling import fold
from starnotation.terminals import TAG_NAME

# Standard types, so that every theme has colours for them.
_TYPES = ("function", "number", "keyword", "operator", "comment", "type", "string")
_MOVE, _ROUND, _KEYWORD, _OPERATOR, _COMMENT, _TAG_NAME, _TAG_VALUE = range(len(_TYPES))
LEGEND = types.SemanticTokensLegend(_TYPES, ())
_TYPE_OF = {
    **dict.fromkeys(("ROUTE", "PASS"), _MOVE),
    **dict.fromkeys(("ROUND", "BARE_ROUND"), _ROUND),
    **dict.fromkeys(("RESULT", "MARK"), _KEYWORD),
    **dict.fromkeys(("OPEN", "CLOSE"), _OPERATOR),
    **dict.fromkeys(("COMMENT", "LINE_COMMENT", "PROSE"), _COMMENT),
}
_TAG_PARTS = re.compile(rf"\[\s*({TAG_NAME})\s*(.*)\]")
_PART_ON_A_LINE = re.compile(r"\S(?:.*\S)?")

# The protocol encodes a token as five integers, of which the first is its line offset from the
# previous token. A block holds a section's tokens as its very first integer and a list of the rest.
# The first is kept apart because only it changes when the section moves.
_Block = tuple[int, list[int]]


class Colouring:
    """Remembers what the editor was last sent, so that an edit needs to send only its games."""

    def __init__(self) -> None:
        self._sent: list[_Block] = []
        self._ids = map(str, count())
        self._id: str | None = None

    def full(self, document: Document) -> types.SemanticTokens:
        self._sent, self._id = _blocks(document.sections), next(self._ids)
        return types.SemanticTokens(_numbers(self._sent), self._id)

    def delta(
        self, document: Document, previous_id: str
    ) -> types.SemanticTokens | types.SemanticTokensDelta:
        if previous_id != self._id:
            return self.full(document)
        old, new = self._sent, _blocks(document.sections)
        self._sent, self._id = new, next(self._ids)
        first, last = common_ends(old, new)
        removed, added = old[first : len(old) - last], new[first : len(new) - last]
        edit = types.SemanticTokensEdit(_size(old[:first]), _size(removed), _numbers(added))
        return types.SemanticTokensDelta([edit] if removed != added else [], self._id)


def tokens_in_range(document: Document, where: types.Range) -> types.SemanticTokens:
    """Return the tokens of every game that the range touches."""
    first = document.section_index_at(where.start.line)
    last = document.section_index_at(where.end.line)
    return types.SemanticTokens(_numbers(_blocks(document.sections[first : last + 1])))


def _blocks(sections: list[Section]) -> list[_Block]:
    blocks, line = [], 0
    for section in sections:
        first_row, last_row, numbers = section.cached(_encoded)
        if numbers:
            blocks.append((section.first_line + first_row - line, numbers))
            line = section.first_line + last_row
    return blocks


def _numbers(blocks: list[_Block]) -> list[int]:
    return [*chain.from_iterable((lines, *numbers) for lines, numbers in blocks)]


def _size(blocks: list[_Block]) -> int:
    return sum([1 + len(numbers) for _, numbers in blocks])


def _encoded(section: Section) -> tuple[int, int, list[int]]:
    """Return the rows of a section's first and last tokens, and the list for its block."""
    numbers: list[int] = []
    last_row = last_character = 0
    for game in section.games:
        for start, end, kind in _coloured(game):
            line, column, length = game.places.span(start, end)
            row = section.row(line)
            character = section.character(row, column)
            width = section.columns.width(game.text.source.text[start : start + length])
            step = character - last_character if row == last_row else character
            numbers += row - last_row, step, width, kind, 0
            last_row, last_character = row, character
    return numbers[0] if numbers else 0, last_row, numbers[1:]


def _coloured(game: CheckedGame) -> Iterator[tuple[int, int, int]]:
    """Yield each token's start, end and type. Most editors need tokens split at line ends."""
    text = game.text
    for start, end, kind in tokens_in(text.source.text):
        if kind == "TAG" and (tag := _TAG_PARTS.match(fold(text.source.text), start, end)):
            yield *tag.span(1), _TAG_NAME
            parts, colour = _PART_ON_A_LINE.finditer(text.source.text, *tag.span(2)), _TAG_VALUE
        elif kind in _TYPE_OF:
            parts, colour = _PART_ON_A_LINE.finditer(text.source.text, start, end), _TYPE_OF[kind]
        else:
            continue
        for part in parts:
            yield *part.span(), colour
