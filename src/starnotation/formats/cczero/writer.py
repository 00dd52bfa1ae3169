"""Write a game as a match log, and warn wherever CCZero's rules would end it differently."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from starnotation.checking.replay import PlayedMove
from starnotation.checking.tags import tags_for
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import require_valid
from starnotation.formats.cczero import common
from starnotation.formats.cczero.common import ENDINGS, EQUAL_TURNS, MOVE_KEYS, PLAYERS
from starnotation.formats.export import (
    CannotHold,
    ExportOptions,
    Part,
    Writer,
    annotations,
    omission_warnings,
    route_warnings,
)
from starnotation.formats.json.writer import Json, json_line
from starnotation.formats.other_endings import OtherEnding
from starnotation.rules import board
from starnotation.rules.position import Position
from starnotation.rules.results import Outcome
from starnotation.rules.ruleset import DEFAULT_RULES

# CCZero's other reasons are more specific than our endings, so they cannot be inferred.
_REASONS = {ending: reason for reason, ending in list(ENDINGS.items())[:4]}
_PROFILE = "CCZ-121-Strict-LG-v2"


class Cczero(Writer):
    can_be_appended = True

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        return write_cczero(verdict)


def write_cczero(verdict: Verdict) -> Part:
    """Raises `CannotHold` for rules that CCZero does not play."""
    start, final = require_valid(verdict)
    rules, tags = start.rules, verdict.game.tags
    seats = PLAYERS if set(rules.seats) == set(PLAYERS) else rules.seats
    if other := tags_for(replace(rules, seats=seats, move_limit=DEFAULT_RULES.move_limit)):
        given = " ".join(f'[{name} "{value}"]' for name, value in other.items())
        raise CannotHold(f"CCZero plays only the default two-player rules, not {given}")
    rows: list[Json] = [
        {
            "type": "game_start",
            "rule_profile": _PROFILE,
            "p0": tags.get("Blue", ""),
            "p1": tags.get("Coral", ""),
            "max_plies": rules.move_limit,
            "initial_cells": common.cells_of(start),
            "initial_player": PLAYERS.index(start.seat),
            "initial_ply": start.played,
        },
        *map(_move_line, verdict.moves),
    ]
    end = _imported_end_line(verdict, final) or _end_line(verdict, final)
    held = [*PLAYERS, *["RuleProfile"] * (tags.get("RuleProfile") == _PROFILE)]
    held += ["SourceVerdict", "Plies"] if _imported_end_line(verdict, final) else []
    kinds = [kind for kind in annotations(verdict, held) if kind != "move data"]
    clashes = {name for played in verdict.moves for name in played.data if name in MOVE_KEYS}
    warnings = omission_warnings("a CCZero log", kinds + [f"[%{name}]" for name in sorted(clashes)])
    warnings += route_warnings(verdict, "paths")
    other_endings = [*_other_endings(verdict, final, end["reason"] if end else None)]
    text = "".join(json_line(row) + "\n" for row in [*rows, end] if row)
    return Part(text, warnings, other_endings)


def _end_line(verdict: Verdict, final: Position) -> Json | None:
    if not (ending := verdict.ending):
        return None
    winner = verdict.winner and PLAYERS.index(verdict.winner)
    end = {"type": "game_end", "plies": final.played, "draw": winner is None, "winner": winner}
    return end | {"reason": _REASONS.get(ending, ending)}


def _imported_end_line(verdict: Verdict, final: Position) -> Json | None:
    """Return the end line that an imported game came with, if it still matches the game."""
    tags, end = verdict.game.tags, _end_line(verdict, final)
    reason, plies = tags.get("SourceVerdict", ""), tags.get("Plies", "")
    if end and reason == f"draw: {EQUAL_TURNS}" and final.outcome and verdict.winner:
        return end | {"draw": True, "winner": None, "reason": EQUAL_TURNS}
    if not end or reason not in (*ENDINGS, EQUAL_TURNS):
        return None
    if verdict.ending == "adjudication" and not verdict.line.routes:
        logged = int(plies) if re.fullmatch("[0-9]{1,9}", plies) else None
        return end | {"plies": logged, "reason": reason}
    return end | {"reason": reason} if ENDINGS.get(reason) == verdict.ending else None


def _other_endings(verdict: Verdict, final: Position, reason: str | None) -> Iterator[OtherEnding]:
    seen: Counter[tuple[bytes, int]] = Counter()
    third = None
    for made, cells in enumerate(verdict.line.cells()):
        seen[position := (cells, made % len(PLAYERS))] += 1
        third = third or (made if seen[position] == 3 else None)
    if third and (third < len(verdict.line.routes) or reason != "repetition"):
        yield OtherEnding("CCZero's own matches would be drawn by repetition", third)
    elif reason == "repetition" and not third and verdict.line.routes:
        yield OtherEnding("no position occurs three times, so CCZero would see no repetition")
    if reason != EQUAL_TURNS and _could_finish_in_reply(final):
        yield OtherEnding(
            f"CCZero would see a draw ({EQUAL_TURNS}), as Coral could finish in reply"
        )
    if reason and reason not in (*ENDINGS, EQUAL_TURNS):
        yield OtherEnding(f'CCZero has no reason for {reason}, so "{reason}" is written as it is')


def _could_finish_in_reply(final: Position) -> bool:
    """Their rule needs each seat's own pieces in its target, so anti-blocking is no finish."""
    if final.outcome != Outcome("Blue", "filled") or final.seat != "Coral":
        return False
    place = final.place
    routes = (route for hole in final.pieces(place) for route in final.board().routes_from(hole))
    return any(final.after_route(route).in_target(place) == final.rules.pieces for route in routes)


def _move_line(played: PlayedMove) -> Json:
    route = played.move.numbers
    if not route:
        raise CannotHold("a CCZero log cannot hold a pass")
    return {
        "type": "move",
        "ply": played.before.played,
        "player": PLAYERS.index(played.move.seat),
        "move": f"{_axial(route[0])}->{_axial(route[-1])}",
        "from": route[0],
        "to": route[-1],
        "path": list(route),
        **{
            name: _number_or_text(value)
            for name, value in played.data.items()
            if name not in MOVE_KEYS
        },
    }


def _axial(hole: int) -> str:
    x, row = board.COORDINATES[hole]
    return f"({(x - 4 - row) // 2},{row - 8})"


def _number_or_text(value: str) -> object:
    """Convert the value to a number, if that number is written as the same text."""
    try:
        number = json.loads(value)
        is_number = isinstance(number, int | float) and math.isfinite(number)
    except (ValueError, RecursionError, OverflowError):
        return value
    return number if is_number and json.dumps(number) == value else value
