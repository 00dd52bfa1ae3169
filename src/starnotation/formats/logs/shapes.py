"""Find the moves in a log's rows, and try the ways to read a file.

A *shape* says where a row has its moves. An *entry* is what it finds there, and an *aside* is a row
in which it finds nothing. A *trial* replays a sample of one listing under one shape and one scheme.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from itertools import chain, dropwhile, islice, permutations, zip_longest
from operator import attrgetter
from typing import Any, NamedTuple

from starnotation.formats.logs.coordinates import Scheme, could_be_a_move, route_in
from starnotation.formats.logs.replay import Games, Play, Tags
from starnotation.formats.logs.rows import Cells, Listing, Row
from starnotation.problems.problem import Span
from starnotation.spelling import fold

RESULTS = ("1-0", "0-1")
LONGEST_LINE = 400  # as much of a row as is compared with others, or quoted
STREAMED_SAMPLE = 400  # lines
_MOVE_GROUPS = (("start", "destination"), ("from", "to"), ("start", "end"), ("route",))
_WORD = re.compile(r"(?!to)[^\W\d_]{2}")
_STEP_OR_HOP = r"[)\]]?\s*[-x]\s*[(\[]?"  # as in 3-14 and 3x16
# A sample has the first rows, and then more of each kind of row that it has few of.
_FIRST_ROWS, _ROWS_OF_A_KIND, _MAX_ROWS, _MAX_LISTS, _LONGEST_ROW = 60, 12, 2_000, 12, 1_000
_MAX_EXAMPLES, _MAX_COLUMNS, _MAX_ASIDES, _SCREENED = 24, 14, 200, 12
# If a streamed log passes both limits, the game whose last move is oldest is taken to be over.
_MAX_OPEN_GAMES, _MAX_OPEN_MOVES = 256, 50_000
_MOVES_HELD = 20_000
# Other numbers can replay by chance, but not for this many moves after the first.
_BEYOND_CHANCE = 3


@dataclass(slots=True)
class Entry:
    """The text of one move's `holes`, from `start` to `end` of its row. `asides` follow the row."""

    holes: str
    row: Row
    start: int
    end: int
    cells: Cells
    asides: tuple[Row, ...] = ()

    @property
    def span(self) -> Span:
        return Span(self.row.line, self.row.column + self.start, self.end - self.start)

    @property
    def lead(self) -> str:
        """What tells its kind of row from others: the text before it, or the type of event."""
        before = _outline(self.row.form[: self.start])
        return self.cells.get("type") or self.cells.get("event") or before


def whole_row(row: Row, holes: str = "") -> Entry:
    return Entry(holes, row, 0, len(row.typed.partition("\n")[0]), row.cells)


def kind_of(row: Row) -> bytes:
    """Return a key that is equal for rows that differ only in their numbers and ids."""
    return row.text[:LONGEST_LINE].encode(errors="replace").translate(None, b"0123456789abcdef-.")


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

    def scan(self, rows: Iterable[Row], leads: tuple[str, ...] = ()) -> Iterator[Entry | Row]:
        """Yield the entries and the asides. A line that starts with one of `leads` is an entry.

        So a damaged move is reported, and not passed over.
        """
        if self.rows > 1:
            clicks = (row for row in rows if self.word.search(row.text))
            for group in zip_longest(*[clicks] * self.rows, fillvalue=Row()):
                yield whole_row(group[0], " ".join(row.text[:LONGEST_LINE] for row in group))
            return
        find = self._matches if self.pattern else self._words
        for row in rows:
            found = find(row)
            if found:
                yield from found
            elif not row.cells and _starts_like(row.form, leads):
                yield whole_row(row)
            else:
                yield row

    def entries(self, rows: Iterable[Row]) -> Iterator[Entry]:
        return dropwhile(_is_preamble, (one for one in self.scan(rows) if isinstance(one, Entry)))

    def _words(self, row: Row) -> list[Entry]:
        cells = _cells_of(row)
        texts = [cells.get(name, "") for name in self.cells] or [row.text]
        filled = [*map(self.word.search, map(fold, texts))]
        fits = self.width in (0, len(cells))
        if fits and all(filled):
            return [whole_row(row, " ".join(texts)[:_LONGEST_ROW])]
        return [whole_row(row)] if all(filled) or (fits and any(filled)) else []

    def _matches(self, row: Row) -> list[Entry]:
        text, form = row.text, row.form
        if self.cells:
            text = form = row.cells.get(self.cells[0], "")
        _, groups = pattern_of(self.pattern)
        entries = []
        for span, places in _places(self.pattern, form):
            named = {name: text[at] for name, at in places}
            holes = " ".join(map(named.pop, groups)).strip()
            if holes and self.cells:
                entries.append(whole_row(row, holes))
            elif holes:
                entries.append(Entry(holes, row, *span, named or row.cells))
        return entries


