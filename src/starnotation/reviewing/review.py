"""Review a game: measure what each move wasted and the chance that it lost, and mark mistakes.

Every position gets a quick search. A move that seems worse than the best is a *suspect*, and is
compared with the best move more deeply before it can be marked. Moves are keyed by their number.
"""

import math
from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from starnotation.checking.check import verdict_of
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import require_valid
from starnotation.engine.evaluation import Outlook
from starnotation.engine.hints import Hint, call, hints_for, race_hint
from starnotation.engine.limits import Limit, choose_limit
from starnotation.problems.problem import UsageError
from starnotation.record.game import Game
from starnotation.reviewing.comparison import (
    Comparison,
    compare_moves,
    faster_move,
    is_counted,
    race_comparison,
)
from starnotation.reviewing.finishing import Finishing, RunSearches
from starnotation.reviewing.reasons import Reason, reason_for, shown_line
from starnotation.rules.board import Seat
from starnotation.rules.distance import gain
from starnotation.rules.move import Move
from starnotation.rules.position import Position

DEFAULT_LIMIT = Limit(nodes=20_000)
# Multiples of the limit: for the first search of each position, and for each move in a comparison.
_QUICK, _DEEP = 0.5, 1.25
# The smallest loss of winning chance that earns each mark, in percentage points.
MARKS = {"??": 35, "?": 20, "?!": 10}
# The fewest moves wasted that earn a mark, whatever the chances.
_MIN_WASTED = {"??": math.inf, "?": 1.8, "?!": 0.7}
# A move is compared with the best if the first search says that it wastes this many moves.
_SUSPECT = 0.5
# A comparison cannot tell apart two moves that differ by less than this many moves.
_NOISE = 0.5
# What followed a move can change its comparison's estimate by at most this many moves.
_MAX_CORRECTION = 0.2
# A chain that gains this many holes more than the move played is plain to see on the board, so
# missing it is marked at a smaller loss, in moves, than any other mistake.
_LONG_CHAIN, _LONG_CHAIN_LOSS = 6, 0.3
# A chain is much longer than another move if it gains this many holes more.
_MUCH_LONGER = 4
# Two moves are about equally good if their scores differ by no more than this.
_ABOUT_EQUAL = 0.5
# When mistakes are ranked, this many points of chance count as much as one move wasted.
_POINTS_PER_MOVE = 20
# Up to this round, only a move that loses as much as a `?` can be the turning point.
_OPENING_ROUNDS = 10
# A seat is still in the game if its chance is at least this fraction of an equal share.
_STILL_IN_GAME = 0.8
MapSearches = Callable[[Callable[[Any], Any], list[Any]], Iterable[Any]]


def mark_for(points_lost: int, wasted: float) -> str | None:
    earned = (mark for mark in MARKS if points_lost >= MARKS[mark] or wasted >= _MIN_WASTED[mark])
    return next(earned, None)


