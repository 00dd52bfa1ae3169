"""Read any game's JSON, and report what is wrong with it. Only `moves[].route` is required."""

import math
import re
from collections.abc import Callable, Iterable

from starnotation.checking.tags import written_value
from starnotation.files.decode import with_lf
from starnotation.formats.json import derived_keys
from starnotation.formats.json.document import Document
from starnotation.formats.json.fast_moves import MOVE_KEYS
from starnotation.formats.json.nodes import InvalidJson, Node, json_excerpt
from starnotation.formats.json.writer import FORMAT, rules_json
from starnotation.notation.write import fits
from starnotation.problems.problem import Problem, Span
from starnotation.problems.wording import listed
from starnotation.record.game import MAX_BYTES, MAX_DEPTH, Game, Source, Tag, with_canonical_names
from starnotation.record.move_data import data_in
from starnotation.record.moves import MARKS, Variation, WrittenMove
from starnotation.record.tags import OFF_BOARD as OFF_BOARD_ENDINGS
from starnotation.record.tags import is_tag_name
from starnotation.rules.board import HOLES, NAMES
from starnotation.rules.ruleset import DEFAULT_RULES, RULE_TAGS, Limit
from starnotation.terminals import HOLE

_GAME_KEYS = "format tags rules start comments moves final closing_comments result winner ending"
_DEFAULTS = rules_json(DEFAULT_RULES)
_DEFAULT_TAGS = {rule.key: (name, rule.text_in(DEFAULT_RULES)) for name, rule in RULE_TAGS.items()}
_HOLE = re.compile(HOLE)

SupplyTags = Callable[[Game, dict[str, str]], None]


def game_from_json(source: Source, value: object, supply_tags: SupplyTags) -> Game:
    """Read the game. `value` is its decoded JSON, or None to decode `source.text` here."""
    try:
        document = Document(source, value)
        if not isinstance(document.value, dict):
            message = f'a game is an object with "moves", not {json_excerpt(document.value)}'
            raise InvalidJson(message, Span(source.line, source.column))
        node, reader = Node(document.value, document.locate), _Reader(source)
        game = reader.read(node)
        supply_tags(game, reader.implied)
        derived_keys.apply_derived_keys(game, node)
    except InvalidJson as refusal:
        return Game.unreadable(source, refusal.problem)
    return game


