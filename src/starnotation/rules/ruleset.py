"""A rule set, and the rule tags that state one.

Each field of `Rules` is one row that defines a tag: its name, the values that it allows, and its
default. Tags, JSON, tables and searches all take their rules from these rows.
"""

import builtins
import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass, field, fields, replace
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any, Literal, NamedTuple

from starnotation.rules import board
from starnotation.rules.board import COLOURS, Seat
from starnotation.rules.kernel import KernelRules


class RuleValues:
    """The values that one rule allows, in Python and as the text of its tag.

    They are just the `examples`, unless a subclass has its own `checked` and `parse`.
    """

    description: str  # completes "the tag is ..." in a message
    examples: tuple[Any, ...]  # the values that an editor offers
    type: builtins.type  # of every value but None

    def checked(self, key: str, value: Any) -> Any:
        """Return the value as `Rules` stores it, or raise a `ValueError` that names `key`."""
        if value not in self.examples:
            allowed = " or ".join(map(repr, self.examples)).replace("'", '"')
            raise ValueError(f"{key} is {allowed}, not {value!r}")
        return self.examples[self.examples.index(value)]

    def parse(self, text: str) -> Any:
        """Convert lower-case tag text to a value for `checked`, which refuses a wrong one."""
        return next((option for option in self.examples if self.text(option) == text), text)

    def text(self, value: Any) -> str:
        """Return the value as its tag spells it."""
        return "none" if value is None else str(value)


class Choice(RuleValues):
    """One of a few words or numbers, or None, which a tag spells `none`."""

    def __init__(self, *options: str | int | None) -> None:
        self.examples = options
        self.description = " or ".join(map(self.text, options))
        self.type = next(type(option) for option in options if option is not None)


class Switch(RuleValues):
    """`True` or `False`, which a tag spells `on` or `off`."""

    description = "on or off"
    examples = (True, False)
    type = bool

    def text(self, value: Any) -> str:
        return "on" if value else "off"


class Limit(RuleValues):
    """A whole number from 1 to a maximum, or `None` for no limit."""

    examples = (None,)
    type = int

    def __init__(self, maximum: int) -> None:
        self.maximum = maximum
        self.description = f"a whole number from 1 to {maximum}, or none"

    def checked(self, key: str, value: Any) -> int | None:
        if value is None:
            return None
        if value is True or value not in range(1, self.maximum + 1):
            raise ValueError(f"{key} is from 1 to {self.maximum}, or None")
        return int(value)

    def parse(self, text: str) -> Any:
        return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else super().parse(text)


class Seating(RuleValues):
    """One to six different colours, in turn order."""

    description = (
        f"one to six different ones of {', '.join(COLOURS[:-1])} and {COLOURS[-1]}, in turn order"
    )
    examples = (
        ("Blue",),
        ("Blue", "Yellow", "Purple"),
        ("Blue", "Green", "Coral", "Purple"),
        COLOURS,
    )
    type = tuple

    def checked(self, key: str, value: Any) -> tuple[Seat, ...]:
        seats = tuple(value) if isinstance(value, Iterable) else ()
        different_colours = sum(colour in seats for colour in COLOURS)
        if not seats or len(seats) != different_colours:
            raise ValueError(f"{key} are one to six different ones of {', '.join(COLOURS)}")
        return seats

    def parse(self, text: str) -> list[str]:
        return text.replace(",", " ").title().split()

    def text(self, value: Any) -> str:
        return " ".join(value)


MAX_MOVE_LIMIT = 100_000


class RuleTag(NamedTuple):
    """One rule. `key` is its field in `Rules`, its JSON key and its Parquet column.

    `added_later` marks a rule that the first release lacked. Older records may use its name for
    something else, so a tag with any other value is an ordinary tag and not an error.
    """

    key: str
    name: str
    values: RuleValues
    default: Any
    added_later: bool

    def text_in(self, rules: "Rules") -> str:
        """Return the value that this tag has for a rule set."""
        return self.values.text(getattr(rules, self.key))


def _rule(name: str, values: RuleValues, default: Any, *, added_later: bool = False) -> Any:
    row = {"name": name, "values": values, "added_later": added_later}
    return field(default=default, metadata=row)


@dataclass(frozen=True)
class Rules:
    """A rule set. The defaults are the two-player game; an impossible one raises `ValueError`."""

    seats: tuple[Seat, ...] = _rule("Seats", Seating(), ("Blue", "Coral"))
    pieces: int | Literal["any"] = _rule("Pieces", Choice(10, 15, "any"), 10)
    jumps: Literal["short", "long"] = _rule("Jumps", Choice("short", "long"), "short")
    target_lock: bool = _rule("TargetLock", Switch(), True)
    anti_blocking: bool = _rule("AntiBlocking", Switch(), True)
    move_limit: int | None = _rule("MoveLimit", Limit(MAX_MOVE_LIMIT), 600)
    passes: Literal["forced", "free"] = _rule(
        "Passes", Choice("forced", "free"), "forced", added_later=True
    )
    side_corners: Literal["open", "through"] = _rule(
        "SideCorners", Choice("open", "through"), "open", added_later=True
    )

    def __post_init__(self) -> None:
        for rule in RULE_TAGS.values():
            value = rule.values.checked(rule.key, getattr(self, rule.key))
            object.__setattr__(self, rule.key, value)
        for one, other in combinations(self.seats, 2):
            if board.corner(one, self.corner_size) & board.corner(other, self.corner_size):
                raise ValueError(f"with 15 pieces the homes of {one} and {other} overlap")

    @property
    def corner_size(self) -> int:
        """How many holes each home and each target has."""
        return 10 if self.pieces == "any" else self.pieces

    @cached_property
    def homes(self) -> tuple[frozenset[int], ...]:
        """Each seat's home, in turn order."""
        return tuple(board.corner(seat, self.corner_size) for seat in self.seats)

    @cached_property
    def targets(self) -> tuple[frozenset[int], ...]:
        """Each seat's target, in turn order."""
        return tuple(board.corner(board.opposite(seat), self.corner_size) for seat in self.seats)

    @cached_property
    def kernel_rules(self) -> KernelRules:
        """The same rules, in the form that the kernel reads."""
        return KernelRules(self)

    @lru_cache(maxsize=64)  # noqa: B019 (the few rule sets that it keeps alive are small)
    def mirrored(self) -> "Rules":
        """Return the rules with each seat replaced by its left-right mirror image."""
        return replace(self, seats=tuple(map(board.mirrored_seat, self.seats)))

    def __reduce__(self) -> tuple[object, ...]:
        return Rules, astuple(self)


RULE_TAGS = {
    row.metadata["name"]: RuleTag(row.name, default=row.default, **row.metadata)
    for row in fields(Rules)
}
DEFAULT_RULES = Rules()
