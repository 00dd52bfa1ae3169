"""Read and write the files of CCZero and the CCERL referee, which have one JSON object a line.

A *match log* has a start line, a line for each move and an end line; a ladder's has no moves. A
*training record* has a line for each move, with the board before it. It is read by rewriting it as
a match log. Player 0 is Blue, whoever starts.
"""

import json
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from starnotation.checking.check import check
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import add_result_reached, start_tags
from starnotation.editing.tidy import require_valid
from starnotation.formats.export import (
    CannotHold,
    ExportOptions,
    Part,
    Writer,
    annotations,
    omission_warnings,
    route_warnings,
)
from starnotation.formats.json.reader import InvalidJson, Node, json_excerpt
from starnotation.formats.json.writer import Json, json_line
from starnotation.formats.logs.coordinates import AXIAL
from starnotation.formats.metadata_tags import other_rules, player_tags, tag_name_for, tag_value_for
from starnotation.formats.other_endings import OtherEnding
from starnotation.formats.reading import ReadOptions, cut_short
from starnotation.notation.source import Window
from starnotation.problems.problem import Problem, Span
from starnotation.problems.wording import shortened
from starnotation.record.game import MAX_BYTES, Game, Source, Tag
from starnotation.record.move_data import data_comment
from starnotation.record.moves import WrittenMove
from starnotation.record.tags import OFF_BOARD, ON_BOARD
from starnotation.rules import board, results
from starnotation.rules.board import Seat
from starnotation.rules.move import names_of
from starnotation.rules.position import Position
from starnotation.rules.results import Outcome
from starnotation.rules.ruleset import DEFAULT_RULES, MAX_MOVE_LIMIT, Rules

_PLAYERS: tuple[Seat, ...] = ("Blue", "Coral")
_PROFILE = "CCZ-121-Strict-LG-v2"
# The reason for each of our endings. Their other reasons say more than ours do.
_REASONS = {
    "filled": "all_pieces_in_goal",
    "anti-blocking": "anti_block_goal_full",
    "move-limit": "max_ply",
    "repetition": "repetition",
}
_ENDINGS = {reason: ending for ending, reason in _REASONS.items()} | {
    "illegal_move": "forfeit",
    "protocol_error": "forfeit",
    "no_legal_moves": "adjudication",
}
# They call a game drawn if Blue has finished and Coral could finish in reply.
_EQUAL_TURNS = "equal_turn_goal_draw"
# The keys that are read. Any other is kept, as a tag or as move data.
_START_KEYS = ("p0", "p1", "max_plies", "initial_cells", "initial_player", "initial_ply")
_END_KEYS = ("plies", "draw", "winner", "reason")
_MOVE_KEYS = ("type", "ply", "player", "move", "from", "to", "path", "hash")
_POSITION_KEYS = ("type", "ply", "player", "hash", "cells", "result", "chosen", "chosen_action")
_KIND = re.compile(
    r'"type"\s*:\s*"(?:ccp_|selfplay_|training_)?(game_start|move|game_end|position)"'
)
_MAX_OPEN_GAMES, _MAX_CHARACTERS, _MAX_REMEMBERED = 128, 8 * MAX_BYTES, 10_000


@dataclass(slots=True)
class GameLines:
    """One game's text, for a worker to read. Other games' lines are blank, to keep line numbers."""

    source: Source
    game_id: str
    ply: int = 0
    lines: list[str] = field(default_factory=list)
    size: int = 0
    problems: list[Problem] = field(default_factory=list)

    def add(self, number: int, line: str) -> None:
        if self.size <= _MAX_CHARACTERS:
            gap = number - self.source.line - len(self.lines)
            self.lines += [*[""] * gap, line]
            self.size += gap + len(line)

    def closed(self) -> "GameLines":
        self.source.text, self.lines = "\n".join(self.lines), []
        return self

    def read(self, options: ReadOptions) -> Game:
        game = Game(source=self.source, problems=self.problems.copy())
        try:
            if self.size > _MAX_CHARACTERS:
                message = "this game is more than 32 MiB of log"
                raise InvalidJson(message, self.source.start, "too-large")
            _read_game(game, [*_nodes_in(self.source)], options)
        except InvalidJson as refusal:
            cut_short(game, refusal.problem)
        return game


