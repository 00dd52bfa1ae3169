"""A log as rows, and the ways to pick moves out of them.

A row is a line, or an element of a JSON array. Rows that differ only in their numbers have one
shape, so a way works out where the moves stand once for each shape, and not once for each row.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, dropwhile
from typing import NamedTuple

from starnotation.formats.logs.hole_names import Naming

# From where to where, in the text or in a row.
Place = tuple[int, int]
# The keys and indexes that lead to a value.
Path = tuple[str | int, ...]

MOST_TRIED_WHOLE = 100_000
_MOST_SAMPLED, _MOST_OF_A_KIND, _LONGEST_SAMPLED = 48_000, 300, 4_000
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_GAME_KEY = re.compile(r"(?i)(?:game|match|episode)[ _-]?(?:id|no|nr|num|number|index|idx|#)?")
_LIKELY_GAME_KEY = re.compile(r"(?i)(?:table|room|session)[ _-]?(?:id|no|number)?|gid")


class Shape:
    """`numbers` are the places of its numbers, `fields` the same by cell or by JSON path, and
    `named` the place of each value that has a name. `found` is for ways to keep their work in."""

    numbers: list[Place]
    fields: dict[Path, list[Place]]
    named: dict[str, Place]

    def __init__(self, text: str) -> None:
        self.text = text
        self.found: dict[Hashable, object] = {}

    @cached_property
    def label(self) -> Place | None:
        """Where the row says which game it belongs to."""
        named, keys = self.named.items(), (_GAME_KEY, _LIKELY_GAME_KEY)
        return next((at for key in keys for name, at in named if key.fullmatch(name)), None)

    @cached_property
    def kind(self) -> Hashable:
        """Alike for lines with the same words, and for named rows whose labels are alike."""
        if self.named and self.label:
            label = self.text[slice(*self.label)].strip('" ')
            return label and ("word" if label.isalpha() else "number")
        return words_of(self.text)

    def shortened(self, size: int) -> "Shape":
        return self


# Where it starts in the text, and its shape.
Row = tuple[int, Shape]


@dataclass
class Table:
    """The rows of one or more games, and the facts that stand outside them."""

    rows: list[Row]
    facts: dict[str, object] = field(default_factory=dict)


class Item(NamedTuple):
    """The numbers of one move, and its place; no numbers, if a row has only a part of them."""

    numbers: tuple[int | None, ...]
    start: int
    end: int
    row: int


Pick = Callable[[Shape], Iterable[Sequence[Place]]]


class Way(dict[Shape, list[tuple[Sequence[Place], int, int]]]):
    """For each shape, the places of each move's numbers, and the move's own start and end.

    `sizes` are how many numbers may make a hole. In a `run`, the numbers go on from row to row:
    a start, its destination, the next start, and so on.
    """

    def __init__(self, pick: Pick, sizes: tuple[int, ...] = (1, 2, 3), run: bool = False) -> None:
        self.pick, self.sizes, self.run = pick, sizes, run

    def __missing__(self, shape: Shape) -> list[tuple[Sequence[Place], int, int]]:
        whole = [(0, len(shape.text))]
        picked = self.pick(shape)
        moves = self[shape] = [(p, min(p or whole)[0], max(p or whole)[1]) for p in picked]
        return moves


class Log:
    """A file's text. A subclass says how it falls into rows."""

    advice = ""

    def __init__(self, text: str, naming: Naming) -> None:
        self.text, self.naming = text, naming

    def items(self, way: Way, table: Table) -> Iterator[Item]:
        """From the first move on: before it, pieces may be put on the board, or a row be cut."""
        items = self._picked(way, table.rows)
        return dropwhile(goes_nowhere, _in_pairs(items, way.sizes[0]) if way.run else items)

    def _picked(self, way: Way, rows: Sequence[Row]) -> Iterator[Item]:
        text, values = self.text, self.naming.values
        for index, (at, shape) in enumerate(rows):
            for places, start, end in way[shape]:
                numbers = tuple([values[text[at + first : at + last]] for first, last in places])
                yield Item(numbers, at + start, at + end, index)

    def value(self, word: str) -> object:
        """What stands at a named place."""
        return word

    def parted(self, tables: Sequence[Table]) -> list[Table]:
        """A table for each label. A row without one goes with the row before."""
        return [*chain.from_iterable(map(self._parted, tables))]

    def _parted(self, table: Table) -> list[Table]:
        games: dict[str, list[Row]] = defaultdict(list)
        rows = games[""]
        for row in table.rows:
            if label := row[1].label:
                rows = games[self.text[row[0] + label[0] : row[0] + label[1]].strip('" ')]
            rows.append(row)
        return [Table(rows, table.facts) for rows in games.values() if rows] or [table]


def words_of(text: str) -> str:
    return _NOT_LETTERS.sub("", text[:200])


def goes_nowhere(item: Item) -> bool:
    numbers, half = item.numbers, len(item.numbers) // 2
    return numbers[:half] == numbers[half:] and None not in numbers


def _in_pairs(singles: Iterator[Item], size: int) -> Iterator[Item]:
    held: list[Item] = []
    for single in chain(singles, [None]):
        held += [single] if single else []
        if len(held) == 2 * size or (held and not single):
            numbers = tuple([one.numbers[0] for one in held])
            yield Item(numbers, held[0].start, held[-1].end, held[0].row)
            held = []


def sample_of(rows: list[Row]) -> list[Row]:
    """The first rows of each kind, by their words: trying every way on all would take minutes."""
    if not rows or (
        len(rows) < 5_000 and sum(len(row[1].text) for row in rows) <= MOST_TRIED_WHOLE
    ):
        return rows
    kinds: dict[str, list[int]] = defaultdict(list)
    by_shape: dict[Shape, list[int]] = {}
    for index, (_, shape) in enumerate(rows):
        if (alike := by_shape.get(shape)) is None:
            alike = by_shape[shape] = kinds[words_of(shape.text)]
        alike.append(index)
    common = sorted(kinds.values(), key=len, reverse=True)[:_MOST_OF_A_KIND]
    # The very first rows, in case no two are of a kind.
    chosen, room = {*range(min(len(rows), 40))}, _MOST_SAMPLED
    # By turns, so that one kind of long row leaves room for the others.
    for turn in range(_MOST_OF_A_KIND):
        for index in (alike[turn] for alike in common if turn < len(alike)):
            size = min(len(rows[index][1].text), _LONGEST_SAMPLED)
            if size <= room and size * turn < 2 * _LONGEST_SAMPLED:
                chosen.add(index)
                room -= size
    return [(rows[at][0], rows[at][1].shortened(_LONGEST_SAMPLED)) for at in sorted(chosen)]
