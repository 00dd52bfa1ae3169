"""The editor's changes to one game. Each is checked and saved before it counts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace

from starnotation.checking.check import check
from starnotation.checking.cursor import Cursor, Path
from starnotation.checking.illegal_moves import legal_move
from starnotation.checking.tag_values import checked_tag
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import tidy
from starnotation.notation.write import write
from starnotation.record.game import MOST_BYTES, MOST_DEPTH, Game
from starnotation.record.moves import Variation, WrittenMove
from starnotation.record.tag_names import canonical
from starnotation.rules import results
from starnotation.rules.board import Seat
from starnotation.rules.move import Move


@dataclass
class _Draft:
    """A copy of the game being changed, and where the cursor will be."""

    game: Game
    path: Path
    made: int

    @property
    def line(self) -> Variation:
        line = Variation(self.game.comments, self.game.moves)
        for move, variation in self.path:
            line = line.moves[move].variations[variation]
        return line

    def reopen(self) -> None:
        self.game.result = None
        self.game.tag_list = [tag for tag in self.game.tag_list if tag.name != "Termination"]
        if self.game.tag("Result"):
            self.game.set_tag("Result", results.UNFINISHED)


class Editor:
    """A change that is refused raises `ValueError`; one that cannot be saved, `OSError`."""

    def __init__(self, verdict: Verdict, save: Callable[[str], None]) -> None:
        self.cursor = Cursor(verdict).end()
        self._save = save
        self._past: list[Cursor] = []
        self._future: list[Cursor] = []

    def play(self, move: Move | str) -> None:
        """Add a move: at the end, in place of an illegal one, or else as a variation."""
        here = self.cursor
        legal = legal_move(here.position, move)
        for choice in () if here.is_at_end else here.forward().choices():
            if choice.last and choice.last.move == legal:
                self.cursor = choice
                return
        if here.is_at_end and not here.path and (ending := here.verdict.ending):
            raise ValueError(f"the game ended by {ending}; delete takes that back")
        if not here.is_at_end and len(here.path) == MOST_DEPTH:
            raise ValueError(f"variations go at most {MOST_DEPTH} deep")
        with self._change() as draft:
            moves = draft.line.moves
            if not here.is_at_end:
                others = moves[here.made].variations
                others.append(Variation([], [WrittenMove(legal.route)]))
                draft.path, draft.made = (*here.path, (here.made, len(others) - 1)), 0
            elif here.line.fault:
                moves[here.made].route = legal.route
            else:
                moves.append(WrittenMove(legal.route))
            draft.made += 1

    def comment(self, text: str) -> None:
        """Add a comment to the move just made, or to the line's start. No text clears them."""
        with self._change() as draft:
            line = draft.line
            comments = line.moves[draft.made - 1].comments if draft.made else line.comments
            comments[:] = [*comments, text] if text else []

    def mark(self, mark: str) -> None:
        """Mark the move just made; the same mark again takes it off."""
        if not self.cursor.made:
            raise ValueError("there is no move here to mark")
        with self._change() as draft:
            move = draft.line.moves[draft.made - 1]
            move.mark = None if move.mark == mark else mark

    def tag(self, name: str, value: str) -> None:
        """Set a tag; an empty value takes it off."""
        name, value = checked_tag(name, value) if value else (canonical(name), "")
        with self._change() as draft:
            draft.game.set_tag(name, value)
            if not value:
                draft.game.tag_list = [tag for tag in draft.game.tag_list if tag.name != name]
            if name == "Result":
                draft.game.result = None

    def finish(self, winner: Seat | None, ending: str) -> None:
        """End the game off the board."""
        with self._change() as draft:
            draft.game.result = results.result_for(self.cursor.position.rules, winner)
            draft.game.set_tag("Result", draft.game.result)
            draft.game.set_tag("Termination", ending)
            draft.path, draft.made = (), len(draft.game.moves)

    def delete(self) -> None:
        """Take back an ending off the board; else the move just made, and all that follows it."""
        here = self.cursor
        is_ended = here.is_at_end and not here.path and not here.position.outcome
        takes_ending = (
            is_ended and not here.line.fault and here.verdict.result != results.UNFINISHED
        )
        if not (here.made or here.path or takes_ending):
            raise ValueError("there is no move here to delete")
        with self._change() as draft:
            if not here.path:
                draft.reopen()
            if here.path and here.made <= 1:
                (move, variation), draft.path = here.path[-1], here.path[:-1]
                del draft.line.moves[move].variations[variation]
                draft.made = move + 1
            elif not takes_ending:
                draft.made -= 1
                del draft.line.moves[draft.made :]

    def promote(self) -> None:
        """Swap this variation with the line that it leaves."""
        here = self.cursor
        if not here.path or not here.line.moves:
            raise ValueError("promote takes a variation with a move; go into one first")
        with self._change() as draft:
            (index, variation), draft.path = here.path[-1], here.path[:-1]
            moves = draft.line.moves
            others, moves[index].variations = moves[index].variations, []
            chosen, others[variation] = others[variation], Variation([], moves[index:])
            chosen.moves[0].comments[:0] = chosen.comments
            chosen.moves[0].variations[:0] = others
            moves[index:] = chosen.moves
            draft.made += index
            if not draft.path:
                draft.reopen()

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

    @contextmanager
    def _change(self) -> Iterator[_Draft]:
        old = self.cursor.verdict
        game = tidy(old) if old.valid else replace(deepcopy(old.game), problems=[])
        draft = _Draft(game, self.cursor.path, self.cursor.made)
        yield draft
        new = check(game)
        is_worse = (
            old.valid or not new.start or len(new.moves) < min(len(old.moves), len(game.moves))
        )
        if (error := new.first_error) and is_worse:
            raise ValueError(error.message)
        new = check(tidy(new)) if new.valid else new
        if len((text := text_of(new)).encode()) > MOST_BYTES:
            raise ValueError("a game holds at most 4 MiB of text")
        self._save(text)
        self._past.append(self.cursor)
        self._future.clear()
        self.cursor = _nearest(new, draft.path, draft.made)


def text_of(verdict: Verdict) -> str:
    """The written form; an invalid game as it stands, so that nothing of it is lost."""
    return write(tidy(verdict) if verdict.valid else verdict.game)


def _nearest(verdict: Verdict, path: Path, made: int) -> Cursor:
    try:
        cursor = Cursor(verdict, path)
        return replace(cursor, made=min(made, len(cursor.line.moves)))
    except IndexError:  # a changed rule has cut the line short
        return Cursor(verdict).end()
