"""Read JSON whose move lists the caller has named, as in `--key games.moves`."""

import re
from collections.abc import Callable, Iterator, Sequence

from starnotation.formats.logs.hole_names import Naming
from starnotation.formats.logs.json_log import JsonLog, JsonValue
from starnotation.formats.logs.ranking import Candidate
from starnotation.formats.logs.rows import Extractor, Offsets, Path, Table, sample_of
from starnotation.problems.wording import listed, shortened

_MAX_SAMPLED = 30
_LISTS, _MOVES = ("lists",), ("moves",)


class NoSuchKey(Exception):
    """A key was not found. The message lists the keys that exist."""


class KeyedLog(JsonLog):
    """With several keys, the lists found in the same array element are joined into one game."""

    advice = "--coordinates or --holes says what holes are"

    def __init__(
        self, text: str, naming: Naming, values: list[Offsets], keys: Sequence[str]
    ) -> None:
        super().__init__(text, naming, values)
        self._seen: dict[str, None] = {}
        found = [self._all_at(key) for key in keys]
        outer = {at[:size] for each in found for at in each for size in range(len(at))}
        games = [at for at in dict.fromkeys(at for each in found for at in each) if at not in outer]
        joined = [
            [each[at[:n]] for each in found for n in range(len(at) + 1) if at[:n] in each]
            for at in games
        ]
        joined.sort(key=lambda lists: max(one.place or (0, 0) for one in lists))
        lists = [(one, Table(self.rows(self._elements(one)))) for one in joined]
        # The key may also lead to one move in each of many objects.
        moves = Table(self.rows(one for lists in joined for one in lists))
        self._tables: dict[Path, list[Table]] = {_LISTS: self.with_facts(lists), _MOVES: [moves]}

    def _elements(self, lists: list[JsonValue]) -> Iterator[JsonValue]:
        for one in lists:
            inner, is_list = self.children(one)
            yield from inner if is_list else [one]

    def _all_at(self, key: str) -> dict[Path, JsonValue]:
        steps = [step for step in re.split(r"[./\[\]]+", key.removeprefix("$")) if step]
        whole, _ = self.children(JsonValue((), None))
        if found := dict(each for value in whole for each in self._at(value, steps, value.path)):
            return found
        there = listed([f'"{shortened(name)}"' for name in self._seen][:12], "and")
        raise NoSuchKey(
            f'it has no key "{shortened(key)}"' + f"; on the way are {there}" * bool(there)
        )

    def _at(
        self, value: JsonValue, steps: list[str], branch: Path
    ) -> Iterator[tuple[Path, JsonValue]]:
        """Follow `steps` from a value. `branch` records the indexes and wildcard keys taken."""
        if not steps:
            yield branch, value
            return
        inner, is_list = self.children(value)
        for one in inner:
            key = one.path[-1]
            self._seen |= {} if is_list else {str(key): None}
            if str(key) == steps[0]:
                yield from self._at(one, steps[1:], branch)
            elif steps[0] == "*":
                yield from self._at(one, steps[1:], (*branch, key))
            elif is_list and not steps[0].isdecimal():
                yield from self._at(one, steps, (*branch, key))

    def candidates(self, outside: range = range(0)) -> Iterator[Candidate]:
        for where, tables in () if outside else self._tables.items():
            longest = sorted(tables, key=lambda table: -len(table.rows))[:_MAX_SAMPLED]
            yield from self.in_tables([Table(sample_of(table.rows)) for table in longest], where)

    def full_tables(
        self, chosen: Candidate, is_a_game: Callable[[Table], bool]
    ) -> tuple[Extractor, list[Table]]:
        return chosen.extractor, self._tables[chosen.where]
