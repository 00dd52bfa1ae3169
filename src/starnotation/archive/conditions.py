"""Parse the conditions of a search, and name the condition in any error."""

from collections.abc import Callable
from typing import Any, TypeVar

from starnotation.files.decode import with_lf
from starnotation.notation.parse import parse
from starnotation.notation.split import games_in
from starnotation.problems.wording import shortened
from starnotation.rules import board

Parsed = TypeVar("Parsed")


class BadCondition(ValueError):
    def __init__(self, condition: str, reason: str) -> None:
        super().__init__(f"{condition}: {reason}")
        self.condition, self.reason = condition, reason


def parse_condition(condition: str, parser: Callable[[Any], Parsed], value: object) -> Parsed:
    try:
        return parser(value)
    except ValueError as error:
        raise BadCondition(condition, str(error)) from None


def parse_opening(text: str) -> list[bytes]:
    """Parse moves that are written as in a record, and return their routes. Raises `ValueError`."""
    if not text.strip():
        return []
    game, *others = map(parse, games_in(with_lf(text)))
    if others or game.problems or game.tag_list:
        reason = next((p.message for p in game.problems if p.code == "syntax"), None)
        raise ValueError(reason or f'"{shortened(text)}" is not a move; write one as k3-m5')
    line = game.movetext.line
    for name in {name for names in line.misnamed.values() for name in names} - {*board.NAMES}:
        raise ValueError(f"{shortened(name)} is not a hole")
    return line.routes
