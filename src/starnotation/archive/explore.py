"""The opening explorer: the moves played from a position, whichever move order led to it.

A *visit* is a game's first arrival at the position, with the move that followed. An *exploration*
sums up the visits. A *book* holds an archive in memory, to explore any position quickly.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from starnotation.archive.batch import Sources, verdicts_in
from starnotation.archive.find import (
    Opening,
    Pattern,
    ends_of,
    parse_condition,
    parse_opening,
)
from starnotation.checking.replay import PASS_ENDS
from starnotation.checking.tags import tags_for
from starnotation.checking.verdict import Verdict
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import counted
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.legality import legal_move
from starnotation.rules.move import Move, move_of, route_text
from starnotation.rules.position import Position
from starnotation.rules.results import Outcome, score_count
from starnotation.rules.ruleset import DEFAULT_RULES, Rules

_HASH_SIZE = 8


def explore(
    sources: Sources,
    *,
    opening: Opening = "",
    position: Position | str | None = None,
    mirror: bool = False,
) -> "Exploration":
    """The moves played from a position, by default the start, as `starnote explore` gives them.

    Only games under one rule set are counted. A `Position` chooses its own.
    """
    search = PositionSearch.of(opening, position, mirror)
    if isinstance(position, Position):
        exploration = Exploration(position.rules, is_exact=True)
    else:
        exploration = Exploration(DEFAULT_RULES)
    search.fill(exploration, map(search, verdicts_in(sources)))
    return exploration


@lru_cache
def _rules_of_play(rules: Rules) -> Rules:
    """Games are pooled if these are equal. A move limit changes no move, so it does not count."""
    return replace(rules, move_limit=DEFAULT_RULES.move_limit)


class Visit(NamedTuple):
    """`route` is None if the game went no further. `result` is a field of `BookMove`."""

    seat: Seat
    route: bytes | None
    result: str
    rules: Rules


def _result_for(seat: Seat, outcome: Outcome | None) -> str:
    if not outcome:
        return "unfinished"
    if outcome.is_draw:
        return "draws"
    return "wins" if outcome.winner == seat else "losses"


@dataclass(frozen=True)
class PositionSearch:
    """Looks for a `setup`, or else for the position after `opening` under each game's own rules."""

    opening: tuple[bytes, ...]
    setup: Pattern | None
    mirror: bool

    @classmethod
    def of(
        cls, opening: Opening, position: Position | str | None, mirror: bool
    ) -> "PositionSearch":
        """Raises `ValueError`."""
        routes = parse_condition("opening", parse_opening, opening) or ()
        if routes and position is not None:
            raise UsageError("an opening and a position rule each other out")
        return cls(routes, parse_condition("position", Pattern.whole, position), mirror)

    def __call__(self, verdict: Verdict) -> Visit | Literal["invalid"] | None:
        """Return the game's visit, if it has one."""
        if not verdict.valid:
            return "invalid" if verdict.game.source.number else None
        line = verdict.line
        rules = _rules_of_play(line.start.rules)
        patterns = _patterns(self, line.start.rules)
        plain, image = (pattern.reached_at(verdict) if pattern else None for pattern in patterns)
        made = min((moves for moves in (plain, image) if moves is not None), default=None)
        if made is None:
            return None
        seat = line.start.seat_after(made)
        route = line.routes[made] if made < len(line.routes) else None
        result = _result_for(seat, verdict.outcome)
        if made != plain:
            route = route and _mirrored_route(line.position(made), route)
            return Visit(board.mirrored_seat(seat), route, result, rules.mirrored())
        # In a symmetric position, a move and its mirror image count as the same move. If the
        # image has other seats, its moves are another seat's or meet another order of play.
        if route and made == image and rules == rules.mirrored():
            route = min(route, _mirrored_route(line.position(made), route))
        return Visit(seat, route, result, rules)

    def fill(self, exploration: "Exploration", visits: Iterable[Visit | str | None]) -> None:
        """Add what calls returned. Raises `UsageError` if an illegal opening left it empty."""
        for visit in visits:
            if isinstance(visit, Visit):
                exploration.visits[visit.rules][visit] += 1
            elif visit:
                exploration.invalid += 1
        if not exploration.games:
            parse_condition("opening", self._pattern_under, exploration.rules)

    def _pattern_under(self, rules: Rules) -> Pattern:
        position = Position.start(rules)
        for route in self.opening:
            position = position.after(legal_move(position, route_text(route)))
        return self.setup or Pattern.whole(position)