class ReviewedMove(NamedTuple):
    """A move with the outlook before and after it. A marked move also has a `better` line."""

    number: int
    played: PlayedMove
    before: Outlook
    after: Outlook
    wasted: float = 0.0
    mark: str | None = None
    better: tuple[Move, ...] = ()
    reason: Reason | None = None

    @property
    def place(self) -> int:
        return self.played.before.place

    @property
    def points_lost(self) -> int:
        return max(0, self.before.percent(self.place) - self.after.percent(self.place))

    @property
    def cost(self) -> float:
        return self.wasted + self.points_lost / _POINTS_PER_MOVE

    def to_json(self) -> dict[str, Any]:
        played, after = self.played, self.after
        chances = [after.percent(place) / 100 for place in range(len(after.chances))]
        kind, text, _ = self.reason or (None, None, None)
        return {
            "move": self.number,
            "round": played.before.round,
            "seat": played.move.seat,
            "route": list(played.move.route),
            "eval": after.score(0),
            "win": chances[0],
            "chances": chances,
            "lost": self.points_lost / 100,
            "wasted": self.wasted,
            "mark": self.mark,
            "reason": kind,
            "why": text,
            "better": [list(move.route) for move in self.better],
        }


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
    finishing: dict[Seat, Finishing] = field(default_factory=dict)

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.verdict.line.start.rules.seats

    def moves_of(self, seat: Seat) -> list[ReviewedMove]:
        return [reviewed for reviewed in self.moves if reviewed.played.move.seat == seat]

    def accuracy(self, seat: Seat) -> int | None:
        """Return the mean accuracy of a seat's moves, from 0 to 100."""
        return Tally(self.moves_of(seat)).accuracy

    @property
    def turning_point(self) -> ReviewedMove | None:
        """The last mistake with which a losing seat gave up the lead.

        If there is none, this is the costliest that a losing seat made while the game was open.
        """
        serious: list[ReviewedMove] = []
        for move in reversed(self.moves):
            place, last = move.place, self.moves[-1].after.chances
            before, after = move.before.chances, move.after.chances
            least = MARKS["?" if move.played.before.round <= _OPENING_ROUNDS else "?!"]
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
    progress: Callable[[float], object] | None = None,
) -> Review:
    """Review the moves in `move_range`, which gives the first and the last, counted from 1.

    An `advisor` chooses the move that each played move is compared with, in place of our engine.
    `map_searches` can run the searches in parallel, and `progress` is told the fraction done.
    """
    require_valid(verdict)
    (first, last), count = move_range, len(verdict.moves)
    moves = dict(enumerate(verdict.moves[first - 1 : last or count], first))
    if move_range != (1, None) and not 1 <= first <= min(last or count, count):
        raise UsageError(f"there is no move {first} to review: moves run from 1 to {count}")
    if not moves:
        return Review(verdict, [])
    run = _search_runner(map_searches, progress, expected=1.5 * len(moves))
    quick, deep = limit.scaled(_QUICK), limit.scaled(_DEEP)
    final, following = moves[max(moves)].after, max(moves) + 1
    positions = {number: played.before for number, played in moves.items()}
    if not final.outcome:
        positions[following] = final
    finishing = {}
    for place, seat in enumerate(final.rules.seats):
        report = Finishing(moves, place, run, quick, deep)
        if report.moves:
            finishing[seat] = report

    best, comparisons = _from_finishes(positions, [] if advisor else [*finishing.values()])
    searches: dict[int, Callable[[], Any]] = {}
    for number, position in positions.items():
        if number not in best:
            advised = advisor(position) if advisor and number in moves else None
            searches[number] = partial(_best_move, position, quick, advised)
    best |= run(searches)
    ending = Outlook.final(final) if final.outcome else best[following].outlook

    def compare(rivals: dict[int, Move]) -> dict[int, Comparison]:
        search = partial(compare_moves, limit=deep.scaled(2))
        return run({n: partial(search, positions[n], moves[n].move, rivals[n]) for n in rivals})

    def judge() -> list[ReviewedMove]:
        # A comparison changes the outlook before its move, which can make the move before suspect.
        while True:
            reviewed, suspects = judge_moves(moves, best, comparisons, ending)
            if not suspects:
                return reviewed
            comparisons.update(compare(suspects))

    if not advisor:
        # Near the end, the race solver finds slow moves that are beyond the search's depth.
        searches = {}
        for entry in judge():
            hint, played = best[entry.number], entry.played
            if not entry.mark and not hint.finish and is_counted(hint.outlook, entry.place):
                searches[entry.number] = partial(faster_move, played.before, played.move, quick)
        comparisons |= {n: one for n, one in compare(run(searches)).items() if one.finish}
    return Review(verdict, judge(), finishing)


def _search_runner(
    map_searches: MapSearches, progress: Callable[[float], object] | None, expected: float
) -> RunSearches:
    """Return a function that runs searches and reports progress, given about how many will come."""
    done = 0

    def run(searches: Mapping[int, Callable[[], Any]]) -> dict[int, Any]:
        nonlocal done
        results = {}
        for key, result in zip(searches, map_searches(call, [*searches.values()]), strict=True):
            done += 1
            if progress and done % 4 == 0:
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


