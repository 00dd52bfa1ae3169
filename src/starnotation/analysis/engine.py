"""The best moves of a position: by a race once the sides have passed, else by search."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from starnotation.analysis.evaluation import (
    UNITS_PER_MOVE,
    Evaluator,
    evaluator_for,
    rotation_to_blue,
)
from starnotation.analysis.limits import Limit, SearchBudget
from starnotation.analysis.race_solver import WIDEST, Line, RaceSolver
from starnotation.analysis.search import Search
from starnotation.analysis.search_board import WIN, SearchBoard
from starnotation.rules import board
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

Ends = tuple[int, int]
# A move as the terrain lists it: its gain, start and destination.
Option = tuple[int, int, int]
FORCED = WIN - 1000  # a value beyond this is a win that the search has seen
_DEEPEST = 40
_NARROWEST = 6
_ALWAYS_FOUND = 4
_LONGEST_PROVED = 12
_ROOT_MARGIN = 130
# Two careful players could wait for each other for ever, so from this round waiting costs more
# with each, in hundredths of a move.
_IMPATIENT_FROM, _IMPATIENCE = 36, 5


@dataclass(frozen=True)
class SearchResult:
    """A move, as the start of the `line` expected, and the mover's `lead` after it, in moves.

    In a race `finishes` has each seat's moves left, the mover's with this one, where a way was
    found, and `is_exact` says that the mover has no shorter one after this move.
    """

    line: tuple[Ends, ...]
    lead: float
    is_forced: bool = False
    finishes: tuple[int | None, ...] = ()
    is_exact: bool = False
    depth: int = 0


class Engine:
    """For one rule set, and one thread at a time."""

    def __init__(self, estimate: Evaluator) -> None:
        self.evaluator = estimate
        self._search_board = SearchBoard(estimate)
        self._search, self._race = Search(self._search_board), RaceSolver(self._search_board)
        self._rows = [
            [board.COORDINATES[seen][1] for seen in rotation_to_blue(seat)]
            for seat in estimate.rules.seats
        ]
        self.nodes = 0

    def choices(
        self,
        position: Position,
        limit: Limit,
        top: int = 1,
        among: Collection[Ends] | None = None,
        is_stopped: Callable[[], bool] = bool,
    ) -> list[SearchResult]:
        """The best `top` moves, best first; none if the seat must pass. The game must be open."""
        budget = SearchBudget(limit, is_stopped)
        self._search_board.arrange(position, budget)
        options = [one for one in self._search_board.gains() if among is None or one[1:] in among]
        found: list[SearchResult] = []
        if options and self.is_race(position):
            found = self._raced(position, budget, options, top, is_free=among is None)
        if options and not found:
            self._search_board.arrange(position, budget)
            found = self._searched(position, budget, options, top)
        self._search_board.resume()
        self.nodes = budget.nodes
        return found

    def is_race(self, position: Position) -> bool:
        """Whether every other piece is behind all of the mover's, or is in its own target."""
        rows, targets, mover = self._rows[position.place], position.rules.targets, position.place
        rear = min(map(rows.__getitem__, position.pieces(mover)))
        return all(
            rows[hole] < rear or hole in targets[place]
            for place in range(len(targets))
            if place != mover
            for hole in position.pieces(place)
        )

    def finish(self, position: Position, place: int, limit: Limit) -> Line | None:
        """A seat's way to the finish, with the others standing still."""
        self._search_board.arrange(position, budget := SearchBudget(limit))
        return self._shortest(place, budget, 1.0)[0]

    def _searched(
        self, position: Position, budget: SearchBudget, options: list[Option], top: int
    ) -> list[SearchResult]:
        budget.share = 1.0
        rival = self._rival(position)
        self._search.begin(rival, budget.limit.seconds is None)
        rows = self._rows[position.place]
        waiting = max(0, position.round - _IMPATIENT_FROM) * _IMPATIENCE
        fines = {
            one: min(waiting, 20 * UNITS_PER_MOVE) * (rows[one[2]] <= rows[one[1]])
            for one in options
        }
        values = {one: self._search.value_of(one, 1, -WIN, WIN) for one in options}
        earlier, reached = values, 1
        options.sort(key=lambda one: fines[one] - values[one])
        for depth in range(2, min(budget.limit.depth or _DEEPEST, _DEEPEST) + 1):
            if abs(values[options[0]]) > FORCED and (top == 1 or depth > 3):
                break
            if len(best := self._deepened(options, fines, depth, top)) < min(top, len(options)):
                break
            earlier, values, reached = values, best, depth
            options = [*best, *(one for one in options if one not in best)]
            if self._search_board.is_spent:
                break
        return [
            self._searched_choice(one, values[one], earlier.get(one), reached)
            for one in options[:top]
        ]

    def _rival(self, position: Position) -> int:
        others = [place for place in range(len(position.rules.seats)) if place != position.place]
        if len(others) == 1:
            return others[0]
        return min(others, key=lambda place: self.evaluator.moves_left(position, place))

    def _deepened(
        self, options: list[Option], fines: dict[Option, int], depth: int, top: int
    ) -> dict[Option, int]:
        """The best moves at this depth with their values, of those that the budget allows."""
        best: list[tuple[int, Option]] = []
        value_of, most_gain = self._search.value_of, options[0][0]
        for tried, option in enumerate(options):
            is_full = len(best) == top
            if is_full and top == 1 and depth <= 3 and option[0] < most_gain - depth * _ROOT_MARGIN:
                continue
            alpha = best[-1][0] + fines[option] if is_full else -WIN
            value = alpha + 1
            if is_full and tried > 3 and depth > 3:
                less = depth - (4 if tried > 11 and depth > 5 else 2)
                value = value_of(option, less, alpha, alpha + 1)
            if is_full and value > alpha:
                value = value_of(option, depth, alpha, alpha + 1)
            if value > alpha:
                value = value_of(option, depth, alpha, WIN)
            if self._search_board.is_spent:
                break
            if value > alpha or not is_full:
                best.append((value - fines[option], option))
                best = sorted(best, key=lambda pair: -pair[0])[:top]
        return {option: value + fines[option] for value, option in best}

    def _searched_choice(
        self, option: Option, value: int, before: int | None, depth: int
    ) -> SearchResult:
        is_forced = abs(value) > FORCED
        if before is not None and not is_forced and abs(before) <= FORCED:
            value = (value + before) // 2  # whoever moves last in a search looks too good
        seats = len(self.evaluator.rules.seats)
        line = self._search.line_after(option[1], option[2], max(4, min(depth, 8)) * seats // 2)
        return SearchResult(tuple(line), value / UNITS_PER_MOVE, is_forced, depth=depth)

    def _raced(
        self,
        position: Position,
        budget: SearchBudget,
        options: list[Option],
        top: int,
        *,
        is_free: bool,
    ) -> list[SearchResult]:
        """Nothing, if the mover finds no way to finish."""
        mover, seats = position.place, len(position.rules.seats)
        own: list[tuple[Line, bool]] = []
        candidates = [one for one in options if one[0] > -WIN][: top + (3 if not is_free else 1)]
        if is_free:
            line, is_exact = self._shortest(mover, budget, 0.7 if top == 1 else 0.35)
            if line is None:
                return []
            own.append((line, is_exact))
            candidates = [one for one in candidates if one[1:] != line[0]] if top > 1 else []
        for index, (gain, start, end) in enumerate(candidates, 1):
            share = 0.7 - (0.35 if is_free else 0.7) * (1 - index / len(candidates))
            self._search_board.resume()
            self._search_board.arrange(position.after_route(bytes((start, end))), budget)
            rest, is_exact = ([], True) if gain == WIN else self._shortest(mover, budget, share)
            if rest is not None:
                own.append(([(start, end), *rest], is_exact))
        if len(own) < min(top, len(options)):
            return []
        own.sort(key=lambda pair: len(pair[0]))
        self._search_board.resume()
        self._search_board.arrange(position.after_route(bytes(own[0][0][0])), budget)
        lines: list[Line | None] = [None] * seats
        for turn in range(1, seats):
            share = 0.7 + 0.3 * turn / (seats - 1)
            lines[(mover + turn) % seats] = self._shortest((mover + turn) % seats, budget, share)[0]
        return [self._race_choice(position, line, is_exact, lines) for line, is_exact in own[:top]]

    def _race_choice(
        self, position: Position, own: Line, is_exact: bool, others: list[Line | None]
    ) -> SearchResult:
        mover, seats = position.place, len(others)
        lines = [own if place == mover else line for place, line in enumerate(others)]
        # When each seat would finish, in rounds from now.
        times = [
            (len(line) if line else max(1.0, self.evaluator.moves_left(position, place)))
            + (place - mover) % seats / seats
            for place, line in enumerate(lines)
        ]
        expected: list[Ends] = []
        for made in range(round((min(times) - 1) * seats) + 1):
            line = lines[(mover + made) % seats] or []
            if made // seats >= len(line):
                break
            expected.append(line[made // seats])
        lead = min(time for place, time in enumerate(times) if place != mover) - times[mover]
        limit = position.rules.move_limit
        if limit and position.played + round((min(times) - 1) * seats) + 1 > limit:
            lead = 0.0
        finishes = tuple(len(line) if line else None for line in lines)
        is_forced = len(own) == 1 or (lead < 0 and min(times) < 2)
        return SearchResult(tuple(expected), lead, is_forced, finishes, is_exact, len(expected))

    def _shortest(self, place: int, budget: SearchBudget, share: float) -> tuple[Line | None, bool]:
        """The shortest finish found with that share of the budget, and whether none is shorter."""
        race, search_board = self._race, self._search_board
        budget.share = share
        search_board.resume()
        line = race.by_beam(place, _NARROWEST, 99, False)
        # A limit in depth alone must end the race too.
        depth = budget.limit.depth
        widest, width = min(WIDEST, 4**depth if depth else WIDEST), _NARROWEST
        while (
            width < widest
            and not search_board.is_spent
            and not (line and len(line) <= _ALWAYS_FOUND)
        ):
            width = min(4 * width, widest)
            line = race.by_beam(place, width, len(line) if line else 99, True) or line
        while line and len(line) <= min(_LONGEST_PROVED, depth or _LONGEST_PROVED):
            is_budgeted = len(line) > _ALWAYS_FOUND + 1 or budget.limit.seconds is not None
            shorter = race.by_trying_all(place, len(line) - 1, is_budgeted)
            if not shorter:
                return line, not (is_budgeted and search_board.is_spent) or len(line) <= 1
            line = shorter
        return line, False


_idle: dict[Rules, Engine] = {}
_MOST_IDLE = 4


@contextmanager
def engine_for(rules: Rules) -> Iterator[Engine]:
    """An engine that nobody else is using. One is kept, as it takes a while to set up."""
    engine = _idle.pop(rules, None) or Engine(evaluator_for(rules))
    yield engine
    if len(_idle) >= _MOST_IDLE:
        _idle.clear()
    _idle[rules] = engine
