"""The search for the fewest edits that make a line of play legal.

This is a best-first search. A *plan* is a set of edits, and a *trial* is the replay of the line
with a plan. A trial scores the number of moves that it replays, less a cost for each error that
it assumes. Where a trial fails, the search tries editing that move, and every earlier move that
could change a hole involved in the failure, and other orders of the moves around it.
"""

import heapq
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from starnotation.checking.messages import (
    ILLEGIBLE,
    LOOK_ALIKES,
    SWAPPED_ROUNDS,
    WRONG_COLUMNS,
    WRONG_ROUND,
    Moved,
    Names,
    Reordering,
    max_span,
    possible_corrections,
    reordered,
    reorderings,
)
from starnotation.checking.tags import is_one_typo_apart
from starnotation.rules import board
from starnotation.rules.distance import gain
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position

MISSING_MOVE = "a move left out"
MISSING_ROUND = "a round left out"
DUPLICATE_MOVE = "a move written twice"
NO_MOVE = "a sign that stands for no move"
_BLANK = ("?",)  # the names of a missing round's move that is not chosen yet
# Slots order the edits at one index. The moves of a missing round have negative slots.
INSERT_SLOT, REPLACE_SLOT, REORDER_SLOT = 0, 1, 2
# A missing round is one error, but it can explain more than a single move, so it costs more.
_ERRORS_PER_MISSING_ROUND = 1.5
MAX_EDITS = 8
_COST_PER_ERROR = 4
# The work is counted in moves tried. A short line has few plans worth trying, so it gets less.
_MAX_MOVES_TRIED = 400_000
_LEAST_MOVES_TRIED = 60_000
_MAX_MOVES_TRIED_FOR_EACH = 4_000
_MAX_MOVES_TRIED_TO_IMPROVE = 25_000
_MAX_MOVES_BACK = 150
_ORDER_PENALTIES = {
    WRONG_COLUMNS: 0.0,
    WRONG_ROUND: 0.5,
    SWAPPED_ROUNDS: 0.6,
}
_PENALTY_PER_HOLE_PASSED_UP = 0.1


class Edit(NamedTuple):
    """Inserts the move `names` before move `at`, replaces that move, or reorders from it on.

    A lower `penalty` means a likelier edit. A missing round is one edit for each seat, and each is
    blank until the search needs a move there. A move that is `moved` gets no other edit.
    """

    at: int
    slot: int
    kind: str
    names: Names
    penalty: float
    moved: Moved = ()

    @property
    def place(self) -> tuple[int, int]:
        return self.at, self.slot

    @property
    def inserts(self) -> bool:
        return self.slot <= INSERT_SLOT

    @property
    def removes(self) -> bool:
        return self.kind in (DUPLICATE_MOVE, NO_MOVE)

    @property
    def replaces(self) -> bool:
        return self.slot == REPLACE_SLOT


Plan = tuple[Edit, ...]  # in order
ByPlace = dict[tuple[int, int], Edit]
Solution = dict[Edit, list[Edit]]  # each edit in order, with the rivals that fit as well
Goal = Callable[[Position], bool]


class Line(NamedTuple):
    """What is to be repaired. `goal` says whether a final position agrees with the record.

    `other_readings` has, for each route, another way to read what was typed, or no names.
    `signs` are the indexes before which a word stands, perhaps for an illegible move.
    """

    start: Position
    routes: list[Names]
    other_readings: list[Names]
    signs: Collection[int]
    goal: Goal


def fewest_edits(line: Line, max_errors: int, known: list[Edit]) -> Solution | None:
    """Return the likeliest edits that make the line legal, or None if the search fails.

    `known` are the edits that the round numbers call for. They are dropped if they lead nowhere.
    """
    found = _Search(line, _plan(*known)).run(max_errors) if known else None
    if found:
        return found
    found = _Search(line).run(max_errors)
    if found is not None and not 1 < len(found) <= len(line.start.rules.seats):
        return found
    fewer = len(found) - 0.5 if found else max_errors
    return _Search(line, tries_rounds=True).run(fewer) or found


def _plan(*edits: Edit) -> Plan:
    return tuple(sorted(edits))