class _Reader:
    def __init__(self, source: Source) -> None:
        self._game = Game(source=source)
        self._unknown: dict[str, Span] = {}
        # The tags that the JSON implies with other keys, so that --tag cannot replace them.
        self.implied: dict[str, str] = {}

    def read(self, node: Node) -> Game:
        game = self._game
        if node.take("format", str) not in (None, FORMAT):
            message = f'the format is {json_excerpt(node["format"])}; this version reads "{FORMAT}"'
            raise InvalidJson(message, node.span)
        if tags := node.take("tags", dict):
            game.tag_list = read_tags(tags)
        if rules := node.take("rules", dict):
            self._apply_rules(rules)
        if start := node.take("start", dict):
            self._note_unknown(start, "holes next played")
        line = self._line(node, 0, _GAME_KEYS)
        game.comments = line.comments
        game.moves = line.moves
        game.closing_comments = _comments(node, "closing_comments")
        game.result_span = Span(*node.span[:2])
        if result := node.take("result", str):
            try:
                game.result = written_value("Result", result)
            except ValueError as error:
                raise InvalidJson(str(error), node.span) from None
        if node.get("ending") in OFF_BOARD_ENDINGS:
            self.implied["Termination"] = node["ending"]
        if len(game.source.text) > MAX_BYTES // 8 and not fits(game):
            raise InvalidJson("this game is more than 4 MiB of text", game.result_span, "too-large")
        if self._unknown:
            keys = listed([json_excerpt(key) for key in self._unknown][:8], "and")
            message = f"not part of {FORMAT}, and so left out: {keys}"
            advice = 'keep other facts in "tags", or in a move\'s "data"'
            span = Span(*min(self._unknown.values())[:2])
            game.problems.append(Problem("loose-text", message, span, help=advice))
        return game

    def _note_unknown(self, node: Node, known: str) -> None:
        for key in sorted(node.keys() - known.split()):
            self._unknown.setdefault(key, node.span)

    def _apply_rules(self, rules: Node) -> None:
        are_defaults = rules.items() <= _DEFAULTS.items()
        if are_defaults and all(type(rules[key]) is type(_DEFAULTS[key]) for key in rules):
            self.implied |= (_DEFAULT_TAGS[key] for key in rules)
            return
        self._note_unknown(rules, " ".join(_DEFAULTS))
        for name, rule in RULE_TAGS.items():
            default = _DEFAULTS[rule.key]
            value = rules.take(rule.key, type(default))
            if value is None and not (rule.key in rules and isinstance(rule.values, Limit)):
                continue
            if isinstance(default, list):
                rules.take_all(rule.key, str)
            try:
                written = written_value(name, rule.values.text(value))
            except ValueError as error:
                raise InvalidJson(f'in "rules", {error}', rules.span) from None
            if self._game.tag(name):
                continue
            if written == rule.values.text(default):
                self.implied[name] = written
            else:
                self._game.tag_list.append(Tag(name, written, rules.span))

    def _line(self, node: Node, depth: int, keys: str) -> Variation:
        if depth > MAX_DEPTH:
            message = f"this game's variations are more than {MAX_DEPTH} deep"
            raise InvalidJson(message, node.span, "too-large")
        if node.get("moves") is None and (depth or not node.keys() & {"format", "tags"}):
            where = "" if depth else "; if they stand under another key, --key PATH names it"
            raise InvalidJson(f'this object has no "moves"{where}', node.span)
        self._note_unknown(node, keys)
        moves = node.take_all("moves", dict)
        line = [self._move(node.inner(move), depth) for move in moves]
        return Variation(_comments(node, "comments"), line)

    def _move(self, node: Node, depth: int) -> WrittenMove:
        self._note_unknown(node, " ".join(MOVE_KEYS))
        names = tuple(map(_hole_name, node.take("route", list) or ()))
        if node.get("route") is None or len(names) == 1 or not all(map(_HOLE.fullmatch, names)):
            message = (
                'a move needs a "route" of two or more holes, as in ["k3", "m5"] or [3, 16] '
                "with numbers from 0 to 120, or [] to pass"
            )
            raise InvalidJson(message, node.span)
        move = WrittenMove(names, span=node.span)
        if mark := node.take("mark", str):
            if mark not in MARKS:
                raise InvalidJson(f'"mark" is {listed(MARKS)}, not {json_excerpt(mark)}', node.span)
            move.mark = mark
        if others := [*map(node.inner, node.take_all("variations", dict))]:
            move.variations = [self._line(o, depth + 1, "comments moves") for o in others]
        move.comments = _comments(node, "comments")
        if data := node.take("data", dict):
            _add_data(move.comments, data)
        return move


def _hole_name(hole: object) -> str:
    if type(hole) is int and hole in HOLES:
        return NAMES[hole]
    return hole.strip().lower() if isinstance(hole, str) else ""


def read_tags(node: Node) -> list[Tag]:
    tags, span = [], node.span
    for name in node:
        value = node.take(name, str) or ""
        if not is_tag_name(name):
            raise InvalidJson(f"{json_excerpt(name)} is no tag name: that is one word", span)
        if "\n" in value or "\r" in value:
            raise InvalidJson(f"the tag {name} has a line break, and a tag is one line", span)
        tags.append(Tag(name, value, span))
    return with_canonical_names(tags)


def _comments(node: Node, key: str) -> list[str]:
    return clean_comments(node.take_all(key, str))


def clean_comments(comments: Iterable[str]) -> list[str]:
    return [with_lf(comment).strip() for comment in comments]


def _is_number(text: str | None, number: float) -> bool:
    try:
        return float(text or "") == number
    except ValueError:
        return False


def _add_data(comments: list[str], data: Node) -> None:
    """Add to the comments any move data that they lack."""
    in_comments = data_in(comments)
    for name in data:
        if type(number := data[name]) in (int, float) and abs(number) < math.inf:
            # The number 0.4 matches the text "0.40" in a comment.
            value = in_comments[name] if _is_number(in_comments.get(name), number) else str(number)
        else:
            value = (data.take(name, str) or "").strip()
        if name not in in_comments:
            comments.append(f"[%{name} {value}]")
        if data_in(comments).get(name) != value or "\r" in value:
            why = (
                "disagrees with the comments"
                if name in in_comments
                else "cannot be held in a comment"
            )
            raise InvalidJson(f'{json_excerpt(name)} in "data" {why}', data.span)
