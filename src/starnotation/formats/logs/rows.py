"""Cut a log into rows: the lines of a text, the records of a CSV table, or a JSON array's items.

A *cell* is a value in a row, under its column's name, its key or its index. A *listing* is one
place where the moves could be: all of a text, or the arrays that a path of keys leads to in JSON.
"""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from itertools import chain, count, islice, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

from starnotation.formats.reading import blocks_of
from starnotation.formats.registry import HEX_ID, LINES_ABOVE_A_HEADER
from starnotation.notation.source import Window
from starnotation.problems.wording import listed, shortened
from starnotation.spelling import fold

Cells = Mapping[str | int, str]
Path = tuple[str, ...]

# Text that has numbers and is no move.
NOISE = re.compile(
    r"""(?x) (?=[-0-9]) (?: (?:-[0-9a-fA-F]{4}){3}-              # the middle of a UUID
    | (?<![0-9]) (?:
        [0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}(?![0-9])          # a date
      | [0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}\b
      | [0-9]{1,2}:[0-9]{2}:[0-9]{2}                             # a time, its fraction and zone
        (?:\.[0-9]+|,[0-9]{3}(?![0-9,]))?(?:[+-][0-9]{2}:?00)? ))"""
)
_LABEL = re.compile(
    r"""(?ix) (?=[gme])(?<![a-z])(?:game|match|episode)(?:[ _-]?(?:id|no|number))?['"]?
    (?: \ ?=\ ?['"]? (?=\w)                # game=final
      | [ _.:\#-]{0,3} (?=[\w-]*[0-9]) )   # Game #12
    ([\w-]*\w)"""
)
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
# A hex id that has a letter. It is matched after every digit has become 0.
_ID = re.compile(rf"(?=[0a-fA-F]{{8}})(?=[-0]{{0,36}}[a-fA-F]){HEX_ID}")
_ZEROS = str.maketrans("123456789", "000000000")
# The names of a cell that labels its row's game, the better first.
_LABEL_KEYS = (
    r"(?i)(?:game|match|episode)[ _-]?(?:id|no|nr|num|number|index|idx|#)?",
    r"(?i)(?:table|room|session)[ _-]?(?:id|no|number)?|gid",
)
_HEADING = re.compile(r"#|[^\W\d][\w .#()/-]{0,40}|")
_GAP = re.compile(r"[\s,\x1a]*(?:(\"(?:[^\"\\]|\\.)*\")\s*:\s*)?")
_MAX_LISTINGS = 500
_CONTAINERS = list, dict


class Unreadable(Exception):
    """The log has no rows to read. The message says why."""


@dataclass(slots=True, eq=False)
class Row:
    """`typed` starts at `offset`, `line` and `column` of the file. Moves are read from `text`.

    They are looked for in `form`, which in a line has zeros for digits and blanks for `NOISE`, so
    that one search serves many lines. A `label` names the row's game, and a row without one belongs
    with the row before it.
    """

    offset: int = 0
    line: int = 1
    column: int = 1
    typed: str = ""
    text: str = ""
    form: str = ""
    label: str = ""
    cells: Cells = field(default_factory=dict)


class Rows(NamedTuple):
    """A text's rows, or an array's. For an array, `around` holds the values beside it."""

    rows: Iterable[Row]
    around: Row | None = None


class Listing(NamedTuple):
    """`lists` reads the rows afresh on each call. `key` is the value of `--key` that selects it."""

    lists: Callable[[], Iterable[Rows]]
    key: str = ""


def streamed_lines(window: Window) -> Iterator[Row]:
    """Yield the lines as typed, holding only one block of whole lines at a time."""
    for block in blocks_of(window):
        yield from _lines(block, block, line=window.line)


def _lines(typed: str, text: str, zeroed: str = "", line: int = 1) -> Iterator[Row]:
    """Yield the lines that are not empty. Without `zeroed`, a line is its own form."""
    end = 0
    for found in re.finditer(".+", text):
        line += found.start() - end
        start, end = found.span()
        form, label = _form_of(zeroed[start:end]) if zeroed else (found[0], slice(0))
        yield Row(start, line, 1, typed[start:end], found[0], form, found[0][label])


