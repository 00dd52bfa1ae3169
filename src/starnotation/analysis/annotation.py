"""Write a review into a record as scores, marks, comments and variations."""

from dataclasses import replace

from starnotation.analysis.hints import Outlook
from starnotation.analysis.review import MARKS, Review, ReviewedMove
from starnotation.editing.review_notes import (
    REVIEW_PREFIX,
    SCORE_NAMES,
    is_partial_summary,
    is_review_comment,
    is_reviewed,
    remove_assessment,
    remove_summary,
)
from starnotation.editing.tidy import tidy
from starnotation.problems.wording import counted, listed
from starnotation.record.game import Game
from starnotation.record.move_data import data_comment, without_data
from starnotation.record.moves import Variation, WrittenMove
from starnotation.rules.board import Seat

_MARK_NAMES = {"??": "blunder", "?": "mistake", "?!": "slip"}


def annotated(review: Review, *, again: bool = False) -> Game:
    """Return a copy of the game with the review written into it.

    The author's annotations are kept. An earlier review is kept too, unless `again` is set.
    """
    game = tidy(review.verdict)
    game.source, game.notes = replace(game.source), [*game.notes]
    was_reviewed = is_reviewed(game)
    is_whole = len(review.moves) == len(review.verdict.moves)
    if again or (is_whole and any(map(is_partial_summary, game.closing_comments))):
        remove_summary(game)
    for reviewed in review.moves:
        move = game.moves[reviewed.number - 1]
        if again:
            remove_assessment(move)
            move.comments = without_data(move.comments, SCORE_NAMES)
        # Skip moves that an earlier review scored: a new mark could contradict its scores.
        if was_reviewed and "win" in move.data:
            continue
        scores = [
            (name, value)
            for name, value in score_data(reviewed.after).items()
            if name not in move.data
        ]
        if scores:
            move.comments.append(data_comment(scores))
        if reviewed.mark and not any(map(is_review_comment, move.comments)):
            move.mark = move.mark or reviewed.mark
            move.comments.append(_comment(reviewed))
            better = [WrittenMove(step.route) for step in reviewed.better]
            move.variations.append(Variation([], better))
    if review.moves and not any(map(is_review_comment, game.closing_comments)):
        game.closing_comments.append(_summary(review))
    return game


def score_data(outlook: Outlook) -> dict[str, str]:
    """Return the values of `[%eval]` and `[%win]`. Two seats need only the first seat's chance."""
    chances = outlook.chances if len(outlook.chances) > 2 else outlook.chances[:1]
    win = " ".join(f"{round(100 * chance) / 100:.2f}" for chance in chances)
    lead = round(outlook.leads[0], 1) + 0  # Adding 0 turns -0.0 into 0.0.
    return {"eval": f"{lead:.1f}", "win": win}


def _comment(reviewed: ReviewedMove) -> str:
    reason = f"{reviewed.reason.text}. " if reviewed.reason else ""
    before, after = reviewed.win_percentages
    fall = f"{reviewed.played.move.seat}'s chance falls from {before}% to {after}%"
    return f"{REVIEW_PREFIX} {reason}{fall}; better is {reviewed.better[0]}."


def _summary(review: Review) -> str:
    first, last = review.moves[0].number, review.moves[-1].number
    is_part = len(review.moves) < len(review.verdict.moves)
    seats = review.verdict.line.start.rules.seats
    sentences = [_player_summary(review, seat) for seat in seats if review.moves_of(seat)]
    if turning_point := review.turning_point:
        before = turning_point.played.before
        number = f"{before.round}{'...' if before.place else '.'}"
        sentences.append(f"The game turned at {number} {turning_point.played.move}.")
    if is_part:
        sentences.insert(0, f"moves {first} to {last}.")
    return " ".join([REVIEW_PREFIX, *sentences])


def _player_summary(review: Review, seat: Seat) -> str:
    marks = [reviewed.mark for reviewed in review.moves_of(seat)]
    counts = [counted(marks.count(mark), _MARK_NAMES[mark]) for mark in MARKS if mark in marks]
    return f"{seat}: accuracy {review.accuracy(seat)}%, {listed(counts, 'and') or 'no mistakes'}."
