"""The search for the fewest edits that make a line of play replay.

Best first: a trial's worth is how far it replays, less a price for each edit. From where a trial
fails, the search edits that move, and every earlier one that could change a hole at fault.
"""

import heapq
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from starnotation.checking.tag_values import is_one_typo_apart
from starnotation.checking.typos import LOOK_ALIKES, Names, possible_corrections
from starnotation.rules import board
from starnotation.rules.distance import gain
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position

LEFT_OUT, TWICE, ROUND_LEFT_OUT = "a move left out", "a move written twice", "a round left out"
# An edit's slot; those of a round that is put in are below both.
PUT_IN, IN_ITS_PLACE = 0, 1
# A round can explain more than one move can, but is still only one slip.
_SLIPS_IN_A_ROUND = 1.5
MOST_EDITS = 8
_PRICE_OF_AN_EDIT = 4
_MOST_MOVES_TRIED = 400_000
_MOST_MOVES_TRIED_TO_IMPROVE = 25_000
_FURTHEST_BACK = 150


class Edit(NamedTuple):
    """A move put in before move `at`, or else `names` in its place. Less `odd` is likelier.

    A round that was left out is an edit for each seat, with no names until a move is needed.
    """

    at: int
    slot: int
    slip: str
    names: Names
    odd: float

    @property
    def replaces(self) -> bool:
        return self.slot == IN_ITS_PLACE

    @property
    def is_blank(self) -> bool:
        return self.slip == ROUND_LEFT_OUT and not self.names


Plan = dict[tuple[int, int], Edit]
Mends = list[tuple[Edit, list[Edit]]]


def slips_in(edits: Sequence[Edit]) -> float:
    rounds = {edit.at for edit in edits if edit.slip == ROUND_LEFT_OUT}
    return sum(edit.slip != ROUND_LEFT_OUT for edit in edits) + _SLIPS_IN_A_ROUND * len(rounds)


def fewest_mends(
    start: Position, routes: Sequence[Names], goal: "Goal", most: int, gaps: Sequence[int]
) -> Mends | None:
    """Each edit, with the others that would do as well in its place; None if none is found.

    `gaps` are the moves before which the round numbers skip one.
    """
    seats = len(start.rules.seats)
    rounds = tuple(edit for at in gaps for edit in _blank_round(at, seats))
    if rounds and (found := MendSearch(start, routes, goal, rounds).run(most)):
        return found
    found = MendSearch(start, routes, goal).run(most)
    if found is not None and not 1 < len(found) <= seats:
        return found
    fewer = len(found) - 0.5 if found else most
    return MendSearch(start, routes, goal, tries_rounds=True).run(fewer) or found


