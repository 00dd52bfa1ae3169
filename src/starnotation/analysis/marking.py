"""Decide which moves get a mark, from the results of the review's searches."""

from starnotation.analysis.comparison import Comparison
from starnotation.analysis.hints import Hint, Outlook, lead_in_moves
from starnotation.analysis.reasons import reason_for, shown_line
from starnotation.analysis.reviewed_game import ReviewedMove
from starnotation.checking.replay import PlayedMove
from starnotation.editing.review_notes import mark_for
from starnotation.rules.distance import gain
from starnotation.rules.move import Move

# A move is compared with the best if the first search says that it wastes this many moves.
_SUSPECT = 0.5
# A comparison cannot tell apart two moves that differ by less than this many moves.
_NOISE = 0.5
# What followed a move can change its comparison's estimate by at most this many moves.
_MAX_CORRECTION = 0.2
# A chain that gains this many holes more than the move played is plain to see on the board, so
# missing it is marked at a smaller loss, in moves, than any other mistake.
LONG_CHAIN, _LONG_CHAIN_LOSS = 6, 0.3


def judge_moves(
    moves: dict[int, PlayedMove],
    best: dict[int, Hint],
    comparisons: dict[int, Comparison],
    ending: Outlook,
) -> tuple[list[ReviewedMove], list[int]]:
    """Judge each move, and list the suspects, which need a comparison before they can be marked.

    The dictionaries are keyed by move number. The moves are taken backwards from the `ending`,
    because a move that is not at fault must lose no chance, whatever its own search expected.
    """
    reviewed: list[ReviewedMove] = []
    suspects = []
    after, last = ending, max(moves)
    for number, played in reversed(moves.items()):
        entry, hint = ReviewedMove(number, played, after, after), best[number]
        if comparison := comparisons.get(number):
            following = range(number, min(number + len(comparison.better), last + 1))
            entry = _judge_compared(entry, comparison, [moves[one].move for one in following])
        elif hint.move.ends != played.move.ends:
            entry = _with_outlook_before(entry, hint.outlook)
            if _is_suspect(entry, hint):
                suspects.append(number)
        # Without this, a run of good moves would carry the result back into the opening.
        if entry.before is after and hint.win < after.chances[played.before.place]:
            entry = entry._replace(before=hint.outlook)
        reviewed.append(entry)
        after = entry.before
    return reviewed[::-1], suspects


def _is_suspect(entry: ReviewedMove, best: Hint) -> bool:
    # Once the result is forced, the first search says nothing about moves wasted.
    return (
        entry.after.is_decided
        or best.outlook.is_decided
        or entry.wasted >= _SUSPECT
        or mark_for(entry.points_lost, 0) is not None
        or _misses_long_chain(entry.played.move, best.move)
    )


def _misses_long_chain(played: Move, better: Move) -> bool:
    gained = max(0, gain(played.seat, played.numbers))
    return gain(better.seat, better.numbers) >= gained + LONG_CHAIN


def _with_outlook_before(entry: ReviewedMove, before: Outlook) -> ReviewedMove:
    """Record what the mover could have had, unless the move played did as well."""
    place, after = entry.played.before.place, entry.after
    if before.chances[place] < after.chances[place] or before.leads[place] <= after.leads[place]:
        return entry
    if before.is_decided or after.is_decided:
        return entry._replace(before=before)
    wasted = lead_in_moves(before.moves_left, place) - lead_in_moves(after.moves_left, place)
    return entry._replace(before=before, wasted=round(wasted, 1))


def _with_loss(entry: ReviewedMove, comparison: Comparison) -> ReviewedMove:
    """Record the chance that the move lost and the moves that it wasted."""
    place, after, better = comparison.before.place, entry.after, comparison.outlook
    if comparison.is_race and comparison.wasted <= 0:
        return entry
    if comparison.finish or better.is_decided or after.is_decided:
        wasted = round(max(0.0, comparison.wasted), 1)
        return _with_outlook_before(entry, better)._replace(wasted=wasted)
    # A second estimate, the better line against what followed, can correct the comparison a little.
    hindsight = lead_in_moves(better.moves_left, place) - lead_in_moves(after.moves_left, place)
    correction = max(-_MAX_CORRECTION, min(_MAX_CORRECTION, (hindsight - comparison.wasted) / 2))
    moves_left = [*better.moves_left]
    moves_left[place] += hindsight - (comparison.wasted + correction)
    return _with_outlook_before(entry, Outlook.estimated(moves_left, is_race=False))


def _judge_compared(
    entry: ReviewedMove, comparison: Comparison, game_line: list[Move]
) -> ReviewedMove:
    """Give a move its loss and any mark. If its loss is in doubt, it loses no chance."""
    if comparison.transposes(game_line):
        return entry
    judged = _with_loss(entry, comparison)
    mark = mark_for(judged.points_lost, judged.wasted)
    least_wasted = min(judged.wasted, comparison.wasted)
    is_forced = not comparison.is_race and (comparison.outlook.is_decided or entry.after.is_decided)
    if least_wasted >= _LONG_CHAIN_LOSS and _misses_long_chain(
        comparison.played[0], comparison.better[0]
    ):
        mark = mark or "?!"
    elif not mark:
        return judged
    elif least_wasted < _NOISE and not is_forced:
        return entry._replace(wasted=round(max(0.0, least_wasted), 1))
    reason = reason_for(comparison)
    return judged._replace(mark=mark, better=shown_line(comparison, reason), reason=reason)
