"""A position or a part of one, apart from any rules, and where a game reaches it."""

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple, cast

from starnotation.checking.setup import setup_parts
from starnotation.checking.verdict import Verdict
from starnotation.problems.wording import listed, shortened
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.move import route_named
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

_EMPTY = "empty"


class Arrangement(NamedTuple):
    """The holes of each seat's pieces, and whose turn it is if that matters.

    If it `is_a_part`, other pieces may stand anywhere but on the `empty` holes.
    """

    holes: tuple[tuple[Seat, frozenset[int]], ...]
    seat: Seat | None
    empty: frozenset[int] = frozenset()
    is_a_part: bool = False

    @classmethod
    def of(cls, position: Position) -> "Arrangement":
        seats = enumerate(position.rules.seats)
        return cls(
            tuple((seat, frozenset(position.pieces(at))) for at, seat in seats), position.seat
        )

    @classmethod
    def read(cls, setup: str) -> "Arrangement":
        """From the value of a `Setup` tag, whose `played` is ignored. Raises `ValueError`."""
        part = cls.read_part(setup)
        sizes = {len(holes) for _, holes in part.holes}
        if len(part.holes) < 2 or sizes not in ({10}, {15}) or part.empty:
            raise ValueError("every seat needs its 10 or 15 pieces, on different holes")
        return part._replace(is_a_part=False)

    @classmethod
    def read_part(cls, pattern: str) -> "Arrangement":
        """The same with any number of holes, and with `empty:` for those that must be."""
        parts = setup_parts(pattern)
        parts.pop("played", None)
        seat = " ".join(parts.pop("next", [])) or None
        names = [name for own in parts.values() for name in own]
        empty = parts.pop(next((label for label in parts if label.lower() == _EMPTY), ""), [])
        for word in (*parts, *filter(None, [seat])):
            if word not in board.COLOURS:
                raise ValueError(f'"{shortened(word)}" is not {listed(board.COLOURS)}')
        for name in {*names} - {*board.NAMES}:
            raise ValueError(f"{shortened(name)} is not a hole")
        if not names:
            raise ValueError("it names no hole; a pattern is like Blue: m9 n10; empty: l8")
        if len({*names}) < len(names):
            raise ValueError("the pieces must be on different holes, as in Blue: m9 n10; Coral: l8")
        holes = [(c, frozenset(route_named(tuple(parts[c])))) for c in board.COLOURS if c in parts]
        return cls(
            tuple(holes), cast(Seat | None, seat), frozenset(route_named(tuple(empty))), True
        )

    def mirrored(self) -> "Arrangement":
        def image(holes: frozenset[int]) -> frozenset[int]:
            return frozenset(board.MIRRORED[hole] for hole in holes)

        holes = tuple((board.mirrored_seat(seat), image(own)) for seat, own in self.holes)
        seat = self.seat and board.mirrored_seat(self.seat)
        return Arrangement(holes, seat, image(self.empty), self.is_a_part)

    def reached_at(self, verdict: Verdict) -> int | None:
        """After how many moves of its main line a game first has it."""
        start = verdict.start
        if not start or not (sought := _sought(self, start.rules)):
            return None
        (look, wanted), seats = sought, start.rules.seats
        if not look and start.cells == wanted and self.seat in (None, start.seat):
            return 0
        boards: list[Any] = [*map(look, verdict.line.cells())] if look else verdict.line.cells()
        if wanted not in boards:
            return None
        found = (
            made for made in range(boards.index(wanted), len(boards)) if boards[made] == wanted
        )
        return next(
            (n for n in found if self.seat in (None, seats[(start.played + n) % len(seats)])), None
        )


@lru_cache(maxsize=64)
def _sought(
    arrangement: Arrangement, rules: Rules
) -> tuple[Callable[[bytes], Any] | None, Any] | None:
    """How to look at a board, if not at all of it, and what must be seen."""
    holes = dict(arrangement.holes)
    if not holes.keys() <= {*rules.seats}:
        return None
    cells = Position.arranged(rules, dict.fromkeys(rules.seats, frozenset[int]()) | holes).cells
    if not arrangement.is_a_part:
        return None, cells
    look = itemgetter(*arrangement.empty.union(*holes.values()))
    return look, look(cells)
