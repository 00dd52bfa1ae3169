"""The viewer, extended so that a record with a `Puzzle` tag is solved before it is shown."""

from dataclasses import replace
from functools import cached_property

from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation.problems.wording import counted
from starnotation.reviewing.puzzles import Puzzle, Step, puzzle_of
from starnotation.rules.legality import legal_move
from starnotation.rules.move import Move
from starnotation_viewer import captions
from starnotation_viewer.scene import Scene
from starnotation_viewer.terminal import help_text, overlays
from starnotation_viewer.terminal.screen import ViewState
from starnotation_viewer.terminal.view_app import ViewApp

_HOW = "Type a move and Enter, or click a piece and then a hole."
_SOLVING_KEYS = (" or type:", "answer", "next", "help", "quit")
_ANSWERED_KEYS = ("Enter next", "x try again", "←→ move", "h hints", "l list", "? help", "q quit")
# Words that the solver can type, each with the viewer's key that does the same.
_COMMAND_KEYS = {"next": "n", "skip": "n", "previous": "p", "list": "l", "quit": "q"}
_COMMAND_KEYS |= {"flip": "f", "turn": "t", "comments": "c"}


class _Score:
    """What became of each puzzle, by its game's number."""

    def __init__(self) -> None:
        self.had_wrong_move: set[int] = set()
        self._is_solved: dict[int, bool] = {}

    def finish(self, number: int, *, is_solved: bool) -> None:
        """The first result stands, so a puzzle whose answer was seen does not count as solved."""
        self._is_solved.setdefault(number, is_solved)

    @property
    def solved(self) -> set[int]:
        return {number for number, is_solved in self._is_solved.items() if is_solved}


