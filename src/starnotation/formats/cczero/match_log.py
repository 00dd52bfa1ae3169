"""Read a match log, which has a start line, move lines and an end line. Ladder logs omit moves."""

from starnotation.checking.check import check
from starnotation.editing.compose import start_tags
from starnotation.formats.cczero import common
from starnotation.formats.cczero.common import ENDINGS, EQUAL_TURNS, MOVE_KEYS, PLAYERS
from starnotation.formats.json.reader import InvalidJson, Node, json_excerpt
from starnotation.formats.metadata_tags import tag_value_for
from starnotation.formats.reading import ReadOptions
from starnotation.problems.problem import Problem
from starnotation.record import tags as tag_names
from starnotation.record.game import Game, Source, Tag
from starnotation.rules.position import Position

_START_KEYS = ("type", "p0", "p1", "max_plies", "initial_cells", "initial_player", "initial_ply")
_MISLEADING_KEYS = ("ruleset",)  # the referee writes the same name for all rules
_END_KEYS = ("type", "plies", "draw", "winner", "reason")


def read_match_log(source: Source, options: ReadOptions) -> Game:
    """Read one game. Raises `InvalidJson` if a line is malformed."""
    game, nodes = Game(source=source), common.nodes_in(source)
    first = next(nodes)
    if _kind(first) != "game_start":
        raise InvalidJson("these moves have no game_start line before them", first.span)
    start = _read_start(game, first)
    options.supply_tags(game)
    end = None
    for node in nodes:
        if end and _kind(node) in ("move", "game_end"):
            raise InvalidJson("this line comes after game_end, with no new game_start", node.span)
        if _kind(node) == "move":
            if problem := common.check_turn(node, start, len(game.moves)):
                game.problems.append(problem)
                game.whole = False
                return game
            data = {key: value for key, value in node.items() if key not in MOVE_KEYS}
            game.moves.append(common.read_move(node, data))
        elif _kind(node) == "game_end":
            end = node
    if end:
        _read_end(game, start, end)
    else:
        game.notes.append("the log has no game_end line, and may be cut short")
    return game


def _kind(node: Node) -> str:
    return str(node.get("type")).removeprefix("ccp_")


def _read_start(game: Game, node: Node) -> Position:
    start = common.read_position(node, "initial_", node.take("max_plies", int))
    keys = zip(PLAYERS, ("p0", "p1"), strict=True)
    names: dict[str, str] = {seat: tag_value_for(node[key]) for seat, key in keys if node.get(key)}
    game.tag_list = [Tag(*pair, node.span) for pair in {**names, **start_tags(start)}.items()]
    _keep_other_keys(game, node, _START_KEYS)
    common.note_rule_profile(game, node)
    return start


def _read_end(game: Game, start: Position, node: Node) -> None:
    plies, reason = node.take("plies", int), node.take("reason", str)
    winner, is_draw = node.take("winner", int), node.take("draw", bool)
    if winner not in (None, 0, 1) or (is_draw and winner is not None):
        raise InvalidJson(
            f'"winner" is 0, 1, or null for a draw, not {json_excerpt(winner)}', node.span
        )
    ending = ENDINGS.get(reason, reason if reason in tag_names.OFF_BOARD else None)
    is_decided = winner is not None or is_draw or ending in ("move-limit", "repetition")
    logged = start.played + len(game.moves)
    needs_moves = ending in tag_names.ON_BOARD or reason == EQUAL_TURNS
    if not game.moves and (plies > logged if plies is not None else needs_moves):
        # Only the result was logged, so a replay cannot confirm it.
        ending = "adjudication"
        common.keep_as_tags(game, node, node.keys() & {"plies"})
    elif plies not in (None, logged):
        message = f'"plies" is {plies}, but the log has {logged}: lines are missing or repeated'
        game.problems.append(Problem("bad-json", message, node.span))
        game.whole = False
    if reason == EQUAL_TURNS and game.moves:
        winner = common.overrule_equal_turns(game, node)
    elif ending is None:
        final = check(game).final
        ending = None if final and final.outcome else "adjudication"
    if is_decided or reason == EQUAL_TURNS:
        common.set_result(game, start.rules, winner, ending, node.span)
    says_more = reason != ending and ending not in (*tag_names.ON_BOARD, "repetition")
    if reason and says_more and not game.tag("SourceVerdict"):
        game.tag_list.append(Tag("SourceVerdict", tag_value_for(reason), node.span))
    _keep_other_keys(game, node, _END_KEYS)


def _keep_other_keys(game: Game, node: Node, read: tuple[str, ...]) -> None:
    common.keep_as_tags(game, node, [key for key in node if key not in (*read, *_MISLEADING_KEYS)])