def _error_count(plan: Plan) -> float:
    rounds = {edit.at for edit in plan if edit.kind == MISSING_ROUND}
    others = [edit for edit in plan if edit.kind != MISSING_ROUND]
    return len(others) + _ERRORS_PER_MISSING_ROUND * len(rounds)


def blank_round(at: int, seats: int) -> list[Edit]:
    return [Edit(at, slot, MISSING_ROUND, _BLANK, 0) for slot in range(-seats, 0)]


def reordering_edit(reordering: Reordering) -> Edit:
    slip, moved = reordering
    return Edit(moved[0][0], REORDER_SLOT, slip, (), _ORDER_PENALTIES[slip], moved)


class Trial(NamedTuple):
    """`before[n]` is the position before move n and any insertions there."""

    plan: Plan
    before: list[Position]
    last_position: Position
    failed_route: Names | None  # None at the end of the line
    is_solved: bool

    @property
    def reached(self) -> int:
        return len(self.before) - 1

    @property
    def blanks(self) -> int:
        return [edit.names for edit in self.plan].count(_BLANK)


class _Search:
    """With `tries_rounds`, it also tries a missing round where no round number calls for one."""

    def __init__(self, line: Line, known: Plan = (), *, tries_rounds: bool = False) -> None:
        self._line, self._routes, self._known = line, line.routes, known
        self._tries_rounds = tries_rounds
        self._seats = len(line.start.rules.seats)
        self._writes_landings = any(len(route) > 2 for route in line.routes)
        self._tried = 0

    def run(self, max_errors: float) -> Solution | None:
        first = self._trial(self._known)
        if first.is_solved:
            return self._likeliest(first.plan)
        limit = min(
            _MAX_MOVES_TRIED, _LEAST_MOVES_TRIED + _MAX_MOVES_TRIED_FOR_EACH * len(self._routes)
        )
        if self._tries_rounds:
            limit //= 2
        best, order, seen = None, count(), set()
        queue = [(0.0, next(order), first)]
        while queue and self._tried < limit:
            _, _, trial = heapq.heappop(queue)
            if _error_count(trial.plan) > max_errors:
                continue
            for plan, at in self._neighbours(trial):
                errors = _error_count(plan)
                if errors > max_errors or plan in seen:
                    continue
                seen.add(plan)
                child = self._trial(plan, trial.before[: at + 1])
                if child.is_solved:
                    best, max_errors = plan, errors - 0.5
                    limit = min(limit, self._tried + _MAX_MOVES_TRIED_TO_IMPROVE)
                elif _makes_progress(child, trial):
                    penalties = sum(edit.penalty for edit in plan)
                    cost = errors * _COST_PER_ERROR + penalties / 4 + child.blanks
                    heapq.heappush(queue, (cost - child.reached, next(order), child))
        return self._likeliest(best) if best else None

    def _likeliest(self, plan: Plan) -> Solution:
        """Replace each edit in turn with the likeliest edit that also solves the line."""
        rivals = {}
        for edit in plan:
            rest = tuple(other for other in plan if other != edit)
            blank = [edit._replace(names=_BLANK, penalty=0)] if edit.kind == MISSING_ROUND else []
            without = self._trial(_plan(*rest, *blank))
            if without.is_solved:
                return self._likeliest(rest)
            fitting = {edit: self._trial(plan)}
            is_certain = edit.moved and edit in self._known
            for changed, at in () if is_certain else self._neighbours(without):
                new = {*changed} - {*rest}
                if len(changed) == len(plan) and len(new) == 1:
                    trial = self._trial(changed, without.before[: at + 1])
                    if trial.is_solved:
                        fitting[new.pop()] = trial
            chosen, *others = _ranked(fitting)
            rivals[chosen] = others
            plan = _plan(*rest, chosen)
        return {edit: [*rivals[edit], *self._shifted_rounds(edit, plan)] for edit in plan}

    def _shifted_rounds(self, edit: Edit, plan: Plan) -> Iterator[Edit]:
        """Yield the edit one round earlier or later if that fits too and no number fixes it."""
        if edit.kind != MISSING_ROUND or not self._tries_rounds:
            return
        for at in (edit.at - self._seats, edit.at + self._seats):
            shifted = [
                one._replace(at=at) if one.at == edit.at and one.kind == MISSING_ROUND else one
                for one in plan
            ]
            if 0 <= at <= len(self._routes) and self._trial(_plan(*shifted)).is_solved:
                yield edit._replace(at=at)

    def _trial(self, plan: Plan, known: Sequence[Position] = ()) -> Trial:
        """Replay the line, going on from the `known` positions before its first moves."""
        *before, position = known or [self._line.start]
        edited = {edit.at for edit in plan}
        routes = reordered(self._routes, _moved_by(plan))
        for index in range(len(before), len(routes) + 1):
            before.append(position)
            written = routes[index : index + 1]
            for names in _played_at(index, plan, written) if index in edited else written:
                self._tried += 1
                after = _after(position, names)
                if not after:
                    return Trial(plan, before, position, names, is_solved=False)
                position = after
        is_solved = self._line.goal(position) and all(edit.names != _BLANK for edit in plan)
        return Trial(plan, before, position, None, is_solved)

    def _neighbours(self, trial: Trial) -> Iterator[tuple[Plan, int]]:
        """Yield the plan with one edit added or changed, and the first index that differs."""
        here, suspects = trial.reached, _suspect_holes(trial)
        planned = {edit.place: edit for edit in trial.plan}
        moved = {index for index, _ in _moved_by(trial.plan)}
        yield from self._reorderings(trial, moved | {e.at for e in trial.plan if e.replaces})
        for index in range(here, max(-1, here - _MAX_MOVES_BACK), -1):
            wanted = None if index == here else suspects
            start = trial.before[index]
            position: Position | None = start
            if (index, -1) in planned:
                position = yield from self._round_edits(planned, index, start, wanted)
            elif self._tries_rounds and not start.place and _error_count(trial.plan) < 3:
                blank = {edit.place: edit for edit in blank_round(index, self._seats)}
                yield from self._round_edits(planned | blank, index, start, suspects)
            added = planned.get((index, INSERT_SLOT))
            if position and (added or index == here):
                yield from _plans_with(planned, self._insertions(index, position), added, wanted)
            if position and added:
                position = _after(position, added.names)
            if position and index < len(self._routes) and index not in moved:
                written = Edit(index, REPLACE_SLOT, "", self._routes[index], 0)
                old = planned.get(written.place, written)
                yield from _plans_with(planned, self._replacements(index, position), old, wanted)

    def _reorderings(self, trial: Trial, fixed: set[int]) -> Iterator[tuple[Plan, int]]:
        """Yield plans that reorder the moves around the failure, except those that are `fixed`."""
        here = trial.reached
        for at in range(max(0, here + 1 - max_span(trial.last_position)), here + 1):
            for one in reorderings(trial.before[at], self._routes, at):
                if one.moved[-1][0] >= here and fixed.isdisjoint(dict(one.moved)):
                    yield _plan(*trial.plan, reordering_edit(one)), at

    def _round_edits(
        self, planned: ByPlace, index: int, start: Position, wanted: set[int] | None
    ) -> Generator[tuple[Plan, int], None, Position | None]:
        """Yield plans that vary each move of a missing round, and return the position after it."""
        position: Position | None = start
        for slot in range(-self._seats, INSERT_SLOT):
            if position:
                moves = (move for move in self._insertions(index, position) if move.names)
                options = (move._replace(slot=slot, kind=MISSING_ROUND) for move in moves)
                yield from _plans_with(planned, options, planned[index, slot], wanted)
                position = _after(position, planned[index, slot].names)
        return position

    def _insertions(self, index: int, position: Position) -> Iterator[Edit]:
        self._tried += 20
        usual = -0.5 if index in self._line.signs else 1.5
        for move in position.legal_moves():
            penalty = usual - gain(move.seat, move.numbers) / 20
            yield Edit(index, INSERT_SLOT, MISSING_MOVE, move.ends, penalty)

    def _replacements(self, index: int, position: Position) -> Iterator[Edit]:
        self._tried += 8
        names = self._routes[index]
        if names == ILLEGIBLE:
            for edit in self._insertions(index, position):
                yield edit._replace(slot=REPLACE_SLOT, kind="an illegible move")
            # Nothing tells what a last move was, and sheets often end with a dash in an empty cell.
            if index and self._routes[index - 1] != ILLEGIBLE:
                is_last = index + 1 == len(self._routes)
                yield Edit(index, REPLACE_SLOT, NO_MOVE, (), 0 if is_last else 2)
            return
        if names in self._routes[max(0, index - self._seats) : index]:
            yield Edit(index, REPLACE_SLOT, DUPLICATE_MOVE, (), 0.0)
        if index and not names:  # as the first word of a remark, such as "pass auf"
            yield Edit(index, REPLACE_SLOT, NO_MOVE, (), 2)
        corrections = [*possible_corrections(position, names)]
        other = self._line.other_readings[index]
        for near in corrections or possible_corrections(position, other):
            penalty = 1 - gain(near.move.seat, near.move.numbers) / 20
            if self._writes_landings and near.names != near.move.route:
                penalty += 1
            is_near = is_one_typo_apart("-".join(names), "-".join(near.names))
            if near.typo == LOOK_ALIKES:
                penalty -= 1
            elif "wrong" in near.typo and not is_near:
                penalty += 0.5
            yield Edit(index, REPLACE_SLOT, near.typo, near.names, penalty)


