"""Holding the keys of a game's JSON against its tags and its replay."""

from collections.abc import Iterator

from starnotation.checking.check import check
from starnotation.checking.ending import stated_results
from starnotation.checking.rule_tags import RULE_TAGS
from starnotation.checking.setup import read_setup, write_setup
from starnotation.checking.tag_values import check_tags, written_value
from starnotation.checking.verdict import PlayedLine
from starnotation.formats.json.json_nodes import Node, Refused, shown
from starnotation.formats.json.json_out import holes_json, move_facts
from starnotation.problems.problem import Problem
from starnotation.record import Game, Tag
from starnotation.rules import board
from starnotation.rules.move import Move
from starnotation.rules.position import Position


def check_claims(game: Game, node: Node) -> None:
    """Apply `start`, then add a problem for the first key that is untrue. Raises `Refused`."""
    start, _ = check_tags(game.tag_list)
    if start is None:
        return
    if rules := node.get("rules"):
        for name, rule in RULE_TAGS.items():
            if rule.field in rules and (rules[rule.field] is not None or name == "MoveLimit"):
                claimed = written_value(name, rule.write(rules[rule.field]))
                if claimed != rule.write(getattr(start.rules, rule.field)):
                    raise Refused(f'"{rule.field}" disagrees with the {name} tag', rules.span)
    if node.get("start"):
        _apply_start(game, node["start"], start)
    if len({one.result for one in stated_results(game, len(start.rules.seats))}) > 1:
        raise Refused('"result" disagrees with the Result tag', game.result_span)

    verdict = check(game)
    untrue = list(_untrue_in_line(verdict.line, node))
    if verdict.valid and verdict.final:
        if final := node.take("final", Node):
            claimed_holes = {seat: sorted(final.take_all(seat, str)) for seat in final}
            if claimed_holes != {s: sorted(h) for s, h in holes_json(verdict.final).items()}:
                message = '"final" is not the position that the replay reaches'
                untrue.append(Problem("bad-json", message, final.span))
        for key, fact in (("winner", verdict.winner), ("ending", verdict.ending)):
            if node.get(key, fact) != fact:
                untrue.append(_untrue(node, key, fact))
    game.problems += untrue[:1]


def _apply_start(game: Game, node: Node, tagged: Position) -> None:
    holes = node.take("holes", Node)
    names = {seat: holes.take_all(seat, str) for seat in holes} if holes else holes_json(tagged)
    parts = [f"{seat}: {' '.join(own)}" for seat, own in names.items()]
    turn = {"next": node.take("next", str), "played": node.take("played", int)}
    parts += [f"{label}: {value}" for label, value in turn.items() if value is not None]
    try:
        start = read_setup("; ".join(parts), tagged.rules)
    except ValueError as error:
        code = "bad-json" if game.tag("Setup") else "bad-setup"
        raise Refused(f'"start" is no position to start from: {error}', node.span, code) from None
    if not game.tag("Setup"):
        if start != tagged:
            game.tag_list.append(Tag("Setup", write_setup(start), node.span))
    elif (
        start.cells != tagged.cells
        or (turn["next"] is not None and start.seat != tagged.seat)
        or turn["played"] not in (None, tagged.played)
    ):
        raise Refused('"start" disagrees with the Setup tag', node.span)


def _untrue_in_line(line: PlayedLine, node: Node) -> Iterator[Problem]:
    for played, claims in zip(line.moves, node.get("moves") or (), strict=False):
        facts = move_facts(played) | {"cells": played.after.cell_text}
        # A route that is not canonical may be described as it was given.
        given = [board.NUMBERS[name] for name in played.written.route]
        as_given: dict[str, object] = {"numbers": given}
        if len(given) > 2:
            as_given["over"] = list(Move(played.move.seat, tuple(given)).over)
        for key, fact in facts.items():
            if key != "route" and claims.get(key) not in (None, fact, as_given.get(key)):
                yield _untrue(claims, key, fact)
        for other, claimed in zip(played.variations, claims.get("variations") or (), strict=True):
            yield from _untrue_in_line(other, claimed)


def _untrue(node: Node, key: str, fact: object) -> Problem:
    message = f'"{key}" is {shown(node[key])}, but the replay gives {shown(fact)}'
    return Problem("bad-json", message, node.span)