def read_cczero(window: Window, file: str, _: ReadOptions) -> Iterator[GameLines | Game]:
    """Split the file into games as it is read. The lines of several may be mixed."""
    waiting: list[GameLines] = []
    next_lines: deque[tuple[str, int]] = deque(maxlen=_MAX_REMEMBERED)  # of the games closed
    current, count = None, 0
    for number, line in window.lines():
        kind = _KIND.search(line)
        if kind:
            is_position = kind[1] == "position"
            game_id = _text_of("game_id", '[^,}"]*', line)
            ply = int(_text_of("ply", "[0-9]{1,9}", line) or 0)
            # A match log may give its id only at the start, or only after it.
            if (
                current
                and game_id != current.game_id
                and (is_position or (game_id and current.game_id))
            ):
                current = next((one for one in waiting[::-1] if one.game_id == game_id), None)
            if not current or kind[1] == "game_start" or (is_position and ply < current.ply):
                while (
                    len(waiting) >= _MAX_OPEN_GAMES
                    or sum(one.size for one in waiting) > _MAX_CHARACTERS
                ):
                    next_lines.append((waiting[0].game_id, waiting[0].ply + 1))
                    yield waiting.pop(0).closed()
                count += 1
                current = GameLines(Source(file, count, number, format="cczero"), game_id)
                waiting.append(current)
                if ply and (game_id, ply) in next_lines:
                    message = "this goes on with an earlier game; too many games' lines are mixed"
                    current.problems.append(Problem("too-large", message, Span(number, 1)))
            # A position after a match log's lines starts a game, whatever its ply.
            current.ply = ply if is_position else MAX_MOVE_LIMIT
        if current:
            current.add(number, line)
    yield from map(GameLines.closed, waiting)
    if not count:
        yield Game.absent(file, "it has no game_start line or position of CCZero's")


def _text_of(key: str, pattern: str, line: str) -> str:
    found = re.search(rf'"{key}"\s*:\s*"?({pattern})', line)
    return found[1].strip() if found else ""


def _nodes_in(source: Source) -> Iterator[Node]:
    for number, line in enumerate(source.text.split("\n"), source.line):
        if line.lstrip().startswith("{") or '"type"' in line:
            span = Span(number, 1, len(line))
            try:
                yield Node(json.loads(line), lambda _, span=span: span)  # type: ignore[misc]
            except (ValueError, TypeError, RecursionError):
                raise InvalidJson("this line is not a whole JSON object", span) from None


def _require(condition: object, message: str, node: Node) -> None:
    if not condition:
        raise InvalidJson(message, node.span)


def _kind(node: Node) -> str:
    return str(node.get("type")).removeprefix("ccp_")


def _read_game(game: Game, nodes: list[Node], options: ReadOptions) -> None:
    """Raises `InvalidJson` if a line is malformed, or contradicts the replay."""
    boards = nodes if _kind(nodes[0]).endswith("_position") else []
    first, *rest = _as_match_log(game, boards) if boards else nodes
    _require(_kind(first) == "game_start", "these moves have no game_start line before them", first)
    start = _start_in(first)
    names: Json = {seat: first.get(f"p{player}") or None for player, seat in enumerate(_PLAYERS)}
    _add_tags(game, first, {**names, **start_tags(start)}, _START_KEYS)
    options.supply_tags(game)
    end = None
    for node in rest:
        if _kind(node) in ("move", "game_end"):
            _require(not end, "this line comes after game_end, with no new game_start", node)
        if _kind(node) == "move":
            game.moves.append(_move_in(node, start, start.played + len(game.moves)))
        elif _kind(node) == "game_end":
            end = node
    verdict = check(game)
    for node, position in zip(boards, verdict.positions() if boards else (), strict=False):
        is_reached = node.take("cells", str) in (None, _cells_of(position))
        _require(is_reached, '"cells" is not the board that the moves reach', node)
    if end:
        _read_end(game, verdict, end, start)
    elif not boards:
        game.notes.append("the log has no game_end line, and may be cut short")
    add_result_reached(game)
    profile, fault = str(first.get("rule_profile")), verdict.line.fault
    if profile.endswith("-v1") and fault and fault.code == "game-over" and not game.problems:
        why = "gives the anti-blocking win only once the winner's home is empty"
        del game.moves[len(verdict.moves) :]
        raise InvalidJson(f"{fault.message}; the profile {profile} {why}", fault.span, fault.code)


