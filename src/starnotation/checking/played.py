"""Lines and moves as played. The objects for a move are made when they are first asked for."""

from itertools import count, cycle, islice, repeat
from operator import getitem
from typing import Literal

from starnotation.problems.problem import Problem
from starnotation.record.move_data import MoveData
from starnotation.record.moves import WrittenMove
from starnotation.record.packed import NOTHING, OPENING, Movetext, PackedLine
from starnotation.rules.board import Seat
from starnotation.rules.move import MOVES_OF, Move
from starnotation.rules.outcome import Outcome
from starnotation.rules.position import Position

# Something wrong with the move at an index of a line, not yet put into words.
Flaw = tuple[
    Literal["illegal", "round-number", "route-omitted", "non-canonical"], "PlayedLine", int
]
PASS_ENDS = b"\xfe\xfe"


class PlayedMove:
    """A legal move of a record, between its two positions."""

    def __init__(
        self, move: Move, before: Position, after: Position, line: "PlayedLine", index: int
    ) -> None:
        self.move, self.before, self.after = move, before, after
        self.variations: list[PlayedLine] = line.variations.get(index, [])
        self._movetext, self._line, self._index = line.movetext, line.written, index

    @property
    def written(self) -> WrittenMove:
        return self._movetext.written(self._line, self._index)

    @property
    def mark(self) -> str | None:
        return self._line.mark(self._index)

    @property
    def comments(self) -> list[str]:
        return self._line.comments_at(self._index)

    @property
    def data(self) -> dict[str, str]:
        """The `[%name value]` pairs in the comments. A change to it changes them."""
        return MoveData(self.comments)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PlayedMove) and self._facts() == other._facts()

    def _facts(self) -> tuple[object, ...]:
        return self.move, self.before, self.mark, self.comments, self.variations

    def __repr__(self) -> str:
        return f"<PlayedMove {self.before.round}. {self.move.seat} {self.move}{self.mark or ''}>"

    def _repr_svg_(self) -> str:
        from starnotation_viewer.notebook import picture

        return picture(self.after, self.move)


class PlayedLine:
    """A line of play as far as it is legal; `fault` is the error that ended it, if one did.

    `routes` are its canonical routes. Only a main line has `final_cells` and an `outcome`.
    """

    def __init__(self, start: Position, movetext: Movetext, written: PackedLine) -> None:
        self.start, self.movetext, self.written = start, movetext, written
        self.routes: list[bytes] = written.routes
        self._variations: dict[int, list[PlayedLine]] = NOTHING
        self._lacks_variations = bool(written.variations)
        self.opening: list[str] | None = None
        self.fault: Problem | None = None
        self.final_cells = b""
        self.outcome: Outcome | None = None
        self._moves: list[PlayedMove] | None = None
        self._listed: tuple[PlayedMove, ...] = ()

    @classmethod
    def empty(cls) -> "PlayedLine":
        """For a game whose tags give no position."""
        return cls(Position.start(), movetext := Movetext(PackedLine([], [])), movetext.line)

    def keep_variations(self, index: int, others: list["PlayedLine"]) -> None:
        """For those with a flaw among them. The rest are just as written, and need no keeping."""
        if not self._variations:
            self._variations = {}
        self._variations[index] = others

    @property
    def variations(self) -> dict[int, list["PlayedLine"]]:
        """By the index of the legal move that they replace."""
        if self._lacks_variations:
            start, cells, kept = self.start, self.cells(), self._variations
            made: dict[int, list[PlayedLine]] = {}
            for index, others in self.written.variations.items():
                if index < len(self.routes):
                    here = Position(start.rules, cells[index], start.played + index)
                    made[index] = kept.get(index) or [
                        PlayedLine(here, self.movetext, other) for other in others
                    ]
            self._variations, self._lacks_variations = made, False
        return self._variations

    @property
    def comments(self) -> list[str]:
        return self.written.comments_at(OPENING) if self.opening is None else self.opening

    @property
    def moves(self) -> list[PlayedMove]:
        if self._moves is None:
            start = self.start
            after = [*map(Position, repeat(start.rules), self.cells()[1:], count(start.played + 1))]
            moves = map(getitem, map(MOVES_OF.__getitem__, self.seats()), self.routes)
            self._moves = [*map(PlayedMove, moves, [start, *after], after, repeat(self), count())]
            self._listed = tuple(self._moves)
        return self._moves

    @property
    def is_altered(self) -> bool:
        """Whether someone has changed the list of `moves`, which then tells of no real game."""
        if self._moves is not None and [*map(id, self._moves)] != [*map(id, self._listed)]:
            return True
        return True in [one.is_altered for others in self._variations.values() for one in others]

    def seats(self) -> list[Seat]:
        """Who makes each move."""
        place = self.start.place
        return [*islice(cycle(self.start.rules.seats), place, place + len(self.routes))]

    def rounds(self) -> list[int]:
        """The round of each move."""
        first, seats = self.start.played, len(self.start.rules.seats)
        return [played // seats + 1 for played in range(first, first + len(self.routes))]

    def cells(self) -> list[bytes]:
        """The board at the start and after each move."""
        return self.start.board().snapshots(self.routes)

    def ends(self) -> bytes:
        """Two bytes for each move: its start and its destination, or `PASS_ENDS`."""
        pairs = bytearray(PASS_ENDS * len(self.routes))
        for index, route in enumerate(self.routes):
            if route:
                pairs[2 * index], pairs[2 * index + 1] = route[0], route[len(route) - 1]
        return bytes(pairs)

    def cell_texts(self) -> bytearray:
        """The `cell_text` at the start and after each move, end to end."""
        signs = bytearray(self.start.cell_text, "ascii")
        texts = signs.copy()
        for route in self.routes:
            if route:
                start, end = route[0], route[len(route) - 1]
                signs[start], signs[end] = signs[end], signs[start]
            texts += signs
        return texts

    def position(self, made: int) -> Position:
        """After that many moves."""
        start = self.start
        if not made or self._listed:
            return self._listed[made - 1].after if made else start
        if made == len(self.routes) and self.final_cells:
            return Position(start.rules, self.final_cells, start.played + made)
        board = start.board()
        for route in self.routes[:made]:
            board.play(route)
        return Position(start.rules, board.snapshot(), board.played)

    def __eq__(self, other: object) -> bool:
        is_line = isinstance(other, PlayedLine)
        return is_line and (self.comments, self.moves) == (other.comments, other.moves)  # type: ignore[attr-defined]

    def __repr__(self) -> str:
        return f"<PlayedLine of {len(self.routes)} moves>"
