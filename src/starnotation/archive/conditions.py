"""Reading the conditions that a user words for a search."""

from collections.abc import Callable
from typing import Any, TypeVar

from starnotation.files.decode import with_lf
from starnotation.notation.parse import parse
from starnotation.notation.split import games_in
from starnotation.problems.wording import shortened
from starnotation.rules import board

Read = TypeVar("Read")


class BadCondition(ValueError):
    def __init__(self, condition: str, why: str) -> None:
        super().__init__(f"{condition}: {why}")
        self.condition, self.why = condition, why


def read_condition(condition: str, read: Callable[[Any], Read], given: object) -> Read:
    try:
        return read(given)
    except ValueError as error:
        raise BadCondition(condition, str(error)) from None


def read_opening(text: str) -> list[bytes]:
    """The routes of some moves, written as in a record. Raises `ValueError`."""
    if not text.strip():
        return []
    game, *others = map(parse, games_in(with_lf(text)))
    if others or game.problems or game.tag_list:
        why = next((p.message for p in game.problems if p.code == "syntax"), None)
        raise ValueError(why or f'"{shortened(text)}" is not a move; write one as k3-m5')
    line = game.movetext.line
    for name in {name for names in line.misnamed.values() for name in names} - {*board.NAMES}:
        raise ValueError(f"{shortened(name)} is not a hole")
    return line.routes
