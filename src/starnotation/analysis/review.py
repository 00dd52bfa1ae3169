"""Judging each move of a game by what it did to the mover's chance to win."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from starnotation.analysis.hints import Hint, Outlook, hints_for, outlook_at_the_end
from starnotation.analysis.limits import Limit
from starnotation.analysis.reasons import MoveComparison, Reason, reason_for
from starnotation.checking.played import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import require_valid
from starnotation.problems.problem import WrongCall
from starnotation.rules.board import Seat
from starnotation.rules.move import Move
from starnotation.rules.position import Position

DEFAULT_LIMIT = Limit(nodes=20_000)
ReviewMark = Literal["?!", "?", "??"]
# The least chance lost for each mark, in points.
MARKS: dict[ReviewMark, int] = {"??": 35, "?": 20, "?!": 10}
_LONGEST_LINE = 8
# A position, and the move to judge there instead of the best one.
SearchRequest = tuple[Position, Move | None]
MapQuestions = Callable[[Callable[[SearchRequest], Hint], list[SearchRequest]], Iterable[Hint]]


class ReviewedMove(NamedTuple):
    """One move, with the outlooks on each side of it. `better` is a line, if it has a mark."""

    number: int
    played: PlayedMove
    before: Outlook
    after: Outlook
    mark: ReviewMark | None = None
    better: tuple[Move, ...] = ()
    reason: Reason | None = None

    @property
    def win_percentages(self) -> tuple[int, int]:
        """The mover's chance before and after, as it is printed."""
        place = self.played.before.place
        return round(100 * self.before.chances[place]), round(100 * self.after.chances[place])

    @property
    def moves_lost(self) -> float:
        before, after = (_lead(one, self.played.before.place) for one in (self.before, self.after))
        return max(0.0, before - after, (self.win_percentages[0] - self.win_percentages[1]) / 100)


@dataclass(frozen=True, repr=False)
class Review:
    verdict: Verdict
    moves: list[ReviewedMove]

    def of_seat(self, seat: Seat) -> list[ReviewedMove]:
        return [one for one in self.moves if one.played.move.seat == seat]

    def accuracy(self, seat: Seat) -> int | None:
        """From 0 to 100. A move that loses nothing is 100, and one that loses a whole move 37."""
        worth = [math.exp(-one.moves_lost) for one in self.of_seat(seat)]
        return round(100 * sum(worth) / len(worth)) if worth else None

    @property
    def turning_point(self) -> ReviewedMove | None:
        """The last marked move that lost the lead for good; else the costliest of a losing seat."""
        if not self.moves:
            return None
        last = self.moves[-1].after.chances
        marked = [
            one for one in self.moves if one.mark and last[one.played.before.place] < max(last)
        ]
        for one in reversed(marked):
            place = one.played.before.place
            if one.before.chances[place] == max(one.before.chances) and (
                one.after.chances[place] < max(one.after.chances)
            ):
                return one
        return max(
            marked, key=lambda one: one.win_percentages[0] - one.win_percentages[1], default=None
        )

    def __repr__(self) -> str:
        marked = sum(bool(one.mark) for one in self.moves)
        return f"<Review: {len(self.moves)} moves, {marked} marked>"

    def to_json(self) -> dict[str, Any]:
        turned, seats = self.turning_point, self.verdict.line.start.rules.seats
        return {
            "moves": [_move_json(one) for one in self.moves],
            "seats": {
                seat: {"accuracy": self.accuracy(seat)}
                | {"marks": {m: sum(one.mark == m for one in self.of_seat(seat)) for m in MARKS}}
                for seat in seats
            },
            "turned": turned and turned.number,
        }


def _move_json(one: ReviewedMove) -> dict[str, Any]:
    return {
        "move": one.number,
        "round": one.played.before.round,
        "seat": one.played.move.seat,
        "route": list(one.played.move.route),
        "eval": round(one.after.leads[0], 1) + 0.0,
        "win": round(100 * one.after.chances[0]) / 100,
        "chances": [round(100 * chance) / 100 for chance in one.after.chances],
        "lost": (one.win_percentages[0] - one.win_percentages[1]) / 100,
        "mark": one.mark,
        "reason": one.reason and one.reason.kind,
        "why": one.reason and one.reason.words,
        "better": [list(move.route) for move in one.better],
    }


