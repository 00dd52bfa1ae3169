"""A move as played: legal, with its seat and its canonical route."""

from dataclasses import dataclass
from itertools import pairwise

from starnotation.rules import board


@dataclass(frozen=True, slots=True)
class Move:
    """One seat's move. `numbers` is the start and every landing; a pass has none."""

    seat: str
    numbers: tuple[int, ...]

    @property
    def route(self) -> tuple[str, ...]:
        """The start and every landing, by name."""
        return tuple(board.NAMES[hole] for hole in self.numbers)

    @property
    def ends(self) -> tuple[str, ...]:
        """The start and the destination, by name; none for a pass."""
        route = self.route
        return route[:1] + route[-1:]

    @property
    def kind(self) -> str:
        """`step`, `hop` or `pass`."""
        if not self.numbers:
            return "pass"
        return "step" if self.numbers[1] in board.NEIGHBOURS[self.numbers[0]] else "hop"

    @property
    def over_numbers(self) -> tuple[int, ...]:
        if self.kind != "hop":
            return ()
        return tuple(board.midpoint(*leg) for leg in pairwise(self.numbers))

    @property
    def over(self) -> tuple[str, ...]:
        """The holes of the pieces hopped, by name."""
        return tuple(board.NAMES[hole] for hole in self.over_numbers)

    def __str__(self) -> str:
        return "-".join(self.route) or "pass"
