"""The loops of the JSON readers and writer that run once for each move.

Cython compiles them with `fast_moves.pxd`.
"""

from collections.abc import Sequence
from typing import Any

from starnotation.rules import board

_ANYTHING, _UNKNOWN = object(), object()
# In a move without annotations, each key holds anything, or an empty value of the given type.
_PLAIN_TYPES: dict[str, object] = {
    **dict.fromkeys(("round", "seat", "kind", "route", "numbers", "over", "cells"), _ANYTHING),
    "mark": type(None),
    "comments": list,
    "data": dict,
    "variations": list,
}
MOVE_KEYS = tuple(_PLAIN_TYPES)
_NAMES = board.NAMES
_NEIGHBOURS = board.NEIGHBOURS
_HALFWAY = board.HALFWAY
_QUOTED_NAMES = tuple(map('"{}"'.format, board.NAMES))
_NUMBER_TEXTS = tuple(map(str, board.HOLES))


def _bytes_of_holes() -> dict[int | str, bytes]:
    """Map each hole's number and name to its byte in a route."""
    found: dict[int | str, bytes] = {}
    for hole, name in enumerate(board.NAMES):
        found[hole] = found[name] = bytes([hole])
    return found


_BYTES = _bytes_of_holes()


def route_keys(route: bytes) -> str:
    """Write the keys of a move that depend only on its route, which must be legal."""
    is_step = len(route) == 2 and route[1] in _NEIGHBOURS[route[0]]
    kind = "step" if is_step else "hop" if route else "pass"
    names, numbers, over = [], [], []
    for at in range(len(route)):
        names.append(_QUOTED_NAMES[route[at]])
        numbers.append(_NUMBER_TEXTS[route[at]])
        if at and not is_step:
            over.append(_QUOTED_NAMES[_HALFWAY[route[at - 1]][route[at]]])
    return (
        f'"kind": "{kind}", "route": [{", ".join(names)}], '
        f'"numbers": [{", ".join(numbers)}], "over": [{", ".join(over)}], '
    )


def holes_text(cells: bytes, seats: tuple[str, ...]) -> str:
    """Write the object that lists each seat's holes."""
    members = []
    for place, seat in enumerate(seats):
        names = []
        for hole in range(len(cells)):
            if cells[hole] == place + 1:
                names.append(_QUOTED_NAMES[hole])
        members.append(f'"{seat}": [{", ".join(names)}]')
    return "{" + ", ".join(members) + "}"


def routes_and_annotated(moves: list[Any]) -> tuple[list[bytes], list[int]]:
    """Return the routes of the fast reader's moves, and the indexes of those with annotations."""
    routes, annotated = [], []
    for index, move in enumerate(moves):
        numbers = move.numbers
        if len(numbers) == 1:
            raise ValueError("a route has no holes, or at least two")
        routes.append(bytes(numbers))
        if move.mark or move.comments or move.variations:
            annotated.append(index)
    return routes, annotated


def count_keys(value: Any) -> int:
    """Count the keys of all the objects in a decoded value."""
    keys = 0
    if type(value) is dict:
        members = value
        keys = len(members)
        for inner in members.values():
            if type(inner) is dict or type(inner) is list:
                keys += count_keys(inner)
    elif type(value) is list:
        items = value
        for inner in items:
            if type(inner) is dict or type(inner) is list:
                keys += count_keys(inner)
    return keys


def plain_routes(moves: list[dict[str, Any]]) -> list[bytes]:
    """Return each move's route, or b"" if the move is annotated or lacks two valid holes."""
    keys: list[str] = []
    kinds: list[object] = []
    return [_route(move.get("route")) if _is_plain(move, keys, kinds) else b"" for move in moves]


def _is_plain(move: dict[str, Any], keys: list[str], kinds: list[object]) -> bool:
    """`keys` and `kinds` cache the previous move's keys, since most moves have the same ones."""
    at = 0
    for key, value in move.items():
        if at == len(keys) or keys[at] is not key:
            keys[at:], kinds[at:] = [key], [_PLAIN_TYPES.get(key, _UNKNOWN)]
        if kinds[at] is not _ANYTHING and (type(value) is not kinds[at] or value):
            return False
        at += 1  # noqa: SIM113 (with enumerate, Cython would not make a C loop)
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


def unconfirmed_moves(
    moves: list[dict[str, Any]], routes: list[bytes], seats: Sequence[str], played: int
) -> list[int]:
    """Return the indexes of the moves whose derived keys this quick test cannot confirm."""
    unconfirmed = []
    for index, (move, route) in enumerate(zip(moves, routes, strict=False)):
        turn = played + index
        if not _keys_match(move, route, turn // len(seats) + 1, seats[turn % len(seats)]):
            unconfirmed.append(index)
    return unconfirmed


def _keys_match(move: dict[str, Any], route: bytes, number: object, seat: object) -> bool:
    if move.get("round", number) != number or move.get("seat", seat) != seat:
        return False
    if len(route) < 2 or "cells" in move:
        return False
    is_step = len(route) == 2 and route[1] in _NEIGHBOURS[route[0]]
    kind, numbers, over = move.get("kind"), move.get("numbers"), move.get("over")
    if kind is not None and kind != ("step" if is_step else "hop"):
        return False
    if numbers is not None and not _numbers_match(numbers, route):
        return False
    if over is None:
        return True
    hopped = []
    for at in range(0 if is_step else len(route) - 1):
        hopped.append(_NAMES[_HALFWAY[route[at]][route[at + 1]]])
    return bool(over == hopped)


def _numbers_match(numbers: Any, route: bytes) -> bool:
    if type(numbers) is not list or len(numbers) != len(route):
        return False
    for at in range(len(route)):  # noqa: SIM110
        if numbers[at] != route[at]:
            return False
    return True
