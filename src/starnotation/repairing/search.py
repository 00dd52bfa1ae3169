"""The search for the fewest edits that make a line of play legal.

This is a best-first search. A trial scores the number of moves that it replays, less a cost for
each edit. Where a trial fails, the search tries editing that move, and every earlier move that
could change a hole involved in the failure, and other orders of the moves around it.
"""

import heapq
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from starnotation.checking import messages as move_order
from starnotation.checking.messages import (
    ILLEGIBLE,
    LOOK_ALIKES,
    Moved,
    Names,
    possible_corrections,
)
from starnotation.checking.tags import is_one_typo_apart
from starnotation.rules import board
from starnotation.rules.distance import gain
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position

MISSING_MOVE, DUPLICATE_MOVE, MISSING_ROUND = (
    "a move left out",
    "a move written twice",
    "a round left out",
)
ILLEGIBLE_MOVE, NO_MOVE = "an illegible move", "a sign that stands for no move"
# Slots order the edits at one index. The moves of a missing round have negative slots.
INSERT_SLOT, REPLACE_SLOT, REORDER_SLOT = 0, 1, 2
# A missing round is one error, but it can explain more than a single move, so it costs more.
_ERRORS_PER_MISSING_ROUND = 1.5
MAX_EDITS = 8
_COST_PER_ERROR = 4
_MAX_MOVES_TRIED = 400_000
_MAX_MOVES_TRIED_TO_IMPROVE = 25_000
_MAX_MOVES_BACK = 150
_ORDER_PENALTIES = {
    move_order.WRONG_COLUMNS: 0.0,
    move_order.WRONG_ROUND: 0.5,
    move_order.SWAPPED_ROUNDS: 0.6,
}
_PENALTY_PER_HOLE_PASSED_UP = 0.1


class Edit(NamedTuple):
    """Inserts the move `names` before move `at`, replaces that move, or reorders from it on.

    A lower `penalty` means a likelier edit. A missing round is one edit for each seat, and each has
    no names until the search needs a move there. A move that is `moved` gets no other edit.
    """

    at: int
    slot: int
    kind: str
    names: Names
    penalty: float
    moved: Moved = ()

    @property
    def key(self) -> tuple[object, ...]:
        return self.at, self.slot, self.kind, self.names, self.moved

    @property
    def removes(self) -> bool:
        return self.kind in (DUPLICATE_MOVE, NO_MOVE)

    @property
    def replaces(self) -> bool:
        return self.slot == REPLACE_SLOT

    @property
    def is_blank(self) -> bool:
        return self.kind == MISSING_ROUND and not self.names


Plan = dict[tuple[int, int], Edit]
Solution = list[tuple[Edit, list[Edit]]]


def error_count(edits: Sequence[Edit]) -> float:
    rounds = {edit.at for edit in edits if edit.kind == MISSING_ROUND}
    return sum(edit.kind != MISSING_ROUND for edit in edits) + _ERRORS_PER_MISSING_ROUND * len(
        rounds
    )


def fewest_edits(
    start: Position, routes: Sequence[Names], goal: "Goal", max_errors: int, known: Sequence[Edit]
) -> Solution | None:
    """Return each edit with the alternatives that fit as well, or None if the search fails.

    `known` are the edits that the round numbers call for. They are dropped if they lead nowhere.
    """
    seats = len(start.rules.seats)
    if known and (found := RepairSearch(start, routes, goal, tuple(sorted(known))).run(max_errors)):
        return found
    found = RepairSearch(start, routes, goal).run(max_errors)
    if found is not None and not 1 < len(found) <= seats:
        return found
    fewer = len(found) - 0.5 if found else max_errors
    return RepairSearch(start, routes, goal, tries_rounds=True).run(fewer) or found


def blank_round(at: int, seats: int) -> list[Edit]:
    return [Edit(at, slot, MISSING_ROUND, (), 0) for slot in range(-seats, 0)]


def reordering_edit(reordering: move_order.Reordering) -> Edit:
    slip, moved = reordering
    return Edit(moved[0][0], REORDER_SLOT, slip, (), _ORDER_PENALTIES[slip], moved)


