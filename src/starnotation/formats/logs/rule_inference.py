"""The seats and rules under which one game's moves replay."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations
from typing import Any

from starnotation.checking import seating
from starnotation.checking.rule_tags import RULE_TAGS, read_rules
from starnotation.checking.tag_values import check_tags
from starnotation.record.game import Tag
from starnotation.rules.board import Seat
from starnotation.rules.kernel import FAULTS
from starnotation.rules.outcome import Outcome
from starnotation.rules.position import Position
from starnotation.rules.ruleset import DEFAULT_RULES, Rules

_LOOSER: dict[str, Any] = {
    "TargetLock": False,
    "AntiBlocking": False,
    "MoveLimit": None,
    "Jumps": "long",
    "Passes": "free",
}
_WRONG_SIDE = FAULTS.index("wrong-side")
# A slip can look like a move under looser rules, so they must explain much more than one move.
_LEAST_GAIN = 20
# So can a lost line look like one chain logged hop by hop.
LEAST_JOINED = 3


@dataclass
class Reading:
    """The entries of a list from `first` up to `end`, played as `routes`, to `final`.

    `entries` has the first entry of each route; a pass has that of the next move. `loosened` are
    the rules that it had to depart from, and `joined` counts the chains put together from hops.
    """

    first: int
    end: int
    final: Position
    joined: int | None = None
    loosened: tuple[str, ...] = ()
    routes: list[bytes] = field(default_factory=list)
    entries: list[int] = field(default_factory=list)
    outcome: Outcome | None = None

    @property
    def read(self) -> int:
        return self.end - self.first

    @property
    def rules(self) -> Rules:
        return self.final.rules

    @property
    def lost_turns(self) -> int:
        return self.routes.count(b"") if "Passes" in self.loosened else 0

    @property
    def oddness(self) -> float:
        """How far it is from the usual game, plainly logged."""
        is_joined_rarely = 0 < (self.joined or 0) < LEAST_JOINED
        lost = self.lost_turns / (1 + len(self.routes))
        return len(self.loosened) + (self.rules.pieces != 10) + is_joined_rarely / 2 + lost


class Fitter:
    """Replays stretches of a list. A route is None where an entry is no move."""

    def __init__(self, routes: Sequence[bytes | None], tags: Mapping[str, str]) -> None:
        self.routes, self._tags = routes, tags
        self._given, self._setup = _stated(tuple(tags.items()))
        self._free = [name for name in _LOOSER if name not in tags]
        self._known: dict[tuple[int, int], list[Reading]] = {}

    def readings(self, first: int, stop: int | None = None) -> list[Reading]:
        """At each table, the strict reading and each looser one that gets further."""
        key = first, len(self.routes) if stop is None else stop
        if key not in self._known:
            if len(self._known) > 64:
                self._known.clear()
            self._known[key] = self._readings(*key)
        return self._known[key]

    def furthest(self, first: int, stop: int | None = None) -> Reading:
        return max(self.readings(first, stop), key=lambda one: (one.end, -one.oddness))

    def likeliest(self, first: int) -> Reading:
        """The furthest, unless it explains too little for what it assumes."""
        readings = sorted(self.readings(first), key=lambda one: (one.end, -one.oddness))
        best = max(readings, key=lambda one: (not one.loosened, one.end, -one.oddness))
        for other in readings:
            is_whole = other.end == len(self.routes) or (other.outcome and not best.outcome)
            if other.end > best.end and (is_whole or other.end >= best.end + _LEAST_GAIN):
                best = other
        return self.furthest(first) if best.end == len(self.routes) else best

    def may_open(self, first: int, moves: int) -> bool:
        """A quick test that this many moves could start a game."""
        head = self.routes[first : first + moves]
        return bool(self._setup) or len(seating.movers(head, 15)) == len(head)

    def _readings(self, first: int, stop: int) -> list[Reading]:
        found: list[Reading] = []
        for start in self._starts(first, stop):
            found += self._ever_looser(Reading(first, first, start), stop)
            if self._has_a_piece_go_on(first, found[-1].end + 1, stop):
                found += self._ever_looser(Reading(first, first, start, joined=0), stop)
            last = found[-1]
            if (last.end == stop or (last.outcome and last.outcome.winner)) and not last.loosened:
                break
        return found or [Reading(first, first, _start(DEFAULT_RULES))]

    def _has_a_piece_go_on(self, first: int, end: int, stop: int) -> bool:
        routes = self.routes[first : min(end, stop, first + 200)]
        pairs = zip(routes, routes[1:], strict=False)  # noqa: RUF007
        return any(one and other and one[-1] == other[0] for one, other in pairs)

    def _starts(self, first: int, stop: int) -> Iterator[Position]:
        if "Setup" in self._tags:
            yield from filter(None, [self._setup])
            return
        head, given = self.routes[first : min(stop, first + seating.LOOKED_AT)], self._given
        for pieces in [given.pieces] if "Pieces" in self._tags else [10, 15]:
            for seats in [given.seats] if "Seats" in self._tags else seating.tables(head, pieces):
                if rules := _seated(given, seats, pieces):
                    yield _start(rules)

    def _ever_looser(self, reading: Reading, stop: int) -> Iterator[Reading]:
        further: Reading | None = self._played_on(reading, stop)
        while further:
            yield further
            further = self._looser(further, stop) if further.end < stop else None

    def _looser(self, reading: Reading, stop: int) -> Reading | None:
        """Under the fewest more rules that allow the next move."""

        def under(names: tuple[str, ...]) -> Reading:
            final = replace(reading.final, rules=_loosened(reading.rules, names))
            return self._played_on(
                replace(reading, final=final, loosened=reading.loosened + names), stop
            )

        free = tuple(name for name in self._free if name not in reading.loosened)
        # Turns lost by a seat that never moves are more likely its moves in another form.
        if "Seats" not in self._tags and not self._have_two_moved(reading):
            free = tuple(name for name in free if name != "Passes")
        if not self.routes[reading.end] or not free or under(free).end == reading.end:
            return None
        others = (
            max(map(under, combinations(free, count)), key=lambda one: one.end)
            for count in range(1, len(free) + 1)
        )
        return next(other for other in others if other.end > reading.end)

    def _have_two_moved(self, reading: Reading) -> bool:
        head = self.routes[reading.first : reading.first + seating.LOOKED_AT]
        return bool(self._setup) or len({*seating.movers(head, reading.rules.pieces)}) > 1

    def _played_on(self, before: Reading, stop: int) -> Reading:
        listed, at, joined = self.routes, before.end, before.joined
        board = before.final.board()
        routes, entries = before.routes.copy(), before.entries.copy()
        while at < stop and (route := listed[at]):
            end = at + 1
            if joined is not None:
                route, end = self._chain(route, end, stop)
            if fault := board.judge(route):
                # Few programs log a pass, whether it is forced or a turn lost.
                if fault != _WRONG_SIDE or board.judge(b""):
                    break
                end = at
            elif joined is not None:
                if end == at + 1 and len(board.canonical) > 2:
                    break  # a log of single hops has no chain on one line
                joined += end > at + 1
            routes.append(board.canonical)
            entries.append(at)
            board.play(board.canonical)
            at = end
        final = Position(before.rules, board.snapshot(), board.played)
        outcome = final.outcome if board.ending else None
        return Reading(before.first, at, final, joined, before.loosened, routes, entries, outcome)

    def _chain(self, route: bytes, end: int, stop: int) -> tuple[bytes, int]:
        while (
            end < stop and (more := self.routes[end]) and more[0] == route[-1] and len(route) < 121
        ):
            route, end = route + more[1:], end + 1
        return route, end


_start = lru_cache(maxsize=256)(Position.start)


@lru_cache(maxsize=16)
def _stated(pairs: tuple[tuple[str, str], ...]) -> tuple[Rules, Position | None]:
    tags = [Tag(*pair) for pair in pairs]
    return read_rules(tags)[0] or DEFAULT_RULES, check_tags(tags)[0] if "Setup" in dict(
        pairs
    ) else None


@lru_cache(maxsize=1024)
def _seated(rules: Rules, seats: tuple[Seat, ...], pieces: int) -> Rules | None:
    try:
        return replace(rules, seats=seats, pieces=pieces)
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def _loosened(rules: Rules, names: tuple[str, ...]) -> Rules:
    return replace(rules, **{RULE_TAGS[name].field: _LOOSER[name] for name in names})
