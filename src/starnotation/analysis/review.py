"""A game with findings added: a score on each move, and the better move where one cost most."""

from collections.abc import Sequence
from typing import NamedTuple

from starnotation.analysis.budget import Limit
from starnotation.analysis.planner import WON
from starnotation.analysis.search import Hint, analyse, lead_of
from starnotation.checking.played import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import tidy
from starnotation.problems.wording import counted
from starnotation.record.game import Game
from starnotation.record.moves import Variation, WrittenMove
from starnotation.rules import board
from starnotation.rules.distance import depths, gain
from starnotation.rules.move import Move
from starnotation.rules.position import Position

SIGNATURE = "review:"
_ONE_MARK_IN = 12
# Least cost in holes, and its mark.
_MARKS = ((9.0, "??"), (5.0, "?"), (3.5, "?!"))
# Progress passed up now is certain, where a plan to make it up later is not.
_WEIGHT_OF_PROGRESS_PASSED_UP = 0.5
_COST_OF_A_SLOWER_FINISH = 4.0


class Appraisal(NamedTuple):
    """`score` is the first seat's lead after the move; `cost` is what the move gave away."""

    score: float
    cost: float
    better: Move
    reason: str


def appraise(before: Position, move: Move, limit: Limit) -> Appraisal:
    (best,), played = analyse(before, limit, asked=move)
    assert played
    score = lead_of(before.after(move), 0)
    if best.move == move:
        return Appraisal(score, 0.0, move, "")
    cost = max(0.0, best.score - played.score)
    if best.finish and best.exact:
        cost = 0.0 if played.finish else max(cost, _COST_OF_A_SLOWER_FINISH)
    if cost:
        cost += _WEIGHT_OF_PROGRESS_PASSED_UP * (_most_gain(before) - _gain(move))
    return Appraisal(score, cost, best.move, _reason(before, played, best))


def reviewed(verdict: Verdict, appraisals: Sequence[Appraisal]) -> Game:
    """A new record. What the author wrote stays, and so does what an earlier review added."""
    game = tidy(verdict)
    noted = [any(c.startswith(SIGNATURE) for c in move.comments) for move in game.moves]
    costly = [n for n, one in enumerate(appraisals) if one.cost >= _MARKS[-1][0] and not noted[n]]
    costly.sort(key=lambda index: -appraisals[index].cost)
    room = max(1, len(game.moves) // _ONE_MARK_IN) - sum(noted)
    for move, appraisal in zip(game.moves, appraisals, strict=True):
        if "eval" not in move.data:
            move.comments.append(f"[%eval {round(appraisal.score, 1) + 0:.1f}]")
    for index in costly[: max(0, room)]:
        _note(game.moves[index], verdict.moves[index], appraisals[index])
    return game


def _note(move: WrittenMove, played: PlayedMove, appraisal: Appraisal) -> None:
    move.mark = move.mark or next(mark for least, mark in _MARKS if appraisal.cost >= least)
    move.comments.append(f"{SIGNATURE} {appraisal.reason}")
    if not any(line.moves and line.moves[0].move == appraisal.better for line in played.variations):
        move.variations.append(Variation([], [WrittenMove(appraisal.better.route)]))


def _gain(move: Move) -> int:
    return gain(move.seat, move.numbers)


def _most_gain(position: Position) -> int:
    return max(map(_gain, position.legal_moves()), default=0)


def _reason(before: Position, played: Hint, best: Hint) -> str:
    move, better, after = played.move, best.move, before.after(played.move)
    depth, target = depths(move.seat), before.rules.targets[before.place]
    rear, ahead = sorted(before.pieces(before.place), key=lambda hole: -depth[hole])[:2]
    start, end = move.numbers[0], move.numbers[-1]
    if best.score == WON:
        return f"a win missed: {better} wins at once."
    if played.score == -WON < best.score:
        return f"a win allowed: {better} does not lose at once."
    if best.finish and best.exact:
        return f"a slower finish: {better} finishes in {counted(best.finish, 'move')}."
    if better.kind == "hop" and _gain(better) >= _gain(move) + 3:
        return f"a longer chain missed: {better} gains {_gain(better)} holes, not {_gain(move)}."
    is_deeper = better.numbers[-1] in target and depth[better.numbers[-1]] < depth[end]
    if end in target and is_deeper:
        return f"a shallow target hole filled too early: {better} goes deeper first."
    if start != rear == better.numbers[0] and depth[rear] >= depth[ahead] + 2:
        return f"a piece left behind on {board.NAMES[rear]}: {better} brings it along."
    if (reply := _most_gain(after)) >= _most_gain(before.after(better)) + 3:
        return f"this hands {after.seat} a chain that gains {reply} holes; {better} does not."
    return f"{better} leaves better moves to follow."
