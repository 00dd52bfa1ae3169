"""Replay a line of written moves, and its variations, through the rules.

The result is a `PlayedLine`: the line as far as it is legal. Checking needs only its routes, so the
`PlayedMove`s, which have positions, are made when they are first asked for.

Cython compiles this module with `replay.pxd`.
"""

from itertools import cycle, islice

from starnotation.problems.problem import FAULTS, Code, Problem
from starnotation.record.move_data import MoveData
from starnotation.record.moves import WrittenMove
from starnotation.rules.board import Seat
from starnotation.rules.kernel import Board
from starnotation.rules.move import MOVES_OF, Move
from starnotation.rules.position import Position, outcome_on
from starnotation.rules.results import Outcome

PASS_ENDS = b"\xfe\xfe"
_MAX_MOVES_TO_REPLAY = 128


class Flaw:
    """A problem with the move at `index` in `line`, before its message is worded.

    A typed game can have dozens of warnings, of which a report shows one of each kind.
    """

    def __init__(self, code: Code, line: "PlayedLine", index: int) -> None:
        self.code = code
        self.line = line
        self.index = index


class PlayedMove:
    """A legal move of a record, with the positions before and after it."""

    def __init__(
        self,
        written: WrittenMove,
        move: Move,
        before: Position,
        after: Position,
        variations: list["PlayedLine"],
    ) -> None:
        self.written = written
        self.move = move
        self.before = before
        self.after = after
        self.variations = variations

    @property
    def mark(self) -> str | None:
        return self.written.mark

    @property
    def comments(self) -> list[str]:
        return self.written.comments

    @property
    def data(self) -> MoveData:
        """The `[%name value]` pairs in the comments. Changing them edits the comments."""
        return MoveData(self.comments)

    def _values(self) -> tuple[object, ...]:
        return self.move, self.before, self.mark, self.comments, self.variations

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PlayedMove) and self._values() == other._values()

    def __repr__(self) -> str:
        return f"<PlayedMove {self.before.round}. {self.move.seat} {self.move}{self.mark or ''}>"

    def _repr_svg_(self) -> str:
        from starnotation_viewer.notebook import picture

        return picture(self.after, self.move, self.comments, self.before)


class PlayedLine:
    """A line of play as far as it is legal. `fault` is the error that ended it, if one did.

    `written` has the line's nodes, illegal ones included, and `routes` has the canonical route of
    each legal one. `variations` are keyed by the index of the legal move that they replace.
    `comments` open the line, and `outcome` is the win or draw that it reaches on the board.
    """

    def __init__(self, start: Position, comments: list[str], written: list[WrittenMove]) -> None:
        self.start = start
        self.comments = comments
        self.written = written
        self.routes: list[bytes] = []
        self.variations: dict[int, list[PlayedLine]] = {}
        self.fault: Problem | None = None
        self.outcome: Outcome | None = None
        self._final_cells = start.cells
        self._moves: list[PlayedMove] | None = None

    @property
    def moves(self) -> list[PlayedMove]:
        if self._moves is None:
            self._moves = self._played_moves()
        return self._moves

    def _played_moves(self) -> list[PlayedMove]:
        moves = []
        before = self.start
        cells = self.cells()
        for index, seat in enumerate(self.seats()):
            move = MOVES_OF[seat][self.routes[index]]
            after = Position(before.rules, cells[index + 1], before.played + 1)
            variations = self.variations.get(index, [])
            moves.append(PlayedMove(self.written[index], move, before, after, variations))
            before = after
        return moves

    @property
    def moves_were_changed(self) -> bool:
        """Whether a caller has changed a list of `moves`, which does not change the game."""
        if self._moves is None:
            return False
        if [played.written for played in self._moves] != self.written[: len(self.routes)]:
            return True
        others = [other for played in self._moves for other in played.variations]
        return any(other.moves_were_changed for other in others)

    def annotated(self) -> dict[int, WrittenMove]:
        """Return the legal moves that have a mark, a comment or a variation, by index."""
        found = {}
        for index in range(len(self.routes)):
            if self.written[index].is_annotated:
                found[index] = self.written[index]
        return found

    def seats(self) -> list[Seat]:
        """Return the seat that makes each move."""
        place = self.start.place
        return [*islice(cycle(self.start.rules.seats), place, place + len(self.routes))]

    def rounds(self) -> list[int]:
        """Return the round of each move."""
        first = self.start.played
        seats = len(self.start.rules.seats)
        return [played // seats + 1 for played in range(first, first + len(self.routes))]

    def cells(self) -> list[bytes]:
        """Return the cells at the start and after each move."""
        return self.start.board().snapshots(self.routes)

    def ends(self) -> bytes:
        """Return two bytes for each move: its start and its destination, or `PASS_ENDS`."""
        pairs = bytearray(PASS_ENDS * len(self.routes))
        for index, route in enumerate(self.routes):
            if route:
                pairs[2 * index] = route[0]
                pairs[2 * index + 1] = route[len(route) - 1]
        return bytes(pairs)

    def position(self, made: int) -> Position:
        """Return the position after that many moves."""
        start = self.start
        if made == len(self.routes):
            return Position(start.rules, self._final_cells, start.played + made)
        # Making every move once is quicker than replaying a long line for each of its warnings.
        if made > _MAX_MOVES_TO_REPLAY:
            return self.moves[made].before
        board = start.board()
        for route in self.routes[:made]:
            board.play(route)
        return Position(start.rules, board.snapshot(), board.played)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PlayedLine):
            return False
        return self.comments == other.comments and self.moves == other.moves

    def __repr__(self) -> str:
        return f"<PlayedLine of {len(self.routes)} moves>"


def replay(
    start: Position, comments: list[str], moves: list[WrittenMove], flaws: list[Flaw]
) -> PlayedLine:
    """Play a line up to its first error, adding what is wrong to `flaws` in the text's order."""
    board = Board(start.rules.kernel_rules, start.cells, start.played)
    # The list is copied, so that later edits add no moves to the verdict.
    line = PlayedLine(start, comments, moves.copy())
    is_misnumbered = False
    for index in range(len(moves)):
        move = moves[index]
        if move.round is not None and not is_misnumbered:
            stated_round = move.round
            is_misnumbered = stated_round != board.round
            if is_misnumbered:
                flaws.append(Flaw("round-number", line, index))
        fault = board.judge(move.holes)
        if fault:
            flaws.append(Flaw(FAULTS[fault], line, index))  # type: ignore[arg-type]
        elif board.canonical is not move.holes:
            code: Code = "route-omitted" if len(move.holes) == 2 else "non-canonical"
            flaws.append(Flaw(code, line, index))
        # The variations of an illegal move are checked too, as they start before it.
        if move._variations:
            here = Position(start.rules, board.snapshot(), board.played) if index else start
            others = []
            for other in move._variations:
                others.append(replay(here, other.comments, other.moves, flaws))
            if not fault:
                line.variations[index] = others
        if fault:
            break
        line.routes.append(board.canonical)
        board.play(move.holes)
    line._final_cells = board.snapshot()
    line.outcome = outcome_on(board, start.rules)
    return line
