"""The opening explorer: the moves played from a position, whichever move order led to it.

An opening book: an archive held in memory, so that any position can be looked up quickly.
"""

from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from starnotation.archive.find import PositionPattern, parse_condition, parse_opening
from starnotation.checking.illegal_moves import legal_move
from starnotation.checking.replay import PASS_ENDS
from starnotation.checking.rule_tags import read_rules, tags_for
from starnotation.checking.verdict import Verdict
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import counted
from starnotation.record.game import Tag
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.move import Move, move_of, route_text
from starnotation.rules.position import Position
from starnotation.rules.ruleset import DEFAULT_RULES, Rules

_UNFINISHED, _LOST, _DRAWN, _WON = range(4)


class Visit(NamedTuple):
    """One game's move from a position, or None if it ended there, and the mover's result."""

    seat: Seat
    route: bytes | None
    result: int
    rules: Rules


@lru_cache(maxsize=64)
def rules_of_play(rules: Rules) -> Rules:
    """Games are pooled if these are equal. A move limit changes no move, so it does not count."""
    return replace(rules, move_limit=DEFAULT_RULES.move_limit)


def rules_in(tags: Mapping[str, str]) -> Rules:
    return read_rules([Tag(*pair) for pair in tags.items()])[0] or DEFAULT_RULES


def visit_after(verdict: Verdict, made: int) -> Visit:
    line = verdict.line
    seats = line.start.rules.seats
    seat, winner = seats[(line.start.played + made) % len(seats)], verdict.winner
    if winner:
        result = _WON if winner == seat else _LOST
    else:
        result = _DRAWN if verdict.outcome else _UNFINISHED
    route = line.routes[made] if made < len(line.routes) else None
    return Visit(seat, route, result, rules_of_play(line.start.rules))


@dataclass(frozen=True)
class PositionSearch:
    """Called with a verdict, this returns a valid game's first visit to the position.

    The position is a `setup`, or else the one after an `opening` under each game's own rules.
    """

    opening: tuple[bytes, ...] = ()
    setup: PositionPattern | None = None
    mirror: bool = False

    @classmethod
    def of(cls, opening: str, position: str | None, mirror: bool) -> "PositionSearch":
        """Raises `ValueError`."""
        if opening and position is not None:
            raise UsageError("an opening and a position rule each other out")
        setup = (
            None
            if position is None
            else parse_condition("position", PositionPattern.parse, position)
        )
        return cls(tuple(parse_condition("opening", parse_opening, opening)), setup, mirror)

    def __call__(self, verdict: Verdict) -> Visit | None:
        if not verdict.start or not verdict.valid:
            return None
        patterns = _patterns(self, verdict.start.rules)
        visits = [
            (made, is_mirrored)
            for is_mirrored, pattern in enumerate(patterns)
            if pattern and (made := pattern.reached_at(verdict)) is not None
        ]
        if not visits:
            return None
        made, is_mirrored = min(visits)
        visit = visit_after(verdict, made)
        # In a symmetric position, a move and its mirror image count as the same move. If the
        # image has other seats, its moves are another seat's or meet another order of play.
        is_symmetric = visits == [(made, 0), (made, 1)] and visit.rules == visit.rules.mirrored()
        if not is_mirrored and not is_symmetric:
            return visit
        image = visit.route and _mirrored_route(verdict.line.position(made), visit.route)
        if is_symmetric:
            return visit._replace(route=image and visit.route and min(image, visit.route))
        return Visit(board.mirrored_seat(visit.seat), image, visit.result, visit.rules.mirrored())

    def require_legal_opening(self, rules: Rules) -> None:
        """Explain an empty result: raise `BadCondition` if these rules forbid the opening."""
        parse_condition("opening", lambda routes: _position_after(routes, rules), self.opening)


def _position_after(routes: Sequence[bytes], rules: Rules) -> Position:
    position = Position.start(rules)
    for route in routes:
        position = position.after(legal_move(position, route_text(route)))
    return position


@lru_cache(maxsize=64)
def _patterns(search: PositionSearch, rules: Rules) -> list[PositionPattern | None]:
    """The patterns for the position and for its mirror image; None where there is none."""

    def pattern_for(rule_set: Rules) -> PositionPattern | None:
        try:
            return search.setup or PositionPattern.of(_position_after(search.opening, rule_set))
        except ValueError:
            return None

    image = pattern_for(rules.mirrored()) if search.mirror else None
    return [pattern_for(rules), image and image.mirrored()]


def _mirrored_route(position: Position, route: bytes) -> bytes:
    """Mirror a route and make it canonical again, which mirroring does not preserve."""
    image = position.mirrored().board()
    image.judge(bytes([board.MIRRORED[route[0]], board.MIRRORED[route[-1]]]))
    return image.canonical


@dataclass
class Tally:
    """The games in which one move was played, counted by the mover's result."""

    results: list[int] = field(default_factory=lambda: [0] * 4)
    points: float = 0.0

    def add(self, visit: Visit, times: int) -> None:
        self.results[visit.result] += times
        self.points += times * {_WON: 1, _DRAWN: 1 / len(visit.rules.seats)}.get(visit.result, 0)

    def book_move(self, move: Move) -> "BookMove":
        unfinished, lost, drawn, won = self.results
        finished = lost + drawn + won
        score = round(self.points / finished, 4) if finished else None
        return BookMove(move, finished + unfinished, won, drawn, lost, unfinished, score)


