"""Give each move its loss and its mark, from the searches that a review has made.

A move that seems worse than the best is a *suspect*, and must be compared with the best move before
it can be marked. A *repeat* misses the same better move as a costlier mistake, or leaves the same
straggler. It has no mark, unless it loses 20 points by itself. Moves are keyed by their number.
"""

import math
from collections import defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

from starnotation.checking.replay import PlayedMove
from starnotation.engine.evaluation import Outlook
from starnotation.engine.hints import Hint
from starnotation.reviewing.comparison import Comparison
from starnotation.reviewing.reasons import KIND_NAMES, Reason, reason_for
from starnotation.rules.distance import gain
from starnotation.rules.move import Move

# The smallest loss of winning chance that earns each mark, in percentage points. A search can be
# several points off, so `?` starts below the loss of 20 that it should not miss.
MARKS = {"??": 35, "?": 15, "?!": 10}
# The fewest moves wasted that earn a mark, whatever the chances.
_MIN_WASTED = {"??": math.inf, "?": 1.8, "?!": 0.7}
# A move is compared with the best if the first search says that it wastes this many moves.
_SUSPECT = 0.5
# A comparison cannot tell apart two moves that differ by less than this many moves.
_NOISE = 0.4
# What followed a move can change its comparison's estimate by at most this many moves.
_MAX_CORRECTION = 0.3
# A chain that gains this many holes more than the move played is plain to see on the board, so
# missing it is marked at a smaller loss, in moves, than any other mistake.
LONG_CHAIN, _LONG_CHAIN_LOSS = 6, 0.3
# When mistakes are ranked, this many points of chance count as much as one move wasted.
_POINTS_PER_MOVE = 20
# In the first rounds, only a whole move wasted is marked. A diagram near its end is no opening.
_FIRST_ROUNDS, _FAR_FROM_END = 3, 20
# A move that does better than expected can raise its player's chance by this many points.
_FADE = 6
# After this many rounds without it, a mistake is a new one.
_LONGEST_GAP = 6
_GRAVE_REPEAT = 20


def mark_for(points_lost: int, wasted: float) -> str | None:
    earned = (mark for mark in MARKS if points_lost >= MARKS[mark] or wasted >= _MIN_WASTED[mark])
    return next(earned, None)


class ReviewedMove(NamedTuple):
    """A move with the outlook before and after it.

    A marked move has a `reason`. A repeat has the number of the move that it `repeats`.
    """

    number: int
    played: PlayedMove
    before: Outlook
    after: Outlook
    wasted: float = 0.0
    mark: str | None = None
    reason: Reason | None = None
    repeats: int | None = None

    @property
    def better(self) -> tuple[Move, ...]:
        return self.reason.better if self.reason else ()

    @property
    def place(self) -> int:
        return self.played.before.place

    @property
    def round(self) -> int:
        return self.played.before.round

    @property
    def points_lost(self) -> int:
        return max(0, self.before.percent(self.place) - self.after.percent(self.place))

    @property
    def cost(self) -> float:
        return self.wasted + self.points_lost / _POINTS_PER_MOVE

    def to_json(self) -> dict[str, Any]:
        played, after = self.played, self.after
        chances = [after.percent(place) / 100 for place in range(len(after.chances))]
        kind, text, *_ = self.reason or (None, None)
        return {
            "move": self.number,
            "round": self.round,
            "seat": played.move.seat,
            "route": list(played.move.route),
            "eval": after.score(0),
            "win": chances[0],
            "chances": chances,
            "lost": self.points_lost / 100,
            "wasted": self.wasted,
            "mark": self.mark,
            "reason": kind,
            "why": text,
            "better": [list(move.route) for move in self.better],
            "repeats": self.repeats,
        }


def judge_moves(
    moves: dict[int, PlayedMove],
    best: dict[int, Hint],
    comparisons: dict[int, Comparison],
    ending: Outlook,
) -> tuple[list[ReviewedMove], list[ReviewedMove]]:
    """Judge each move. Also return the suspects, which are yet to be compared with the best move.

    The moves are taken backwards from the `ending`, because a move that is not at fault must lose
    no chance, whatever its own search expected.
    """
    reviewed, suspects, after = [], [], ending
    game_line: list[Move] = []
    for number, played in reversed(moves.items()):
        entry, hint = ReviewedMove(number, played, after, after), best[number]
        game_line.insert(0, played.move)
        if hint.sealed:
            entry = _judge_sealed(entry, hint)
        elif number in comparisons:
            if not comparisons[number].transposes(game_line):
                entry = _judge_compared(entry, comparisons[number])
        elif hint.move.ends != played.move.ends:
            entry = _with_outlook_before(entry, hint.outlook)
            # Once the result is forced, the first search says nothing about moves wasted.
            is_decided = after.is_decided or hint.outlook.is_decided
            is_costly = entry.wasted >= _SUSPECT or entry.points_lost >= MARKS["?!"]
            if is_decided or is_costly or _misses_long_chain(played.move, hint.move):
                suspects.append(entry)
        if entry.before is after:
            entry = entry._replace(before=_before_sound_move(entry, hint.outlook))
        reviewed.append(entry)
        after = entry.before
    return reviewed[::-1], suspects


