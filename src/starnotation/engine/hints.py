"""Hints for a position: the best moves, with their scores, chances and expected lines.

Once the mover has passed the other seats, the game is a *race*, and the race solver finds each
seat's finish. Before that, the alpha-beta search is deepened until the limit is reached.
"""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, takewhile, zip_longest
from threading import get_ident
from typing import Any, NamedTuple

from starnotation.engine.evaluation import (
    UNITS_PER_MOVE,
    Outlook,
    Seal,
    Weights,
    has_passed,
    lead_in_moves,
    rows_from_home,
    seal_of,
    weights_for,
)
from starnotation.engine.limits import Limit, SearchBudget, choose_limit
from starnotation.engine.race import ANY_LENGTH, Finish, Line, RaceSolver
from starnotation.engine.search import WIN, RootMove, Search, SearchBoard
from starnotation.rules.board import Seat
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

DEFAULT_LIMIT = Limit(seconds=0.5)
_FORCED_WIN = WIN - 1000  # A value above this means that the search has found a forced win.
_MAX_DEPTH = 40
_ROOT_FUTILITY_MARGIN = 130
# In a race, the mover's finishes get this share of the budget, and the other seats' the rest.
_MOVERS_SHARE = 0.7
# A game counts as drawn if the leader would finish this many moves after the move limit.
_DRAW_MARGIN = 3
# Two careful players could wait for each other for ever. So after this round, a move that does not
# advance gets a penalty that grows each round, in hundredths of a move.
_STALL_ROUND = 36
_STALL_PENALTY = 5
_MAX_STALL_PENALTY = 20 * UNITS_PER_MOVE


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

    `sealed` says why the seat that is ahead cannot win, if its target is sealed after the move.
    """

    move: Move
    score: float
    win: float
    line: tuple[Move, ...]
    outlook: Outlook
    finish: int | None
    exact: bool
    race: RaceResult | None = None
    sealed: Seal | None = None
    depth: int = field(default=0, compare=False)
    nodes: int = field(default=0, compare=False)

    def __repr__(self) -> str:
        return f"<Hint {self.move}: score {self.score:+.1f}, win {self.win:.0%}>"

    def to_json(self) -> dict[str, Any]:
        return {
            "route": list(self.move.route),
            "score": self.score,
            "finish": self.finish,
            "exact": self.exact,
            "win": self.win,
            "line": [list(move.route) for move in self.line],
            "race": self.race and self.race._asdict(),
            "sealed": self.sealed and self.sealed._asdict(),
        }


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


def hints_for(
    position: Position,
    limit: Limit,
    top: int = 1,
    among: Collection[Move] = (),
    is_stopped: Callable[[], bool] = bool,
) -> list[Hint]:
    """Return the `top` best moves, best first, or none if the game is over.

    `among` restricts the search to the given moves, if there are any.
    """
    if position.outcome:
        return []
    return engine_for(position.rules, SearchBudget(limit, is_stopped)).hints(position, top, among)


def hints_led_by(advised: Move | None, position: Position, limit: Limit, top: int) -> list[Hint]:
    """Return `top` hints, with an external engine's move first however we evaluate it."""
    first = hints_for(position, limit, among=[advised]) if advised else []
    ours = hints_for(position, limit, top) if top > len(first) else []
    return [*first, *(hint for hint in ours if hint.move != advised)][:top]


def finish_from(
    position: Position, place: int, limit: Limit, longest: int = ANY_LENGTH
) -> Finish | None:
    """Return the shortest finish found, of at most `longest` moves. A winner's is empty."""
    if position.board().winner == place:
        return Finish([], True)
    return engine_for(position.rules, SearchBudget(limit)).finish(position, place, longest=longest)


def call(search: Callable[[], Any]) -> Any:
    """Run a search that is given with its arguments. Worker processes can map this over many."""
    return search()


def ends_of(move: Move) -> Line:
    """Return a move as a line of one move. A pass is an empty line."""
    return [(move.numbers[0], move.numbers[-1])] if move.numbers else []


def engine_for(rules: Rules, budget: SearchBudget) -> "Engine":
    """Return this thread's engine for the rules. Engines are reused, as their setup is slow."""
    return _cached_engine(rules, get_ident()).using(budget)


@lru_cache(maxsize=4)
def _cached_engine(rules: Rules, thread: int) -> "Engine":
    return Engine(rules, weights_for(rules))