class Trial(NamedTuple):
    """One replay with edits. `before[n]` is the position before move n and any insertions there."""

    edits: tuple[Edit, ...]
    before: list[Position]
    last_position: Position
    failed_route: Names | None  # None at the end of the line
    is_solved: bool

    @property
    def reached(self) -> int:
        return len(self.before) - 1


# Returns None if a final position agrees with the record, or else the holes that may be wrong.
Goal = Callable[[Position], set[int] | None]


class RepairSearch:
    def __init__(
        self,
        start: Position,
        routes: Sequence[Names],
        goal: Goal,
        known: tuple[Edit, ...] = (),
        tries_rounds: bool = False,
    ) -> None:
        self._routes, self._goal, self._tries_rounds = routes, goal, tries_rounds
        self._seats = len(start.rules.seats)
        self._writes_landings = any(len(route) > 2 for route in routes)
        self._tried, self._known = 0, known
        self._first = self._trial(known, [start], 0)

    def run(self, max_errors: float = MAX_EDITS) -> Solution | None:
        best = self._first if self._first.is_solved else None
        order, limit = count(), _MAX_MOVES_TRIED // (1 + self._tries_rounds)
        queue, seen = [(0.0, next(order), self._first)], set()
        while queue and self._tried < limit and not self._first.is_solved:
            trial = heapq.heappop(queue)[2]
            budget = error_count(best.edits) - 0.5 if best else max_errors
            for edits, at in self._neighbours(trial) if error_count(trial.edits) <= budget else ():
                key = tuple(edit.key for edit in edits)
                if key in seen or (errors := error_count(edits)) > budget:
                    continue
                seen.add(key)
                child = self._trial(edits, trial.before, at)
                if child.is_solved:
                    best, budget = child, errors - 0.5
                    limit = min(limit, self._tried + _MAX_MOVES_TRIED_TO_IMPROVE)
                elif _makes_progress(child, trial):
                    cost = errors * _COST_PER_ERROR + sum(e.penalty / 4 + e.is_blank for e in edits)
                    heapq.heappush(queue, (cost - child.reached, next(order), child))
        return self._likeliest(best.edits) if best else None

    def _likeliest(self, edits: tuple[Edit, ...]) -> Solution:
        """Replace each edit in turn with the likeliest edit that also solves the line."""
        settled: dict[Edit, list[Edit]] = {}
        for edit in edits:
            rest = tuple(other for other in edits if other != edit)
            blank = [edit._replace(names=(), penalty=0)] if edit.kind == MISSING_ROUND else []
            without = self._trial(tuple(sorted((*rest, *blank))), self._first.before, 0)
            if without.is_solved:
                return self._likeliest(rest)
            if edit.moved and edit in self._known:
                settled[edit] = []
                continue
            fitting = {edit.key: (self._trial(edits, without.before, 0), edit)}
            for changed, at in self._neighbours(without):
                is_added = len(changed) == len(edits) and len(new := {*changed} - {*rest}) == 1
                if is_added and (trial := self._trial(changed, without.before, at)).is_solved:
                    fitting |= {one.key: (trial, one) for one in new}
            chosen, *rivals = _ranked([*fitting.values()])
            edits = tuple(sorted((*rest, chosen)))
            settled[chosen] = rivals
        return sorted(
            (one, [*rivals, *self._shifted_rounds(one, edits)]) for one, rivals in settled.items()
        )

    def _shifted_rounds(self, edit: Edit, edits: tuple[Edit, ...]) -> Iterator[Edit]:
        """Yield the edit one round earlier or later if that fits too and no number fixes it."""
        if edit.kind != MISSING_ROUND or not self._tries_rounds:
            return
        for at in (edit.at - self._seats, edit.at + self._seats):
            moved = (
                e._replace(at=at) if e.at == edit.at and e.slot < INSERT_SLOT else e for e in edits
            )
            is_inside = 0 <= at <= len(self._routes)
            if is_inside and self._trial(tuple(sorted(moved)), self._first.before, 0).is_solved:
                yield edit._replace(at=at)

    def _trial(self, edits: tuple[Edit, ...], known: list[Position], at: int) -> Trial:
        """Replay from move `at`, reusing the `known` positions before it."""
        before, position = known[:at], known[at]
        planned, edited = {edit[:2]: edit for edit in edits}, {edit.at for edit in edits}
        routes = move_order.reordered(self._routes, _moved_by(edits))
        for index in range(at, len(routes) + 1):
            before.append(position)
            written = routes[index : index + 1]
            for names in self._played_at(index, planned, written) if index in edited else written:
                self._tried += 1
                if names is None:
                    position = position.after_route(b"")
                elif isinstance(move := judge(position, names), Move):
                    position = position.after(move)
                else:
                    return Trial(edits, before, position, names, False)
        is_solved = self._goal(position) is None and not any(edit.is_blank for edit in edits)
        return Trial(edits, before, position, None, is_solved)

    def _played_at(self, index: int, planned: Plan, written: list[Names]) -> Iterator[Names | None]:
        """Yield the routes played at this index, with None for a move not yet chosen."""
        for slot in range(-self._seats, REPLACE_SLOT):
            if added := planned.get((index, slot)):
                yield None if added.is_blank else added.names
        if changed := planned.get((index, REPLACE_SLOT)):
            if not changed.removes:
                yield changed.names
        else:
            yield from written

    def _neighbours(self, trial: Trial) -> Iterator[tuple[tuple[Edit, ...], int]]:
        """Yield the trial's edits with one added or changed, and the first index that differs."""
        here, suspects = trial.reached, self._suspect_holes(trial)
        planned = {edit[:2]: edit for edit in trial.edits}
        moved = {index for index, _ in _moved_by(trial.edits)}
        yield from self._reorderings(trial, moved | {e.at for e in trial.edits if e.replaces})
        for index in range(here, max(-1, here - _MAX_MOVES_BACK), -1):
            wanted = None if index == here else suspects
            position: Position | None = trial.before[index]
            assert position
            if (index, -1) in planned:
                position = yield from self._round_edits(planned, index, position, wanted)
            elif self._tries_rounds and not position.place and error_count(trial.edits) < 3:
                blank = {edit[:2]: edit for edit in blank_round(index, self._seats)}
                yield from self._round_edits(planned | blank, index, position, suspects)
            added = planned.get((index, INSERT_SLOT))
            if position and (added or index == here):
                yield from _plans_with(planned, self._insertions(index, position), added, wanted)
            position = _after(position, added) if position and added else position
            if position and index < len(self._routes) and index not in moved:
                written = Edit(index, REPLACE_SLOT, "", self._routes[index], 0)
                old = planned.get((index, REPLACE_SLOT), written)
                yield from _plans_with(planned, self._replacements(index, position), old, wanted)

    def _reorderings(self, trial: Trial, fixed: set[int]) -> Iterator[tuple[tuple[Edit, ...], int]]:
        """Yield plans that reorder the moves around the failure, except those that are `fixed`."""
        here = trial.reached
        for at in range(max(0, here + 1 - move_order.max_span(trial.last_position)), here + 1):
            for one in move_order.reorderings(trial.before[at], self._routes, at):
                if one.moved[-1][0] >= here and fixed.isdisjoint(index for index, _ in one.moved):
                    yield tuple(sorted((*trial.edits, reordering_edit(one)))), at

    def _round_edits(
        self, planned: Plan, index: int, start: Position, wanted: set[int] | None
    ) -> Generator[tuple[tuple[Edit, ...], int], None, Position | None]:
        """Yield plans that vary each move of a missing round, and return the position after it."""
        position: Position | None = start
        for slot in range(-self._seats, INSERT_SLOT):
            if position:
                moves = self._insertions(index, position)
                options = (
                    move._replace(slot=slot, kind=MISSING_ROUND) for move in moves if move.names
                )
                yield from _plans_with(planned, options, planned[index, slot], wanted)
                position = _after(position, planned[index, slot])
        return position

    def _suspect_holes(self, trial: Trial) -> set[int] | None:
        """Return the holes whose contents make the move fail, or None if it could be any."""
        position, names = trial.last_position, trial.failed_route
        if names is None:
            return self._goal(position)
        if position.outcome or not names:
            return None
        if not all(name in board.NUMBERS for name in names):
            return set()
        holes = [board.NUMBERS[name] for name in names]
        if position.cells[holes[0]] != position.place + 1:
            return {holes[0]}
        if taken := {hole for hole in holes[1:] if position.cells[hole]}:
            return taken
        if len(holes) == 2:  # the landings may be omitted, so any hole could matter
            return None
        return {hole for leg in pairwise(holes) for hole in board.between(*leg) or ()}

    def _insertions(self, index: int, position: Position) -> Iterator[Edit]:
        self._tried += 20
        for move in position.legal_moves():
            yield Edit(
                index,
                INSERT_SLOT,
                MISSING_MOVE,
                move.ends,
                1.5 - gain(move.seat, move.numbers) / 20,
            )

    def _replacements(self, index: int, position: Position) -> Iterator[Edit]:
        self._tried += 8
        names = self._routes[index]
        if names == ILLEGIBLE:
            for edit in self._insertions(index, position):
                yield edit._replace(slot=REPLACE_SLOT, kind=ILLEGIBLE_MOVE)
            # Nothing tells what a last move was, and sheets often end with a dash in an empty cell.
            if index and self._routes[index - 1] != ILLEGIBLE:
                is_last = index + 1 == len(self._routes)
                yield Edit(index, REPLACE_SLOT, NO_MOVE, (), 0 if is_last else 2)
            return
        if names in self._routes[max(0, index - len(position.rules.seats)) : index]:
            yield Edit(index, REPLACE_SLOT, DUPLICATE_MOVE, (), 0.0)
        for near in possible_corrections(position, names):
            is_out_of_style = self._writes_landings and near.names != near.move.route
            penalty = 1 + is_out_of_style - gain(near.move.seat, near.move.numbers) / 20
            is_far = (
                not is_one_typo_apart("-".join(names), "-".join(near.names))
                and "wrong" in near.typo
            )
            penalty += -1 if near.typo == LOOK_ALIKES else is_far / 2
            yield Edit(index, REPLACE_SLOT, near.typo, near.names, penalty)