def _best_move(position: Position, limit: Limit, advised: Move | None) -> Hint:
    (hint,) = hints_for(position, limit, among=[advised] if advised else [])
    if advised or hint.finish or hint.win == 1 or hint.outlook.is_decided:
        return hint
    # Of two moves that are about equally good, a player learns more from a much longer chain.
    least = max(_LONG_CHAIN, gain(position.seat, hint.move.numbers)) + _MUCH_LONGER
    chains = [move for move in position.legal_moves() if gain(move.seat, move.numbers) >= least]
    longer = hints_for(position, limit, among=chains)[0] if chains else hint
    return longer if longer.score >= hint.score - _ABOUT_EQUAL else hint


def judge_moves(
    moves: dict[int, PlayedMove],
    best: dict[int, Hint],
    comparisons: dict[int, Comparison],
    ending: Outlook,
) -> tuple[list[ReviewedMove], dict[int, Move]]:
    """Judge each move. Also return the suspects, each with the move to compare it with.

    The moves are taken backwards from the `ending`, because a move that is not at fault must lose
    no chance, whatever its own search expected.
    """
    reviewed, suspects, after = [], {}, ending
    game_line: list[Move] = []
    for number, played in reversed(moves.items()):
        entry, hint = ReviewedMove(number, played, after, after), best[number]
        game_line.insert(0, played.move)
        if number in comparisons:
            if not comparisons[number].transposes(game_line):
                entry = _judge_compared(entry, comparisons[number])
        elif hint.move.ends != played.move.ends:
            entry = _with_outlook_before(entry, hint.outlook)
            # Once the result is forced, the first search says nothing about moves wasted.
            is_decided = after.is_decided or hint.outlook.is_decided
            is_costly = entry.wasted >= _SUSPECT or entry.points_lost >= MARKS["?!"]
            if is_decided or is_costly or _misses_long_chain(played.move, hint.move):
                suspects[number] = hint.move
        # Without this, a run of good moves would carry the result back into the opening.
        if entry.before is after and hint.win < after.chances[entry.place]:
            entry = entry._replace(before=hint.outlook)
        reviewed.append(entry)
        after = entry.before
    return reviewed[::-1], suspects


def _misses_long_chain(played: Move, better: Move) -> bool:
    gained = max(0, gain(played.seat, played.numbers))
    return gain(better.seat, better.numbers) >= gained + _LONG_CHAIN


def _with_outlook_before(entry: ReviewedMove, before: Outlook) -> ReviewedMove:
    """Record what the mover could have had, unless the move played did as well."""
    place, after = entry.place, entry.after
    if before.chances[place] < after.chances[place] or before.leads[place] <= after.leads[place]:
        return entry
    if before.is_decided or after.is_decided:
        return entry._replace(before=before)
    return entry._replace(before=before, wasted=round(before.lead(place) - after.lead(place), 1))


def _judge_compared(entry: ReviewedMove, comparison: Comparison) -> ReviewedMove:
    """Give a move its loss and any mark. If its loss is in doubt, it loses no chance."""
    place, better, wasted = entry.place, comparison.outlook, comparison.wasted
    if comparison.is_race and wasted <= 0:
        return entry
    is_decided = better.is_decided or entry.after.is_decided
    if comparison.finish or is_decided:
        judged = _with_outlook_before(entry, better)._replace(wasted=round(max(0.0, wasted), 1))
    else:
        # A second estimate, the better line against what followed, corrects the first a little.
        hindsight = better.lead(place) - entry.after.lead(place)
        correction = max(-_MAX_CORRECTION, min(_MAX_CORRECTION, (hindsight - wasted) / 2))
        moves_left = [*better.moves_left]
        moves_left[place] += hindsight - (wasted + correction)
        judged = _with_outlook_before(entry, Outlook.estimated(moves_left))
    mark, least = mark_for(judged.points_lost, judged.wasted), min(judged.wasted, wasted)
    if least >= _LONG_CHAIN_LOSS and _misses_long_chain(entry.played.move, comparison.better[0]):
        mark = mark or "?!"
    elif not mark:
        return judged
    elif least < _NOISE and not is_decided:
        return entry._replace(wasted=round(max(0.0, least), 1))
    reason = reason_for(comparison)
    return judged._replace(mark=mark, better=shown_line(comparison, reason), reason=reason)
