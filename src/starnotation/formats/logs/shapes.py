"""Find the moves in a log's rows, and try the ways to read a file.

A *shape* says where a row has its moves. An *entry* is what it finds there, and an *aside* is a row
in which it finds nothing. A *trial* replays a sample of one listing under one shape and one scheme.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain, dropwhile, islice, permutations, zip_longest
from typing import NamedTuple

from starnotation.formats.logs.coordinates import Scheme, could_be_a_move, route_in
from starnotation.formats.logs.replay import Games, Play, Tags
from starnotation.formats.logs.rows import Cells, Listing, Row
from starnotation.problems.problem import Span

RESULT = re.compile(r"\s*(?:1-0|0-1|1/2-1/2)\s*")
LONGEST_LINE = 400  # as much of a row as is compared with others, or quoted
_MOVE_GROUPS = (("start", "destination"), ("from", "to"), ("start", "end"), ("route",))
_WORD = re.compile(r"(?!to)[^\W\d_]{2}")
_ANY_LINK = r"[)\]]?\s*(?:[-=]*>|[-→x])\s*[(\[]?"
_NO_FIGURES = str.maketrans("", "", "0123456789abcdef-.")
# A sample has the first rows, and then more of each kind of row that it has few of.
_FIRST_ROWS, _ROWS_OF_A_KIND, _MAX_ROWS, _MAX_LISTS, _LONGEST_ROW = 60, 12, 2_000, 12, 1_000
_MAX_EXAMPLES, _MAX_COLUMNS, _MAX_ASIDES, _SCREENED = 24, 14, 200, 12
# If a streamed log passes both limits, the game whose last move is oldest is taken to be over.
_MAX_OPEN_GAMES, _MAX_OPEN_MOVES = 256, 50_000
_MOVES_HELD = 20_000
_ROUTE_SIZES = range(2, 20)  # of a first or a second move
# Other numbers can replay by chance, but not for this many moves after the first.
_BEYOND_CHANCE = 3


@dataclass(slots=True)
class Entry:
    """The text of one move's `holes`, which is at `span`. `asides` follow its row."""

    holes: str
    row: Row
    span: Span
    cells: Cells
    asides: list[Row] = field(default_factory=list)

    @property
    def start(self) -> int:
        """Where it is in its row."""
        return self.span.column - self.row.column

    @property
    def lead(self) -> str:
        """What tells its kind of row from others: the text before it, or the type of event."""
        before = _outline(self.row.text[: self.start])
        return self.cells.get("type") or self.cells.get("event") or before


def whole_row(row: Row, holes: str = "") -> Entry:
    span = Span(row.line, row.column, len(row.typed.partition("\n")[0]))
    return Entry(holes, row, span, row.cells)


def kind_of(row: Row) -> str:
    """Return a key that is equal for rows that differ only in their numbers and ids."""
    return row.text[:LONGEST_LINE].translate(_NO_FIGURES)


def _outline(text: str) -> str:
    return re.sub(r"-?[0-9]+(?:\.[0-9]+)?", "0", text[:LONGEST_LINE]).replace(" ", "")


@lru_cache(1024)
def pattern_of(text: str) -> tuple[re.Pattern[str], tuple[str, ...]]:
    """Compile the pattern, and return it with its move groups. Raises `ValueError`."""
    try:
        pattern = re.compile(re.sub(r"(?<!\\)\(\?<(?=\w+>)", "(?P<", text))
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"the pattern to match is no regular expression: {error}") from None
    for groups in _MOVE_GROUPS:
        if {*groups} <= {*pattern.groupindex}:
            return pattern, groups
    raise ValueError(
        "the pattern to match needs groups named start and destination, or one named route, as in "
        r"(?P<start>\d+) to (?P<destination>\d+)"
    )


def _cells_of(row: Row) -> Cells:
    return row.cells or dict(enumerate(re.split(r"[\s,;|]+", row.text[:LONGEST_LINE].strip())))


