"""Edit a game through nodes. A *node* is a place in a game: the start of a line, or after a move.

Each edit checks only what it changes, and does so first, so a refused edit needs no undoing.
"""

from collections.abc import Iterable, Iterator, Mapping, MutableSequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from starnotation.checking.check import check, start_of
from starnotation.checking.cursor import Cursor, Path
from starnotation.checking.ending import why_wrong_termination
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import remove_notes, remove_summary, set_mark
from starnotation.editing.side_effects import (
    reopen,
    replace_move,
    set_result,
    set_result_if_ended,
    stated_ending,
    take_ending_as_comments,
)
from starnotation.editing.tidy import reserve_bytes
from starnotation.notation.write import checked_comment, size_of_comments
from starnotation.problems.wording import listed, shortened
from starnotation.record.game import MAX_DEPTH, Game, Source
from starnotation.record.move_data import MoveData, Value, with_data
from starnotation.record.moves import MARKS, Mark, Variation, WrittenMove, plain_move
from starnotation.record.tags import OFF_BOARD, is_off_board
from starnotation.rules import results
from starnotation.rules.board import Seat
from starnotation.rules.legality import legal_move
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation.rules.results import Ending, Outcome

# Enough bytes for a round number, a mark and the brackets of a variation, or for a result.
_BYTES_AROUND_A_MOVE = 64
_BYTES_PER_HOLE = 4


def edit(game: Game | Verdict, move: int | None = None) -> "Node":
    """Return the node after that many moves of the main line, by default after the last legal one.

    Edits change the game itself.
    """
    game = game.game if isinstance(game, Verdict) else game
    if not isinstance(game, Game):
        raise ValueError(f"expected one Game, not {type(game).__name__}")
    start = start_of(game)
    if not start or not game.whole:
        error = check(game).first_error
        raise ValueError(f"this game could not be read whole: {error and error.message}")
    last = _position_after(start, game.moves).played - start.played
    if move is not None and (type(move) is bool or move not in range(last + 1)):
        raise ValueError(f"there is no move {move!r}: moves run from 0 (the start) to {last}")
    return Node(game, _Line(game), last if move is None else int(move))


def _position_after(position: Position, moves: Iterable[WrittenMove]) -> Position:
    return position.after_legal(move.holes for move in moves)


@dataclass(slots=True)
class _Line:
    """The main line, or a variation of the move at index `at` in the `outer` line."""

    owner: Game | Variation
    outer: "_Line | None" = None
    at: int = 0
    depth: int = 0

    def variations(self, at: int) -> list["_Line"]:
        others = self.owner.moves[at].variations
        return [_Line(other, self, at, self.depth + 1) for other in others]

    def alternatives(self, at: int) -> Iterator[tuple["_Line", int]]:
        """Yield the line and index of the move at `at`, and of each move that can replace it."""
        yield self, at
        for other in self.variations(at):
            if other.owner.moves:
                yield from other.alternatives(0)

    def first_moves(self, count: int) -> list[WrittenMove]:
        """Return the moves from the start of the game up to that many of this line's."""
        earlier = self.outer.first_moves(self.at) if self.outer else []
        return earlier + self.owner.moves[:count]

    def path(self) -> Path:
        if not self.outer:
            return ()
        owners = [id(other.owner) for other in self.outer.variations(self.at)]
        return (*self.outer.path(), (self.at, owners.index(id(self.owner))))


