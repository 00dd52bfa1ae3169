"""A position: the pieces, whose turn it is, and the moves that follow from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from starnotation.rules import board, routes
from starnotation.rules.move import Move
from starnotation.rules.outcome import Outcome, outcome_of
from starnotation.rules.routes import Route
from starnotation.rules.ruleset import DEFAULT_RULES, Rules

_CELL_SIGNS = bytes.maketrans(bytes(range(7)), b".012345")


def pieces_on(cells: bytes, place: int) -> list[int]:
    """The holes of one seat's pieces, lowest first."""
    found, hole = [], cells.find(place + 1)
    while hole >= 0:
        found.append(hole)
        hole = cells.find(place + 1, hole + 1)
    return found


def moved(cells: bytes, start: int, end: int) -> bytes:
    after = bytearray(cells)
    after[end], after[start] = after[start], 0
    return bytes(after)


@dataclass(frozen=True, slots=True, repr=False)
class Position:
    """An immutable position.

    `cells` has a byte for each hole: 0 if empty, else the seat's place in turn order from 1.
    `played` counts the moves made so far by all seats.
    """

    rules: Rules
    cells: bytes
    played: int = 0

    @classmethod
    def start(cls, rules: Rules = DEFAULT_RULES) -> "Position":
        """Every piece at home, and the first seat to move."""
        return cls.arranged(rules, dict(zip(rules.seats, rules.homes, strict=True)))

    @classmethod
    def arranged(
        cls, rules: Rules, holes: Mapping[str, Iterable[int]], played: int = 0
    ) -> "Position":
        cells = bytearray(len(board.HOLES))
        for place, seat in enumerate(rules.seats):
            for hole in holes[seat]:
                cells[hole] = place + 1
        return cls(rules, bytes(cells), played)

    @property
    def place(self) -> int:
        """The place in turn order, from 0, of the seat to move."""
        return self.played % len(self.rules.seats)

    @property
    def seat(self) -> str:
        """The colour to move."""
        return self.rules.seats[self.place]

    @property
    def round(self) -> int:
        """The round that the next move belongs to."""
        return self.played // len(self.rules.seats) + 1

    @property
    def outcome(self) -> Outcome | None:
        """The win or draw that ends the game here, or None while it is open."""
        return outcome_of(self.rules, self.cells, self.played)

    @property
    def cell_text(self) -> str:
        """A character for each hole by number: `.`, or the seat's place from `0`."""
        return self.cells.translate(_CELL_SIGNS).decode()

    def owner(self, hole: int) -> str | None:
        cell = self.cells[hole]
        return self.rules.seats[cell - 1] if cell else None

    def pieces(self, place: int) -> list[int]:
        return pieces_on(self.cells, place)

    def in_target(self, place: int) -> int:
        """How many of a seat's pieces are in its target."""
        return sum(self.cells[hole] == place + 1 for hole in self.rules.targets[place])

    def holes(self, seat: str) -> list[str]:
        """The names of the holes that a seat's pieces stand on."""
        if seat not in self.rules.seats:
            raise ValueError(f"{seat!r} is not one of the seats {', '.join(self.rules.seats)}")
        return [board.NAMES[hole] for hole in self.pieces(self.rules.seats.index(seat))]

    def routes_from(self, start: int) -> dict[int, Route]:
        """The canonical route to each destination of the piece on `start`, whoever is to move."""
        lock = self.rules.locks[self.cells[start] - 1]
        return routes.routes(self.cells, start, lock, self.rules.jumps == "long")

    def legal_moves(self) -> list[Move]:
        """Every legal move, by start and then destination: a lone pass if stuck, none if over."""
        if self.outcome:
            return []
        moves = [
            Move(self.seat, route)
            for start in self.pieces(self.place)
            for _, route in sorted(self.routes_from(start).items())
        ]
        return moves or [Move(self.seat, ())]

    def after(self, move: Move) -> "Position":
        """The position after a move that is already known to be legal."""
        route = move.numbers
        cells = moved(self.cells, route[0], route[-1]) if route else self.cells
        return Position(self.rules, cells, self.played + 1)

    def _repr_svg_(self) -> str:
        """How a notebook shows it. The one call upward, made only from there."""
        from starnotation_viewer.pictures.svg import svg_of_position

        return svg_of_position(self)

    def __repr__(self) -> str:
        seats = "; ".join(f"{seat}: {' '.join(self.holes(seat))}" for seat in self.rules.seats)
        return f"<Position {seats}; next: {self.seat}; played: {self.played}>"

    def __str__(self) -> str:
        """A diagram with ranks and files, each piece shown by its colour's initial."""
        rows = [[" "] * len(board.FILES) for _ in range(17)]
        for hole, (x, row) in enumerate(board.COORDINATES):
            rows[row][x] = (self.owner(hole) or ".")[0]
        lines = [f"{rank:2}  {' '.join(row)}".rstrip() for rank, row in enumerate(rows, 1)]
        return "\n".join([*reversed(lines), "    " + " ".join(board.FILES)])
