"""A position: the pieces, whose turn it is, and the moves that follow from it.

A *setup* is a position as text, which is the value of a `Setup` tag.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from numbers import Integral
from typing import cast

from starnotation.problems.wording import counted, listed, shortened
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.kernel import ENDINGS, Board
from starnotation.rules.legality import legal_move
from starnotation.rules.move import MOVES_OF, Move, holes_named
from starnotation.rules.results import Ending, Outcome
from starnotation.rules.ruleset import DEFAULT_RULES, Rules
from starnotation.spelling import fold

CELL_SIGNS = bytes.maketrans(bytes(range(7)), b".012345")
_outcome = cache(Outcome)


def outcome_on(kernel_board: Board, rules: Rules) -> Outcome | None:
    if not kernel_board.ending:
        return None
    winner = rules.seats[kernel_board.winner] if kernel_board.winner >= 0 else None
    return _outcome(winner, cast(Ending, ENDINGS[kernel_board.ending]))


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
        """Return the start position: every piece is at home, and the first seat is to move."""
        if not isinstance(rules, Rules):
            raise ValueError(f"expected Rules, not {type(rules).__name__}")
        return cls.arranged(rules, dict(zip(rules.seats, rules.homes, strict=True)))

    @classmethod
    def from_setup(cls, setup: str, rules: Rules = DEFAULT_RULES) -> "Position":
        """Parse the value of a `Setup` tag, even for a finished game. Raises `ValueError`."""
        return read_setup(setup, rules)

    @classmethod
    def from_cells(cls, cells: str, rules: Rules = DEFAULT_RULES, played: int = 0) -> "Position":
        """Parse a `cell_text`. Raises `ValueError`."""
        signs = "012345"[: len(rules.seats)]
        if not isinstance(cells, str) or len(cells) != len(board.HOLES) or cells.strip(f".{signs}"):
            raise ValueError(f"cells are {len(board.HOLES)} characters, each one of .{signs}")
        for seat, sign in zip(rules.seats, signs, strict=True):
            _require_count(rules, seat, cells.count(sign))
        if not isinstance(played, Integral) or not 0 <= int(played) < 10**9:
            raise ValueError(f"played is a whole number of moves, not {played!r}")
        return cls(rules, bytes(f".{signs}".index(sign) for sign in cells), int(played))

    @classmethod
    def arranged(
        cls, rules: Rules, holes: Mapping[Seat, Iterable[int]], played: int = 0
    ) -> "Position":
        """Return the position with each seat's pieces on these holes, without validating it."""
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
    def seat(self) -> Seat:
        """The colour to move."""
        return self.rules.seats[self.place]

    def seat_after(self, moves: int) -> Seat:
        """Return the colour to move that many moves from now."""
        return self.rules.seats[(self.played + moves) % len(self.rules.seats)]

    @property
    def round(self) -> int:
        """The round that the next move belongs to."""
        return self.played // len(self.rules.seats) + 1

    @property
    def outcome(self) -> Outcome | None:
        """The win or draw that ends the game here, or None while it is open."""
        return outcome_on(self.board(), self.rules)

    @property
    def cell_text(self) -> str:
        """A character for each hole by number: `.`, or the seat's place from `0`."""
        return self.cells.translate(CELL_SIGNS).decode()

    @property
    def setup(self) -> str:
        """The position as the value of a `Setup` tag."""
        seats = [f"{seat}: {' '.join(self.holes(seat))}" for seat in self.rules.seats]
        return "; ".join([*seats, f"next: {self.seat}", f"played: {self.played}"])

    @property
    def key(self) -> str:
        """A string that is equal for positions with the same pieces and the same seat to move."""
        return f"{self.cell_text} {self.place}"

    def owner(self, hole: int) -> Seat | None:
        cell = self.cells[hole]
        return self.rules.seats[cell - 1] if cell else None

    def pieces(self, place: int) -> list[int]:
        """Return the holes of one seat's pieces, lowest first."""
        found, hole = [], self.cells.find(place + 1)
        while hole >= 0:
            found.append(hole)
            hole = self.cells.find(place + 1, hole + 1)
        return found

    def in_target(self, place: int) -> int:
        """Count how many of a seat's pieces are in its target."""
        return sum(self.cells[hole] == place + 1 for hole in self.rules.targets[place])

    def holes(self, seat: Seat) -> list[str]:
        """Return the names of the holes that a seat's pieces stand on."""
        if seat not in self.rules.seats:
            raise ValueError(f"{seat!r} is not one of the seats {', '.join(self.rules.seats)}")
        return [board.NAMES[hole] for hole in self.pieces(self.rules.seats.index(seat))]

    def routes_from(self, start: int) -> dict[int, tuple[int, ...]]:
        """Map each destination of this piece to its canonical route, whoever is to move."""
        return {route[-1]: tuple(route) for route in self.board().routes_from(start)}

    def legal_moves(self) -> list[Move]:
        """Return the legal moves, sorted by start and destination. A legal pass comes last."""
        return [*map(MOVES_OF[self.seat].__getitem__, self.board().legal_routes())]

    def play(self, move: Move | str) -> "Position":
        """Return the position after a move, such as `"k3-m5"`. Raises `IllegalMoveError`."""
        return self.after(legal_move(self, move))

    def after(self, move: Move) -> "Position":
        """Return the position after a move that is already known to be legal."""
        return self.after_route(bytes(move.numbers))

    def after_route(self, route: bytes) -> "Position":
        kernel_board = self.board()
        kernel_board.play(route)
        return Position(self.rules, kernel_board.snapshot(), kernel_board.played)

    def after_legal(self, routes: Iterable[bytes]) -> "Position":
        """Return the position after these moves, or before the first illegal one."""
        kernel_board = self.board()
        for route in routes:
            if kernel_board.judge(route):
                break
            kernel_board.play(route)
        return Position(self.rules, kernel_board.snapshot(), kernel_board.played)

    def mirrored(self) -> "Position":
        """Reflect the board left to right. A seat off the middle line becomes its mirror image."""
        cells = bytes(map(self.cells.__getitem__, board.MIRRORED))
        return Position(self.rules.mirrored(), cells, self.played)

    def board(self) -> Board:
        """Return a new, mutable kernel board that holds this position."""
        return Board(self.rules.kernel_rules, self.cells, self.played)

    def __copy__(self) -> "Position":
        return self

    def __deepcopy__(self, memo: object) -> "Position":
        return self

    def _repr_svg_(self) -> str:
        from starnotation_viewer.notebook import picture

        return picture(self)

    def __repr__(self) -> str:
        return f"<Position {shortened(self.setup, 140)}>"

    def __str__(self) -> str:
        """Draw the board with its ranks and files. Each piece is shown by its colour's initial."""
        return board.diagram((self.owner(hole) or ".")[0] for hole in board.HOLES)


