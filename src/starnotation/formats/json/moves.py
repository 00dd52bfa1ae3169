"""A move as JSON: its keys, and the steps of reading and writing that are taken for every move.

A *derived* key, such as `seat` or `over`, follows from the routes and the start. Only what is usual
is read here; the reader does the rest, and words the errors.

Cython compiles this module with `moves.pxd`.
"""

from typing import Any

from starnotation.checking.replay import PlayedLine
from starnotation.record.move_data import data_in
from starnotation.record.moves import MARKS, WrittenMove, plain_move
from starnotation.rules.board import HALFWAY, HOLES, NAMES, NEIGHBOURS
from starnotation.rules.move import ROUTE_CACHE_SIZE
from starnotation.rules.position import CELL_SIGNS

_DERIVED_KEYS = ("kind", "numbers", "over", "round", "seat", "cells")
MOVE_KEYS = {"route", "mark", "comments", "data", "variations", *_DERIVED_KEYS}
NOT_ANNOTATED = '"mark": null, "comments": [], "data": {}, "variations": []'
_ROUTE_MEMBERS: dict[bytes, str] = {}  # a cache, and quicker than `lru_cache` when compiled
_HOLE_NUMBERS: dict[str | int, int] = dict(zip([*NAMES, *HOLES], [*HOLES, *HOLES], strict=True))


def _kind(route: bytes) -> str:
    if len(route) < 2:
        return "pass"
    return "step" if route[1] in NEIGHBOURS[route[0]] else "hop"


def _hopped_over(route: bytes, kind: str) -> list[str]:
    legs = len(route) - 1 if kind == "hop" else 0
    return [NAMES[HALFWAY[route[leg]][route[leg + 1]]] for leg in range(legs)]


def route_json(route: bytes) -> dict[str, Any]:
    """Return the keys that depend only on the route, which must be legal."""
    kind = _kind(route)
    names = [NAMES[hole] for hole in route]
    return {"kind": kind, "route": names, "numbers": list(route), "over": _hopped_over(route, kind)}


def cell_texts(line: PlayedLine) -> list[str]:
    """Return the board as text at the start and after each move."""
    return [cells.translate(CELL_SIGNS).decode() for cells in line.cells()]


def plain_text(value: object) -> str:
    """Encode our own words and numbers, much more quickly than `json` does a short value."""
    return repr(value).replace("'", '"').replace("None", "null")


def _route_members(route: bytes) -> str:
    text = _ROUTE_MEMBERS.get(route)
    if text is None:
        if len(_ROUTE_MEMBERS) > 2 * ROUTE_CACHE_SIZE:
            _ROUTE_MEMBERS.clear()
        text = _ROUTE_MEMBERS[route] = plain_text(route_json(route))[1:-1]
    return text


def move_texts(line: PlayedLine, endings: list[str]) -> list[str]:
    """Write each move. `endings` has the text of its members from `mark` on."""
    texts = []
    moves = zip(line.rounds(), line.seats(), line.routes, endings, strict=True)
    for number, seat, route, ending in moves:
        texts.append(f'{{"round": {number}, "seat": "{seat}", {_route_members(route)}, {ending}}}')
    return texts


def usual_move(value: dict[str, Any]) -> WrittenMove | None:
    """Return the move if it has no variation, and nothing in it needs tidying or is wrong."""
    route = value.get("route")
    if type(route) is not list or len(route) == 1:
        return None
    if not MOVE_KEYS.issuperset(value) or value.get("variations") not in (None, []):
        return None
    holes = bytearray()
    for hole in route:
        number = _HOLE_NUMBERS.get(hole) if type(hole) in (str, int) else None
        if number is None:
            return None
        holes.append(number)
    move = plain_move(bytes(holes))
    move.mark = value.get("mark")
    if move.mark is not None and move.mark not in MARKS:
        return None
    comments, data = value.get("comments"), {}
    if comments not in (None, []):
        if type(comments) is not list or not all(map(_is_tidy, comments)):
            return None
        move.comments, data = comments, data_in(comments)
    return move if value.get("data") in (None, data) else None


def _is_tidy(comment: object) -> bool:
    return type(comment) is str and comment.isprintable() and comment == comment.strip()


def differences(values: list[dict[str, Any]], line: PlayedLine) -> list[tuple[int, str, object]]:
    """Return the index, key and true value wherever a move's derived key is not what we write."""
    found: list[tuple[int, str, object]] = []
    rounds, seats = line.rounds(), line.seats()
    boards: list[str] = []
    for index, (value, route) in enumerate(zip(values, line.routes, strict=False)):
        if "cells" in value and not boards:
            boards = cell_texts(line)
        kind = _kind(route)
        over = _hopped_over(route, kind)
        cells = boards[index + 1] if boards else None
        derived = kind, list(route), over, rounds[index], seats[index], cells
        for place in range(len(derived)):
            claim = value.get(_DERIVED_KEYS[place])
            if claim is not None and (claim != derived[place] or claim is True):  # True equals 1
                found.append((index, _DERIVED_KEYS[place], derived[place]))
    return found
