"""The choices that make one way to play."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Literal

from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.kernel import Table

Jumps = Literal["short", "long"]
Passes = Literal["forced", "free"]
MOST_MOVES = 100_000


@dataclass(frozen=True)
class Rules:
    """A rule set. The defaults are the two-player game; an impossible one raises `ValueError`."""

    seats: tuple[Seat, ...] = ("Blue", "Coral")
    pieces: int = 10
    jumps: Jumps = "short"
    target_lock: bool = True
    anti_blocking: bool = True
    move_limit: int | None = 600
    passes: Passes = "forced"

    def __post_init__(self) -> None:
        seats = tuple(self.seats) if isinstance(self.seats, Iterable) else ()
        if not 2 <= len(seats) == sum(colour in seats for colour in board.COLOURS):
            raise ValueError(f"seats are two to six different ones of {', '.join(board.COLOURS)}")
        if self.pieces not in (10, 15):
            raise ValueError("pieces is 10 or 15")
        if self.jumps not in ("short", "long"):
            raise ValueError('jumps is "short" or "long"')
        if self.passes not in ("forced", "free"):
            raise ValueError('passes is "forced" or "free"')
        for name in ("target_lock", "anti_blocking"):
            if getattr(self, name) not in (True, False):
                raise ValueError(f"{name} is True or False, not {getattr(self, name)!r}")
            object.__setattr__(self, name, bool(getattr(self, name)))
        limit = self.move_limit
        if limit is True or (limit is not None and limit not in range(1, MOST_MOVES + 1)):
            raise ValueError(f"move_limit is from 1 to {MOST_MOVES}, or None")
        object.__setattr__(self, "seats", seats)
        object.__setattr__(self, "pieces", int(self.pieces))
        object.__setattr__(self, "move_limit", limit and int(limit))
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
    def table(self) -> Table:
        """The same rules, as the kernel takes them."""
        is_long, limit, is_free = self.jumps == "long", self.move_limit or 0, self.passes == "free"
        return Table(self.targets, is_long, self.target_lock, self.anti_blocking, limit, is_free)

    def mirrored(self) -> "Rules":
        """A seat off the middle line becomes its left-right mirror image."""
        return _mirrored(self)

    def __reduce__(self) -> tuple[object, ...]:
        return Rules, astuple(self)


@lru_cache(maxsize=64)
def _mirrored(rules: Rules) -> Rules:
    return replace(rules, seats=tuple(map(board.mirrored_seat, rules.seats)))


DEFAULT_RULES = Rules()
