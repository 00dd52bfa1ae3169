"""The terminal editor's changes to one game: edits of nodes, each saved, and each undoable."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace

from starnotation.checking.check import check
from starnotation.checking.cursor import Cursor, Path
from starnotation.checking.tag_values import checked_tag
from starnotation.checking.verdict import Verdict
from starnotation.editing.changes import changing
from starnotation.editing.nodes import Node, edit
from starnotation.editing.tidy import text_of, tidy
from starnotation.problems.printable import one_line
from starnotation.record.game import Game
from starnotation.record.move_data import MOVE_DATA, is_a_reviews
from starnotation.record.moves import Mark
from starnotation.rules import results
from starnotation.rules.board import Seat
from starnotation.rules.move import Move
from starnotation.rules.outcome import Ending


class Editor:
    """A change that is refused raises `ValueError`; one that cannot be saved, `OSError`."""

    def __init__(self, verdict: Verdict, save: Callable[[str], None]) -> None:
        self.before_a_move: Callable[[], object] = bool  # may raise, to refuse it
        self.cursor = Cursor(verdict).end()
        self._save = save
        self._past: list[Cursor] = []
        self._future: list[Cursor] = []

    def play(self, move: Move | str) -> None:
        """Add a move: at the end, in place of an illegal one, or else as a variation."""
        self.before_a_move()
        here = self.cursor
        if here.is_at_end and not here.path and not here.position.outcome and here.verdict.ending:
            raise ValueError(f"the game ended by {here.verdict.ending}; delete takes that back")
        self._change(lambda node: node.play(move))

    def replace(self, move: Move | str) -> None:
        """Put another move in the place of the one just made, and keep the rest."""
        self._change(lambda node: node.replace(move))

    def comment(self, text: str) -> None:
        """Add a comment to the move just made, or to the line's start. No text clears them."""
        self._change(lambda node: setattr(node, "comments", [*node.comments, text] if text else []))

    @property
    def words(self) -> str:
        """The author's own at the cursor, on one line."""
        comments = (self.cursor.last or self.cursor.line).comments
        own = (MOVE_DATA.sub("", one) for one in comments if not is_a_reviews(one))
        return one_line(" ".join(" ".join(own).split()))

    def reword(self, text: str) -> None:
        """Put this in the place of `words`. Move data and a review's comment stay."""
        if text == self.words:
            return

        def change(node: Node) -> None:
            data = dict(node.data)
            node.comments = [*filter(None, [text]), *filter(is_a_reviews, node.comments)]
            node.data.update({name: data[name] for name in data if name not in node.data})

        self._change(change)

    def adopt(self, annotated: Game) -> None:
        """Take the comments, marks and variations of another record of the same moves."""

        def change(node: Node) -> Node:
            game, number = node.game, node.number
            game.moves, game.closing_comments = annotated.moves, annotated.closing_comments
            return edit(game, min(number, len(game.moves)))

        self._change(change)

    def mark(self, mark: Mark) -> None:
        """Mark the move just made; the same mark again takes it off."""
        self._change(lambda node: setattr(node, "mark", None if node.mark == mark else mark))

    def tag(self, name: str, value: str) -> None:
        """Set a tag; an empty value takes it off."""

        def change(node: Node) -> None:
            with changing(game := node.game):
                game.set_tag(*checked_tag(name, value) if value else (name, ""))
                if not value:
                    game.remove_tag(name)
                if name.lower() == "result":
                    game.result = None

        self._change(change)

    def finish(self, winner: Seat | None, ending: Ending) -> None:
        """End the game off the board."""

        def change(node: Node) -> Node:
            (last := edit(node.game)).finish(winner, ending)
            return last

        self._change(change)

    def delete(self) -> None:
        """Take back an ending off the board; else the move just made, and all that follows it."""
        here = self.cursor
        is_ended = here.is_at_end and not here.path and not here.position.outcome
        if is_ended and not here.line.fault and here.verdict.result != results.UNFINISHED:
            self._change(Node.reopen)
        elif here.path and here.made <= 1:
            replaced = here.parent()
            self._change(lambda node: node.delete() and Node.at(node.game, replaced))
        else:
            self._change(Node.delete)

    def promote(self) -> None:
        self._change(Node.promote)

    def undo(self) -> None:
        self._swap(self._past, self._future, "undo")

    def redo(self) -> None:
        self._swap(self._future, self._past, "redo")

    def _swap(self, source: list[Cursor], other: list[Cursor], word: str) -> None:
        if not source:
            raise ValueError(f"there is nothing to {word}")
        self._save(text_of(source[-1].verdict))
        other.append(self.cursor)
        self.cursor = source.pop()

    def _change(self, change: Callable[[Node], Node | None]) -> None:
        """On a copy, so that undo has the old game. The cursor goes to any node returned."""
        old = self.cursor.verdict
        game = tidy(old) if old.valid else replace(deepcopy(old.game), problems=[])
        node = Node.at(game, self.cursor)
        node = change(node) or node
        new = check(game)
        if new.line.routes != old.line.routes:  # a review's summary was of other moves
            game.closing_comments = [one for one in game.closing_comments if not is_a_reviews(one)]
        new = check(tidy(new)) if new.valid else new
        if (text := text_of(new)) != text_of(old):
            self._save(text)
            self._past.append(self.cursor)
            self._future.clear()
        self.cursor = _nearest(new, *node.place)


def _nearest(verdict: Verdict, path: Path, made: int) -> Cursor:
    try:
        cursor = Cursor(verdict, path)
        return replace(cursor, made=min(made, len(cursor.line.moves)))
    except IndexError:  # a changed rule has cut the line short
        return Cursor(verdict).end()
