"""A whole or partial position to search for, independent of the rule set."""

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


class PositionPattern(NamedTuple):
    """The holes of each seat's pieces, and the seat to move, or None for any.

    In a partial pattern, other pieces may stand anywhere except on the `empty` holes.
    """

    holes: tuple[tuple[Seat, frozenset[int]], ...]
    seat: Seat | None
    empty: frozenset[int] = frozenset()
    is_partial: bool = False

    @classmethod
    def of(cls, position: Position) -> "PositionPattern":
        seats = enumerate(position.rules.seats)
        return cls(
            tuple((seat, frozenset(position.pieces(index))) for index, seat in seats), position.seat
        )

    @classmethod
    def parse(cls, setup: str) -> "PositionPattern":
        """Parse the value of a `Setup` tag, ignoring `played`. Raises `ValueError`."""
        pattern = cls.parse_partial(setup)
        sizes = {len(holes) for _, holes in pattern.holes}
        if len(pattern.holes) < 2 or sizes not in ({10}, {15}) or pattern.empty:
            raise ValueError("every seat needs its 10 or 15 pieces, on different holes")
        return pattern._replace(is_partial=False)

    @classmethod
    def parse_partial(cls, text: str) -> "PositionPattern":
        """Like `parse`, with any number of pieces, and `empty:` for holes that must be empty."""
        parts = setup_parts(text)
        parts.pop("played", None)
        seat = " ".join(parts.pop("next", [])) or None
        names = [name for listed_names in parts.values() for name in listed_names]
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

    def mirrored(self) -> "PositionPattern":
        def mirror(holes: frozenset[int]) -> frozenset[int]:
            return frozenset(board.MIRRORED[hole] for hole in holes)

        holes = tuple(
            (board.mirrored_seat(seat), mirror(seat_holes)) for seat, seat_holes in self.holes
        )
        seat = self.seat and board.mirrored_seat(self.seat)
        return PositionPattern(holes, seat, mirror(self.empty), self.is_partial)

    def reached_at(self, verdict: Verdict) -> int | None:
        """The number of main-line moves after which the game first matches, or None."""
        start = verdict.start
        if not start or not (matcher := _matcher(self, start.rules)):
            return None
        (select, expected), seats = matcher, start.rules.seats
        if not select and start.cells == expected and self.seat in (None, start.seat):
            return 0
        boards: list[Any] = [*map(select, verdict.line.cells())] if select else verdict.line.cells()
        if expected not in boards:
            return None
        for made in range(boards.index(expected), len(boards)):
            to_move = seats[(start.played + made) % len(seats)]
            if boards[made] == expected and self.seat in (None, to_move):
                return made
        return None


@lru_cache(maxsize=64)
def _matcher(
    pattern: PositionPattern, rules: Rules
) -> tuple[Callable[[bytes], Any] | None, Any] | None:
    """A function that selects the cells to compare (None for all), and their expected values.

    Returns None if the pattern has a seat that the rule set lacks.
    """
    holes = dict(pattern.holes)
    if not holes.keys() <= {*rules.seats}:
        return None
    cells = Position.arranged(rules, dict.fromkeys(rules.seats, frozenset[int]()) | holes).cells
    if not pattern.is_partial:
        return None, cells
    select = itemgetter(*pattern.empty.union(*holes.values()))
    return select, select(cells)
