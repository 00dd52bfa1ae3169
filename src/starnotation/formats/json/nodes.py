"""JSON objects that know their place in the file, and check the type of each value that is read."""

import json
from collections.abc import Callable
from typing import Any

from starnotation.files.decode import UNDECODED
from starnotation.problems.problem import Code, Problem, Span
from starnotation.problems.wording import shortened

Object = dict[str, Any]
_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "an array"}


class InvalidJson(Exception):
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
        """Return the value, or None if it is absent or null. An object comes as a `Node`."""
        value = self.get(key)
        if value is None:
            return None
        if not _is_a(kind, value):
            self._refuse(f'"{shortened(key)}"', value, kind)
        return self.inner(value) if kind is dict else value

    def take_all(self, key: str, kind: type) -> list[Any]:
        """Return an array's items, or [] if it is absent or null. Raises `InvalidJson`."""
        items: list[Any] = self.take(key, list) or []
        if {*map(type, items)} - {kind} or (kind is str and not "".join(items).isascii()):
            for item in items:
                if not _is_a(kind, item):
                    self._refuse(f'each item of "{shortened(key)}"', item, kind)
        return items

    def _refuse(self, what: str, value: object, kind: type) -> None:
        if type(value) is kind:
            raise InvalidJson(f"{what} holds half of a surrogate pair, which is no text", self.span)
        wanted = _KINDS.get(kind, "an object")
        raise InvalidJson(f"{what} must be {wanted}, not {json_excerpt(value)}", self.span)


def _is_a(kind: type, value: Any) -> bool:
    return type(value) is kind and not (isinstance(value, str) and UNDECODED.search(value))


def json_excerpt(value: object) -> str:
    """Return the value as JSON, shortened to fit in a message."""
    try:
        return shortened(json.dumps(value), 60)
    except RecursionError:
        return "something deeply nested"