def _moved_by(edits: Sequence[Edit]) -> Moved:
    return tuple(pair for edit in edits for pair in edit.moved)


def _ranked(fitting: list[tuple[Trial, Edit]]) -> list[Edit]:
    """Sort rival edits, the likeliest first.

    Other orders have the same moves, so the likeliest is the one in which the players passed up
    the least: a long chain that is open is seldom left for a round.
    """
    indexes = [index for _, edit in fitting for index, _ in edit.moved]
    offered = {
        edit: sum(map(_best_gain, trial.before[min(indexes) : max(indexes) + 1]))
        for trial, edit in fitting
        if edit.moved
    }
    least = min(offered.values(), default=0)
    return sorted(
        (edit for _, edit in fitting),
        key=lambda one: (
            one.penalty + _PENALTY_PER_HOLE_PASSED_UP * (offered.get(one, least) - least)
        ),
    )


def _best_gain(position: Position) -> int:
    return max((gain(move.seat, move.numbers) for move in position.legal_moves()), default=0)


def _plans_with(
    planned: Plan,
    options: Iterator[Edit],
    old: Edit | None,
    wanted: set[int] | None,
) -> Iterator[tuple[tuple[Edit, ...], int]]:
    """Yield the plan with each option that changes a `wanted` hole. None means any hole."""
    if wanted is not None and not wanted:
        return
    was = _ends(old) if old else set()
    for edit in options:
        if wanted is None or not wanted.isdisjoint(was ^ _ends(edit)):
            yield tuple(sorted((planned | {edit[:2]: edit}).values())), edit.at


def _ends(edit: Edit) -> set[int]:
    return {board.NUMBERS.get(name, -1) for name in edit.names[:1] + edit.names[-1:]}


def _after(position: Position, edit: Edit) -> Position | None:
    if edit.is_blank:
        return position.after_route(b"")
    move = judge(position, edit.names)
    return position.after(move) if isinstance(move, Move) else None


def _makes_progress(child: Trial, parent: Trial) -> bool:
    """Whether the child replays further, fills in a missing round, or plays an inserted move."""
    if child.reached != parent.reached:
        return child.reached > parent.reached
    blanks, before = (sum(edit.is_blank for edit in trial.edits) for trial in (child, parent))
    is_fuller = blanks < before and child.failed_route is None
    return is_fuller or (
        blanks <= before and child.last_position.played > parent.last_position.played
    )
