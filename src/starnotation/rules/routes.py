"""Where one piece can go, and by which canonical route.

`cells` is a board: a byte for each hole, 0 where it is empty. `lock` is the set of holes that
the moving piece may not leave once it is in them.
"""

from collections.abc import Sequence

from starnotation.rules.board import NEIGHBOURS, RAYS, SHORT_HOPS

Route = tuple[int, ...]


def hop_landings(cells: Sequence[int], hole: int, long_jumps: bool) -> list[int]:
    """The holes one hop away, lowest first. The moving piece must be off `cells` already."""
    if not long_jumps:
        return [landing for over, landing in SHORT_HOPS[hole] if cells[over] and not cells[landing]]
    landings = []
    for ray in RAYS[hole]:
        for gap, pivot in enumerate(ray):
            if cells[pivot]:
                beyond = ray[gap + 1 : 2 * gap + 2]
                if len(beyond) > gap and not any(cells[other] for other in beyond):
                    landings.append(beyond[-1])
                break
    return sorted(landings)


def chains(
    cells: Sequence[int], start: int, lock: frozenset[int], long_jumps: bool, until: int = -1
) -> dict[int, Route]:
    """The canonical chain to each hole that hops can reach; the search may stop at `until`.

    Breadth first with the lowest landing first, so the first chain to reach a hole has the
    fewest hops and, among those, the lowest numbers.
    """
    lifted = bytearray(cells)
    lifted[start] = 0
    found: dict[int, Route] = {start: (start,)}
    queue = [start]
    for hole in queue:
        locked = hole in lock
        for landing in hop_landings(lifted, hole, long_jumps):
            if landing not in found and (not locked or landing in lock):
                found[landing] = (*found[hole], landing)
                queue.append(landing)
        if until in found:
            break
    del found[start]
    return found


def routes(
    cells: Sequence[int], start: int, lock: frozenset[int], long_jumps: bool
) -> dict[int, Route]:
    """The canonical route to each destination of the piece on `start`, steps and chains alike."""
    found = chains(cells, start, lock, long_jumps)
    for neighbour in NEIGHBOURS[start]:
        if not cells[neighbour] and (start not in lock or neighbour in lock):
            found[neighbour] = (start, neighbour)
    return found


def destinations(
    cells: Sequence[int], start: int, lock: frozenset[int], long_jumps: bool
) -> list[int]:
    """The keys of `routes`, at a third of the cost: a search needs no more."""
    if long_jumps:
        return list(routes(cells, start, lock, long_jumps))
    # A chain of short hops can never go over its own start, so the piece need not be lifted.
    found = [start]
    for hole in found:
        for over, landing in SHORT_HOPS[hole]:
            if cells[over] and not cells[landing] and landing not in found:  # noqa: SIM102
                if hole not in lock or landing in lock:
                    found.append(landing)
    for neighbour in NEIGHBOURS[start]:
        if not cells[neighbour] and (start not in lock or neighbour in lock):
            found.append(neighbour)
    del found[0]
    return found
