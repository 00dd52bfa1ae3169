"""Find the legal moves that are one typo away from a written move."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from starnotation.checking.move_order import Names, max_span, reordered, reorderings
from starnotation.notation.errors import holes_like
from starnotation.rules import board
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position

# Stands for a hole whose name could not be read at all.
UNREADABLE_HOLE = "z0"
ILLEGIBLE = (UNREADABLE_HOLE, UNREADABLE_HOLE)
LOOK_ALIKES = "look-alike characters"
# A correction is suggested only if this many of the later moves replay after it, or all of them.
_MIN_LATER_MOVES = 12


class Correction(NamedTuple):
    """`typo` describes the mistake, and `names` is the written move with it corrected."""

    typo: str
    names: Names
    move: Move


def possible_corrections(position: Position, names: Names) -> Iterator[Correction]:
    """Yield the corrections that give a legal move, one for each start and destination."""
    seen = set()
    for typo, corrected in _candidates(position, names) if len(names) > 1 else ():
        if (ends := (corrected[0], corrected[-1])) not in seen and corrected != names:
            move = judge(position, corrected)
            if isinstance(move, Move):
                seen.add(ends)
                yield Correction(typo, corrected, move)


def _candidates(position: Position, names: Names) -> Iterator[tuple[str, Names]]:
    if meant := holes_like(names):
        yield LOOK_ALIKES, meant
    own = position.pieces(position.place)
    start, end = board.NUMBERS.get(names[0]), board.NUMBERS.get(names[-1])
    if start in own:
        for hole, route in position.routes_from(start).items():
            name = board.NAMES[hole]
            if hole == end and len(names) > 2:
                yield from _corrected_landings(names, tuple(board.NAMES[one] for one in route))
            elif typo := _typo_between(names[-1], name):
                yield typo, (*names[:-1], name)
            if len(route) > 2:
                yield "a dropped landing", (*names, name)
    for hole in own:
        if typo := _typo_between(names[0], board.NAMES[hole]):
            yield typo, (board.NAMES[hole], *names[1:])
        if start is not None and not position.cells[start] and board.between(hole, start):
            yield "a dropped start", (board.NAMES[hole], *names)
    if end in own:
        yield "a reversed move", names[::-1]


def _corrected_landings(names: Names, canonical: Names) -> Iterator[tuple[str, Names]]:
    differing = [pair for pair in zip(names, canonical, strict=False) if pair[0] != pair[1]]
    if len(names) < len(canonical):
        yield "a dropped landing", canonical
    else:
        typo = _typo_between(*differing[0]) if len(differing) == 1 else None
        yield typo or "a wrong landing", canonical


def _typo_between(typed: str, meant: str) -> str | None:
    if typed == UNREADABLE_HOLE:
        return "a hole that cannot be read"
    if typed[0] == meant[0]:
        return "a wrong rank"
    return "a wrong file letter" if typed[1:] == meant[1:] else None


def likely_move(
    position_at: Callable[[int], Position], routes: Sequence[Names], index: int
) -> Move | None:
    """Return the correction of move `index` after which the most moves replay, if one clearly wins.

    Returns None if another order of the moves does as well, since the order may be the mistake.
    """
    position, later = position_at(index), routes[index + 1 :]
    ranked = [
        (_legal_count(position.after(correction.move), later), correction.move)
        for correction in possible_corrections(position, routes[index])
    ]
    ranked.sort(key=lambda pair: -pair[0])
    if not ranked or ranked[0][0] < min(len(later), _MIN_LATER_MOVES):
        return None
    rivals = [count for count, _ in ranked[1:]]
    for at in range(max(0, index + 1 - max_span(position)), index + 1):
        start = position_at(at)
        for _, moved in reorderings(start, routes, at):
            rivals.append(at + _legal_count(start, reordered(routes, moved)[at:]) - index - 1)
    return None if max(rivals, default=-1) >= ranked[0][0] else ranked[0][1]


def _legal_count(position: Position, routes: Sequence[Names]) -> int:
    for count, route in enumerate(routes):
        if not isinstance(move := judge(position, route), Move):
            return count
        position = position.after(move)
    return len(routes)
