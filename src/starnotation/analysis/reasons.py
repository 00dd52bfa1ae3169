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
_MIN_GAIN_DIFFERENCE = 2
_BEHIND_ALL_OTHERS = 2
_BEHIND_MOVED_PIECE = 5


class Reason(NamedTuple):
    kind: ReasonKind
    text: str


class MoveComparison(NamedTuple):
    """The position, the move played and the better one; in a race, the own moves to the finish by
    each, that move included."""

    before: Position
    played: Move
    better: Move
    finishes: tuple[int, int] | None = None


def reason_for(comparison: MoveComparison) -> Reason | None:
    """None rather than one that says nothing."""
    if not comparison.played.numbers or not comparison.better.numbers:
        return None
    return next(
        (Reason(kind, text) for kind, detect in _DETECTORS if (text := detect(comparison))), None
    )


def _gain(move: Move | None) -> int:
    return gain(move.seat, move.numbers) if move else 0


def _longest_move(position: Position) -> Move | None:
    return max(position.legal_moves(), key=_gain, default=None)


def _wins(position: Position, move: Move) -> bool:
    outcome = position.after(move).outcome
    return outcome is not None and outcome.winner == move.seat


def _retreat(comparison: MoveComparison) -> str | None:
    route, rotation = comparison.played.numbers, rotation_to_blue(comparison.played.seat)
    start, end = (board.COORDINATES[rotation[hole]][1] for hole in (route[0], route[-1]))
    if end >= start or _gain(comparison.played) >= 0:
        return None
    return f"a retreat: it goes back {counted(-_gain(comparison.played), 'hole')}"


def _win_missed(comparison: MoveComparison) -> str | None:
    return (
        f"a win missed: {comparison.better} wins at once"
        if _wins(comparison.before, comparison.better)
        else None
    )


def _loss_after(before: Position, move: Move) -> str | None:
    after = before.after(move)
    if outcome := after.outcome:
        is_lost = outcome.winner not in (None, move.seat)
        return f"it fills {outcome.winner}'s target" if is_lost else None
    reply = next((reply for reply in after.legal_moves() if _wins(after, reply)), None)
    return f"{reply.seat} wins with {reply}" if reply else None


def _win_allowed(comparison: MoveComparison) -> str | None:
    how = _loss_after(comparison.before, comparison.played)
    return (
        f"a win allowed: {how}"
        if how and not _loss_after(comparison.before, comparison.better)
        else None
    )


def _race_thrown(comparison: MoveComparison) -> str | None:
    if not comparison.finishes or comparison.finishes[0] <= comparison.finishes[1]:
        return None
    slow, quick = comparison.finishes
    lost = counted(slow - quick, "move")
    return f"a race thrown by {lost}: the finish now takes {slow}, not {quick}"


def _chain_missed(comparison: MoveComparison) -> str | None:
    played, better = _gain(comparison.played), _gain(comparison.better)
    if not comparison.better.over or better < played + _MIN_GAIN_DIFFERENCE:
        return None
    return f"a longer chain missed: {comparison.better} gains {better} holes, and this {played or 'none'}"


def _ladder_given(comparison: MoveComparison) -> str | None:
    reply, other_reply = (
        _longest_move(comparison.before.after(move))
        for move in (comparison.played, comparison.better)
    )
    if not reply or len(reply.over) < 2 or _gain(reply) < _gain(other_reply) + _MIN_GAIN_DIFFERENCE:
        return None
    start, end = comparison.played.numbers[0], comparison.played.numbers[-1]
    is_caused = end in reply.over_numbers or start in reply.numbers
    what = "given away" if is_caused else "left open"
    return f"a ladder {what}: {reply.seat} can play {reply}, which gains {_gain(reply)} holes"


def _ladder_after_better(comparison: MoveComparison) -> Move | None:
    """The mover's next chain after the better move, if it is longer than any after the other."""
    after_better, after_played = (
        _longest_move(replace(comparison.before.after(move), played=comparison.before.played))
        for move in (comparison.better, comparison.played)
    )
    if (
        not after_better
        or len(after_better.over) < 2
        or after_better.numbers[0] == comparison.played.numbers[0]
    ):
        return None
    return (
        after_better if _gain(after_better) >= _gain(after_played) + _MIN_GAIN_DIFFERENCE else None
    )


def _ladder_broken(comparison: MoveComparison) -> str | None:
    ladder, (start, *_, end) = _ladder_after_better(comparison), comparison.played.numbers
    if not ladder or ladder not in comparison.before.legal_moves():
        return None
    if start in ladder.over_numbers:
        return f"a ladder broken: {ladder} needs the piece on {board.NAMES[start]}"
    is_blocked = end in ladder.numbers
    return f"a ladder broken: {ladder} needs {board.NAMES[end]} empty" if is_blocked else None


def _ladder_unbuilt(comparison: MoveComparison) -> str | None:
    ladder = _ladder_after_better(comparison)
    if not ladder or ladder.ends in [move.ends for move in comparison.before.legal_moves()]:
        return None
    return f"a ladder not built: {comparison.better} prepares {ladder}, which gains {_gain(ladder)} holes"


def _shallow_hole(comparison: MoveComparison) -> str | None:
    before, depth = comparison.before, depths(comparison.played.seat)
    target = before.rules.targets[before.place]
    end, deeper = comparison.played.numbers[-1], comparison.better.numbers[-1]
    if end not in target or deeper not in target or depth[deeper] >= depth[end]:
        return None
    return f"a shallow hole filled early: {board.NAMES[end]}, while {board.NAMES[deeper]} is empty"


def _straggler(comparison: MoveComparison) -> str | None:
    depth = depths(comparison.played.seat)
    pieces = comparison.before.pieces(comparison.before.place)
    rear, moved = comparison.better.numbers[0], comparison.played.numbers[0]
    others = [depth[hole] for hole in pieces if hole != rear]
    if moved == rear or depth[rear] < max(others) or _gain(comparison.better) <= 0:
        return None
    text = f"a straggler: the piece on {board.NAMES[rear]} is"
    if (behind := depth[rear] - max(others)) >= _BEHIND_ALL_OTHERS:
        return f"{text} {behind} holes behind the rest"
    behind = depth[rear] - depth[moved]
    return (
        f"{text} {behind} holes behind the one that moved"
        if behind >= _BEHIND_MOVED_PIECE
        else None
    )


_DETECTORS: tuple[tuple[ReasonKind, Callable[[MoveComparison], str | None]], ...] = (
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