@lru_cache(256)
def _form_of(zeroed: str) -> tuple[str, slice]:
    """Return a line's form, and where its label is."""
    form = NOISE.sub(_blank, zeroed)
    label = _LABEL.search(form)
    return form, slice(*label.span(1)) if label else slice(0)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def text_listing(text: str, word: re.Pattern[str]) -> Listing:
    """`word` finds the words of holes, of which a table's header has none."""
    searched = _COLOUR_CODE.sub(_blank, fold(text))
    # Every id becomes the same word, which has a digit, as a label needs, but is no hole.
    zeroed = _ID.sub(lambda found: "a_0".ljust(len(found[0]), "_"), searched.translate(_ZEROS))
    lines_of_text = partial(_lines, text, searched, zeroed)
    header, columns, separator = Row(), [""], ""
    for row, below in pairwise(islice(lines_of_text(), LINES_ABOVE_A_HEADER)):
        sign = max(",;\t|", key=row.text.count)
        names = [name.strip(' "') for name in row.text.split(sign)]
        is_header = all(map(_HEADING.fullmatch, names)) and not word.search(row.text)
        if is_header and sign in below.text and len({*names}) > len({*columns}):
            header, columns, separator = row, names, sign
    # A column with no name of its own is known by its index.
    keys = [name if columns.count(name) == 1 and name else at for at, name in enumerate(columns)]

    def records() -> Iterator[Row]:
        lines = lines_of_text()
        for row in lines:
            if row.line < header.line:
                yield row
            elif row.text != header.text:
                values = map(str.strip, _record(row, lines, separator, len(keys)))
                row.cells = dict(zip(chain(keys, count(len(keys))), values, strict=False))
                row.label = _label_in(row.cells)
                yield row

    return Listing(lambda: [Rows(records() if separator else lines_of_text())])


