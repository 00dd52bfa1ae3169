"""Practice mode: step through one seat's mistakes, and judge the moves tried in their place."""

from starnotation.analysis.hints import hints_for
from starnotation.analysis.review import DEFAULT_LIMIT
from starnotation.checking.cursor import Cursor
from starnotation.checking.played import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import MARKS
from starnotation.rules.board import Seat
from starnotation.rules.move import Move
from starnotation_viewer.review_data import MISTAKE_MARKS, better_move, review_reason

# To count as good, a move must lose much less than a review would mark.
_MAX_POINTS_LOST = min(MARKS.values()) / 2


class Practice:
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
        return reason and f"The game's move was {reason}."


def best_answer(mistake: PlayedMove) -> Move:
    return better_move(mistake) or hints_for(mistake.before, DEFAULT_LIMIT)[0].move


def judge_attempt(mistake: PlayedMove, attempt: Move) -> tuple[bool, str]:
    """Return whether the move is good enough, and an explanation. This runs a search."""
    if attempt.ends == mistake.move.ends:
        return False, f"{attempt} is the move that was played"
    (tried,) = hints_for(mistake.before, DEFAULT_LIMIT, among=[attempt])
    (best,) = hints_for(mistake.before, DEFAULT_LIMIT, among=[best_answer(mistake)])
    chance = f"{attempt} gives {attempt.seat} {tried.win:.0%}"
    if 100 * (best.win - tried.win) < _MAX_POINTS_LOST and best.score - tried.score < 2:
        return True, f"good: {chance}"
    return False, f"{chance}, and there is a move for {best.win:.0%}"
