"""Editing a game through nodes. There is a node before the first move and after each move."""

from collections.abc import Iterable, Mapping, MutableSequence
from functools import partial
from typing import Any, NamedTuple, cast

from starnotation.checking.check import check, start_of
from starnotation.checking.cursor import Cursor, Path
from starnotation.checking.illegal_moves import legal_move
from starnotation.checking.verdict import Verdict
from starnotation.editing.appending import OpenEnd, append_move, open_end
from starnotation.editing.lines import alternatives, depth
from starnotation.editing.replacing import replace_move
from starnotation.editing.review_notes import remove_review
from starnotation.editing.stated_result import (
    ending_as_comments,
    reopen,
    state_result,
    stated_ending,
)
from starnotation.editing.transaction import checked_comment, transaction
from starnotation.problems.wording import listed, shortened
from starnotation.record.game import MAX_DEPTH, Game
from starnotation.record.list_view import ListView
from starnotation.record.move_data import MoveData, Value
from starnotation.record.moves import MARKS, Mark, MoveList, Variation, WrittenMove
from starnotation.record.packed import OPENING, PackedLine
from starnotation.record.tag_names import OFF_BOARD
from starnotation.rules import results
from starnotation.rules.board import Seat
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.outcome import Ending, Outcome
from starnotation.rules.position import Position


def edit(game: Game | Verdict, move: int | None = None) -> "Node":
    """Return the node after that many moves of the main line, by default after the last legal one.

    Edits change the game itself.
    """
    game = game.game if isinstance(game, Verdict) else game
    verdict = check(game)
    if (error := verdict.first_error) and not (game.whole and verdict.start):
        raise ValueError(f"this game could not be read whole: {error.message}")
    last = len(verdict.line.routes)
    if move is not None and (type(move) is bool or move not in range(last + 1)):
        raise ValueError(f"there is no move {move!r}: moves run from 0 (the start) to {last}")
    made = last if move is None else int(move)
    end = open_end(verdict) if made == last else None
    return Node(game, game.moves[made - 1] if made else None, end)


class _Location(NamedTuple):
    """Where a node is: the lines from the main line inward, and the moves made in the last."""

    lines: tuple[PackedLine, ...]
    path: Path
    made: int

    @property
    def moves(self) -> MoveList:
        return MoveList(self.lines[-1])