class Engine:
    """Searches positions of one rule set. It is not thread-safe."""

    def __init__(self, rules: Rules, weights: Weights) -> None:
        self._weights, self._board = weights, SearchBoard(rules, weights)
        self._search, self._solver = Search(self._board), RaceSolver(self._board)

    def using(self, budget: SearchBudget) -> "Engine":
        """Let the next searches use this budget."""
        self._board.sync_budget()
        self._board.budget = budget
        return self

    def finish(
        self, position: Position, place: int, fraction: float = 1.0, longest: int = ANY_LENGTH
    ) -> Finish | None:
        self._board.set_position(position)
        return self._solver.shortest_finish(place, fraction, longest)

    def hints(self, position: Position, top: int = 1, among: Collection[Move] = ()) -> list[Hint]:
        """Like `hints_for`, but the game must not be over."""
        self._board.set_position(position)
        allowed = {ends for move in among for ends in ends_of(move)}
        moves = [move for move in self._board.root_moves() if not allowed or move[1:] in allowed]
        if not moves:
            return [_static_hint(position, ())]
        if not allowed:
            moves = _keeping_a_seal(position, moves) or moves
        if has_passed(position, position.place):
            hints = self._solve_race(position, moves, top, has_every_move=not allowed)
            if hints:
                return [replace(hint, nodes=self._board.sync_budget()) for hint in hints]
            self._board.set_position(position)
            self._board.allow(1.0)
        return self._deepen(position, moves, top)

    def _deepen(self, position: Position, moves: list[RootMove], top: int) -> list[Hint]:
        """Search the moves one ply deeper each time, the best so far first."""
        limit, rows = self._board.budget.limit, rows_from_home(position.seat)
        others = [place for place in range(len(position.rules.seats)) if place != position.place]
        if not others:  # No finish was found for a solitaire, so go by the gains alone.
            return [_static_hint(position, move[1:]) for move in moves[:top]]
        leader = min(others, key=lambda place: self._weights.moves_left(position, place))
        # A node limit promises the same answer every time, so earlier searches must not affect it.
        self._search.begin(leader, clear_hash=not limit.seconds)
        penalty = min(max(0, position.round - _STALL_ROUND) * _STALL_PENALTY, _MAX_STALL_PENALTY)
        penalties = {move: 0 if rows[move[2]] > rows[move[1]] else penalty for move in moves}
        values = {move: self._search.search_move(move, 1, -WIN, WIN) for move in moves}
        previous, depth = values, 1
        moves.sort(key=lambda move: penalties[move] - values[move])
        while depth < min(limit.depth or _MAX_DEPTH, _MAX_DEPTH):
            if abs(values[moves[0]]) > _FORCED_WIN and (top == 1 or depth > 2):
                break
            best = self._search_root(moves, penalties, depth + 1, top)
            if len(best) < min(top, len(moves)):
                break  # The budget ran out too early for this iteration to be of use.
            previous, values, depth = values, best, depth + 1
            moves = [*best, *(move for move in moves if move not in best)]
            if self._board.is_exhausted:
                break
        hints = []
        plies = max(4, min(depth, 8)) * len(position.rules.seats) // 2
        for move in moves[:top]:
            last_two = values[move], previous.get(move, values[move])
            # Average the last two depths, because a search favours the side that moves last.
            value = values[move] if max(map(abs, last_two)) > _FORCED_WIN else sum(last_two) // 2
            line = self._search.principal_variation(*move[1:], plies)
            outlook = _searched_outlook(position, position.after_route(bytes(line[0])), value)
            hints.append(_hint(position, line, outlook, depth, self._board.sync_budget()))
        return hints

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
            if self._board.is_exhausted:
                break
            if value > alpha or not is_full:
                best.append((value - penalties[move], move))
                best = sorted(best, key=lambda pair: -pair[0])[:top]
        return {move: value + penalties[move] for value, move in best}

    def _solve_race(
        self, position: Position, moves: list[RootMove], top: int, *, has_every_move: bool
    ) -> list[Hint]:
        """Return the moves with the shortest finishes, or none if too few finishes are found."""
        mover, seats = position.place, len(position.rules.seats)
        share = _MOVERS_SHARE if seats > 1 else 1.0
        own: list[Finish] = []
        rivals, used = [move for move in moves if move[0] > -WIN][: top + 3], 0.0
        if has_every_move:
            # One search finds the best move. Only further moves need a search each.
            used = share / min(top, 2)
            best = self.finish(position, mover, used)
            if not best:
                return []
            own.append(best)
            rivals = [move for move in rivals[: top + 1] if top > 1 and move[1:] != best.line[0]]
        for count, (gain, start, end) in enumerate(rivals, 1):
            fraction = used + (share - used) * count / len(rivals)
            after = position.after_route(bytes((start, end)))
            rest = Finish([], True) if gain == WIN else self.finish(after, mover, fraction)
            if rest:
                own.append(Finish([(start, end), *rest.line], rest.is_exact))
        if len(own) < min(top, len(moves)):
            return []
        own.sort(key=lambda finish: len(finish.line))
        after, others = position.after_route(bytes(own[0].line[0])), []
        for turn in range(1, seats):
            fraction = _MOVERS_SHARE + (1 - _MOVERS_SHARE) * turn / (seats - 1)
            others.append(self.finish(after, (mover + turn) % seats, fraction))
        return [race_hint(position, finish, others) for finish in own[:top]]