class Shape(NamedTuple):
    """A move is in the named `cells`, or else anywhere in the row.

    There it is what the `pattern` matches, or else every `word`. If cells are known only by their
    index, a row must have `width` of them. In a list of clicks a move takes several `rows`.
    """

    word: re.Pattern[str]
    cells: tuple[str | int, ...] = ()
    pattern: str = ""
    width: int = 0
    rows: int = 1

    def scan(self, rows: Iterable[Row], leads: Iterable[str] = ()) -> Iterator[Entry | Row]:
        """Yield the entries and the asides. A line that starts with one of `leads` is an entry.

        So a damaged move is reported, and not passed over.
        """
        if self.rows > 1:
            clicks = (row for row in rows if self.word.search(row.text))
            for group in zip_longest(*[clicks] * self.rows, fillvalue=Row()):
                yield whole_row(group[0], " ".join(row.text for row in group))
            return
        for row in rows:
            found = [*self._entries(row)]
            if not found and not row.cells and any(_starts_like(row.text, one) for one in leads):
                found = [whole_row(row)]
            yield from found or [row]

    def entries(self, rows: Iterable[Row]) -> Iterator[Entry]:
        return dropwhile(_is_preamble, (one for one in self.scan(rows) if isinstance(one, Entry)))

    def _entries(self, row: Row) -> Iterator[Entry]:
        cells = _cells_of(row) if self.cells else {}
        texts = [cells.get(name, "") for name in self.cells] or [row.text]
        if not self.pattern:
            filled = [*map(self.word.search, texts)]
            fits = self.width in (0, len(cells))
            if all(filled) or (fits and any(filled)):
                yield whole_row(row, " ".join(texts)[:_LONGEST_ROW] if fits and all(filled) else "")
            return
        pattern, groups = pattern_of(self.pattern)
        for found in pattern.finditer(texts[0]):
            named = found.groupdict("")
            holes = " ".join(map(named.pop, groups))
            if holes.strip() and cells:
                yield whole_row(row, holes)
            elif holes.strip():
                span = Span(row.line, row.column + found.start(), len(found[0]))
                yield Entry(holes, row, span, {**row.cells, **named})


def _starts_like(text: str, lead: str) -> bool:
    """Whether a number follows the lead. If the lead has no word, the text must have none."""
    is_bare = not _WORD.search(text) and not RESULT.fullmatch(text)
    return bool(is_bare or _WORD.search(lead)) and _outline(text).startswith(f"{lead}0")


def _is_preamble(entry: Entry) -> bool:
    """Whether this puts a piece on its hole, or is a number on a line of its own."""
    numbers = re.findall(r"\w*[0-9]+|(?<!\w)-[0-9]+", entry.holes)
    half = len(numbers) // 2
    return numbers[:half] == numbers[half:] if half else entry.row.text.strip().isdecimal()


@dataclass
class Table:
    """The entries with one label, which may be several games, and the asides `before` them."""

    line: int
    before: list[Row] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)


def tables_in(
    items: Iterable[Entry | Row], is_streamed: bool = False
) -> Iterator[tuple[Table, bool]]:
    """Yield a table for each label, and whether it is complete.

    A long one is also yielded as it grows, so that the caller can take its first games away.
    """
    table = Table(0)
    tables = {"": table}
    for count, item in enumerate(items, 1):
        row = item.row if isinstance(item, Entry) else item
        label = row.label or item.cells.get("game")
        if label:
            # Inserting it again keeps the tables in the order of their last use.
            table = tables[label] = tables.pop(label, None) or Table(row.line)
        if isinstance(item, Row):
            asides = table.entries[-1].asides if table.entries else table.before
            if not is_streamed and len(asides) < _MAX_ASIDES:
                asides.append(row)
        elif table.entries or not _is_preamble(item):
            table.entries.append(item)
            if len(table.entries) % _MOVES_HELD == 0:
                yield table, False
        if is_streamed and count % _MOVES_HELD == 0:
            held = sum(len(one.entries) + 1 for one in tables.values())
            while len(tables) > _MAX_OPEN_GAMES and held > _MAX_OPEN_MOVES:
                oldest = tables.pop(next(iter(tables)))
                held -= len(oldest.entries) + 1
                yield oldest, True
    yield from ((one, True) for one in sorted(tables.values(), key=lambda one: one.line))