def review_game(
    verdict: Verdict,
    limit: Limit = DEFAULT_LIMIT,
    part: tuple[int, int | None] = (1, None),
    *,
    advisor: Callable[[Position], Move] | None = None,
    map_requests: MapQuestions = map,
) -> Review:
    """Moves `part`, first to last, from 1. An `advisor` chooses the moves to compare them with."""
    require_valid(verdict)
    first, last = part[0], min(part[1] or len(verdict.moves), len(verdict.moves))
    if part != (1, None) and not 1 <= first <= last:
        raise WrongCall(
            f"there is no move {first} to review: moves run from 1 to {len(verdict.moves)}"
        )
    moves, ask = verdict.moves[first - 1 : last], partial(_answer, limit)
    if not moves:
        return Review(verdict, [])
    final = moves[-1].after
    questions = [(one.before, advisor(one.before) if advisor else None) for one in moves]
    if not final.outcome:
        questions.append((final, None))
    best = [*map_requests(ask, questions)]
    at_the_end = None if final.outcome else best.pop()
    ending = at_the_end.outlook if at_the_end else outlook_at_the_end(final)

    # The best of many guesses is too hopeful. Before a move is blamed, the one said to be better
    # gets the same look as it had: a search of the position after it.
    judged = _judged(moves, best, {}, ending, first, at_the_end)
    doubted = [
        at
        for at, one in enumerate(judged)
        if one.mark and not moves[at].before.after(best[at].move).outcome
    ]
    replies = map_requests(ask, [(moves[at].before.after(best[at].move), None) for at in doubted])
    second_looks = dict(zip(doubted, replies, strict=True))
    return Review(verdict, _judged(moves, best, second_looks, ending, first, at_the_end))


def _answer(limit: Limit, question: SearchRequest) -> Hint:
    position, move = question
    return hints_for(position, limit, among=[move] if move else None)[0]


def _lead(outlook: Outlook, place: int) -> float:
    left = outlook.left
    return min(left[:place] + left[place + 1 :]) - left[place]


def _judged(
    moves: list[PlayedMove],
    best: list[Hint],
    second_looks: dict[int, Hint],
    after: Outlook,
    first: int,
    following: Hint | None,
) -> list[ReviewedMove]:
    """From the last move back, so that a position is worth at least what was then made of it."""
    judged = []
    for at in reversed(range(len(moves))):
        played, hint, place = moves[at], best[at], moves[at].before.place
        hoped, line = hint.outlook, hint.line
        if reply := second_looks.get(at):
            line = (hint.move, *reply.line)
            # A way to the finish that was found is there, whatever a second look finds.
            if not hint.finish and reply.outlook.chances[place] < hoped.chances[place]:
                hoped = reply.outlook
        is_better = (
            hint.move.ends != played.move.ends
            and hoped.chances[place] >= after.chances[place]
            and round(hoped.leads[place], 1) > round(after.leads[place], 1)
        )
        one = ReviewedMove(first + at, played, hoped if is_better else after, after)
        lost = one.win_percentages[0] - one.win_percentages[1]
        if mark := next((mark for mark, least in MARKS.items() if lost >= least), None):
            case = MoveComparison(
                played.before, played.move, hint.move, _finishes(hint, following, place)
            )
            one = one._replace(mark=mark, better=line[:_LONGEST_LINE], reason=reason_for(case))
        judged.append(one)
        after, following = one.before, hint
    return judged[::-1]


def _finishes(hint: Hint, following: Hint | None, place: int) -> tuple[int, int] | None:
    later = following.finishes[place] if following and following.finishes else None
    return (later + 1, hint.finish) if later and hint.finish else None
