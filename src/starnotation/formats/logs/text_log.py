"""Read a text log: moves among other lines, or a table of cells such as CSV."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, islice

from starnotation.formats.logs import extractors
from starnotation.formats.logs.hole_names import Naming
from starnotation.formats.logs.ranking import Candidate, SearchableLog
from starnotation.formats.logs.rows import Extractor, Offsets, Path, Row, Shape, Table, sample_of

_LABEL = re.compile(
    r"(?i)(?<![a-z])(?:game|match|episode)(?:[ _-]?(?:id|no|number))?['\"]?"
    r"(?: ?= ?['\"]?(\w[\w-]*)|[ _.:#-]{0,3}?([\w-]*[0-9_]\w*))"
)
_TAG = re.compile(r'\s*\[ *([^\W\d]\w*) +"(.*)" *\]\s*')
_HEADING = re.compile(r'"?(?:#|[^\W\d][\w .#()/-]{0,40})?"?')
_FILLED_LINE = re.compile(r"\s*(?:sep=.\n)?(.{0,4000})\n?")
# A title above the header: a remark, or one cell with too few numbers to be a move.
_TITLE = re.compile(r'#[^,;\t|].*|[^,;\t|\d\[]*\d*[^,;\t|\d]*[,;\t|" ]*')
_MAX_TITLE_LINES = 5
_RESULTS = ("0-0", "0/0-0/0")


class _Line(Shape):
    def __init__(self, text: str, log: "TextLog") -> None:
        super().__init__(text)
        self._log = log

    @cached_property
    def numbers(self) -> list[Offsets]:  # type: ignore[override]
        self.text = self._log.naming.without_noise(self.text)
        return [found.span() for found in self._log.naming.in_shapes.finditer(self.text)]

    @cached_property
    def _cells(self) -> dict[str, Offsets]:
        found = self._log.cell.finditer(self.text, 0, 20_000)
        names = self._log.columns or map(str, range(60))
        return {name: cell.span(1) for name, cell in zip(names, found, strict=False)}

    @cached_property
    def fields(self) -> dict[Path, list[Offsets]]:  # type: ignore[override]
        """The numbers of each cell, so that an empty cell or a name with digits shifts nothing."""
        numbers, cells = self.numbers[:200], self._cells.items()
        return {(name,): [n for n in numbers if a <= n[0] < b] for name, (a, b) in cells}

    @cached_property
    def named(self) -> dict[str, Offsets]:  # type: ignore[override]
        if self._log.columns:
            return self._cells
        tag = _TAG.fullmatch(self.text)
        return {tag[1]: tag.span(2)} if tag else {}

    @cached_property
    def label(self) -> Offsets | None:
        if self._log.columns:
            return super().label
        found = _LABEL.search(self.text, 0, 2_000)
        return found.span(found.lastindex or 0) if found else None

    def shortened(self, size: int) -> Shape:
        return self if len(self.text) <= size else _Line(self.text[:size], self._log)


class _Lines(dict[str, Shape]):
    def __init__(self, log: "TextLog") -> None:
        self._log = log

    def __missing__(self, text: str) -> Shape:
        shape = self[text] = _Line(text, self._log)
        return shape


class TextLog(SearchableLog):
    """A log with a row for each line. `columns` holds the header's names, if it is a table."""

    advice = "--match REGEX picks the moves out, and --coordinates or --holes says what holes are"

    def __init__(self, text: str, naming: Naming) -> None:
        super().__init__(text, naming)
        sign, self.columns, first = _heading(text)
        is_table = bool(self.columns)
        signs = re.escape(sign) if is_table else r",;\t|"
        self.cell = re.compile(rf'((?: *"[^"]*(?:""[^"]*)*")?[^{signs}]*)(?:[{signs}]|\Z)')
        masked = naming.masked(text)[first:]
        # In a table, a quoted cell may run over several lines.
        quoted = rf'(?<![^{signs}\n])"[^"]{{0,20000}}(?:""[^"]{{0,20000}})*"(?![^{signs}\n])'
        if is_table and '"' in masked:
            masked = re.sub(quoted, lambda cell: cell[0].replace("\n", " "), masked)
        lines = masked.split("\n")
        starts = accumulate([len(line) + 1 for line in lines], initial=first)
        self._rows: list[Row] = [*zip(starts, map(_Lines(self).__getitem__, lines), strict=False)]

    def value(self, word: str) -> object:
        word = word.strip()
        is_quoted = len(word) > 1 and word[0] == word[-1] == '"'
        return word[1:-1].replace('""', '"') if is_quoted else word

    def candidates(self, outside: range = range(0)) -> Iterator[Candidate]:
        rows = self._rows
        if outside:
            rows = [
                r for r in rows if r[0] >= outside.stop or r[0] + len(r[1].text) <= outside.start
            ]
        tables = [Table(sample_of(rows))]
        shapes = Counter(shape for _, shape in tables[0].rows if shape.numbers)
        return self.candidates_for(_extractors(shapes, self.columns), tables)

    def full_tables(
        self, chosen: Candidate, is_a_game: Callable[[Table], bool]
    ) -> tuple[Extractor, list[Table]]:
        shapes = {shape for _, shape in self._rows}
        return _with_damaged_lines(chosen.extractor, shapes, bool(self.columns)), [
            Table(self._rows)
        ]


