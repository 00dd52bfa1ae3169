"""A rule set, and the rule tags that state one. Each field of `Rules` defines one tag."""

from dataclasses import astuple, dataclass, field, fields, replace
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any, Literal, NamedTuple

from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.kernel import KernelRules
from starnotation.rules.rule_values import Choice, Limit, RuleValues, Seating, Switch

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
    pieces: int = _rule("Pieces", Choice(10, 15), 10)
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
            if board.corner(one, self.pieces) & board.corner(other, self.pieces):
                raise ValueError(f"with 15 pieces the homes of {one} and {other} overlap")

    @cached_property
    def homes(self) -> tuple[frozenset[int], ...]:
        """Each seat's home, in turn order."""
        return tuple(board.corner(seat, self.pieces) for seat in self.seats)

    @cached_property
    def targets(self) -> tuple[frozenset[int], ...]:
        """Each seat's target, in turn order."""
        return tuple(board.corner(board.opposite(seat), self.pieces) for seat in self.seats)

    @cached_property
    def kernel_rules(self) -> KernelRules:
        """The same rules, in the form that the kernel reads."""
        return KernelRules(self)

    def mirrored(self) -> "Rules":
        """Return the rules with each seat replaced by its left-right mirror image."""
        return _mirrored(self)

    def __reduce__(self) -> tuple[object, ...]:
        return Rules, astuple(self)


@lru_cache(maxsize=64)
def _mirrored(rules: Rules) -> Rules:
    return replace(rules, seats=tuple(map(board.mirrored_seat, rules.seats)))


RULE_TAGS = {
    row.metadata["name"]: RuleTag(row.name, default=row.default, **row.metadata)
    for row in fields(Rules)
}
DEFAULT_RULES = Rules()
