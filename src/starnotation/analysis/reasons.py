"""Explain why one move is worse than another, in terms that a player can see on the board.

Each detector returns a sentence if its reason applies, and None otherwise.
"""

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
# These thresholds are in holes. A smaller difference does not explain a mistake.
_MIN_GAIN_DIFFERENCE = 2
_BEHIND_ALL_OTHERS = 2
_BEHIND_MOVED_PIECE = 5


class Reason(NamedTuple):
    kind: ReasonKind
    text: str


class MoveComparison(NamedTuple):
    """A position, the move played in it and a better move.

    In a race, `finishes` gives how many moves the mover needs to finish with the played move and
    with the better one, counting that move.
    """

    before: Position
    played: Move
    better: Move
    finishes: tuple[int, int] | None = None


def reason_for(moves: MoveComparison) -> Reason | None:
    """Return the first reason that applies, or None if there is no clear one."""
    if not moves.played.numbers or not moves.better.numbers:
        return None
    for kind, detect in _DETECTORS:
        if text := detect(moves):
            return Reason(kind, text)
    return None


def _gain(move: Move | None) -> int:
    return gain(move.seat, move.numbers) if move else 0


def _longest_move(position: Position) -> Move | None:
    return max(position.legal_moves(), key=_gain, default=None)


def _wins(position: Position, move: Move) -> bool:
    outcome = position.after(move).outcome
    return outcome is not None and outcome.winner == move.seat


def _retreat(moves: MoveComparison) -> str | None:
    route, rotation = moves.played.numbers, rotation_to_blue(moves.played.seat)
    start, end = (board.COORDINATES[rotation[hole]][1] for hole in (route[0], route[-1]))
    if end >= start or _gain(moves.played) >= 0:
        return None
    return f"a retreat: it goes back {counted(-_gain(moves.played), 'hole')}"


def _win_missed(moves: MoveComparison) -> str | None:
    return (
        f"a win missed: {moves.better} wins at once" if _wins(moves.before, moves.better) else None
    )


def _loss_after(before: Position, move: Move) -> str | None:
    """Describe how the move loses at once or to the next reply, if it does."""
    after = before.after(move)
    if outcome := after.outcome:
        is_lost = outcome.winner not in (None, move.seat)
        return f"it fills {outcome.winner}'s target" if is_lost else None
    reply = next((reply for reply in after.legal_moves() if _wins(after, reply)), None)
    return f"{reply.seat} wins with {reply}" if reply else None


def _win_allowed(moves: MoveComparison) -> str | None:
    how = _loss_after(moves.before, moves.played)
    return f"a win allowed: {how}" if how and not _loss_after(moves.before, moves.better) else None


def _race_thrown(moves: MoveComparison) -> str | None:
    if not moves.finishes or moves.finishes[0] <= moves.finishes[1]:
        return None
    slow, quick = moves.finishes
    lost = counted(slow - quick, "move")
    return f"a race thrown by {lost}: the finish now takes {slow}, not {quick}"


def _chain_missed(moves: MoveComparison) -> str | None:
    played, better = _gain(moves.played), _gain(moves.better)
    if not moves.better.over or better < played + _MIN_GAIN_DIFFERENCE:
        return None
    return (
        f"a longer chain missed: {moves.better} gains {better} holes, and this {played or 'none'}"
    )


def _ladder_given(moves: MoveComparison) -> str | None:
    reply, other_reply = (
        _longest_move(moves.before.after(move)) for move in (moves.played, moves.better)
    )
    if not reply or len(reply.over) < 2 or _gain(reply) < _gain(other_reply) + _MIN_GAIN_DIFFERENCE:
        return None
    start, end = moves.played.numbers[0], moves.played.numbers[-1]
    is_caused = end in reply.over_numbers or start in reply.numbers
    what = "given away" if is_caused else "left open"
    return f"a ladder {what}: {reply.seat} can play {reply}, which gains {_gain(reply)} holes"


def _ladder_after_better(moves: MoveComparison) -> Move | None:
    """Return the chain that the better move prepares, if the played move allows none as long."""
    after_better, after_played = (
        _longest_move(replace(moves.before.after(move), played=moves.before.played))
        for move in (moves.better, moves.played)
    )
    if (
        not after_better
        or len(after_better.over) < 2
        or after_better.numbers[0] == moves.played.numbers[0]
    ):
        return None
    return (
        after_better if _gain(after_better) >= _gain(after_played) + _MIN_GAIN_DIFFERENCE else None
    )


def _ladder_broken(moves: MoveComparison) -> str | None:
    ladder, (start, *_, end) = _ladder_after_better(moves), moves.played.numbers
    if not ladder or ladder not in moves.before.legal_moves():
        return None
    if start in ladder.over_numbers:
        return f"a ladder broken: {ladder} needs the piece on {board.NAMES[start]}"
    is_blocked = end in ladder.numbers
    return f"a ladder broken: {ladder} needs {board.NAMES[end]} empty" if is_blocked else None


def _ladder_unbuilt(moves: MoveComparison) -> str | None:
    ladder = _ladder_after_better(moves)
    if not ladder or ladder.ends in [move.ends for move in moves.before.legal_moves()]:
        return None
    return (
        f"a ladder not built: {moves.better} prepares {ladder}, which gains {_gain(ladder)} holes"
    )


def _shallow_hole(moves: MoveComparison) -> str | None:
    before, depth = moves.before, depths(moves.played.seat)
    target = before.rules.targets[before.place]
    end, deeper = moves.played.numbers[-1], moves.better.numbers[-1]
    if end not in target or deeper not in target or depth[deeper] >= depth[end]:
        return None
    return f"a shallow hole filled early: {board.NAMES[end]}, while {board.NAMES[deeper]} is empty"


def _straggler(moves: MoveComparison) -> str | None:
    depth = depths(moves.played.seat)
    pieces = moves.before.pieces(moves.before.place)
    rear, moved = moves.better.numbers[0], moves.played.numbers[0]
    others = [depth[hole] for hole in pieces if hole != rear]
    if moved == rear or depth[rear] < max(others) or _gain(moves.better) <= 0:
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


# The detectors are tried in this order.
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
