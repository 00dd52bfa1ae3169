"""The model behind the terminal editor, and the lines that can be typed into it.

Each edit is saved at once and can be undone. A typed line holds moves, a mark, a comment, a tag or
a command.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import filterfalse
from typing import cast

from starnotation.checking.check import check
from starnotation.checking.cursor import Cursor, Path
from starnotation.checking.tags import checked_tag
from starnotation.checking.verdict import Verdict
from starnotation.editing.nodes import Node, edit
from starnotation.editing.review_notes import is_review_comment, is_reviewed, remove_whole_review
from starnotation.editing.side_effects import stated_ending
from starnotation.editing.tidy import text_of, tidy
from starnotation.notation.lenient import tags_on_line
from starnotation.notation.split import games_in
from starnotation.problems.wording import Word, one_line, one_of, shortened
from starnotation.record.arrows import (
    COLOURS,
    Arrow,
    Drawing,
    Ring,
    parse_drawing,
    toggled,
    without_drawings,
)
from starnotation.record.game import Game
from starnotation.record.move_data import data_in, only_data, without_data
from starnotation.record.moves import MARKS, Mark
from starnotation.record.tags import OFF_BOARD
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation.rules.results import Ending
from starnotation.spelling import fold


class Editor:
    """Edits one game. A refused change raises `ValueError`, and a failed save raises `OSError`.

    `notices` collects a sentence for each side effect of a saved change.
    """

    def __init__(self, verdict: Verdict, save: Callable[[str], None]) -> None:
        self.cursor = Cursor(verdict).end()
        self.notices: list[str] = []
        self._save = save
        self._undo_stack: list[Cursor] = []
        self._redo_stack: list[Cursor] = []

    def play(self, move: Move | str) -> None:
        """Add a move at the end, in place of an illegal move, or else as a variation."""
        self._change(lambda node: node.play(move))

    def replace(self, move: Move | str) -> None:
        """Replace the move just made, and keep the later moves that are still legal."""
        self._change(lambda node: node.replace(move, keep_cut=True))

    def comment(self, text: str) -> None:
        """Add a comment at the cursor. Empty text removes all the comments there."""
        self._set_comments([*self._comments, text] if text else [])

    @property
    def _comments(self) -> list[str]:
        return (self.cursor.last or self.cursor.line).comments

    def _set_comments(self, comments: list[str]) -> None:
        self._change(lambda node: setattr(node, "comments", comments))

    @property
    def words(self) -> str:
        """The author's comments at the cursor on one line, without move data or review comments."""
        own = without_data(filterfalse(is_review_comment, self._comments), data_in(self._comments))
        return one_line(" ".join(" ".join(own).split()))

    def reword(self, text: str) -> None:
        """Replace `words` with this text. Move data and review comments are kept."""
        if text == self.words:
            return

        def change(node: Node) -> None:
            # Keep each comment's data apart, since a review's label applies only to its comment.
            kept = [text] if text else []
            for comment in node.comments:
                kept += [comment] if is_review_comment(comment) else only_data([comment])
            node.comments = kept
            node.data.update(data_in([text]))

        self._change(change)

    def adopt(self, annotated: Game) -> None:
        """Take the comments, marks and variations of another record of the same moves."""

        def change(node: Node) -> Node:
            game = node.game
            game.moves = annotated.moves
            game.comments, game.closing_comments = annotated.comments, annotated.closing_comments
            return edit(game, min(self.cursor.number, len(game.moves)))

        self._change(change)

    def mark(self, mark: Mark) -> None:
        """Mark the move just made. Giving the same mark again removes it."""
        self._change(lambda node: setattr(node, "mark", None if node.mark == mark else mark))

    def toggle_drawing(self, drawing: Drawing) -> None:
        """Add an arrow or a ring at the cursor, or remove it if it is there."""
        self._set_comments(toggled(self._comments, drawing))

    def clear_drawings(self, kind: type[Drawing]) -> None:
        """Remove all the arrows, or all the rings, at the cursor."""
        self._set_comments(without_drawings(self._comments, lambda one: isinstance(one, kind)))

    def tag(self, name: str, value: str) -> None:
        """Set a tag. An empty value removes it."""
        self.set_tags({name: value})

    def set_up(self, position: Position) -> None:
        """Start from this position. A seat with no pieces is dropped, and few pieces get a tag."""
        holes = {seat: position.holes(seat) for seat in position.rules.seats}
        holes = {seat: names for seat, names in holes.items() if names}
        if not holes:
            raise ValueError("the board has no piece")
        tags = {"Setup": position.setup}
        if len(holes) < len(position.rules.seats):
            parts = [f"{seat}: {' '.join(names)}" for seat, names in holes.items()]
            if position.seat in holes:
                parts.append(f"next: {position.seat}")
            tags = {"Seats": " ".join(holes), "Setup": "; ".join(parts)}
        if {*map(len, holes.values())} != {position.rules.pieces}:
            tags = {"Pieces": "any"} | tags
        self.set_tags(tags)

    def set_tags(self, tags: dict[str, str]) -> None:
        """Set tags in one step, since some are valid only together."""

        def change(node: Node) -> None:
            game, old = node.game, self.cursor.verdict
            for name, value in tags.items():
                if value:
                    game.set_tag(*checked_tag(name, value))
                else:
                    game.set_tag(name, "")  # so that removing an absent tag is no error
                    game.remove_tag(name)
                if name.lower() == "result":
                    game.result = None
            new = check(game)
            # A game that is invalid already may be changed in any way that keeps its legal moves.
            is_worse = old.valid or not new.start or len(new.line.routes) < len(old.line.routes)
            if new.first_error and is_worse:
                raise ValueError(new.first_error.message)
            # Only a valid game can be reviewed, so correcting an invalid one keeps its review.
            if old.valid and new.start != old.start:
                remove_whole_review(game)

        self._change(change)

    def finish(self, winner: Seat | None, ending: Ending) -> None:
        """End the game off the board."""

        def change(node: Node) -> Node:
            last = edit(node.game)
            last.finish(winner, ending)
            return last

        self._change(change)

    def delete(self) -> None:
        """Remove an off-board ending if there is one, or else the last move and all after it."""
        here = self.cursor
        is_ended = here.is_at_undecided_end and stated_ending(here.verdict.game)
        self._change(Node.reopen if is_ended and not here.line.fault else Node.delete)

    def promote(self) -> None:
        self._change(Node.promote)

    def undo(self) -> None:
        self._restore_from(self._undo_stack, self._redo_stack, "undo")

    def redo(self) -> None:
        self._restore_from(self._redo_stack, self._undo_stack, "redo")

    def _restore_from(self, source: list[Cursor], other: list[Cursor], word: str) -> None:
        if not source:
            raise ValueError(f"there is nothing to {word}")
        self._save(text_of(source[-1].verdict))
        other.append(self.cursor)
        self.cursor = source.pop()

    def _change(self, change: Callable[[Node], Node | list[str] | None]) -> None:
        """Apply a change to a copy of the game, so that undo still has the old one.

        `change` may return the node that the cursor goes to, or notices for the user.
        """
        old = self.cursor.verdict
        game = tidy(old) if old.valid else replace(old.game.copy(), problems=[])
        node = Node.at(game, self.cursor)
        earlier = stated_ending(game)
        outcome = change(node)
        node = outcome if isinstance(outcome, Node) else node
        notices = outcome if isinstance(outcome, list) else []
        later = stated_ending(game)
        if earlier not in later and not notices:
            notices = [f"This {'replaces' if later else 'takes back'} {earlier}."]
        new = check(game)
        new = check(tidy(new)) if new.valid else new
        text = text_of(new)
        if text != text_of(old):
            self._save(text)
            self._undo_stack.append(self.cursor)
            self._redo_stack.clear()
        self.cursor = _nearest_cursor(new, *node.place)
        self.notices += [*notices, *_review_notices(old, new)]


