"""Read JSON of any structure. Each array is a table, and so is a series of top-level values."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import islice
from typing import NamedTuple

from starnotation.formats.logs import extractors
from starnotation.formats.logs.hole_names import Naming
from starnotation.formats.logs.json_scanner import Member, members, value_of
from starnotation.formats.logs.ranking import Candidate, SearchableLog
from starnotation.formats.logs.rows import Extractor, Offsets, Path, Row, Shape, Table, sample_of

_MAX_DEPTH, _MAX_PATHS, _MAX_FIELDS = 8, 40, 24
_MAX_LOOKED_AT, _MAX_SAMPLED_ROWS, _MAX_SAMPLED_VALUES = 30, 20_000, 5_000
# A longer array in a row is taken to be a dump of the board, not a route.
_LONGEST_ROUTE = 60
_NAMES_A_GAME = re.compile(r"(?i)id|(?:game|match|round)[ _-]?(?:id|no|number)?")
_LONGEST_FACT, _MAX_IN_A_FACT = 1_000, 6


class _Element(Shape):
    def __init__(self, text: str, start: int, log: "JsonLog") -> None:
        super().__init__(text)
        self._start, self._log = start, log

    @cached_property
    def _leaves(self) -> dict[Path, Offsets]:
        start, text = self._start, self._log.text
        leaves = _leaves(text, (start, start + len(self.text)), ())
        return {path: (first - start, last - start) for path, (first, last) in leaves}

    @cached_property
    def fields(self) -> dict[Path, list[Offsets]]:  # type: ignore[override]
        find = partial(self._log.naming.in_shapes.finditer, self.text)
        return {path: [one.span() for one in find(*place)] for path, place in self._leaves.items()}

    @cached_property
    def numbers(self) -> list[Offsets]:  # type: ignore[override]
        return sorted(extractors.numbers_under(self, ()))

    @cached_property
    def named(self) -> dict[str, Offsets]:  # type: ignore[override]
        leaves = (
            (path, at) for path, at in self._leaves.items() if path and isinstance(path[0], str)
        )
        return {_fact_name(path): place for path, place in leaves}


def _leaves(text: str, place: Offsets, path: Path) -> Iterator[tuple[Path, Offsets]]:
    if text[place[0]] not in "[{":
        yield path, place
    elif len(path) < 4 and place[1] - place[0] < 200_000:
        inner = dict(islice(members(text, place[0]), _LONGEST_ROUTE + 1))
        # Put q before r. Swapping them mirrors the game, which a replay cannot detect.
        inner = {"q": inner["q"], "r": inner["r"], **inner} if {"q", "r"} <= {*inner} else inner
        for key, at in inner.items() if len(inner) <= _LONGEST_ROUTE else ():
            yield from _leaves(text, at, (*path, key))


def _fact_name(path: Path) -> str:
    keys = path[1:] if path[0] == "tags" and len(path) > 1 else path
    return " ".join(key if isinstance(key, str) else str(key + 1) for key in keys)


class JsonValue(NamedTuple):
    """A value's path and offsets, and the objects around it. The root's `place` is None."""

    path: Path
    place: Offsets | None
    parents: tuple[Offsets, ...] = ()

    @property
    def kind(self) -> Path:
        """The path without its indexes, which is equal for the same field of sibling objects."""
        return tuple(re.sub("[0-9]+", "", key) if isinstance(key, str) else 0 for key in self.path)


class JsonLog(SearchableLog):
    advice = "--key PATH names the list of moves, and --coordinates or --holes says what holes are"

    def __init__(self, text: str, naming: Naming, values: list[Offsets]) -> None:
        super().__init__(text, naming)
        self._values = values
        self._masked = naming.masked(text.replace("\\u2192", "    ->").replace("\\u003e", ">     "))
        self._shapes: dict[str, Shape] = {}
        self._facts_in = cache(self._own_facts)
        self._unusable: dict[Offsets, str] = {}

    def value(self, word: str) -> object:
        try:
            return value_of(word)
        except ValueError:  # an id that took in the sign or the point of a number
            return word

    def children(self, found: JsonValue, most: int | None = None) -> tuple[list[JsonValue], bool]:
        """Return the values in an array or object, and whether they form a list."""
        if found.place and self.text[found.place[0]] not in "[{":
            return [], False
        pairs: Iterable[Member] = (
            members(self.text, found.place[0]) if found.place else enumerate(self._values)
        )
        inner = [*islice(pairs, most)]
        is_list = not found.place or self.text[found.place[0]] == "["
        if not is_list and len(inner) > 1 and all(str(key).isdecimal() for key, _ in inner):
            inner, is_list = [(at, place) for at, (_, place) in enumerate(inner)], True
        parents = found.parents if is_list or not found.place else (*found.parents, found.place)
        return [JsonValue((*found.path, key), place, parents) for key, place in inner], is_list

    def rows(self, values: Iterable[JsonValue]) -> list[Row]:
        rows, shapes, masked = [], self._shapes, self._masked
        for start, end in (value.place for value in values if value.place):
            if (shape := shapes.get(text := masked[start:end])) is None:
                shape = shapes[text] = _Element(text, start, self)
            rows.append((start, shape))
        return rows

    def candidates(self, outside: range = range(0)) -> Iterator[Candidate]:
        arrays: dict[Path, list[list[JsonValue]]] = defaultdict(list)
        waiting, seen = [JsonValue((), None)], Counter[Path]()
        for found in islice(waiting, _MAX_SAMPLED_VALUES):
            inner, is_list = self.children(found, _MAX_SAMPLED_ROWS)
            if is_list and inner:
                arrays[found.kind].append(inner)
                inner = [*{*inner[:_MAX_LOOKED_AT], *sorted(inner, key=_size)[-_MAX_LOOKED_AT:]}]
                inner.sort(key=_size, reverse=True)
            for value in inner if len(found.path) < _MAX_DEPTH else ():
                if _size(value) > 6 and self._is_container(value):
                    seen[kind := value.kind] += 1
                    waiting += [value] if seen[kind] <= 2 * _MAX_LOOKED_AT else []
        longest = sorted(arrays.items(), key=lambda entry: -max(map(len, entry[1])))
        for kind, lists in longest[:_MAX_PATHS]:
            tables = [Table(sample_of(self.rows(inner))) for inner in lists[:_MAX_LOOKED_AT]]
            yield from self.in_tables(tables, kind)

    def _is_container(self, value: JsonValue) -> bool:
        return value.place is not None and self.text[value.place[0]] in "[{"

    def in_tables(self, tables: list[Table], where: Path) -> Iterator[Candidate]:
        longest = max(tables, key=lambda table: len(table.rows))
        return self.candidates_for(
            _extractors(Counter(shape for _, shape in longest.rows[:60])), tables, where
        )

    def full_tables(
        self, chosen: Candidate, is_a_game: Callable[[Table], bool]
    ) -> tuple[Extractor, list[Table]]:
        """Return every array at the chosen path, and any other that reads as a game."""
        games: list[tuple[JsonValue, Table]] = []
        others: list[tuple[JsonValue, Table]] = []
        parents: list[tuple[JsonValue, list[JsonValue]]] = []
        waiting = [JsonValue((), None)]
        while waiting:
            inner, is_list = self.children(found := waiting.pop())
            if not is_list and found.kind == chosen.where[:-1]:
                parents.append((found, inner))
            if is_list and found.kind == chosen.where:
                games.append((found, Table(self.rows(inner))))
            elif (
                is_list
                and not _leads_to(found, chosen.where)
                and is_a_game(Table(self.rows(inner[:60])))
            ):
                others.append((found, Table(self.rows(inner))))
            elif len(found.path) < _MAX_DEPTH:
                waiting += filter(self._is_container, reversed(inner))
        if others:
            games += self._without_copies(others, [table for _, table in games], chosen.extractor)
        games += _games_without_moves(
            parents, [found for found, _ in (*games, *others)], chosen.where
        )
        games.sort(key=lambda game: game[0].place or (0, 0))
        return chosen.extractor, self.with_facts([([found], table) for found, table in games])

    def _without_copies(
        self, others: list[tuple[JsonValue, Table]], games: list[Table], extractor: Extractor
    ) -> Iterator[tuple[JsonValue, Table]]:
        """Skip lists that repeat a game or only its opening."""

        def ends(table: Table) -> str:
            return "".join(f"{i.numbers[:1]}{i.numbers[-1:]}" for i in self.items(extractor, table))

        known = [*map(ends, games)]
        for found, table in others:
            if not any(map(str.startswith, known, [ends(table)] * len(known))):
                yield found, table

    def with_facts(self, games: Sequence[tuple[Sequence[JsonValue], Table]]) -> list[Table]:
        """Give each table the metadata of the objects that contain its arrays."""
        ancestors = {at for found, _ in games for one in found for at in (one.place, *one.parents)}
        keys = [[key for key in found[0].path if isinstance(key, str)] for found, _ in games]
        identifying = next(
            (n for n, at in enumerate(zip(*keys, strict=False)) if len({*at}) > 1), None
        )
        for (found, table), names in zip(games, keys, strict=True):
            table.facts = {} if identifying is None else {"game": names[identifying]}
            for parent in dict.fromkeys(parent for one in found for parent in one.parents):
                for place, facts in self._facts_in(parent).items():
                    table.facts |= {} if place in ancestors else facts
        used = {step for found, _ in games for one in found for step in one.path}
        unusable = self._unusable.items()
        self.left_out |= {
            key: None for at, key in unusable if at not in ancestors and key not in used
        }
        return [table for _, table in games]

    def _own_facts(self, parent: Offsets) -> dict[Offsets, dict[str, object]]:
        facts = {}
        for key, (start, end) in members(self.text, parent[0]):
            is_short = end - start <= _LONGEST_FACT or key == "tags" or self.text[start] == '"'
            flat = _flattened(value_of(self.text[start:end]), (key,)) if is_short else None
            if flat is None:
                self._unusable[start, end] = str(key)
            else:
                facts[start, end] = flat
        return facts


def _games_without_moves(
    parents: list[tuple[JsonValue, list[JsonValue]]], lists: list[JsonValue], where: Path
) -> Iterator[tuple[JsonValue, Table]]:
    """Yield objects that have the games' keys but no list of moves, such as a walkover."""
    with_moves = {place for found in lists for place in found.parents}
    keys = {one.kind[-1] for found, inner in parents if found.place in with_moves for one in inner}
    identifying = {key for key in keys if key == where[-1] or _NAMES_A_GAME.fullmatch(str(key))}
    for found, inner in parents:
        if found.place not in with_moves and any(one.kind[-1] in identifying for one in inner):
            yield inner[0]._replace(path=(*found.path, where[-1]), place=found.place), Table([])


