"""Read self-play and training records. Each line has a move and the board before it."""

from starnotation.checking.check import check
from starnotation.editing.compose import add_result_reached, start_tags
from starnotation.formats.cczero import common
from starnotation.formats.cczero.common import PLAYERS
from starnotation.formats.json.reader import InvalidJson, Node, json_excerpt
from starnotation.formats.metadata_tags import tag_value_for
from starnotation.formats.reading import ReadOptions
from starnotation.problems.problem import Problem
from starnotation.problems.wording import shortened
from starnotation.record.game import Game, Source, Tag
from starnotation.rules import board
from starnotation.rules.move import route_named
from starnotation.rules.position import Position
from starnotation.rules.ruleset import DEFAULT_RULES

_KNOWN_KEYS = ("type", "ply", "player", "hash", "cells", "result", "chosen", "chosen_action")


def read_training_record(source: Source, options: ReadOptions) -> Game:
    """Read one game. Raises `InvalidJson` if a line is malformed."""
    game, nodes = Game(source=source), [*common.nodes_in(source)]
    first = nodes[0]
    # The move limit is not recorded, so the default limit must not end a long game.
    is_long = (first.take("ply", int) or 0) + len(nodes) >= (DEFAULT_RULES.move_limit or 0)
    position = start = common.read_position(
        first, "", None if is_long else DEFAULT_RULES.move_limit
    )
    others = {key: None for node in nodes for key in node if key not in _KNOWN_KEYS}
    lists = [key for key in others if any(isinstance(n.get(key), list | dict) for n in nodes)]
    scalars = [key for key in others if key not in lists]
    constant = [key for key in scalars if all(n.get(key) == first.get(key) for n in nodes)]
    tags = {**_players(nodes), **start_tags(start)}
    game.tag_list = [Tag(*pair, first.span) for pair in tags.items()]
    common.keep_as_tags(game, first, [key for key in constant if key in first])
    common.note_rule_profile(game, first)
    options.supply_tags(game)
    if lists:
        game.notes.append(f"left out, as they are lists: {shortened(', '.join(lists), 100)}")
    for node in nodes:
        problem = common.check_turn(node, start, len(game.moves))
        if not problem and node.take("cells", str) not in (None, common.cells_of(position)):
            problem = Problem(
                "bad-json", '"cells" is not the board that the moves reach', node.span
            )
        if problem:
            # If an earlier move is illegal, that is the more useful error.
            game.problems += [problem] if check(game).valid else []
            game.whole = False
            return game
        data = {key: node.get(key) for key in scalars if key not in constant}
        game.moves.append(move := common.read_move(_chosen(node), data))
        position = position.after_route(route_named(move.route))
    _read_result(game, nodes, start)
    return game


def _players(nodes: list[Node]) -> dict[str, str]:
    """Return each seat's `bot` as its player's name, if it is the same throughout."""
    bots = (
        {n["bot"] for n in nodes if n.get("player") == p and type(n.get("bot")) is str}
        for p in (0, 1)
    )
    return {
        seat: tag_value_for(*bot) for seat, bot in zip(PLAYERS, bots, strict=True) if len(bot) == 1
    }


def _chosen(node: Node) -> Node:
    if node.take("chosen", dict):
        return node.inner(node["chosen"])
    if (action := node.take("chosen_action", int)) is None:
        raise InvalidJson('a position needs "chosen" or "chosen_action"', node.span)
    return node.inner(dict(zip(("from", "to"), divmod(action, len(board.HOLES)), strict=True)))


def _read_result(game: Game, nodes: list[Node], start: Position) -> None:
    winners: dict[int | None, Node] = {}
    for played, node in enumerate(nodes, start.played):
        mover = PLAYERS.index(start.rules.seats[played % len(PLAYERS)])
        if (result := node.get("result")) not in (None, 1, -1, 0):
            raise InvalidJson(f'"result" is 1, -1 or 0, not {json_excerpt(result)}', node.span)
        if result is not None:
            winners.setdefault({1: mover, -1: 1 - mover}.get(result), node)
    if len(winners) > 1:
        raise InvalidJson('"result" disagrees with an earlier line', [*winners.values()][1].span)
    if not winners:
        add_result_reached(game)
        return
    (winner,), final = winners, check(game).final
    reached = final.outcome if final else None
    if reached and reached.winner == PLAYERS[0] and winner is None:
        winner = common.overrule_equal_turns(game, nodes[-1])
    ending = None if reached else "adjudication"
    common.set_result(game, start.rules, winner, ending, nodes[-1].span)
