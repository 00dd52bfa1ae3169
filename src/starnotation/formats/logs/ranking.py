"""Choosing the way and the scheme that replay furthest."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from starnotation.formats.logs.coordinates import Scheme
from starnotation.formats.logs.hole_names import Naming
from starnotation.formats.logs.rows import Item, Log, Path, Table, Way
from starnotation.formats.logs.rule_inference import Fitter
from starnotation.formats.logs.split_games import Part, parts_of
from starnotation.rules import board

SCREENED = 24  # moves by which candidates are first compared
# Fewer numbers than this can look like moves by chance.
LEAST_MOVES = 6
_MOST_FINALISTS = 12


class Candidate(NamedTuple):
    """A way through a sample of some tables. `where` tells the log which tables they are."""

    log: "Guesswork"
    way: Way
    tables: Sequence[Table]
    where: Path = ()
    is_parted: bool = False

    def head(self) -> list[Item]:
        longest = max(self.tables, key=lambda table: len(table.rows))
        return [*islice(self.log.items(self.way, longest), SCREENED)]


class Guesswork(Log):
    """A log in which the moves must be looked for. `left_out` names what fits no tag."""

    def __init__(self, text: str, naming: Naming) -> None:
        super().__init__(text, naming)
        self.left_out: dict[str, None] = {}
        self.has_several_tables = self.spares_the_longest = False

    def candidates(self, outside: range = range(0)) -> Iterator[Candidate]:
        """With `outside`, only what stands outside that stretch of the text need be tried."""
        raise NotImplementedError

    def whole(
        self, chosen: Candidate, is_a_game: Callable[[Table], bool]
    ) -> tuple[Way, list[Table]]:
        """All of what the candidate is a sample of."""
        raise NotImplementedError

    def each(
        self, ways: Iterable[Way], tables: list[Table], where: Path = ()
    ) -> Iterator[Candidate]:
        """What looks like a game's label may be none, so it is tried both ways."""
        parted = self.parted(tables)
        is_labelled = len(parted) > len(tables)
        self.has_several_tables |= len(parted) > 1
        if self.spares_the_longest:
            parted, tables = map(_but_the_longest, (parted, tables))
        for way in ways:
            if is_labelled:
                yield Candidate(self, way, parted, where, is_parted=True)
            yield Candidate(self, way, tables, where)


def _but_the_longest(tables: list[Table]) -> list[Table]:
    longest = max(tables, key=lambda table: len(table.rows))
    return [table for table in tables if table is not longest] or tables


class Listing(NamedTuple):
    """A list of moves, cut into games."""

    items: list[Item]
    routes: list[bytes | None]
    parts: list[Part]

    @classmethod
    def of(cls, items: Iterable[Item], scheme: Scheme, tags: Mapping[str, str]) -> "Listing":
        items = [*items]
        routes = [scheme[item.numbers] for item in items]
        return cls(items, routes, [*parts_of(Fitter(routes, tags))])


class Choice(NamedTuple):
    candidate: Candidate
    scheme: Scheme
    listings: list[Listing]

    @property
    def merit(self) -> tuple[int, bool, float]:
        return merit_of(self.listings)

    @property
    def games(self) -> list[list[bytes]]:
        """The start and destination of each move."""
        readings = (part.reading for listing in self.listings for part in listing.parts)
        return [[route[:1] + route[-1:] for route in reading.routes] for reading in readings]


def merit_of(listings: Sequence[Listing]) -> tuple[int, bool, float]:
    parts = [part for listing in listings for part in listing.parts]
    oddness = sum(part.reading.oddness + part.is_end_guessed for part in parts)
    read = sum(part.reading.read for part in parts)
    return read, not any(part.is_broken for part in parts), -oddness


def choices(
    candidates: Iterable[Candidate], schemes: Sequence[Scheme], tags: Mapping[str, str]
) -> list[Choice]:
    """The most promising, with their samples replayed in full, best first."""
    screened, scores = [], {}
    for candidate in candidates:
        head = candidate.head()
        for place, scheme in enumerate(schemes) if head else ():
            is_sized = scheme.size in candidate.way.sizes
            if is_sized and any(scheme[item.numbers] for item in head[:2]):
                routes = tuple([scheme[item.numbers] for item in head])
                if routes not in scores:
                    scores[routes] = _score(routes, tags)
                screened.append((scores[routes], place, candidate))
    most = max((score.read for score, _, _ in screened), default=0)
    # A first move or so fits many readings by chance; then what looks most like play decides.
    if most > 2 or any(score.is_whole and score.read == most for score, _, _ in screened):
        screened = [entry for entry in screened if entry[0].read == most]
        screened.sort(key=lambda entry: (not entry[0].is_whole, entry[0].oddness, entry[1]))
    else:
        screened.sort(key=lambda entry: (-entry[0].possible, -entry[0].read, entry[1]))
        del screened[1:]
    finalists: dict[object, Choice] = {}
    for _, place, candidate in screened:
        if len(finalists) == _MOST_FINALISTS:
            break
        lists = [[*candidate.log.items(candidate.way, table)] for table in candidate.tables]
        key = place, tuple(tuple([item.numbers for item in items]) for items in lists)
        if key not in finalists:
            listings = [Listing.of(items, schemes[place], tags) for items in lists if items]
            finalists[key] = Choice(candidate, schemes[place], listings)
    return sorted(finalists.values(), key=lambda choice: choice.merit, reverse=True)


class _Score(NamedTuple):
    read: int
    is_whole: bool
    oddness: float
    possible: int


def _score(routes: Sequence[bytes | None], tags: Mapping[str, str]) -> _Score:
    possible, fitter = len({*filter(could_be_a_move, routes)}), Fitter(routes, tags)
    if not fitter.may_open(0, 1):
        return _Score(0, False, 0, possible)
    # A short first game under looser rules may be followed by the next.
    reading = fitter.furthest(0) if fitter.furthest(0).read > LEAST_MOVES else fitter.likeliest(0)
    return _Score(reading.read, reading.read == len(routes), reading.oddness, possible)


def could_be_a_move(route: bytes | None) -> bool:
    """On some board, with short jumps or long."""
    if not route:
        return False
    (x, row), (end_x, end_row) = board.COORDINATES[route[0]], board.COORDINATES[route[-1]]
    hops_reach = (row - end_row) % 2 == 0 and (x - end_x - row + end_row) % 4 == 0
    return route[-1] in board.NEIGHBOURS[route[0]] or (hops_reach and route[0] != route[-1])


def looks_like_play(routes: Sequence[bytes | None]) -> bool:
    """Nearly all could be moves, and some piece moves twice."""
    possible = [route for route in routes if route and could_be_a_move(route)]
    if len(possible) < 0.85 * len(routes) or len({*possible}) < LEAST_MOVES:
        return False
    return any(one[0] == other[-1] for n, one in enumerate(possible) for other in possible[:n])


def is_likely(choice: Choice, least: int) -> bool:
    """Whether it is more than a chance run of numbers. `least` moves that all replay are."""
    longest = max(choice.listings, key=lambda listing: len(listing.items))
    routes, (read, is_whole, _) = longest.routes[:SCREENED], choice.merit
    first = longest.parts[0].reading.read
    if (is_whole and read >= least and first >= min(2, least)) or first >= LEAST_MOVES:
        return True
    is_mostly_moves = 3 * len({*filter(could_be_a_move, routes)}) >= 2 * len(routes)
    is_short_and_damaged = first and is_mostly_moves and len(routes) > least
    return bool(is_short_and_damaged) or looks_like_play(routes)
