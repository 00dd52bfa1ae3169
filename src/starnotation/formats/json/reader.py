"""Make a game of one decoded JSON object. `input.schema.json` describes what is accepted.

Only the routes are required, and a null is an absent value. `rules`, `start`, `result`, `winner`
and `ending` take effect where the tags are silent. Every other derived key is a *claim*, which
must agree with the replay. The reader of tables builds the same objects from its rows.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from starnotation.checking.check import check, needs_termination, start_of
from starnotation.checking.ending import stated_results
from starnotation.checking.replay import PlayedLine
from starnotation.checking.tags import read_rules, written_value
from starnotation.checking.verdict import Verdict
from starnotation.formats.json.moves import (
    MOVE_KEYS,
    differences,
    route_json,
    usual_move,
)
from starnotation.formats.json.writer import FORMAT, Json, holes_json, json_line, start_json
from starnotation.formats.reading import ReadOptions
from starnotation.problems.problem import Code, Problem, Span
from starnotation.problems.wording import listed, shortened
from starnotation.record.game import MAX_DEPTH, Game, Source, Tag, with_canonical_names
from starnotation.record.move_data import data_in, number_of, text_of_value
from starnotation.record.moves import MARKS, Variation, WrittenMove
from starnotation.record.tags import OFF_BOARD, checked_pair, rule_value
from starnotation.rules import board
from starnotation.rules.position import Position, read_setup
from starnotation.rules.results import LOSSES, result_for, score_count
from starnotation.rules.ruleset import RULE_TAGS, Limit
from starnotation.spelling import with_lf
from starnotation.terminals import HOLE

# Gives the place in the file of an object of the game.
Locate = Callable[[Json], Span]

_GAME_KEYS = "format tags rules start comments moves final closing_comments result winner ending"
_DRAWN_ENDINGS = ("agreement", "repetition", "move-limit")
_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "an array"}
_SURROGATE = re.compile("[\ud800-\udfff]")


class InvalidJson(Exception):
    """The JSON cannot be read as a game."""

    def __init__(self, message: str, span: Span, code: Code = "bad-json") -> None:
        self.problem = Problem(code, message, span)


class Node(dict[str, Any]):
    """An object that knows its place in the file, and checks the type of each value taken."""

    def __init__(self, value: Json, locate: Locate) -> None:
        super().__init__(value)
        self.locate = locate
        self.span = locate(value)

    def inner(self, value: Json) -> "Node":
        return Node(value, self.locate)

    def present(self) -> list[str]:
        """Return the keys whose values are not null."""
        return [key for key, value in self.items() if value is not None]

    def take(self, key: str, kind: type) -> Any:
        """Return the value, or None if it is absent or null. An object comes as a `Node`."""
        value = self.get(key)
        if value is None:
            return None
        self._require(kind, value, key)
        return self.inner(value) if kind is dict else value

    def take_all(self, key: str, kind: type) -> list[Any]:
        """Return an array's items, or [] if it is absent or null."""
        items: list[Any] = self.take(key, list) or []
        if kind is str or set(map(type, items)) != {kind}:
            for item in items:
                self._require(kind, item, key, "each item of ")
        return items

    def _require(self, kind: type, value: Any, key: str, which: str = "") -> None:
        if type(value) is not kind:
            why = f"must be {_KINDS.get(kind, 'an object')}, not {json_excerpt(value)}"
        elif isinstance(value, str) and _SURROGATE.search(value):
            why = "holds half of a surrogate pair, which is no text"
        else:
            return
        raise InvalidJson(f"{which}{json_excerpt(key)} {why}", self.span)


def json_excerpt(value: object) -> str:
    """Return the value as JSON, shortened to fit in a message."""
    try:
        return shortened(json_line(value), 60)
    except RecursionError:
        return "something deeply nested"


