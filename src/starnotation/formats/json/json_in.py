"""One game's JSON to a record. Only `moves[].route` is required."""

import re
from collections.abc import Callable

from starnotation.checking.rule_tags import RULE_TAGS
from starnotation.checking.tag_values import written_value
from starnotation.formats.json import json_claims
from starnotation.formats.json.json_nodes import Node, Refused, load, shown
from starnotation.formats.json.json_out import FORMAT, rules_json
from starnotation.notation import tag_names
from starnotation.notation.tag_lines import is_tag_name
from starnotation.notation.write import write
from starnotation.problems.problem import Problem, Span
from starnotation.problems.wording import listed
from starnotation.record import (
    MARKS,
    MOST_BYTES,
    MOST_DEPTH,
    Game,
    Source,
    Tag,
    Variation,
    WrittenMove,
)
from starnotation.rules.ruleset import DEFAULT_RULES

_GAME_KEYS = "format tags rules start comments moves final closing_comments result winner ending"
_MOVE_KEYS = "round seat kind route numbers over mark comments data variations cells"
_DEFAULTS = rules_json(DEFAULT_RULES)
_HOLE = re.compile(r"[a-z][0-9]+")

Supply = Callable[[Game, dict[str, str]], None]


def read_json(source: Source, supply_tags: Supply) -> Game:
    """The record. `supply_tags` is also told the rule tags that the JSON states as defaults."""
    try:
        node = load(source)
        if not isinstance(node, Node):
            message = f'a game is an object with "moves", not {shown(node)}'
            raise Refused(message, Span(source.line, source.column))
        reader = _Reader(source)
        game = reader.read(node)
        supply_tags(game, reader.defaults)
        json_claims.check_claims(game, node)
    except Refused as refusal:
        return Game.unreadable(source, refusal.problem)
    return game


class _Reader:
    def __init__(self, source: Source) -> None:
        self._game = Game(source=source)
        self._unknown: dict[str, Span] = {}
        self.defaults: dict[str, str] = {}

    def read(self, node: Node) -> Game:
        game = self._game
        if node.take("format", str) not in (None, FORMAT):
            message = f'the format is {shown(node["format"])}; this version reads "{FORMAT}"'
            raise Refused(message, node.span)
        if tags := node.take("tags", Node):
            game.tag_list = [_tag(tags, name) for name in tags]
        if rules := node.take("rules", Node):
            self._apply_rules(rules)
        if start := node.take("start", Node):
            self._note_unknown(start, "holes next played")
        line = self._line(node, 0, _GAME_KEYS)
        game.comments, game.moves = line.comments, line.moves
        game.closing_comments = _comments(node, "closing_comments")
        game.result_span = node.span._replace(length=1)
        if result := node.take("result", str):
            try:
                game.result = written_value("Result", result)
            except ValueError as error:
                raise Refused(str(error), node.span) from None
        if len(game.source.text) > MOST_BYTES // 8 and len(write(game).encode()) > MOST_BYTES:
            raise Refused("this game is more than 4 MiB of text", game.result_span, "too-large")
        if self._unknown:
            keys = listed([shown(key) for key in self._unknown][:8], "and")
            message = f"not part of {FORMAT}, and so left out: {keys}"
            advice = 'keep other facts in "tags", or in a move\'s "data"'
            span = min(self._unknown.values())._replace(length=1)
            game.problems.append(Problem("loose-text", message, span, help=advice))
        return game

    def _note_unknown(self, node: Node, known: str) -> None:
        for key in sorted(node.keys() - known.split()):
            self._unknown.setdefault(key, node.span)

    def _apply_rules(self, rules: Node) -> None:
        self._note_unknown(rules, " ".join(_DEFAULTS))
        for name, rule in RULE_TAGS.items():
            default = _DEFAULTS[rule.field]
            value = rules.take(rule.field, type(default))
            if value is None and (rule.field != "move_limit" or rule.field not in rules):
                continue
            if rule.field == "seats":
                rules.take_all("seats", str)
            try:
                written = written_value(name, rule.write(value))
            except ValueError as error:
                raise Refused(f'in "rules", {error}', rules.span) from None
            if self._game.tag(name):
                continue
            if written == rule.write(default):
                self.defaults[name] = written
            else:
                self._game.tag_list.append(Tag(name, written, rules.span))

    def _line(self, node: Node, depth: int, keys: str) -> Variation:
        if depth > MOST_DEPTH:
            message = f"this game's variations are more than {MOST_DEPTH} deep"
            raise Refused(message, node.span, "too-large")
        if node.get("moves") is None and (depth or not node.keys() & {"format", "tags"}):
            raise Refused('this object has no "moves"', node.span)
        self._note_unknown(node, keys)
        moves = [self._move(move, depth) for move in node.take_all("moves", Node)]
        return Variation(_comments(node, "comments"), moves)

    def _move(self, node: Node, depth: int) -> WrittenMove:
        self._note_unknown(node, _MOVE_KEYS)
        route = tuple(name.strip().lower() for name in node.take_all("route", str))
        if node.get("route") is None or len(route) == 1 or not all(map(_HOLE.fullmatch, route)):
            message = (
                'a move needs a "route" of two or more holes, as in ["k3", "m5"], or [] to pass'
            )
            raise Refused(message, node.span)
        mark = node.take("mark", str) or None
        if mark and mark not in MARKS:
            raise Refused(f'"mark" is {listed(MARKS)}, not {shown(mark)}', node.span)
        others = node.take_all("variations", Node)
        variations = [self._line(other, depth + 1, "comments moves") for other in others]
        move = WrittenMove(route, mark, _comments(node, "comments"), variations, node.span)
        if data := node.take("data", Node):
            _add_data(move, data)
        return move


def _tag(tags: Node, name: str) -> Tag:
    value = tags.take(name, str) or ""
    if not is_tag_name(name):
        raise Refused(f"{shown(name)} is no tag name: that is one word", tags.span)
    if "\n" in value or "\r" in value:
        raise Refused(f"the tag {name} has a line break, and a tag is one line", tags.span)
    return Tag(tag_names.canonical(name), value, tags.span)


def _comments(node: Node, key: str) -> list[str]:
    return [re.sub(r"\r\n?", "\n", comment).strip() for comment in node.take_all(key, str)]


def _add_data(move: WrittenMove, data: Node) -> None:
    """Keep data that the comments lack by adding it to them."""
    held = move.data
    for name in data:
        value = (data.take(name, str) or "").strip()
        if name not in held:
            move.comments.append(f"[%{name} {value}]")
        if move.data.get(name) != value or "\r" in value:
            why = "disagrees with the comments" if name in held else "cannot be held in a comment"
            raise Refused(f'{shown(name)} in "data" {why}', data.span)