def _heading(text: str) -> tuple[str, list[str], int]:
    """Return a table's separator, column names and first row's offset; no names if no table."""
    found, most = ("", list[str](), 0), 0
    for line in islice(_FILLED_LINE.finditer(text, 0, 40_000), _MAX_TITLE_LINES + 1):
        sign = max(",;\t|", key=line[1].count)
        names = [name.strip() for name in line[1].split(sign)]
        filled = sum(bool(name.strip('"')) for name in names)
        next_line = text[line.end() : line.end() + 4000].partition("\n")[0]
        if (
            len(names) > 1
            and filled > most
            and sign in next_line
            and all(map(_HEADING.fullmatch, names))
        ):
            found = sign, _distinct([name.strip('"') for name in names]), line.end()
        if not _TITLE.fullmatch(line[1]):
            break
        # After a title line, a header needs at least three names to be recognised.
        most = 2
    return found


def _distinct(names: list[str]) -> list[str]:
    return [
        f"{name} {at}" if not name or name in names[:at] else name for at, name in enumerate(names)
    ]


def _extractors(shapes: Counter[Shape], columns: Sequence[str]) -> Iterator[Extractor]:
    yield from (extractors.field_extractor((name,)) for name in columns[:24])
    yield from extractors.chain_extractors(shapes)
    yield from extractors.stream_extractors(lambda shape: shape.numbers)
    for takes in _kinds_of_line(shapes):
        for skipped in range(3):  # a move number and a player may come before a whole route
            yield Extractor(partial(_whole_line, takes, skipped))
        yield from extractors.column_extractors(shapes, _from_the_left, takes)
        yield from extractors.column_extractors(shapes, _from_the_right, takes)
    yield from extractors.column_extractors(shapes, extractors.by_field)


def _kinds_of_line(shapes: Counter[Shape]) -> list[Callable[[Shape], bool]]:
    """Return row filters: one for all lines, and one for each common kind of line."""
    counts = Counter(len(shape.numbers) for shape in shapes.elements())
    kinds: list[Callable[[Shape], bool]] = [
        bool,
        *(partial(_has_numbers, count) for count, _ in counts.most_common(3)),
        *(partial(_has_word, word) for word in extractors.common_words(shapes)),
        lambda shape: len(shape.numbers) > 1 and not extractors.WORD.search(shape.text),
    ]
    return [*{tuple(map(takes, shapes)): takes for takes in reversed(kinds)}.values()][::-1]


def _has_numbers(count: int, shape: Shape) -> bool:
    return len(shape.numbers) == count


def _has_word(word: str, shape: Shape) -> bool:
    return word in shape.text


def _whole_line(takes: Callable[[Shape], bool], skipped: int, shape: Shape) -> list[list[Offsets]]:
    return [shape.numbers[skipped:] or shape.numbers] if shape.numbers and takes(shape) else []


def _from_the_left(shape: Shape) -> dict[Hashable, Offsets]:
    return dict(enumerate(shape.numbers[:20]))


def _from_the_right(shape: Shape) -> dict[Hashable, Offsets]:
    return dict(enumerate(shape.numbers[-8:], -len(shape.numbers[-8:])))


def _with_damaged_lines(extractor: Extractor, shapes: set[Shape], is_table: bool) -> Extractor:
    """Extend the extractor to lines that start like a move's line but hold no whole move.

    They are then reported instead of skipped.
    """
    if extractor.is_stream:
        return extractor
    firsts = ((shape, moves[0]) for shape in shapes if (moves := extractor[shape]))
    openings = {
        _normalised(shape.text[:start]) + "0" for shape, (places, start, _) in firsts if places
    }
    bare, worded = tuple(openings), tuple(filter(extractors.WORD.search, openings))

    def pick(shape: Shape) -> list[Sequence[Offsets]]:
        if extractor[shape] or not shape.numbers or shape.text.strip() in _RESULTS:
            return [places for places, _, _ in extractor[shape]]
        outline = _normalised(shape.text)
        if outline.startswith(worded):
            return [[(0, len(shape.text))]]
        # A line prefix without words is weak evidence, so it counts only after the first move.
        is_bare = is_table or not extractors.WORD.search(outline.replace("to", ""))
        return [[]] if is_bare and outline.startswith(bare) else []

    return Extractor(pick, extractor.sizes)


def _normalised(text: str) -> str:
    return re.sub(r"-?[0-9]+(?:\.[0-9]+)?", "0", text[:400]).replace(" ", "")