def setup_parts(value: str) -> dict[str, list[str]]:
    """Map each label to the words after it, with letter case normalised. Raises `ValueError`."""
    parts: dict[str, list[str]] = {}
    for part in filter(str.strip, fold(value).lower().split(";")):
        label, colon, words = (text.strip() for text in part.partition(":"))
        if not colon:
            raise ValueError(f'"{shortened(label)}" has no label, as in "Blue: m1 l2 ..."')
        label = label if label in ("next", "played") else label.title()
        if label in parts:
            raise ValueError(f"{shortened(label)} is given twice")
        parts[label] = (words.title() if label == "next" else words).replace(",", " ").split()
    return parts


def read_setup(value: str, rules: Rules) -> Position:
    """Return the position that a setup describes, even a finished one. Raises `ValueError`."""
    parts = setup_parts(value)
    for label in parts:
        if label not in (*rules.seats, "next", "played"):
            labels = listed([*rules.seats, "next", "played"])
            raise ValueError(f'"{shortened(label)}" is not one of {labels}')
    holes = {}
    taken: set[str] = set()
    for seat in rules.seats:
        names = parts.get(seat, [])
        holes[seat] = holes_named(names)
        for name in names:
            if name in taken:
                raise ValueError(f"{name} is listed twice")
            taken.add(name)
        _require_count(rules, seat, len(names))
    return Position.arranged(rules, holes, _played(parts, rules))


def _require_count(rules: Rules, seat: Seat, count: int) -> None:
    is_few = 1 <= count <= 10
    if count == rules.pieces or (is_few and rules.pieces == "any"):
        return
    allowed = "1 to 10" if rules.pieces == "any" else rules.pieces
    hint = '; add [Pieces "any"] if that is meant' if is_few and count < 10 else ""
    raise ValueError(f"{seat} has {counted(count, 'piece')}, not {allowed}{hint}")


def _played(parts: dict[str, list[str]], rules: Rules) -> int:
    seat = " ".join(parts.get("next", rules.seats[:1]))
    if seat not in rules.seats:
        raise ValueError(f'next is {listed(rules.seats)}, not "{shortened(seat)}"')
    if "played" not in parts:
        return rules.seats.index(seat)
    number = " ".join(parts["played"])
    if not re.fullmatch(r"[0-9]{1,9}", number):
        raise ValueError(f'played is a whole number of moves, not "{shortened(number)}"')
    to_move = rules.seats[int(number) % len(rules.seats)]
    if "next" in parts and to_move != seat:
        raise ValueError(
            f"after {counted(int(number), 'move')} it is {to_move}'s turn, not {seat}'s"
        )
    return int(number)


def round_label(position: Position) -> str:
    """Return the round number that is written before the next move: `37.` or `37...`."""
    return f"{position.round}{'...' if position.place else '.'}"


def play(position: Position, move: Move | str) -> Position:
    """Return the position after a move, such as `"k3-m5"`. Raises `IllegalMoveError`."""
    return position.play(move)
