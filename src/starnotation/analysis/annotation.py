"""Write a review into a record as scores, marks, comments, arrows and variations."""

from dataclasses import replace
from itertools import pairwise

from starnotation.analysis.hints import Outlook
from starnotation.analysis.review_summary import moves_text, summary_of
from starnotation.analysis.reviewed_game import Review, ReviewedMove
from starnotation.editing.lines import all_moves
from starnotation.editing.review_notes import (
    AUTHORS_MARK,
    REVIEW_PREFIX,
    is_assessed,
    is_reviewed,
    remove_review_of,
    set_scores_aside,
    summed_up_moves,
)
from starnotation.editing.tidy import tidy
from starnotation.record.arrows import Arrow, drawings_comment
from starnotation.record.game import Game
from starnotation.record.move_data import data_comment
from starnotation.record.moves import Variation, WrittenMove


def annotated(review: Review, *, again: bool = False) -> Game:
    """Return a copy of the game with the review written into it.

    The author's annotations are kept. An earlier review is kept too, unless `again` is set.
    """
    game = tidy(review.verdict)
    game.source, game.notes = replace(game.source), [*game.notes]
    written = [game.moves[reviewed.number - 1] for reviewed in review.moves]
    was_reviewed = is_reviewed(game)
    summed_up = {
        number for one in game.closing_comments for number in summed_up_moves(one, len(game.moves))
    }
    if not was_reviewed:
        # Include the moves that are not reviewed now, or their scores could pass for a review's.
        for move in all_moves(game.moves):
            if "win" in move.data:
                set_scores_aside(move)
    elif again:
        remove_review_of(game, written)
    for move, reviewed in zip(written, review.moves, strict=True):
        # Skip moves that an earlier review judged: a new mark could contradict its scores.
        is_judged = is_assessed(move) or (reviewed.number in summed_up and "win" in move.data)
        if again or not was_reviewed or not is_judged:
            _annotate(move, reviewed, replaces_eval=again)
    if review.moves:
        _add_summary(game, review, again=again)
    return game


def _add_summary(game: Game, review: Review, *, again: bool) -> None:
    """Add the closing comment, unless an earlier one covers it, and remove those it outdates."""
    new = {reviewed.number for reviewed in review.moves}
    earlier = {one: summed_up_moves(one, len(game.moves)) for one in game.closing_comments}
    if not again and any(new <= moves for moves in earlier.values()):
        return
    outdated = {one for one, moves in earlier.items() if moves & new and (again or moves <= new)}
    kept = [one for one in game.closing_comments if one not in outdated]
    game.closing_comments[:] = [*kept, f"{REVIEW_PREFIX} {summary_of(review)}"]


def score_data(outlook: Outlook) -> dict[str, str]:
    """Return the values of `[%eval]` and `[%win]`. Two seats need only the first seat's chance."""
    chances = outlook.chances if len(outlook.chances) > 2 else outlook.chances[:1]
    win = " ".join(f"{round(100 * chance) / 100:.2f}" for chance in chances)
    lead = round(outlook.leads[0], 1) + 0  # Adding 0 turns -0.0 into 0.0.
    return {"eval": f"{lead:.1f}", "win": win}


def _annotate(move: WrittenMove, reviewed: ReviewedMove, *, replaces_eval: bool) -> None:
    if replaces_eval or "win" in move.data:
        set_scores_aside(move)
    scores = score_data(reviewed.after).items()
    move.comments.append(data_comment(pair for pair in scores if pair[0] not in move.data))
    if not reviewed.mark:
        return
    parts = [REVIEW_PREFIX, *_sentences(reviewed)]
    if move.mark == reviewed.mark:
        parts.append(AUTHORS_MARK)
    move.mark = move.mark or reviewed.mark
    move.comments.append(" ".join([*parts, drawings_comment(_arrows(reviewed))]).rstrip())
    move.variations.append(Variation([], [WrittenMove(step.route) for step in reviewed.better]))


def _sentences(reviewed: ReviewedMove) -> list[str]:
    sentences = [f"{reviewed.reason.text}."] if reviewed.reason else []
    if reviewed.wasted:
        sentences.append(f"This move wastes {moves_text(reviewed.wasted)}.")
    before, after = reviewed.win_percentages
    change = f"falls from {before}% to {after}%" if after < before else f"stays at {after}%"
    seat = reviewed.played.move.seat
    return [*sentences, f"{seat}'s chance {change}; better is {reviewed.better[0]}."]


def _arrows(reviewed: ReviewedMove) -> list[Arrow]:
    """Draw the reason's chain: green if it is the mover's, and red if it is another seat's."""
    if not reviewed.reason or not (chain := reviewed.reason.chain):
        return []
    colour = "G" if chain.seat == reviewed.played.move.seat else "R"
    start, *_, end = chain.numbers
    after = reviewed.played.after
    # One arrow follows the hops only if the chain can be played on the board that is shown.
    if after.cells[start] and after.routes_from(start).get(end) == chain.numbers:
        return [Arrow(colour, start, end)]
    return [Arrow(colour, *hop) for hop in pairwise(chain.numbers)]
