"""Explain why one move is worse than another, in words that a child can check on the board.

A reason is two sentences about the position before the mistake: what is wrong with the move played,
and what the better move does. A *detector* yields its reason if that applies. A *plan* is the
better move, perhaps with a later move that is legal straight after it. A move's *gain* and a
hole's *depth* are counted in steps to the tip of the target.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from starnotation.engine.evaluation import rotation_to_blue, rows_from_home
from starnotation.problems.wording import counted
from starnotation.reviewing.comparison import Comparison, positions_along
from starnotation.reviewing.finishing import can_play, replayable
from starnotation.rules import board
from starnotation.rules.board import NAMES, Seat
from starnotation.rules.distance import depths, gain
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position

KIND_NAMES = {
    "retreat": "a retreat",
    "pass": "a needless pass",
    "win-missed": "a win missed",
    "win-allowed": "a win allowed",
    "seal-opened": "a sealed target opened",
    "race-thrown": "a slower finish",
    "chain-stopped": "a chain stopped early",
    "chain-missed": "a longer chain missed",
    "ladder-given": "a ladder given away",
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
_FAR_BEHIND = 5
_WIDE = 2
# A reason looks this many of the mover's moves ahead, the first included.
_HORIZON = 4
# A finish of up to this many moves is written out.
_LONGEST_LISTED = 6


class Reason(NamedTuple):
    """`kind` is a key of `KIND_NAMES`, and `better` is the line that shows the reason.

    `chain` is a later move that the text speaks of: the mover's in that line, or another seat's
    after the move played. A reason is *plain* if the board alone bears it out. It is *too long* for
    a lesson if it rests on more moves than a pupil can check.
    """

    kind: str
    text: str
    better: tuple[Move, ...]
    chain: Move | None = None
    is_plain: bool = True
    is_too_long: bool = False


def reason_for(comparison: Comparison) -> Reason:
    return next(_Detectors(comparison).reasons())


def _gain(*moves: Move) -> int:
    return sum(gain(move.seat, move.numbers) for move in moves)


def _gains(*moves: Move) -> str:
    holes = _gain(*moves)
    if holes < 0:
        return f"goes back {counted(-holes, 'hole')}"
    return f"gains {counted(holes, 'hole')}" if holes else "gains nothing"


def _first_bend(move: Move) -> int | None:
    """Return the landing at which a chain first changes direction."""
    points = [board.COORDINATES[hole] for hole in move.numbers]
    for at in range(1, len(points) - 1):
        (x0, y0), (x1, y1), (x2, y2) = points[at - 1 : at + 2]
        if (x1 - x0) * (y2 - y1) != (x2 - x1) * (y1 - y0):
            return move.numbers[at]
    return None


def _longest(position: Position, seat: Seat) -> Move:
    """Return the seat's move that gains most, whoever is to move."""
    starts = position.pieces(position.rules.seats.index(seat))
    routes = [route for start in starts for route in position.routes_from(start).values()]
    return move_of(seat, bytes(max(routes, key=lambda route: gain(seat, route), default=())))


def _wins(position: Position, move: Move) -> bool:
    return position.after(move).board().winner == position.place


def _losses(before: Position, move: Move) -> Iterator[tuple[str, Move | None]]:
    """Yield each way in which the move loses, at once or to the next reply, with that reply."""
    after = before.after(move)
    if after.outcome and after.outcome.winner not in (None, move.seat):
        yield f"fills {after.outcome.winner}'s target", None
    for reply in after.legal_moves():
        if _wins(after, reply) and reply.seat != move.seat:
            yield f"lets {reply.seat} win with {reply}", reply