def _as_match_log(game: Game, nodes: list[Node]) -> Iterator[Node]:
    """A value that never changes goes on the start line, and any other on its move's line."""
    first = nodes[0]
    keys = {key: None for node in nodes for key in node if key not in _POSITION_KEYS}
    lists = [key for key in keys if any(isinstance(node.get(key), list | dict) for node in nodes)]
    if lists:
        game.notes.append(f"left out, as they are lists: {shortened(', '.join(lists), 100)}")
    scalars = [key for key in keys if key not in lists]
    varying = [key for key in scalars if any(node.get(key) != first.get(key) for node in nodes)]
    # The move limit is not recorded, so the default limit must not end a long game.
    limit = DEFAULT_RULES.move_limit or 0
    is_long = (first.take("ply", int) or 0) + len(nodes) >= limit
    yield first.inner(
        {
            "max_plies": None if is_long else limit,
            **{key: first.get(key) for key in scalars if key not in varying},
            **{f"initial_{key}": first.get(key) for key in ("cells", "player", "ply")},
            **player_tags(
                (f"p{one['player']}", one.get("bot")) for one in nodes if "player" in one
            ),
            "type": "game_start",
        }
    )
    end: Json = {}
    first_player = first.take("player" if first.get("player") is not None else "ply", int) or 0
    for turn, node in enumerate(nodes, first_player):
        chosen = node.take("chosen", dict) or {}
        move = {key: chosen.get(key) for key in ("from", "to", "path")}
        if not chosen:
            action = node.take("chosen_action", int)
            _require(action is not None, 'a position needs "chosen" or "chosen_action"', node)
            move["from"], move["to"] = divmod(action, len(board.HOLES))
        data = {key: node.get(key) for key in (*varying, "ply", "player")}
        yield node.inner(data | move | {"type": "move"})
        result = node.get("result")  # for the player to move
        _require(
            result in (None, 1, -1, 0), f'"result" is 1, -1 or 0, not {json_excerpt(result)}', node
        )
        if result is not None:
            winner = {1: turn % 2, -1: 1 - turn % 2}.get(result)
            _require(
                end.get("winner", winner) == winner, '"result" disagrees with an earlier line', node
            )
            end = {"type": "game_end", "winner": winner, "draw": winner is None}
    yield nodes[-1].inner(end)


def _start_in(node: Node) -> Position:
    played, player = node.take("initial_ply", int) or 0, node.take("initial_player", int)
    cells = node.take("initial_cells", str) or Position.start().cell_text
    _require(
        node.get("player_count") in (None, 2) and not re.search("[2-5]", cells),
        "this record has more than two seats, and only CCZero's two-seat records are read",
        node,
    )
    is_position = (
        player in (None, 0, 1) and 0 <= played < 10**9 and re.fullmatch("[.01]{121}", cells)
    )
    _require(is_position, "this is no position: see its cells, player and ply", node)
    seats = _PLAYERS if player in (None, played % 2) else _PLAYERS[::-1]
    limit = node.take("max_plies", int) or 0
    rules = Rules(seats, move_limit=limit if 0 < limit <= MAX_MOVE_LIMIT else None)
    signs = ".01" if seats == _PLAYERS else ".10"
    return Position(rules, bytes(map(signs.index, cells)), played)


def _cells_of(position: Position) -> str:
    swapped = position.cell_text.translate(str.maketrans("01", "10"))
    return position.cell_text if position.rules.seats == _PLAYERS else swapped


