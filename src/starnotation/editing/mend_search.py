"""The search for the fewest edits that make a line of play replay.

Best first: a trial's worth is how far it replays, less a price for each edit. From where a trial
fails, the search edits that move, and every earlier one that could change a hole at fault.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from starnotation.checking.slips import Names, near_moves
from starnotation.checking.tag_values import one_slip
from starnotation.rules import board
from starnotation.rules.distance import gain
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position

LEFT_OUT, TWICE = "a move left out", "a move written twice"
MOST_EDITS = 8
_PRICE_OF_AN_EDIT = 4
_MOST_MOVES_TRIED = 400_000
_MOST_MOVES_TRIED_TO_IMPROVE = 25_000
_FURTHEST_BACK = 150


class Edit(NamedTuple):
    """A move put in before move `at`, or else `names` in its place. Less `odd` is likelier."""

    at: int
    replaces: bool
    slip: str
    names: Names
    odd: float


class Trial(NamedTuple):
    """`before[n]` is the position that move n, or one put in before it, is played from."""

    edits: tuple[Edit, ...]
    before: list[Position]
    stuck_at: Position
    stuck_on: Names | None  # None at the end of the line
    is_done: bool

    @property
    def reached(self) -> int:
        return len(self.before) - 1


# For a final position: None if it is as the record states, else the holes that may be at fault.
Goal = Callable[[Position], set[int] | None]


class MendSearch:
    def __init__(self, start: Position, routes: Sequence[Names], goal: Goal) -> None:
        self._routes, self._goal = routes, goal
        self._writes_landings = any(len(route) > 2 for route in routes)
        self._tried = 0
        self._first = self._trial((), [start], 0)

    def run(self, most_edits: int = MOST_EDITS) -> list[tuple[Edit, list[Edit]]] | None:
        """Each edit, with the others that would do as well in its place; None if none is found."""
        best = self._first if self._first.is_done else None
        order, limit = count(), _MOST_MOVES_TRIED
        queue, seen = [(0.0, next(order), self._first)], set()
        while queue and self._tried < limit and not self._first.is_done:
            trial = heapq.heappop(queue)[2]
            room = len(best.edits) - 1 if best else most_edits
            for edits, at in self._edited(trial) if len(trial.edits) <= room else ():
                key = tuple(edit[:4] for edit in edits)
                if len(edits) > room or key in seen:
                    continue
                seen.add(key)
                child = self._trial(edits, trial.before, at)
                if child.is_done:
                    best, room = child, len(edits) - 1
                    limit = min(limit, self._tried + _MOST_MOVES_TRIED_TO_IMPROVE)
                elif child.reached > trial.reached or _waits_on_its_next_move(child, trial):
                    price = sum(_PRICE_OF_AN_EDIT + edit.odd / 4 for edit in edits)
                    heapq.heappush(queue, (price - child.reached, next(order), child))
        return self._likeliest(best.edits) if best else None

    def _likeliest(self, edits: tuple[Edit, ...]) -> list[tuple[Edit, list[Edit]]]:
        """Take each edit out in turn, and put in the likeliest of those that do its work."""
        settled: dict[Edit, list[Edit]] = {}
        for edit in edits:
            rest = tuple(other for other in edits if other != edit)
            without = self._trial(rest, self._first.before, 0)
            if without.is_done:
                return self._likeliest(rest)
            fitting = {edit[:4]: edit}
            for changed, at in self._edited(without):
                is_added = len(changed) > len(rest)
                if is_added and self._trial(changed, without.before, at).is_done:
                    (new,) = set(changed) - set(rest)
                    fitting[new[:4]] = new
            chosen, *rivals = sorted(fitting.values(), key=lambda one: one.odd)
            settled[chosen] = rivals
            edits = tuple(sorted((*rest, chosen)))
        return sorted(settled.items())

    def _trial(self, edits: tuple[Edit, ...], known: list[Position], at: int) -> Trial:
        """Replay from move `at`; the positions before it are `known`."""
        before, position = known[:at], known[at]
        planned = {(edit.at, edit.replaces): edit for edit in edits}
        for index in range(at, len(self._routes) + 1):
            before.append(position)
            for names in self._played_at(index, planned):
                self._tried += 1
                if not isinstance(move := judge(position, names), Move):
                    return Trial(edits, before, position, names, False)
                position = position.after(move)
        return Trial(edits, before, position, None, self._goal(position) is None)

    def _played_at(self, index: int, planned: dict[tuple[int, bool], Edit]) -> Iterator[Names]:
        if added := planned.get((index, False)):
            yield added.names
        if changed := planned.get((index, True)):
            if changed.slip != TWICE:
                yield changed.names
        elif index < len(self._routes):
            yield self._routes[index]

    def _edited(self, trial: Trial) -> Iterator[tuple[tuple[Edit, ...], int]]:
        """The trial's edits with one more, or one changed, and the first move that differs."""
        here, suspects = trial.reached, self._suspects(trial)
        planned = {(edit.at, edit.replaces): edit for edit in trial.edits}
        for index in range(here, max(-1, here - _FURTHEST_BACK), -1):
            position, added = trial.before[index], planned.get((index, False))
            if added or index == here:
                wanted = None if index == here else suspects
                yield from _with(planned, self._insertions(index, position), added, wanted)
            if added and not isinstance(move := judge(position, added.names), Move):
                continue
            if index < len(self._routes):
                position = position.after(move) if added and isinstance(move, Move) else position
                old = planned.get((index, True)) or Edit(index, True, "", self._routes[index], 0)
                wanted = None if index == here else suspects
                yield from _with(planned, self._replacements(index, position), old, wanted)

    def _suspects(self, trial: Trial) -> set[int] | None:
        """The holes that are not as the failing move needs them; None if it could be any."""
        position, names = trial.stuck_at, trial.stuck_on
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
        if len(holes) == 2:  # it may stand for any chain
            return None
        return {hole for leg in pairwise(holes) for hole in board.between(*leg) or ()}

    def _insertions(self, index: int, position: Position) -> Iterator[Edit]:
        self._tried += 20
        for move in position.legal_moves():
            yield Edit(index, False, LEFT_OUT, move.ends, 1.5 - gain(move.seat, move.numbers) / 20)

    def _replacements(self, index: int, position: Position) -> Iterator[Edit]:
        self._tried += 8
        names = self._routes[index]
        if names in self._routes[max(0, index - len(position.rules.seats)) : index]:
            yield Edit(index, True, TWICE, (), 0.0)
        for near in near_moves(position, names):
            is_out_of_style = self._writes_landings and near.names != near.move.route
            odd = 1 + is_out_of_style - gain(near.move.seat, near.move.numbers) / 20
            is_far = not one_slip("-".join(names), "-".join(near.names)) and "wrong" in near.slip
            yield Edit(index, True, near.slip, near.names, odd + is_far / 2)


def _with(
    planned: dict[tuple[int, bool], Edit],
    options: Iterator[Edit],
    old: Edit | None,
    wanted: set[int] | None,
) -> Iterator[tuple[tuple[Edit, ...], int]]:
    """The plan with each option in it, of those that change a `wanted` hole."""
    if wanted is not None and not wanted:
        return
    was = _ends(old) if old else set()
    for edit in options:
        if wanted is None or not wanted.isdisjoint(was ^ _ends(edit)):
            yield tuple(sorted((planned | {(edit.at, edit.replaces): edit}).values())), edit.at


def _ends(edit: Edit) -> set[int]:
    return {board.NUMBERS.get(name, -1) for name in edit.names[:1] + edit.names[-1:]}


def _waits_on_its_next_move(child: Trial, parent: Trial) -> bool:
    """A move left out may be followed at once by another slip."""
    return child.reached == parent.reached and child.stuck_at.played > parent.stuck_at.played