def _played_at(index: int, plan: Plan, written: list[Names]) -> Iterator[Names]:
    """Yield the routes played at this index."""
    for edit in plan:
        if edit.at == index and edit.inserts:
            yield edit.names
        elif edit.at == index and edit.replaces:
            written = [] if edit.removes else [edit.names]
    yield from written


def _suspect_holes(trial: Trial) -> set[int] | None:
    """Return the holes whose contents make the trial fail, or None if it could be any."""
    position, names = trial.last_position, trial.failed_route
    if position.outcome or not names:
        return None
    if not all(name in board.NUMBERS for name in names):
        return set()
    start, *landings = holes = [board.NUMBERS[name] for name in names]
    if position.cells[start] != position.place + 1:
        return {start}
    taken = {hole for hole in landings if position.cells[hole]}
    if taken or len(landings) == 1:  # with the hops left out, any hole could matter
        return taken or None
    return {hole for leg in pairwise(holes) for hole in board.between(*leg) or ()}


def _moved_by(plan: Plan) -> Moved:
    return tuple(pair for edit in plan for pair in edit.moved)


def _ranked(fitting: dict[Edit, Trial]) -> list[Edit]:
    """Sort rival edits, the likeliest first.

    Other orders have the same moves, so the likeliest is the one in which the players passed up
    the least: a long chain that is open is seldom left for a round.
    """
    indexes = [index for edit in fitting for index, _ in edit.moved]
    offered = {
        edit: sum(map(_best_gain, trial.before[min(indexes) : max(indexes) + 1]))
        for edit, trial in fitting.items()
        if edit.moved
    }
    least = min(offered.values(), default=0)

    def cost(edit: Edit) -> float:
        return edit.penalty + _PENALTY_PER_HOLE_PASSED_UP * (offered.get(edit, least) - least)

    return sorted(fitting, key=cost)