def read_game(value: object, source: Source, locate: Locate, options: ReadOptions) -> Verdict:
    """Return the verdict from before its claims were compared. A false one is in its `game`."""
    try:
        if not isinstance(value, dict):
            message = f'a game is an object with "moves", not {json_excerpt(value)}'
            raise InvalidJson(message, source.start)
        node = Node(value, locate)
        verdict = check(_Reader(source).read(node, options))
        verdict.game.problems += islice(_false_claims(verdict, node), 1)
    except InvalidJson as refusal:
        return check(Game.unreadable(source, refusal.problem))
    return verdict


class _Reader:
    def __init__(self, source: Source) -> None:
        self._game = Game(source=source, result_span=source.start)
        self._unknown_keys: dict[str, Span] = {}

    def read(self, node: Node, options: ReadOptions) -> Game:
        game = self._game
        if node.take("format", str) not in (None, FORMAT):
            message = f'the format is {json_excerpt(node["format"])}; this version reads "{FORMAT}"'
            raise InvalidJson(message, node.span)
        if {"moves", "tags", "format"}.isdisjoint(node.present()):
            message = 'this object has no "moves"; if they have another key, --key PATH names it'
            raise InvalidJson(message, node.span)
        self._note_unknown(node, _GAME_KEYS.split())
        tags = node.take("tags", dict)
        if tags:
            game.tag_list = with_canonical_names([_tag(tags, name) for name in tags.present()])
        game.comments = _comments(node, "comments")
        game.moves = self._moves(node, 0)
        game.closing_comments = _comments(node, "closing_comments")

        rules = node.take("rules", dict)
        rule_tags = self._apply_rules(rules) if rules else {}
        off_board = {"Termination": node["ending"]} if node.get("ending") in OFF_BOARD else {}
        options.supply_tags(game, rule_tags | off_board)
        start = start_of(game)
        if not start and node.get("start") and not game.tag("Setup"):
            # Pieces "any" has no start until `_apply_start` has added the Setup tag.
            stated, _ = read_rules(game.tag_list)
            start = Position.start(stated) if stated else None
        if start:
            for name, text in rule_tags.items():
                if RULE_TAGS[name].text_in(start.rules) != text:
                    message = f'"{RULE_TAGS[name].key}" disagrees with the {name} tag'
                    raise InvalidJson(message, rules.span)
            self._apply_start(node.take("start", dict), start)
            self._apply_outcome(node, start)

        if self._unknown_keys:
            keys = listed([json_excerpt(key) for key in self._unknown_keys][:8], "and")
            message = f"not part of {FORMAT}, and so left out: {keys}"
            advice = 'keep other facts in "tags", or in a move\'s "data"'
            span = Span(*min(self._unknown_keys.values())[:2])
            game.problems.append(Problem("loose-text", message, span, help=advice))
        return game

    def _note_unknown(self, node: Node, known: Iterable[str]) -> None:
        for key in sorted(node.keys() - known):
            if node[key] is not None:
                self._unknown_keys.setdefault(key, node.span)

    def _moves(self, line: Node, depth: int) -> list[WrittenMove]:
        if depth > MAX_DEPTH:
            message = f"this game's variations are more than {MAX_DEPTH} deep"
            raise InvalidJson(message, line.span, "too-large")
        values = line.take_all("moves", dict)
        if set().union(*values) - MOVE_KEYS:
            for value in values:
                self._note_unknown(line.inner(value), MOVE_KEYS)
        moves = []
        for value in values:
            move = usual_move(value) or self._move(line.inner(value), depth)
            move.span = line.locate(value)
            moves.append(move)
        return moves

    def _move(self, node: Node, depth: int) -> WrittenMove:
        route = node.take("route", list)
        if route is None or len(route) == 1:
            message = 'a move needs a "route" of two or more holes, or of none to pass'
            raise InvalidJson(message, node.span)
        move = WrittenMove([_name(hole, node.span) for hole in route])
        move.mark = node.take("mark", str) or None
        if move.mark and move.mark not in MARKS:
            message = f'"mark" is {listed(MARKS)}, not {json_excerpt(move.mark)}'
            raise InvalidJson(message, node.span)
        move.comments = _comments(node, "comments")
        data = node.take("data", dict)
        if data:
            move.comments += _missing_data(data, move.data)
        for value in node.take_all("variations", dict):
            line = node.inner(value)
            if line.get("moves") is None:
                raise InvalidJson('this variation has no "moves"', line.span)
            self._note_unknown(line, {"comments", "moves"})
            moves = self._moves(line, depth + 1)
            move.variations.append(Variation(_comments(line, "comments"), moves))
        return move

    def _apply_rules(self, rules: Node) -> dict[str, str]:
        """Add a tag for each rule that needs one. Return every rule that is given, as a tag."""
        self._note_unknown(rules, [rule.key for rule in RULE_TAGS.values()])
        given = {}
        for name, rule in RULE_TAGS.items():
            value = rules.get(rule.key)
            if value is None and not (rule.key in rules and isinstance(rule.values, Limit)):
                continue
            text = given[name] = _rule_text(name, value, rules.span)
            if text != rule.values.text(rule.default) and not self._game.tag(name):
                self._game.tag_list.append(Tag(name, text, rules.span))
        return given

    def _apply_start(self, node: Node | None, tagged: Position) -> None:
        """Add a `Setup` tag, or compare with it. `tagged` is the start that the tags give."""
        if not node:
            return
        needs_tag = tagged.rules.pieces == "any"
        is_same = node == start_json(tagged) and node.take("played", int) == tagged.played
        if is_same and not needs_tag:
            return
        self._note_unknown(node, ["holes", "next", "played"])
        holes = _holes(node.take("holes", dict)) or holes_json(tagged)
        parts = {seat: " ".join(names) for seat, names in holes.items()}
        parts |= {"next": node.take("next", str), "played": node.take("played", int)}
        setup = "; ".join(f"{label}: {text}" for label, text in parts.items() if text is not None)
        has_tag = self._game.tag("Setup")
        try:
            start = read_setup(setup, tagged.rules)
        except ValueError as error:
            message = f'"start" is no position to start from: {error}'
            raise InvalidJson(message, node.span, "bad-json" if has_tag else "bad-setup") from None
        if not has_tag:
            if start != tagged or needs_tag:
                self._game.tag_list.append(Tag("Setup", start.setup, node.span))
        elif any(
            start_json(start).get(key) != start_json(tagged).get(key) for key in node.present()
        ):
            raise InvalidJson('"start" disagrees with the Setup tag', node.span)

    def _apply_outcome(self, node: Node, start: Position) -> None:
        game, seats = self._game, start.rules.seats
        winner, ending = node.get("winner"), node.get("ending")
        result = node.take("result", str)
        if result:
            try:
                game.result = written_value("Result", result)
            except ValueError as error:
                raise InvalidJson(str(error), node.span) from None
        results = {stated.result for stated in stated_results(game, score_count(start.rules))}
        if len(results) > 1:
            raise InvalidJson('"result" disagrees with the Result tag', game.result_span)
        if not results:
            is_lost = len(seats) == 1 and ending in LOSSES
            if result or not (winner in seats or ending in _DRAWN_ENDINGS or is_lost):
                return
            game.result = result_for(start.rules, winner if winner in seats else None, ending)
        if ending in OFF_BOARD and not game.tag("Termination") and needs_termination(game):
            game.tag_list.append(Tag("Termination", ending, game.result_span))


