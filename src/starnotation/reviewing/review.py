"""Review a game: run the searches that judge its moves, and sum up what they find.

Every position gets a quick search, and each suspect a comparison. A move that may have lost more
than these show, as when its reply proves stronger than expected, is judged again by a deep search.
A seat's *lessons* are its costliest mistakes of different kinds. Moves are keyed by their number.
"""

import math
from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from starnotation.checking.check import verdict_of
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import require_valid
from starnotation.engine.evaluation import Outlook
from starnotation.engine.hints import Hint, call, hints_led_by, race_hint
from starnotation.engine.limits import Limit, choose_limit
from starnotation.problems.problem import UsageError
from starnotation.record.game import Game
from starnotation.reviewing.comparison import (
    Comparison,
    compare_again,
    compare_moves,
    compare_without,
    faster_move,
    is_counted,
    race_comparison,
)
from starnotation.reviewing.finishing import Finishing, RunSearches, Search
from starnotation.reviewing.judging import (
    MARKS,
    ReviewedMove,
    doubtful_moves,
    judge_moves,
    with_other_advice,
    with_repeats,
)
from starnotation.rules.board import Seat
from starnotation.rules.move import Move
from starnotation.rules.position import Position

DEFAULT_LIMIT = Limit(nodes=20_000)
# Multiples of the limit: for each position's first search, for a slow finish, and to judge again.
_QUICK, _DEEP, _AGAIN = 0.5, 2.5, 3
# Up to this round, only a move that loses as much as a `?` can be the turning point.
_OPENING_ROUNDS = 10
# A seat is still in the game if its chance is at least this fraction of an equal share.
_STILL_IN_GAME = 0.8
_LESSONS = 3
MapSearches = Callable[[Callable[[Any], Any], list[Any]], Iterable[Any]]
# This is told the fraction done.
Progress = Callable[[float], object]


class Tally:
    """One player's figures. It stays small over any number of games.

    `costliest` has up to three marked moves, the worst first, each with words that say its game.
    """

    def __init__(self, moves: Iterable[ReviewedMove] = ()) -> None:
        self.moves, self._accuracy = 0, 0.0
        self.marks = dict.fromkeys(MARKS, 0)
        self.kinds: Counter[str] = Counter()
        self.costliest: list[tuple[ReviewedMove, str]] = []
        self.add(moves, "")

    def add(self, moves: Iterable[ReviewedMove], where: str) -> None:
        # Of two kinds of mistake that are equally common, the costlier comes first.
        for move in sorted(moves, key=lambda move: -move.cost):
            self.moves += 1
            # This is 100 for a move that loses nothing, and 37 for one that wastes a whole move.
            self._accuracy += 100 * math.exp(-max(move.wasted, move.points_lost / 100))
            if move.mark:
                self.marks[move.mark] += 1
                self.costliest.append((move, where))
            if move.reason:
                self.kinds[move.reason.kind] += 1
        self.costliest = sorted(self.costliest, key=lambda pair: -pair[0].cost)[:3]

    @property
    def accuracy(self) -> int | None:
        return round(self._accuracy / self.moves) if self.moves else None

    def to_json(self) -> dict[str, Any]:
        return {
            "accuracy": self.accuracy,
            "marks": self.marks,
            "costliest": [move.number for move, _ in self.costliest],
            "commonest": max(self.kinds, key=self.kinds.__getitem__, default=None),
        }


@dataclass(frozen=True, repr=False)
class Review:
    verdict: Verdict
    moves: list[ReviewedMove]
    finishing: dict[Seat, Finishing]

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.verdict.line.start.rules.seats

    def moves_of(self, seat: Seat) -> list[ReviewedMove]:
        return [reviewed for reviewed in self.moves if reviewed.played.move.seat == seat]

    def accuracy(self, seat: Seat) -> int | None:
        """Return the mean accuracy of a seat's moves, from 0 to 100."""
        return Tally(self.moves_of(seat)).accuracy

    def words_on(self, mistake: ReviewedMove) -> str:
        """Give a marked move's reason, and say how long the mistake lasted."""
        assert mistake.reason
        text = mistake.reason.text
        run = [move for move in self.moves if mistake.number in (move.number, move.repeats)]
        if len(run) == 1:
            return f"{text}."
        rounds = f"from round {run[0].round} to {run[-1].round}"
        return f"{text}. {mistake.played.move.seat} missed this {len(run)} times, {rounds}."

    @property
    def lessons(self) -> list[dict[str, Any]]:
        """Each seat's lessons, as in the JSON. Those with a plain reason come first."""
        lessons: list[dict[str, Any]] = []
        for seat in self.seats:
            explained = [(move, move.reason) for move in self.moves_of(seat) if move.reason]
            explained.sort(key=lambda pair: (not pair[1].is_plain, -pair[0].cost))
            by_kind: dict[str, ReviewedMove] = {}
            for move, reason in explained:
                if not reason.is_too_long:
                    by_kind.setdefault(reason.kind, move)
            for count, (kind, move) in enumerate(islice(by_kind.items(), _LESSONS), 1):
                title, words = f"Lesson {count} for {seat}, round {move.round}", self.words_on(move)
                text = f"{title}. {words[0].upper()}{words[1:]}"
                lessons.append({"seat": seat, "move": move.number, "reason": kind, "text": text})
        return lessons

    @property
    def turning_point(self) -> ReviewedMove | None:
        """The last mistake with which a losing seat gave up the lead.

        If there is none, this is the costliest that a losing seat made while the game was open.
        """
        serious: list[ReviewedMove] = []
        for move in reversed(self.moves):
            place, last = move.place, self.moves[-1].after.chances
            before, after = move.before.chances, move.after.chances
            least = MARKS["?" if move.round <= _OPENING_ROUNDS else "?!"]
            is_behind = last[place] < max(last) and after[place] < max(after)
            if is_behind and move.points_lost >= least and before[place] == max(before):
                return move
            was_in_game = before[place] >= _STILL_IN_GAME / len(last)
            if is_behind and move.points_lost >= MARKS["?"] and was_in_game:
                serious.insert(0, move)
        return max(serious, key=lambda move: move.points_lost, default=None)

    def __repr__(self) -> str:
        return f"<Review: {len(self.moves)} moves, {sum(Tally(self.moves).marks.values())} marked>"

    def to_json(self) -> dict[str, Any]:
        turning_point = self.turning_point
        return {
            "moves": [reviewed.to_json() for reviewed in self.moves],
            "seats": {seat: Tally(self.moves_of(seat)).to_json() for seat in self.seats},
            "lessons": self.lessons,
            "turned": turning_point and turning_point.number,
            "finishing": {seat: one.to_json() for seat, one in self.finishing.items()},
        }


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


