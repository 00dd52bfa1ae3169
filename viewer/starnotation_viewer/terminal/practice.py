"""Practice mode: step through one seat's mistakes, and judge the moves tried in their place."""

from starnotation.checking.cursor import Cursor
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import mark_for
from starnotation.engine.hints import hints_for
from starnotation.reviewing.comparison import compare_moves
from starnotation.reviewing.notes import moves_text
from starnotation.reviewing.review import DEFAULT_LIMIT
from starnotation.rules.board import Seat
from starnotation.rules.move import Move
from starnotation_viewer.review_data import MISTAKE_MARKS, better_move, review_reason

# An attempt's loss is multiplied by this. The attempt is good if a review would still not mark it.
_STRICTNESS = 1.5


class Practice:
    """Progress through one seat's mistakes.

    There are `count` mistakes, and `number` is the current one, counted from 1. The user has found
    a good move for `found` of them.
    """

    def __init__(self, verdict: Verdict, seat: Seat) -> None:
        self._verdict = verdict
        self._mistakes = [
            index
            for index, played in enumerate(verdict.moves)
            if played.move.seat == seat and played.mark in MISTAKE_MARKS
        ]
        self.count, self.number, self.found = len(self._mistakes), 1, 0
        self.is_answered = False

    @property
    def cursor(self) -> Cursor:
        """The position just before the current mistake."""
        return Cursor(self._verdict, made=self._mistakes[self.number - 1])

    @property
    def mistake(self) -> PlayedMove:
        return self._verdict.moves[self.cursor.made]

    @property
    def question(self) -> str:
        played = self.mistake
        asked = f"{played.move.seat} played {played.move}{played.mark} here. Find a better move"
        return f"practice {self.number}/{self.count}: {asked}, or press Enter to see one."

    @property
    def reason(self) -> str:
        """The review's reason as a sentence, or "". It names no better move until one is found."""
        reason, better = review_reason(self.mistake), better_move(self.mistake)
        if not self.is_answered and better and str(better) in reason:
            reason = reason.partition(":")[0]
        return reason and f"Why the game's move was marked: {reason}."


def best_answer(mistake: PlayedMove) -> Move:
    return better_move(mistake) or hints_for(mistake.before, DEFAULT_LIMIT)[0].move


def judge_attempt(mistake: PlayedMove, attempt: Move) -> tuple[bool, str]:
    """Return whether the move is good enough, and an explanation. This runs a search."""
    if attempt.ends == mistake.move.ends:
        return False, f"{attempt} is the move that was played"
    position, answer = mistake.before, best_answer(mistake)
    (tried,) = hints_for(position, DEFAULT_LIMIT, among=[attempt])
    chance = f"{attempt} gives {attempt.seat} {tried.win:.0%}"
    if attempt.ends == answer.ends:
        return True, f"good: {chance}"
    # Once a game is as good as decided, the chance to win hardly changes, so count waste too.
    wasted = round(compare_moves(position, attempt, answer, DEFAULT_LIMIT.scaled(2)).wasted, 1)
    if mark_for(0, _STRICTNESS * wasted):
        return False, f"{attempt} wastes {moves_text(wasted)}"
    (best,) = hints_for(position, DEFAULT_LIMIT, among=[answer])
    if mark_for(round(_STRICTNESS * 100 * (best.win - tried.win)), 0):
        return False, f"{chance}, and there is a move for {best.win:.0%}"
    return True, f"good: {chance}"