def _leads_to(found: JsonValue, kind: Path) -> bool:
    return found.kind == kind[: len(found.path)]


def _size(value: JsonValue) -> int:
    return value.place[1] - value.place[0] if value.place else 0


def _flattened(value: object, path: Path) -> dict[str, object] | None:
    """Flatten a value to named facts, or return None if it resembles a board or move list."""
    if isinstance(value, list):
        if len(value) > _MAX_IN_A_FACT or any(isinstance(inner, list) for inner in value):
            return None
        if not any(isinstance(inner, dict) for inner in value):
            return {_fact_name(path): ", ".join(map(str, value))}
        value = dict(enumerate(value))
    if not isinstance(value, dict):
        return {_fact_name(path): value}
    parts = [
        _flattened(inner, (*path, key)) if len(path) < 4 else None for key, inner in value.items()
    ]
    return None if None in parts else {k: v for part in parts for k, v in (part or {}).items()}


def _extractors(shapes: Counter[Shape]) -> Iterator[Extractor]:
    paths = [path for shape in shapes for path in shape.fields]
    fields = dict.fromkeys(path[:depth] for depth in range(3) for path in paths)
    yield from map(extractors.field_extractor, islice(fields, _MAX_FIELDS))
    texts = (path for shape in shapes for path, numbers in shape.fields.items() if len(numbers) > 1)
    for path in islice(dict.fromkeys(texts), _MAX_FIELDS):
        yield from extractors.chain_extractors(shapes, path)
    yield from extractors.column_extractors(shapes, extractors.by_field)
    yield from extractors.stream_extractors(partial(extractors.numbers_under, field=()))
