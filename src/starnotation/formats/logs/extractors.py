"""Extractors: the strategies for finding moves in rows of text or JSON."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import pairwise, permutations
from typing import TypeVar, cast

from starnotation.formats.logs.rows import Extractor, Offsets, Path, Shape

WORD = re.compile(r"[^\W\d_]{2,}")
_MAX_COLUMNS = 14
# Columns named q and r are read in that order, as axial coordinates are.
_NAMED_R = re.compile(r"(?i)(?<![a-z])r(?![a-z])")
_NAMED_Q = re.compile(r"(?i)(?<![a-z])q(?![a-z])")
# What may stand between two numbers of one hole, and between two holes of one move.
_LABEL = r'(?:"?[a-z]{1,6}"? ?[=:] ?)?'
_WITHIN = re.compile(rf"(?i) ?[,;/:]? *{_LABEL}")
_BETWEEN = re.compile(
    r"(?i)[)\]}]? *(?:(?P<arrow>-{1,2}>|={1,2}>|→|>{1,2})|(?P<dash>-|x)"
    r'|[,;]? *"?(?P<to>to|dst|dest|end|target)\w*"? *[=:]? *(?:[a-z]+ ?)?)'
    rf" *[(\[{{]?{_LABEL}|(?P<list>[)\]] *[,;]? *[(\[])|(?P<comma>, ?| )"
)

Columns = Callable[[Shape], dict[Hashable, Offsets]]
Chain = tuple[str, list[Offsets]]
Result = TypeVar("Result")


def _cached(shape: Shape, work: Callable[..., Result], *arguments: Hashable) -> Result:
    if (key := (work, *arguments)) not in shape.found:
        shape.found[key] = work(shape, *arguments)
    return cast(Result, shape.found[key])


def chain_extractors(shapes: Counter[Shape], field: Path | None = None) -> Iterator[Extractor]:
    """Yield extractors for holes that are joined by arrows, dashes or words, as in `3 -> 17`.

    There is one for each combination of the numbers per hole, the joiner, a word that the row must
    contain, and which chains of a row to take: all, the first or the last.
    """
    for size in (1, 2, 3):
        joined = {
            shape: {link for link, _ in _cached(shape, _chains, field, size)} for shape in shapes
        }
        links = set().union(*joined.values())
        for wanted in dict.fromkeys(map(frozenset, [*zip(sorted(links)), links - {"comma"}])):
            having = Counter({shape: shapes[shape] for shape in shapes if joined[shape] & wanted})
            has_several = any(len(_cached(shape, _chains, field, size)) > 1 for shape in having)
            for word in ("", *common_words(having)) if having else ():
                for some in [slice(None), slice(1), slice(-1, None)][: 3 if has_several else 1]:
                    yield Extractor(
                        partial(_selected_chains, field, size, wanted, word, some), (size,)
                    )


def _selected_chains(
    field: Path | None, size: int, links: frozenset[str], word: str, some: slice, shape: Shape
) -> list[list[Offsets]]:
    chains = _cached(shape, _chains, field, size) if word in shape.text else []
    return [places for link, places in chains if link in links][some]


def _chains(shape: Shape, field: Path | None, size: int) -> list[Chain]:
    numbers = shape.numbers if field is None else shape.fields.get(field, [])
    gaps = [shape.text[one[1] : other[0]] for one, other in pairwise(numbers)]
    joins = [len(gap) < 24 and _BETWEEN.fullmatch(gap) for gap in gaps]
    links = [join.lastgroup if join else None for join in joins]

    def is_hole(at: int) -> bool:
        return at + size <= len(numbers) and all(map(_WITHIN.fullmatch, gaps[at : at + size - 1]))

    chains = []
    for link in sorted(set(filter(None, links))):
        at = 0
        while at < len(numbers):
            end = at + size
            while is_hole(at) and is_hole(end) and links[end - 1] == link:
                end += size
            if end > at + size:
                chains.append((link, numbers[at:end]))
            at = end if end > at + size else at + 1
    return sorted(chains, key=lambda chain: chain[1][0])


def common_words(shapes: Counter[Shape]) -> list[str]:
    """Return words that many rows have, but not all. They may mark the rows with moves."""
    counts: Counter[str] = Counter()
    for shape, times in shapes.items():
        counts.update(dict.fromkeys(WORD.findall(shape.text), times))
    rows = shapes.total()
    return [word for word, count in counts.most_common() if rows / 4 < count < rows][:6]


def field_extractor(field: Path) -> Extractor:
    """Take a whole route from one cell or one JSON key."""
    return Extractor(lambda shape: filter(None, [numbers_under(shape, field)]))


def numbers_under(shape: Shape, field: Path) -> list[Offsets]:
    fields = (places for path, places in shape.fields.items() if path[: len(field)] == field)
    return [place for places in fields for place in places]


def stream_extractors(numbers: Callable[[Shape], Sequence[Offsets]]) -> Iterator[Extractor]:
    """Yield extractors that read all numbers as one sequence, ignoring where rows end."""

    def pick(skipped: int, shape: Shape) -> Iterator[Sequence[Offsets]]:
        return zip(numbers(shape)[skipped:])

    # A row may start with a round number, which must be skipped.
    for skipped in (0, 1):
        for size in (1, 2, 3):
            yield Extractor(partial(pick, skipped), (size,), is_stream=True)


def column_extractors(
    shapes: Counter[Shape], columns: Columns, takes: Callable[[Shape], bool] = bool
) -> Iterator[Extractor]:
    """Try each choice of start and destination columns, in the rows that `takes` accepts."""

    def pick(chosen: Sequence[Hashable], shape: Shape) -> list[list[Offsets]]:
        row = _cached(shape, columns) if takes(shape) else {}
        places = [row[column] for column in chosen if column in row]
        return [places if len(places) == len(chosen) else []] if places else []

    layouts: Counter[tuple[Hashable, ...]] = Counter()
    for shape, times in shapes.items():
        if takes(shape) and len(row := _cached(shape, columns)) > 1:
            layouts[tuple(row)[:_MAX_COLUMNS]] += times
    for chosen in dict.fromkeys(
        c for layout, _ in layouts.most_common(4) for c in _choices(layout)
    ):
        yield Extractor(partial(pick, chosen), (len(chosen) // 2,))


def _choices(columns: Sequence[Hashable]) -> Iterator[tuple[Hashable, ...]]:
    for size in (1, 2, 3):
        for start, end in permutations(range(len(columns) - size + 1), 2):
            if abs(start - end) >= size:
                yield (*_q_first(columns[start:][:size]), *_q_first(columns[end:][:size]))
    # Also try the column order: start row, end row, start column, end column.
    for first in range(len(columns) - 3):
        yield tuple(columns[first + offset] for offset in (0, 2, 1, 3))


def _q_first(point: Sequence[Hashable]) -> Sequence[Hashable]:
    names = [str(column) for column in point]
    is_swapped = len(names) == 2 and _NAMED_R.search(names[0]) and _NAMED_Q.search(names[1])
    return point[::-1] if is_swapped else point


def by_field(shape: Shape) -> dict[Hashable, Offsets]:
    """Treat each field's first few numbers as columns. Later ones vary with the route's length."""
    return {
        (*path, index): place
        for path, places in shape.fields.items()
        if not any(isinstance(key, int) and key >= 8 for key in path)
        for index, place in enumerate(places[:6])
    }
