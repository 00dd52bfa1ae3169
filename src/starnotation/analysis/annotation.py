"""Write a review into a record as scores, marks, comments, arrows and variations."""

from dataclasses import replace
from itertools import pairwise

from starnotation.analysis.hints import Outlook
from starnotation.analysis.review_summary import moves_text, summary_of
from starnotation.analysis.reviewed_game import Review, ReviewedMove
from starnotation.editing.review_notes import (
    REVIEW_PREFIX,
    Note,
    add_note,
    is_scored,
    labels_in,
    summary_comment,
    summed_up_moves,
    take_note,
)
from starnotation.editing.tidy import tidy
from starnotation.record.arrows import Arrow, drawings_comment
from starnotation.record.game import Game
from starnotation.record.moves import WrittenMove, all_moves


def annotated(review: Review, *, again: bool = False) -> Game:
    """Return a copy of the game with the review written into it.

    The author's annotations are kept. An earlier review is kept too, unless `again` is set.
    """
    game = tidy(review.verdict)
    game.source, game.notes = replace(game.source), [*game.notes]
    for reviewed in review.moves:
        move = game.moves[reviewed.number - 1]
        if again or not is_scored(move):
            take_note(move)
            add_note(move, _note(reviewed), replaces_eval=again)
    # A record shows one set of scores, so those of the other moves are set aside too.
    for move in all_moves(game.moves):
        if not labels_in(move.comments):
            add_note(move, Note())
    if review.moves:
        _add_summary(game, review, again=again)
    return game


def _add_summary(game: Game, review: Review, *, again: bool) -> None:
    """Add the closing comment, unless an earlier one covers it, and remove those it outdates."""
    new = range(review.moves[0].number, review.moves[-1].number + 1)
    kept = []
    for comment in game.closing_comments:
        old = summed_up_moves(comment)
        shared = sum(number in old for number in new)
        if shared == len(new) and not again:
            return
        is_outdated = shared and (again or shared == len(old))
        if not is_outdated:
            kept.append(comment)
    game.closing_comments[:] = [*kept, summary_comment(summary_of(review), new)]


def score_data(outlook: Outlook) -> dict[str, str]:
    """Return the values of `[%eval]` and `[%win]`. Two seats need only the first seat's chance."""
    chances = outlook.chances if len(outlook.chances) > 2 else outlook.chances[:1]
    win = " ".join(f"{round(100 * chance) / 100:.2f}" for chance in chances)
    lead = round(outlook.leads[0], 1) + 0  # Adding 0 turns -0.0 into 0.0.
    return {"eval": f"{lead:.1f}", "win": win}


def _note(reviewed: ReviewedMove) -> Note:
    note = Note(score_data(reviewed.after), reviewed.mark)
    if reviewed.mark:
        parts = [REVIEW_PREFIX, *_sentences(reviewed), drawings_comment(_arrows(reviewed))]
        note.comments.append(" ".join(parts).rstrip())
        note.lines.append([WrittenMove(step.route) for step in reviewed.better])
    return note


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
