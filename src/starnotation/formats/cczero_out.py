"""Writing a game as a CCZero match log."""

import json
import math
from dataclasses import replace

from starnotation.checking.rule_tags import tags_for
from starnotation.checking.verdict import PlayedMove, Verdict
from starnotation.editing.tidy import require_valid
from starnotation.formats.export import CannotHold, Exported, annotations, left_out
from starnotation.formats.json_out import Json, json_line
from starnotation.rules import board
from starnotation.rules.ruleset import DEFAULT_RULES

PLAYERS = ("Blue", "Coral")
MOVE_KEYS = ("type", "ply", "player", "move", "from", "to", "path", "hash")
ENDINGS = {
    "all_pieces_in_goal": "filled",
    "anti_block_goal_full": "anti-blocking",
    "max_ply": "move-limit",
    "repetition": "repetition",
    "illegal_move": "forfeit",
    "protocol_error": "forfeit",
    "no_legal_moves": "adjudication",
}
# Their other reasons each say more than our ending does.
_REASONS = {ending: reason for reason, ending in list(ENDINGS.items())[:4]}
_PROFILE = "CCZ-121-Strict-LG-v2"


def write_cczero(verdict: Verdict) -> Exported:
    """Raises `CannotHold` for rules that CCZero does not play."""
    start, final = require_valid(verdict)
    rules, tags = start.rules, verdict.game.tags
    seats = PLAYERS if set(rules.seats) == set(PLAYERS) else rules.seats
    if other := tags_for(replace(rules, seats=seats, move_limit=DEFAULT_RULES.move_limit)):
        given = " ".join(f'[{name} "{value}"]' for name, value in other.items())
        raise CannotHold(f"CCZero plays only the default two-player rules, not {given}")
    signs = {seat: str(player) for player, seat in enumerate(PLAYERS)}
    lines: list[Json] = [
        {
            "type": "game_start",
            "rule_profile": _PROFILE,
            "p0": tags.get("Blue", ""),
            "p1": tags.get("Coral", ""),
            "max_plies": rules.move_limit,
            "initial_cells": "".join(signs.get(start.owner(h) or "", ".") for h in board.HOLES),
            "initial_player": PLAYERS.index(start.seat),
            "initial_ply": start.played,
        },
        *map(_move_line, verdict.moves),
    ]
    held = [*PLAYERS, *["RuleProfile"] * (tags.get("RuleProfile") == _PROFILE)]
    kinds = [kind for kind in annotations(verdict, held) if kind != "move data"]
    clashes = {name for played in verdict.moves for name in played.data if name in MOVE_KEYS}
    warnings = left_out("a CCZero log", kinds + [f"[%{name}]" for name in sorted(clashes)])
    if ending := verdict.ending:
        winner = verdict.winner and PLAYERS.index(verdict.winner)
        end = {"type": "game_end", "plies": final.played, "draw": winner is None, "winner": winner}
        lines.append(end | {"reason": _REASONS.get(ending, ending)})
        if ending not in _REASONS:
            warnings.append(f'CCZero has no reason for {ending}; "{ending}" is written as it is')
    return Exported("".join(json_line(line) + "\n" for line in lines), warnings)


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
        **{name: _typed(value) for name, value in played.data.items() if name not in MOVE_KEYS},
    }


def _axial(hole: int) -> str:
    x, row = board.COORDINATES[hole]
    return f"({(x - 4 - row) // 2},{row - 8})"


def _typed(value: str) -> object:
    """A number as a number, where that reads back as the same text."""
    try:
        number = json.loads(value)
        is_number = isinstance(number, int | float) and math.isfinite(number)
    except (ValueError, RecursionError, OverflowError):
        return value
    return number if is_number and json.dumps(number) == value else value
