"""Choose the extractor and the coordinate scheme whose moves replay furthest."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from starnotation.formats.logs.coordinates import Scheme
from starnotation.formats.logs.hole_names import Naming
from starnotation.formats.logs.rows import Extractor, Log, LoggedMove, Path, Table
from starnotation.formats.logs.rule_inference import RuleFitter
from starnotation.formats.logs.split_games import GameSegment, split_into_games
from starnotation.rules import board

SCREENING_MOVES = 24  # how many moves are replayed to screen a candidate
# With fewer moves than this, unrelated numbers can replay by chance.
MIN_MOVES = 6
_MAX_FINALISTS = 12


class Candidate(NamedTuple):
    """An extractor with a sample of the tables to try it on. `where` locates those tables."""

    log: "SearchableLog"
    extractor: Extractor
    tables: Sequence[Table]
    where: Path = ()
    is_split: bool = False

    def head(self) -> list[LoggedMove]:
        longest = max(self.tables, key=lambda table: len(table.rows))
        return [*islice(self.log.items(self.extractor, longest), SCREENING_MOVES)]


class SearchableLog(Log):
    """A log that is searched for its moves. `left_out` names metadata that cannot become tags."""

    def __init__(self, text: str, naming: Naming) -> None:
        super().__init__(text, naming)
        self.left_out: dict[str, None] = {}
        self.has_several_tables = self.skips_longest_table = False

    def candidates(self, outside: range = range(0)) -> Iterator[Candidate]:
        """Yield the readings to try. Text in the range `outside` may be skipped."""
        raise NotImplementedError

    def full_tables(
        self, chosen: Candidate, is_a_game: Callable[[Table], bool]
    ) -> tuple[Extractor, list[Table]]:
        """Return the extractor and the complete tables that the candidate sampled."""
        raise NotImplementedError

    def candidates_for(
        self, extractors: Iterable[Extractor], tables: list[Table], where: Path = ()
    ) -> Iterator[Candidate]:
        """Yield a candidate for each extractor, both split by game label and not split.

        What looks like a game's label may be something else.
        """
        split = self.split_by_label(tables)
        is_labelled = len(split) > len(tables)
        self.has_several_tables |= len(split) > 1
        if self.skips_longest_table:
            split, tables = map(_without_longest, (split, tables))
        for extractor in extractors:
            if is_labelled:
                yield Candidate(self, extractor, split, where, is_split=True)
            yield Candidate(self, extractor, tables, where)


def _without_longest(tables: list[Table]) -> list[Table]:
    longest = max(tables, key=lambda table: len(table.rows))
    return [table for table in tables if table is not longest] or tables


class MoveList(NamedTuple):
    """A list of moves, split into games."""

    items: list[LoggedMove]
    routes: list[bytes | None]
    parts: list[GameSegment]

    @classmethod
    def of(cls, items: Iterable[LoggedMove], scheme: Scheme, tags: Mapping[str, str]) -> "MoveList":
        items = [*items]
        routes = [scheme[item.numbers] for item in items]
        return cls(items, routes, [*split_into_games(RuleFitter(routes, tags))])


class Choice(NamedTuple):
    candidate: Candidate
    scheme: Scheme
    move_lists: list[MoveList]

    @property
    def quality(self) -> tuple[int, bool, float]:
        return quality_of(self.move_lists)

    @property
    def games(self) -> list[list[bytes]]:
        """The start and destination of each move, for each game."""
        readings = (part.reading for move_list in self.move_lists for part in move_list.parts)
        return [[route[:1] + route[-1:] for route in reading.routes] for reading in readings]


def quality_of(move_lists: Sequence[MoveList]) -> tuple[int, bool, float]:
    """Return a sort key: the entries replayed, whether no game is broken, and minus the penalty."""
    parts = [part for move_list in move_lists for part in move_list.parts]
    penalty = sum(part.reading.penalty + part.is_end_guessed for part in parts)
    read = sum(part.reading.read for part in parts)
    return read, not any(part.is_broken for part in parts), -penalty


def choices(
    candidates: Iterable[Candidate], schemes: Sequence[Scheme], tags: Mapping[str, str]
) -> list[Choice]:
    """Screen the candidates, replay the most promising in full, and return them best first."""
    screened, scores = [], {}
    for candidate in candidates:
        head = candidate.head()
        for place, scheme in enumerate(schemes) if head else ():
            is_sized = scheme.size in candidate.extractor.sizes
            if is_sized and any(scheme[item.numbers] for item in head[:2]):
                routes = tuple([scheme[item.numbers] for item in head])
                if routes not in scores:
                    scores[routes] = _score(routes, tags)
                screened.append((scores[routes], place, candidate))
    most = max((score.read for score, _, _ in screened), default=0)
    # One or two moves replay under many readings by chance. If no reading gets further, rank them
    # by how many of their routes could be moves at all.
    if most > 2 or any(score.is_whole and score.read == most for score, _, _ in screened):
        screened = [entry for entry in screened if entry[0].read == most]
        screened.sort(key=lambda entry: (not entry[0].is_whole, entry[0].penalty, entry[1]))
    else:
        screened.sort(key=lambda entry: (-entry[0].possible, -entry[0].read, entry[1]))
        del screened[1:]
    finalists: dict[object, Choice] = {}
    for _, place, candidate in screened:
        if len(finalists) == _MAX_FINALISTS:
            break
        lists = [[*candidate.log.items(candidate.extractor, table)] for table in candidate.tables]
        key = place, tuple(tuple([item.numbers for item in items]) for items in lists)
        if key not in finalists:
            move_lists = [MoveList.of(items, schemes[place], tags) for items in lists if items]
            finalists[key] = Choice(candidate, schemes[place], move_lists)
    return sorted(finalists.values(), key=lambda choice: choice.quality, reverse=True)


class _Score(NamedTuple):
    read: int
    is_whole: bool
    penalty: float
    possible: int


def _score(routes: Sequence[bytes | None], tags: Mapping[str, str]) -> _Score:
    possible, fitter = len({*filter(could_be_a_move, routes)}), RuleFitter(routes, tags)
    if not fitter.could_start_game(0, 1):
        return _Score(0, False, 0, possible)
    # If few moves replay, relaxed rules may just be running on into the next game.
    reading = fitter.furthest(0) if fitter.furthest(0).read > MIN_MOVES else fitter.likeliest(0)
    return _Score(reading.read, reading.read == len(routes), reading.penalty, possible)


def could_be_a_move(route: bytes | None) -> bool:
    """Whether some position allows this start and destination, with short or long jumps."""
    if not route:
        return False
    (x, row), (end_x, end_row) = board.COORDINATES[route[0]], board.COORDINATES[route[-1]]
    hops_reach = (row - end_row) % 2 == 0 and (x - end_x - row + end_row) % 4 == 0
    return route[-1] in board.NEIGHBOURS[route[0]] or (hops_reach and route[0] != route[-1])


def looks_like_play(routes: Sequence[bytes | None]) -> bool:
    """Whether nearly all routes could be moves, and some piece moves twice."""
    possible = [route for route in routes if route and could_be_a_move(route)]
    if len(possible) < 0.85 * len(routes) or len({*possible}) < MIN_MOVES:
        return False
    return any(one[0] == other[-1] for n, one in enumerate(possible) for other in possible[:n])


def is_likely(choice: Choice, least: int) -> bool:
    """Whether the reading is unlikely to be chance. A complete replay needs `least` moves."""
    longest = max(choice.move_lists, key=lambda move_list: len(move_list.items))
    routes, (read, is_whole, _) = longest.routes[:SCREENING_MOVES], choice.quality
    first = longest.parts[0].reading.read
    if (is_whole and read >= least and first >= min(2, least)) or first >= MIN_MOVES:
        return True
    is_mostly_moves = 3 * len({*filter(could_be_a_move, routes)}) >= 2 * len(routes)
    is_short_and_damaged = first and is_mostly_moves and len(routes) > least
    return bool(is_short_and_damaged) or looks_like_play(routes)