def _move_in(node: Node, start: Position, due: int) -> WrittenMove:
    player = _PLAYERS.index(start.rules.seats[due % 2])
    is_due = node.take("ply", int) in (None, due) and node.take("player", int) in (None, player)
    _require(is_due, f"ply {due} of player {player} is due: a line is missing or repeated", node)
    ends = [node.take("from", int), node.take("to", int)]
    path = node.take_all("path", int) or ends
    is_route = len(path) > 1 and all(hole in board.HOLES for hole in path)
    _require(is_route, 'a move needs "from" and "to", or a "path", of holes 0 to 120', node)
    agrees = ends[0] in (None, path[0]) and ends[1] in (None, path[-1])
    _require(agrees, '"path" does not run from "from" to "to"', node)
    pairs = [
        (
            re.sub(r"[^A-Za-z0-9_.-]|^$", "_", key),
            tag_value_for(node[key]).replace("[", "(").replace("]", ")"),
        )
        for key in node.present()
        if key not in _MOVE_KEYS
    ]
    comments = [data_comment(pairs)] if pairs else []
    return WrittenMove(names_of(bytes(path)), comments=comments, span=node.span)


def _read_end(game: Game, verdict: Verdict, node: Node, start: Position) -> None:
    plies, reason = node.take("plies", int), node.take("reason", str)
    winner, is_draw = node.take("winner", int), node.take("draw", bool)
    is_sound = winner is None or (winner in (0, 1) and not is_draw)
    _require(is_sound, f'"winner" is 0, 1, or null for a draw, not {winner}', node)
    seat = None if winner is None else _PLAYERS[winner]
    ending = _ENDINGS.get(reason, reason if reason in OFF_BOARD else None)
    is_decided = seat or is_draw or reason in ("max_ply", "repetition", _EQUAL_TURNS)
    reached = verdict.final.outcome if verdict.final else None
    logged = start.played + len(game.moves)
    needs_moves = ending in ON_BOARD or reason == _EQUAL_TURNS
    tags: dict[str, object] = {}
    if not game.moves and (needs_moves if plies is None else plies > logged):
        # Only the result was logged, so a replay cannot confirm it.
        ending, tags["Plies"] = "adjudication", plies
    else:
        message = f'"plies" is {plies}, but the log has {logged}: lines are missing or repeated'
        _require(plies in (None, logged), message, node)
    blue_finished = reached and reached.winner == "Blue"
    if game.moves and (reason == _EQUAL_TURNS or (is_draw and not reason and blue_finished)):
        if reached and len(verdict.moves) == len(game.moves) - 1:
            game.closing_comments.append(f"The log goes on with {game.moves.pop()}.")
        seat = (reached and reached.winner) or "Blue"
        reason = f"draw: {_EQUAL_TURNS}"
        message = (
            f"the log calls this a draw ({_EQUAL_TURNS}), as the other seat could finish in reply; "
            f"here the first to finish wins, so {seat} does. Its verdict is in SourceVerdict"
        )
        game.problems.append(Problem("other-verdict", message, node.span))
    elif not ending and not reached:
        ending = "adjudication"
    if is_decided:
        game.result, game.result_span = results.result_for(start.rules, seat), node.span
        tags |= {"Result": game.result, "Termination": ending}
    if reason != ending and ending not in _REASONS:
        tags["SourceVerdict"] = reason
    _add_tags(game, node, tags, _END_KEYS)


def _add_tags(game: Game, node: Node, tags: Json, keys_read: Sequence[str]) -> None:
    """Add those tags that the game lacks, and one for each of the line's other keys."""
    known = ("type", "ruleset", *keys_read)  # the referee writes one `ruleset` for all rules
    others = [(tag_name_for(key), node[key]) for key in node if key not in known]
    for name, value in (*tags.items(), *others):
        if value is not None and not game.tag(name):
            game.tag_list.append(Tag(name, tag_value_for(value), node.span))


