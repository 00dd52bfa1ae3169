"""Explain why one move is worse than another, in terms that a player can count on the board.

Whatever a reason claims happens in the better line, in a line that the reason spells out, or on the
board after the move played. A *detector* yields its reason if that applies. A move's *gain* and a
hole's *depth* are counted in steps to the tip of the target.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from starnotation.engine.evaluation import rotation_to_blue, rows_from_home
from starnotation.problems.wording import counted
from starnotation.reviewing.comparison import Comparison, positions_along
from starnotation.reviewing.finishing import move_on
from starnotation.rules import board
from starnotation.rules.board import NAMES
from starnotation.rules.distance import depths, gain
from starnotation.rules.move import Move
from starnotation.rules.position import Position

# What a summary calls each kind of mistake.
KIND_NAMES = {
    "retreat": "a retreat",
    "pass": "a needless pass",
    "win-missed": "a win missed",
    "win-allowed": "a win allowed",
    "race-thrown": "a slower finish",
    "chain-missed": "a chain missed",
    "ladder-given": "a ladder given away or left open",
    "ladder-broken": "a ladder broken",
    "ladder-unbuilt": "a ladder not built",
    "shallow-hole": "a shallow hole filled early",
    "target-edge": "a piece dropped on the target's edge",
    "lone-runner": "a lone runner",
    "straggler": "a straggler",
    "off-centre": "a piece sent wide",
    "ground-lost": "ground lost",
}
# These thresholds are in holes. A smaller difference does not explain a mistake.
_MIN_DIFFERENCE = 2
_AHEAD_OF_ALL_OTHERS = 3
_BEHIND_MOVED_PIECE = 5
_WIDE = 2
# A reason looks this many of the mover's moves ahead, the first included.
_HORIZON = 4


class Reason(NamedTuple):
    """`kind` is a key of `KIND_NAMES`, and `chain` is the move that the text speaks of, if any."""

    kind: str
    text: str
    chain: Move | None = None


def reason_for(comparison: Comparison) -> Reason | None:
    """Return the first reason that applies, or None if there is no clear one."""
    played, better = comparison.played[0], comparison.better[0]
    if not played.numbers and _gain(better) > 0:
        return Reason("pass", f"a needless pass: {better} gains {_holes(_gain(better))}", better)
    if not played.numbers or not better.numbers:
        return None
    return next(_Detectors(comparison).reasons(), None)


def shown_line(comparison: Comparison, reason: Reason | None) -> tuple[Move, ...]:
    """Return as much of the better line as is printed, which is all that its reason relies on."""
    if comparison.is_race and reason and reason.kind == "race-thrown":
        return comparison.better
    return comparison.better[: _HORIZON * len(comparison.before.rules.seats)]


def _gain(move: Move) -> int:
    return gain(move.seat, move.numbers)


def _holes(count: int) -> str:
    return counted(count, "hole")


def _spelled(line: Iterable[Move]) -> str:
    return " ".join(map(str, line))


def _first_bend(move: Move) -> int | None:
    """Return the landing at which a chain first changes direction."""
    points = [board.COORDINATES[hole] for hole in move.numbers]
    for at in range(1, len(points) - 1):
        (x0, y0), (x1, y1), (x2, y2) = points[at - 1 : at + 2]
        if (x1 - x0) * (y2 - y1) != (x2 - x1) * (y1 - y0):
            return move.numbers[at]
    return None


def _wins(position: Position, move: Move) -> bool:
    return position.after(move).board().winner == position.place


def _losses(before: Position, move: Move) -> Iterator[Reason]:
    """Yield each way in which the move loses, at once or to the next reply."""
    after = before.after(move)
    if after.outcome and after.outcome.winner not in (None, move.seat):
        yield Reason("win-allowed", f"a win allowed: it fills {after.outcome.winner}'s target")
    for reply in after.legal_moves():
        if _wins(after, reply):
            yield Reason("win-allowed", f"a win allowed: {reply.seat} wins with {reply}", reply)


def _can_play(position: Position, move: Move) -> Move | None:
    return move_on(position, move.seat, move.numbers)


class _Detectors:
    """The detectors, and what they know of a comparison in which neither move is a pass."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.before = comparison, comparison.before
        self.seat, self.place = self.before.seat, self.before.place
        self.seats = len(self.before.rules.seats)
        self.played_line = comparison.played[: _HORIZON * self.seats]
        self.better_line = shown_line(comparison, None)
        # The mover's own moves in each line.
        self.own_played = self.played_line[:: self.seats]
        self.own_better = self.better_line[:: self.seats]
        self.played, self.better = self.played_line[0], self.better_line[0]
        self.start, *_, self.end = self.played.numbers
        self.after = self.before.after(self.played)
        self.depth, self.target = depths(self.seat), self.before.rules.targets[self.place]

    def reasons(self) -> Iterator[Reason]:
        """Yield the reasons that apply, the most telling first."""
        is_race = self.comparison.is_race
        yield from self._win()
        yield from self._retreat()
        yield from self._target_edge()
        yield from self._shallow_hole()
        yield from self._chain_missed()
        if not is_race:
            yield from self._ladder_given()
        yield from self._ladder_broken()
        yield from self._lone_runner()
        if not is_race:
            yield from self._ladder_unbuilt()
        yield from self._straggler()
        yield from self._slower_finish()
        yield from self._off_centre()
        yield from self._ground_lost()
        yield from self._straggler_at_line_end()
        yield from self._net_ground_lost()

    def _cited(self, move: Move) -> str:
        """Name a move of the better line so that a later one is not taken for the better move."""
        return str(move) if move == self.better else f"later in the better line, {move}"

    def _win(self) -> Iterator[Reason]:
        if _wins(self.before, self.better):
            yield Reason("win-missed", f"a win missed: {self.better} wins at once", self.better)
        if not any(_losses(self.before, self.better)):
            yield from _losses(self.before, self.played)

    def _retreat(self) -> Iterator[Reason]:
        rows = rows_from_home(self.seat)
        if rows[self.end] < rows[self.start] and _gain(self.played) < 0 <= _gain(self.better):
            yield Reason("retreat", f"a retreat: it goes back {_holes(-_gain(self.played))}")

    def _target_edge(self) -> Iterator[Reason]:
        """The piece stops beside the target, and the better line takes it inside in one move."""
        is_beside = self.end not in self.target and self.target & {*board.NEIGHBOURS[self.end]}
        move = next((one for one in self.own_better if self.start in one.numbers[:1]), None)
        if is_beside and move and move.numbers[-1] in self.target:
            how = f"it stops on {NAMES[self.end]}, just outside; {self._cited(move)} takes it in"
            yield Reason("target-edge", f"a piece dropped on the target's edge: {how}", move)

    def _shallow_hole(self) -> Iterator[Reason]:
        """The better move goes deeper, or a later one gets deeper through the hole now filled."""
        target, end = self.target, self.end
        if end not in target or self.start in target:
            return
        for move in filter(_gain, self.own_better):
            start, *_, deeper = move.numbers
            is_deeper = deeper in target and self.depth[deeper] < self.depth[end]
            needs_hole = (move == self.better and start not in target) or end in move.numbers[1:]
            if is_deeper and needs_hole and not self.after.cells[deeper]:
                how = f"{NAMES[end]}, while {NAMES[deeper]} is empty; {self._cited(move)} fills it"
                yield Reason("shallow-hole", f"a shallow hole filled early: {how}", move)

    def _chain_missed(self) -> Iterator[Reason]:
        chain, played = self.better, max(_gain(self.played), 0)
        is_only_put_off = chain.ends in [move.ends for move in self.own_played[1:2]]
        if chain.over and _gain(chain) >= played + _MIN_DIFFERENCE and not is_only_put_off:
            bend = _first_bend(chain)
            what = f"a longer chain missed: {chain}"
            if bend is not None:
                what = f"a bending chain missed: {chain} turns at {NAMES[bend]} and"
            gains = f"gains {_gain(chain)} holes; this move gains {played or 'none'}"
            yield Reason("chain-missed", f"{what} {gains}", chain)

    def _ladder_given(self) -> Iterator[Reason]:
        """Find a reply in the played line that is longer than any which the better move allows."""
        for turn, expected in enumerate(self.played_line[1 : self.seats], 1):
            reply = _can_play(self.after, expected)
            if not reply or len(reply.over) < 2 or _can_play(self.before.after(self.better), reply):
                continue
            instead = max([0, *map(_gain, self.better_line[turn : turn + 1])])
            if _gain(reply) >= instead + _MIN_DIFFERENCE:
                is_caused = self.end in reply.over_numbers or self.start in reply.numbers
                what = "given away" if is_caused else "left open"
                how = f"{reply.seat} can play {reply}, which gains {_gain(reply)} holes"
                yield Reason("ladder-given", f"a ladder {what}: {how}", reply)

    def _later_chains(self) -> Iterator[Move]:
        """Yield the mover's later chains in the better line that the played line cannot match."""
        for turn, chain in enumerate(self.own_better[1:3], 1):
            longest = max([1, *map(_gain, self.own_played[1 : turn + 1])])
            if len(chain.over) >= 2 and _gain(chain) >= longest + _MIN_DIFFERENCE:
                yield chain

    def _ladder_broken(self) -> Iterator[Reason]:
        for chain in self._later_chains():
            is_spoilt = _can_play(self.before, chain) == chain and not _can_play(self.after, chain)
            if is_spoilt and chain.numbers[0] != self.start:
                needs = f"a ladder broken: {chain} needs"
                if self.start in chain.over_numbers:
                    yield Reason(
                        "ladder-broken", f"{needs} the piece on {NAMES[self.start]}", chain
                    )
                if self.end in chain.numbers:
                    yield Reason("ladder-broken", f"{needs} {NAMES[self.end]} empty", chain)

    def _ladder_unbuilt(self) -> Iterator[Reason]:
        start, *_, end = self.better.numbers
        for chain in self._later_chains():
            first, *landings = chain.numbers
            is_prepared = end in (first, *chain.over_numbers) or start in landings
            # If the piece moves again first, that later move may be what prepares the chain.
            between = self.own_better[1 : self.own_better.index(chain, 1)]
            has_moved_on = any(end in move.numbers[:1] for move in between)
            if is_prepared and not has_moved_on and not _can_play(self.before, chain):
                how = f"{self.better} prepares {chain}, which gains {_gain(chain)} holes"
                yield Reason("ladder-unbuilt", f"a ladder not built: {how}", chain)

    def _leads_over(self, hole: int) -> list[int]:
        """Return how far a hole is ahead of each of the mover's other pieces, after the move."""
        others = [other for other in self.after.pieces(self.place) if other != hole]
        return [self.depth[other] - self.depth[hole] for other in others]

    def _lone_runner(self) -> Iterator[Reason]:
        leads = self._leads_over(self.end)
        is_needless = self.better.numbers[0] != self.start and _gain(self.played) > 0
        if is_needless and min(leads) >= _AHEAD_OF_ALL_OTHERS:
            how = f"the piece on {NAMES[self.end]} is {min(leads)} holes ahead of the rest"
            left = f"leaves stragglers up to {max(leads)} holes behind"
            yield Reason("lone-runner", f"a lone runner: {how}, and {left}")

    def _straggler(self) -> Iterator[Reason]:
        """The better move advances the last piece, which is far behind on the board shown."""
        rear = self.better.numbers[0]
        gap = -max(self._leads_over(rear))
        if rear != self.start and gap >= 0 and _gain(self.better) > 0:
            text = f"a straggler: the piece on {NAMES[rear]} is"
            if gap >= _MIN_DIFFERENCE:
                yield Reason("straggler", f"{text} {gap} holes behind the rest")
            gap = self.depth[rear] - self.depth[self.end]
            if gap >= _BEHIND_MOVED_PIECE:
                yield Reason("straggler", f"{text} {gap} holes behind the one that moved")

    def _slower_finish(self) -> Iterator[Reason]:
        comparison, finish = self.comparison, self.comparison.finish
        if not finish or comparison.wasted <= 0:
            return
        better = f"if the other pieces stand still, {_spelled(finish)}"
        if comparison.is_race:
            # The printed line ends early if another seat finishes first.
            rest = _spelled(finish[len(comparison.better[:: self.seats]) :])
            better = f"the better line, followed by {rest}," if rest else "the better line"
        quick = f"{better} finishes in {counted(len(finish), 'move')}"
        slow = "with this move it" if comparison.is_exact else "the best found with this move"
        length = round(len(finish) + comparison.wasted)
        yield Reason("race-thrown", f"a slower finish: {quick}; {slow} takes {length}")

    def _off_centre(self) -> Iterator[Reason]:
        rotation, middle = rotation_to_blue(self.seat), len(board.FILES) // 2
        # Holes of a row are two files apart.
        width, *others = (
            abs(board.COORDINATES[rotation[hole]][0] - middle) // 2
            for hole in (self.end, self.start, self.better.numbers[-1])
        )
        if width >= _WIDE and width > max(others):
            how = f"{NAMES[self.end]} is {width} holes from the middle of its row"
            yield Reason("off-centre", f"a piece sent wide: {how}")

    def _gains(self, turn: int) -> Iterator[list[int]]:
        """Yield a seat's running total of holes in the played line, and then in the better."""
        length = min(len(self.played_line), len(self.better_line))
        for line in (self.played_line, self.better_line):
            yield [*accumulate(map(_gain, line[turn : length : self.seats]))]

    def _ground_lost(self) -> Iterator[Reason]:
        """Compare the holes that the mover gains in each line, and then those that others do.

        The text quotes the fewest moves after which the gap stays open to the end of the lines.
        """
        for turn in range(self.seats):
            played, better = self._gains(turn)
            sign, what = (-1, "ground given") if turn else (1, "ground lost")
            count = len(played)
            while count and sign * (better[count - 1] - played[count - 1]) >= _MIN_DIFFERENCE:
                count -= 1
            if count < len(played):
                line = self.played_line[: count * self.seats + turn + 1]
                seat, holes = line[-1].seat, _holes(played[count])
                here = f"{line[-1]} gains {seat} {holes}"
                if count:
                    here = f"in {count + 1} moves {seat} gains {holes} ({_spelled(line)})"
                there = f"{better[count]} in the better line"
                yield Reason("ground-lost", f"{what}: {here}, against {there}")

    def _net_ground_lost(self) -> Iterator[Reason]:
        """With two seats, compare what both gain over the whole of the two lines."""
        line = self.played_line[: len(self.better_line)]
        if self.seats == 2 and len(line) > 1:
            own, better_own, other, better_other = (
                totals[-1] for totals in (*self._gains(0), *self._gains(1))
            )
            if (better_own - better_other) - (own - other) >= _MIN_DIFFERENCE:
                here = f"{self.seat} gains {_holes(own)} and {line[1].seat} {other}"
                there = f"against {better_own} and {better_other} in the better line"
                yield Reason("ground-lost", f"ground lost: {here} ({_spelled(line)}), {there}")

    def _straggler_at_line_end(self) -> Iterator[Reason]:
        """Compare where the mover's last piece stands at the end of the two lines."""
        length = (min(len(self.own_played), len(self.own_better)) - 1) * self.seats + 1
        lines = self.played_line[:length], self.better_line[:length]
        ends = (positions_along(self.before, line)[-1] for line in lines)
        played, better = (max(end.pieces(self.place), key=self.depth.__getitem__) for end in ends)
        behind = self.depth[played] - self.depth[better]
        if behind >= _MIN_DIFFERENCE:
            here = f"after {_spelled(lines[0])} the last piece is on {NAMES[played]}"
            there = f"in the better line it is on {NAMES[better]}, {behind} holes further on"
            yield Reason("straggler", f"a straggler: {here}, and {there}")