@dataclass(frozen=True)
class BookMove:
    """A move with the mover's results. `score` is None if none of the games was finished."""

    move: Move
    games: int
    wins: int
    draws: int
    losses: int
    unfinished: int
    score: float | None


class Exploration:
    """The moves of the valid games that reach a position under one rule set.

    That is the `wanted` rule set, or the commonest if `is_exact` is false and no game has that one.
    `other_rules` and `invalid` count the games that are left out.
    """

    def __init__(self, wanted: Rules = DEFAULT_RULES, *, is_exact: bool = False) -> None:
        self.invalid = 0
        self._wanted, self._is_exact = rules_of_play(wanted), is_exact
        self._visits: dict[Rules, Counter[Visit]] = defaultdict(Counter)

    def add(self, visit: Visit | None, times: int = 1) -> None:
        if visit:
            self._visits[visit.rules][visit] += times

    @property
    def rules(self) -> Rules:
        if self._is_exact or self._wanted in self._visits or not self._visits:
            return self._wanted
        return max(self._visits, key=lambda rules: self._visits[rules].total())

    @property
    def _pooled(self) -> Counter[Visit]:
        return self._visits.get(self.rules, Counter())

    @property
    def games(self) -> int:
        return self._pooled.total()

    @property
    def other_rules(self) -> int:
        return sum(visits.total() for visits in self._visits.values()) - self.games

    @property
    def moves(self) -> list[BookMove]:
        """The moves, with the commonest first."""
        tallies: dict[tuple[Seat, bytes, bytes], Tally] = defaultdict(Tally)
        for visit, times in self._pooled.items():
            if (route := visit.route) is not None:
                tallies[visit.seat, route[:1] + route[-1:], route].add(visit, times)
        commonest = sorted(tallies.items(), key=lambda item: (-sum(item[1].results), item[0]))
        return [tally.book_move(move_of(seat, route)) for (seat, _, route), tally in commonest]

    def to_json(self) -> dict[str, Any]:
        """The object that `starnote explore --format json` prints."""
        moves = [
            {**vars(row), "move": str(row.move), "route": [*row.move.route], "seat": row.move.seat}
            for row in self.moves
        ]
        return {
            "games": self.games,
            "invalid": self.invalid,
            "other_rules": self.other_rules,
            "rule_tags": tags_for(self.rules),
            "ended": self.games - sum(move["games"] for move in moves),
            "moves": moves,
        }

    def __repr__(self) -> str:
        return f"<Exploration: {counted(len(self.moves), 'move')} in {counted(self.games, 'game')}>"


_HASH_SIZE = 8
_ENDED = b"\xff\xff"


class Book:
    """Stores ten bytes for each position of each game: a hash of the board, and the next move.

    A linear search is fast enough for a key press, and a dictionary would be twenty times as big.
    """

    def __init__(self) -> None:
        self.games = 0
        self._hashes, self._moves = bytearray(), bytearray()
        self._starts = array("q")
        # For each game: its rule set, the index of the first seat to move, and each seat's result.
        # Games that agree in these share one tuple.
        self._game_info: list[tuple[Rules, int, tuple[Visit, ...]]] = []
        self._distinct_info: dict[object, tuple[Rules, int, tuple[Visit, ...]]] = {}
        self.moves_from = lru_cache(maxsize=1024)(self._moves_from)

    def add(self, verdict: Verdict) -> None:
        if not verdict.start or not verdict.valid:
            return
        line, start = verdict.line, verdict.start
        self.games += 1
        self._starts.append(len(self._hashes) // _HASH_SIZE)
        self._hashes += array("q", map(hash, line.cells()))
        self._moves += line.ends() + _ENDED
        if (key := (start.rules, start.place, verdict.outcome)) not in self._distinct_info:
            turns = range(len(start.rules.seats))
            self._distinct_info[key] = (
                rules_of_play(start.rules),
                start.place,
                tuple(visit_after(verdict, n) for n in turns),
            )
        self._game_info.append(self._distinct_info[key])

    def _moves_from(self, position: Position) -> list[dict[str, Any]]:
        """The moves as `explore` lists them, from the games under the position's rules."""
        exploration, board = Exploration(position.rules), position.board()
        for (visit, ends), times in self._visits(position).items():
            if ends != _ENDED and not board.judge(b"" if ends == PASS_ENDS else ends):
                exploration.add(visit._replace(route=board.canonical), times)
        moves: list[dict[str, Any]] = exploration.to_json()["moves"]
        return moves

    def _visits(self, position: Position) -> Counter[tuple[Visit, bytes]]:
        wanted, seats = array("q", [hash(position.cells)]).tobytes(), position.rules.seats
        own_rules = rules_of_play(position.rules)
        visits: Counter[tuple[Visit, bytes]] = Counter()
        offset = -1
        while (offset := self._hashes.find(wanted, offset + 1)) >= 0:
            index = offset // _HASH_SIZE
            game = bisect_right(self._starts, index) - 1
            rules, place, turns = self._game_info[game]
            made = index - self._starts[game]
            if (
                not offset % _HASH_SIZE
                and rules == own_rules
                and (place + made) % len(seats) == position.place
            ):
                visits[turns[made % len(seats)], bytes(self._moves[2 * index : 2 * index + 2])] += 1
                if game + 1 == len(self._starts):
                    break
                # A game counts once, so go on with the next one.
                offset = self._starts[game + 1] * _HASH_SIZE - 1
        return visits
