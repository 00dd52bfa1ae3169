"""Explain why one move is worse than another, in terms that a player can count on the board.

Whatever a reason claims happens in the better line, in a line that the reason spells out, or on the
board after the move played. Each detector returns None unless its reason applies.
"""

from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from starnotation.engine.evaluation import rotation_to_blue
from starnotation.problems.wording import counted
from starnotation.reviewing.comparison import Comparison, positions_along
from starnotation.rules import board
from starnotation.rules.distance import depths, gain
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position

ReasonKind = Literal[
    "retreat",
    "pass",
    "win-missed",
    "win-allowed",
    "race-thrown",
    "chain-missed",
    "ladder-given",
    "ladder-broken",
    "ladder-unbuilt",
    "shallow-hole",
    "target-edge",
    "lone-runner",
    "straggler",
    "off-centre",
    "ground-lost",
]
# What a summary calls each kind.
KIND_NAMES: dict[ReasonKind, str] = {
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
    """`chain` is the move that the text speaks of, if there is one."""

    kind: ReasonKind
    text: str
    chain: Move | None = None


def reason_for(comparison: Comparison) -> Reason | None:
    """Return the first reason that applies, or None if there is no clear one."""
    lines = _Lines(comparison)
    if not lines.better.numbers:
        return None
    if not lines.played.numbers:
        text = f"a needless pass: {lines.better} gains {_holes(_gain(lines.better))}"
        return Reason("pass", text, lines.better) if _gain(lines.better) > 0 else None
    detectors = _RACE_DETECTORS if comparison.is_race else _DETECTORS
    return next(filter(None, (detect(lines) for detect in detectors)), None)


def shown_line(comparison: Comparison, reason: Reason | None) -> tuple[Move, ...]:
    """Return as much of the better line as is printed, which is all that its reason relies on."""
    if comparison.is_race and reason and reason.kind == "race-thrown":
        return comparison.better
    return comparison.better[: _HORIZON * len(comparison.before.rules.seats)]


class _Lines:
    """A comparison, with what most detectors need to know about it."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.before = comparison, comparison.before
        self.seat, self.place = self.before.seat, self.before.place
        self.seats = len(self.before.rules.seats)
        self.played_line = comparison.played[: _HORIZON * self.seats]
        self.better_line = shown_line(comparison, None)
        self.played, self.better = self.played_line[0], self.better_line[0]
        # The mover's own moves in each line.
        self.own_played = self.played_line[:: self.seats]
        self.own_better = self.better_line[:: self.seats]
        self.after = self.before.after(self.played)
        self.depth = depths(self.seat)
        self.target = self.before.rules.targets[self.place]


def _gain(move: Move) -> int:
    return gain(move.seat, move.numbers)


def _holes(count: int) -> str:
    return counted(count, "hole")


def _spelled(line: Iterable[Move]) -> str:
    return " ".join(map(str, line))


def _cited(lines: _Lines, move: Move) -> str:
    """Name a move of the better line so that a later one is not taken for the better move."""
    return str(move) if move == lines.better else f"later in the better line, {move}"


def _route_on(position: Position, move: Move) -> Move | None:
    """Return the move between the same two holes on this board, whoever is to move."""
    if not move.numbers or position.owner(move.numbers[0]) != move.seat:
        return None
    route = position.routes_from(move.numbers[0]).get(move.numbers[-1])
    return move_of(move.seat, bytes(route)) if route else None


def _from_home(lines: _Lines, hole: int) -> tuple[int, int]:
    """Return a hole's x and row, as the mover sees the board."""
    return board.COORDINATES[rotation_to_blue(lines.seat)[hole]]


def _retreat(lines: _Lines) -> Reason | None:
    start, *_, end = (_from_home(lines, hole)[1] for hole in lines.played.numbers)
    if end >= start or _gain(lines.played) >= 0 or _gain(lines.better) < 0:
        return None
    return Reason("retreat", f"a retreat: it goes back {_holes(-_gain(lines.played))}")


def _wins(position: Position, move: Move) -> bool:
    outcome = position.after(move).outcome
    return outcome is not None and outcome.winner == move.seat


def _win_missed(lines: _Lines) -> Reason | None:
    if not _wins(lines.before, lines.better):
        return None
    return Reason("win-missed", f"a win missed: {lines.better} wins at once", lines.better)


def _loss_after(before: Position, move: Move) -> Reason | None:
    """Describe how the move loses at once or to the next reply, if it does."""
    after = before.after(move)
    if outcome := after.outcome:
        text = f"a win allowed: it fills {outcome.winner}'s target"
        return Reason("win-allowed", text) if outcome.winner not in (None, move.seat) else None
    for reply in after.legal_moves():
        if _wins(after, reply):
            return Reason("win-allowed", f"a win allowed: {reply.seat} wins with {reply}", reply)
    return None


def _win_allowed(lines: _Lines) -> Reason | None:
    reason = _loss_after(lines.before, lines.played)
    return None if not reason or _loss_after(lines.before, lines.better) else reason


def _slower_finish(lines: _Lines) -> Reason | None:
    finish = lines.comparison.finish
    if not finish or finish.wasted <= 0:
        return None
    if not lines.comparison.is_race:
        better = f"if the other pieces stand still, {_spelled(finish.moves)}"
    elif rest := finish.moves[len(lines.comparison.better[:: lines.seats]) :]:
        # The printed line ends early if another seat finishes first.
        better = f"the better line, followed by {_spelled(rest)},"
    else:
        better = "the better line"
    slow = "with this move it takes" if finish.is_exact else "the best found with this move takes"
    quick = f"{better} finishes in {counted(len(finish.moves), 'move')}"
    return Reason("race-thrown", f"a slower finish: {quick}; {slow} {finish.played_length}")


def _first_bend(move: Move) -> int | None:
    """Return the landing at which a chain first changes direction."""
    points = [board.COORDINATES[hole] for hole in move.numbers]
    legs = [(x2 - x1, y2 - y1) for (x1, y1), (x2, y2) in pairwise(points)]
    for hole, ((x1, y1), (x2, y2)) in zip(move.numbers[1:], pairwise(legs), strict=False):
        if x1 * y2 != x2 * y1:
            return hole
    return None


def _chain_missed(lines: _Lines) -> Reason | None:
    chain, played = lines.better, _gain(lines.played)
    if not chain.over or _gain(chain) < max(played, 0) + _MIN_DIFFERENCE:
        return None
    if chain.ends in [move.ends for move in lines.own_played[1:2]]:
        return None  # It is only put off for a move.
    gains = f"gains {_gain(chain)} holes; this move gains {played if played > 0 else 'none'}"
    if (bend := _first_bend(chain)) is None:
        return Reason("chain-missed", f"a longer chain missed: {chain} {gains}", chain)
    text = f"a bending chain missed: {chain} turns at {board.NAMES[bend]} and {gains}"
    return Reason("chain-missed", text, chain)


def _ladder_given(lines: _Lines) -> Reason | None:
    """Find a reply in the played line that is longer than any which the better move allows."""
    after_better = lines.before.after(lines.better)
    start, *_, end = lines.played.numbers
    for seat_offset, expected in enumerate(lines.played_line[1 : lines.seats], 1):
        reply = _route_on(lines.after, expected)
        if not reply or len(reply.over) < 2 or _route_on(after_better, reply):
            continue
        instead = sum(map(_gain, lines.better_line[seat_offset : seat_offset + 1]))
        if _gain(reply) >= max(instead, 0) + _MIN_DIFFERENCE:
            is_caused = end in reply.over_numbers or start in reply.numbers
            what = "given away" if is_caused else "left open"
            how = f"{reply.seat} can play {reply}, which gains {_gain(reply)} holes"
            return Reason("ladder-given", f"a ladder {what}: {how}", reply)
    return None


def _later_chains(lines: _Lines) -> Iterable[Move]:
    """Yield the mover's later chains in the better line that the played line cannot match."""
    for turn, chain in enumerate(lines.own_better[1:3], 1):
        longest = max(map(_gain, lines.own_played[1 : turn + 1]), default=0)
        if len(chain.over) >= 2 and _gain(chain) >= max(longest, 1) + _MIN_DIFFERENCE:
            yield chain


def _ladder_broken(lines: _Lines) -> Reason | None:
    start, *_, end = lines.played.numbers
    for chain in _later_chains(lines):
        if chain.numbers[0] == start or _route_on(lines.before, chain) != chain:
            continue
        if _route_on(lines.after, chain):
            continue
        if start in chain.over_numbers or end in chain.numbers:
            is_hopped = start in chain.over_numbers
            what = (
                f"the piece on {board.NAMES[start]}" if is_hopped else f"{board.NAMES[end]} empty"
            )
            return Reason("ladder-broken", f"a ladder broken: {chain} needs {what}", chain)
    return None


def _ladder_unbuilt(lines: _Lines) -> Reason | None:
    start, *_, end = lines.better.numbers
    for chain in _later_chains(lines):
        is_prepared = end in (chain.numbers[0], *chain.over_numbers) or start in chain.numbers[1:]
        # If the piece moves again first, that later move may be what prepares the chain.
        between = lines.own_better[1 : lines.own_better.index(chain, 1)]
        has_moved_on = any(move.numbers[:1] == (end,) for move in between)
        if is_prepared and not has_moved_on and not _route_on(lines.before, chain):
            how = f"{lines.better} prepares {chain}, which gains {_gain(chain)} holes"
            return Reason("ladder-unbuilt", f"a ladder not built: {how}", chain)
    return None


def _shallow_hole(lines: _Lines) -> Reason | None:
    """The better move goes deeper, or a later one gets deeper through the hole now filled."""
    start, *_, end = lines.played.numbers
    if end not in lines.target or start in lines.target:
        return None
    for move in filter(_gain, lines.own_better):
        deeper = move.numbers[-1]
        if deeper not in lines.target or lines.depth[deeper] >= lines.depth[end]:
            continue
        is_filled_instead = move == lines.better and move.numbers[0] not in lines.target
        if not lines.after.cells[deeper] and (is_filled_instead or end in move.numbers[1:]):
            how = f"{board.NAMES[end]}, while {board.NAMES[deeper]} is empty"
            text = f"a shallow hole filled early: {how}; {_cited(lines, move)} fills it"
            return Reason("shallow-hole", text, move)
    return None


def _target_edge(lines: _Lines) -> Reason | None:
    """The piece stops beside the target, and the better line takes it inside in one move."""
    start, *_, end = lines.played.numbers
    if end in lines.target or not any(hole in lines.target for hole in board.NEIGHBOURS[end]):
        return None
    for move in lines.own_better:
        if move.numbers[:1] == (start,):
            how = f"it stops on {board.NAMES[end]}, just outside; {_cited(lines, move)} takes it in"
            text = f"a piece dropped on the target's edge: {how}"
            return Reason("target-edge", text, move) if move.numbers[-1] in lines.target else None
    return None


def _others_depths(lines: _Lines, hole: int) -> list[int]:
    return [lines.depth[other] for other in lines.after.pieces(lines.place) if other != hole]


def _lone_runner(lines: _Lines) -> Reason | None:
    start, *_, end = lines.played.numbers
    others = _others_depths(lines, end)
    if not others or lines.better.numbers[0] == start or _gain(lines.played) <= 0:
        return None
    if (ahead := min(others) - lines.depth[end]) < _AHEAD_OF_ALL_OTHERS:
        return None
    how = f"the piece on {board.NAMES[end]} is {ahead} holes ahead of the rest"
    left = f"leaves stragglers up to {max(others) - lines.depth[end]} holes behind"
    return Reason("lone-runner", f"a lone runner: {how}, and {left}")


def _straggler(lines: _Lines) -> Reason | None:
    """The better move advances the last piece, which is far behind on the board shown."""
    rear, (start, *_, end) = lines.better.numbers[0], lines.played.numbers
    others = _others_depths(lines, rear)
    if start == rear or lines.depth[rear] < max(others) or _gain(lines.better) <= 0:
        return None
    text = f"a straggler: the piece on {board.NAMES[rear]} is"
    if (behind := lines.depth[rear] - max(others)) >= _MIN_DIFFERENCE:
        return Reason("straggler", f"{text} {behind} holes behind the rest")
    if (behind := lines.depth[rear] - lines.depth[end]) >= _BEHIND_MOVED_PIECE:
        return Reason("straggler", f"{text} {behind} holes behind the one that moved")
    return None


def _off_centre(lines: _Lines) -> Reason | None:
    def width(hole: int) -> int:
        # Holes of a row are two files apart.
        return abs(_from_home(lines, hole)[0] - len(board.FILES) // 2) // 2

    start, *_, end = lines.played.numbers
    if width(end) < _WIDE or width(end) <= max(width(start), width(lines.better.numbers[-1])):
        return None
    how = f"{board.NAMES[end]} is {width(end)} holes from the middle of its row"
    return Reason("off-centre", f"a piece sent wide: {how}")


def _ground_lost(lines: _Lines) -> Reason | None:
    """Compare the holes that the mover gains in each line, and then those that another seat does.

    The text quotes the fewest moves after which the gap stays open to the end of the lines.
    """
    length = min(len(lines.played_line), len(lines.better_line))
    for seat_offset in range(lines.seats):
        played, better = (
            [*accumulate(map(_gain, line[seat_offset : length : lines.seats]))]
            for line in (lines.played_line, lines.better_line)
        )
        sign, count = -1 if seat_offset else 1, len(played)
        while count and sign * (better[count - 1] - played[count - 1]) >= _MIN_DIFFERENCE:
            count -= 1
        if count == len(played):
            continue
        line = lines.played_line[: count * lines.seats + seat_offset + 1]
        seat, moves = line[-1].seat, counted(count + 1, "move")
        if count:
            here = f"in {moves} {seat} gains {_holes(played[count])} ({_spelled(line)})"
        else:
            here = f"{line[-1]} gains {seat} {_holes(played[0])}"
        what = "ground given" if seat_offset else "ground lost"
        return Reason("ground-lost", f"{what}: {here}, against {better[count]} in the better line")
    return None


def _net_ground_lost(lines: _Lines) -> Reason | None:
    """With two seats, compare what both gain over the whole of the two lines."""
    length = min(len(lines.played_line), len(lines.better_line))
    if lines.seats != 2 or length < 2:
        return None
    played, better = lines.played_line[:length], lines.better_line[:length]
    own, other, better_own, better_other = (
        sum(map(_gain, line[turn::2])) for line in (played, better) for turn in (0, 1)
    )
    if (better_own - better_other) - (own - other) < _MIN_DIFFERENCE:
        return None
    here = f"{lines.seat} gains {_holes(own)} and {played[1].seat} {other} ({_spelled(played)})"
    there = f"{better_own} and {better_other} in the better line"
    return Reason("ground-lost", f"ground lost: {here}, against {there}")


def _straggler_at_line_end(lines: _Lines) -> Reason | None:
    """Compare where the mover's last piece stands at the end of the two lines."""
    length = (min(len(lines.own_played), len(lines.own_better)) - 1) * lines.seats + 1
    played, better = (
        max(
            positions_along(lines.before, line)[length - 1].pieces(lines.place),
            key=lines.depth.__getitem__,
        )
        for line in (lines.played_line, lines.better_line)
    )
    if (behind := lines.depth[played] - lines.depth[better]) < _MIN_DIFFERENCE:
        return None
    here = (
        f"after {_spelled(lines.played_line[:length])} the last piece is on {board.NAMES[played]}"
    )
    there = f"in the better line it is on {board.NAMES[better]}, {behind} holes further on"
    return Reason("straggler", f"a straggler: {here}, and {there}")


# The detectors are tried in this order.
_Detectors = tuple[Callable[[_Lines], Reason | None], ...]
_COMMON_DETECTORS: _Detectors = (
    _win_missed,
    _win_allowed,
    _retreat,
    _target_edge,
    _shallow_hole,
    _chain_missed,
)
_RACE_DETECTORS: _Detectors = (
    *_COMMON_DETECTORS,
    _ladder_broken,
    _lone_runner,
    _straggler,
    _slower_finish,
)
_DETECTORS: _Detectors = (
    *_COMMON_DETECTORS,
    _ladder_given,
    _ladder_broken,
    _lone_runner,
    _ladder_unbuilt,
    _straggler,
    _slower_finish,
    _off_centre,
    _ground_lost,
    _straggler_at_line_end,
    _net_ground_lost,
)