def _blank_round(at: int, seats: int) -> list[Edit]:
    return [Edit(at, slot, ROUND_LEFT_OUT, (), 0) for slot in range(-seats, 0)]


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
        self._tried = 0
        self._first = self._trial(known, [start], 0)

    def run(self, most_slips: float = MOST_EDITS) -> Mends | None:
        best = self._first if self._first.is_done else None
        order, limit = count(), _MOST_MOVES_TRIED // (1 + self._tries_rounds)
        queue, seen = [(0.0, next(order), self._first)], set()
        while queue and self._tried < limit and not self._first.is_done:
            trial = heapq.heappop(queue)[2]
            room = slips_in(best.edits) - 0.5 if best else most_slips
            for edits, at in self._edited(trial) if slips_in(trial.edits) <= room else ():
                key = tuple(edit[:4] for edit in edits)
                if key in seen or (slips := slips_in(edits)) > room:
                    continue
                seen.add(key)
                child = self._trial(edits, trial.before, at)
                if child.is_done:
                    best, room = child, slips - 0.5
                    limit = min(limit, self._tried + _MOST_MOVES_TRIED_TO_IMPROVE)
                elif _gets_on(child, trial):
                    price = slips * _PRICE_OF_AN_EDIT + sum(e.odd / 4 + e.is_blank for e in edits)
                    heapq.heappush(queue, (price - child.reached, next(order), child))
        return self._likeliest(best.edits) if best else None

    def _likeliest(self, edits: tuple[Edit, ...]) -> Mends:
        """Take each edit out in turn, and put in the likeliest of those that do its work."""
        settled: dict[Edit, list[Edit]] = {}
        for edit in edits:
            rest = tuple(other for other in edits if other != edit)
            blank = [edit._replace(names=(), odd=0)] if edit.slip == ROUND_LEFT_OUT else []
            without = self._trial(tuple(sorted((*rest, *blank))), self._first.before, 0)
            if without.is_done:
                return self._likeliest(rest)
            fitting = {edit[:4]: edit}
            for changed, at in self._edited(without):
                is_added = len(changed) == len(edits) and len(new := {*changed} - {*rest}) == 1
                if is_added and self._trial(changed, without.before, at).is_done:
                    fitting |= {one[:4]: one for one in new}
            chosen, *rivals = sorted(fitting.values(), key=lambda one: one.odd)
            edits = tuple(sorted((*rest, chosen)))
            settled[chosen] = rivals
        return sorted(
            (one, [*rivals, *self._elsewhere(one, edits)]) for one, rivals in settled.items()
        )

    def _elsewhere(self, edit: Edit, edits: tuple[Edit, ...]) -> Iterator[Edit]:
        """Unless its number tells, a round may fit just as well a little earlier or later."""
        if edit.slip != ROUND_LEFT_OUT or not self._tries_rounds:
            return
        for at in (edit.at - self._seats, edit.at + self._seats):
            moved = (e._replace(at=at) if e.at == edit.at and e.slot < PUT_IN else e for e in edits)
            is_inside = 0 <= at <= len(self._routes)
            if is_inside and self._trial(tuple(sorted(moved)), self._first.before, 0).is_done:
                yield edit._replace(at=at)

    def _trial(self, edits: tuple[Edit, ...], known: list[Position], at: int) -> Trial:
        """Replay from move `at`; the positions before it are `known`."""
        before, position = known[:at], known[at]
        planned, edited = {edit[:2]: edit for edit in edits}, {edit.at for edit in edits}
        for index in range(at, len(self._routes) + 1):
            before.append(position)
            is_edited = index in edited
            for names in (
                self._played_at(index, planned) if is_edited else self._routes[index : index + 1]
            ):
                self._tried += 1
                if names is None:
                    position = position.after_route(b"")
                elif isinstance(move := judge(position, names), Move):
                    position = position.after(move)
                else:
                    return Trial(edits, before, position, names, False)
        is_done = self._goal(position) is None and not any(edit.is_blank for edit in edits)
        return Trial(edits, before, position, None, is_done)

    def _played_at(self, index: int, planned: Plan) -> Iterator[Names | None]:
        """None for a move that is not yet known."""
        for slot in range(-self._seats, IN_ITS_PLACE):
            if added := planned.get((index, slot)):
                yield None if added.is_blank else added.names
        if changed := planned.get((index, IN_ITS_PLACE)):
            if changed.slip != TWICE:
                yield changed.names
        elif index < len(self._routes):
            yield self._routes[index]

    def _edited(self, trial: Trial) -> Iterator[tuple[tuple[Edit, ...], int]]:
        """The trial's edits with one more, or one changed, and the first move that differs."""
        here, suspects = trial.reached, self._suspects(trial)
        planned = {edit[:2]: edit for edit in trial.edits}
        for index in range(here, max(-1, here - _FURTHEST_BACK), -1):
            wanted = None if index == here else suspects
            position: Position | None = trial.before[index]
            assert position
            if (index, -1) in planned:
                position = yield from self._in_a_round(planned, index, position, wanted)
            elif self._tries_rounds and not position.place and slips_in(trial.edits) < 3:
                blank = {edit[:2]: edit for edit in _blank_round(index, self._seats)}
                yield from self._in_a_round(planned | blank, index, position, suspects)
            added = planned.get((index, PUT_IN))
            if position and (added or index == here):
                yield from _with(planned, self._insertions(index, position), added, wanted)
            position = _after(position, added) if position and added else position
            if position and index < len(self._routes):
                written = Edit(index, IN_ITS_PLACE, "", self._routes[index], 0)
                old = planned.get((index, IN_ITS_PLACE), written)
                yield from _with(planned, self._replacements(index, position), old, wanted)

    def _in_a_round(
        self, planned: Plan, index: int, start: Position, wanted: set[int] | None
    ) -> Generator[tuple[tuple[Edit, ...], int], None, Position | None]:
        """The plan with another move for each seat in turn. Returns the position after it."""
        position: Position | None = start
        for slot in range(-self._seats, PUT_IN):
            if position:
                moves = self._insertions(index, position)
                options = (
                    move._replace(slot=slot, slip=ROUND_LEFT_OUT) for move in moves if move.names
                )
                yield from _with(planned, options, planned[index, slot], wanted)
                position = _after(position, planned[index, slot])
        return position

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
            yield Edit(index, PUT_IN, LEFT_OUT, move.ends, 1.5 - gain(move.seat, move.numbers) / 20)

    def _replacements(self, index: int, position: Position) -> Iterator[Edit]:
        self._tried += 8
        names = self._routes[index]
        if names in self._routes[max(0, index - len(position.rules.seats)) : index]:
            yield Edit(index, IN_ITS_PLACE, TWICE, (), 0.0)
        for near in possible_corrections(position, names):
            is_out_of_style = self._writes_landings and near.names != near.move.route
            odd = 1 + is_out_of_style - gain(near.move.seat, near.move.numbers) / 20
            is_far = (
                not is_one_typo_apart("-".join(names), "-".join(near.names))
                and "wrong" in near.typo
            )
            odd += -1 if near.typo == LOOK_ALIKES else is_far / 2
            yield Edit(index, IN_ITS_PLACE, near.typo, near.names, odd)


def _with(
    planned: Plan,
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
            yield tuple(sorted((planned | {edit[:2]: edit}).values())), edit.at


def _ends(edit: Edit) -> set[int]:
    return {board.NUMBERS.get(name, -1) for name in edit.names[:1] + edit.names[-1:]}


def _after(position: Position, edit: Edit) -> Position | None:
    if edit.is_blank:
        return position.after_route(b"")
    move = judge(position, edit.names)
    return position.after(move) if isinstance(move, Move) else None


def _gets_on(child: Trial, parent: Trial) -> bool:
    """A move left out may be followed at once by another slip, and a round fills up by steps."""
    if child.reached != parent.reached:
        return child.reached > parent.reached
    blanks, before = (sum(edit.is_blank for edit in trial.edits) for trial in (child, parent))
    is_fuller = blanks < before and child.stuck_on is None
    return is_fuller or (blanks <= before and child.stuck_at.played > parent.stuck_at.played)
