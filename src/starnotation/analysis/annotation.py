"""Writing a review into a record."""

from dataclasses import replace

from starnotation.analysis.hints import Outlook
from starnotation.analysis.review import MARKS, Review, ReviewedMove
from starnotation.editing.review_notes import (
    SCORE_NAMES,
    SIGNATURE,
    is_partial_summary,
    is_review_comment,
    is_reviewed,
    remove_judgement,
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
    """A new record. What the author wrote stays; so does an earlier review, unless `again`."""
    game = tidy(review.verdict)
    game.source, game.notes = replace(game.source), [*game.notes]
    was_reviewed = is_reviewed(game)
    is_whole = len(review.moves) == len(review.verdict.moves)
    if again or (is_whole and any(map(is_partial_summary, game.closing_comments))):
        remove_summary(game)
    for reviewed in review.moves:
        move = game.moves[reviewed.number - 1]
        if again:
            remove_judgement(move)
            move.comments = without_data(move.comments, SCORE_NAMES)
        # A mark from this search could disagree with the scores that an earlier one left.
        if was_reviewed and "win" in move.data:
            continue
        scores = [pair for pair in score_data(reviewed.after).items() if pair[0] not in move.data]
        if scores:
            move.comments.append(data_comment(scores))
        if reviewed.mark and not any(map(is_review_comment, move.comments)):
            move.mark = move.mark or reviewed.mark
            move.comments.append(_comment(reviewed))
            move.variations.append(
                Variation([], [WrittenMove(reviewed.route) for reviewed in reviewed.better])
            )
    if review.moves and not any(map(is_review_comment, game.closing_comments)):
        game.closing_comments.append(_summary(review))
    return game


def score_data(outlook: Outlook) -> dict[str, str]:
    """As move data."""
    chances = outlook.chances
    shown = [
        f"{round(100 * reviewed) / 100:.2f}"
        for reviewed in (chances if len(chances) > 2 else chances[:1])
    ]
    return {"eval": f"{round(outlook.leads[0], 1) + 0:.1f}", "win": " ".join(shown)}


def _comment(reviewed: ReviewedMove) -> str:
    reason = f"{reviewed.reason.text}. " if reviewed.reason else ""
    before, after = reviewed.win_percentages
    fall = f"{reviewed.played.move.seat}'s chance falls from {before}% to {after}%"
    return f"{SIGNATURE} {reason}{fall}; better is {reviewed.better[0]}."


def _summary(review: Review) -> str:
    first, last = review.moves[0].number, review.moves[-1].number
    is_part = len(review.moves) < len(review.verdict.moves)
    seats = review.verdict.line.start.rules.seats
    sentences = [_player_summary(review, seat) for seat in seats if review.moves_of(seat)]
    if turning_point := review.turning_point:
        before = turning_point.played.before
        number = f"{before.round}{'...' if before.place else '.'}"
        sentences.append(f"The game turned at {number} {turning_point.played.move}.")
    return " ".join([SIGNATURE, *([f"moves {first} to {last}."] if is_part else []), *sentences])


def _player_summary(review: Review, seat: Seat) -> str:
    marks = [reviewed.mark for reviewed in review.moves_of(seat)]
    counts = [counted(marks.count(mark), _MARK_NAMES[mark]) for mark in MARKS if mark in marks]
    return f"{seat}: accuracy {review.accuracy(seat)}%, {listed(counts, 'and') or 'no mistakes'}."