class Trial:
    """The sample's `entries`, and the `plays` in them. `ends` are their starts and destinations.

    `read` counts the entries that replay, apart from each game's first, since chance gives many.
    """

    def __init__(
        self,
        listing: Listing,
        shape: Shape,
        scheme: Scheme,
        entries: list[Entry],
        plays: list[Play],
    ) -> None:
        self.listing, self.shape, self.scheme = listing, shape, scheme
        self.entries, self.plays = entries, plays
        self.ends = self._ends_of(entries)
        self.possible = [*filter(could_be_a_move, self.ends)]
        self.read = sum(play.read - 1 for play in plays if play.read)
        assumptions = sum(play.assumptions for play in plays)
        self.starts = any(play.read for play in plays)
        # Where few entries replay, those that could be moves count as well.
        others = _MAX_ROWS if self.read >= _BEYOND_CHANCE else len({*self.possible})
        self.quality = self.read + others, self.starts, -assumptions

    def _ends_of(self, entries: Iterable[Entry]) -> list[bytes]:
        routes = (route_in(entry.holes, self.scheme) for entry in entries)
        return [route[:1] + route[-1:] for route in routes]

    def all_ends(self) -> list[bytes]:
        return self._ends_of(chain(*(self.shape.entries(one.rows) for one in self.listing.lists())))

    def is_likely(self, least: int) -> bool:
        """Whether it is more than chance. That takes at least `least` different moves."""
        is_mostly_moves = 3 * len(self.possible) >= 2 * len(self.ends)
        return self.read >= _BEYOND_CHANCE or (is_mostly_moves and len({*self.possible}) >= least)

    def is_a_list_beside(self, best: "Trial") -> bool:
        """Whether it replays, or has moves that are written as the best reading's are."""
        shape, its_shape = self.shape, best.shape
        is_same_pattern = shape.pattern and shape.pattern == its_shape.pattern
        is_alike = shape == its_shape or (
            is_same_pattern and not RESULT.fullmatch(self.entries[0].holes)
        )
        return self.read >= _BEYOND_CHANCE or bool(is_alike and self.scheme is best.scheme)

    def overlaps(self, other: "Trial") -> bool:
        """Whether the two read some of the same text."""
        cells, its_cells = self.shape.cells, other.shape.cells
        if self.listing is other.listing and cells and its_cells and {*cells}.isdisjoint(its_cells):
            return False
        return any(
            -len(one.row.typed) < one.row.offset - its.row.offset < len(its.row.typed)
            for one in self.entries
            for its in other.entries
        )


def trials(
    listing: Listing, schemes: Sequence[Scheme], tags: Tags, pattern: str = ""
) -> Iterator[Trial]:
    """Try each scheme with the caller's pattern, or with every shape that the rows suggest."""
    word = schemes[0].word
    sample = [[*one.rows] for one in listing.lists()] if pattern else _sample(listing, word)
    rows = [*chain(*sample)]
    plays_in = cache(lambda *routes: [*Games(routes, tags)])
    for shape in [Shape(word, pattern=pattern)] if pattern else dict.fromkeys(_shapes(rows, word)):
        head = [entry.holes for entry in islice(shape.entries(rows), _SCREENED)]
        tables: list[list[Entry]] = []
        for scheme in _schemes_for(head, schemes):
            tables = tables or [t.entries for one in sample for t, _ in tables_in(shape.scan(one))]
            plays = []
            for entries in tables:
                plays += plays_in(*(route_in(entry.holes, scheme) for entry in entries))
            trial = Trial(listing, shape, scheme, [*chain(*tables)], plays)
            # Any list of routes is also a list of games of one move, each made of two clicks.
            if trial.read or (plays and (shape.rows == 1 or len(sample) == 1)):
                yield trial


def _schemes_for(texts: list[str], schemes: Sequence[Scheme]) -> Iterator[Scheme]:
    """Yield those in which most of the texts could be moves, and one of the first two could."""
    counts = {len(schemes[0].word.findall(text)) for text in texts[:2]}
    sizes = {size for size in (1, 2, 3) for count in counts if count / size in _ROUTE_SIZES}
    for scheme in schemes:
        if scheme.size in sizes:
            possible = (could_be_a_move(route_in(text, scheme)) for text in texts)
            early = sum(islice(possible, 2))
            if early and early + sum(possible) >= len(texts) * 3 // 4:
                yield scheme


