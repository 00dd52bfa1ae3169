"""Write a valid game as JSON, with every key present and every default spelled out.

The text is joined from pieces, since most of them are the same in many games and can be cached.
"""

import json
import re
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from starnotation.checking.check import verdict_of
from starnotation.checking.replay import PlayedLine
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import require_valid, result_reached, written_tags
from starnotation.formats.json.moves import NOT_ANNOTATED, cell_texts, move_texts, plain_text
from starnotation.record.game import Game
from starnotation.rules.position import Position

FORMAT = "starnotation/1"
Json = dict[str, Any]

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# JSON allows these unescaped, but a terminal obeys some, and line readers split at others.
_UNSAFE = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def to_json(verdict: Game | Verdict, *, positions: bool = False) -> Json:
    """Return the game as an object for `json.dump`. Raises `ValueError` if it is invalid."""
    game: Json = json.loads(game_text(verdict_of(verdict), positions=positions))
    return game


def game_text(verdict: Verdict, *, positions: bool = False, laid_out: bool = False) -> str:
    """Return the JSON on one line, or if `laid_out`, with a line for each key and each move."""
    start, final = require_valid(verdict)
    moves = _moves(verdict.line, positions)
    members = [
        f'"format": "{FORMAT}"',
        f'"tags": {tags_text(verdict)}',
        *_rules_and_start(start),
        f'"comments": {json_line(verdict.game.comments)}',
        f'"moves": [{_joined(moves, "  " if laid_out else "")}]',
        f'"final": {plain_text(holes_json(final))}',
        f'"closing_comments": {json_line(verdict.game.closing_comments)}',
        f'"result": "{result_reached(verdict)}"',
        f'"winner": {plain_text(verdict.winner)}',
        f'"ending": {plain_text(verdict.ending)}',
    ]
    indent = " " if laid_out else ""
    return f"{indent}{{{_joined(members, indent)}}}"


def json_line(value: object) -> str:
    """Return JSON on one line that is safe to print."""
    text = "[]" if value == [] else _encode(value)
    if text.isascii() and "\x7f" not in text:
        return text
    return re.sub(_UNSAFE, lambda found: f"\\u{ord(found[0]):04x}", text)


def tags_text(verdict: Verdict) -> str:
    return json_line({tag.name: tag.value for tag in written_tags(verdict)})


def holes_json(position: Position) -> Json:
    return {seat: position.holes(seat) for seat in position.rules.seats}


@lru_cache(maxsize=64)
def start_json(start: Position) -> Json:
    return {"holes": holes_json(start), "next": start.seat, "played": start.played}


@lru_cache(maxsize=64)
def _rules_and_start(start: Position) -> tuple[str, str]:
    return f'"rules": {_encode(asdict(start.rules))}', f'"start": {_encode(start_json(start))}'


def _moves(line: PlayedLine, positions: bool) -> list[str]:
    notes = [NOT_ANNOTATED] * len(line.routes)
    for index, move in line.annotated().items():
        keys = {"mark": move.mark, "comments": move.comments, "data": move.data}
        others = [_variation(other, positions) for other in line.variations.get(index, ())]
        notes[index] = f'{json_line(keys)[1:-1]}, "variations": [{", ".join(others)}]'
    if positions:
        for index, cells in enumerate(cell_texts(line)[1:]):
            notes[index] += f', "cells": "{cells}"'
    return move_texts(line, notes)


def _variation(line: PlayedLine, positions: bool) -> str:
    moves = ", ".join(_moves(line, positions))
    return f'{{"comments": {json_line(line.comments)}, "moves": [{moves}]}}'


def _joined(items: list[str], indent: str) -> str:
    """Join what stands between two brackets. If these have an indent, each item gets a line."""
    if not indent or not items:
        return ", ".join(items)
    lines = f",\n{indent} ".join(items)
    return f"\n{indent} {lines}\n{indent}"
