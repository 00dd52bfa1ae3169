"""Judging each move of a game by what it did to the mover's chance to win."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from starnotation.analysis.hints import Hint, Outlook, final_outlook, hints_for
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
_MAX_LINE_LENGTH = 8
# A position, and the move to judge there instead of the best one.
SearchRequest = tuple[Position, Move | None]
MapRequests = Callable[[Callable[[SearchRequest], Hint], list[SearchRequest]], Iterable[Hint]]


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
        before, after = (
            _lead(reviewed, self.played.before.place) for reviewed in (self.before, self.after)
        )
        return max(0.0, before - after, (self.win_percentages[0] - self.win_percentages[1]) / 100)


@dataclass(frozen=True, repr=False)
class Review:
    verdict: Verdict
    moves: list[ReviewedMove]

    def moves_of(self, seat: Seat) -> list[ReviewedMove]:
        return [reviewed for reviewed in self.moves if reviewed.played.move.seat == seat]

    def accuracy(self, seat: Seat) -> int | None:
        """From 0 to 100. A move that loses nothing is 100, and one that loses a whole move 37."""
        scores = [math.exp(-reviewed.moves_lost) for reviewed in self.moves_of(seat)]
        return round(100 * sum(scores) / len(scores)) if scores else None

    @property
    def turning_point(self) -> ReviewedMove | None:
        """The last marked move that lost the lead for good; else the costliest of a losing seat."""
        if not self.moves:
            return None
        last = self.moves[-1].after.chances
        marked = [
            reviewed
            for reviewed in self.moves
            if reviewed.mark and last[reviewed.played.before.place] < max(last)
        ]
        for reviewed in reversed(marked):
            place = reviewed.played.before.place
            if reviewed.before.chances[place] == max(reviewed.before.chances) and (
                reviewed.after.chances[place] < max(reviewed.after.chances)
            ):
                return reviewed
        return max(
            marked,
            key=lambda reviewed: reviewed.win_percentages[0] - reviewed.win_percentages[1],
            default=None,
        )

    def __repr__(self) -> str:
        marked = sum(bool(reviewed.mark) for reviewed in self.moves)
        return f"<Review: {len(self.moves)} moves, {marked} marked>"

    def to_json(self) -> dict[str, Any]:
        turning_point, seats = self.turning_point, self.verdict.line.start.rules.seats
        return {
            "moves": [_move_json(reviewed) for reviewed in self.moves],
            "seats": {
                seat: {"accuracy": self.accuracy(seat)}
                | {
                    "marks": {
                        m: sum(reviewed.mark == m for reviewed in self.moves_of(seat))
                        for m in MARKS
                    }
                }
                for seat in seats
            },
            "turned": turning_point and turning_point.number,
        }


def _move_json(reviewed: ReviewedMove) -> dict[str, Any]:
    return {
        "move": reviewed.number,
        "round": reviewed.played.before.round,
        "seat": reviewed.played.move.seat,
        "route": list(reviewed.played.move.route),
        "eval": round(reviewed.after.leads[0], 1) + 0.0,
        "win": round(100 * reviewed.after.chances[0]) / 100,
        "chances": [round(100 * chance) / 100 for chance in reviewed.after.chances],
        "lost": (reviewed.win_percentages[0] - reviewed.win_percentages[1]) / 100,
        "mark": reviewed.mark,
        "reason": reviewed.reason and reviewed.reason.kind,
        "why": reviewed.reason and reviewed.reason.text,
        "better": [list(move.route) for move in reviewed.better],
    }


def review_game(
    verdict: Verdict,
    limit: Limit = DEFAULT_LIMIT,
    move_range: tuple[int, int | None] = (1, None),
    *,
    advisor: Callable[[Position], Move] | None = None,
    map_requests: MapRequests = map,
) -> Review:
    """Moves `move_range`, first to last, from 1. An `advisor` chooses the moves to compare them with."""
    require_valid(verdict)
    first, last = move_range[0], min(move_range[1] or len(verdict.moves), len(verdict.moves))
    if move_range != (1, None) and not 1 <= first <= last:
        raise WrongCall(
            f"there is no move {first} to review: moves run from 1 to {len(verdict.moves)}"
        )
    moves, search = verdict.moves[first - 1 : last], partial(_search, limit)
    if not moves:
        return Review(verdict, [])
    final = moves[-1].after
    requests = [
        (reviewed.before, advisor(reviewed.before) if advisor else None) for reviewed in moves
    ]
    if not final.outcome:
        requests.append((final, None))
    best = [*map_requests(search, requests)]
    final_hint = None if final.outcome else best.pop()
    ending = final_hint.outlook if final_hint else final_outlook(final)

    # The best of many guesses is too hopeful. Before a move is blamed, the one said to be better
    # gets the same look as it had: a search of the position after it.
    reviewed = _review_moves(moves, best, {}, ending, first, final_hint)
    to_verify = [
        index
        for index, reviewed in enumerate(reviewed)
        if reviewed.mark and not moves[index].before.after(best[index].move).outcome
    ]
    replies = map_requests(
        search, [(moves[index].before.after(best[index].move), None) for index in to_verify]
    )
    replies_by_index = dict(zip(to_verify, replies, strict=True))
    return Review(verdict, _review_moves(moves, best, replies_by_index, ending, first, final_hint))


def _search(limit: Limit, request: SearchRequest) -> Hint:
    position, move = request
    return hints_for(position, limit, among=[move] if move else None)[0]


def _lead(outlook: Outlook, place: int) -> float:
    left = outlook.moves_left
    return min(left[:place] + left[place + 1 :]) - left[place]


def _review_moves(
    moves: list[PlayedMove],
    best: list[Hint],
    replies_by_index: dict[int, Hint],
    after: Outlook,
    first: int,
    next_hint: Hint | None,
) -> list[ReviewedMove]:
    """From the last move back, so that a position is worth at least what was then made of it."""
    entry = []
    for index in reversed(range(len(moves))):
        played, hint, place = moves[index], best[index], moves[index].before.place
        best_outlook, line = hint.outlook, hint.line
        if reply := replies_by_index.get(index):
            line = (hint.move, *reply.line)
            # A way to the finish that was found is there, whatever a second look finds.
            if not hint.finish and reply.outlook.chances[place] < best_outlook.chances[place]:
                best_outlook = reply.outlook
        is_better = (
            hint.move.ends != played.move.ends
            and best_outlook.chances[place] >= after.chances[place]
            and round(best_outlook.leads[place], 1) > round(after.leads[place], 1)
        )
        entry = ReviewedMove(first + index, played, best_outlook if is_better else after, after)
        lost = entry.win_percentages[0] - entry.win_percentages[1]
        if mark := next((mark for mark, threshold in MARKS.items() if lost >= threshold), None):
            comparison = MoveComparison(
                played.before, played.move, hint.move, _finishes(hint, next_hint, place)
            )
            entry = entry._replace(
                mark=mark, better=line[:_MAX_LINE_LENGTH], reason=reason_for(comparison)
            )
        entry.append(entry)
        after, next_hint = entry.before, hint
    return entry[::-1]


def _finishes(hint: Hint, next_hint: Hint | None, place: int) -> tuple[int, int] | None:
    later = next_hint.finishes[place] if next_hint and next_hint.finishes else None
    return (later + 1, hint.finish) if later and hint.finish else None