class Cczero(Writer):
    """Writes a match log, and says wherever their rules would end a game differently."""

    can_be_appended = True

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        start, final = require_valid(verdict)
        seats = ["Seats"] if {*start.rules.seats} == {*_PLAYERS} else []
        others = other_rules(start, ["Setup", "MoveLimit", *seats])
        if others:
            raise CannotHold(f"CCZero plays only the default two-player rules, not {others}")
        tags = verdict.game.tags
        first = {
            "type": "game_start",
            "rule_profile": _PROFILE,
            "p0": tags.get("Blue", ""),
            "p1": tags.get("Coral", ""),
            "max_plies": start.rules.move_limit,
            "initial_cells": _cells_of(start),
            "initial_player": _PLAYERS.index(start.seat),
            "initial_ply": start.played,
        }
        end = _end_line(verdict, final)
        lines = filter(None, [first, *map(_move_line, verdict.moves), end])
        reason = end.get("reason")
        written = {_PROFILE, reason, f"draw: {reason}", str(end.get("plies"))}
        imported = ("RuleProfile", "SourceVerdict", "Plies")
        held = [*_PLAYERS, *(name for name in imported if tags.get(name) in written)]
        kinds = [kind for kind in annotations(verdict, held) if kind != "move data"]
        names = sorted({name for played in verdict.moves for name in played.data})
        kinds += [f"[%{name}]" for name in names if name in _MOVE_KEYS]
        return Part(
            "".join(json_line(line) + "\n" for line in lines),
            omission_warnings("a CCZero log", kinds) + route_warnings(verdict, "paths"),
            [*_other_endings(verdict, final, reason)],
        )


def _move_line(played: PlayedMove) -> Json:
    route = played.move.numbers
    if not route:
        raise CannotHold("a CCZero log cannot hold a pass")
    ends = (AXIAL["axial"](*board.COORDINATES[route[at]]) for at in (0, -1))
    data = {
        name: _number_or_text(value)
        for name, value in played.data.items()
        if name not in _MOVE_KEYS
    }
    return {
        "type": "move",
        "ply": played.before.played,
        "player": _PLAYERS.index(played.move.seat),
        "move": "->".join(f"({q},{r})" for q, r in ends),
        "from": route[0],
        "to": route[-1],
        "path": route,
        **data,
    }


def _number_or_text(value: str) -> object:
    """Convert the value to a number, if that number is written as the same text."""
    for kind in (int, float):
        with suppress(ValueError):
            if str(kind(value)) == value and value[-1].isdigit():
                return kind(value)
    return value


def _end_line(verdict: Verdict, final: Position) -> Json:
    """An imported game gets back the verdict that it came with, if that still fits."""
    ending, tags = verdict.ending, verdict.game.tags
    if not ending:
        return {}
    winner = verdict.winner and _PLAYERS.index(verdict.winner)
    plies: int | None = final.played
    reason, theirs = _REASONS.get(ending, ending), tags.get("SourceVerdict", "")
    if theirs == f"draw: {_EQUAL_TURNS}" and final.outcome and verdict.winner:
        winner, reason = None, _EQUAL_TURNS
    elif theirs in (*_ENDINGS, _EQUAL_TURNS) and ending == "adjudication" and not verdict.moves:
        logged = re.fullmatch("[0-9]{1,9}", tags.get("Plies", ""))
        plies, reason = int(logged[0]) if logged else None, theirs
    elif _ENDINGS.get(theirs) == ending:
        reason = theirs
    return {
        "type": "game_end",
        "plies": plies,
        "draw": winner is None,
        "winner": winner,
        "reason": reason,
    }


def _other_endings(verdict: Verdict, final: Position, reason: str | None) -> Iterator[OtherEnding]:
    seen: Counter[object] = Counter()
    third, moves = None, len(verdict.line.routes)
    for made, cells in enumerate(verdict.line.cells()):
        position = cells, made % 2
        seen[position] += 1
        if seen[position] == 3:
            third = made
            break
    if third and (third < moves or reason != "repetition"):
        yield OtherEnding("CCZero's own matches would be drawn by repetition", third)
    elif reason == "repetition" and not third and moves:
        yield OtherEnding("no position occurs three times, so CCZero would see no repetition")
    if reason != _EQUAL_TURNS and _could_finish_in_reply(final):
        yield OtherEnding(
            f"CCZero would see a draw ({_EQUAL_TURNS}), as Coral could finish in reply"
        )
    if reason not in (None, *_ENDINGS, _EQUAL_TURNS):
        yield OtherEnding(f'CCZero has no reason for {reason}, so "{reason}" is written as it is')


def _could_finish_in_reply(final: Position) -> bool:
    """Their rule needs each seat's own pieces in its target, so anti-blocking is no finish."""
    if final.outcome != Outcome("Blue", "filled") or final.seat != "Coral":
        return False
    place = final.place
    routes = (route for hole in final.pieces(place) for route in final.board().routes_from(hole))
    return any(final.after_route(route).in_target(place) == 10 for route in routes)