def _keeping_a_seal(position: Position, moves: list[RootMove]) -> list[RootMove]:
    """If the next seat is ahead but sealed, return the moves after which it still is."""
    rival = (position.place + 1) % len(position.rules.seats)
    if not seal_of(position, rival):
        return []
    left = _rounds_to_finish(position)
    if left[rival] > min(left):
        return []
    return [move for move in moves if seal_of(position.after_route(bytes(move[1:])), rival)]


def race_hint(position: Position, own: Finish, others: Iterable[Finish | None]) -> Hint:
    """Return the hint to follow a finish. `others` are those of the seats that move next."""
    rules, seats = position.rules, len(position.rules.seats)
    lines = [finish.line if finish else [] for finish in (own, *others)]
    # Count from the position after the mover's move, which takes one ply.
    left = [rounds - 1 / seats for rounds in _rounds_to_finish(position, lines)]
    first, *later = sorted(left)
    leader, plies = left.index(first), round((first - 1) * seats) + 2
    expected = [*takewhile(bool, chain(*zip_longest(*lines)))][:plies]
    outlook, race = Outlook.estimated(left, "race" if all(lines) else "search"), None
    if plies <= seats and len(expected) == plies:  # The leader wins with its next move.
        outlook = Outlook.decided(seats, leader)
    if rules.move_limit and position.played + plies > rules.move_limit:
        outlook = Outlook.decided(seats, None)
    elif all(lines) and later:
        race = RaceResult(rules.seats[leader], math.ceil(later[0] - first))
    hint = _hint(position, expected, outlook, len(expected))
    return replace(hint, finish=len(own.line), exact=own.is_exact, race=race)


def _rounds_to_finish(position: Position, lines: Sequence[Line] = ([],) * 6) -> list[float]:
    """Return each seat's moves left, with the wait for its turn.

    `lines` are the finishes in the order of the coming turns. Where one is empty, estimate.
    """
    seats, weights, left = len(position.rules.seats), weights_for(position.rules), []
    for place in range(seats):
        turn = (place - position.place) % seats
        moves = len(lines[turn]) or max(1.0, weights.moves_left(position, place))
        left.append(moves + turn / seats)
    return left


def _searched_outlook(position: Position, after: Position, value: int) -> Outlook:
    """Return the outlook after a move to which the search gave this value."""
    left, mover, move_limit = _rounds_to_finish(after), position.place, position.rules.move_limit
    seats = len(left)
    if abs(value) > _FORCED_WIN:
        opponent = min((place for place in range(seats) if place != mover), key=left.__getitem__)
        return Outlook.decided(seats, mover if value > 0 else opponent)
    if move_limit and min(left) > (move_limit - after.played) / seats + _DRAW_MARGIN:
        return Outlook.decided(seats, None)
    # The search's lead is more accurate than the static one. The mover and the others split the
    # difference.
    half = (value / UNITS_PER_MOVE - lead_in_moves(left, mover)) / 2
    corrected = [own + half for own in left]
    corrected[mover] = left[mover] - half
    return Outlook.estimated(corrected)


def _static_hint(position: Position, ends: Sequence[int]) -> Hint:
    left = _rounds_to_finish(position.after_route(bytes(ends)))
    outlook = Outlook.estimated(left)
    if len(left) == 1:  # A solitaire is no win while no finish is known.
        outlook = outlook._replace(chances=[0.5])
    return _hint(position, [ends], outlook, depth=0)


def _hint(
    position: Position, line: Iterable[Sequence[int]], outlook: Outlook, depth: int, nodes: int = 0
) -> Hint:
    """Build the hint for a line, up to its first illegal move.

    In a race each seat's moves are found separately, so they can collide when interleaved.
    """
    board, mover, moves = position.board(), position.place, []
    for ends in line:
        if board.judge(bytes(ends)):
            break
        moves.append(move_of(position.rules.seats[board.place], board.canonical))
        board.play(board.canonical)
    after = position.after(moves[0])
    wins_at_once = after.board().winner == mover
    if after.outcome:
        outlook = Outlook.final(after)
    # Even a win that seems forced can count on the seal being opened.
    seal = seal_of(after, outlook.favourite)
    if seal:
        outlook = outlook.with_seal(outlook.favourite)
        del moves[1:]  # The search expects the seal to be opened.
    return Hint(
        move=moves[0],
        score=outlook.score(mover),
        win=round(outlook.chances[mover], 2),
        line=tuple(moves),
        outlook=outlook,
        finish=1 if wins_at_once else None,
        exact=wins_at_once,
        sealed=seal,
        depth=depth,
        nodes=nodes,
    )