@lru_cache(256)
def _places(pattern: str, form: str) -> list[tuple[tuple[int, int], list[Any]]]:
    """Return where each match is, and where each of its named groups is."""
    return [
        (found.span(), [(name, slice(*found.span(name))) for name in found.re.groupindex])
        for found in pattern_of(pattern)[0].finditer(form)
    ]


@lru_cache(1024)
def _starts_like(text: str, leads: tuple[str, ...]) -> bool:
    """Whether a number follows one of the leads. After a lead with no word, none may come."""
    is_bare = not _WORD.search(text) and text.strip() not in ("0-0", "0/0-0/0")  # results
    fitting = (f"{lead}0" for lead in leads if is_bare or _WORD.search(lead))
    return _outline(text).startswith(tuple(fitting))


def _is_preamble(entry: Entry) -> bool:
    """Whether this puts a piece on its hole, or is a number on a line of its own."""
    numbers = re.findall(r"\w*[0-9]+|(?<!\w)-[0-9]+", entry.holes)
    half = len(numbers) // 2
    return numbers[:half] == numbers[half:] if half else entry.row.text.strip().isdecimal()


class Table(NamedTuple):
    """The entries with one label, which may be several games.

    The asides before them are those of `heading`, which is at the label's first row.
    """

    heading: Entry
    entries: list[Entry]


def tables_in(
    items: Iterable[Entry | Row], is_streamed: bool = False
) -> Iterator[tuple[Table, bool]]:
    """Yield a table for each label, and whether it is complete.

    A long one is also yielded as it grows, so that the caller can take its first games away.
    """
    label = ""
    table = Table(whole_row(Row(line=0)), [])
    tables = {label: table}
    for count, item in enumerate(items, 1):
        row = item.row if isinstance(item, Entry) else item
        its_label = row.label or item.cells.get("game") or label
        if its_label != label:
            label = its_label
            # Inserting it again keeps the tables in the order of their last use.
            table = tables[label] = (
                tables.pop(label) if label in tables else Table(whole_row(row), [])
            )
        if isinstance(item, Row):
            last = table.entries[-1] if table.entries else table.heading
            if not is_streamed and len(last.asides) < _MAX_ASIDES:
                last.asides += (row,)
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
    for table in sorted(tables.values(), key=attrgetter("heading.span")):
        yield table, True


@dataclass
class Trial:
    """A sample's `entries`, and the `plays` in them. `ends` are their starts and destinations.

    `read` counts the entries that replay, apart from each game's first, since chance gives many.
    """

    listing: Listing
    shape: Shape
    scheme: Scheme
    entries: list[Entry]
    plays: list[Play]

    def __post_init__(self) -> None:
        self.ends = self._ends_of(self.entries)
        self.possible = {*filter(could_be_a_move, self.ends)}
        self.misses = sum(ends not in self.possible for ends in self.ends)
        self.started = [play for play in self.plays if play.read]
        self.read = sum(play.read - 1 for play in self.started)
        # Where few entries replay, it counts as well whether the others could be moves.
        others = _MAX_ROWS if self.read >= _BEYOND_CHANCE else len(self.possible) - self.misses
        assumptions = sum(play.assumptions for play in self.started)
        self.quality = self.read + others, bool(self.started), -assumptions

    def _ends_of(self, entries: Iterable[Entry]) -> list[bytes]:
        routes = (route_in(entry.holes, self.scheme) for entry in entries)
        return [route[:1] + route[-1:] for route in routes]

    def all_ends(self) -> list[bytes]:
        return self._ends_of(chain(*(self.shape.entries(one.rows) for one in self.listing.lists())))

    def is_likely(self, least: int) -> bool:
        """Whether it is more than chance. That takes at least `least` different moves."""
        is_mostly_moves = 3 * self.misses <= len(self.ends)
        return self.read >= _BEYOND_CHANCE or (is_mostly_moves and len(self.possible) >= least)

    def is_a_list_beside(self, best: "Trial") -> bool:
        """Whether it replays, or has moves that are written as the best reading's are."""
        is_alike = self.shape == best.shape
        if self.shape.pattern and self.entries[0].holes not in RESULTS:
            is_alike = self.shape.pattern == best.shape.pattern
        return self.read >= _BEYOND_CHANCE or (is_alike and self.scheme is best.scheme)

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
    listing: Listing, schemes: Sequence[Scheme], tags: Tags, pattern: str | None
) -> Iterator[Trial]:
    """Try each scheme with the caller's pattern, or with every shape that the rows suggest."""
    word = schemes[0].word
    if pattern:
        sample = [[*islice(one.rows, STREAMED_SAMPLE)] for one in listing.lists()]
    else:
        sample = _sample(listing, word)
    rows = [*chain(*sample)]
    plays_in = cache(lambda *routes: [*Games(routes, tags)])
    for shape in [Shape(word, pattern=pattern)] if pattern else dict.fromkeys(_shapes(rows, word)):
        head = [entry.holes for entry in islice(shape.entries(rows), _SCREENED)]
        tables: list[list[Entry]] = []
        for scheme in filter(partial(_could_be_moves, head), schemes):
            tables = tables or [t.entries for one in sample for t, _ in tables_in(shape.scan(one))]
            plays = []
            for entries in tables:
                plays += plays_in(*(route_in(entry.holes, scheme) for entry in entries))
            trial = Trial(listing, shape, scheme, [*chain(*tables)], plays)
            # Any list of routes is also a list of games of one move, each made of two clicks.
            if plays and (shape.rows == 1 or len(sample) == 1 or trial.read >= _BEYOND_CHANCE):
                yield trial