def _review_notices(old: Verdict, new: Verdict) -> list[str]:
    if new.start != old.start and is_reviewed(old.game) and not is_reviewed(new.game):
        return ["The review is taken off, as it was made for other rules or another start."]
    had, has = (any(map(is_review_comment, one.game.closing_comments)) for one in (old, new))
    return ["The review's summary no longer holds, and is taken off."] if had and not has else []


def _nearest_cursor(verdict: Verdict, path: Path, made: int) -> Cursor:
    try:
        cursor = Cursor(verdict, path)
        return replace(cursor, made=min(made, len(cursor.line.moves)))
    except IndexError:  # a changed rule has cut the line short
        return Cursor(verdict).end()


_DRAW_ENDINGS: tuple[Ending, ...] = ("agreement", "repetition", "adjudication")
_WIN_ENDINGS = tuple(ending for ending in OFF_BOARD if ending not in _DRAW_ENDINGS[:2])
_HOLE = re.compile(r"[a-z][0-9]+")


def enter(editor: Editor, typed: str) -> None:
    """Execute the line. Raises `ValueError` with the reason if it is refused."""
    text = typed.strip()
    word, *rest = fold(text).lower().split() or [""]
    drawing = parse_drawing(text)
    commands = {"undo": editor.undo, "redo": editor.redo, "u": editor.undo}
    commands |= {"delete": editor.delete, "promote": editor.promote}
    if word in commands and not rest:
        commands[word]()
    elif word in MARKS and not rest:
        editor.mark(word)
    elif text.startswith(("#", "[%")):
        editor.comment(text.removeprefix("#").strip())
    elif text.startswith("{"):
        editor.comment(text[1:].removesuffix("}").strip())
    elif word in ("arrow", "ring"):
        _draw(editor, word, " ".join(rest))
    elif drawing:
        editor.toggle_drawing(drawing)
    elif text.startswith("["):
        tags, is_whole = tags_on_line(text, fold(text), 0)
        if not is_whole:
            raise ValueError('write a tag as [Name "value"]')
        editor.set_tags({tag.name: tag.value for tag in tags})
    elif word == "replace":
        editor.replace(" ".join(rest))
    elif word in ("resign", "win", "draw"):
        _finish(editor, word, rest)
    else:
        _play(editor, text)


