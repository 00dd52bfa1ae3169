"""The two kinds of *lesson* in the viewer: practising mistakes, and solving a puzzle.

A lesson is begun with `start`, and is then given each move or empty line with `submit`, until it
`is_over`. Both return the state to show. A move that is illegal raises `ValueError`.
"""

from dataclasses import replace
from typing import Literal

from starnotation.checking.cursor import Cursor
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import reason_in
from starnotation.engine.hints import hints_for
from starnotation.problems.wording import counted
from starnotation.reviewing.comparison import compare_moves
from starnotation.reviewing.judging import mark_for
from starnotation.reviewing.notes import moves_text
from starnotation.reviewing.puzzles import Puzzle
from starnotation.reviewing.review import DEFAULT_LIMIT
from starnotation.rules.board import Seat
from starnotation.rules.legality import legal_move
from starnotation.rules.move import Move
from starnotation_viewer import captions
from starnotation_viewer.review_data import MISTAKE_MARKS, better_move
from starnotation_viewer.scene import Scene
from starnotation_viewer.terminal.screen import ViewState

# An attempt's loss is multiplied by this. The attempt is good if a review would still not mark it.
_STRICTNESS = 1.5
_START_AGAIN = "An earlier move may have been too slow: Esc starts again."
_HOW = "Type a move and Enter, or click a piece and then a hole."


class Practice:
    """Goes through one seat's mistakes, and judges the moves that are tried in their place."""

    is_over = _is_answered = False
    _index = _found = 0

    def __init__(self, verdict: Verdict, seat: Seat) -> None:
        self._mistakes = [
            (Cursor(verdict, made=made), played)
            for made, played in enumerate(verdict.moves)
            if played.move.seat == seat and played.mark in MISTAKE_MARKS
        ]
        if not self._mistakes:
            raise ValueError(
                f"no move of {seat}'s is marked as a mistake: r reviews, t changes seat"
            )

    def start(self) -> ViewState:
        self._is_answered = False
        cursor, mistake = self._mistakes[self._index]
        notice = (
            f"Practice {self._index + 1}/{len(self._mistakes)}: {mistake.move.seat} played "
            f"{mistake.move}{mistake.mark} here. Find a better move, or press Enter to see one."
        )
        return ViewState(cursor, notice=notice)

    def submit(self, text: str) -> ViewState:
        cursor, mistake = self._mistakes[self._index]
        if text:
            move = legal_move(mistake.before, text)
            is_good, verdict = judge_attempt(mistake, move)
            if is_good and not self._is_answered:
                self._found += 1
                self._is_answered = True
        elif not self._is_answered:
            move, self._is_answered = _best_answer(mistake), True
            verdict = f"Better is {move}"
        else:
            self._index += 1
            self.is_over = self._index == len(self._mistakes)
            notice = f"That was the last: you found {self._found} of {self._index}."
            return ViewState(cursor, notice=notice) if self.is_over else self.start()
        notice = f"{verdict}. {'Enter goes on' if self._is_answered else 'Try again'}."
        reason = reason_in(mistake.comments)
        if not self._is_answered:  # The rest would give the answer away.
            reason = reason.partition(". ")[0]
            if str(better_move(mistake)) in reason:
                reason = reason.partition(":")[0]
        if reason:
            notice += f" Why the game's move was marked: {reason}."
        return ViewState(cursor, scene=Scene.of_move(mistake.before, move), notice=notice)


def _best_answer(mistake: PlayedMove) -> Move:
    return better_move(mistake) or hints_for(mistake.before, DEFAULT_LIMIT)[0].move


