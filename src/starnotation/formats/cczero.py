"""The match logs of CCZero and of the CCERL referee, both ways: one JSON object a line."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from starnotation.checking.check import check
from starnotation.checking.played import PlayedMove
from starnotation.checking.rule_tags import tags_for
from starnotation.checking.tag_values import check_tags
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import start_tags
from starnotation.editing.tidy import require_valid
from starnotation.formats.export import (
    CannotHold,
    ExportOptions,
    Part,
    Writer,
    annotations,
    left_out,
)
from starnotation.formats.json.json_nodes import Node, Refused, shown
from starnotation.formats.json.json_out import Json, json_line
from starnotation.formats.read_options import ReadOptions
from starnotation.notation.decode import UNDECODED
from starnotation.notation.source import Window
from starnotation.problems.problem import Problem, Span
from starnotation.record import tag_names
from starnotation.record.game import MOST_BYTES, Game, Source, Tag
from starnotation.record.moves import WrittenMove
from starnotation.rules import board, results
from starnotation.rules.board import Seat
from starnotation.rules.position import Position
from starnotation.rules.ruleset import DEFAULT_RULES, MOST_MOVES, Rules

PLAYERS: tuple[Seat, ...] = ("Blue", "Coral")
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
_START_KEYS = ("type", "p0", "p1", "max_plies", "initial_cells", "initial_player", "initial_ply")
_MISLEADING_KEYS = ("ruleset",)  # the referee writes one name whatever rules ran
_GAME_START = re.compile(r'"type"\s*:\s*"(?:ccp_)?game_start"')
_NO_BRACKETS = str.maketrans("[]", "()")
_EQUAL_TURNS = "equal_turn_goal_draw"


def read_cczero(window: Window, file: str, options: ReadOptions) -> Iterator[Game]:
    count = 0
    for count, source in enumerate(_sources(window, file), 1):
        source.number = count
        try:
            yield _game(source, options)
        except Refused as refusal:
            yield Game.unreadable(source, refusal.problem)
    if not count:
        yield Game.absent(file, "it has no game_start line of a CCZero log")


def _sources(window: Window, file: str) -> Iterator[Source]:
    """Each game's lines, from its start to the next one. A game past the limit comes empty."""
    lines: list[str] = []
    first = size = 0
    for number, line in window.lines():
        if _GAME_START.search(line):
            if first:
                yield Source(file, 1, first, 1, "\n".join(lines), "cczero")
            lines, first, size = [], number, 0
        elif not first and re.search(r'"type"\s*:\s*"(?:ccp_)?move"', line):
            first = number
        size += len(line)
        if size > 8 * MOST_BYTES:
            lines.clear()
        elif first:
            lines.append(line)
    if first:
        yield Source(file, 1, first, 1, "\n".join(lines), "cczero")


def _nodes(source: Source) -> Iterator[Node]:
    for number, line in enumerate(source.text.split("\n"), source.line):
        if line.lstrip().startswith("{") or '"type"' in line:
            span = Span(number, 1, len(line))
            try:
                node = Node(json.loads(line), partial(_always, span))
            except (ValueError, TypeError, RecursionError):
                raise Refused("this line is not a whole JSON object", span) from None
            yield node


def _always(span: Span, _: object) -> Span:
    return span


def _game(source: Source, options: ReadOptions) -> Game:
    if not source.text:
        raise Refused("this game is more than 32 MiB of log", Span(source.line, 1), "too-large")
    game, nodes = Game(source=source), _nodes(source)
    first = next(nodes)
    if not _GAME_START.search(source.text.partition("\n")[0]):
        raise Refused("these moves have no game_start line before them", first.span)
    start = _read_start(game, first)
    options.supply_tags(game)
    end = None
    for node in nodes:
        kind = str(node.get("type")).removeprefix("ccp_")
        if end and kind in ("move", "game_end"):
            raise Refused("this line comes after game_end, with no new game_start", node.span)
        if kind == "move":
            due = start.played + len(game.moves)
            if node.take("ply", int) not in (None, due):
                message = (
                    f'"ply" is {node["ply"]} where {due} is due: a line is missing or repeated'
                )
                game.problems.append(Problem("bad-json", message, node.span))
                game.whole = False
                return game
            seat = start.rules.seats[due % len(PLAYERS)]
            if node.take("player", int) not in (None, PLAYERS.index(seat)):
                raise Refused(f'"player" is {node["player"]}, but it is {seat}\'s turn', node.span)
            game.moves.append(_move(node))
        elif kind == "game_end":
            end = node
    if end:
        _read_end(game, start, end)
    else:
        game.notes.append("the log has no game_end line, and may be cut short")
    return game