def _draw(editor: Editor, word: str, text: str) -> None:
    """Interpret the rest of `arrow k3-m5 red` or `ring m9`. With no rest, remove them all."""
    kind = Arrow if word == "arrow" else Ring
    if not text:
        editor.clear_drawings(kind)
        return
    names = _HOLE.findall(text)
    unknown = [name for name in names if name not in board.NUMBERS]
    if unknown:
        raise ValueError(f"there is no hole {shortened(unknown[0])}")
    colour = one_of(_HOLE.sub("", text).strip(" -") or "green", tuple(COLOURS.values()))
    ends = names if word == "ring" else names[:1] + names[-1:]
    drawing = parse_drawing(colour[0].upper() + "".join(ends))
    if not isinstance(drawing, kind):
        raise ValueError("an arrow needs two holes, as in k3-m5, and a ring needs one hole")
    editor.toggle_drawing(drawing)


def _finish(editor: Editor, word: str, rest: list[str]) -> None:
    seats = editor.cursor.position.rules.seats
    if word == "draw":
        editor.finish(None, _one_of(rest, _DRAW_ENDINGS))
    elif word == "win" and rest:
        editor.finish(_one_of(rest[:1], seats), _one_of(rest[1:], _WIN_ENDINGS))
    elif word == "resign" and len(seats) <= 2:
        loser = _one_of(rest or [editor.cursor.position.seat], seats)
        editor.finish(next((seat for seat in seats if seat != loser), None), "resignation")
    else:
        raise ValueError(f"name the winner, as in: win {seats[0]}")


def _one_of(words: list[str], allowed: tuple[Word, ...]) -> Word:
    """Return the allowed word that was given, or the first allowed word by default."""
    return one_of(" ".join(words), allowed) if words else allowed[0]


def _play(editor: Editor, text: str) -> None:
    game, *others = games_in(text)
    problem = next((p for p in game.problems if p.code == "syntax"), None)
    if problem:
        advice = f"; try {problem.suggestion}" if problem.suggestion else ""
        raise ValueError(problem.message + advice)
    has_other_content = others or game.problems or game.result or game.tag_list or game.comments
    if has_other_content or not game.moves or any(move.variations for move in game.moves):
        raise ValueError(f'"{shortened(text)}" is no move, such as k3-m5, and no command')
    for move in game.moves:
        editor.play(str(move))
        if move.mark:
            editor.mark(cast(Mark, move.mark))
        for comment in filter(None, move.comments):
            editor.comment(comment)
