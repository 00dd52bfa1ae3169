"""Compare the derived keys of a game's JSON, such as `winner`, with its tags and its replay."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from starnotation.checking.check import check, start_of
from starnotation.checking.ending import stated_results
from starnotation.checking.replay import PlayedLine
from starnotation.checking.tags import written_value
from starnotation.checking.verdict import Verdict
from starnotation.formats.json.fast_moves import unconfirmed_moves
from starnotation.formats.json.nodes import InvalidJson, Node, json_excerpt
from starnotation.formats.json.writer import holes_json, rules_json, start_json
from starnotation.problems.problem import Problem
from starnotation.record.game import Game, Tag
from starnotation.record.tags import OFF_BOARD
from starnotation.rules.move import kind_of, names_of, over_of
from starnotation.rules.position import CELL_SIGNS, Position, read_setup, write_setup
from starnotation.rules.results import UNFINISHED
from starnotation.rules.ruleset import RULE_TAGS, Limit

_rules_json, _start_json = lru_cache(maxsize=64)(rules_json), lru_cache(maxsize=64)(start_json)


def apply_derived_keys(game: Game, node: Node) -> None:
    """Apply `start` and `ending` if their tags are absent, and check the other keys by replaying.

    Raises `InvalidJson` if a key contradicts a tag.
    """
    start = start_of(game)
    if start is None:
        return
    rules = node.take("rules", dict)
    if rules and not rules.items() <= _rules_json(start.rules).items():
        for name, rule in RULE_TAGS.items():
            if rule.key in rules and (
                rules[rule.key] is not None or isinstance(rule.values, Limit)
            ):
                claimed = written_value(name, rule.values.text(rules[rule.key]))
                if claimed != rule.text_in(start.rules):
                    raise InvalidJson(f'"{rule.key}" disagrees with the {name} tag', rules.span)
    if (given := node.take("start", dict)) and (
        given != _start_json(start) or type(given["played"]) is not int
    ):
        _apply_start(game, given, start)
    if len({one.result for one in stated_results(game, len(start.rules.seats))}) > 1:
        raise InvalidJson('"result" disagrees with the Result tag', game.result_span)
    verdict = check(game)
    if _lacks_termination(verdict) and node.get("ending") in OFF_BOARD:
        game.tag_list.append(Tag("Termination", node["ending"], game.result_span))
        verdict = check(game)
    try:
        final = node.take("final", dict)
        holes = {seat: sorted(final.take_all(seat, str)) for seat in final or ()}
    except InvalidJson:
        # An error in the game is more useful to report than a malformed "final".
        if verdict.valid:
            raise
        holes = {}
    game.problems += islice(_mismatches(verdict, node, holes), 1)


def _lacks_termination(verdict: Verdict) -> bool:
    """Whether the game has a result that the board does not give, and no tag to say why."""
    is_open = not verdict.valid and verdict.final and not verdict.final.outcome
    return bool(is_open and verdict.result != UNFINISHED and not verdict.game.tag("Termination"))


def _mismatches(
    verdict: Verdict, node: Node, final_holes: dict[str, list[str]]
) -> Iterator[Problem]:
    yield from _mismatches_in_line(verdict.line, node)
    if not verdict.valid or not (final := verdict.final):
        return
    reached = {seat: sorted(holes) for seat, holes in holes_json(final).items()}
    if final_holes and final_holes != reached:
        message = '"final" is not the position that the replay reaches'
        yield Problem("bad-json", message, node.take("final", dict).span)
    for key, actual in (("winner", verdict.winner), ("ending", verdict.ending)):
        if node.get(key, actual) != actual:
            yield _mismatch(node, key, actual)


def _apply_start(game: Game, node: Node, tagged: Position) -> None:
    holes = node.take("holes", dict)
    names = {seat: holes.take_all(seat, str) for seat in holes} if holes else holes_json(tagged)
    parts = [f"{seat}: {' '.join(own)}" for seat, own in names.items()]
    turn = {"next": node.take("next", str), "played": node.take("played", int)}
    parts += [f"{label}: {value}" for label, value in turn.items() if value is not None]
    try:
        start = read_setup("; ".join(parts), tagged.rules)
    except ValueError as error:
        message = f'"start" is no position to start from: {error}'
        raise InvalidJson(
            message, node.span, "bad-json" if game.tag("Setup") else "bad-setup"
        ) from None
    if not game.tag("Setup"):
        if start != tagged:
            game.tag_list.append(Tag("Setup", write_setup(start), node.span))
    elif (
        start.cells != tagged.cells
        or (turn["next"] is not None and start.seat != tagged.seat)
        or turn["played"] not in (None, tagged.played)
    ):
        raise InvalidJson('"start" disagrees with the Setup tag', node.span)


def _mismatches_in_line(line: PlayedLine, node: Node) -> Iterator[Problem]:
    moves, start = node.get("moves") or [], line.start
    unconfirmed = unconfirmed_moves(moves, line.routes, start.rules.seats, start.played)
    boards = line.cells() if unconfirmed else []
    for index in sorted({*unconfirmed, *line.variations}):
        move = node.inner(moves[index])
        if boards:
            yield from _mismatches_in_move(move, line, index, boards[index + 1])
        others = line.variations.get(index, ())
        for other, claimed in zip(others, move.get("variations") or (), strict=True):
            yield from _mismatches_in_line(other, node.inner(claimed))


def _mismatches_in_move(
    move: Node, line: PlayedLine, index: int, cells: bytes
) -> Iterator[Problem]:
    seats, route, given = line.start.rules.seats, line.routes[index], line.written[index].holes
    rounds_done, place = divmod(line.start.played + index, len(seats))
    actual_values = {
        "round": rounds_done + 1,
        "seat": seats[place],
        "kind": kind_of(route),
        "numbers": [*route],
        "over": [*names_of(over_of(route))],
        "cells": cells.translate(CELL_SIGNS).decode(),
    }
    # A route that is not canonical may be described as it was given.
    over = [*names_of(over_of(given))] if len(given) > 2 else None
    as_given = {"numbers": [*given], "over": over}
    for key, actual in actual_values.items():
        if move.get(key) not in (None, actual, as_given.get(key)):
            yield _mismatch(move, key, actual)


def _mismatch(node: Node, key: str, actual: object) -> Problem:
    message = f'"{key}" is {json_excerpt(node[key])}, but the replay gives {json_excerpt(actual)}'
    return Problem("bad-json", message, node.span)
