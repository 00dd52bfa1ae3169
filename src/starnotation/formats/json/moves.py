"""A move as JSON: its keys, and the steps of reading and writing that are taken for every move.

A *derived* key, such as `seat` or `over`, follows from the routes and the start. Only what is usual
is read here; the reader does the rest, and words the errors.

Cython compiles this module with `moves.pxd`.
"""

from functools import lru_cache
from typing import Any

from starnotation.checking.replay import PlayedLine
from starnotation.record.moves import WrittenMove, plain_move
from starnotation.rules.board import HALFWAY, NAMES, NEIGHBOURS, NUMBERS
from starnotation.rules.move import ROUTE_CACHE_SIZE
from starnotation.rules.position import CELL_SIGNS

_PLAIN_KEYS = {"route", "round", "seat", "kind", "numbers", "over", "cells"}
_NO_ANNOTATIONS: dict[str, Any] = {"mark": None, "comments": [], "data": {}, "variations": []}
MOVE_KEYS = {*_PLAIN_KEYS, *_NO_ANNOTATIONS}


def route_json(route: bytes) -> dict[str, Any]:
    """Return the keys that depend only on the route, which must be legal."""
    kind = "pass"
    over = []
    if len(route) > 1:
        kind = "step" if route[1] in NEIGHBOURS[route[0]] else "hop"
    if kind == "hop":
        for leg in range(len(route) - 1):
            over.append(NAMES[HALFWAY[route[leg]][route[leg + 1]]])
    names = [NAMES[hole] for hole in route]
    return {"kind": kind, "route": names, "numbers": list(route), "over": over}


def cell_texts(line: PlayedLine) -> list[str]:
    """Return the board as text at the start and after each move."""
    return [cells.translate(CELL_SIGNS).decode() for cells in line.cells()]


def plain_text(value: object) -> str:
    """Encode our own words and numbers, much more quickly than `json` does a short value."""
    return repr(value).replace("'", '"').replace("None", "null")


NOT_ANNOTATED = plain_text(_NO_ANNOTATIONS)[1:-1]


@lru_cache(maxsize=2 * ROUTE_CACHE_SIZE)
def _route_members(route: bytes) -> str:
    return plain_text(route_json(route))[1:-1]


def move_texts(line: PlayedLine, endings: list[str]) -> list[str]:
    """Write each move. `endings` has the text of its members from `mark` on."""
    texts = []
    moves = zip(line.rounds(), line.seats(), line.routes, endings, strict=True)
    for number, seat, route, ending in moves:
        texts.append(f'{{"round": {number}, "seat": "{seat}", {_route_members(route)}, {ending}}}')
    return texts


def usual_move(value: dict[str, Any]) -> WrittenMove | None:
    """Return the move without annotations, if its route is of names in the written form."""
    route = value.get("route")
    if type(route) is not list or len(route) == 1:
        return None
    holes = bytearray()
    for name in route:
        if type(name) is not str or name not in NUMBERS:
            return None
        holes.append(NUMBERS[name])
    return plain_move(bytes(holes))


def has_more_keys(value: dict[str, Any]) -> bool:
    """Whether a move has annotations, or keys that are unknown."""
    for key, member in value.items():
        if key not in _PLAIN_KEYS and member is not None and member != _NO_ANNOTATIONS.get(key):
            return True
    return False


def differences(values: list[dict[str, Any]], line: PlayedLine) -> list[tuple[int, str, object]]:
    """Return the index, key and true value wherever a move's derived key is not what we write."""
    found = []
    rounds, seats = line.rounds(), line.seats()
    boards: list[str] = []
    for index, (value, route) in enumerate(zip(values, line.routes, strict=False)):
        derived = route_json(route)
        del derived["route"]
        derived["round"] = rounds[index]
        derived["seat"] = seats[index]
        if "cells" in value:
            boards = boards or cell_texts(line)
            derived["cells"] = boards[index + 1]
        for key, actual in derived.items():
            claim = value.get(key)
            if claim is not None and (claim != actual or claim is True):  # True equals round 1
                found.append((index, key, actual))
    return found
