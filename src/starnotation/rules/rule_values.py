"""The kinds of value that a rule can have: a choice, a switch, a limit or a seating."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from starnotation.rules.board import COLOURS, Seat


class RuleValues(ABC):
    """The values that one rule allows, in Python and as the text of its tag."""

    description: str  # completes "the tag is ..." in a message
    examples: tuple[Any, ...]  # the values that an editor offers

    @abstractmethod
    def checked(self, key: str, value: Any) -> Any:
        """Return the value as `Rules` stores it, or raise a `ValueError` that names `key`."""

    @abstractmethod
    def parse(self, text: str) -> Any:
        """Convert lower-case tag text to a value for `checked`, which refuses a wrong one."""

    def text(self, value: Any) -> str:
        """Return the value as its tag spells it."""
        return str(value)


class Choice(RuleValues):
    """One of a few words or numbers."""

    def __init__(self, *options: str | int) -> None:
        self.options = self.examples = options
        self.description = " or ".join(map(str, options))

    def checked(self, key: str, value: Any) -> str | int:
        if value not in self.options:
            allowed = " or ".join(map(repr, self.options)).replace("'", '"')
            raise ValueError(f"{key} is {allowed}")
        return self.options[self.options.index(value)]

    def parse(self, text: str) -> str | int:
        return next((option for option in self.options if str(option) == text), text)


class Switch(RuleValues):
    """`True` or `False`, which a tag spells `on` or `off`."""

    description = "on or off"
    examples = (True, False)

    def checked(self, key: str, value: Any) -> bool:
        if value not in (True, False):
            raise ValueError(f"{key} is True or False, not {value!r}")
        return bool(value)

    def parse(self, text: str) -> bool | str:
        return {"on": True, "off": False}.get(text, text)

    def text(self, value: Any) -> str:
        return "on" if value else "off"


class Limit(RuleValues):
    """A whole number from 1 to a maximum, or `None` for no limit."""

    examples = (None,)

    def __init__(self, maximum: int) -> None:
        self.maximum = maximum
        self.description = f"a whole number from 1 to {maximum}, or none"

    def checked(self, key: str, value: Any) -> int | None:
        if value is None:
            return None
        if value is True or value not in range(1, self.maximum + 1):
            raise ValueError(f"{key} is from 1 to {self.maximum}, or None")
        return int(value)

    def parse(self, text: str) -> int | str | None:
        if text == "none":
            return None
        return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else text

    def text(self, value: Any) -> str:
        return str(value).lower()


class Seating(RuleValues):
    """Two to six different colours, in turn order."""

    description = (
        f"two to six different ones of {', '.join(COLOURS[:-1])} and {COLOURS[-1]}, in turn order"
    )
    examples = (("Blue", "Yellow", "Purple"), ("Blue", "Green", "Coral", "Purple"), COLOURS)

    def checked(self, key: str, value: Any) -> tuple[Seat, ...]:
        seats = tuple(value) if isinstance(value, Iterable) else ()
        different_colours = sum(colour in seats for colour in COLOURS)
        if len(seats) < 2 or len(seats) != different_colours:
            raise ValueError(f"{key} are two to six different ones of {', '.join(COLOURS)}")
        return seats

    def parse(self, text: str) -> list[str]:
        return text.replace(",", " ").title().split()

    def text(self, value: Any) -> str:
        return " ".join(value)