class PuzzleApp(ViewApp):
    """A viewer that lets the user solve puzzles.

    During an attempt, the cursor is in a separate record that has only the moves made so far, so
    no part of the screen can give the solution away.
    """

    _puzzle: Puzzle | None = None
    _step: Step | None = None  # This is None once the puzzle is solved or its answer is shown.
    _own_solution: Verdict | None = None  # The solver's solution, if the record lacks it.

    @cached_property
    def _score(self) -> _Score:
        return _Score()

    @property
    def _score_text(self) -> str:
        return f"solved {len(self._score.solved)} of {self._game_list.puzzle_count_text()}"

    def game_opened(self, *, is_at_start: bool) -> None:
        self._puzzle = puzzle_of(self.cursor.verdict)
        self._step = self._typed = None
        if self._puzzle and is_at_start:
            self._begin(self._puzzle, warnings=self.state.notice)

    def _begin(self, puzzle: Puzzle, warnings: str = "") -> None:
        self._step, self._typed, self._tried_from = puzzle.first, "", None
        self.state = ViewState(Cursor(puzzle.unsolved), notice=f"{_HOW} {warnings}")

    def go_to(self, cursor: Cursor) -> None:
        """During an attempt, stay at its latest position, because moves are judged there."""
        super().go_to(cursor.end() if self._step else cursor)

    def may_analyse(self) -> bool:
        return not self._step and super().may_analyse()

    def full_state(self) -> ViewState:
        state = super().full_state()
        if not self._puzzle:
            return state
        if not state.status or self.cursor.verdict is self._own_solution:
            state = replace(state, status=self._score_text)
        if not self._step:
            return replace(state, keys=_ANSWERED_KEYS) if self._typed is None else state
        keys = (f"move> {self._typed}_".ljust(15), *_SOLVING_KEYS)
        return replace(state, question=self._puzzle.question, keys=keys, book=None)

    def _handle_key(self, key: str, digits: str) -> None:
        if self._puzzle and key == "x":
            self._begin(self._puzzle)
            self.redraw()
        elif self._puzzle and key == "enter" and not digits:
            if self._game_list.count(self._number + 1) > self._number:
                self._open(self._number + 1)
            else:
                at_once = len(self._score.solved - self._score.had_wrong_move)
                self.show_notice(
                    f"That was the last puzzle. You {self._score_text}, {at_once} at the first try."
                )
        else:
            super()._handle_key(key, digits)

    def _handle_typing(self, typed: str, key: str, character: str | None) -> None:
        if not self._puzzle or not self._step:
            super()._handle_typing(typed, key, character)
        elif key == "escape":
            self._typed = ""
            if not typed:
                self._begin(self._puzzle)
            self.redraw()
        elif key == "f1" or (key == "question_mark" and not typed):
            self._run_line(self._puzzle, "help")
        elif key == "enter":
            self._typed = ""
            self._run_line(self._puzzle, typed.strip())
        else:
            super()._handle_typing(typed, key, character)

    def _run_line(self, puzzle: Puzzle, text: str) -> None:
        word = text.lower()
        if word in ("a", "answer"):
            self._score.finish(self._number, is_solved=False)
            self._end(puzzle, puzzle.first.rest[:1], f"The answer: {captions.answer_text(puzzle)}")
        elif (key := _COMMAND_KEYS.get(word, word)) in _COMMAND_KEYS.values():
            self._handle_key(key, "")
        elif word == "help":
            self.show_overlay(overlays.help_overlay(help_text.PUZZLE_HELP, self.appearance))
        elif word in ("h", "hint", "hints"):
            self.show_notice("Hints are off until the puzzle is solved, or you type answer.")
        elif not word:
            self.show_notice(f"{_HOW} Type answer to give up.")
        else:
            self.submit_move(text)

    def submit_move(self, move: str) -> None:
        if not self._puzzle or not self._step:
            super().submit_move(move)
            return
        try:
            tried = legal_move(self._step.position, move)
        except ValueError as error:
            self.show_notice(f"refused: {error}", is_error=True)
        else:
            self._judge(self._puzzle, self._step, tried)

    def _judge(self, puzzle: Puzzle, step: Step, move: Move) -> None:
        following = puzzle.attempt(step, move)
        if not following:
            self._score.had_wrong_move.add(self._number)
            why = f"does not finish in {step.moves_left}" if puzzle.is_finish else "is not the move"
            notice = f"{move} {why}. Try again. {captions.remark_on(puzzle, step, move)}"
            self.show_notice(notice, is_error=True, scene=Scene.of_move(step.position, move))
        elif following.is_solved:
            self._score.finish(self._number, is_solved=True)
            self._end(puzzle, following.moves, f"Solved with {move}.")
        else:
            self._step = following
            replies = "".join(f" {reply.seat} {reply}." for reply in following.replies)
            left = counted(following.moves_left, "more move")
            self.go_to(Cursor(puzzle.record(following.moves)).end())
            self.show_notice(
                f"{move} is right.{replies} {left} to find.",
                scene=Scene.of_move(following.position, [move, *following.replies][-1]),
            )

    def _end(self, puzzle: Puzzle, moves: tuple[Move, ...], notice: str) -> None:
        """End the attempt, and show the position after `moves`.

        It is shown in the puzzle's full record if that has the moves, and otherwise in a new one.
        """
        self._step = self._typed = None
        if recorded := _cursor_after(Cursor(puzzle.verdict), moves):
            self.go_to(recorded)
        else:
            self._tried_from = Cursor(puzzle.verdict)
            self._own_solution = puzzle.record(moves)
            self.go_to(Cursor(self._own_solution).end())
            if puzzle.verdict.moves:
                notice += f" The record has {captions.answer_text(puzzle)}; Esc shows it."
        self.show_notice(notice)


def _cursor_after(start: Cursor, moves: tuple[Move, ...]) -> Cursor | None:
    """Follow the moves through the record and its variations. Returns None if one is missing."""
    cursor = start
    for move in moves:
        choices = [] if cursor.is_at_end else cursor.forward().choices()
        same = [one for one in choices if one.last and one.last.move.ends == move.ends]
        if not same:
            return None
        cursor = same[0]
    return cursor
