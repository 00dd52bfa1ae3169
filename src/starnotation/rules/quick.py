"""A table-driven replay for the fast path: it says only that canonical routes are all legal.

The tables hold geometry, which is true on every board. Whatever they cannot settle goes to the
one search in `routes`, and any doubt ends the replay, so that the full check can say why.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import cycle, pairwise
from operator import getitem

from starnotation.rules import board
from starnotation.rules.board import SHORT_HOPS
from starnotation.rules.outcome import outcome_of
from starnotation.rules.position import Position
from starnotation.rules.routes import Route, chains
from starnotation.rules.ruleset import Rules

Hop = tuple[int, int]  # the hole hopped over, and the landing
# A hop off a route by which a better one might go on, and the hops that it would have left.
Shortcut = tuple[int, int, int]
# A route, its hops and its shortcuts. With no hops listed, the search must decide.
Chain = tuple[Route, Sequence[Hop], Sequence[Shortcut]]
# The mover's sign on the board, start, destination, a hole that must hold a piece, the chain if
# there is more to check, and the target that the destination is in, if any.
Shape = tuple[int, int, int, int, Chain | None, tuple[int, ...]]

# Past these, a shape is worked out each time, so that memory stays bounded.
_MOST_SHAPES = 8_000
_MOST_HOPS_KEPT = 4
_HOPS = {(hole, hop[1]): hop for hole in board.HOLES for hop in SHORT_HOPS[hole]}


class _Shapes(dict[str, Shape]):
    """For one seat, the shape of each route by its text. Raises `KeyError` for one never legal."""

    def __init__(self, rules: Rules, place: int) -> None:
        self._mover, self._lock = place + 1, rules.locks[place]
        self._is_short = rules.jumps == "short"
        # Outermost hole first, as that is the last to be filled.
        centre = len(board.HOLES) // 2
        targets = [tuple(sorted(t, key=lambda h: board.distance(h, centre))) for t in rules.targets]
        self._targets = {hole: target for target in targets for hole in target}

    def __missing__(self, text: str) -> Shape:
        route = tuple(map(board.NUMBERS.__getitem__, text.split("-")))
        start, end, lock = route[0], route[-1], self._lock
        inside = len(lock.intersection(route))
        if (inside and not lock.issuperset(route[-inside:])) or len(set(route)) < len(route):
            raise KeyError(text)
        pivot = start
        chain: Chain | None = None
        if len(route) == 2 and (start, end) in _HOPS:
            pivot = _HOPS[start, end][0]
        elif len(route) != 2 or end not in board.NEIGHBOURS[start]:
            hops = tuple(map(_HOPS.__getitem__, pairwise(route))) if self._is_short else ()
            chain = route, hops, _shortcuts(route) if hops else ()
        shape = self._mover, start, end, pivot, chain, self._targets.get(end, ())
        if len(route) <= _MOST_HOPS_KEPT + 1 and len(self) < _MOST_SHAPES:
            self[text] = shape
        return shape


def _shortcuts(route: Route) -> list[Shortcut]:
    """Wherever, on some board, a shorter route or a lower one as short could branch off."""
    away, left = _least_hops_to(route[-1]), len(route) - 1
    found, before = [], -1
    for here, taken in pairwise(route):
        left -= 1
        for over, landing in SHORT_HOPS[here]:
            if away[landing] <= left and before != landing != taken:
                spare = left - (landing > taken)
                if away[landing] <= spare:
                    found.append((over, landing, spare))
        before = here
    return found


@cache
def _least_hops_to(end: int) -> tuple[int, ...]:
    return tuple(board.distance(hole, end) // 2 for hole in board.HOLES)


def _may_reach(cells: list[int], hole: int, end: int, hops: int) -> bool:
    """False only if that many hops surely do not lead from `hole` to `end`."""
    if hole == end or hops > _MOST_HOPS_KEPT:
        return True
    away = _least_hops_to(end)
    for over, landing in SHORT_HOPS[hole]:
        is_open = cells[over] and not cells[landing] and away[landing] < hops
        if is_open and _may_reach(cells, landing, end, hops - 1):
            return True
    return False


@lru_cache(maxsize=8)
def _tables(rules: Rules) -> list[_Shapes]:
    return [_Shapes(rules, place) for place in range(len(rules.seats))]


def quick_replay(start: Position, routes: Sequence[str]) -> Position | None:
    """The final position, if every route is legal and canonical and none follows the end."""
    rules, cells, played = start.rules, list(start.cells), start.played + len(routes)
    if rules.move_limit is not None and played > rules.move_limit:
        return None
    tables = _tables(rules)
    shapes = map(getitem, cycle(tables[start.place :] + tables[: start.place]), routes)
    try:
        return Position(rules, bytes(cells), played) if _play(rules, cells, shapes) else None
    except KeyError:
        return None


def _play(rules: Rules, cells: list[int], shapes: Iterator[Shape]) -> bool:
    for mover, here, end, pivot, chain, target in shapes:
        if cells[here] != mover or cells[end] or not cells[pivot]:
            return False
        if chain:
            route, hops, shortcuts = chain
            for over, landing in hops:
                if cells[landing] or not cells[over]:
                    return False
            in_doubt = not hops
            for over, landing, spare in shortcuts:
                if cells[over] and not cells[landing] and _may_reach(cells, landing, end, spare):
                    in_doubt = True
            if in_doubt:
                found = chains(cells, here, rules.locks[mover - 1], rules.jumps == "long", end)
                if found.get(end) != route:
                    return False
        cells[here] = 0
        cells[end] = mover
        if target:
            for hole in target:
                if not cells[hole]:
                    break
            else:
                if outcome_of(rules, cells, 0):
                    return next(shapes, None) is None
    return True
