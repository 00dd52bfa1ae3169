"""The moves that an archive's games play from a position, however they came to it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from starnotation.archive.conditions import read_condition, read_opening
from starnotation.archive.position_pattern import Arrangement
from starnotation.checking.illegal_moves import legal_move
from starnotation.checking.verdict import Verdict
from starnotation.problems.problem import WrongCall
from starnotation.problems.wording import counted
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.move import Move, move_of, route_text
from starnotation.rules.position import Position
from starnotation.rules.ruleset import DEFAULT_RULES, Rules

_UNFINISHED, _LOST, _DRAWN, _WON = range(4)


class Visit(NamedTuple):
    """What one game did there. `route` is None if it went no further; `result` is the mover's."""

    seat: Seat
    route: bytes | None
    result: int
    seats: int


def visit_of(verdict: Verdict, made: int) -> Visit:
    """After that many moves."""
    line = verdict.line
    seats = line.start.rules.seats
    seat, winner = seats[(line.start.played + made) % len(seats)], verdict.winner
    result = (
        _WON if winner == seat else _LOST if winner else _DRAWN if verdict.outcome else _UNFINISHED
    )
    route = line.routes[made] if made < len(line.routes) else None
    return Visit(seat, route, result, len(seats))


@dataclass(frozen=True)
class Lookout:
    """Call it on a verdict, for that game's first visit to the position, if it is valid.

    The position is a `setup`, or else the one after an `opening` under each game's own rules.
    """

    opening: tuple[bytes, ...] = ()
    setup: Arrangement | None = None
    mirror: bool = False

    @classmethod
    def of(cls, opening: str, position: str | None, mirror: bool) -> "Lookout":
        """Raises `ValueError`."""
        if opening and position is not None:
            raise WrongCall("an opening and a position rule each other out")
        setup = None if position is None else read_condition("position", Arrangement.read, position)
        return cls(tuple(read_condition("opening", read_opening, opening)), setup, mirror)

    def __call__(self, verdict: Verdict) -> Visit | None:
        if not verdict.start or not verdict.valid:
            return None
        wanted = _wanted(self, verdict.start.rules)
        visits = [
            (at, n)
            for n, one in enumerate(wanted)
            if one and (at := one.reached_at(verdict)) is not None
        ]
        if not visits:
            return None
        made, is_image = min(visits)
        visit = visit_of(verdict, made)
        # In a position that is its own image, a move and its image are one.
        is_own_image = visits == [(made, 0), (made, 1)]
        if not is_image and not is_own_image:
            return visit
        image = visit.route and _mirrored(verdict.line.position(made), visit.route)
        if is_own_image:
            return visit._replace(route=image and visit.route and min(image, visit.route))
        return visit._replace(seat=board.mirrored_seat(visit.seat), route=image)

    def refuse_an_illegal_opening(self, rules: Rules = DEFAULT_RULES) -> None:
        """For when no game has it. Raises `ValueError` with the reason."""
        read_condition("opening", lambda routes: _after(routes, rules), self.opening)


def _after(routes: Sequence[bytes], rules: Rules) -> Position:
    position = Position.start(rules)
    for route in routes:
        position = position.after(legal_move(position, route_text(route)))
    return position


@lru_cache(maxsize=64)
def _wanted(lookout: Lookout, rules: Rules) -> list[Arrangement | None]:
    """The position, and then its image if that counts."""

    def under(own: Rules) -> Arrangement | None:
        try:
            return lookout.setup or Arrangement.of(_after(lookout.opening, own))
        except ValueError:
            return None

    image = under(rules.mirrored()) if lookout.mirror else None
    return [under(rules), image and image.mirrored()]


def _mirrored(position: Position, route: bytes) -> bytes:
    """The image of a canonical route need not be canonical."""
    image = position.mirrored().board()
    image.judge(bytes([board.MIRRORED[route[0]], board.MIRRORED[route[-1]]]))
    return image.canonical


@dataclass
class Tally:
    """Games by the mover's result, and its points in those that were finished."""

    results: list[int] = field(default_factory=lambda: [0] * 4)
    points: float = 0.0

    def add(self, visit: Visit, times: int) -> None:
        self.results[visit.result] += times
        self.points += times * {_WON: 1, _DRAWN: 1 / visit.seats}.get(visit.result, 0)

    def of(self, move: Move) -> "BookMove":
        unfinished, lost, drawn, won = self.results
        finished = lost + drawn + won
        score = round(self.points / finished, 4) if finished else None
        return BookMove(move, finished + unfinished, won, drawn, lost, unfinished, score)


@dataclass(frozen=True)
class BookMove:
    """The results are the mover's. `score` is None if none of the games was finished."""

    move: Move
    games: int
    wins: int
    draws: int
    losses: int
    unfinished: int
    score: float | None


class Exploration:
    """Of the valid games that reach a position; `invalid` counts those that could not be asked."""

    def __init__(self) -> None:
        self.games = self.invalid = 0
        self._ended = 0
        self._moves: dict[tuple[Seat, bytes], Tally] = defaultdict(Tally)
        self._routes: dict[tuple[Seat, bytes], bytes] = {}

    def add(self, visit: Visit | None, times: int = 1) -> None:
        if visit is None:
            return
        self.games += times
        if visit.route is None:
            self._ended += times
            return
        # Under other rules the same move can have another route.
        move = visit.seat, visit.route[:1] + visit.route[-1:]
        self._routes.setdefault(move, visit.route)
        self._moves[move].add(visit, times)

    @property
    def moves(self) -> list[BookMove]:
        """The commonest first."""
        commonest = sorted(self._moves.items(), key=lambda one: (-sum(one[1].results), one[0]))
        return [tally.of(move_of(key[0], self._routes[key])) for key, tally in commonest]

    def to_json(self) -> dict[str, Any]:
        """The object that `starnote explore --format json` prints."""
        moves = [
            {**vars(one), "move": str(one.move), "route": [*one.move.route], "seat": one.move.seat}
            for one in self.moves
        ]
        return {"games": self.games, "invalid": self.invalid, "ended": self._ended, "moves": moves}

    def __repr__(self) -> str:
        return (
            f"<Exploration: {counted(len(self._moves), 'move')} in {counted(self.games, 'game')}>"
        )
