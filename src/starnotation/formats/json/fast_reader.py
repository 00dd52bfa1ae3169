"""A fast path for reading JSON that this package wrote.

Most of such a game follows from its routes. So only the routes, annotations and tags are decoded,
and the game is written out again. If that gives the same text, every other key is true and none is
repeated. Anything else is left to the general reader, which also reports all errors.
"""

from itertools import islice
from typing import Annotated

import msgspec

from starnotation.checking.check import check
from starnotation.checking.tags import written_value
from starnotation.formats.json.document import NOT_STRICT
from starnotation.formats.json.fast_moves import routes_and_annotated
from starnotation.formats.json.nodes import InvalidJson, Node
from starnotation.formats.json.reader import clean_comments, read_tags
from starnotation.formats.json.scanner import object_offsets
from starnotation.formats.json.writer import FORMAT, game_text
from starnotation.notation.source import Places
from starnotation.problems.problem import Span
from starnotation.record.game import MAX_BYTES, MAX_DEPTH, Game, Source
from starnotation.record.moves import MARKS, Variation, plain_move
from starnotation.rules.board import HOLES

_ON_ONE_LINE = f'{{"format": "{FORMAT}", "tags": {{'
_LAID_OUT = f'{{\n  "format": "{FORMAT}",\n  "tags": {{'
_FIRST_MOVE_WITHIN = 2048
_Hole = Annotated[int, msgspec.Meta(ge=0, lt=len(HOLES))]


class _Move(msgspec.Struct, gc=False):
    numbers: Annotated[tuple[_Hole, ...], msgspec.Meta(max_length=len(HOLES))]
    mark: str | None
    comments: tuple[str, ...]
    variations: "tuple[_Line, ...]"


class _Line(msgspec.Struct):
    comments: tuple[str, ...]
    moves: list[_Move]


class _Game(_Line):
    tags: dict[str, str]
    closing_comments: tuple[str, ...]
    result: str


_decode = msgspec.json.Decoder(_Game).decode


def read_own_output(source: Source) -> Game | None:
    """Return the game if it is valid, and its text is exactly what the writer would give."""
    text = source.text
    if not text.startswith((_ON_ONE_LINE, _LAID_OUT)) or len(text) > MAX_BYTES // 8:
        return None
    try:
        game = _game(_decode(text), source)
        has_positions = '], "cells": "' in text[:_FIRST_MOVE_WITHIN]
        written = game_text(check(game), positions=has_positions, laid_out=text[1] == "\n")
    except (*NOT_STRICT, InvalidJson):  # the writer raises ValueError for an invalid game
        return None
    return game if _is_same(text, written.lstrip()) else None


def _is_same(text: str, written: str) -> bool:
    """Compare the texts. Output of an earlier release may lack the last keys of "rules"."""
    if text == written:
        return True
    _, (rules_start, rules_end) = islice(object_offsets(written), 2)
    head = text.removesuffix(written[rules_end - 1 :])
    is_within_rules = head != text and rules_start < len(head) < rules_end
    return is_within_rules and written.startswith(f'{head}, "')


def _game(decoded: _Game, source: Source) -> Game:
    tags_span = Places(source).span(*next(object_offsets(source.text)))
    line = _line(decoded, 0)
    return Game(
        read_tags(Node(decoded.tags, lambda _: tags_span)),
        line.comments,
        line.moves,
        written_value("Result", decoded.result),
        clean_comments(decoded.closing_comments),
        Span(source.line, source.column, 1),
        source,
    )


def _line(decoded: _Line, depth: int) -> Variation:
    if depth > MAX_DEPTH:
        raise ValueError("the variations are nested too deeply")
    routes, annotated = routes_and_annotated(decoded.moves)
    line = Variation(clean_comments(decoded.comments), map(plain_move, routes))
    for index in annotated:
        move = decoded.moves[index]
        if move.mark:
            line.moves[index].mark = MARKS[MARKS.index(move.mark)]  # ValueError if it is no mark
        if move.comments:
            line.moves[index].comments = clean_comments(move.comments)
        if move.variations:
            line.moves[index].variations = [_line(other, depth + 1) for other in move.variations]
    return line
