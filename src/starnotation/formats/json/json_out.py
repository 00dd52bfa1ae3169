"""A valid game as JSON, with every key present and every default spelled out."""

import json
import re
from dataclasses import fields
from typing import Any

from starnotation.checking.verdict import PlayedLine, PlayedMove, Verdict
from starnotation.editing.tidy import require_valid, result_reached, written_tags
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

FORMAT = "starnotation/1"
Json = dict[str, Any]

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# JSON lets these stand bare, but a terminal obeys some and line readers split at others.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def to_json(verdict: Verdict, *, positions: bool = False) -> Json:
    """The game as an object for `json.dump`. Raises `ValueError` if it is invalid."""
    start, final = require_valid(verdict)
    return {
        "format": FORMAT,
        "tags": {tag.name: tag.value for tag in written_tags(verdict)},
        "rules": rules_json(start.rules),
        "start": {"holes": holes_json(start), "next": start.seat, "played": start.played},
        **_line_json(verdict.line, positions),
        "final": holes_json(final),
        "closing_comments": list(verdict.game.closing_comments),
        "result": result_reached(verdict),
        "winner": verdict.winner,
        "ending": verdict.ending,
    }


def rules_json(rules: Rules) -> Json:
    return {f.name: getattr(rules, f.name) for f in fields(rules)} | {"seats": list(rules.seats)}


def holes_json(position: Position) -> Json:
    return {seat: position.holes(seat) for seat in position.rules.seats}


def move_facts(played: PlayedMove) -> Json:
    """The keys of a move that follow from the replay."""
    move = played.move
    return {
        "round": played.before.round,
        "seat": move.seat,
        "kind": move.kind,
        "route": list(move.route),
        "numbers": list(move.numbers),
        "over": list(move.over),
    }


def _line_json(line: PlayedLine, positions: bool) -> Json:
    moves = []
    for played in line.moves:
        move = move_facts(played)
        move["mark"] = played.mark
        move["comments"] = list(played.comments)
        move["data"] = played.data
        move["variations"] = [_line_json(other, positions) for other in played.variations]
        if positions:
            move["cells"] = played.after.cell_text
        moves.append(move)
    return {"comments": list(line.comments), "moves": moves}


def json_line(value: object) -> str:
    text = _encode(value)
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def laid_out(game: Json) -> str:
    """A game with one key a line, and one move a line, for people to read."""
    values = {key: json_line(value) for key, value in game.items() if key != "moves"}
    moves = ",\n".join(f"   {json_line(move)}" for move in game["moves"])
    values["moves"] = f"[\n{moves}\n  ]" if moves else "[]"
    return " {\n" + ",\n".join(f'  "{key}": {values[key]}' for key in game) + "\n }"
