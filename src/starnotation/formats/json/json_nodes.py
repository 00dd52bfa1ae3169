"""JSON objects that can find their place in the file, and say so when a key has the wrong shape."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from starnotation.files.decode import UNDECODED
from starnotation.formats.json.json_moves import keys_in
from starnotation.notation.source import Places
from starnotation.problems.problem import Code, Problem, Span
from starnotation.problems.wording import shortened
from starnotation.record.game import Source

Object = dict[str, Any]
_BRACE_OR_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}]')
_SPACE_BEFORE_COLON = re.compile(r":(?<=\s:)")
_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "an array"}
_FOUND_ONE_BY_ONE = 8


class Refused(Exception):
    """The JSON cannot be read as a game."""

    def __init__(self, message: str, span: Span, code: Code = "bad-json") -> None:
        self.problem = Problem(code, message, span)


class Node(dict[str, Any]):
    def __init__(self, value: Object, locate: Callable[[Object], Span]) -> None:
        super().__init__(value)
        self._value, self._locate = value, locate

    @property
    def span(self) -> Span:
        return self._locate(self._value)

    def inner(self, value: Object) -> "Node":
        return Node(value, self._locate)

    def take(self, key: str, kind: type) -> Any:
        """A key's value, or None if it is absent or null; an object as a node. Raises `Refused`."""
        value = self.get(key)
        if value is None:
            return None
        if not _is_a(kind, value):
            self._refuse(f'"{shortened(key)}"', value, kind)
        return self.inner(value) if kind is dict else value

    def take_all(self, key: str, kind: type) -> list[Any]:
        """The items of an array; none if it is absent or null. Raises `Refused`."""
        items: list[Any] = self.take(key, list) or []
        if {*map(type, items)} - {kind} or (kind is str and not "".join(items).isascii()):
            for item in items:
                if not _is_a(kind, item):
                    self._refuse(f'each item of "{shortened(key)}"', item, kind)
        return items

    def _refuse(self, what: str, value: object, kind: type) -> None:
        if type(value) is kind:
            raise Refused(f"{what} holds half of a surrogate pair, which is no text", self.span)
        wanted = _KINDS.get(kind, "an object")
        raise Refused(f"{what} must be {wanted}, not {shown(value)}", self.span)


def _is_a(kind: type, value: Any) -> bool:
    return type(value) is kind and not (isinstance(value, str) and UNDECODED.search(value))


def shown(value: object) -> str:
    """A value as JSON, cut to fit in a message."""
    try:
        return shortened(json.dumps(value), 60)
    except RecursionError:
        return "something deeply nested"


class Decoded(NamedTuple):
    value: Any
    end: int


def decode(text: str, start: int) -> Decoded:
    """Raises `ValueError` or `RecursionError`."""
    return Decoded(*_DECODER.raw_decode(text, start))


def _number(text: str) -> float:
    """To JSON, 10.0 is 10, and some writers give it so."""
    number = float(text)
    return int(number) if number.is_integer() else number


_DECODER = json.JSONDecoder(parse_float=_number)


def _objects_in(value: Any) -> Iterator[Object]:
    """In the order in which they close."""
    opened: list[tuple[object, Iterator[object]]] = [(None, iter([value]))]
    while opened:
        for inner in opened[-1][1]:
            if isinstance(inner, dict | list):
                opened.append((inner, iter(inner.values() if isinstance(inner, dict) else inner)))
                break
        else:
            if isinstance(closed := opened.pop()[0], dict):
                yield closed


class Document:
    """One game's well-formed JSON. Raises `Refused` if a key is repeated."""

    def __init__(self, source: Source, decoded: Decoded | None = None) -> None:
        self._source = Source(line=source.line, column=source.column, text=source.text)
        self._spans: dict[int, Span] = {}
        try:
            self.value = (decoded or decode(source.text, 0)).value
            self._refuse_repeated_keys()
        except RecursionError:
            span = Span(source.line, source.column)
            raise Refused("this game's JSON is nested too deeply", span, "too-large") from None

    def locate(self, value: Object) -> Span:
        source = self._source
        if value is self.value:
            return Span(source.line, source.column, len(source.text))
        for index, other in enumerate(islice(_objects_in(self.value), _FOUND_ONE_BY_ONE)):
            if other is value:
                return next(islice(self._object_spans(), index, None))
        if not self._spans:
            objects = map(id, _objects_in(self.value))
            self._spans = dict(zip(objects, self._object_spans(), strict=True))
        return self._spans[id(value)]

    def __getstate__(self) -> Object:
        return {**self.__dict__, "_spans": {}}  # a copy's objects have other ids

    def _refuse_repeated_keys(self) -> None:
        # A repeated key is one that the text has and the objects lack, so counting is enough.
        text, keys = self._source.text, keys_in(self.value)
        if text.count(":") == keys:
            return
        if text.count('":') == keys and not _SPACE_BEFORE_COLON.search(text):
            return
        spans = self._object_spans()

        def look_at(pairs: list[tuple[str, Any]]) -> None:
            span = next(spans)
            if len(dict(pairs)) < len(pairs):
                repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
                raise Refused(f"the key {shown(repeated)} is given twice", span)

        json.loads(text, object_pairs_hook=look_at)

    def _object_spans(self) -> Iterator[Span]:
        """Each object's place, in the order in which objects close."""
        places, opened = Places(self._source), []
        for found in _BRACE_OR_STRING.finditer(self._source.text):
            if found[0] == "{":
                opened.append(found.start())
            elif found[0] == "}":
                yield places.span(opened.pop(), found.end())
