"""Hints for a position: the best moves, with their scores, chances and expected lines."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from starnotation.analysis.engine import Ends, SearchResult, engine_for, race_result
from starnotation.analysis.evaluation import evaluator_for
from starnotation.analysis.limits import Limit
from starnotation.analysis.race_solver import Line
from starnotation.analysis.win_chance import chances
from starnotation.problems.problem import UsageError
from starnotation.rules.board import Seat
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position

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