def _tag(tags: Node, name: str) -> Tag:
    try:
        return Tag(name, checked_pair(name, tags[name])[1], tags.span)
    except ValueError as error:
        raise InvalidJson(str(error), tags.span) from None


def _rule_text(name: str, value: object, span: Span) -> str:
    """Return a rule's value as its tag spells it."""
    rule = RULE_TAGS[name]
    if type(value) is type(rule.default) and value == rule.default:
        return rule.values.text(value)
    with suppress(TypeError, ValueError):
        parsed = rule_value(name, rule.values.text(value))
        # A tag is only text, so make sure that the value had the rule's type: "10" is not 10.
        given = tuple(value) if isinstance(value, list) else value
        if repr(given).lower() == repr(parsed).lower():
            return rule.values.text(parsed)
    allowed = "true or false" if rule.values.type is bool else rule.values.description
    raise InvalidJson(f'"{rule.key}" is {allowed}, not {json_excerpt(value)}', span)


def _name(hole: object, span: Span) -> str:
    """Return a lower-case name, which need not be on the board."""
    if type(hole) is int and hole in board.HOLES:
        return board.NAMES[hole]
    if isinstance(hole, str) and re.fullmatch(HOLE, hole.strip()):
        return hole.strip().lower()
    message = f'a hole is a name like "k3" or a number from 0 to 120, not {json_excerpt(hole)}'
    raise InvalidJson(message, span)