def _read_start(game: Game, node: Node) -> Position:
    played = node.take("initial_ply", int) or 0
    player, limit = node.take("initial_player", int), node.take("max_plies", int)
    cells = node.take("initial_cells", str) or Position.start().cell_text
    if player not in (None, 0, 1) or played < 0 or not re.fullmatch(r"[.01]{121}", cells):
        raise Refused("this is no position: see initial_cells, _player and _ply", node.span)
    seats = PLAYERS if player in (None, played % 2) else PLAYERS[::-1]
    rules = Rules(seats, move_limit=limit if limit and 0 < limit <= MOST_MOVES else None)
    holes = {s: [h for h in board.HOLES if cells[h] == str(n)] for n, s in enumerate(PLAYERS)}
    start = Position.arranged(rules, holes, played)
    names: dict[str, str] = {
        seat: _text(node[key])
        for seat, key in zip(PLAYERS, ("p0", "p1"), strict=True)
        if node.get(key)
    }
    game.tag_list = [Tag(*pair, node.span) for pair in {**names, **start_tags(start)}.items()]
    _keep_as_tags(game, node, (*_START_KEYS, *_MISLEADING_KEYS))
    if (profile := str(node.get("rule_profile"))).endswith("-v1"):
        rule = "gives the anti-blocking win only once the winner's home is empty"
        game.why_it_runs_on = f"the profile {profile} {rule}"
    return start


def _move(node: Node) -> WrittenMove:
    ends = [node.take("from", int), node.take("to", int)]
    path = node.take_all("path", int) or ends
    if None in path or len(path) < 2 or not all(hole in board.HOLES for hole in path):
        raise Refused('a move needs "from" and "to", or a "path", of holes 0 to 120', node.span)
    if ends[0] not in (None, path[0]) or ends[1] not in (None, path[-1]):
        raise Refused('"path" does not run from "from" to "to"', node.span)
    data = [
        f"[%{re.sub(r'[^A-Za-z0-9_.-]', '_', key) or '_'} {_text(value).translate(_NO_BRACKETS)}]"
        for key, value in node.items()
        if key not in MOVE_KEYS and value is not None
    ]
    route = tuple(board.NAMES[hole] for hole in path)
    return WrittenMove(route, comments=[" ".join(data)] if data else [], span=node.span)


def _read_end(game: Game, start: Position, node: Node) -> None:
    plies, reason = node.take("plies", int), node.take("reason", str)
    winner, is_draw = node.take("winner", int), node.take("draw", bool)
    if plies not in (None, logged := start.played + len(game.moves)):
        message = f'"plies" is {plies}, but the log has {logged}: lines are missing or repeated'
        game.problems.append(Problem("bad-json", message, node.span))
        game.whole = False
    if winner not in (None, 0, 1) or (is_draw and winner is not None):
        raise Refused(f'"winner" is 0, 1, or null for a draw, not {shown(winner)}', node.span)
    ending = ENDINGS.get(reason, reason if reason in tag_names.OFF_BOARD else None)
    if reason == _EQUAL_TURNS:
        winner = _overrule_equal_turns(game, node)
    elif ending is None:
        final = check(game).final
        ending = None if final and final.outcome else "adjudication"
    if winner is not None or is_draw or ending in ("move-limit", "repetition"):
        game.result = results.result_for(start.rules, None if winner is None else PLAYERS[winner])
        game.result_span = node.span
        for name, value in (("Result", game.result), ("Termination", ending)):
            if value and not game.tag(name):
                game.tag_list.append(Tag(name, value, node.span))
    if reason and reason != ending and ending not in (*tag_names.ON_BOARD, "repetition"):
        verdict = f"draw: {reason}" if reason == _EQUAL_TURNS else reason
        game.tag_list.append(Tag("SourceVerdict", _text(verdict), node.span))
    _keep_as_tags(game, node, ("type", "plies", "draw", "winner", "reason", *_MISLEADING_KEYS))


def _overrule_equal_turns(game: Game, node: Node) -> int:
    """The player who finished first, and so has won."""
    verdict = check(game)
    if verdict.final and verdict.final.outcome and len(verdict.moves) == len(game.moves) - 1:
        game.closing_comments.append(f"The log goes on with {game.moves.pop()}.")
    outcome = verdict.final.outcome if verdict.final else None
    first = outcome.winner if outcome and outcome.winner else PLAYERS[0]
    message = (
        f"the log calls this a draw ({_EQUAL_TURNS}), as the other seat could finish in reply; "
        f"here the first to finish wins, so {first} does. Its verdict is in the tag SourceVerdict"
    )
    game.problems.append(Problem("other-verdict", message, node.span))
    return PLAYERS.index(first)


def _keep_as_tags(game: Game, node: Node, known: tuple[str, ...]) -> None:
    for key, value in node.items():
        name = "".join(word.capitalize() for word in re.findall(r"[A-Za-z0-9]+", key))
        # A name that means something here, or nearly does, must not take on that meaning.
        has_meaning = tag_names.is_known(name) or check_tags([Tag(name, "")])[1]
        name = f"Source{name}" if has_meaning or not name[:1].isalpha() else name
        if key not in known and value is not None and not game.tag(name):
            game.tag_list.append(Tag(name, _text(value), node.span))


def _text(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return UNDECODED.sub("\ufffd", re.sub(r"[\r\n]+", " ", text))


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
    signs: dict[str, str] = {seat: str(player) for player, seat in enumerate(PLAYERS)}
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
    return Part("".join(json_line(line) + "\n" for line in lines), warnings)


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
