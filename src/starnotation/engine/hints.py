"""Find the best moves of a position.

The race solver is used once the sides have passed each other, and alpha-beta search before that.

Decide whether a seat can finish within a number of moves while the other pieces stand still.

Hints for a position: the best moves, with their scores, chances and expected lines.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from starnotation.engine.evaluation import (
    UNITS_PER_MOVE,
    Evaluator,
    chances,
    evaluator_for,
    rotation_to_blue,
)
from starnotation.engine.limits import Limit, SearchBudget
from starnotation.engine.race import MAX_BEAM_WIDTH, USUAL_BEAM_WIDTH, Line, RaceSolver
from starnotation.engine.search import WIN, RootMove, Search, SearchBoard
from starnotation.problems.problem import UsageError
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

Ends = tuple[int, int]
_FORCED_WIN = WIN - 1000  # A value above this means that the search has found a forced win.
_MAX_DEPTH = 40
_MIN_BEAM_WIDTH = 6
# Under a node limit, a finish of this many moves is found even if that overruns the limit.
_GUARANTEED_LENGTH = 4
_MAX_PROVED_LENGTH = 12
# Up to this length a proof is within reach, and a wider beam would hardly ever find less.
_SHORT_FINISH = 8
# For a longer finish, the attempt at a proof ends when this share of the budget is used.
_PROOF_SHARE = 0.5
# Once the widest beam has been tried, it is repeated with more and more noise, up to this much.
_MAX_NOISE = 40
_ANY_LENGTH = 99
_ROOT_FUTILITY_MARGIN = 130
# Two careful players could wait for each other for ever. So after this round, a move that does not
# advance gets a penalty that grows each round, in hundredths of a move.
_STALL_ROUND = 36
_STALL_PENALTY = 5
_MAX_STALL_PENALTY = 20 * UNITS_PER_MOVE


@dataclass(frozen=True)
class SearchResult:
    """A principal variation, and the mover's `lead` after its first move, measured in moves.

    In a race, `finishes` gives the moves that each seat needs to finish, or None where no finish
    was found. The mover's count includes this move. `is_exact` means that no shorter finish starts
    with this move.
    """

    line: tuple[Ends, ...]
    lead: float
    is_forced: bool = False
    finishes: tuple[int | None, ...] = ()
    is_exact: bool = False
    depth: int = 0


class Engine:
    """Searches positions of one rule set. It is not thread-safe."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._search_board = SearchBoard(evaluator)
        self._search = Search(self._search_board)
        self._race_solver = RaceSolver(self._search_board)
        # For each seat, the row of each hole, counted from that seat's home.
        self._rows = [
            [board.COORDINATES[rotated][1] for rotated in rotation_to_blue(seat)]
            for seat in evaluator.rules.seats
        ]
        self.nodes = 0

    def best_moves(
        self,
        position: Position,
        limit: Limit,
        top: int = 1,
        among: Collection[Ends] | None = None,
        is_stopped: Callable[[], bool] = bool,
    ) -> list[SearchResult]:
        """Return the `top` best moves, best first, or none if the seat must pass.

        The game must not be over.
        """
        budget = SearchBudget(limit, is_stopped)
        self._search_board.set_position(position, budget)
        moves = [
            move for move in self._search_board.root_moves() if among is None or move[1:] in among
        ]
        found: list[SearchResult] = []
        if moves and self.is_race(position):
            found = self._solve_race(position, budget, moves, top, is_unrestricted=among is None)
        if moves and not found:
            self._search_board.set_position(position, budget)
            found = self._iterative_deepening(position, budget, moves, top)
        self._search_board.sync_budget()
        self.nodes = budget.nodes
        return found

    def is_race(self, position: Position, place: int | None = None, stragglers: int = 0) -> bool:
        """Return whether every other piece is behind all of one seat's or in its own target.

        The seat is the mover, unless its `place` is given. This many `stragglers` of each seat
        are ignored.
        """
        mover = position.place if place is None else place
        rows, targets = self._rows[mover], position.rules.targets
        rear = max(sorted(rows[hole] for hole in position.pieces(mover))[: stragglers + 1])
        return all(
            sum(rows[hole] >= rear and hole not in target for hole in position.pieces(other))
            <= stragglers
            for other, target in enumerate(targets)
            if other != mover
        )

    def shortest_finish(self, position: Position, place: int, limit: Limit) -> Line | None:
        """Return the shortest finish found for a seat, assuming that the others do not move."""
        return self.solve_finish(position, place, limit)[0]

    def solve_finish(
        self, position: Position, place: int, limit: Limit
    ) -> tuple[Line | None, bool]:
        """Return the same as `shortest_finish`, and whether it is proved to be the shortest."""
        budget = SearchBudget(limit)
        self._search_board.set_position(position, budget)
        return self._find_finish(place, budget, 1.0)

    def _iterative_deepening(
        self, position: Position, budget: SearchBudget, moves: list[RootMove], top: int
    ) -> list[SearchResult]:
        budget.fraction = 1.0
        # A node limit promises the same answer every time, so earlier searches must not affect it.
        clear_hash = budget.limit.seconds is None
        self._search.begin(self._leading_opponent(position), clear_hash)
        penalties = self._stall_penalties(position, moves)
        values = {move: self._search.search_move(move, 1, -WIN, WIN) for move in moves}
        previous_values, completed_depth = values, 1
        moves.sort(key=lambda move: penalties[move] - values[move])
        for depth in range(2, min(budget.limit.depth or _MAX_DEPTH, _MAX_DEPTH) + 1):
            if abs(values[moves[0]]) > _FORCED_WIN and (top == 1 or depth > 3):
                break
            best = self._search_root(moves, penalties, depth, top)
            if len(best) < min(top, len(moves)):
                break  # The budget ran out too early for this iteration to be of use.
            previous_values, values, completed_depth = values, best, depth
            moves = [*best, *(move for move in moves if move not in best)]
            if self._search_board.is_exhausted:
                break
        return [
            self._search_result(move, values[move], previous_values.get(move), completed_depth)
            for move in moves[:top]
        ]

    def _stall_penalties(self, position: Position, moves: list[RootMove]) -> dict[RootMove, int]:
        rows = self._rows[position.place]
        penalty = min(max(0, position.round - _STALL_ROUND) * _STALL_PENALTY, _MAX_STALL_PENALTY)
        return {move: 0 if rows[move[2]] > rows[move[1]] else penalty for move in moves}

    def _leading_opponent(self, position: Position) -> int:
        others = [place for place in range(len(position.rules.seats)) if place != position.place]
        if len(others) == 1:
            return others[0]
        return min(others, key=lambda place: self.evaluator.moves_left(position, place))

    def _search_root(
        self, moves: list[RootMove], penalties: dict[RootMove, int], depth: int, top: int
    ) -> dict[RootMove, int]:
        """Return the `top` best moves and their values, of those searched within the budget."""
        best: list[tuple[int, RootMove]] = []
        search_move = self._search.search_move
        futile_below = moves[0][0] - depth * _ROOT_FUTILITY_MARGIN
        for index, move in enumerate(moves):
            is_full = len(best) == top
            if is_full and top == 1 and depth <= 3 and move[0] < futile_below:
                continue
            alpha = best[-1][0] + penalties[move] if is_full else -WIN
            # A late move must beat alpha in a reduced search, and then in a null-window search,
            # before it gets a full one.
            value = alpha + 1
            if is_full and index > 3 and depth > 3:
                reduction = 4 if index > 11 and depth > 5 else 2
                value = search_move(move, depth - reduction, alpha, alpha + 1)
            if is_full and value > alpha:
                value = search_move(move, depth, alpha, alpha + 1)
            if value > alpha:
                value = search_move(move, depth, alpha, WIN)
            if self._search_board.is_exhausted:
                break
            if value > alpha or not is_full:
                best.append((value - penalties[move], move))
                best = sorted(best, key=lambda pair: -pair[0])[:top]
        return {move: value + penalties[move] for value, move in best}

    def _search_result(
        self, move: RootMove, value: int, previous_value: int | None, depth: int
    ) -> SearchResult:
        is_forced = abs(value) > _FORCED_WIN
        if previous_value is not None and not is_forced and abs(previous_value) <= _FORCED_WIN:
            # Average the last two depths, because a search favours the side that moves last.
            value = (value + previous_value) // 2
        seats = len(self.evaluator.rules.seats)
        _, start, end = move
        line = self._search.principal_variation(start, end, max(4, min(depth, 8)) * seats // 2)
        return SearchResult(tuple(line), value / UNITS_PER_MOVE, is_forced, depth=depth)

    def _solve_race(
        self,
        position: Position,
        budget: SearchBudget,
        moves: list[RootMove],
        top: int,
        *,
        is_unrestricted: bool,
    ) -> list[SearchResult]:
        """Return the moves with the shortest finishes, or none if too few finishes are found.

        The mover's finishes get 70% of the budget and the other seats share the rest.
        `is_unrestricted` means that `moves` holds every legal move.
        """
        mover, seats = position.place, len(position.rules.seats)
        own: list[tuple[Line, bool]] = []
        candidates = [move for move in moves if move[0] > -WIN][
            : top + (1 if is_unrestricted else 3)
        ]
        if is_unrestricted:
            line, is_exact = self._find_finish(mover, budget, 0.7 if top == 1 else 0.35)
            if line is None:
                return []
            own.append((line, is_exact))
            candidates = [move for move in candidates if move[1:] != line[0]] if top > 1 else []
        for index, (gain, start, end) in enumerate(candidates, 1):
            fraction = 0.7 - (0.35 if is_unrestricted else 0.7) * (1 - index / len(candidates))
            self._search_board.sync_budget()
            self._search_board.set_position(position.after_route(bytes((start, end))), budget)
            rest, is_exact = (
                ([], True) if gain == WIN else self._find_finish(mover, budget, fraction)
            )
            if rest is not None:
                own.append(([(start, end), *rest], is_exact))
        if len(own) < min(top, len(moves)):
            return []
        own.sort(key=lambda pair: len(pair[0]))
        self._search_board.sync_budget()
        self._search_board.set_position(position.after_route(bytes(own[0][0][0])), budget)
        lines: list[Line | None] = [None] * seats
        for turn in range(1, seats):
            place = (mover + turn) % seats
            lines[place], _ = self._find_finish(place, budget, 0.7 + 0.3 * turn / (seats - 1))
        return [race_result(position, line, is_exact, lines) for line, is_exact in own[:top]]

    def _find_finish(
        self, place: int, budget: SearchBudget, fraction: float
    ) -> tuple[Line | None, bool]:
        """Return the shortest finish found, and whether it is proved to be the shortest.

        Beam searches of growing width find a finish, and exhaustive searches try to prove it.
        Failing that, wider beams run until `fraction` of the budget is used.
        """
        solver, search_board = self._race_solver, self._search_board
        budget.fraction = fraction
        search_board.sync_budget()
        line = solver.beam_search(place, _MIN_BEAM_WIDTH, _ANY_LENGTH, False)
        # A depth limit caps the beam's width, so that the search ends without any other limit.
        depth = budget.limit.depth
        max_width = min(USUAL_BEAM_WIDTH, 4**depth if depth else USUAL_BEAM_WIDTH)
        width = _MIN_BEAM_WIDTH
        while width < max_width and not search_board.is_exhausted:
            if line and len(line) <= _GUARANTEED_LENGTH:
                break
            width = min(4 * width, max_width)
            line = (
                solver.beam_search(place, width, len(line) if line else _ANY_LENGTH, True) or line
            )
        if not line:
            return None, False
        if depth or len(line) <= _SHORT_FINISH or search_board.is_exhausted:
            return self._prove_finish(place, budget, line)
        budget.fraction = fraction * _PROOF_SHARE
        line, is_exact = self._prove_finish(place, budget, line)
        budget.fraction, noise = fraction, 0
        search_board.sync_budget()
        while not is_exact and not search_board.is_exhausted:
            noise = noise % _MAX_NOISE + 5 if width == MAX_BEAM_WIDTH else 0
            width = min(4 * width, MAX_BEAM_WIDTH)
            line = solver.beam_search(place, width, len(line), True, noise) or line
        return line, is_exact

    def _prove_finish(self, place: int, budget: SearchBudget, line: Line) -> tuple[Line, bool]:
        """Shorten a finish by exhaustive searches, and return it and whether none is shorter."""
        while len(line) <= min(_MAX_PROVED_LENGTH, budget.limit.depth or _MAX_PROVED_LENGTH):
            obey_budget = len(line) > _GUARANTEED_LENGTH + 1 or budget.limit.seconds is not None
            shorter = self._race_solver.exhaustive_search(place, len(line) - 1, obey_budget)
            if not shorter:
                return line, not (obey_budget and self._search_board.is_exhausted) or len(line) <= 1
            line = shorter
        return line, False


def race_result(
    position: Position, own: Line, is_exact: bool, others: Sequence[Line | None]
) -> SearchResult:
    """Interleave the mover's finish with those of the other seats, which are listed by place."""
    mover, seats = position.place, len(others)
    lines = [own if place == mover else line for place, line in enumerate(others)]
    # The time at which each seat would finish, in rounds from now.
    times = [
        (len(line) if line else max(1.0, evaluator_for(position.rules).moves_left(position, place)))
        + (place - mover) % seats / seats
        for place, line in enumerate(lines)
    ]
    plies_to_finish = round((min(times) - 1) * seats) + 1
    expected: list[Ends] = []
    for ply in range(plies_to_finish):
        line = lines[(mover + ply) % seats] or []
        if ply // seats >= len(line):
            break
        expected.append(line[ply // seats])
    lead = min(time for place, time in enumerate(times) if place != mover) - times[mover]
    limit = position.rules.move_limit
    if limit and position.played + plies_to_finish > limit:
        lead = 0.0
    finishes = tuple(len(line) if line else None for line in lines)
    is_forced = len(own) == 1 or (lead < 0 and min(times) < 2)
    return SearchResult(tuple(expected), lead, is_forced, finishes, is_exact, len(expected))


_idle_engines: dict[Rules, Engine] = {}
_MAX_IDLE_ENGINES = 4


@contextmanager
def engine_for(rules: Rules) -> Iterator[Engine]:
    """Lend an engine that no other thread is using. Engines are reused, as setup is slow."""
    engine = _idle_engines.pop(rules, None) or Engine(evaluator_for(rules))
    yield engine
    if len(_idle_engines) >= _MAX_IDLE_ENGINES:
        _idle_engines.clear()
    _idle_engines[rules] = engine


# A search for up to this many moves has no node limit, so finding nothing proves that there is no
# finish. A longer search is limited, and can miss one.
PROVED_LENGTH = 6
_LONG_SEARCH = Limit(nodes=50_000)
_BEAM_WIDTH = 256


class FinishSearch:
    """Searches positions of one rule set, and counts its `nodes`. It is not thread-safe."""

    def __init__(self, rules: Rules) -> None:
        self._board = SearchBoard(evaluator_for(rules))
        self._solver = RaceSolver(self._board)
        self.nodes = 0

    def within(self, position: Position, place: int, length: int) -> Line | None:
        """Return a finish of at most `length` moves, or None if none is found.

        `place` is the seat's index in the order of play. Each move is given as its start and end.
        """
        is_long = length > PROVED_LENGTH
        budget = SearchBudget(_LONG_SEARCH if is_long else Limit())
        self._board.set_position(position, budget)
        line = self._solver.beam_search(place, _BEAM_WIDTH, length + 1, False) if is_long else None
        line = line or self._solver.exhaustive_search(place, length, is_long)
        self._board.sync_budget()
        self.nodes += budget.nodes
        return line

    def shortest(self, position: Position, place: int, longest: int) -> Line | None:
        """Return a shortest finish, if there is one of at most `longest` moves."""
        lines = (self.within(position, place, length) for length in range(1, longest + 1))
        return next(filter(None, lines), None)


DEFAULT_LIMIT = Limit(seconds=0.5)
WIN_SCORE = 100.0
_HOLES_PER_MOVE = 2.2
# A game counts as drawn if the leader would finish this many moves after the move limit.
_DRAW_MARGIN = 3


class Outlook(NamedTuple):
    """The evaluation of a position. Each field has one value for each seat, in turn order.

    `moves_left` includes a fraction of a move for the wait until the seat's turn. `leads` is the
    lead in holes over the best other seat. `chances` is the chance to win; a draw gives each seat
    an equal share.
    """

    moves_left: tuple[float, ...]
    leads: tuple[float, ...]
    chances: tuple[float, ...]

    @classmethod
    def decided(cls, seats: int, winner: int | None) -> "Outlook":
        """Return the outlook of a game whose result is certain. A `winner` of None is a draw."""
        if winner is None:
            return cls((0.0,) * seats, (0.0,) * seats, (1 / seats,) * seats)
        won = [place == winner for place in range(seats)]
        leads = tuple(WIN_SCORE if is_winner else -WIN_SCORE for is_winner in won)
        return cls(
            tuple(0.0 if is_winner else 1.0 for is_winner in won), leads, tuple(map(float, won))
        )

    @classmethod
    def estimated(cls, moves_left: Sequence[float], *, is_race: bool) -> "Outlook":
        leads = (lead_in_moves(moves_left, place) for place in range(len(moves_left)))
        in_holes = tuple(
            max(1 - WIN_SCORE, min(WIN_SCORE - 1, _HOLES_PER_MOVE * lead)) for lead in leads
        )
        return cls(tuple(moves_left), in_holes, chances(moves_left, is_race=is_race))

    @property
    def winner(self) -> int | None:
        """The place of the seat that wins by force, if one does."""
        return self.leads.index(WIN_SCORE) if WIN_SCORE in self.leads else None

    @property
    def is_decided(self) -> bool:
        return self.winner is not None or not any(self.moves_left)


class RaceResult(NamedTuple):
    """The seat that finishes first, and how many more moves the runner-up then needs."""

    winner: Seat
    margin: int


@dataclass(frozen=True, repr=False)
class Hint:
    """A suggested move and its evaluation.

    `score` is the mover's lead after the move, in holes; 100 is a win and -100 a loss. `win` is the
    mover's chance to win after the move. `line` is the expected play, starting with the move.

    `finish` is how many of its own moves the mover needs to finish, including this one. It is known
    only if the sides have passed each other or the move wins at once. `exact` is true if no shorter
    finish starts with this move.
    """

    move: Move
    score: float
    win: float
    line: tuple[Move, ...]
    finish: int | None
    exact: bool
    race: RaceResult | None
    outlook: Outlook
    finishes: tuple[int | None, ...]
    depth: int = field(default=0, compare=False)
    nodes: int = field(default=0, compare=False)

    def __repr__(self) -> str:
        return f"<Hint {self.move}: score {self.score:+.1f}, win {self.win:.0%}>"


def choose_limit(seconds: float | None, nodes: int | None, default: Limit) -> Limit:
    if seconds is not None and nodes is not None:
        raise UsageError("a limit in time and one in nodes rule each other out")
    return default if seconds is None and nodes is None else Limit(seconds, nodes)


def hints_for(
    position: Position,
    limit: Limit,
    top: int = 1,
    among: Collection[Move] | None = None,
    is_stopped: Callable[[], bool] = bool,
) -> list[Hint]:
    """Return the `top` best moves, best first, or none if the game is over.

    `among` restricts the search to the given moves.
    """
    if position.outcome:
        return []
    ends = {(move.numbers[0], move.numbers[-1]) for move in among or () if move.numbers}
    with engine_for(position.rules) as engine:
        results = engine.best_moves(position, limit, top, ends or None, is_stopped)
        nodes = engine.nodes
    if not results:
        return [_hint(position, None, nodes)]
    return [_hint(position, result, nodes) for result in results]


def hints_led_by(advised: Move | None, position: Position, limit: Limit, top: int) -> list[Hint]:
    """Return `top` hints, with an external engine's move first however we evaluate it."""
    first = hints_for(position, limit, among=[advised]) if advised else []
    ours = hints_for(position, limit, top) if top > len(first) else []
    return [*first, *(hint for hint in ours if hint.move != advised)][:top]


def race_hint(position: Position, finishes: Sequence[Line | None]) -> Hint:
    """Return the hint to follow a known finish. `finishes` has each seat's, or None."""
    own = finishes[position.place]
    assert own, "the mover has a finish"
    return _hint(position, race_result(position, own, False, finishes), 0)


def hint_json(hint: Hint) -> dict[str, Any]:
    return {
        "route": list(hint.move.route),
        "score": hint.score,
        "finish": hint.finish,
        "exact": hint.exact,
        "win": hint.win,
        "line": [list(move.route) for move in hint.line],
        "race": hint.race and hint.race._asdict(),
    }


def lead_in_moves(moves_left: Sequence[float], place: int) -> float:
    """Return how many moves a seat is ahead of the best other seat."""
    best_other = min(moves for other, moves in enumerate(moves_left) if other != place)
    return best_other - moves_left[place]


def final_outlook(position: Position) -> Outlook:
    seats = position.rules.seats
    winner = position.outcome.winner if position.outcome else None
    return Outlook.decided(len(seats), seats.index(winner) if winner else None)


def _hint(position: Position, result: SearchResult | None, nodes: int) -> Hint:
    """Build the hint for a search result, or for a pass if there is no result."""
    line = tuple(_legal_prefix(position, result.line)) if result else (Move(position.seat, ()),)
    after, mover = position.after(line[0]), position.place
    outlook = final_outlook(after) if after.outcome else _outlook(after, mover, result)
    wins_at_once = bool(after.outcome) and outlook.chances[mover] == 1
    finishes = result.finishes if result else ()
    finish = finishes[mover] if finishes else None
    return Hint(
        move=line[0],
        score=round(outlook.leads[mover], 1) + 0.0,  # Adding 0.0 turns -0.0 into 0.0.
        win=round(outlook.chances[mover], 2),
        line=line,
        finish=1 if wins_at_once else finish,
        exact=wins_at_once or bool(result and result.is_exact),
        race=_race_result(position, finishes) if result and result.lead else None,
        outlook=outlook,
        finishes=finishes,
        depth=result.depth if result else 0,
        nodes=nodes,
    )


def _legal_prefix(position: Position, line: tuple[Ends, ...]) -> Iterator[Move]:
    """Yield the moves of a line up to the first illegal one.

    In a race each seat's moves are found separately, so they can collide when interleaved.
    """
    board, seats = position.board(), position.rules.seats
    for ends in line:
        if board.judge(bytes(ends)):
            return
        yield move_of(seats[board.place], board.canonical)
        board.play(board.canonical)


def _outlook(after: Position, mover: int, result: SearchResult | None) -> Outlook:
    rules, evaluator = after.rules, evaluator_for(after.rules)
    seats = len(rules.seats)
    finishes = result.finishes if result and result.finishes else (None,) * seats
    left = [
        (finish - (place == mover) if finish else max(1.0, evaluator.moves_left(after, place)))
        + (place - after.place) % seats / seats
        for place, finish in enumerate(finishes)
    ]
    opponent = min((place for place in range(seats) if place != mover), key=left.__getitem__)
    if result and result.is_forced:
        return Outlook.decided(seats, mover if result.lead > 0 else opponent)
    is_race = all(finishes)
    if rules.move_limit and result:
        rounds_to_go = (rules.move_limit - after.played) / seats
        is_drawn = result.lead == 0 if is_race else min(left) > rounds_to_go + _DRAW_MARGIN
        if is_drawn:
            return Outlook.decided(seats, None)
    if result:
        # The search's lead is more accurate than the static one. Split the difference between the
        # mover and its opponent.
        correction = (result.lead - (left[opponent] - left[mover])) / 2
        left = [
            own + (-correction if place == mover else correction) for place, own in enumerate(left)
        ]
    return Outlook.estimated(left, is_race=is_race)


def _race_result(position: Position, finishes: tuple[int | None, ...]) -> RaceResult | None:
    if not finishes or not all(finishes):
        return None
    seats = position.rules.seats
    turns = sorted(
        (moves or 0, (place - position.place) % len(seats), place)
        for place, moves in enumerate(finishes)
    )
    (moves, turn, place), (next_moves, next_turn, _) = turns[:2]
    return RaceResult(seats[place], next_moves - moves + (next_turn > turn))


def analyse(
    position: Position, *, seconds: float | None = None, nodes: int | None = None, top: int = 1
) -> list[Hint]:
    """Return the `top` best moves, best first, or none if the game is over.

    The search takes half a second unless `seconds` or `nodes` is given.
    """
    if not isinstance(position, Position):
        raise ValueError(f"analyse takes a Position, not {type(position).__name__}")
    if not isinstance(top, int) or top < 1:
        raise ValueError(f"top is a whole number from 1, not {top!r}")
    return hints_for(position, choose_limit(seconds, nodes, DEFAULT_LIMIT), top)
