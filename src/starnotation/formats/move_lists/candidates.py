"""What might be a list of moves, and the ways to pick one out of rows of numbers."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import NamedTuple

_MOST_COLUMNS = 14
# In order of axial's q before r, wherever the columns are named so.
_NAMED_R = re.compile(r"(?i)(?<![a-z])r(?![a-z])")
_NAMED_Q = re.compile(r"(?i)(?<![a-z])q(?![a-z])")


class Number(NamedTuple):
    """A number and where it stands. `value` is None if it is not a small whole one."""

    value: int | None
    start: int
    end: int


class Item(NamedTuple):
    """The numbers of one move; none, if something stands here that should be a move."""

    numbers: tuple[int | None, ...]
    start: int
    end: int

    @classmethod
    def of(cls, numbers: Sequence[Number]) -> "Item":
        start, end = min(n.start for n in numbers), max(n.end for n in numbers)
        return cls(tuple(number.value for number in numbers), start, end)


class Candidate(NamedTuple):
    """`lists()` gives the items of each game, lazily, since most candidates fail at once."""

    lists: Callable[[], Iterable[Iterable[Item]]]
    sizes: tuple[int, ...] = (1, 2, 3)


Row = dict[Hashable, Number]


def whole_number(text: str) -> int | None:
    found = re.fullmatch(r"([+-]?[0-9]{1,6})(?:\.0+)?", text.strip())
    return int(found[1]) if found else None


def column_candidates(tables: Sequence[Sequence[Row]]) -> Iterator[Candidate]:
    """Each choice of columns that could be start and destination. A table is one game's rows."""
    shapes = Counter(tuple(row)[:_MOST_COLUMNS] for row in tables[0][:200] if len(row) > 1)
    choices = dict.fromkeys(c for shape, _ in shapes.most_common(4) for c in _choices(shape))
    for columns in choices:
        yield Candidate(partial(_lists, tables, columns), (len(columns) // 2,))


def _choices(columns: Sequence[Hashable]) -> Iterator[tuple[Hashable, ...]]:
    for size in (1, 2, 3):
        for start, end in permutations(range(len(columns) - size + 1), 2):
            if abs(start - end) >= size:
                yield (*_q_first(columns[start:][:size]), *_q_first(columns[end:][:size]))
    for first in range(len(columns) - 3):  # both rows, then both columns
        yield tuple(columns[first + offset] for offset in (0, 2, 1, 3))


def _q_first(point: Sequence[Hashable]) -> Sequence[Hashable]:
    names = [str(column) for column in point]
    is_swapped = len(names) == 2 and _NAMED_R.search(names[0]) and _NAMED_Q.search(names[1])
    return point[::-1] if is_swapped else point


def _lists(
    tables: Sequence[Sequence[Row]], columns: Sequence[Hashable]
) -> Iterator[Iterator[Item]]:
    return (_items(rows, columns) for rows in tables)


def _items(rows: Sequence[Row], columns: Sequence[Hashable]) -> Iterator[Item]:
    has_begun = False
    for row in rows:
        numbers = [row[column] for column in columns if column in row]
        if len(numbers) == len(columns):
            has_begun = True
            yield Item.of(numbers)
        elif numbers and has_begun:
            yield Item.of(numbers)._replace(numbers=())


def flat_candidates(lists: Sequence[Sequence[Number]]) -> Iterator[Candidate]:
    """Numbers in one run: a start, its destination, the next start, and so on."""

    def chunked(size: int) -> Iterator[Iterator[Item]]:
        for run in lists:
            yield (Item.of(run[at : at + 2 * size]) for at in range(0, len(run), 2 * size))

    return (Candidate(partial(chunked, size), (size,)) for size in (1, 2, 3))