class _Detectors:
    """The detectors, and what they know of a comparison."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.before = comparison, comparison.before
        self.seat, self.place = self.before.seat, self.before.place
        self.seats = len(self.before.rules.seats)
        self.played_line = comparison.played[: _HORIZON * self.seats]
        self.better_line = comparison.better[: _HORIZON * self.seats]
        self.finish = replayable(self.before, comparison.finish)
        if comparison.is_race:
            self.better_line = self.finish or self.better_line
        # The mover's own moves in the better line.
        self.own_better = self.better_line[:: self.seats][:_HORIZON]
        self.played, self.better = self.played_line[0], self.better_line[0]
        self.after = self.before.after(self.played)
        self.depth, self.target = depths(self.seat), self.before.rules.targets[self.place]

    def reasons(self) -> Iterator[Reason]:
        """Yield the reasons that apply, the most telling first. The last always does."""
        yield from self._win()
        if not self.played.numbers:
            merit = f", which {_gains(self.better)}"
            yield self._reason("pass", f"{self.seat} moves no piece", merit)
        if self.better.numbers:
            self.start, *_, self.end = self.played.numbers
            yield from self._retreat()
            yield from self._chain_stopped()
            yield from self._target_edge()
            yield from self._shallow_hole()
            yield from self._chain_missed()
            if not self.comparison.is_race:
                yield from self._ladder_given()
            yield from self._own_ladder()
            yield from self._lone_runner()
            yield from self._straggler()
        yield from self._slower_finish()
        if self.better.numbers:
            yield from self._off_centre()
        yield self._lines_compared()

    def _reason(self, kind: str, fault: str, merit: str, chain: Move | None = None) -> Reason:
        text = f"{KIND_NAMES[kind]}: {fault}. Better is {self.better}{merit}"
        is_plain = kind != "off-centre"
        is_too_long = kind == "ground-lost"
        return Reason(kind, text, self.better_line, chain, is_plain, is_too_long)

    def _plans(self) -> list[list[Move]]:
        after = self.before.after(self.better)
        later = [[self.better, move] for move in self.own_better[1:] if can_play(after, move)]
        return [[self.better], *later]

    def _planned(self, kind: str, fault: str, plan: Sequence[Move], effect: str) -> Reason:
        if len(plan) == 1:
            return self._reason(kind, fault, f", which {effect}")
        merit = f": next {self.seat} can play {plan[1]}, which {effect}"
        is_plain = kind.startswith("ladder") or not can_play(self.before, plan[1])
        return self._reason(kind, fault, merit, plan[1])._replace(is_plain=is_plain)

    def _win(self) -> Iterator[Reason]:
        if _wins(self.before, self.better):
            fault = f"{self.played} does not win yet"
            yield self._reason("win-missed", fault, ", which wins at once")
        if not any(_losses(self.before, self.better)):
            for how, reply in _losses(self.before, self.played):
                yield self._reason("win-allowed", f"{self.played} {how}", ", which does not", reply)

    def _retreat(self) -> Iterator[Reason]:
        rows = rows_from_home(self.seat)
        if rows[self.end] < rows[self.start] and _gain(self.played) < 0 < _gain(self.better):
            fault = f"{self.played} {_gains(self.played)}"
            yield self._reason("retreat", fault, f", which {_gains(self.better)}")

    def _chain_stopped(self) -> Iterator[Reason]:
        start, *landings, end = self.better.numbers
        more = _gain(self.better) - _gain(self.played)
        if start == self.start and self.end in landings and self.played.over and more > 0:
            fault = f"{self.played} stops, though the piece could have hopped on to {NAMES[end]}"
            yield self._reason("chain-stopped", fault, f", which {_gains(self.better)}")

    def _target_edge(self) -> Iterator[Reason]:
        """The piece stops beside the target, and the better line takes it inside in one move."""
        if self.end in self.target or not self.target & {*board.NEIGHBOURS[self.end]}:
            return
        for plan in self._plans():
            start, *_, end = plan[-1].numbers
            if start == self.start and start not in self.target and end in self.target:
                fault = f"{self.played} stops just outside the target"
                yield self._planned("target-edge", fault, plan, "takes that piece inside")

    def _shallow_hole(self) -> Iterator[Reason]:
        """The better move goes deeper, or a later one gets deeper through the hole now filled."""
        target, end = self.target, self.end
        if end not in target or self.start in target:
            return
        for plan in self._plans():
            start, *_, deeper = route = plan[-1].numbers
            is_deeper = deeper in target and self.depth[deeper] < self.depth[end]
            needs_hole = (len(plan) == 1 and start not in target) or end in route[1:]
            if is_deeper and needs_hole and not self.after.cells[deeper]:
                empty = f"{NAMES[deeper]}, deeper in the target, is still empty"
                fault = f"{self.played} fills {NAMES[end]} while {empty}"
                yield self._planned("shallow-hole", fault, plan, f"fills {NAMES[deeper]}")

    def _chain_missed(self) -> Iterator[Reason]:
        chain = self.better
        is_longer = _gain(chain) >= max(_gain(self.played), 0) + _MIN_DIFFERENCE
        if chain.over and is_longer:
            bend = _first_bend(chain)
            turn = "" if bend is None else f"turns at {NAMES[bend]} and "
            fault = f"{self.played} {_gains(self.played)}"
            yield self._reason("chain-missed", fault, f", which {turn}{_gains(chain)}")

    def _ladder_given(self) -> Iterator[Reason]:
        """Find a reply in the played line that is longer than any which the better move allows."""
        after_better = self.before.after(self.better)
        start, *_, end = self.better.numbers
        for turn, reply in enumerate(self.played_line[1 : self.seats], 1):
            instead = max(1, _gain(*self.better_line[turn : turn + 1]))
            is_longer = len(reply.over) > 1 and _gain(reply) >= instead + _MIN_DIFFERENCE
            is_denied = _gain(_longest(after_better, reply.seat)) < _gain(reply)
            if not (is_longer and is_denied and can_play(self.after, reply)):
                continue
            how, merit = "still lets", ", which leaves no such chain"
            if self.end in reply.over_numbers:
                how = f"puts a piece on {NAMES[self.end]} to hop over, and that lets"
            elif self.start in reply.numbers:
                how = f"empties {NAMES[self.start]}, and that lets"
            elif end in reply.numbers:
                merit = f", which blocks that chain on {NAMES[end]}"
            elif start in reply.over_numbers:
                merit = f", which takes the piece on {NAMES[start]} out of that ladder"
            fault = f"{self.played} {how} {reply.seat} play {reply}, which {_gains(reply)}"
            yield self._reason("ladder-given", fault, merit, reply)

    def _own_ladder(self) -> Iterator[Reason]:
        """The better line has a later chain that the move played spoils, or does not prepare."""
        longest = _longest(self.after, self.seat)
        for plan in self._plans()[1:]:
            chain = plan[1]
            is_longer = _gain(chain) >= max(1, _gain(longest)) + _MIN_DIFFERENCE
            if len(chain.over) < 2 or not is_longer:
                continue
            kind, fault = "ladder-broken", ""
            if not can_play(self.before, chain):
                if _gain(chain) > _gain(_longest(self.before, self.seat)):
                    kind = "ladder-unbuilt"
                if _gain(*plan) > _gain(self.played, longest):
                    fault = f"after {self.played}, {self.seat}'s longest move {_gains(longest)}"
            elif self.start in chain.over_numbers:
                fault = f"{self.played} takes away a piece that {self.seat} needs to hop over"
            elif self.end in chain.numbers and self.start != chain.numbers[0]:
                fault = f"{self.played} fills a hole that {self.seat} needs to land on"
            if fault:
                yield self._planned(kind, fault, plan, _gains(chain))

    def _leads_over(self, hole: int) -> list[int]:
        """Return how far a hole is ahead of each of the mover's other pieces, after the move."""
        others = [other for other in self.after.pieces(self.place) if other != hole]
        return [self.depth[other] - self.depth[hole] for other in others] or [0]

    def _lone_runner(self) -> Iterator[Reason]:
        lead = min(self._leads_over(self.end))
        is_needless = self.better.numbers[0] != self.start and _gain(self.played) > 0
        if is_needless and lead >= _AHEAD_OF_ALL_OTHERS and _gain(self.better) > 0:
            fault = f"{self.played} takes one piece {lead} holes ahead of all the rest"
            yield self._reason("lone-runner", fault, ", which brings up one of the others")

    def _straggler(self) -> Iterator[Reason]:
        """The better move advances a piece that the move played leaves far behind."""
        rear = self.better.numbers[0]
        if rear == self.start or _gain(self.better) <= 0:
            return
        gap, lead = -max(self._leads_over(rear)), self.depth[rear] - self.depth[self.start]
        if gap >= _MIN_DIFFERENCE:
            fault = f"{self.played} leaves the piece on {NAMES[rear]} at the back, {gap} holes"
            fault += " behind all the rest"
            yield self._reason("straggler", fault, ", which brings it forward")
        elif lead >= _FAR_BEHIND:
            fault = f"{self.played} moves a piece that is already {lead} holes ahead"
            fault += f" of the one on {NAMES[rear]}"
            yield self._reason("straggler", fault, ", which brings that one up")

    def _slower_finish(self) -> Iterator[Reason]:
        comparison, length = self.comparison, len(self.comparison.finish)
        if self.finish and comparison.wasted > 0:
            found = "" if comparison.is_exact else " found"
            slow = f"takes {round(length + comparison.wasted)} moves"
            fault = f"with {self.played}, the shortest finish{found} {slow}"
            merit = f", which starts a finish in {length}"
            outcome = positions_along(self.before, comparison.finish)[-1].outcome
            if outcome and outcome.ending == "anti-blocking":
                merit += " by anti-blocking"
            is_too_long = length > _LONGEST_LISTED
            if not is_too_long:
                merit += "".join(f", then {move}" for move in comparison.finish[1:])
            reason = self._reason("race-thrown", fault, merit)
            # A finish that counts on another seat's piece staying in the target is hard to see.
            is_target_clear = {*map(self.before.owner, self.target)} <= {None, self.seat}
            is_plain = is_target_clear and length <= _HORIZON
            yield reason._replace(better=self.finish, is_plain=is_plain, is_too_long=is_too_long)

    def _off_centre(self) -> Iterator[Reason]:
        rotation, middle = rotation_to_blue(self.seat), len(board.FILES) // 2
        # Holes of a row are two files apart.
        width, *others = (
            abs(board.COORDINATES[rotation[hole]][0] - middle) // 2
            for hole in (self.end, self.start, self.better.numbers[-1])
        )
        if width >= _WIDE and width > max(others):
            way = f"the line from the tip of {self.seat}'s home to the tip of the target"
            fault = f"{self.played} goes out to the side, away from {way}"
            yield self._reason("off-centre", fault, ", which ends nearer to that line")

    def _lines_compared(self) -> Reason:
        """Count the holes gained in each line, up to the first difference within two rounds."""
        lines = self.played_line, self.better_line
        for at in range(min(2 * self.seats, *map(len, lines))):
            played, better = (line[: at + 1] for line in lines)
            turn, seat = at % self.seats, played[at].seat
            here, there = played[turn :: self.seats], better[turn :: self.seats]
            more = max(0, _gain(*here)) - max(0, _gain(*there))
            if (more if turn else -more) < _MIN_DIFFERENCE:
                continue
            gaining, other = (played, better) if turn else (better, played)
            # A later move that both lines allow does not explain the difference.
            if at and can_play(positions_along(self.before, other)[at - 1], gaining[at]):
                break
            gains = f"{seat} {_gains(*here)} in {counted(len(here), 'move')}"
            fault = f"with {self.played}{_then(played)}, {gains}"
            merit = f"{_then(better)}, with which {seat} {_gains(*there)}"
            return self._reason("ground-lost", fault, merit)
        fault = (
            f"the engine likes the position less after {self.played}{_then(self.played_line[:3])}"
        )
        return self._reason("ground-lost", fault, _then(self.better_line[:3]))


def _then(line: Sequence[Move]) -> str:
    """Name the moves that are expected to follow a line's first."""
    return f" (and then {' '.join(map(str, line[1:]))})" if line[1:] else ""