def _sample(listing: Listing, word: re.Pattern[str]) -> list[list[Row]]:
    sample: list[list[Row]] = []
    kinds: Counter[str] = Counter()
    size = 0
    for one in islice(listing.lists(), _MAX_LISTS):
        sample.append([])
        for row in one.rows:
            kind = kind_of(row)
            has_room = size < _FIRST_ROWS or (size < _MAX_ROWS and kinds[kind] < _ROWS_OF_A_KIND)
            if has_room and (row.label or word.search(row.text)):
                sample[-1].append(row._replace(text=row.text[:_LONGEST_ROW]))
                kinds[kind] += 1
                size += 1
    return sample


def _shapes(rows: list[Row], word: re.Pattern[str]) -> list[Shape]:
    """Return the shapes that examples of the commonest rows suggest. Of equals, the first wins."""
    first_of = {kind_of(row): row for row in reversed(rows)}
    by_cells = [Shape(word, rows=count) for count in (1, 2, 4)]
    by_pattern = []
    for kind, _ in Counter(map(kind_of, rows)).most_common(_MAX_EXAMPLES):
        row = first_of[kind]
        cells = _cells_of(row)
        is_a_long_list = 2 * _MAX_COLUMNS in cells
        names = [name for name in cells if not is_a_long_list and word.search(cells[name])]
        for chosen in _columns(names[:_MAX_COLUMNS]):
            is_by_index = int in map(type, chosen)
            by_cells.append(Shape(word, chosen, width=len(cells) if is_by_index else 0))
        # A pattern over JSON's arrays and objects would run several lists of moves together.
        for name, text in [(None, row.text), *row.cells.items()]:
            if not row.cells or not re.match(r"[\[{]|\S+, ", text):
                place = () if name is None else (name,)
                by_pattern += [Shape(word, place, pattern) for pattern in _patterns(text, word)]
    return by_cells + by_pattern if any(row.cells for row in rows) else by_pattern + by_cells


def _columns(names: list[str | int]) -> Iterator[tuple[str | int, ...]]:
    """Yield each cell as a route, and each choice of cells for a start and a destination."""
    yield from zip(names)
    for size in (1, 2, 3):
        points = [
            sorted(names[at : at + size], key=_q_first) for at in range(len(names) - size + 1)
        ]
        for start, end in permutations(points, 2):
            if {*start}.isdisjoint(end):
                yield *start, *end
    for at in range(len(names) - 3):  # both rows, and then both columns
        yield names[at], names[at + 2], names[at + 1], names[at + 3]


def _q_first(name: str | int) -> bool:
    return not re.search(r"(?i)(?<![a-z])q(?![a-z])", str(name))


def _patterns(text: str, word: re.Pattern[str]) -> Iterator[str]:
    """Yield patterns for holes that are joined as any two in this text are, as in `3 -> 16`."""
    one = word.pattern
    gaps = [_loosely(gap) for gap in word.split(text[:LONGEST_LINE])[1:-1][:_MAX_COLUMNS]]
    for size in (1, 2, 3):
        for at in range(size - 1, len(gaps) - size + 1):
            within, link = gaps[at - size + 1 : at], gaps[at]
            if within == gaps[at + 1 : at + size]:
                hole = one.join(["", *within, ""])
                route = f"(?P<route>{hole}(?:{link}{hole})+)"
                yield route
                yield f"(?P<route>{hole}(?:(?:{link}|{_ANY_LINK}){hole})+)"
                yield f"(?P<destination>{hole}){link}(?P<start>{hole})"
                if not re.search("[a-rt-z>→]", link):
                    # Where only a separator joins holes, a line may hold several moves, and may
                    # start with a move number and a player.
                    pair = rf"(?P<route>{one}(?:\W+?{one}){{0,{2 * size - 1}}})"
                    yield from (rf"^(?:.*?{one}){{{count}}}|{route}" for count in (1, 2))
                    yield from (pair, f"^.*?{one}|{pair}")


def _loosely(gap: str) -> str:
    """Return a pattern for this text with any spacing."""
    return r"\s*".join(["", *map(re.escape, gap.split()), ""]) if gap.strip() else r"\s+"
