"""Tokenise the holes in a log: numbers, or the names of some notation."""

import json
import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from starnotation.formats.registry import ID
from starnotation.problems.wording import shortened
from starnotation.rules import board

NUMBER = re.compile(
    r"(?a)(?:(?<![\w.)\]])-|(?<![\w.])|(?<=[0-9]x)|(?<=[0-9]to))[0-9]+(?:\.[0-9]+)?(?![0-9])"
)
# Colour codes, dates and times.
_NOISE = re.compile(
    r"\x1b\[[0-9;]*m|"
    r"\b[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}(?![0-9])|\b[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}\b"
    r"|(?<![0-9])[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+|,[0-9]{3}(?![0-9,]))?(?:[+-][0-9]{2}:?00)?"
)
_ZEROS = str.maketrans("123456789", "0" * 9)
_NAMES_AS_DIGITS = str.maketrans("012345678\1\2", "9" * 9 + "01")
_MAX_REMEMBERED = 1 << 14


class _Values(dict[str, int | None]):
    def __init__(self, value_of: Callable[[str], int | None]) -> None:
        self._value_of = value_of

    def __missing__(self, word: str) -> int | None:
        if len(self) > _MAX_REMEMBERED:
            self.clear()
        value = self[word] = self._value_of(word)
        return value


class Naming:
    """How a log writes its holes. This base class is for numbers, and `ByName` is for names.

    `values` maps a token to its number, or to None if it is not a small integer.
    """

    is_by_name = False
    in_text = in_shapes = NUMBER

    def __init__(self) -> None:
        self.values = _Values(_whole_number)

    def masked(self, text: str) -> str:
        """Mask the values, keeping the length, so that similar rows get the same text."""
        return without_ids(text).translate(_ZEROS)

    def without_noise(self, masked: str) -> str:
        return _NOISE.sub(lambda noise: " " * len(noise[0]), masked)


class ByName(Naming):
    """Holes written as 121 names, which `values` maps to hole numbers."""

    is_by_name = True
    in_shapes = re.compile("01*")

    def __init__(self, names: Sequence[str]) -> None:
        is_cased = len({*map(str.lower, names)}) < len(names)
        numbers = {name if is_cased else name.lower(): hole for hole, name in enumerate(names)}
        self.values = _Values(lambda word: numbers.get(word if is_cased else word.lower()))
        forms = dict.fromkeys(map(_pattern_like, sorted(names, key=len, reverse=True)))
        either = "|".join(forms)
        self.in_text = re.compile(rf"(?i)(?<![^\W\d_x])(?:{either})(?![0-9])")

    def masked(self, text: str) -> str:
        text = super().without_noise(without_ids(text)).replace("\1", " ").replace("\2", " ")
        marked = self.in_text.sub(lambda name: "\1".ljust(len(name[0]), "\2"), text)
        return marked.translate(_NAMES_AS_DIGITS)

    def without_noise(self, masked: str) -> str:
        """Do nothing: `masked` removed the noise, and three masked names can look like a time."""
        return masked


def _pattern_like(name: str) -> str:
    """Match tokens that resemble this name, so that a mistyped one is an error, not skipped."""
    if not re.search("[0-9]", name):
        return re.escape(name) + r"(?![^\W\d_])"
    parts = re.findall(r"[0-9]+|.", name)
    return "".join(
        "[0-9]+" if p.isdigit() else r"[^\W\d_]" if p.isalpha() else re.escape(p) for p in parts
    )


def without_ids(text: str) -> str:
    """Mask ids and hashes, which would give every line a shape of its own."""
    return re.sub(ID, lambda found: "_" * len(found[0]), text)


def _whole_number(word: str) -> int | None:
    found = re.fullmatch(r"([+-]?[0-9]{1,6})(?:\.0+)?", word)
    return int(found[1]) if found else None


NUMBERS = Naming()


@lru_cache(maxsize=4)
def by_name(names: tuple[str, ...] = tuple(board.NAMES)) -> Naming:
    """Return a naming for these names, by default our own. Raises `ValueError`."""
    if len(names) != len(board.HOLES):
        raise ValueError(f"the board has {len(board.HOLES)} holes, but {len(names)} are named")
    for at, name in enumerate(names):
        if not isinstance(name, str) or not 0 < len(name.strip()) <= 40:
            raise ValueError(f"hole {at} needs a name of 1 to 40 characters")
        if name in names[:at]:
            raise ValueError(
                f'"{shortened(name)}" names both hole {names.index(name)} and hole {at}'
            )
    return ByName(names)


def parse_hole_names(text: str) -> list[str]:
    """Read a JSON array, one name on each line, or names separated by spaces or commas."""
    try:
        listed = json.loads(text)
    except (ValueError, RecursionError):
        listed = None
    if isinstance(listed, list):
        return [*map(str, listed)]
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    for names in (lines, [word.strip(",;") for word in text.split()]):
        if len(names) == len(board.HOLES):
            return names
    return re.findall(r"[^\s,;]+", text)