def _record(row: Row, later: Iterator[Row], separator: str, columns: int) -> list[str]:
    """Return a table's cells from this line. A quoted cell takes the later lines that it needs."""
    if '"' not in row.typed:
        return row.typed.split(separator)

    def lines() -> Iterator[str]:
        yield row.typed
        for one in later:
            if len(one.typed.split(separator)) >= columns:
                raise csv.Error("its open quote would take in the next row")
            yield f" {one.typed}"

    try:
        return next(csv.reader(lines(), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise Unreadable(f"line {row.line} is no row of its table: {error}") from None


def _label_in(cells: Mapping[Any, object]) -> str:
    return str(cells.get(_label_key(*cells), ""))


@lru_cache(256)
def _label_key(*names: str | int) -> str | int:
    fitting = (name for key in _LABEL_KEYS for name in names if re.fullmatch(key, str(name)))
    return next(fitting, "")


def _q_before_r(members: dict[str, Any]) -> dict[str, Any]:
    """Swapping the two would mirror the game, which no replay can detect."""
    return {"q": None} | members if "q" in members else members


_decode = json.JSONDecoder(object_hook=_q_before_r, parse_float=str).raw_decode


class _Value(NamedTuple):
    """A JSON value, with its place in the file.

    On a path, `branch` has the offsets of the items taken, and `beside` the values passed by.
    """

    value: Any
    place: Row
    branch: tuple[int, ...] = ()
    beside: dict[str, Any] = {}  # noqa: RUF012 (never changed)


def _is_list(value: object) -> bool:
    """An object whose keys are numbers or ids counts as a list."""
    if isinstance(value, dict):
        return len(value) > 1 and all(re.search("[0-9]", key) for key in value)
    return isinstance(value, list)


def _members_in(value: Any) -> Iterable[tuple[Any, Any]]:
    return value.items() if isinstance(value, dict) else enumerate(value)


def _cells(container: Any, outer: str = "") -> Cells:
    """Flatten a value to texts, under names such as `from row`. An array stays in one cell."""
    cells: dict[str | int, str] = {}
    for key, value in _members_in(container):
        name = f"{outer} {key}" if outer and outer != "tags" else key
        if isinstance(value, dict):
            cells |= _cells(value, str(name))
        elif isinstance(value, list):
            cells[name] = ", ".join(map(str, value))
        else:
            text = json.dumps(value) if isinstance(value, bool) else str(value)
            cells[name] = "" if value is None else text
    return cells


class JsonLog:
    """One JSON value or a series of them. Raises `ValueError` if the text is neither."""

    def __init__(self, text: str) -> None:
        self._members = cache(partial(members_of, text))
        start = Row(-1, column=0)
        self._root = _Value([member.value for _, member in self._members(start)], start)
        self._at = partial(self._follow, self._root)

    def listings(self, keys: Sequence[str]) -> list[Listing]:
        """Return the listings that these keys could mean, or with no keys, every one."""
        paths = dict.fromkeys(_paths_of_lists(self._root.value, ()))
        found = [Listing(partial(self._lists, path), ".".join(path[1:])) for path in paths]
        given = [("*", *re.findall(r"[^./\[\]]+", key.removeprefix("$"))) for key in keys]
        for key, path in zip(keys, given, strict=True):
            if all(one.value is None for one in self._at(path)):
                there = listed([f'"{shortened(one.key)}"' for one in found[:12] if one.key], "and")
                raise Unreadable(
                    f'it has no key "{shortened(key)}"; keys of lists: {there or "none"}'
                )
        if keys:
            # The keys may also lead to single moves, in each of many objects.
            moves = sorted(chain(*map(self._at, given)), key=attrgetter("place.offset"))
            return [
                Listing(partial(self._joined, given)),
                Listing(lambda: [Rows(map(_row_of, moves))]),
            ]
        if len(found) > _MAX_LISTINGS:
            raise Unreadable(f"it has lists under more than {_MAX_LISTINGS} keys")
        return found

    def _follow(self, outer: _Value, path: Path) -> Iterator[_Value]:
        """A path goes into every item of an array on its way, unless a number picks one."""
        value = outer.value
        if not path:
            yield outer
        if not path or not isinstance(value, _CONTAINERS):
            return
        step, beside = path[0], outer.beside
        is_object = isinstance(value, dict)
        if is_object and step != "*":
            beside = beside | {key: value[key] for key in value if key != step}
            is_a_game = "id" in value or _label_key(*value)
            if is_a_game and len(path) == 1 and step not in value:
                yield outer._replace(value=None, beside=beside)  # such as a walkover
        for key, member in self._members(outer.place):
            branch = outer.branch if key == step else (*outer.branch, member.place.offset)
            named = {"game": key} if is_object and step == "*" else {}
            inner = member._replace(branch=branch, beside=beside | named)
            if step in (key, "*"):
                yield from self._follow(inner, path[1:])
            elif not is_object and not step.isdecimal():
                yield from self._follow(inner, path)

    def _lists(self, path: Path) -> Iterator[Rows]:
        return (self._rows([found]) for found in self._at(path))

    def _joined(self, paths: list[Path]) -> Iterator[Rows]:
        """Join the lists in each item of an array, and any that the items have in common."""
        by_branch = defaultdict(list)
        for order, path in enumerate(paths):
            for found in self._at(path):
                by_branch[found.branch].append((order, found.place.offset, found))
        shared = {branch[:size] for branch in by_branch for size in range(len(branch))}
        for branch in sorted(by_branch.keys() - shared):
            parts = (by_branch[branch[: size + 1]] for size in range(len(branch)))
            yield self._rows([found for *_, found in sorted(chain(*parts))])

    def _rows(self, lists: list[_Value]) -> Rows:
        items = []
        for found in lists:
            if _is_list(found.value):
                items += [member for _, member in self._members(found.place)]
            elif found.value is not None:
                items.append(found)
        values = [found.value for found in lists]
        beside = {key: value for key, value in lists[-1].beside.items() if value not in values}
        text = "\n".join(map(str, beside.values()))
        around = replace(lists[0].place, text=text, cells=_cells(beside))
        return Rows(map(_row_of, items), around)


def _row_of(item: _Value) -> Row:
    value = item.value if isinstance(item.value, _CONTAINERS) else [item.value]
    cells = _cells(value)
    label = _label_in(cells) or _label_in(item.beside)
    return replace(item.place, text=str(value), label=label, cells=cells)


def members_of(text: str, place: Row) -> list[tuple[str, _Value]]:
    """Return what is in the array or object at this place, with its keys or indexes.

    No JSON decoder reports where values are. The file itself is an array at offset -1.
    """
    members: list[tuple[str, _Value]] = []
    is_file = place.offset < 0
    end = place.offset + 1
    while True:
        gap = _GAP.match(text, end)
        assert gap
        start = gap.end()
        if start == len(text) or (text[start] in "]}" and not is_file):
            return members
        value, end = _decode(text, start)
        passed = text[max(place.offset, 0) : start]
        column = place.column + start - place.offset
        if "\n" in passed:
            column = len(passed) - passed.rfind("\n")
        place = Row(start, place.line + passed.count("\n"), column, text[start:end])
        key = json.loads(gap[1]) if gap[1] else str(len(members))
        members.append((key, _Value(value, place)))


def _paths_of_lists(value: Any, path: Path) -> Iterator[Path]:
    is_list = _is_list(value)
    if is_list:
        yield path
    for key, inner in _members_in(value):
        if isinstance(inner, _CONTAINERS):
            yield from _paths_of_lists(inner, (*path, "*" if is_list else str(key)))
