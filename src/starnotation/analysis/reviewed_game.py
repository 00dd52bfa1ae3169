"""What a review found, as data: each move's mark and cost, and the totals for the game."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from starnotation.analysis.finishing import Finishing
from starnotation.analysis.hints import Outlook
from starnotation.analysis.reasons import Reason, ReasonKind
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import MARKS, ReviewMark
from starnotation.rules.board import Seat
from starnotation.rules.move import Move

# When mistakes are ranked, this many points of chance count as much as one move wasted.
_POINTS_PER_MOVE = 20
# Up to this round, only a move that loses as much as a `?` can be the turning point.
_OPENING_ROUNDS = 10
# A seat is still in the game if its chance is at least this fraction of an equal share.
_STILL_IN_GAME = 0.8


class ReviewedMove(NamedTuple):
    """A move with the outlook before and after it. A marked move also has a `better` line."""

    number: int
    played: PlayedMove
    before: Outlook
    after: Outlook
    wasted: float = 0.0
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
        return max(0, before - after)

    @property
    def accuracy(self) -> float:
        """100 for a move that loses nothing, and 37 for one that wastes a whole move."""
        return 100 * math.exp(-max(self.wasted, self.points_lost / 100))

    @property
    def cost(self) -> float:
        return self.wasted + self.points_lost / _POINTS_PER_MOVE


def costliest(moves: Iterable[ReviewedMove]) -> list[ReviewedMove]:
    """Return the three marked moves that cost most, the worst first."""
    return sorted((move for move in moves if move.mark), key=lambda move: -move.cost)[:3]


def kinds_of_mistake(moves: Iterable[ReviewedMove]) -> Counter[ReasonKind]:
    """Count the reasons. Of two that are equally common, the costlier comes first."""
    ranked = sorted(moves, key=lambda move: -move.cost)
    return Counter(move.reason.kind for move in ranked if move.reason)


@dataclass(frozen=True, repr=False)
class Review:
    verdict: Verdict
    moves: list[ReviewedMove]
    finishing: dict[Seat, Finishing] = field(default_factory=dict)

    def moves_of(self, seat: Seat) -> list[ReviewedMove]:
        return [reviewed for reviewed in self.moves if reviewed.played.move.seat == seat]

    def accuracy(self, seat: Seat) -> int | None:
        """Return the mean accuracy of a seat's moves, from 0 to 100."""
        scores = [reviewed.accuracy for reviewed in self.moves_of(seat)]
        return round(sum(scores) / len(scores)) if scores else None

    @property
    def turning_point(self) -> ReviewedMove | None:
        """The last mistake with which a losing seat gave up the lead.

        If there is none, this is the costliest that a losing seat made while the game was open.
        """
        candidates = [*filter(self._could_turn_game, self.moves)]
        for reviewed in reversed(candidates):
            place = reviewed.played.before.place
            before, after = reviewed.before.chances, reviewed.after.chances
            if before[place] == max(before) and after[place] < max(after):
                return reviewed
        serious = (reviewed for reviewed in candidates if reviewed.points_lost >= MARKS["?"])
        return max(serious, key=lambda reviewed: reviewed.points_lost, default=None)

    def _could_turn_game(self, reviewed: ReviewedMove) -> bool:
        position, last = reviewed.played.before, self.moves[-1].after.chances
        place = position.place
        return (
            reviewed.points_lost >= MARKS["?" if position.round <= _OPENING_ROUNDS else "?!"]
            and last[place] < max(last)
            and reviewed.after.chances[place] < max(reviewed.after.chances)
            and reviewed.before.chances[place] >= _STILL_IN_GAME / len(last)
        )

    def __repr__(self) -> str:
        marked = sum(bool(reviewed.mark) for reviewed in self.moves)
        return f"<Review: {len(self.moves)} moves, {marked} marked>"

    def to_json(self) -> dict[str, Any]:
        turning_point = self.turning_point
        return {
            "moves": [_move_json(reviewed) for reviewed in self.moves],
            "seats": {seat: self._seat_json(seat) for seat in self.verdict.line.start.rules.seats},
            "turned": turning_point and turning_point.number,
            "finishing": {seat: one.to_json() for seat, one in self.finishing.items()},
        }

    def _seat_json(self, seat: Seat) -> dict[str, Any]:
        moves = self.moves_of(seat)
        marks = [reviewed.mark for reviewed in moves]
        return {
            "accuracy": self.accuracy(seat),
            "marks": {mark: marks.count(mark) for mark in MARKS},
            "costliest": [reviewed.number for reviewed in costliest(moves)],
            "commonest": next((kind for kind, _ in kinds_of_mistake(moves).most_common(1)), None),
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
        "lost": reviewed.points_lost / 100,
        "wasted": reviewed.wasted,
        "mark": reviewed.mark,
        "reason": reviewed.reason and reviewed.reason.kind,
        "why": reviewed.reason and reviewed.reason.text,
        "better": [list(move.route) for move in reviewed.better],
    }
