"""Reading and changing move data: the `[%name value]` pairs in a move's comments."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping, MutableMapping
from numbers import Real
from typing import Any

from starnotation.problems.wording import shortened

MOVE_DATA = re.compile(r"\\[\\\[]|\[%(?P<name>[\w.-]+)(?:\s(?P<value>[^\[\]]*))?\]")
_WITH_SPACE = re.compile(rf" ?(?:{MOVE_DATA.pattern})")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_TIME = re.compile(r"(?:([0-9]{1,9}):)?([0-9]{1,9}):([0-9]{2}(?:\.[0-9]+)?)")
Value = str | int | float


def data_in(comments: Iterable[str]) -> dict[str, str]:
    data: dict[str, str] = {}
    for comment in comments:
        for name, value in MOVE_DATA.findall(comment):  # twice as quick as `pairs_in`
            if name:
                data[name] = value.strip()
    return data


def data_comment(pairs: Iterable[tuple[str, str]]) -> str:
    """Join pairs into one comment. The caller must know that the names and values are valid."""
    return " ".join([f"[%{name} {value}]" for name, value in pairs])


def escape_data(comment: str) -> str:
    """Put a backslash before each pair, so that the pairs are read as plain text."""
    return MOVE_DATA.sub(lambda found: f"\\{found[0]}" if found["name"] else found[0], comment)


def pairs_in(comment: str) -> list[tuple[str, str]]:
    """Return every pair in the comment in order, including repeated names."""
    return [(name, value.strip()) for name, value in MOVE_DATA.findall(comment) if name]


def only_data(comments: Iterable[str]) -> list[str]:
    """Remove all text but the pairs, and drop the comments that have no pair."""
    kept = (
        " ".join([found[0] for found in MOVE_DATA.finditer(comment) if found["name"]])
        for comment in comments
    )
    return [comment for comment in kept if comment]


def without_data(comments: Iterable[str], names: Collection[str]) -> list[str]:
    """Remove the pairs with these names, and drop the comments that this leaves empty."""
    return without_pairs(comments, lambda name, _: name in names)


def without_pairs(comments: Iterable[str], is_removed: Callable[[str, str], bool]) -> list[str]:
    """Like `without_data`, but choose the pairs by a test of their name and value."""

    def replaced(found: re.Match[str]) -> str:
        return "" if found["name"] and is_removed(found["name"], found["value"] or "") else found[0]

    kept = []
    for comment in comments:
        rest = _WITH_SPACE.sub(replaced, comment)
        if rest == comment or rest.strip():
            kept.append(rest.strip())
    return kept


def renamed_data(comments: Iterable[str], new_names: Mapping[str, str]) -> list[str]:
    """Rename pairs, and leave everything else as it is."""

    def renamed(found: re.Match[str]) -> str:
        name = found["name"]
        return found[0].replace(name, new_names[name], 1) if name in new_names else found[0]

    return [MOVE_DATA.sub(renamed, comment) for comment in comments]


def text_of_value(value: object, what: str) -> str:
    """Convert a string or a finite number to text. Raises `ValueError` for anything else."""
    if isinstance(value, str):
        return value
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return str(value)
    raise ValueError(f"{what} is text or a finite number, not {shortened(repr(value))}")


def number_of(value: str) -> float | None:
    """Read a decimal number, or a time such as `0:01:30.5` in seconds. Any other gives None."""
    if _NUMBER.fullmatch(value):
        return float(value)
    time = _TIME.fullmatch(value)
    if time:
        return 3600 * int(time[1] or 0) + 60 * int(time[2]) + float(time[3])
    return None


def with_data(comments: list[str], name: str, value: Value) -> list[str]:
    """Return the comments with this pair set. Raises `ValueError` for a bad name or value."""
    if not isinstance(name, str) or not re.fullmatch(r"[\w.-]+", name):
        raise ValueError(f"{shortened(repr(name))} is no name for move data: that is one word")
    text = text_of_value(value, f"the value of {name}").strip()
    if re.search(r"[\[\]\r\n\ud800-\udfff]", text):
        raise ValueError(f"the value of {name} must be one line of text, with no square bracket")
    pair = f"[%{name} {text}]" if text else f"[%{name}]"

    def replaced(found: re.Match[str]) -> str:
        return pair if found["name"] == name else found[0]

    if name in data_in(comments):
        return [MOVE_DATA.sub(replaced, comment) for comment in comments]
    if comments and data_in(comments[-1:]) and not MOVE_DATA.sub("", comments[-1]).strip():
        return [*comments[:-1], f"{comments[-1]} {pair}"]
    return [*comments, pair]


class MoveData(dict[str, Any], MutableMapping[str, Any]):
    """A dictionary of move data that writes each change back to the comments.

    If `store` is given, it receives the new comments and may raise to refuse them.
    """

    def __init__(
        self, comments: list[str], store: Callable[[list[str]], None] | None = None
    ) -> None:
        super().__init__(data_in(comments))
        self._comments, self._store = comments, store

    def change(self, added: dict[str, Value], removed: Collection[str] = ()) -> None:
        comments = without_data(self._comments, removed) if removed else self._comments
        for name, value in added.items():
            comments = with_data(comments, name, value)
        if self._store:
            self._store(comments)
        else:
            self._comments[:] = comments
        for name in removed:
            super().__delitem__(name)
        super().update(added)

    def __setitem__(self, name: str, value: Value) -> None:
        self.change({name: value})

    def __delitem__(self, name: str) -> None:
        self.change({}, [name])

    def update(self, *pairs: Any, **named: Value) -> None:
        self.change(dict(*pairs, **named))

    def __ior__(self, pairs: Any) -> "MoveData":  # type: ignore[override,misc]
        self.update(pairs)
        return self

    # Unlike those of `dict`, these methods go through the ones above.
    setdefault = MutableMapping.setdefault
    pop = MutableMapping.pop

    def popitem(self) -> tuple[str, Any]:
        name, _ = dict(self).popitem()
        return name, self.pop(name)

    def clear(self) -> None:
        self.change({}, [*self])

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