class Node:
    """A place in a game. It follows its move through other edits, until that move is deleted.

    An edit that would make the game invalid raises `ValueError` and changes nothing.
    """

    __slots__ = (
        "_anchor",
        "_end",
        "game",
    )  # a mistyped attribute raises an error

    def __init__(
        self, game: Game, anchor: WrittenMove | PackedLine | None, end: OpenEnd | None = None
    ) -> None:
        """`anchor` is the move just made, a variation at its start, or None at the game's start."""
        self.game, self._anchor, self._end = game, anchor, end

    @classmethod
    def at(cls, game: Game, cursor: Cursor) -> "Node":
        line = game.moves.line
        for move, variation in cursor.path:
            line = line.variations[move][variation]
        if cursor.made:
            return cls(game, line.views[cursor.made - 1])
        return cls(game, line if cursor.path else None)

    @property
    def place(self) -> tuple[Path, int]:
        """The path and the number of moves made, as in a `Cursor`."""
        return self._location()[1:]

    @property
    def position(self) -> Position:
        if end := self._known_end():
            return end.position
        place, start = self._location(), start_of(self.game)
        if start is None:
            raise ValueError("the game's tags give no position to start from")
        board = start.board()
        for line, made in zip(
            place.lines, [*(at for at, _ in place.path), place.made], strict=True
        ):
            for index, route in enumerate(line.routes[:made]):
                if board.judge(route):
                    raise ValueError(f"{line.views[index]}, on the way to this node, is illegal")
                board.play(board.canonical)
        return Position(start.rules, board.snapshot(), board.played)

    @property
    def outcome(self) -> Outcome | None:
        """How the game ends at this node, on the board or off it, or None if play can go on."""
        if self._known_end():
            return None
        return (check(self.game).outcome if self._is_last else None) or self.position.outcome

    @property
    def move(self) -> Move | None:
        """The move just made, or None at the start."""
        parent, written = self.parent, self._written_move
        return legal_move(parent.position, str(written)) if parent and written else None

    @property
    def number(self) -> int:
        """The number of moves made since the start of the record."""
        place = self._location()
        return sum(at for at, _ in place.path) + place.made

    @property
    def is_main_line(self) -> bool:
        return not self._location().path

    @property
    def parent(self) -> "Node | None":
        """The node one move earlier, or None at the start."""
        lines, path, made = self._location()
        if not made and not path:
            return None
        made = max(0, made - 1)
        while not made and path:
            lines, made, path = lines[:-1], path[-1][0], path[:-1]
        return Node(self.game, lines[-1].views[made - 1] if made else None)

    @property
    def children(self) -> list["Node"]:
        """The nodes one move later: first this line's next move, then its variations."""
        place = self._location()
        following = place.moves[place.made : place.made + 1]
        return [Node(self.game, move) for first in following for move in alternatives(first)]

    @property
    def mark(self) -> Mark | None:
        return cast(Mark | None, self._written_move and self._written_move.mark)

    @mark.setter
    def mark(self, mark: Mark | None) -> None:
        _check_mark(mark)
        if not self._location().made or not self._written_move:
            raise ValueError("there is no move here to mark")
        with transaction(self.game):
            self._written_move.mark = mark

    @property
    def comments(self) -> MutableSequence[str]:
        """The comments on the move, or at the start of a line those before its first move."""
        return _Comments(self)

    @comments.setter
    def comments(self, comments: Iterable[str]) -> None:
        if isinstance(comments, str):
            raise ValueError("comments is a list of texts, not one text")
        checked = [*map(checked_comment, comments)]
        with transaction(self.game):
            self._comments[:] = checked

    @property
    def data(self) -> dict[str, Any]:
        """The `[%name value]` pairs in the comments. Numbers can be set, and read back as text."""
        return MoveData(self._comments, partial(setattr, self, "comments"))

    @data.setter
    def data(self, data: Mapping[str, Value]) -> None:
        new, current = {**data}, self.data
        with transaction(self.game):
            for name in [*current.keys() - new.keys()]:
                del current[name]
            current.update(new)

    def play(
        self,
        move: Move | str,
        *,
        comment: str | None = None,
        mark: Mark | None = None,
        data: Mapping[str, Value] | None = None,
    ) -> "Node":
        """Return the node after a move. A new move extends the line or starts a variation."""
        if self._is_last and (end := self._known_end() or open_end(check(self.game))):
            legal = legal_move(end.position, move)
            written = _annotated_move(legal, comment, mark, data)
            if new_end := append_move(self.game, end, legal, written):
                return Node(self.game, written, new_end)
        with transaction(self.game):
            node = self._child(legal_move(self.position, move))
            if mark is not None:
                node.mark = mark
            if comment is not None:
                node.comments.append(comment)
            if data is not None:
                node.data.update(data)
        return node

    def _child(self, move: Move) -> "Node":
        place, position = self._location(), self.position
        if place.made == len(place.moves):
            if not place.path and (ending := check(self.game).ending):
                raise ValueError(f"the game ended by {ending}; take that back first")
            place.moves.append(WrittenMove(move.route))
            return Node(self.game, place.moves[-1])
        following = place.moves[place.made]
        if not isinstance(judge(position, following.route), Move):
            remove_review(self.game, place.moves, place.made)
            following.route = move.route  # the new move replaces the illegal one
        for other in alternatives(following):
            if judge(position, other.route) == move:
                return Node(self.game, other)
        if len(place.path) == MAX_DEPTH:
            raise ValueError(f"variations go at most {MAX_DEPTH} deep")
        following.variations.append(Variation([], [written := WrittenMove(move.route)]))
        return Node(self.game, written)

    def replace(self, move: Move | str, *, keep_cut: bool = False) -> list[str]:
        """Put another move in this one's place. Later moves stay, up to one that is now illegal.

        A review is removed from this move on. A result that no longer holds is kept in a comment,
        and with `keep_cut` so are annotated moves that are cut. Returns a sentence for each effect.
        """
        place, parent = self._location(), self.parent
        if not place.made or not parent:
            raise ValueError("there is no move here to replace")
        legal = legal_move(before := parent.position, move)
        with transaction(self.game):
            line, index = Variation.viewing(place.lines[-1]), place.made - 1
            return replace_move(self.game, line, index, legal, before, keep_cut)

    def delete(self) -> "Node":
        """Delete this move, its variations and all later moves, and return the previous node.

        An off-board ending is kept in a comment there. A result on the board is deleted too.
        """
        place, parent = self._location(), self.parent
        if not parent:
            raise ValueError("there is no move here to delete")
        with transaction(self.game):
            if not place.path and stated_ending(self.game) and not check(self.game).line.outcome:
                lead_in = f"Before {self._written_move} was deleted, the record ended with"
                parent._comments.extend(ending_as_comments(self.game, lead_in))
            if place.path and place.made <= 1:
                at, variation = place.path[-1]
                # Variations of a variation's first move start from the same position, so they stay.
                others = place.moves[0].variations[:] if place.moves else []
                place.lines[-2].views[at].variations[variation : variation + 1] = others
            else:
                del place.moves[place.made - 1 :]
            if not place.path:
                reopen(self.game)
        return parent

    def promote(self) -> list[str]:
        """Swap this variation with the line that it branches from.

        The old main line keeps its result and closing comments as comments on its last move.
        Returns a sentence that says so, if it had any.
        """
        place = self._location()
        if not place.path or not place.moves:
            raise ValueError("promote takes a variation with a move; go into one first")
        at, variation = place.path[-1]
        moves, chosen = MoveList(place.lines[-2]), Variation.viewing(place.lines[-1])
        with transaction(self.game):
            is_main = len(place.path) == 1
            moved = stated_ending(self.game) or "The closing words"
            ending = (
                ending_as_comments(self.game, "This was the main line, with") if is_main else []
            )
            moves[-1].comments += [one for one in ending if one not in moves[-1].comments]
            others = moves[at].variations.copy()
            moves[at].variations.clear()
            demoted, promoted = moves.take_from(at), chosen.moves.take_from(0)
            others[variation] = Variation([], demoted)
            promoted[0].comments[:0] = chosen.comments
            promoted[0].variations[:0] = others
            moves.extend(promoted)
            if depth(self.game.moves) > MAX_DEPTH:
                raise ValueError(f"variations go at most {MAX_DEPTH} deep")
        if self._anchor is chosen.line:
            self._anchor = moves[at]
        return [f"{moved} moved to a comment at the end of the old line."] if ending else []

    def finish(self, winner: Seat | None, ending: Ending) -> None:
        """End the game here, off the board. A winner of None means a draw."""
        place, rules = self._location(), self.position.rules
        if place.path or place.made < len(place.moves):
            raise ValueError("a game ends after the last move of its main line")
        if winner not in (None, *rules.seats):
            raise ValueError(f"the winner is {listed([*rules.seats, 'None'])}, not {winner!r}")
        if ending not in OFF_BOARD:
            raise ValueError(f"an ending off the board is {listed(OFF_BOARD)}, not {ending!r}")
        with transaction(self.game):
            self.game.set_tag("Result", result := results.result_for(rules, winner))
            self.game.set_tag("Termination", ending)
            state_result(self.game, result)

    def reopen(self) -> None:
        """Remove an off-board ending."""
        with transaction(self.game):
            reopen(self.game)

    @property
    def _is_last(self) -> bool:
        """Whether this is the end of the main line."""
        moves = self.game.moves.line.views
        return self._anchor is (moves[-1] if moves else None)

    def _known_end(self) -> OpenEnd | None:
        """Return what this node knows of the game's end, unless an edit has outdated it."""
        end = self._end
        return end if end and self._is_last and end.is_end_of(self.game) else None

    @property
    def _written_move(self) -> WrittenMove | None:
        return self._anchor if isinstance(self._anchor, WrittenMove) else None

    @property
    def _comments(self) -> list[str]:
        self._location()
        if isinstance(self._anchor, PackedLine):
            return self._anchor.comments_at(OPENING)
        return self._anchor.comments if self._anchor else self.game.comments

    def _location(self) -> _Location:
        anchor, waiting = self._anchor, [_Location((self.game.moves.line,), (), 0)]
        for place in waiting:
            line = place.lines[-1]
            if anchor is None or anchor is line:
                return place
            if isinstance(anchor, WrittenMove) and anchor.line is line:
                return place._replace(made=anchor.index + 1)
            for at, variations in line.variations.items():
                for index, other in enumerate(variations):
                    waiting.append(_Location((*place.lines, other), (*place.path, (at, index)), 0))
        raise ValueError("this node's move has been deleted from the game")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.game is other.game and self._anchor is other._anchor

    def __hash__(self) -> int:
        return id(self._anchor)

    def __repr__(self) -> str:
        return f"<Node after {self._written_move}>" if self._written_move else "<Node at the start>"

    def _repr_svg_(self) -> str:
        from starnotation_viewer.notebook import picture

        parent = self.parent
        return picture(self.position, self.move, self.comments, parent.position if parent else None)


def _check_mark(mark: object) -> None:
    if mark not in (None, *MARKS):
        raise ValueError(f"a mark is {listed([*MARKS, 'None'])}, not {shortened(repr(mark))}")


def _annotated_move(
    move: Move, comment: str | None, mark: Mark | None, data: Mapping[str, Value] | None
) -> WrittenMove:
    _check_mark(mark)
    comments = [] if comment is None else [checked_comment(comment)]
    if data is not None:
        MoveData(comments).update(data)
    return WrittenMove(move.route, mark, [*map(checked_comment, comments)])


class _Comments(ListView[str]):
    """A node's comments, with each change checked."""

    def __init__(self, node: Node) -> None:
        self._node = node

    def _read(self) -> list[str]:
        return self._node._comments

    def _write(self, items: list[str]) -> None:
        self._node.comments = items

    def extend(self, values: Iterable[str]) -> None:
        if isinstance(values, str):
            raise ValueError("extend takes a list of texts; append takes one")
        self[len(self) :] = values
