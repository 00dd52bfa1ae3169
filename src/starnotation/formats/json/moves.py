"""A move as JSON: its keys, and the loops of reading and writing that visit every move.

A *derived* key, such as `seat` or `over`, follows from the routes and the start. Only what is usual
is read here; the reader does the rest, and words the errors.

Cython compiles this module with `moves.pxd`.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from starnotation.checking.replay import PlayedLine
from starnotation.record.move_data import data_in
from starnotation.record.moves import MARKS, WrittenMove, plain_move
from starnotation.rules.board import NAMES, NUMBERS
from starnotation.rules.kernel import hopped_over
from starnotation.rules.move import ROUTE_CACHE_SIZE, kind_of
from starnotation.rules.position import CELL_SIGNS

NOT_ANNOTATED = '"mark": null, "comments": [], "data": {}, "variations": []'
_NO_ITEMS: tuple[object, ...] = (None, [])


def _names_hopped(route: bytes) -> list[str]:
    return [NAMES[hole] for hole in hopped_over(route)]


def route_json(route: bytes) -> dict[str, Any]:
    """Return the keys that depend only on the route, which must be legal."""
    names, over = [NAMES[hole] for hole in route], _names_hopped(route)
    return {"kind": kind_of(route), "route": names, "numbers": list(route), "over": over}


def cell_texts(line: PlayedLine) -> list[str]:
    """Return the board as text at the start and after each move."""
    return [cells.translate(CELL_SIGNS).decode() for cells in line.cells()]


# Each derived key, with the function that gives its value for every move of a line.
_DERIVED: dict[str, Callable[[PlayedLine], Iterable[object]]] = {
    "round": PlayedLine.rounds,
    "seat": PlayedLine.seats,
    "kind": lambda line: map(kind_of, line.routes),
    "numbers": lambda line: [list(route) for route in line.routes],
    "over": lambda line: [_names_hopped(route) for route in line.routes],
    "cells": lambda line: cell_texts(line)[1:],
}
MOVE_KEYS = {"route", "mark", "comments", "data", "variations", *_DERIVED}


def plain_text(value: object) -> str:
    """Encode our own words and numbers, much more quickly than `json` does a short value."""
    return repr(value).replace("'", '"').replace("None", "null")


@lru_cache(2 * ROUTE_CACHE_SIZE)
def _route_members(route: bytes) -> str:
    return plain_text(route_json(route))[1:-1]


def move_texts(line: PlayedLine, notes: list[str]) -> list[str]:
    """Write each move. `notes` has the text of its members from `mark` on."""
    texts = []
    moves = zip(line.rounds(), line.seats(), line.routes, notes, strict=True)
    for number, seat, route, note in moves:
        texts.append(f'{{"round": {number}, "seat": "{seat}", {_route_members(route)}, {note}}}')
    return texts


def usual_move(value: dict[str, Any]) -> WrittenMove | None:
    """Return the move if it has no variation, and nothing in it needs tidying or is wrong."""
    route = value.get("route")
    if type(route) is not list or len(route) == 1:
        return None
    if value.get("variations") not in _NO_ITEMS:
        return None
    holes = []
    for hole in route:
        number = NUMBERS.get(hole) if type(hole) is str else hole
        if type(number) is not int or not 0 <= number < len(NAMES):
            return None
        holes.append(number)
    move = plain_move(bytes(holes))
    move.mark = value.get("mark")
    if move.mark is not None and move.mark not in MARKS:
        return None
    comments = value.get("comments")
    if comments not in _NO_ITEMS:
        if not _are_tidy(comments):
            return None
        move._comments = comments
    data = value.get("data")
    if data is None or data == (data_in(comments) if comments else {}):
        return move
    return None


def _are_tidy(comments: object) -> bool:
    if type(comments) is not list:
        return False
    for comment in comments:
        if type(comment) is not str or not comment.isprintable() or comment != comment.strip():
            return False
    return True


def differences(values: list[dict[str, Any]], line: PlayedLine) -> list[tuple[int, str, object]]:
    """Return the index, key and true value wherever a move's derived key is not what we write."""
    assert len(values) >= len(line.routes)  # compiled code does not check indexes
    found = []
    for key in _DERIVED.keys() & set().union(*values):
        for index, actual in enumerate(_DERIVED[key](line)):
            value = values[index]
            claim = value.get(key)
            if claim is not None and (claim != actual or claim is True):  # True equals 1
                found.append((index, key, actual))
    return sorted(found)


def keys_in(value: object) -> int:
    """Count the keys of every object in a decoded value."""
    keys = 0
    if type(value) is dict:
        for member in value.values():
            keys += 1 + keys_in(member)
    elif type(value) is list:
        for item in value:
            keys += keys_in(item)
    return keys


def object_extents(text: str) -> list[tuple[int, int]]:
    """Return the start and end of every object in valid JSON, in the order in which they close."""
    extents, opened = [], []
    is_in_string = is_escaped = False
    for offset, character in enumerate(text):
        if is_escaped:
            is_escaped = False
        elif character == "\\":
            is_escaped = True
        elif character == '"':
            is_in_string = not is_in_string
        elif is_in_string:
            continue
        elif character == "{":
            opened.append(offset)
        elif character == "}":
            extents.append((opened.pop(), offset + 1))
    return extents
