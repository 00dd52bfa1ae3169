"""Infer the seats and rules under which one game's moves replay."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations
from typing import Any

from starnotation.checking import seating
from starnotation.checking.tags import check_tags, read_rules
from starnotation.problems.problem import FAULTS
from starnotation.record.game import Tag
from starnotation.rules.board import Seat
from starnotation.rules.position import Position
from starnotation.rules.results import Outcome
from starnotation.rules.ruleset import DEFAULT_RULES, RULE_TAGS, Rules

_RELAXED_RULES: dict[str, Any] = {
    "TargetLock": False,
    "AntiBlocking": False,
    "MoveLimit": None,
    "Jumps": "long",
    "Passes": "free",
}
_WRONG_SIDE = FAULTS.index("wrong-side")
# A typing error can be legal under relaxed rules, so those must explain many more moves.
_MIN_EXTRA_MOVES = 20
# A missing line can look like one chain logged hop by hop, so several chains are needed.
MIN_JOINED_CHAINS = 3


@dataclass
class Reading:
    """One replay of a list's entries, from `first` up to `end`.

    `routes` are the moves played and `final` is the position reached. `entries` holds the index of
    each route's first entry; a pass has the index of the next move. `relaxed` names the rule tags
    that had to be changed. `joined` counts the chains built from single hops, and is None if hops
    are not being joined.
    """

    first: int
    end: int
    final: Position
    joined: int | None = None
    relaxed: tuple[str, ...] = ()
    routes: list[bytes] = field(default_factory=list)
    entries: list[int] = field(default_factory=list)
    outcome: Outcome | None = None

    @property
    def read(self) -> int:
        """The number of entries that were replayed."""
        return self.end - self.first

    @property
    def rules(self) -> Rules:
        return self.final.rules

    @property
    def lost_turns(self) -> int:
        return self.routes.count(b"") if "Passes" in self.relaxed else 0

    @property
    def penalty(self) -> float:
        """How much this reading assumes, compared with a default game logged in full."""
        is_joined_rarely = 0 < (self.joined or 0) < MIN_JOINED_CHAINS
        lost = self.lost_turns / (1 + len(self.routes))
        return len(self.relaxed) + (self.rules.pieces != 10) + is_joined_rarely / 2 + lost


class RuleFitter:
    """Replays ranges of a list under different rules. A route is None for an unreadable entry."""

    def __init__(self, routes: Sequence[bytes | None], tags: Mapping[str, str]) -> None:
        self.routes, self._tags = routes, tags
        self._given, self._setup = _rules_and_setup(tuple(tags.items()))
        self._free = [name for name in _RELAXED_RULES if name not in tags]
        self._known: dict[tuple[int, int], list[Reading]] = {}

    def readings(self, first: int, stop: int | None = None) -> list[Reading]:
        """For each seating, return the strict reading and each relaxed one that gets further."""
        key = first, len(self.routes) if stop is None else stop
        if key not in self._known:
            if len(self._known) > 64:
                self._known.clear()
            self._known[key] = self._readings(*key)
        return self._known[key]

    def furthest(self, first: int, stop: int | None = None) -> Reading:
        return max(self.readings(first, stop), key=lambda one: (one.end, -one.penalty))

    def likeliest(self, first: int) -> Reading:
        """Return the furthest reading, unless its relaxed rules explain too few extra moves."""
        readings = sorted(self.readings(first), key=lambda one: (one.end, -one.penalty))
        best = max(readings, key=lambda one: (not one.relaxed, one.end, -one.penalty))
        for other in readings:
            is_whole = other.end == len(self.routes) or (other.outcome and not best.outcome)
            if other.end > best.end and (is_whole or other.end >= best.end + _MIN_EXTRA_MOVES):
                best = other
        return self.furthest(first) if best.end == len(self.routes) else best

    def could_start_game(self, first: int, moves: int) -> bool:
        """Test quickly whether this many moves could open a game."""
        head = self.routes[first : first + moves]
        return bool(self._setup) or len(seating.movers(head, 15)) == len(head)

    def _readings(self, first: int, stop: int) -> list[Reading]:
        found: list[Reading] = []
        for start in self._starts(first, stop):
            found += self._progressively_relaxed(Reading(first, first, start), stop)
            if self._has_consecutive_hops(first, found[-1].end + 1, stop):
                found += self._progressively_relaxed(Reading(first, first, start, joined=0), stop)
            last = found[-1]
            if (last.end == stop or (last.outcome and last.outcome.winner)) and not last.relaxed:
                break
        return found or [Reading(first, first, _start(DEFAULT_RULES))]

    def _has_consecutive_hops(self, first: int, end: int, stop: int) -> bool:
        routes = self.routes[first : min(end, stop, first + 200)]
        pairs = zip(routes, routes[1:], strict=False)  # noqa: RUF007
        return any(one and other and one[-1] == other[0] for one, other in pairs)

    def _starts(self, first: int, stop: int) -> Iterator[Position]:
        if "Setup" in self._tags:
            yield from filter(None, [self._setup])
            return
        head, given = self.routes[first : min(stop, first + seating.MAX_OPENING_MOVES)], self._given
        for pieces in [given.pieces] if "Pieces" in self._tags else [10, 15]:
            for seats in (
                [given.seats] if "Seats" in self._tags else seating.candidates(head, pieces)
            ):
                if rules := _with_seats(given, seats, pieces):
                    yield _start(rules)

    def _progressively_relaxed(self, reading: Reading, stop: int) -> Iterator[Reading]:
        further: Reading | None = self._replay_from(reading, stop)
        while further:
            yield further
            further = self._relax_further(further, stop) if further.end < stop else None

    def _relax_further(self, reading: Reading, stop: int) -> Reading | None:
        """Continue the reading with the fewest extra rule changes that allow the next move."""

        def under(names: tuple[str, ...]) -> Reading:
            final = replace(reading.final, rules=_relaxed(reading.rules, names))
            return self._replay_from(
                replace(reading, final=final, relaxed=reading.relaxed + names), stop
            )

        free = tuple(name for name in self._free if name not in reading.relaxed)
        # If only one seat has moved, the extractor has probably missed the others, so do not
        # explain their absence as passes.
        if "Seats" not in self._tags and not self._have_two_seats_moved(reading):
            free = tuple(name for name in free if name != "Passes")
        if not self.routes[reading.end] or not free or under(free).end == reading.end:
            return None
        others = (
            max(map(under, combinations(free, count)), key=lambda one: one.end)
            for count in range(1, len(free) + 1)
        )
        return next(other for other in others if other.end > reading.end)

    def _have_two_seats_moved(self, reading: Reading) -> bool:
        head = self.routes[reading.first : reading.first + seating.MAX_OPENING_MOVES]
        return bool(self._setup) or len({*seating.movers(head, reading.rules.pieces)}) > 1

    def _replay_from(self, before: Reading, stop: int) -> Reading:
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
                    # A log that lists hops one by one would not have a whole chain in one entry.
                    break
                joined += end > at + 1
            routes.append(board.canonical)
            entries.append(at)
            board.play(board.canonical)
            at = end
        final = Position(before.rules, board.snapshot(), board.played)
        outcome = final.outcome if board.ending else None
        return Reading(before.first, at, final, joined, before.relaxed, routes, entries, outcome)

    def _chain(self, route: bytes, end: int, stop: int) -> tuple[bytes, int]:
        while (
            end < stop and (more := self.routes[end]) and more[0] == route[-1] and len(route) < 121
        ):
            route, end = route + more[1:], end + 1
        return route, end


_start = lru_cache(maxsize=256)(Position.start)


@lru_cache(maxsize=16)
def _rules_and_setup(pairs: tuple[tuple[str, str], ...]) -> tuple[Rules, Position | None]:
    tags = [Tag(*pair) for pair in pairs]
    return read_rules(tags)[0] or DEFAULT_RULES, check_tags(tags)[0] if "Setup" in dict(
        pairs
    ) else None


@lru_cache(maxsize=1024)
def _with_seats(rules: Rules, seats: tuple[Seat, ...], pieces: int) -> Rules | None:
    try:
        return replace(rules, seats=seats, pieces=pieces)
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def _relaxed(rules: Rules, names: tuple[str, ...]) -> Rules:
    return replace(rules, **{RULE_TAGS[name].key: _RELAXED_RULES[name] for name in names})
