"""What a game's JSON says besides its moves, to be held against its tags and its replay."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, repeat
from typing import Any

from starnotation.checking.check import check, start_of
from starnotation.checking.ending import stated_results
from starnotation.checking.played import PlayedLine
from starnotation.checking.rule_tags import RULE_TAGS
from starnotation.checking.setup import read_setup, write_setup
from starnotation.checking.tag_values import written_value
from starnotation.checking.verdict import Verdict
from starnotation.formats.json.json_nodes import Node, Refused, shown
from starnotation.formats.json.json_out import holes_json, rules_json, start_json
from starnotation.problems.problem import Problem
from starnotation.record.game import Game, Tag
from starnotation.rules.move import ROUTES_REMEMBERED, kind_of, names_of, over_of
from starnotation.rules.position import CELL_SIGNS, Position

_rules_json, _start_json = lru_cache(maxsize=64)(rules_json), lru_cache(maxsize=64)(start_json)


def state_claims(game: Game, node: Node) -> None:
    """Apply `start`, and leave the rest for `check`. Raises `Refused` if the keys disagree."""
    start = start_of(game)
    if start is None:
        return
    if node.get("rules") != _rules_json(start.rules) and (rules := node.take("rules", dict)):
        for name, rule in RULE_TAGS.items():
            if rule.field in rules and (rules[rule.field] is not None or name == "MoveLimit"):
                claimed = written_value(name, rule.write(rules[rule.field]))
                if claimed != rule.write(getattr(start.rules, rule.field)):
                    raise Refused(f'"{rule.field}" disagrees with the {name} tag', rules.span)
    if (given := node.take("start", dict)) and (
        given != _start_json(start) or type(given["played"]) is not int
    ):
        _apply_start(game, given, start)
    if len({one.result for one in stated_results(game, len(start.rules.seats))}) > 1:
        raise Refused('"result" disagrees with the Result tag', game.result_span)
    try:
        final = node.take("final", dict)
        holes = {seat: sorted(final.take_all(seat, str)) for seat in final or ()}
    except Refused:
        # The game's own error says more than that its last position is misshapen.
        if check(game).valid:
            raise
        holes = {}
    game.claims = _Claims(game, node, holes)


class _Claims:
    def __init__(self, game: Game, node: Node, final_holes: dict[str, list[str]]) -> None:
        self._node, self._final_holes = node, final_holes
        self._tags = [(tag.name, tag.value) for tag in game.tag_list]
        self._movetext, self._result = game.movetext, game.result

    def is_about(self, game: Game) -> bool:
        tags = [(tag.name, tag.value) for tag in game.tag_list]
        is_same = game.movetext is self._movetext and game.result == self._result
        return is_same and tags == self._tags

    def as_read(self) -> Game:
        tags = [Tag(*pair) for pair in self._tags]
        return Game(tags, moves=self._movetext, result=self._result)

    def untrue_in(self, verdict: Verdict) -> list[Problem]:
        return [*islice(self._untrue(verdict), 1)]

    def _untrue(self, verdict: Verdict) -> Iterator[Problem]:
        node = self._node
        yield from _untrue_in_line(verdict.line, node)
        if not verdict.valid or not (final := verdict.final):
            return
        reached = {seat: sorted(holes) for seat, holes in holes_json(final).items()}
        if self._final_holes and self._final_holes != reached:
            message = '"final" is not the position that the replay reaches'
            yield Problem("bad-json", message, node.take("final", dict).span)
        for key, fact in (("winner", verdict.winner), ("ending", verdict.ending)):
            if node.get(key, fact) != fact:
                yield _untrue(node, key, fact)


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
        raise Refused(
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
        raise Refused('"start" disagrees with the Setup tag', node.span)


@lru_cache(maxsize=ROUTES_REMEMBERED)
def _route_facts(route: bytes) -> tuple[str, list[int], list[str]]:
    return kind_of(route), [*route], [*names_of(over_of(route))]


def _untrue_in_line(line: PlayedLine, node: Node) -> Iterator[Problem]:
    count = len(line.routes)
    moves = (node.get("moves") or [])[:count]
    if not count:
        return
    kinds, numbers, over = zip(*map(_route_facts, line.routes), strict=True)
    facts: dict[str, Any] = {"round": line.rounds(), "seat": line.seats()}
    facts |= {"kind": [*kinds], "numbers": [*numbers], "over": [*over]}
    if any(map(dict.__contains__, moves, repeat("cells"))):
        facts["cells"] = [cells.translate(CELL_SIGNS).decode() for cells in line.cells()[1:]]
    # Whole columns are compared first, as nearly always they are equal or absent.
    absent = [None] * count
    doubted = [
        key for key in facts if [*map(dict.get, moves, repeat(key))] not in (facts[key], absent)
    ]
    for index in range(count) if doubted else sorted(line.variations):
        move = node.inner(moves[index])
        # A route that is not canonical may be described as it was given.
        given = line.written.routes[index]
        as_given = {"numbers": [*given], "over": _route_facts(given)[2] if len(given) > 2 else None}
        for key in doubted:
            if move.get(key) not in (None, facts[key][index], as_given.get(key)):
                yield _untrue(move, key, facts[key][index])
        others = line.variations.get(index, ())
        for other, claimed in zip(others, move.get("variations") or (), strict=True):
            yield from _untrue_in_line(other, node.inner(claimed))


def _untrue(node: Node, key: str, fact: object) -> Problem:
    message = f'"{key}" is {shown(node[key])}, but the replay gives {shown(fact)}'
    return Problem("bad-json", message, node.span)
