"""Replayed lines and moves. The objects for each move are created on first use."""

from itertools import count, cycle, islice, repeat
from operator import getitem
from typing import Literal

from starnotation.problems.problem import Problem, Span
from starnotation.record.move_data import MoveData
from starnotation.record.moves import WrittenMove, editable_moves
from starnotation.record.packed import NOTHING, OPENING, Movetext, PackedLine, SpanFinder
from starnotation.rules.board import Seat
from starnotation.rules.move import MOVES_OF, Move
from starnotation.rules.outcome import Outcome
from starnotation.rules.position import Position

# A problem with a move, before its message is built: its kind, the line, and the move's index.
Flaw = tuple[
    Literal["illegal", "round-number", "route-omitted", "non-canonical"], "PlayedLine", int
]
PASS_ENDS = b"\xfe\xfe"


class PlayedMove:
    """A legal move of a record, with the positions before and after it."""

    def __init__(
        self, move: Move, before: Position, after: Position, line: "PlayedLine", index: int
    ) -> None:
        self.move, self.before, self.after = move, before, after
        self.variations: list[PlayedLine] = line.variations.get(index, [])
        self._movetext, self._line, self._index = line.finder.movetext, line.written, index
        # Once the game can be edited, only the move's view knows where the move is stored.
        self._views = line.views

    @property
    def written(self) -> WrittenMove:
        editable_moves(self._movetext)
        return self._views[self._index]

    @property
    def mark(self) -> str | None:
        if self._views:
            return self._views[self._index].mark
        return self._line.marks.get(self._index)

    @property
    def comments(self) -> list[str]:
        if self._views:
            return self._views[self._index].comments
        return self._line.comments_at(self._index)

    @property
    def data(self) -> dict[str, str]:
        """The `[%name value]` pairs in the comments. Changing them edits the comments."""
        return MoveData(self.comments)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PlayedMove) and self._comparison_key() == other._comparison_key()

    def _comparison_key(self) -> tuple[object, ...]:
        return self.move, self.before, self.mark, self.comments, self.variations

    def __repr__(self) -> str:
        return f"<PlayedMove {self.before.round}. {self.move.seat} {self.move}{self.mark or ''}>"

    def _repr_svg_(self) -> str:
        from starnotation_viewer.notebook import picture

        return picture(self.after, self.move, self.comments, self.before)


class PlayedLine:
    """A line of play as far as it is legal; `fault` is the error that ended it, if one did.

    `routes` are its canonical routes, and `variations` are keyed by the index of the legal move
    that they replace. Only a main line has `final_cells` and an `outcome`.

    `written` is the game's own line, which later edits change. `given_routes`, `given_rounds` and
    `views` are what it held when it was checked.
    """

    def __init__(self, start: Position, finder: SpanFinder, written: PackedLine) -> None:
        self.start, self.finder, self.written = start, finder, written
        routes, rounds, views = written.routes, written.rounds, written.views
        if finder.movetext.is_editable:
            routes, rounds, views = routes.copy(), rounds.copy(), views.copy()
        self.given_routes, self.given_rounds, self.views = routes, rounds, views
        self.routes = routes
        self.variations: dict[int, list[PlayedLine]] = NOTHING
        self.opening: list[str] | None = None
        self.fault: Problem | None = None
        self.final_cells = b""
        self.outcome: Outcome | None = None
        self._moves: list[PlayedMove] | None = None
        self._listed: tuple[PlayedMove, ...] = ()

    @classmethod
    def empty(cls) -> "PlayedLine":
        """Return a line with no moves, for a game whose tags determine no start position."""
        line = PackedLine([], [])
        return cls(Position.start(), SpanFinder(Movetext(line)), line)

    def spans(self, index: int) -> tuple[Span, Span]:
        """Return where a move and its round number stand in the text."""
        if self.views:
            return self.views[index].span, self.views[index].round_span
        return self.finder.spans(self.written, index)

    def is_replay_of(self, line: PackedLine) -> bool:
        """Whether every move of the line and its variations, as they are now, was played here."""
        if line is not self.written or self.fault or line.routes != self.given_routes:
            return False
        if line.variations.keys() != self.variations.keys():
            return False
        for index, played in self.variations.items():
            written = line.variations[index]
            if len(played) != len(written) or False in map(
                PlayedLine.is_replay_of, played, written
            ):
                return False
        return True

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
    def has_changed_list(self) -> bool:
        """Whether a caller has changed the list of `moves`, which does not change the game."""
        if self._moves is not None and [*map(id, self._moves)] != [*map(id, self._listed)]:
            return True
        lines = self.variations.values()
        return True in [line.has_changed_list for others in lines for line in others]

    def seats(self) -> list[Seat]:
        """Return the seat that makes each move."""
        place = self.start.place
        return [*islice(cycle(self.start.rules.seats), place, place + len(self.routes))]

    def rounds(self) -> list[int]:
        """Return the round of each move."""
        first, seats = self.start.played, len(self.start.rules.seats)
        return [played // seats + 1 for played in range(first, first + len(self.routes))]

    def cells(self) -> list[bytes]:
        """Return the cells at the start and after each move."""
        return self.start.board().snapshots(self.routes)

    def ends(self) -> bytes:
        """Return two bytes for each move: its start and its destination, or `PASS_ENDS`."""
        pairs = bytearray(PASS_ENDS * len(self.routes))
        for index, route in enumerate(self.routes):
            if route:
                pairs[2 * index], pairs[2 * index + 1] = route[0], route[len(route) - 1]
        return bytes(pairs)

    def cell_texts(self) -> bytearray:
        """Return the `cell_text` at the start and after each move, concatenated."""
        signs = bytearray(self.start.cell_text, "ascii")
        texts = signs.copy()
        for route in self.routes:
            if route:
                start, end = route[0], route[len(route) - 1]
                signs[start], signs[end] = signs[end], signs[start]
            texts += signs
        return texts

    def position(self, made: int) -> Position:
        """Return the position after that many moves."""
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