def judge_attempt(mistake: PlayedMove, attempt: Move) -> tuple[bool, str]:
    """Return whether the move is good enough, and an explanation. This runs a search."""
    if attempt.ends == mistake.move.ends:
        return False, f"{attempt} is the move that was played"
    position, answer = mistake.before, _best_answer(mistake)
    (tried,) = hints_for(position, DEFAULT_LIMIT, among=[attempt])
    chance = f"{attempt} gives {attempt.seat} {tried.win:.0%}"
    if attempt.ends != answer.ends:
        # Once a game is as good as decided, the chance to win hardly changes, so count waste too.
        comparison = compare_moves(position, attempt, answer, DEFAULT_LIMIT.scaled(2))
        wasted, best = round(comparison.wasted, 1), comparison.outlook.chances[position.place]
        if mark_for(0, _STRICTNESS * wasted):
            return False, f"{attempt} wastes {moves_text(wasted)}"
        if mark_for(round(_STRICTNESS * 100 * (best - tried.win)), 0):
            return False, f"{chance}, and there is a move for {best:.0%}"
    return True, f"Good: {chance}"


class Attempt:
    """A solver's attempts at one puzzle.

    Until it is over, the cursor is in a separate record that has only the moves made so far, so no
    part of the screen can give the solution away. The first `result` stands, so a puzzle whose
    answer was seen does not count as solved.
    """

    is_over = False
    result: Literal["first", "retried", "shown", None] = None
    _had_help = False  # A wrong try tells something too.

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle

    def start(self) -> ViewState:
        self._step, self.is_over = self.puzzle.first, False
        return ViewState(Cursor(self.puzzle.unsolved), notice=_HOW)

    def submit(self, text: str) -> ViewState:
        puzzle, step = self.puzzle, self._step
        if not text:
            return self._state(f"{_HOW} Type piece for a hint, or answer to give up.")
        move = legal_move(step.position, text)
        following = puzzle.attempt(step, move)
        if not following:
            self._had_help = True
            why = f"does not finish in {step.moves_left}" if puzzle.is_finish else "is not the move"
            notice = f"{move} {why}. Try again. {captions.remark_on(puzzle, step, move)}"
            return self._state(f"{notice} {_START_AGAIN}" if step.is_open else notice, move, True)
        if following.is_solved:
            self.result = self.result or ("retried" if self._had_help else "first")
            return self._end(following.moves, f"Solved with {move}.")
        self._step = following
        replies = "".join(f" {reply.seat} {reply}." for reply in following.replies)
        judged = "may work: play on" if following.is_open else "is right"
        notice = f"{move} {judged}.{replies} {counted(following.moves_left, 'more move')} to find."
        return self._state(notice, [move, *following.replies][-1])

    def which_piece(self) -> ViewState:
        """Select the piece that moves next. Solving then no longer counts as at the first try."""
        step, self._had_help = self._step, True
        if not step.rest or not step.rest[0].numbers:
            return self._state(_START_AGAIN if step.is_open else "No piece moves.")
        move = step.rest[0]
        state = self._state(f"Move the piece on {move.route[0]}.")
        return replace(state, scene=Scene(step.position, selected=move.numbers[0]))

    def give_up(self) -> ViewState:
        self.result = self.result or "shown"
        answer = captions.answer_text(self.puzzle)
        return self._end(self.puzzle.first.rest[:1], f"The answer: {answer}")

    def _state(self, notice: str, move: Move | None = None, is_error: bool = False) -> ViewState:
        cursor = Cursor(self.puzzle.record(self._step.moves)).end()
        scene = Scene.of_move(cursor.position, move) if move else None
        return ViewState(cursor, scene=scene, notice=notice, is_error=is_error)

    def _end(self, moves: tuple[Move, ...], notice: str) -> ViewState:
        """Show the position after `moves`: in the full record if it has them, else in a new one."""
        self.is_over, puzzle = True, self.puzzle
        cursor = Cursor(puzzle.verdict)
        for move in moves:
            choices = [] if cursor.is_at_end else cursor.forward().choices()
            same = [one for one in choices if one.last and one.last.move.ends == move.ends]
            if not same:
                if puzzle.verdict.moves:
                    notice += f" The record has {captions.answer_text(puzzle)}; Esc shows it."
                return ViewState(Cursor(puzzle.record(moves)).end(), notice=notice)
            cursor = same[0]
        return ViewState(cursor, notice=notice)