def review_game(
    verdict: Verdict,
    limit: Limit = DEFAULT_LIMIT,
    move_range: tuple[int, int | None] = (1, None),
    *,
    advisor: Callable[[Position], Move] | None = None,
    map_searches: MapSearches = map,
    progress: Progress = bool,
) -> Review:
    """Review the moves in `move_range`, which gives the first and the last, counted from 1.

    An `advisor` chooses the move that each played move is compared with, in place of our engine.
    `map_searches` can run the searches in parallel.
    """
    require_valid(verdict)
    (first, last), count = move_range, len(verdict.moves)
    moves = dict(enumerate(verdict.moves[first - 1 : last or count], first))
    if move_range != (1, None) and not 1 <= first <= min(last or count, count):
        raise UsageError(f"there is no move {first} to review: moves run from 1 to {count}")
    if not moves:
        return Review(verdict, [], {})
    run = _search_runner(map_searches, progress, expected=1.5 * len(moves))
    quick, deep, again = map(limit.scaled, (_QUICK, _DEEP, _AGAIN))
    final, following = moves[max(moves)].after, max(moves) + 1
    positions = {number: played.before for number, played in moves.items()}
    if not final.outcome:
        positions[following] = final
    finishing = {}
    for place, seat in enumerate(final.rules.seats):
        report = Finishing(moves, place, run, quick, deep.scaled(0.5))
        if report.moves:
            finishing[seat] = report

    best, comparisons = _from_finishes(positions, [] if advisor else [*finishing.values()])
    searches: dict[int, Search] = {}
    for number, position in positions.items():
        if number not in best:
            advised = advisor(position) if advisor and number in moves else None
            searches[number] = partial(hints_led_by, advised, position, quick, 1)
    best |= {number: hint for number, (hint,) in run(searches).items()}
    ending = Outlook.final(final) if final.outcome else best[following].outlook

    def compare(number: int, rival: Move, share: Limit) -> Search:
        return partial(compare_moves, positions[number], moves[number].move, rival, share)

    def judge() -> list[ReviewedMove]:
        # A comparison changes the outlook before its move, which can make the move before suspect.
        while True:
            reviewed, suspects = judge_moves(moves, best, comparisons, ending)
            searches = {number: compare(number, best[number].move, limit) for number in suspects}
            if not suspects and not advisor:
                for number in moves.keys() & doubtful_moves(reviewed, best, comparisons):
                    searches[number] = partial(compare_again, moves[number], again)
            found = run(searches)
            if not found:
                return reviewed
            comparisons.update(found)

    if not advisor:
        # Near the end, the race solver finds slow moves that are beyond the search's depth.
        searches = {}
        for entry in judge():
            hint, played = best[entry.number], entry.played
            if not entry.mark and not hint.finish and is_counted(hint.outlook, entry.place):
                searches[entry.number] = partial(faster_move, played.before, played.move, quick)
        slow = run({number: compare(number, one, deep) for number, one in run(searches).items()})
        comparisons |= {number: one for number, one in slow.items() if one.finish}
    judged = judge()
    reviewed = with_repeats(judged)
    # A repeat that loses this much can be a mistake of its own besides.
    searches = {
        entry.number: partial(compare_without, entry.played, mistake.better[0], limit)
        for entry, mistake in zip(reviewed, judged, strict=True)
        if entry.repeats and entry.points_lost >= MARKS["?"] and not advisor
    }
    return Review(verdict, with_other_advice(reviewed, run(searches)), finishing)


def _search_runner(map_searches: MapSearches, progress: Progress, expected: float) -> RunSearches:
    """Return a function that runs searches and reports progress, given about how many will come."""
    done = 0

    def run(searches: Mapping[int, Search]) -> dict[int, Any]:
        nonlocal done
        results = {}
        for key, result in zip(searches, map_searches(call, [*searches.values()]), strict=True):
            done += 1
            if done % 4 == 0:
                progress(min(done / expected, 0.99))
            if result:
                results[key] = result
        return results

    return run


def _from_finishes(
    positions: dict[int, Position], reports: list[Finishing]
) -> tuple[dict[int, Hint], dict[int, Comparison]]:
    """Return the best moves and the comparisons that the reports give with no more search."""
    known = ChainMap(*[report.finishes for report in reports])
    best, comparisons = {}, {}
    for report in reports:
        for number in report.finishes.keys() & positions:
            position, played = positions[number], report.moves.get(number)
            finishes = [known.get(number + turn) for turn in range(len(position.rules.seats))]
            if played or all(finishes):
                best[number] = race_hint(position, known[number], finishes[1:])
            if played:
                slow = report.finish_after(number)
                comparisons[number] = race_comparison(position, played.move, slow, finishes)
    return best, comparisons
