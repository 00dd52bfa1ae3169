"""Review a game by measuring how each move changed the mover's chance to win."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from starnotation.analysis.hints import Hint, Outlook, final_outlook, hints_for, lead_in_moves
from starnotation.analysis.limits import Limit
from starnotation.analysis.reasons import MoveComparison, Reason, reason_for
from starnotation.checking.played import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import require_valid
from starnotation.problems.problem import UsageError
from starnotation.rules.board import Seat
from starnotation.rules.move import Move
from starnotation.rules.position import Position

DEFAULT_LIMIT = Limit(nodes=20_000)
ReviewMark = Literal["?!", "?", "??"]
# A move gets a mark if it loses at least this many percentage points.
MARKS: dict[ReviewMark, int] = {"??": 35, "?": 20, "?!": 10}
_MAX_LINE_LENGTH = 8
# A position to search, and the move to evaluate there. None asks for the best move.
SearchRequest = tuple[Position, Move | None]
MapRequests = Callable[[Callable[[SearchRequest], Hint], list[SearchRequest]], Iterable[Hint]]


class ReviewedMove(NamedTuple):
    """A move with the outlook before and after it. A marked move also has a `better` line."""

    number: int
    played: PlayedMove
    before: Outlook
    after: Outlook
    mark: ReviewMark | None = None
    better: tuple[Move, ...] = ()
    reason: Reason | None = None

    @property
    def win_percentages(self) -> tuple[int, int]:
        """The mover's chance before and after the move, rounded as it is printed."""
        place = self.played.before.place
        return round(100 * self.before.chances[place]), round(100 * self.after.chances[place])

    @property
    def points_lost(self) -> int:
        before, after = self.win_percentages
        return before - after

    @property
    def moves_lost(self) -> float:
        place = self.played.before.place
        before = lead_in_moves(self.before.moves_left, place)
        after = lead_in_moves(self.after.moves_left, place)
        return max(0.0, before - after, self.points_lost / 100)


@dataclass(frozen=True, repr=False)
class Review:
    verdict: Verdict
    moves: list[ReviewedMove]

    def moves_of(self, seat: Seat) -> list[ReviewedMove]:
        return [reviewed for reviewed in self.moves if reviewed.played.move.seat == seat]

    def accuracy(self, seat: Seat) -> int | None:
        """Return the mean score of a seat's moves, from 0 to 100.

        A move that loses nothing scores 100, and one that loses a whole move scores 37.
        """
        scores = [math.exp(-reviewed.moves_lost) for reviewed in self.moves_of(seat)]
        return round(100 * sum(scores) / len(scores)) if scores else None

    @property
    def turning_point(self) -> ReviewedMove | None:
        """The last marked move with which a losing seat gave up the lead.

        If there is none, this is the marked move that cost a losing seat the most.
        """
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
            before, after = reviewed.before.chances, reviewed.after.chances
            if before[place] == max(before) and after[place] < max(after):
                return reviewed
        return max(marked, key=lambda reviewed: reviewed.points_lost, default=None)

    def __repr__(self) -> str:
        marked = sum(bool(reviewed.mark) for reviewed in self.moves)
        return f"<Review: {len(self.moves)} moves, {marked} marked>"

    def to_json(self) -> dict[str, Any]:
        turning_point = self.turning_point
        return {
            "moves": [_move_json(reviewed) for reviewed in self.moves],
            "seats": {seat: self._seat_json(seat) for seat in self.verdict.line.start.rules.seats},
            "turned": turning_point and turning_point.number,
        }

    def _seat_json(self, seat: Seat) -> dict[str, Any]:
        marks = [reviewed.mark for reviewed in self.moves_of(seat)]
        counts = {mark: marks.count(mark) for mark in MARKS}
        return {"accuracy": self.accuracy(seat), "marks": counts}


