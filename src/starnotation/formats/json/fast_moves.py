"""Sifting JSON's moves: most are a route and true facts, and need no reading key by key.

These loops run once for each move, so Cython compiles them with `fast_moves.pxd`.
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
_NAMES = board.NAMES
_NEIGHBOURS = board.NEIGHBOURS
_HALFWAY = board.HALFWAY


def _bytes_of_holes() -> dict[int | str, bytes]:
    """Each hole as a byte of a route, by its number and by its name."""
    found: dict[int | str, bytes] = {}
    for hole, name in enumerate(board.NAMES):
        found[hole] = found[name] = bytes([hole])
    return found


_BYTES = _bytes_of_holes()


def keys_in(value: Any) -> int:
    """How many keys all its objects have."""
    keys = 0
    if type(value) is dict:
        members = value
        keys = len(members)
        for inner in members.values():
            if type(inner) is dict or type(inner) is list:
                keys += keys_in(inner)
    elif type(value) is list:
        items = value
        for inner in items:
            if type(inner) is dict or type(inner) is list:
                keys += keys_in(inner)
    return keys


def plain_routes(moves: list[dict[str, Any]]) -> list[bytes]:
    """Each move's route; but empty if it has more to say, or is not two or more holes."""
    keys: list[str] = []
    kinds: list[object] = []
    return [_route(move.get("route")) if _is_bare(move, keys, kinds) else b"" for move in moves]


def _is_bare(move: dict[str, Any], keys: list[str], kinds: list[object]) -> bool:
    """`keys` and `kinds` are the last move's, since most have the same, and it saves a look-up."""
    at = 0
    for key, value in move.items():
        if at == len(keys) or keys[at] is not key:
            keys[at:], kinds[at:] = [key], [_WHEN_BARE.get(key, _UNKNOWN)]
        if kinds[at] is not _ANYTHING and (type(value) is not kinds[at] or value):
            return False
        at += 1  # noqa: SIM113 (enumerate would make it no C loop)
    return True


def _route(value: object) -> bytes:
    if type(value) is not list or not 2 <= len(value) <= len(_NAMES):
        return b""
    names, route = value, b""
    for name in names:
        hole = _BYTES.get(name) if type(name) is str or type(name) is int else None
        if hole is None:
            return b""
        route += hole
    return route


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
    if numbers is not None and not _are_the_holes(numbers, route):
        return False
    if over is None:
        return True
    hopped = []
    for at in range(0 if is_step else len(route) - 1):
        hopped.append(_NAMES[_HALFWAY[route[at]][route[at + 1]]])
    return bool(over == hopped)


def _are_the_holes(numbers: Any, route: bytes) -> bool:
    if type(numbers) is not list or len(numbers) != len(route):
        return False
    for at in range(len(route)):  # noqa: SIM110
        if numbers[at] != route[at]:
            return False
    return True
