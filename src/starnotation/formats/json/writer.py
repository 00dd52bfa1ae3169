"""Write a valid game as JSON, with every key present and every default spelled out.

The text is joined from cached fragments, since most of it depends only on a move's route.
"""

import json
import re
from dataclasses import fields
from functools import lru_cache
from typing import Any

from starnotation.checking.check import verdict_of
from starnotation.checking.replay import PlayedLine
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import require_valid, result_reached, written_tags
from starnotation.formats.json.fast_moves import holes_text, route_keys
from starnotation.record.game import Game
from starnotation.record.move_data import data_in
from starnotation.rules.move import ROUTE_CACHE_SIZE
from starnotation.rules.position import CELL_SIGNS, Position
from starnotation.rules.ruleset import Rules

FORMAT = "starnotation/1"
Json = dict[str, Any]

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# JSON allows these unescaped, but a terminal obeys some, and line readers split at others.
_UNSAFE = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_NOT_ANNOTATED = '"mark": null, "comments": [], "data": {}, "variations": []'
_route_keys = lru_cache(maxsize=ROUTE_CACHE_SIZE)(route_keys)


def to_json(verdict: Game | Verdict, *, positions: bool = False) -> Json:
    """Return the game as an object for `json.dump`. Raises `ValueError` if it is invalid."""
    game: Json = json.loads(game_text(verdict_of(verdict), positions=positions))
    return game


def game_text(verdict: Verdict, *, positions: bool = False, laid_out: bool = False) -> str:
    """Return the JSON on one line, or if `laid_out`, with a line for each key and each move."""
    start, final = require_valid(verdict)
    game = verdict.game
    moves = _moves(verdict.line, positions, ",\n   " if laid_out else ", ")
    keys = (
        f'"format": "{FORMAT}"',
        f'"tags": {json_line({tag.name: tag.value for tag in written_tags(verdict)})}',
        *_rules_and_start(start),
        f'"comments": {_strings(game.comments)}',
        f'"moves": [\n   {moves}\n  ]' if laid_out and moves else f'"moves": [{moves}]',
        f'"final": {holes_text(final.cells, final.rules.seats)}',
        f'"closing_comments": {_strings(game.closing_comments)}',
        f'"result": "{result_reached(verdict)}"',
        f'"winner": {_nullable(verdict.winner)}',
        f'"ending": {_nullable(verdict.ending)}',
    )
    return " {\n  " + ",\n  ".join(keys) + "\n }" if laid_out else f"{{{', '.join(keys)}}}"


def rules_json(rules: Rules) -> Json:
    return {f.name: getattr(rules, f.name) for f in fields(rules)} | {"seats": list(rules.seats)}


def holes_json(position: Position) -> Json:
    return {seat: position.holes(seat) for seat in position.rules.seats}


def start_json(start: Position) -> Json:
    return {"holes": holes_json(start), "next": start.seat, "played": start.played}


@lru_cache(maxsize=64)
def _rules_and_start(start: Position) -> tuple[str, str]:
    return f'"rules": {_encode(rules_json(start.rules))}', f'"start": {_encode(start_json(start))}'


@lru_cache(maxsize=64)
def _move_prefixes(seats: tuple[str, ...], first: int, count: int) -> list[str]:
    turns = (divmod(played, len(seats)) for played in range(first, first + count))
    return [f'{{"round": {done + 1}, "seat": "{seats[place]}", ' for done, place in turns]


def _moves(line: PlayedLine, positions: bool, between: str) -> str:
    count, start = len(line.routes), line.start
    # Round the count up, so that games of similar length share one cached list of prefixes.
    enough = 1 << count.bit_length() if 16 < count < 1024 else count
    parts = [_NOT_ANNOTATED, "}" + between] * (2 * count)
    parts[0::4] = _move_prefixes(start.rules.seats, start.played, enough)[:count]
    parts[1::4] = map(_route_keys, line.routes)
    for index, written in line.annotated().items():
        comments = written.comments
        others = [_variation(other, positions) for other in line.variations.get(index, ())]
        parts[4 * index + 2] = (
            f'"mark": {_nullable(written.mark)}, "comments": {_strings(comments)}, '
            f'"data": {json_line(data_in(comments))}, "variations": [{", ".join(others)}]'
        )
    if positions:
        boards = (cells.translate(CELL_SIGNS).decode() for cells in line.cells()[1:])
        parts[3::4] = [f', "cells": "{cells}"}}{between}' for cells in boards]
    if parts:
        parts[-1] = parts[-1].removesuffix(between)
    return "".join(parts)


def _variation(line: PlayedLine, positions: bool) -> str:
    return f'{{"comments": {_strings(line.comments)}, "moves": [{_moves(line, positions, ", ")}]}}'


def _strings(texts: list[str]) -> str:
    return f"[{', '.join(map(json_line, texts))}]" if texts else "[]"


def _nullable(word: str | None) -> str:
    return "null" if word is None else _encode(word)


def json_line(value: object) -> str:
    text = _encode(value)
    if text.isascii() and "\x7f" not in text:
        return text
    return re.sub(_UNSAFE, lambda found: f"\\u{ord(found[0]):04x}", text)