def _best_gain(position: Position) -> int:
    return max((gain(move.seat, move.numbers) for move in position.legal_moves()), default=0)


def _plans_with(
    planned: ByPlace, options: Iterator[Edit], old: Edit | None, wanted: set[int] | None
) -> Iterator[tuple[Plan, int]]:
    """Yield the plan with each option that changes a `wanted` hole. None means any hole."""
    if wanted == set():
        return
    was = _ends(old) if old else set()
    for edit in options:
        if wanted is None or not wanted.isdisjoint(was ^ _ends(edit)):
            yield _plan(*(planned | {edit.place: edit}).values()), edit.at


def _ends(edit: Edit) -> set[int]:
    return {board.NUMBERS.get(name, -1) for name in edit.names[:1] + edit.names[-1:]}


def _after(position: Position, names: Names) -> Position | None:
    if names == _BLANK:
        return position.after_route(b"")
    move = judge(position, names)
    return position.after(move) if isinstance(move, Move) else None


def _makes_progress(child: Trial, parent: Trial) -> bool:
    """Whether the child replays further, fills in a missing round, or plays an inserted move."""
    if child.reached != parent.reached:
        return child.reached > parent.reached
    if child.blanks < parent.blanks and child.failed_route is None:
        return True
    plays_more = child.last_position.played > parent.last_position.played
    return plays_more and child.blanks <= parent.blanks