class Node:
    """A place in a game. It follows its move through other edits, until that move is deleted.

    An edit that would make the game invalid raises `ValueError` and changes nothing.
    """

    # With slots, a mistyped attribute raises an error.
    __slots__ = ("_anchor", "_line", "_made", "_position", "_revision", "game")

    def __init__(
        self, game: Game, line: _Line, made: int, position: Position | None = None
    ) -> None:
        self.game = game
        # The move just made, or else the line. It is how the node is found after an edit.
        self._anchor = line.owner.moves[made - 1] if made else line.owner
        self._line = line
        self._made = made
        self._position = position
        self._revision = game.revision

    @classmethod
    def at(cls, game: Game, cursor: Cursor) -> "Node":
        line = _Line(game)
        for move, variation in cursor.path:
            line = line.variations(move)[variation]
        return cls(game, line, cursor.made)

    def _locate(self) -> tuple[_Line, int]:
        """Return the node's line, and the number of moves made in it."""
        if self._revision != self.game.revision:
            self._line, self._made = self._search()
            self._position = None
            self._revision = self.game.revision
        return self._line, self._made

    def _search(self) -> tuple[_Line, int]:
        lines = [_Line(self.game)]
        for line in lines:
            if line.owner is self._anchor:
                return line, 0
            for at, move in enumerate(line.owner.moves):
                if move is self._anchor:
                    return line, at + 1
                if move.is_annotated:
                    lines += line.variations(at)
        raise ValueError("this node's move has been deleted from the game")

    @property
    def place(self) -> tuple[Path, int]:
        """The path and the number of moves made, as in a `Cursor`."""
        line, made = self._locate()
        return line.path(), made

    @property
    def position(self) -> Position:
        line, made = self._locate()
        if self._position is None:
            start = start_of(self.game)
            if start is None:
                raise ValueError("the game's tags give no position to start from")
            moves = line.first_moves(made)
            position = _position_after(start, moves)
            legal = position.played - start.played
            if legal < len(moves):
                raise ValueError(f"{moves[legal]}, on the way to this node, is illegal")
            self._position = position
        return self._position

    @property
    def outcome(self) -> Outcome | None:
        """How the game ends at this node, on the board or off it, or None if play can go on."""
        if self._may_end_off_board():
            return check(self.game).outcome or self.position.outcome
        return self.position.outcome

    def _is_last(self) -> bool:
        line, made = self._locate()
        return not line.outer and made == len(self.game.moves)

    def _may_end_off_board(self) -> bool:
        tag = self.game.tag("Termination") if self._is_last() else None
        return tag is not None and is_off_board(tag.value)

    @property
    def move(self) -> Move | None:
        """The move just made, or None at the start."""
        parent = self.parent
        if parent and isinstance(self._anchor, WrittenMove):
            return legal_move(parent.position, str(self._anchor))
        return None

    @property
    def number(self) -> int:
        """The number of moves made since the start of the record."""
        line, made = self._locate()
        return len(line.first_moves(made))

    @property
    def is_main_line(self) -> bool:
        line, _ = self._locate()
        return not line.outer

    @property
    def parent(self) -> "Node | None":
        """The node one move earlier, or None at the start."""
        line, made = self._locate()
        if not made and not line.outer:
            return None
        made = max(0, made - 1)
        while not made and line.outer:
            line, made = line.outer, line.at
        return Node(self.game, line, made)

    @property
    def children(self) -> list["Node"]:
        """The nodes one move later: first this line's next move, then its variations."""
        line, made = self._locate()
        if made == len(line.owner.moves):
            return []
        return [Node(self.game, other, at + 1) for other, at in line.alternatives(made)]

    @property
    def mark(self) -> Mark | None:
        return getattr(self._anchor, "mark", None)  # the start of a line has none

    @mark.setter
    def mark(self, mark: Mark | None) -> None:
        _check_mark(mark)
        self._locate()
        if not isinstance(self._anchor, WrittenMove):
            raise ValueError("there is no move here to mark")
        reserve_bytes(self.game, len(mark or ""))
        set_mark(self._anchor, mark)

    @property
    def comments(self) -> MutableSequence[str]:
        """The comments on the move, or at the start of a line those before its first move."""
        return _Comments(self)

    @comments.setter
    def comments(self, comments: Iterable[str]) -> None:
        if isinstance(comments, str):
            raise ValueError("comments is a list of texts, not one text")
        checked = [checked_comment(comment) for comment in comments]
        stored = self._stored_comments()
        growth = size_of_comments(checked) - size_of_comments(stored)
        reserve_bytes(self.game, growth + _BYTES_AROUND_A_MOVE)
        stored[:] = checked

    def _stored_comments(self) -> list[str]:
        self._locate()
        return self._anchor.comments

    @property
    def data(self) -> MoveData:
        """The `[%name value]` pairs in the comments. Numbers can be set, and read back as text."""
        return MoveData(self._stored_comments(), partial(setattr, self, "comments"))

    @data.setter
    def data(self, data: Mapping[str, Value]) -> None:
        self.data.change(dict(data), removed=self.data.keys() - data.keys())

    def play(
        self,
        move: Move | str,
        *,
        comment: str | None = None,
        mark: Mark | None = None,
        data: Mapping[str, Value] | None = None,
    ) -> "Node":
        """Return the node after a move. A new move extends the line or starts a variation."""
        legal = legal_move(self.position, move)
        route = bytes(legal.numbers)
        _check_mark(mark)
        existing = self._find_next_move(route)
        written = existing[0].owner.moves[existing[1]] if existing else plain_move(route)
        growth = _BYTES_PER_HOLE * len(route)
        comments = None
        if comment is not None or data is not None:
            added = [] if comment is None else [checked_comment(comment)]
            comments = written.comments + added
            for name, value in dict(data or {}).items():
                comments = with_data(comments, name, value)
            growth += size_of_comments(comments) - size_of_comments(written.comments)
        reserve_bytes(self.game, growth + _BYTES_AROUND_A_MOVE)

        after = self.position.after_route(route)
        line, at = existing or self._add(written, after)
        stored = line.owner.moves[at]
        if comments is not None:
            # A move that takes the place of an illegal one keeps that one's comments.
            stored.comments[:] = comments if stored is written else stored.comments + comments
        if mark:
            set_mark(stored, mark)
        return Node(self.game, line, at + 1, after)

    def _find_next_move(self, route: bytes) -> tuple[_Line, int] | None:
        """Return the line and index of this next move, if the game has it already."""
        line, made = self._locate()
        if made == len(line.owner.moves):
            return None
        board = self.position.board()
        if board.judge(line.owner.moves[made].holes):
            return None
        for other, at in line.alternatives(made):
            if not board.judge(other.owner.moves[at].holes) and board.canonical == route:
                return other, at
        return None

    def _add(self, written: WrittenMove, after: Position) -> tuple[_Line, int]:
        """Put a new move after this node, and return its line and index."""
        game = self.game
        line, made = self._locate()
        moves = line.owner.moves
        if made == len(moves):
            if self._may_end_off_board():
                _require_open(check(game))
            moves.append(written)
            if not line.outer:
                remove_summary(game, made)
                set_result_if_ended(game, after)
            return line, made
        if self.position.board().judge(moves[made].holes):
            remove_notes(moves, made)
            moves[made].route = written.route
            self._changed_from(line, made)
            return line, made
        if line.depth == MAX_DEPTH:
            raise ValueError(f"variations go at most {MAX_DEPTH} deep")
        moves[made].variations.append(Variation([], [written]))
        return line.variations(made)[-1], 0

    def _changed_from(self, line: _Line, index: int) -> None:
        """Bring the rest of the game up to date, after a change to this line's moves."""
        self.game.revision += 1
        start = start_of(self.game)
        if start and not line.outer:
            remove_summary(self.game, index)
            set_result_if_ended(self.game, _position_after(start, self.game.moves))

    def replace(self, move: Move | str, *, keep_cut: bool | None = None) -> list[str]:
        """Put another move in this one's place. Later moves stay, up to one that is now illegal.

        A review is removed from this move on. A result that no longer holds is kept in a comment,
        and with `keep_cut` so are the variations and annotated moves that are cut. That is the
        default, except in a game that the caller made with `new_game`, which holds nobody else's
        work. Returns a sentence for each effect, which quotes what was cut.
        """
        if keep_cut is None:
            keep_cut = self.game.source != Source()
        line, made = self._locate()
        parent = self.parent
        if not made or not parent:
            raise ValueError("there is no move here to replace")
        before = parent.position
        legal = legal_move(before, move)
        if _position_after(before, line.owner.moves[made - 1 : made]) == before.after(legal):
            return []
        notices = replace_move(self.game, line.owner, made - 1, legal, before, keep_cut)
        self._changed_from(line, made - 1)
        return notices

    def delete(self) -> "Node":
        """Delete this move, its variations and all later moves, and return the previous node.

        An off-board ending is kept in a comment there. A result on the board is just removed.
        """
        game = self.game
        line, made = self._locate()
        parent = self.parent
        if not parent:
            raise ValueError("there is no move here to delete")
        moves = line.owner.moves
        if line.outer and made <= 1:
            # Variations of a variation's first move start from the same position, so they stay.
            _, index = line.path()[-1]
            others = moves[0].variations if moves else []
            line.outer.owner.moves[line.at].variations[index : index + 1] = others
        else:
            if not line.outer:
                if (
                    stated_ending(game)
                    and not _position_after(parent.position, moves[made - 1 :]).outcome
                ):
                    lead_in = f"Before {self._anchor} was deleted, the record ended with"
                    parent._stored_comments().extend(take_ending_as_comments(game, lead_in))
                reopen(game)
            del moves[made - 1 :]
        self._changed_from(line, made - 1)
        return parent

    def promote(self) -> list[str]:
        """Swap this variation with the line that it branches from.

        The old main line keeps its result and closing comments as comments on its last move.
        Returns a sentence that says so, if it had any.
        """
        line, _ = self._locate()
        outer, at = line.outer, line.at
        chosen = line.owner.moves
        if not outer or not chosen:
            raise ValueError("promote takes a variation with a move; go into one first")
        moves = outer.owner.moves
        if line.depth + _depth(moves[at + 1 :]) > MAX_DEPTH:
            raise ValueError(f"variations go at most {MAX_DEPTH} deep")
        reserve_bytes(self.game, _BYTES_AROUND_A_MOVE)
        what_moved = stated_ending(self.game) or "The closing comments"
        ending = []
        if not outer.outer:
            ending = take_ending_as_comments(self.game, "This was the main line, with")
        moves[-1].comments += [one for one in ending if one not in moves[-1].comments]

        _, index = line.path()[-1]
        others = moves[at].variations
        moves[at].variations = []
        others[index] = Variation([], moves[at:])
        chosen[0].comments[:0] = line.owner.comments
        chosen[0].variations[:0] = others
        moves[at:] = chosen
        if self._anchor is line.owner:
            self._anchor = chosen[0]
        self._changed_from(outer, at)
        return [f"{what_moved} moved to a comment at the end of the old line."] if ending else []

    def finish(self, winner: Seat | None, ending: Ending) -> None:
        """End the game here, off the board. A winner of None means a draw or a lost solitaire."""
        if not self._is_last():
            raise ValueError("a game ends after the last move of its main line")
        rules = self.position.rules
        if winner not in (None, *rules.seats):
            raise ValueError(f"the winner is {listed([*rules.seats, 'None'])}, not {winner!r}")
        if ending not in OFF_BOARD:
            raise ValueError(f"an ending off the board is {listed(OFF_BOARD)}, not {ending!r}")
        result = results.result_for(rules, winner, ending)
        why = why_wrong_termination(ending, self.position, result)
        if why:
            raise ValueError(f'Termination cannot be "{ending}": {why}')
        reserve_bytes(self.game, 2 * _BYTES_AROUND_A_MOVE)
        self.game.set_tag("Result", result)
        self.game.set_tag("Termination", ending)
        set_result(self.game, result)

    def reopen(self) -> None:
        """Remove an off-board ending."""
        if not edit(self.game).position.outcome:
            reopen(self.game)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._anchor is other._anchor

    def __hash__(self) -> int:
        return id(self._anchor)

    def __repr__(self) -> str:
        if isinstance(self._anchor, WrittenMove):
            return f"<Node after {self._anchor}>"
        return "<Node at the start>"

    def _repr_svg_(self) -> str:
        from starnotation_viewer.notebook import picture

        parent = self.parent
        return picture(self.position, self.move, self.comments, parent.position if parent else None)


