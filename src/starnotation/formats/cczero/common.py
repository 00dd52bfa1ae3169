"""Code that is shared by CCZero's match logs and its training records."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from starnotation.checking.check import check
from starnotation.formats.json.reader import InvalidJson, Node
from starnotation.formats.metadata_tags import tag_name_for, tag_value_for
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import Game, Source, Tag
from starnotation.record.move_data import data_comment
from starnotation.record.moves import WrittenMove
from starnotation.rules import board, results
from starnotation.rules.board import Seat
from starnotation.rules.position import Position
from starnotation.rules.ruleset import MAX_MOVE_LIMIT, Rules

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
EQUAL_TURNS = "equal_turn_goal_draw"
_SWAPPED = str.maketrans("01", "10")
_NO_BRACKETS = str.maketrans("[]", "()")


def nodes_in(source: Source) -> Iterator[Node]:
    for number, line in enumerate(source.text.split("\n"), source.line):
        if line.lstrip().startswith("{") or '"type"' in line:
            span = Span(number, 1, len(line))
            try:
                node = Node(json.loads(line), partial(_fixed_span, span))
            except (ValueError, TypeError, RecursionError):
                raise InvalidJson("this line is not a whole JSON object", span) from None
            yield node


def _fixed_span(span: Span, _: object) -> Span:
    return span


def read_position(node: Node, prefix: str, limit: int | None) -> Position:
    """Read a position from the keys `cells`, `player` and `ply`, each preceded by `prefix`."""
    played, player = node.take(f"{prefix}ply", int) or 0, node.take(f"{prefix}player", int)
    cells = node.take(f"{prefix}cells", str) or Position.start().cell_text
    if node.get("player_count") not in (None, 2) or re.search("[2-5]", cells):
        message = "this record has more than two seats, and only CCZero's two-seat records are read"
        raise InvalidJson(message, node.span)
    if (
        player not in (None, 0, 1)
        or not 0 <= played < 10**9
        or not re.fullmatch(r"[.01]{121}", cells)
    ):
        keys = f"{prefix}cells, {prefix}player and {prefix}ply"
        raise InvalidJson(f"this is no position: see {keys}", node.span)
    seats = PLAYERS if player in (None, played % 2) else PLAYERS[::-1]
    rules = Rules(seats, move_limit=limit if limit and 0 < limit <= MAX_MOVE_LIMIT else None)
    holes = {s: [h for h in board.HOLES if cells[h] == str(n)] for n, s in enumerate(PLAYERS)}
    return Position.arranged(rules, holes, played)


def cells_of(position: Position) -> str:
    """Return the board as CCZero writes it, in which player 0 is Blue even if Coral starts."""
    is_reversed = position.rules.seats != PLAYERS
    return position.cell_text.translate(_SWAPPED) if is_reversed else position.cell_text


def note_rule_profile(game: Game, node: Node) -> None:
    if (profile := str(node.get("rule_profile"))).endswith("-v1"):
        rule = "gives the anti-blocking win only once the winner's home is empty"
        game.why_play_continues = f"the profile {profile} {rule}"


def check_turn(node: Node, start: Position, made: int) -> Problem | None:
    """Return a problem if a line is missing. Raises `InvalidJson` if the wrong player moves."""
    if node.take("ply", int) not in (None, due := start.played + made):
        message = f'"ply" is {node["ply"]} where {due} is due: a line is missing or repeated'
        return Problem("bad-json", message, node.span)
    seat = start.rules.seats[due % len(PLAYERS)]
    if node.take("player", int) not in (None, PLAYERS.index(seat)):
        raise InvalidJson(f'"player" is {node["player"]}, but it is {seat}\'s turn', node.span)
    return None


def read_move(node: Node, data: Mapping[str, object]) -> WrittenMove:
    ends = [node.take("from", int), node.take("to", int)]
    path = node.take_all("path", int) or ends
    if None in path or len(path) < 2 or not all(hole in board.HOLES for hole in path):
        raise InvalidJson('a move needs "from" and "to", or a "path", of holes 0 to 120', node.span)
    if ends[0] not in (None, path[0]) or ends[1] not in (None, path[-1]):
        raise InvalidJson('"path" does not run from "from" to "to"', node.span)
    pairs = [
        (_data_name(key), tag_value_for(value).translate(_NO_BRACKETS))
        for key, value in data.items()
        if value is not None
    ]
    route = tuple(board.NAMES[hole] for hole in path)
    return WrittenMove(route, comments=[data_comment(pairs)] if pairs else [], span=node.span)


def _data_name(key: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]", "_", key) or "_"


def set_result(
    game: Game, rules: Rules, winner: int | None, ending: str | None, span: Span
) -> None:
    game.result = results.result_for(rules, None if winner is None else PLAYERS[winner])
    game.result_span = span
    for name, value in (("Result", game.result), ("Termination", ending)):
        if value and not game.tag(name):
            game.tag_list.append(Tag(name, value, span))


def overrule_equal_turns(game: Game, node: Node) -> int:
    """Replace CCZero's equal-turns draw with a win, and return the player who finished first."""
    verdict = check(game)
    if verdict.final and verdict.final.outcome and len(verdict.moves) == len(game.moves) - 1:
        game.closing_comments.append(f"The log goes on with {game.moves.pop()}.")
    outcome = verdict.final.outcome if verdict.final else None
    first = outcome.winner if outcome and outcome.winner else PLAYERS[0]
    message = (
        f"the log calls this a draw ({EQUAL_TURNS}), as the other seat could finish in reply; "
        f"here the first to finish wins, so {first} does. Its verdict is in the tag SourceVerdict"
    )
    game.problems.append(Problem("other-verdict", message, node.span))
    game.tag_list.append(Tag("SourceVerdict", f"draw: {EQUAL_TURNS}", node.span))
    return PLAYERS.index(first)


def keep_as_tags(game: Game, node: Node, keys: Iterable[str]) -> None:
    for key in keys:
        if node[key] is not None and not game.tag(name := tag_name_for(key)):
            game.tag_list.append(Tag(name, tag_value_for(node[key]), node.span))