def _could_be_moves(texts: list[str], scheme: Scheme) -> bool:
    """Whether most of the texts could be moves, and one of the first two could."""
    possible = (could_be_a_move(route_in(text, scheme)) for text in texts)
    early = sum(islice(possible, 2))
    return early > 0 and early + sum(possible) >= len(texts) * 3 // 4


def _sample(listing: Listing, word: re.Pattern[str]) -> list[list[Row]]:
    sample: list[list[Row]] = []
    kinds: Counter[bytes] = Counter()
    size = 0
    for one in islice(listing.lists(), _MAX_LISTS):
        sample.append([])
        for row in one.rows:
            kind = kind_of(row)
            has_room = size < _FIRST_ROWS or (size < _MAX_ROWS and kinds[kind] < _ROWS_OF_A_KIND)
            if has_room and (row.label or word.search(row.text)):
                sample[-1].append(replace(row, form=row.form[:_LONGEST_ROW]))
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
        names = [name for name in cells if not is_a_long_list and word.search(fold(cells[name]))]
        for chosen in _columns(names[:_MAX_COLUMNS]):
            width = len(cells) if int in map(type, chosen) else 0
            by_cells.append(Shape(word, chosen, width=width))
        # A pattern over JSON's arrays and objects would run several lists of moves together.
        for name, text in [*row.cells.items(), (None, row.form)]:
            if name is None or not re.match(r"[\[{]|\S+, ", text):
                place = () if name is None else (name,)
                by_pattern += [Shape(word, place, pattern) for pattern in _patterns(text, word)]
    # Cells with names come first, then whole rows, then cells that are known by their index.
    by_cells.sort(key=lambda shape: shape.width or not shape.cells)
    return by_cells + by_pattern if any(row.cells for row in rows) else by_pattern + by_cells


def _columns(names: list[str | int]) -> Iterator[tuple[str | int, ...]]:
    """Yield each cell as a route, and each choice of cells for a start and a destination."""
    yield from zip(names)
    yield from zip(names, names[2:], names[1:], names[3:], strict=False)  # as in x1, x2, y1, y2
    for size in (1, 2, 3):
        points = [
            sorted(names[at : at + size], key=_q_first) for at in range(len(names) - size + 1)
        ]
        for start, end in permutations(points, 2):
            if {*start}.isdisjoint(end):
                yield *start, *end


def _q_first(name: str | int) -> bool:
    return not re.search(r"(?i)(?<![a-z])q(?![a-z])", str(name))


def _patterns(text: str, word: re.Pattern[str]) -> Iterator[str]:
    """Yield patterns for holes that are joined as any two in this text are, as in `3 -> 16`."""
    one = word.pattern
    gaps = [_loosely(gap) for gap in word.split(text[:LONGEST_LINE], _MAX_COLUMNS)[1:-1]]
    for size in (1, 2, 3):
        for at in range(size - 1, len(gaps) - size + 1):
            within, link = gaps[at - size + 1 : at], gaps[at]
            if within == gaps[at + 1 : at + size]:
                hole = one.join(["", *within, ""])
                route = f"(?P<route>{hole}(?:{link}{hole})+)"
                yield route
                yield f"(?P<route>{hole}(?:{_STEP_OR_HOP}{hole})+)"
                yield f"(?P<destination>{hole}){link}(?P<start>{hole})"
                if not re.search("[a-rt-z>→]", link):
                    # Where only a separator joins holes, a line may hold several moves, and may
                    # start with a move number and a player.
                    pair = rf"(?P<route>{one}(?:\W+?{one}){{0,{2 * size - 1}}})"
                    yield from (rf"^(?:.*?{one}){{{count}}}|{route}(?!.*{one})" for count in (1, 2))
                    yield from (pair, f"^.*?{one}|{pair}")


def _loosely(gap: str) -> str:
    """Return a pattern for this text with any spacing."""
    return r"\s*".join(["", *map(re.escape, gap.split()), ""]) if gap.strip() else r"\s+"
