"""Why one move is worse than another, in terms that a player can see on the board."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from starnotation.analysis.evaluation import rotation_to_blue
from starnotation.problems.wording import counted
from starnotation.rules import board
from starnotation.rules.distance import depths, gain
from starnotation.rules.move import Move
from starnotation.rules.position import Position

ReasonKind = Literal[
    "retreat",
    "win-missed",
    "win-allowed",
    "race-thrown",
    "chain-missed",
    "ladder-given",
    "ladder-broken",
    "ladder-unbuilt",
    "shallow-hole",
    "straggler",
]
# Smaller differences are no explanation.
_TELLING_HOLES = 2
_STRAGGLING_HOLES = 2
_FAR_BEHIND = 5


class Reason(NamedTuple):
    kind: ReasonKind
    words: str


class MoveComparison(NamedTuple):
    """The position, the move played and the better one; in a race, the own moves to the finish by
    each, that move included."""

    before: Position
    played: Move
    better: Move
    finishes: tuple[int, int] | None = None


def reason_for(case: MoveComparison) -> Reason | None:
    """None rather than one that says nothing."""
    if not case.played.numbers or not case.better.numbers:
        return None
    return next((Reason(kind, words) for kind, test in _TESTS if (words := test(case))), None)


def _gain(move: Move | None) -> int:
    return gain(move.seat, move.numbers) if move else 0


def _longest(position: Position) -> Move | None:
    return max(position.legal_moves(), key=_gain, default=None)


def _has_won(position: Position, move: Move) -> bool:
    outcome = position.after(move).outcome
    return outcome is not None and outcome.winner == move.seat


def _retreat(case: MoveComparison) -> str | None:
    route, view = case.played.numbers, rotation_to_blue(case.played.seat)
    start, end = (board.COORDINATES[view[hole]][1] for hole in (route[0], route[-1]))
    if end >= start or _gain(case.played) >= 0:
        return None
    return f"a retreat: it goes back {counted(-_gain(case.played), 'hole')}"


def _win_missed(case: MoveComparison) -> str | None:
    return (
        f"a win missed: {case.better} wins at once" if _has_won(case.before, case.better) else None
    )


def _loss_after(before: Position, move: Move) -> str | None:
    after = before.after(move)
    if outcome := after.outcome:
        is_lost = outcome.winner not in (None, move.seat)
        return f"it fills {outcome.winner}'s target" if is_lost else None
    reply = next((reply for reply in after.legal_moves() if _has_won(after, reply)), None)
    return f"{reply.seat} wins with {reply}" if reply else None


def _win_allowed(case: MoveComparison) -> str | None:
    how = _loss_after(case.before, case.played)
    return f"a win allowed: {how}" if how and not _loss_after(case.before, case.better) else None


def _race_thrown(case: MoveComparison) -> str | None:
    if not case.finishes or case.finishes[0] <= case.finishes[1]:
        return None
    slow, quick = case.finishes
    lost = counted(slow - quick, "move")
    return f"a race thrown by {lost}: the finish now takes {slow}, not {quick}"


def _chain_missed(case: MoveComparison) -> str | None:
    played, better = _gain(case.played), _gain(case.better)
    if not case.better.over or better < played + _TELLING_HOLES:
        return None
    return f"a longer chain missed: {case.better} gains {better} holes, and this {played or 'none'}"


def _ladder_given(case: MoveComparison) -> str | None:
    reply, otherwise = (_longest(case.before.after(move)) for move in (case.played, case.better))
    if not reply or len(reply.over) < 2 or _gain(reply) < _gain(otherwise) + _TELLING_HOLES:
        return None
    start, end = case.played.numbers[0], case.played.numbers[-1]
    is_made = end in reply.over_numbers or start in reply.numbers
    what = "given away" if is_made else "left open"
    return f"a ladder {what}: {reply.seat} can play {reply}, which gains {_gain(reply)} holes"


def _ladder_after_better(case: MoveComparison) -> Move | None:
    """The mover's next chain after the better move, if it is longer than any after the other."""
    kept, left = (
        _longest(replace(case.before.after(move), played=case.before.played))
        for move in (case.better, case.played)
    )
    if not kept or len(kept.over) < 2 or kept.numbers[0] == case.played.numbers[0]:
        return None
    return kept if _gain(kept) >= _gain(left) + _TELLING_HOLES else None


def _ladder_broken(case: MoveComparison) -> str | None:
    ladder, (start, *_, end) = _ladder_after_better(case), case.played.numbers
    if not ladder or ladder not in case.before.legal_moves():
        return None
    if start in ladder.over_numbers:
        return f"a ladder broken: {ladder} needs the piece on {board.NAMES[start]}"
    is_blocked = end in ladder.numbers
    return f"a ladder broken: {ladder} needs {board.NAMES[end]} empty" if is_blocked else None


def _ladder_unbuilt(case: MoveComparison) -> str | None:
    ladder = _ladder_after_better(case)
    if not ladder or ladder.ends in [move.ends for move in case.before.legal_moves()]:
        return None
    return f"a ladder not built: {case.better} prepares {ladder}, which gains {_gain(ladder)} holes"


def _shallow_hole(case: MoveComparison) -> str | None:
    before, depth = case.before, depths(case.played.seat)
    target = before.rules.targets[before.place]
    end, deeper = case.played.numbers[-1], case.better.numbers[-1]
    if end not in target or deeper not in target or depth[deeper] >= depth[end]:
        return None
    return f"a shallow hole filled early: {board.NAMES[end]}, while {board.NAMES[deeper]} is empty"


def _straggler(case: MoveComparison) -> str | None:
    depth = depths(case.played.seat)
    pieces = case.before.pieces(case.before.place)
    rear, moved = case.better.numbers[0], case.played.numbers[0]
    others = [depth[hole] for hole in pieces if hole != rear]
    if moved == rear or depth[rear] < max(others) or _gain(case.better) <= 0:
        return None
    words = f"a straggler: the piece on {board.NAMES[rear]} is"
    if (behind := depth[rear] - max(others)) >= _STRAGGLING_HOLES:
        return f"{words} {behind} holes behind the rest"
    behind = depth[rear] - depth[moved]
    return f"{words} {behind} holes behind the one that moved" if behind >= _FAR_BEHIND else None


_TESTS: tuple[tuple[ReasonKind, Callable[[MoveComparison], str | None]], ...] = (
    ("retreat", _retreat),
    ("win-missed", _win_missed),
    ("win-allowed", _win_allowed),
    ("race-thrown", _race_thrown),
    ("chain-missed", _chain_missed),
    ("ladder-given", _ladder_given),
    ("ladder-broken", _ladder_broken),
    ("shallow-hole", _shallow_hole),
    ("ladder-unbuilt", _ladder_unbuilt),
    ("straggler", _straggler),
)
