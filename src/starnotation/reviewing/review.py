"""What a review found, as data: each move's mark and cost, and the totals for the game.

Decide which moves get a mark, from the results of the review's searches.

Review a game: run the searches that measure what each move wasted and the chance it lost.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from starnotation.checking.check import verdict_of
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import MARKS, ReviewMark, mark_for
from starnotation.editing.tidy import require_valid
from starnotation.engine.hints import (
    Hint,
    Outlook,
    choose_limit,
    final_outlook,
    hints_for,
    lead_in_moves,
    race_hint,
)
from starnotation.engine.limits import Limit
from starnotation.engine.race import Line
from starnotation.problems.problem import UsageError
from starnotation.record.game import Game
from starnotation.reviewing.comparison import (
    Comparison,
    compare_moves,
    faster_move,
    is_counted,
    race_comparison,
)
from starnotation.reviewing.finishing import (
    Finishing,
    RunSearches,
    finish_from,
    judge_finishing,
    solo_moves,
)
from starnotation.reviewing.reasons import Reason, ReasonKind, reason_for, shown_line
from starnotation.rules.board import Seat
from starnotation.rules.distance import gain
from starnotation.rules.move import Move
from starnotation.rules.position import Position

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


# A move is compared with the best if the first search says that it wastes this many moves.
_SUSPECT = 0.5
# A comparison cannot tell apart two moves that differ by less than this many moves.
_NOISE = 0.5
# What followed a move can change its comparison's estimate by at most this many moves.
_MAX_CORRECTION = 0.2
# A chain that gains this many holes more than the move played is plain to see on the board, so
# missing it is marked at a smaller loss, in moves, than any other mistake.
LONG_CHAIN, _LONG_CHAIN_LOSS = 6, 0.3


def judge_moves(
    moves: dict[int, PlayedMove],
    best: dict[int, Hint],
    comparisons: dict[int, Comparison],
    ending: Outlook,
) -> tuple[list[ReviewedMove], list[int]]:
    """Judge each move, and list the suspects, which need a comparison before they can be marked.

    The dictionaries are keyed by move number. The moves are taken backwards from the `ending`,
    because a move that is not at fault must lose no chance, whatever its own search expected.
    """
    reviewed: list[ReviewedMove] = []
    suspects = []
    after, last = ending, max(moves)
    for number, played in reversed(moves.items()):
        entry, hint = ReviewedMove(number, played, after, after), best[number]
        if comparison := comparisons.get(number):
            following = range(number, min(number + len(comparison.better), last + 1))
            entry = _judge_compared(entry, comparison, [moves[one].move for one in following])
        elif hint.move.ends != played.move.ends:
            entry = _with_outlook_before(entry, hint.outlook)
            if _is_suspect(entry, hint):
                suspects.append(number)
        # Without this, a run of good moves would carry the result back into the opening.
        if entry.before is after and hint.win < after.chances[played.before.place]:
            entry = entry._replace(before=hint.outlook)
        reviewed.append(entry)
        after = entry.before
    return reviewed[::-1], suspects


def _is_suspect(entry: ReviewedMove, best: Hint) -> bool:
    # Once the result is forced, the first search says nothing about moves wasted.
    return (
        entry.after.is_decided
        or best.outlook.is_decided
        or entry.wasted >= _SUSPECT
        or mark_for(entry.points_lost, 0) is not None
        or _misses_long_chain(entry.played.move, best.move)
    )


def _misses_long_chain(played: Move, better: Move) -> bool:
    gained = max(0, gain(played.seat, played.numbers))
    return gain(better.seat, better.numbers) >= gained + LONG_CHAIN


def _with_outlook_before(entry: ReviewedMove, before: Outlook) -> ReviewedMove:
    """Record what the mover could have had, unless the move played did as well."""
    place, after = entry.played.before.place, entry.after
    if before.chances[place] < after.chances[place] or before.leads[place] <= after.leads[place]:
        return entry
    if before.is_decided or after.is_decided:
        return entry._replace(before=before)
    wasted = lead_in_moves(before.moves_left, place) - lead_in_moves(after.moves_left, place)
    return entry._replace(before=before, wasted=round(wasted, 1))


def _with_loss(entry: ReviewedMove, comparison: Comparison) -> ReviewedMove:
    """Record the chance that the move lost and the moves that it wasted."""
    place, after, better = comparison.before.place, entry.after, comparison.outlook
    if comparison.is_race and comparison.wasted <= 0:
        return entry
    if comparison.finish or better.is_decided or after.is_decided:
        wasted = round(max(0.0, comparison.wasted), 1)
        return _with_outlook_before(entry, better)._replace(wasted=wasted)
    # A second estimate, the better line against what followed, can correct the comparison a little.
    hindsight = lead_in_moves(better.moves_left, place) - lead_in_moves(after.moves_left, place)
    correction = max(-_MAX_CORRECTION, min(_MAX_CORRECTION, (hindsight - comparison.wasted) / 2))
    moves_left = [*better.moves_left]
    moves_left[place] += hindsight - (comparison.wasted + correction)
    return _with_outlook_before(entry, Outlook.estimated(moves_left, is_race=False))


def _judge_compared(
    entry: ReviewedMove, comparison: Comparison, game_line: list[Move]
) -> ReviewedMove:
    """Give a move its loss and any mark. If its loss is in doubt, it loses no chance."""
    if comparison.transposes(game_line):
        return entry
    judged = _with_loss(entry, comparison)
    mark = mark_for(judged.points_lost, judged.wasted)
    least_wasted = min(judged.wasted, comparison.wasted)
    is_forced = not comparison.is_race and (comparison.outlook.is_decided or entry.after.is_decided)
    if least_wasted >= _LONG_CHAIN_LOSS and _misses_long_chain(
        comparison.played[0], comparison.better[0]
    ):
        mark = mark or "?!"
    elif not mark:
        return judged
    elif least_wasted < _NOISE and not is_forced:
        return entry._replace(wasted=round(max(0.0, least_wasted), 1))
    reason = reason_for(comparison)
    return judged._replace(mark=mark, better=shown_line(comparison, reason), reason=reason)


DEFAULT_LIMIT = Limit(nodes=20_000)
# Multiples of the limit: for the first search of each position, and for each move in a comparison.
_QUICK, _DEEP = 0.5, 1.25
# A chain is much longer than another move if it gains this many holes more.
_MUCH_LONGER = 4
# Two moves are about equally good if their scores differ by no more than this.
_ABOUT_EQUAL = 0.5
MapSearches = Callable[[Callable[[Any], Any], list[Any]], Iterable[Any]]


def _call(search: Callable[[], Any]) -> Any:
    return search()


def _search_runner(
    map_searches: MapSearches, progress: Callable[[float], object] | None, expected: int
) -> RunSearches:
    """Return a function that runs searches and reports progress, given about how many will come."""
    done = 0

    def run(searches: Sequence[Callable[[], Any]]) -> Iterator[Any]:
        nonlocal done
        for result in map_searches(_call, [*searches]):
            done += 1
            if progress and done % 4 == 0:
                progress(min(done / expected, 0.99))
            yield result

    return run


def review_game(
    verdict: Verdict,
    limit: Limit = DEFAULT_LIMIT,
    move_range: tuple[int, int | None] = (1, None),
    *,
    advisor: Callable[[Position], Move] | None = None,
    map_searches: MapSearches = map,
    progress: Callable[[float], object] | None = None,
) -> Review:
    """Review the moves in `move_range`, which gives the first and the last, counted from 1.

    An `advisor` chooses the move that each played move is compared with, in place of our engine.
    `map_searches` can run the searches in parallel, and `progress` is told the fraction done.
    """
    moves = _moves_in_range(verdict, *move_range)
    if not moves:
        return Review(verdict, [])
    run = _search_runner(map_searches, progress, expected=3 * len(moves) // 2)
    reviewer = _Reviewer(moves, limit, run)
    finishing = reviewer.finishing_reports()
    if advisor:
        reviewer.search_positions(advisor)
    else:
        reviewer.use_finishes([*finishing.values()])
        reviewer.search_positions()
        reviewer.compare_faster_finishes()
    return Review(verdict, reviewer.judge(), finishing)


class _Reviewer:
    """Runs the searches of one review, and keeps their results by move number."""

    def __init__(self, moves: dict[int, PlayedMove], limit: Limit, run: RunSearches) -> None:
        self._moves, self._run = moves, run
        self._quick, self._deep = limit.scaled(_QUICK), limit.scaled(_DEEP)
        self._final = moves[max(moves)].after
        self._positions = {number: played.before for number, played in moves.items()}
        if not self._final.outcome:
            self._positions[max(moves) + 1] = self._final
        self._best: dict[int, Hint] = {}
        self._comparisons: dict[int, Comparison] = {}

    def finishing_reports(self) -> dict[Seat, Finishing]:
        return {
            seat: report
            for place, seat in enumerate(self._final.rules.seats)
            if (report := judge_finishing(self._moves, place, (self._quick, self._deep), self._run))
        }

    def use_finishes(self, reports: list[Finishing]) -> None:
        """Take the best moves and the comparisons from the reports, which need no more search."""
        for report in reports:
            for index, played in enumerate(report.moves):
                number = report.numbers[index]
                finishes = self._finishes_at(number, reports)
                self._best[number] = race_hint(played.before, finishes)
                self._comparisons[number] = race_comparison(
                    played.before, played.move, report.finish_after(index), finishes
                )
        following = max(self._moves) + 1
        if not self._final.outcome and all(finishes := self._finishes_at(following, reports)):
            self._best[following] = race_hint(self._final, finishes)

    def _finishes_at(self, number: int, reports: list[Finishing]) -> list[Line | None]:
        """Return each seat's finish from its next turn, if its report covers that turn."""
        lines: list[Line | None] = [None] * len(self._final.rules.seats)
        for report in reports:
            if number > report.numbers[0] - len(lines):
                index = sum(own < number for own in report.numbers)
                lines[report.place] = report.finishes[index].line
        return lines

    def search_positions(self, advisor: Callable[[Position], Move] | None = None) -> None:
        """Find the best move in each position that has none yet."""
        searches = {}
        for number, position in self._positions.items():
            if number not in self._best:
                advised = advisor(position) if advisor and number in self._moves else None
                searches[number] = partial(_best_move, position, self._quick, advised)
        self._best.update(zip(searches, self._run([*searches.values()]), strict=True))

    def compare_faster_finishes(self) -> None:
        """Near the end, the race solver finds slow moves that are beyond the search's depth."""
        searches = {
            entry.number: partial(faster_move, entry.played.before, entry.played.move, self._quick)
            for entry in self.judge()
            if not entry.mark
            and not self._best[entry.number].finish
            and is_counted(self._best[entry.number].outlook, entry.played.before.place)
        }
        faster = zip(searches, self._run([*searches.values()]), strict=True)
        compared = self._compare({number: move for number, move in faster if move})
        self._comparisons.update({number: one for number, one in compared.items() if one.finish})

    def judge(self) -> list[ReviewedMove]:
        """Judge every move, and compare each suspect with the best move until none is left."""
        following = self._best.get(max(self._moves) + 1)
        ending = following.outlook if following else final_outlook(self._final)
        # A comparison changes the outlook before its move, which can make the move before suspect.
        while True:
            reviewed, suspects = judge_moves(self._moves, self._best, self._comparisons, ending)
            if not suspects:
                return reviewed
            self._comparisons.update(self._compare({one: self._best[one].move for one in suspects}))

    def _compare(self, rivals: dict[int, Move]) -> dict[int, Comparison]:
        limit = self._deep.scaled(2)
        searches = [
            partial(compare_moves, self._positions[number], self._moves[number].move, rival, limit)
            for number, rival in rivals.items()
        ]
        return dict(zip(rivals, self._run(searches), strict=True))


