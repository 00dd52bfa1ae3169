"""Review a game: run the searches that measure what each move wasted and the chance it lost."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from starnotation.analysis.comparison import (
    Comparison,
    compare_moves,
    faster_move,
    is_counted,
    race_comparison,
)
from starnotation.analysis.finishing import (
    Finishing,
    RunSearches,
    finish_from,
    judge_finishing,
    solo_moves,
)
from starnotation.analysis.hints import Hint, final_outlook, hints_for, race_hint
from starnotation.analysis.limits import Limit
from starnotation.analysis.marking import LONG_CHAIN, judge_moves
from starnotation.analysis.race_solver import Line
from starnotation.analysis.reviewed_game import Review, ReviewedMove
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import require_valid
from starnotation.problems.problem import UsageError
from starnotation.rules.board import Seat
from starnotation.rules.distance import gain
from starnotation.rules.move import Move
from starnotation.rules.position import Position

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