def underrated_replies(
    reviewed: list[ReviewedMove], best: dict[int, Hint], comparisons: dict[int, Comparison]
) -> dict[int, tuple[Move, ...]]:
    """Find the moves after which the chance fell for no known fault. Give each with its reply."""
    lines: dict[int, tuple[Move, ...]] = {}
    for reply, entry in pairwise(reversed(reviewed)):
        number, compared = entry.number, comparisons.get(entry.number)
        # A later move of the same surprise is judged first, as it may account for it.
        if (compared and (compared.is_race or compared.knows_reply)) or number + 2 in lines:
            continue
        expected = (compared or best[number]).outlook
        if expected.percent(entry.place) - entry.before.percent(entry.place) > MARKS["?!"]:
            lines[number] = entry.played.move, *(reply.better or [reply.played.move])
    return lines


def _before_sound_move(entry: ReviewedMove, expected: Outlook) -> Outlook:
    """Return the outlook before a move that lost nothing, and may have beaten what was expected.

    Such a surprise is handed back to the moves before. It fades by a little on each, as otherwise
    a run of good moves would carry the result back into the opening.
    """
    place, after = entry.place, entry.after
    rise = 100 * (after.chances[place] - expected.chances[place])
    if rise <= _FADE:
        return expected if rise > 0 else after
    if after.is_decided or expected.is_decided:
        return after
    fields = zip(after, expected, strict=True)
    return Outlook(
        *([a + (b - a) * _FADE / rise for a, b in zip(*pair, strict=True)] for pair in fields)
    )


def _misses_long_chain(played: Move, better: Move) -> bool:
    gained = max(0, gain(played.seat, played.numbers))
    return gain(better.seat, better.numbers) >= gained + LONG_CHAIN


def _with_outlook_before(entry: ReviewedMove, before: Outlook) -> ReviewedMove:
    """Record what the mover could have had, unless the move played did as well."""
    place, after = entry.place, entry.after
    if before.chances[place] < after.chances[place] or before.leads[place] <= after.leads[place]:
        return entry
    if before.is_decided or after.is_decided:
        return entry._replace(before=before)
    return entry._replace(before=before, wasted=round(before.lead(place) - after.lead(place), 1))


def _judge_sealed(entry: ReviewedMove, hint: Hint) -> ReviewedMove:
    """While the leader's target is sealed, no move is wasted. The one mistake is to open it."""
    judged, move = entry._replace(before=hint.outlook), entry.played.move
    mark = mark_for(judged.points_lost, 0)
    if not mark or not hint.sealed or hint.sealed.seat == move.seat or hint.move == move:
        return entry
    fault = f"{KIND_NAMES['seal-opened']}: {move} gives {hint.sealed.seat} a way to win"
    text = f"{fault}. Better is {hint.move}, after which {hint.sealed}"
    return judged._replace(mark=mark, reason=Reason("seal-opened", text, hint.line))


def _judge_compared(entry: ReviewedMove, comparison: Comparison) -> ReviewedMove:
    """Give a move its loss and any mark. If its loss is in doubt, it loses no chance."""
    place, better, wasted = entry.place, comparison.outlook, comparison.wasted
    if comparison.is_race and wasted <= 0:
        return entry
    is_decided = better.is_decided or entry.after.is_decided
    if comparison.knows_reply and not is_decided:
        wasted = better.lead(place) - entry.after.lead(place)
    if comparison.finish or is_decided:
        judged = _with_outlook_before(entry, better)._replace(wasted=round(max(0.0, wasted), 1))
    else:
        # A second estimate, the better line against what followed, corrects the first a little.
        hindsight = better.lead(place) - entry.after.lead(place)
        correction = max(-_MAX_CORRECTION, min(_MAX_CORRECTION, (hindsight - wasted) / 2))
        moves_left = [*better.moves_left]
        moves_left[place] += hindsight - (wasted + correction)
        judged = _with_outlook_before(entry, Outlook.estimated(moves_left))
    mark, least = mark_for(judged.points_lost, judged.wasted), min(judged.wasted, wasted)
    if least >= _LONG_CHAIN_LOSS and _misses_long_chain(entry.played.move, comparison.better[0]):
        mark = mark or "?!"
    elif not mark:
        return judged
    elif least < _NOISE and not is_decided:
        return entry._replace(wasted=round(max(0.0, least), 1))
    is_opening = entry.round <= _FIRST_ROUNDS and min(better.moves_left) > _FAR_FROM_END
    # The shortest finish found from that far is often a move too long.
    is_rough = len(comparison.finish) > _FAR_FROM_END
    if (is_opening and judged.wasted < 1) or (is_rough and judged.wasted < 2):
        return judged
    return judged._replace(mark=mark, reason=reason_for(comparison))


def with_repeats(moves: list[ReviewedMove]) -> list[ReviewedMove]:
    """Of the mistakes that get the same advice, make all but the costliest repeats."""
    runs = []
    # The mistakes about a piece since it last moved, by its destination, or as a straggler.
    waiting: defaultdict[str, dict[str, list[ReviewedMove]]] = defaultdict(dict)
    for move in moves:
        if move.reason and move.better[0].numbers:
            start, end = move.better[0].ends
            topics = [end, "straggler"] if move.reason.kind == "straggler" else [end]
            run = next(filter(None, map(waiting[start].get, topics)), [])
            if run and move.round > run[-1].round + _LONGEST_GAP:
                run = []
            run.append(move)
            runs.append((move, run))
            waiting[start] |= dict.fromkeys(topics, run)
        for start in move.played.move.ends[:1]:
            waiting.pop(start, None)
    reviewed = {move.number: move for move in moves}
    for move, run in runs:
        costliest = max(run, key=lambda one: one.cost)
        if move is not costliest:
            if move.points_lost < _GRAVE_REPEAT:
                move = move._replace(mark=None, reason=None)
            reviewed[move.number] = move._replace(repeats=costliest.number)
    return [*reviewed.values()]
