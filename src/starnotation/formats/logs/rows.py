"""The data model of a log: rows, tables, and the extractors that find moves in rows.

A row is a line, or an element of a JSON array. Rows that differ only in their numbers share a
shape, so an extractor locates the moves once for each shape and not once for each row.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, dropwhile
from typing import NamedTuple

from starnotation.formats.logs.hole_names import Naming

# The start and end offsets, in the text or in a row.
Offsets = tuple[int, int]
# The keys and indexes that lead to a value.
Path = tuple[str | int, ...]

MAX_UNSAMPLED_SIZE = 100_000
_MAX_SAMPLED, _MAX_OF_A_KIND, _LONGEST_SAMPLED = 48_000, 300, 4_000
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_GAME_KEY = re.compile(r"(?i)(?:game|match|episode)[ _-]?(?:id|no|nr|num|number|index|idx|#)?")
_LIKELY_GAME_KEY = re.compile(r"(?i)(?:table|room|session)[ _-]?(?:id|no|number)?|gid")


class Shape:
    """The layout of a row, with its numbers masked.

    `numbers` holds the offsets of its numbers, `fields` groups them by cell or JSON path, and
    `named` holds the offsets of each named value. `found` is a cache for the extractors.
    """

    numbers: list[Offsets]
    fields: dict[Path, list[Offsets]]
    named: dict[str, Offsets]

    def __init__(self, text: str) -> None:
        self.text = text
        self.found: dict[Hashable, object] = {}

    @cached_property
    def label(self) -> Offsets | None:
        """The offsets of the row's game id, if it has one."""
        named, keys = self.named.items(), (_GAME_KEY, _LIKELY_GAME_KEY)
        return next((at for key in keys for name, at in named if key.fullmatch(name)), None)

    @cached_property
    def kind(self) -> Hashable:
        """A key that is equal for lines with the same words, or rows with similar labels."""
        if self.named and self.label:
            label = self.text[slice(*self.label)].strip('" ')
            return label and ("word" if label.isalpha() else "number")
        return letters_of(self.text)

    def shortened(self, size: int) -> "Shape":
        return self


# A row's offset in the text, and its shape.
Row = tuple[int, Shape]


@dataclass
class Table:
    """The rows of one or more games, and the metadata found outside those rows."""

    rows: list[Row]
    facts: dict[str, object] = field(default_factory=dict)


class LoggedMove(NamedTuple):
    """One move's numbers and its location. `numbers` is empty if the move is incomplete."""

    numbers: tuple[int | None, ...]
    start: int
    end: int
    row: int


Pick = Callable[[Shape], Iterable[Sequence[Offsets]]]


class Extractor(dict[Shape, list[tuple[Sequence[Offsets], int, int]]]):
    """Maps each shape to its moves: the offsets of a move's numbers, and its start and end.

    `sizes` lists how many numbers may make a hole. If `is_stream`, numbers continue across rows: a
    start, its destination, the next start, and so on.
    """

    def __init__(
        self, pick: Pick, sizes: tuple[int, ...] = (1, 2, 3), is_stream: bool = False
    ) -> None:
        self.pick, self.sizes, self.is_stream = pick, sizes, is_stream

    def __missing__(self, shape: Shape) -> list[tuple[Sequence[Offsets], int, int]]:
        whole = [(0, len(shape.text))]
        picked = self.pick(shape)
        moves = self[shape] = [(p, min(p or whole)[0], max(p or whole)[1]) for p in picked]
        return moves


class Log:
    """A file's text. Subclasses split it into rows."""

    advice = ""

    def __init__(self, text: str, naming: Naming) -> None:
        self.text, self.naming = text, naming

    def items(self, extractor: Extractor, table: Table) -> Iterator[LoggedMove]:
        """Yield the moves, skipping piece placements and incomplete rows before the first."""
        items = self._picked(extractor, table.rows)
        return dropwhile(
            is_placement, _in_pairs(items, extractor.sizes[0]) if extractor.is_stream else items
        )

    def _picked(self, extractor: Extractor, rows: Sequence[Row]) -> Iterator[LoggedMove]:
        text, values = self.text, self.naming.values
        for index, (at, shape) in enumerate(rows):
            for places, start, end in extractor[shape]:
                numbers = tuple([values[text[at + first : at + last]] for first, last in places])
                yield LoggedMove(numbers, at + start, at + end, index)

    def value(self, word: str) -> object:
        """Decode the text of a named value."""
        return word

    def split_by_label(self, tables: Sequence[Table]) -> list[Table]:
        """Make a table for each game label. An unlabelled row goes with the row before it."""
        return [*chain.from_iterable(map(self._split_table, tables))]

    def _split_table(self, table: Table) -> list[Table]:
        games: dict[str, list[Row]] = defaultdict(list)
        rows = games[""]
        for row in table.rows:
            if label := row[1].label:
                rows = games[self.text[row[0] + label[0] : row[0] + label[1]].strip('" ')]
            rows.append(row)
        return [Table(rows, table.facts) for rows in games.values() if rows] or [table]


def letters_of(text: str) -> str:
    return _NOT_LETTERS.sub("", text[:200])


def is_placement(item: LoggedMove) -> bool:
    numbers, half = item.numbers, len(item.numbers) // 2
    return numbers[:half] == numbers[half:] and None not in numbers


def _in_pairs(singles: Iterator[LoggedMove], size: int) -> Iterator[LoggedMove]:
    held: list[LoggedMove] = []
    for single in chain(singles, [None]):
        held += [single] if single else []
        if len(held) == 2 * size or (held and not single):
            numbers = tuple([one.numbers[0] for one in held])
            yield LoggedMove(numbers, held[0].start, held[-1].end, held[0].row)
            held = []


def sample_of(rows: list[Row]) -> list[Row]:
    """Return the first rows of each kind. Trying every extractor on all would take minutes."""
    if not rows or (
        len(rows) < 5_000 and sum(len(row[1].text) for row in rows) <= MAX_UNSAMPLED_SIZE
    ):
        return rows
    kinds: dict[str, list[int]] = defaultdict(list)
    by_shape: dict[Shape, list[int]] = {}
    for index, (_, shape) in enumerate(rows):
        if (alike := by_shape.get(shape)) is None:
            alike = by_shape[shape] = kinds[letters_of(shape.text)]
        alike.append(index)
    common = sorted(kinds.values(), key=len, reverse=True)[:_MAX_OF_A_KIND]
    # Always take the first rows, in case every row is of a different kind.
    chosen, room = {*range(min(len(rows), 40))}, _MAX_SAMPLED
    # Take the kinds round-robin, so that one kind of long row leaves room for the others.
    for turn in range(_MAX_OF_A_KIND):
        for index in (alike[turn] for alike in common if turn < len(alike)):
            size = min(len(rows[index][1].text), _LONGEST_SAMPLED)
            if size <= room and size * turn < 2 * _LONGEST_SAMPLED:
                chosen.add(index)
                room -= size
    return [(rows[at][0], rows[at][1].shortened(_LONGEST_SAMPLED)) for at in sorted(chosen)]
