"""Sifting JSON's moves: most are a route and true facts, and need no reading key by key.

These loops run once for each move, so Cython compiles them with `json_moves.pxd`.
"""

from collections.abc import Sequence
from typing import Any

from starnotation.rules import board

_ANYTHING, _UNKNOWN = object(), object()
# The type of each key's value, if that must be empty for the move to be only a route and facts.
_WHEN_BARE: dict[str, object] = {
    **dict.fromkeys(("round", "seat", "kind", "route", "numbers", "over", "cells"), _ANYTHING),
    "mark": type(None),
    "comments": list,
    "data": dict,
    "variations": list,
}
MOVE_KEYS = tuple(_WHEN_BARE)
_NUMBERS = board.NUMBERS | dict(zip(board.HOLES, board.HOLES, strict=True))
_NAMES = board.NAMES
_NEIGHBOURS = board.NEIGHBOURS
_HALFWAY = board.HALFWAY


class Keeper:
    """An object hook that lists the objects."""

    def __init__(self) -> None:
        self.objects: list[dict[str, Any]] = []

    def __call__(self, value: dict[str, Any]) -> dict[str, Any]:
        self.objects.append(value)
        return value


def plain_routes(moves: list[dict[str, Any]]) -> list[bytes]:
    """Each move's route; but empty if it has more to say, or is not two or more holes."""
    return [_route(move.get("route")) if _is_bare(move) else b"" for move in moves]


def _is_bare(move: dict[str, Any]) -> bool:
    for key, value in move.items():
        empty = _WHEN_BARE.get(key, _UNKNOWN)
        if empty is not _ANYTHING and (type(value) is not empty or value):
            return False
    return True


def _route(value: object) -> bytes:
    if type(value) is not list or len(value) < 2:
        return b""
    names = value
    route = bytearray(len(names))
    for at, name in enumerate(names):
        number = _NUMBERS.get(name) if type(name) is str or type(name) is int else None
        if number is None:
            return b""
        route[at] = number
    return bytes(route)


def in_doubt(
    moves: list[dict[str, Any]], routes: list[bytes], seats: Sequence[str], played: int
) -> list[int]:
    """The moves of which not every fact is plainly true of the canonical route."""
    doubted = []
    for index, (move, route) in enumerate(zip(moves, routes, strict=False)):
        turn = played + index
        if not _agrees(move, route, turn // len(seats) + 1, seats[turn % len(seats)]):
            doubted.append(index)
    return doubted


def _agrees(move: dict[str, Any], route: bytes, number: object, seat: object) -> bool:
    if move.get("round", number) != number or move.get("seat", seat) != seat:
        return False
    if len(route) < 2 or "cells" in move:
        return False
    is_step = len(route) == 2 and route[1] in _NEIGHBOURS[route[0]]
    kind, numbers, over = move.get("kind"), move.get("numbers"), move.get("over")
    if kind is not None and kind != ("step" if is_step else "hop"):
        return False
    if numbers is not None and numbers != list(route):
        return False
    if over is None:
        return True
    hopped = []
    for at in range(0 if is_step else len(route) - 1):
        hopped.append(_NAMES[_HALFWAY[route[at]][route[at + 1]]])
    return bool(over == hopped)
