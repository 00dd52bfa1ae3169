"""Find the games in a list of routes, and the seats and rules under which each replays.

The list's items are *entries*. An entry is one move, or one hop if the log has a line for each.
A pass is inserted only if the caller's tags allow free passes.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from starnotation.checking import seating
from starnotation.checking.tags import check_tags, tags_for
from starnotation.formats.logs.coordinates import is_whole
from starnotation.problems.problem import FAULTS
from starnotation.record.game import Tag
from starnotation.rules import board
from starnotation.rules.position import Position
from starnotation.rules.results import Outcome
from starnotation.rules.ruleset import Rules

Tags = Mapping[str, str]

_LOOSER_RULES = {"Jumps": "long", "TargetLock": "off", "AntiBlocking": "off", "MoveLimit": "none"}
# A typing error can be legal under looser rules, so in a broken game they must explain much more.
_MIN_MOVES_EXPLAINED = 20
# The first moves of a game may also be legal at the end of the one before it.
_MAX_SHARED_MOVES = 6
_MOVES_FOR_SEATS = 24
# How many entries must replay from the opening for a game to start: where the one before it stops,
# and further on, if that one is broken.
_OPENING, _OPENING_AFTER_A_BREAK = 3, 8


@dataclass
class Play:
    """One game: the entries from `first` up to `stop`, which replay up to `end`.

    `moves` pairs the index of each move's first entry with its canonical route; a pass has the
    index of the next move. `chains` counts the moves that were joined from several entries.
    """

    first: int
    end: int
    stop: int
    moves: list[tuple[int, bytes]]
    chains: int
    final: Position
    rules: Rules
    outcome: Outcome | None

    @property
    def read(self) -> int:
        return self.end - self.first

    @property
    def assumptions(self) -> int:
        """How many of its rules are unusual."""
        return len(tags_for(self.rules).keys() - {"Seats"})


def replay(start: Position, routes: Sequence[bytes], entries: range, by_hop: bool = False) -> Play:
    """Play the entries as far as they are legal. With `by_hop`, join those that make one chain."""
    kernel = start.board()
    moves = []
    chains = 0
    at, stop = entries.start, entries.stop
    while at < stop and len(routes[at]) > 1:
        route, end = routes[at], at + 1
        while by_hop and end < stop and routes[end][:1] == route[-1:] and is_whole(routes[end]):
            if FAULTS[kernel.judge(route + routes[end][1:])] not in (None, "closed-corner"):
                break
            route += routes[end][1:]
            end += 1
        fault = FAULTS[kernel.judge(route)]
        if fault == "wrong-side" and start.rules.passes == "free":
            route, end = b"", at
        elif fault or (by_hop and end == at + 1 and len(kernel.canonical) > 2):
            # A log that has a line for each hop has no whole chain in one entry.
            break
        else:
            route = kernel.canonical
        if end > at + 1:
            chains += 1
        moves.append((at, route))
        kernel.play(route)
        at = end
    final = Position(start.rules, kernel.snapshot(), kernel.played)
    return Play(entries.start, at, stop, moves, chains, final, start.rules, final.outcome)


@lru_cache(1024)
def _start(**tags: str) -> Position | None:
    return check_tags([Tag(*tag) for tag in tags.items()])[0]


class Games:
    """The games in a list of routes. `tags` are the caller's, and no guess overrides them."""

    def __init__(self, routes: Sequence[bytes], tags: Tags) -> None:
        self._routes, self._tags = routes, tags
        self._fit = cache(self._best_play)

    def __iter__(self) -> Iterator[Play]:
        first, size = 0, len(self._routes)
        while first < size:
            play = self._fit(first, size)
            stop = size if play.end == size else self._next_start(play)
            if stop < play.end:
                play = self._fit(first, stop)
            elif stop > play.end:
                strict = self._best_play(first, stop, {})
                play = strict if play.end - strict.end < _MIN_MOVES_EXPLAINED else play
            yield replace(play, stop=stop)
            first = stop

    def _next_start(self, play: Play) -> int:
        """Return where the next game starts. If two places fit, both games are one broken one."""
        size = len(self._routes)
        shared = 0 if play.outcome else _MAX_SHARED_MOVES
        near = range(max(play.first + 1, play.end - shared), play.end + 1)
        plays = [self._fit(at, size) for at in near if self._is_a_start(play, at, _OPENING)]
        best, *rivals = sorted(plays, key=_quality, reverse=True) or [play]
        if rivals and _quality(rivals[0]) == _quality(best):
            return max(best.end, play.end + 1)
        later = range(play.end + 1, size)
        starts = (at for at in later if self._is_a_start(play, at, _OPENING_AFTER_A_BREAK))
        return best.first if plays else next(starts, size)

    def _is_a_start(self, before: Play, at: int, moves: int) -> bool:
        """Whether the entries from `at` replay from the opening, and cannot go on from `before`.

        A line that is lost or doubled can explain one piece that is not where a move needs it.
        """
        if "Setup" not in self._tags and len(seating.movers(self._head(at, moves), 15)) < moves:
            return False
        play = self._fit(at, len(self._routes))
        starts = {route[0] for route in self._routes[at : play.end]}
        return play.read >= moves and len(starts & _holes_left(self._routes[before.first : at])) > 1

    def _head(self, first: int, size: int) -> list[bytes]:
        return [*filter(is_whole, self._routes[first : first + size])]

    def _best_play(self, first: int, stop: int, looser: Tags = _LOOSER_RULES) -> Play:
        # A missing line can look like one chain written hop by hop, unless no turn can be lost.
        least_chains = 1 if self._tags.get("Passes") == "forced" else 2
        plays = []
        for table in self._tables(self._head(first, min(stop - first, _MOVES_FOR_SEATS))):
            for by_hop in (False, True):
                play = self._strictest(table, looser, range(first, stop), by_hop)
                if not by_hop or play.chains >= least_chains:
                    plays.append(play)
                is_plain = not play.assumptions and len(play.moves) == play.read
                if is_plain and (play.end == stop or play.outcome):
                    return play
        return max(plays, key=_quality)

    def _tables(self, head: list[bytes]) -> Iterator[Tags]:
        """Yield the tags for each seating and number of pieces that could play these moves."""
        for pieces in () if "Setup" in self._tags else (10, 15):
            for seats in seating.candidates(head, pieces):
                table = {"Seats": " ".join(seats), "Pieces": str(pieces)}
                if _start(**{**table, **self._tags}):
                    yield table
        yield {}

    def _strictest(self, table: Tags, looser: Tags, entries: range, by_hop: bool) -> Play:
        """Replay under the looser rules, and take back each one that explains no further move."""

        def under(rules: Tags) -> Play:
            start = _start(**{**table, **rules, **self._tags}) or Position.start()
            return replay(start, self._routes, entries, by_hop)

        strict, best = under({}), under(looser)
        if strict.end >= best.end:
            return strict
        for name in looser:
            fewer = {other: value for other, value in looser.items() if other != name}
            play = under(fewer)
            if play.end >= best.end:
                best, looser = play, fewer
        return best


def _quality(play: Play) -> tuple[int, ...]:
    return play.end, -play.assumptions, play.chains, -len(play.moves)


def _holes_left(routes: Sequence[bytes]) -> set[int]:
    """Return the holes that pieces began on, and that now hold no piece from the same corner."""
    began_on: dict[int, int] = {}
    for route in filter(is_whole, routes):
        began_on[route[-1]] = began_on.pop(route[0], route[0])
    corner = board.CORNER_OF.get
    refilled = {hole for hole, origin in began_on.items() if corner(hole) == corner(origin)}
    return {*began_on.values()} - refilled