def _require_open(verdict: Verdict) -> None:
    """Refuse to go on in a valid game whose `Termination` is off the board."""
    if verdict.valid:
        how = f"ended by {verdict.ending}" if verdict.ending else "was abandoned"
        raise ValueError(f"the game {how}; to play on, delete its Termination first")


def _depth(line: list[WrittenMove]) -> int:
    """Return how deeply the line's variations are nested."""
    return max((1 + _depth(other.moves) for move in line for other in move.variations), default=0)


def _check_mark(mark: object) -> None:
    if mark is not None and mark not in MARKS:
        raise ValueError(f"a mark is {listed([*MARKS, 'None'])}, not {shortened(repr(mark))}")


class _Comments(MutableSequence[str]):
    """A node's comments. Each change is made to a copy, which the node then checks and stores."""

    def __init__(self, node: Node) -> None:
        self._node = node

    def __getitem__(self, index: Any) -> Any:
        return self._node._stored_comments()[index]

    def __len__(self) -> int:
        return len(self._node._stored_comments())

    def __setitem__(self, index: Any, value: Any) -> None:
        comments = self[:]
        comments[index] = value
        self._node.comments = comments

    def __delitem__(self, index: Any) -> None:
        del self._node._stored_comments()[index]

    def insert(self, index: int, value: str) -> None:
        self[index:index] = [value]

    def extend(self, values: Iterable[str]) -> None:
        if isinstance(values, str):
            raise ValueError("extend takes a list of texts; append takes one")
        self[len(self) :] = values

    def __add__(self, other: Iterable[str]) -> list[str]:
        return [*self, *other]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | _Comments) and self[:] == other[:]

    def __repr__(self) -> str:
        return repr(self[:])