@lru_cache
def _patterns(search: PositionSearch, rules: Rules) -> tuple[Pattern | None, Pattern | None]:
    """The patterns for the position and for its mirror image; None where there is none."""
    plain = image = None
    with suppress(ValueError):
        plain = search._pattern_under(rules)
    if search.mirror:
        with suppress(ValueError):
            image = search._pattern_under(rules.mirrored()).mirrored()
    return plain, image


def _mirrored_route(position: Position, route: bytes) -> bytes:
    """Mirror a route and make it canonical again, which mirroring does not preserve."""
    image = position.mirrored().board()
    image.judge(bytes(board.MIRRORED[hole] for hole in ends_of(route)))
    return image.canonical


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

    def __init__(self, wanted: Rules, *, is_exact: bool = False) -> None:
        self.invalid = 0
        self.visits: dict[Rules, Counter[Visit]] = defaultdict(Counter)
        self._wanted, self._is_exact = _rules_of_play(wanted), is_exact

    @property
    def rules(self) -> Rules:
        if self._is_exact or self.visits[self._wanted]:
            return self._wanted
        return max(self.visits, key=lambda rules: self.visits[rules].total())

    @property
    def games(self) -> int:
        return self.visits[self.rules].total()

    @property
    def other_rules(self) -> int:
        return sum(map(Counter.total, self.visits.values())) - self.games

    @property
    def moves(self) -> list[BookMove]:
        """The moves, with the commonest first."""
        results: dict[tuple[Seat, bytes, bytes], Counter[str]] = defaultdict(Counter)
        for visit, times in self.visits[self.rules].items():
            if visit.route is not None:
                results[visit.seat, ends_of(visit.route), visit.route][visit.result] += times
        moves = []
        for (seat, _, route), counts in sorted(results.items()):
            by_result = {name: counts[name] for name in ("wins", "draws", "losses", "unfinished")}
            finished = counts.total() - counts["unfinished"]
            points = counts["wins"] + counts["draws"] / score_count(self.rules)
            score = round(points / finished, 4) if finished else None
            moves.append(BookMove(move_of(seat, route), counts.total(), score=score, **by_result))
        return sorted(moves, key=lambda move: -move.games)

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


class Book:
    """Stores ten bytes for each position of each game: its hash, and the ends of the next move.

    A linear search is fast enough for a key press, and a dictionary would be twenty times as big.
    """

    def __init__(self) -> None:
        self.games: dict[Rules, list[tuple[bytes, bytes, Outcome | None]]] = defaultdict(list)
        self.moves_from = lru_cache(self._moves_from)

    def add(self, verdict: Verdict) -> None:
        if verdict.valid:
            line = verdict.line
            hashes = array("q", map(hash, zip(line.cells(), line.seats(), strict=False))).tobytes()
            rules = _rules_of_play(line.start.rules)
            self.games[rules].append((hashes, line.ends(), verdict.outcome))

    def _moves_from(self, position: Position) -> Any:
        """The moves as `explore` lists them, from the games under the position's rules."""
        exploration = Exploration(position.rules, is_exact=True)
        rules, seat, judge = exploration.rules, position.seat, position.board()
        wanted = array("q", [hash((position.cells, seat))]).tobytes()
        for hashes, all_ends, outcome in self.games.get(rules, ()):
            made = hashes.find(wanted) // _HASH_SIZE
            ends = all_ends[2 * made : 2 * made + 2]
            if made >= 0 and ends and not judge.judge(b"" if ends == PASS_ENDS else ends):
                visit = Visit(seat, judge.canonical, _result_for(seat, outcome), rules)
                exploration.visits[rules][visit] += 1
        return exploration.to_json()["moves"]
