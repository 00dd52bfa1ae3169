"""JSON objects that know their place in the file, and say so when a key has the wrong shape."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from starnotation.notation.decode import UNDECODED
from starnotation.notation.source import Places
from starnotation.problems.problem import Problem, Span
from starnotation.problems.wording import shortened
from starnotation.record import Source

_BRACE_OR_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}]')
_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "an array"}


class Refused(Exception):
    """The JSON cannot be read as a game."""

    def __init__(self, message: str, span: Span, code: str = "bad-json") -> None:
        self.problem = Problem(code, message, span)


class Node(dict[str, Any]):
    span: Span

    def take(self, key: str, kind: type) -> Any:
        """The value of a key, or None if it is absent or null. Raises `Refused`."""
        value = self.get(key)
        if value is not None:
            self._expect(f'"{shortened(key)}"', value, kind)
        return value

    def take_all(self, key: str, kind: type) -> list[Any]:
        """The items of an array; none if it is absent or null. Raises `Refused`."""
        items: list[Any] = self.take(key, list) or []
        for item in items:
            self._expect(f'each item of "{shortened(key)}"', item, kind)
        return items

    def _expect(self, what: str, value: object, kind: type) -> None:
        if type(value) is not kind:
            wanted = _KINDS.get(kind, "an object")
            raise Refused(f"{what} must be {wanted}, not {shown(value)}", self.span)
        if isinstance(value, str) and UNDECODED.search(value):
            raise Refused(f"{what} holds half of a surrogate pair, which is no text", self.span)


def shown(value: object) -> str:
    """A value as JSON, cut to fit in a message."""
    try:
        return shortened(json.dumps(value), 60)
    except RecursionError:
        return "something deeply nested"


def load(source: Source) -> Any:
    """The value of well-formed JSON, with a `Node` for each object. Raises `Refused`."""
    spans = _object_spans(source)

    def node(pairs: list[tuple[str, Any]]) -> Node:
        built = Node(pairs)
        built.span = next(spans)
        if len(built) < len(pairs):
            repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise Refused(f"the key {shown(repeated)} is given twice", built.span)
        return built

    try:
        return json.loads(source.text, object_pairs_hook=node, parse_float=_number)
    except RecursionError:
        span = Span(source.line, source.column)
        raise Refused("this game's JSON is nested too deeply", span, "too-large") from None


def _number(text: str) -> float:
    """To JSON, 10.0 is 10, and some writers give it so."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _object_spans(source: Source) -> Iterator[Span]:
    """Each object's place, in the order in which objects close, as the decoder meets them."""
    places, opened = Places(source), []
    for found in _BRACE_OR_STRING.finditer(source.text):
        if found[0] == "{":
            opened.append(found.start())
        elif found[0] == "}":
            yield places.span(opened.pop(), found.end())