def _holes(seats: Node | None) -> dict[str, list[str]]:
    """Read each seat's holes, and sort them by name."""
    if not seats:
        return {}
    holes = {}
    for seat in seats.present():
        holes[seat] = sorted([_name(hole, seats.span) for hole in seats.take(seat, list)])
    return holes


def _comments(node: Node, key: str) -> list[str]:
    return [with_lf(comment).strip() for comment in node.take_all(key, str)]


def _missing_data(data: Node, in_comments: dict[str, str]) -> Iterator[str]:
    """Yield a comment for each pair of `data` that the move's comments lack."""
    for name in data.present():
        try:
            value = text_of_value(data[name], f"the value of {json_excerpt(name)}").strip()
        except ValueError as error:
            raise InvalidJson(str(error), data.span) from None
        if name not in in_comments:
            comment = f"[%{name} {value}]"
            if data_in([comment]) != {name: value} or re.search("[\r\ud800-\udfff]", value):
                why = "cannot be held in a comment"
                raise InvalidJson(f'{json_excerpt(name)} in "data" {why}', data.span)
            yield comment
        # The number 0.4 agrees with the text "0.40".
        elif value != in_comments[name] and data[name] != number_of(in_comments[name]):
            why = "disagrees with the comments"
            raise InvalidJson(f'{json_excerpt(name)} in "data" {why}', data.span)


def _false_claims(verdict: Verdict, node: Node) -> Iterator[Problem]:
    yield from _false_claims_in(verdict.line, node)
    if not verdict.valid or not verdict.final:
        return
    reached = holes_json(verdict.final)
    final = node.get("final") != reached and _holes(node.take("final", dict))
    if final and final != {seat: sorted(names) for seat, names in reached.items()}:
        message = '"final" is not the position that the replay reaches'
        yield Problem("bad-json", message, node.locate(node["final"]))
    for key, actual in (("winner", verdict.winner), ("ending", verdict.ending)):
        if node.get(key) not in (None, actual):
            yield _false_claim(node, key, actual)


def _false_claims_in(line: PlayedLine, node: Node) -> Iterator[Problem]:
    moves = node.get("moves") or []
    for index, key, actual in differences(moves, line):
        if moves[index][key] != _as_given(line.written[index].holes).get(key):
            yield _false_claim(node.inner(moves[index]), key, actual)
    for index, others in line.variations.items():
        for other, value in zip(others, moves[index]["variations"], strict=True):
            yield from _false_claims_in(other, node.inner(value))


def _as_given(route: bytes) -> Json:
    """Return what a legal move may claim of its route as it was given, if that is not canonical."""
    return route_json(route) if len(route) > 2 else {"numbers": list(route)}


def _false_claim(node: Node, key: str, actual: object) -> Problem:
    message = f'"{key}" is {json_excerpt(node[key])}, but the replay gives {json_excerpt(actual)}'
    return Problem("bad-json", message, node.span)
