"""Word the problems with a move, and find the move that was likely meant.

A *correction* is a legal move that is one typo away from a written one. A *reordering* is another
order in which a few written moves may have been played. `repair` searches with both.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from starnotation.checking.replay import Flaw, PlayedLine
from starnotation.notation.errors import holes_like
from starnotation.problems.problem import MOVE_ERRORS, Problem
from starnotation.problems.wording import counted
from starnotation.rules import board
from starnotation.rules.legality import Fault, illegal_move, judge
from starnotation.rules.move import Move, route_named, route_text
from starnotation.rules.position import Position, round_label

Names = tuple[str, ...]
WRONG_COLUMNS = "moves in the wrong columns"
WRONG_ROUND = "a move written a round early or late"
SWAPPED_ROUNDS = "two rounds in the wrong order"

# For each index that gets another move, the index at which that move was written.
Moved = tuple[tuple[int, int], ...]


class Reordering(NamedTuple):
    slip: str
    moved: Moved


def reordered(routes: Sequence[Names], moved: Moved) -> list[Names]:
    result = list(routes)
    for index, written_at in moved:
        result[index] = routes[written_at]
    return result


def max_span(position: Position) -> int:
    """Return how many moves a reordering can span. A wrong order fails within that many moves."""
    return 2 * len(position.rules.seats)


def reorderings(position: Position, routes: Sequence[Names], at: int) -> Iterator[Reordering]:
    """Yield each reordering whose first change is to move `at`, which is made in this position."""
    seats = len(position.rules.seats)
    moved = _in_turn_order(position, routes[at : at + seats], at)
    if moved:
        yield Reordering(WRONG_COLUMNS, moved)
    if at + seats < len(routes):
        yield Reordering(WRONG_ROUND, _exchanged(at, 1, seats))
    if not position.place and at + 2 * seats <= len(routes):
        yield swapped_rounds(at, seats)


def swapped_rounds(at: int, seats: int) -> Reordering:
    return Reordering(SWAPPED_ROUNDS, _exchanged(at, seats, seats))


def _exchanged(at: int, count: int, distance: int) -> Moved:
    pairs = [(index, index + distance) for index in range(at, at + count)]
    return (*pairs, *((later, index) for index, later in pairs))


def _in_turn_order(position: Position, routes: Sequence[Names], at: int) -> Moved:
    """Put the shortest possible run of moves in turn order, by the owner of each moved piece.

    Returns () if there is no such run, or if the first move is already in its place.
    """
    seats, turns = len(position.rules.seats), []
    for route in routes:
        cell = position.cells[board.NUMBERS[route[0]]] if route and route[0] in board.NUMBERS else 0
        turns.append((cell - 1 - position.place) % seats if cell else None)
        # One move with no owner, such as a pass, takes the turn that is left over.
        free = {*range(len(turns))} - {*turns}
        if len(free) == turns.count(None) <= 1 and len(turns) > 1:
            filled = [min(free) if turn is None else turn for turn in turns]
            moved = [(at + turn, at + index) for index, turn in enumerate(filled) if turn != index]
            return tuple(sorted(moved)) if filled[0] else ()
    return ()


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
        ends = (corrected[0], corrected[-1])
        if ends not in seen and corrected != names:
            move = judge(position, corrected)
            if isinstance(move, Move):
                seen.add(ends)
                yield Correction(typo, corrected, move)


def _candidates(position: Position, names: Names) -> Iterator[tuple[str, Names]]:
    meant = holes_like(names)
    if meant:
        yield LOOK_ALIKES, meant
    own = position.pieces(position.place)
    start, end = board.NUMBERS.get(names[0]), board.NUMBERS.get(names[-1])
    if start in own:
        for hole, route in position.routes_from(start).items():
            name = board.NAMES[hole]
            typo = _typo_between(names[-1], name)
            if hole == end and len(names) > 2:
                yield from _corrected_landings(names, tuple(board.NAMES[one] for one in route))
            elif typo:
                yield typo, (*names[:-1], name)
            if len(route) > 2:
                yield "a dropped landing", (*names, name)
    for hole in own:
        typo = _typo_between(names[0], board.NAMES[hole])
        if typo:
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
    return position.after_legal(map(route_named, routes)).played - position.played


def problem_of(flaw: Flaw) -> Problem:
    code, line, index = flaw.code, flaw.line, flaw.index
    position = line.position(index)
    written = line.written[index]
    if code in MOVE_ERRORS:
        return _illegal(line, index, position)
    if code == "round-number":
        message = f"this is round {position.round}, not round {written.round}"
        number = round_label(position)
        return Problem(code, message, written.round_span, number, position=position)
    given, route = written.holes, line.routes[index]
    hops = len(route) - 1
    if code == "route-omitted":
        message = f"{route_text(given)} takes {hops} hops; its landings are left out"
    else:
        is_shorter = len(route) < len(given)
        why = (
            f"takes only {counted(hops, 'hop')}" if is_shorter else "lands on lower-numbered holes"
        )
        message = f"{route_text(given)} is legal, but the canonical route {why}"
    return Problem(
        code, message, written.span, route_text(route), position=position, holes=tuple(route)
    )


def _illegal(line: PlayedLine, index: int, position: Position) -> Problem:
    routes = [move.route for move in line.written]
    names = routes[index]
    fault = judge(position, names)
    assert isinstance(fault, Fault)
    problem = illegal_move(position, names, fault, line.written[index].span)
    likely = likely_move(line.position, routes, index)
    return replace(problem, suggestion=str(likely)) if likely else problem
