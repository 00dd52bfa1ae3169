"""Writing a review into a record, and taking an earlier one out."""

import re

from starnotation.analysis.hints import Outlook
from starnotation.analysis.review import MARKS, Judged, Review
from starnotation.editing.tidy import tidy
from starnotation.problems.wording import counted, listed
from starnotation.record.game import Game
from starnotation.record.move_data import REVIEW_SIGNATURE, data_comment, is_a_reviews, without_data
from starnotation.record.moves import Variation, WrittenMove
from starnotation.rules.board import Seat

_OF_A_PART = f"{REVIEW_SIGNATURE} moves "
_SCORES = ("eval", "win")
_NAMES = {"??": "blunder", "?": "mistake", "?!": "slip"}


def annotated(review: Review, *, again: bool = False) -> Game:
    """A new record. What the author wrote stays; so does an earlier review, unless `again`."""
    game = tidy(review.verdict)
    was_reviewed = is_reviewed(game)
    is_whole = len(review.moves) == len(review.verdict.moves)
    if again or (is_whole and any(one.startswith(_OF_A_PART) for one in game.closing_comments)):
        game.closing_comments = [one for one in game.closing_comments if not is_a_reviews(one)]
    for judged in review.moves:
        move = game.moves[judged.number - 1]
        if again:
            _forget(move)
        # A mark from this search could disagree with the scores that an earlier one left.
        if was_reviewed and "win" in move.data:
            continue
        scores = [pair for pair in scores_of(judged.after).items() if pair[0] not in move.data]
        if scores:
            move.comments.append(data_comment(scores))
        if judged.mark and not any(map(is_a_reviews, move.comments)):
            move.mark = move.mark or judged.mark
            move.comments.append(_comment(judged))
            move.variations.append(Variation([], [WrittenMove(one.route) for one in judged.better]))
    if review.moves and not any(map(is_a_reviews, game.closing_comments)):
        game.closing_comments.append(_summary(review))
    return game


def is_reviewed(game: Game) -> bool:
    comments = [*game.closing_comments, *(one for move in game.moves for one in move.comments)]
    return any(map(is_a_reviews, comments))


def scores_of(outlook: Outlook) -> dict[str, str]:
    """As move data."""
    chances = outlook.chances
    shown = [
        f"{round(100 * one) / 100:.2f}" for one in (chances if len(chances) > 2 else chances[:1])
    ]
    return {"eval": f"{round(outlook.leads[0], 1) + 0:.1f}", "win": " ".join(shown)}


def _comment(judged: Judged) -> str:
    reason = f"{judged.reason.words}. " if judged.reason else ""
    before, after = judged.points
    fall = f"{judged.played.move.seat}'s chance falls from {before}% to {after}%"
    return f"{REVIEW_SIGNATURE} {reason}{fall}; better is {judged.better[0]}."


def _summary(review: Review) -> str:
    first, last = review.moves[0].number, review.moves[-1].number
    is_part = len(review.moves) < len(review.verdict.moves)
    seats = review.verdict.line.start.rules.seats
    sentences = [_of_player(review, seat) for seat in seats if review.of_seat(seat)]
    if turned := review.turning_point:
        before = turned.played.before
        number = f"{before.round}{'...' if before.place else '.'}"
        sentences.append(f"The game turned at {number} {turned.played.move}.")
    return " ".join(
        [REVIEW_SIGNATURE, *([f"moves {first} to {last}."] if is_part else []), *sentences]
    )


def _of_player(review: Review, seat: Seat) -> str:
    marks = [one.mark for one in review.of_seat(seat)]
    counts = [counted(marks.count(mark), _NAMES[mark]) for mark in MARKS if mark in marks]
    return f"{seat}: accuracy {review.accuracy(seat)}%, {listed(counts, 'and') or 'no mistakes'}."


def _forget(move: WrittenMove) -> None:
    said = " ".join(filter(is_a_reviews, move.comments))
    move.comments = without_data([one for one in move.comments if not is_a_reviews(one)], _SCORES)
    if not said:
        return
    if move.mark in MARKS:
        move.mark = None
    ours = [index for index, other in enumerate(move.variations) if _is_named_in(said, other)]
    if ours:
        del move.variations[ours[-1]]


def _is_named_in(said: str, variation: Variation) -> bool:
    """Whether a review added it: it is bare, and starts with the move that the comment names."""
    moves = variation.moves
    if not moves or variation.comments or any(m.mark or m.comments or m.variations for m in moves):
        return False
    # A review that gave no chances gave one move, and no line.
    is_named = re.search(rf"(?<![\w-]){moves[0]}(?![\w-])", said)
    return bool(is_named) and ("%" in said or len(moves) == 1)