def _moves_in_range(verdict: Verdict, first: int, last: int | None) -> dict[int, PlayedMove]:
    require_valid(verdict)
    count = len(verdict.moves)
    if (first, last) != (1, None) and not 1 <= first <= min(last or count, count):
        raise UsageError(f"there is no move {first} to review: moves run from 1 to {count}")
    return dict(enumerate(verdict.moves[first - 1 : last or count], first))


def _best_move(position: Position, limit: Limit, advised: Move | None) -> Hint:
    (hint,) = hints_for(position, limit, among=[advised] if advised else None)
    if advised or hint.finish or hint.win == 1:
        return hint
    if hint.outlook.is_decided:
        # No move changes the result, so the best is the one that finishes soonest.
        finish = finish_from(position, position.place, limit)
        fastest = finish and solo_moves(position, position.place, finish.line[:1])
        return hints_for(position, limit, among=fastest)[0] if fastest else hint
    # Of two moves that are about equally good, a player learns more from a much longer chain.
    least = max(LONG_CHAIN, gain(position.seat, hint.move.numbers)) + _MUCH_LONGER
    chains = [move for move in position.legal_moves() if gain(move.seat, move.numbers) >= least]
    longer = hints_for(position, limit, among=chains)[0] if chains else hint
    return longer if longer.score >= hint.score - _ABOUT_EQUAL else hint


def appraise(
    game: Game | Verdict,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    moves: tuple[int, int] | None = None,
) -> Review:
    """Review a game and return the findings as data.

    `moves` gives the first and last move to review, counted from 1.
    """
    limit = choose_limit(seconds, nodes, DEFAULT_LIMIT)
    return review_game(verdict_of(game), limit, moves or (1, None))
