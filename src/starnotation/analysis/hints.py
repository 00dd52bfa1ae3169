"""Advice for a position: the best moves, with scores, chances and the play expected."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from starnotation.analysis.engine import Ends, SearchResult, engine_for
from starnotation.analysis.evaluation import evaluator_for
from starnotation.analysis.limits import Limit
from starnotation.analysis.win_chance import chances
from starnotation.problems.problem import WrongCall
from starnotation.rules.board import Seat
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position

DEFAULT_LIMIT = Limit(seconds=0.5)
WIN_SCORE = 100.0
_HOLES_PER_MOVE = 2.2
# An estimate this far past the move limit is taken for a draw.
_DRAW_MARGIN = 3


class Outlook(NamedTuple):
    """By seat, in turn order: the moves left, with a part of one for waiting its turn; the lead in
    holes over the best of the others; and the chance to win, of which a draw is an equal share."""

    moves_left: tuple[float, ...]
    leads: tuple[float, ...]
    chances: tuple[float, ...]

    @classmethod
    def decided(cls, seats: int, winner: int | None) -> "Outlook":
        if winner is None:
            return cls((0.0,) * seats, (0.0,) * seats, (1 / seats,) * seats)
        won = [place == winner for place in range(seats)]
        leads = tuple(WIN_SCORE if is_winner else -WIN_SCORE for is_winner in won)
        return cls(tuple(float(not one) for one in won), leads, tuple(map(float, won)))


class RaceResult(NamedTuple):
    """Who finishes first, and how many more moves the next seat then needs."""

    winner: Seat
    margin: int


@dataclass(frozen=True, repr=False)
class Hint:
    """`score` is the mover's lead after the move, in holes; 100 is a win and -100 a loss.

    `win` is the mover's chance then, and `line` the play expected, from this move on. `finish` is
    the own moves to the finish, this one included, if the sides have passed or it wins at once; it
    is `exact` if no shorter way starts with this move.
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
        raise WrongCall("a limit in time and one in nodes rule each other out")
    return default if seconds is None and nodes is None else Limit(seconds, nodes)


def hints_for(
    position: Position,
    limit: Limit,
    top: int = 1,
    among: Collection[Move] | None = None,
    is_stopped: Callable[[], bool] = bool,
) -> list[Hint]:
    """The best moves first; none if the game is over."""
    if position.outcome:
        return []
    ends = {(move.numbers[0], move.numbers[-1]) for move in among or () if move.numbers}
    with engine_for(position.rules) as engine:
        results = engine.best_moves(position, limit, top, ends or None, is_stopped)
        nodes = engine.nodes
    return [_hint(position, result, nodes) for result in results] or [_hint(position, None, nodes)]


def final_outlook(position: Position) -> Outlook:
    seats, winner = position.rules.seats, position.outcome and position.outcome.winner
    return Outlook.decided(len(seats), seats.index(winner) if winner else None)


def _hint(position: Position, result: SearchResult | None, nodes: int) -> Hint:
    """No choice is a pass."""
    line = tuple(_legal_prefix(position, result.line)) if result else (Move(position.seat, ()),)
    after, mover = position.after(line[0]), position.place
    outlook = final_outlook(after) if after.outcome else _outlook(after, mover, result)
    wins_at_once = bool(after.outcome) and outlook.chances[mover] == 1
    finishes = result.finishes if result else ()
    return Hint(
        line[0],
        round(outlook.leads[mover], 1) + 0.0,
        round(outlook.chances[mover], 2),
        line,
        1 if wins_at_once else finishes[mover] if finishes else None,
        wins_at_once or bool(result and result.is_exact),
        _race_result(position, finishes) if result and result.lead else None,
        outlook,
        finishes,
        result.depth if result else 0,
        nodes,
    )


def _legal_prefix(position: Position, line: tuple[Ends, ...]) -> Iterator[Move]:
    """As far as it is legal: in a race, each seat's way was found without the other's."""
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
        if not result.lead if is_race else min(left) > rounds_to_go + _DRAW_MARGIN:
            return Outlook.decided(seats, None)
    if result:
        # The search has seen more than the estimate; the two share what they differ by.
        correction = (result.lead - (left[opponent] - left[mover])) / 2
        left = [
            own + (-correction if place == mover else correction) for place, own in enumerate(left)
        ]
    leads = [min(left[:place] + left[place + 1 :]) - own for place, own in enumerate(left)]
    in_holes = tuple(
        max(1 - WIN_SCORE, min(WIN_SCORE - 1, _HOLES_PER_MOVE * lead)) for lead in leads
    )
    return Outlook(tuple(left), in_holes, chances(left, is_race=is_race))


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