def _move_json(reviewed: ReviewedMove) -> dict[str, Any]:
    return {
        "move": reviewed.number,
        "round": reviewed.played.before.round,
        "seat": reviewed.played.move.seat,
        "route": list(reviewed.played.move.route),
        "eval": round(reviewed.after.leads[0], 1) + 0.0,
        "win": round(100 * reviewed.after.chances[0]) / 100,
        "chances": [round(100 * chance) / 100 for chance in reviewed.after.chances],
        "lost": reviewed.points_lost / 100,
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
    """Review the moves in `move_range`, which gives the first and the last, counted from 1.

    An `advisor` chooses the move that each played move is compared with, in place of our engine.
    `map_requests` runs the searches, so a caller can run them in parallel or show progress.
    """
    require_valid(verdict)
    first = move_range[0]
    last = min(move_range[1] or len(verdict.moves), len(verdict.moves))
    if move_range != (1, None) and not 1 <= first <= last:
        raise UsageError(
            f"there is no move {first} to review: moves run from 1 to {len(verdict.moves)}"
        )
    moves = verdict.moves[first - 1 : last]
    search = partial(_search, limit)
    if not moves:
        return Review(verdict, [])
    final = moves[-1].after
    requests = [(move.before, advisor(move.before) if advisor else None) for move in moves]
    if not final.outcome:
        requests.append((final, None))
    best = [*map_requests(search, requests)]
    final_hint = None if final.outcome else best.pop()
    ending = final_hint.outlook if final_hint else final_outlook(final)

    # The highest of many noisy scores tends to be too high. So before a move is marked, the better
    # move is evaluated the same way as the played one: by searching the position after it.
    to_verify: dict[int, SearchRequest] = {}
    for index, reviewed in enumerate(_review_moves(moves, best, {}, ending, first, final_hint)):
        if reviewed.mark:
            after_best = moves[index].before.after(best[index].move)
            if not after_best.outcome:
                to_verify[index] = (after_best, None)
    replies = map_requests(search, [*to_verify.values()])
    replies_by_index = dict(zip(to_verify, replies, strict=True))
    return Review(verdict, _review_moves(moves, best, replies_by_index, ending, first, final_hint))


def _search(limit: Limit, request: SearchRequest) -> Hint:
    position, move = request
    return hints_for(position, limit, among=[move] if move else None)[0]


def _review_moves(
    moves: list[PlayedMove],
    best: list[Hint],
    replies_by_index: dict[int, Hint],
    after: Outlook,
    first: int,
    next_hint: Hint | None,
) -> list[ReviewedMove]:
    """Compare each move with the best one, working back from the last move.

    Going backwards ensures that a position is never rated below what the mover then achieved.
    """
    reviewed = []
    for index in reversed(range(len(moves))):
        played, hint, place = moves[index], best[index], moves[index].before.place
        best_outlook, line = hint.outlook, hint.line
        if reply := replies_by_index.get(index):
            line = (hint.move, *reply.line)
            # A finish that was found is certain, so the second search cannot lower it.
            if not hint.finish and reply.outlook.chances[place] < best_outlook.chances[place]:
                best_outlook = reply.outlook
        is_better = (
            hint.move.ends != played.move.ends
            and best_outlook.chances[place] >= after.chances[place]
            and round(best_outlook.leads[place], 1) > round(after.leads[place], 1)
        )
        entry = ReviewedMove(first + index, played, best_outlook if is_better else after, after)
        if mark := _mark_for(entry.points_lost):
            comparison = MoveComparison(
                played.before, played.move, hint.move, _finishes(hint, next_hint, place)
            )
            entry = entry._replace(
                mark=mark, better=line[:_MAX_LINE_LENGTH], reason=reason_for(comparison)
            )
        reviewed.append(entry)
        after, next_hint = entry.before, hint
    return reviewed[::-1]


def _mark_for(points_lost: int) -> ReviewMark | None:
    return next((mark for mark, threshold in MARKS.items() if points_lost >= threshold), None)


def _finishes(hint: Hint, next_hint: Hint | None, place: int) -> tuple[int, int] | None:
    """In a race, return the moves to the finish with the played move and with the best one."""
    later = next_hint.finishes[place] if next_hint and next_hint.finishes else None
    return (later + 1, hint.finish) if later and hint.finish else None
