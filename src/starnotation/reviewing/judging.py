"""Give each move its loss and its mark, from the searches that a review has made.

A move that seems worse than the best is a *suspect*, and must be compared with the best move before
it can be marked. A *repeat* misses the same better move as a costlier mistake, or leaves the same
straggler. It has no mark, unless it loses 20 points and other advice shows a fault of its own.
Moves are keyed by their number.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from starnotation.checking.replay import PlayedMove
from starnotation.engine.evaluation import Outlook, Seal
from starnotation.engine.hints import Hint
from starnotation.reviewing.comparison import NOISE, Comparison
from starnotation.reviewing.reasons import KIND_NAMES, Reason, reason_for
from starnotation.rules.distance import gain
from starnotation.rules.move import Move

# The smallest loss of winning chance that earns each mark, in percentage points.
MARKS = {"??": 35, "?": 20, "?!": 10}
# The fewest moves wasted that earn a mark, whatever the chances.
_MIN_WASTED = {"??": math.inf, "?": 1.8, "?!": 0.7}
# A move is compared with the best if the first search says that it wastes this many moves.
_SUSPECT = 0.5
# The points that a move must lose to be searched again, keyed by its mark.
_DOUBTFUL = {None: 9, "?!": 15}
# A chain that gains this many holes more than the move played is plain to see on the board, so
# missing it is marked at a smaller loss, in moves, than any other mistake.
_LONG_CHAIN, _LONG_CHAIN_LOSS = 6, 0.3
# When mistakes are ranked, this many points of chance count as much as one move wasted.
_POINTS_PER_MOVE = 20
# In the first rounds, only a whole move wasted is marked. A diagram near its end is no opening.
_FIRST_ROUNDS, _FAR_FROM_END = 3, 20
# A move that does better than expected can raise its player's chance by this many points.
_FADE = 6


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
) -> tuple[list[ReviewedMove], list[int]]:
    """Judge each move. Also return the suspects, which are yet to be compared with the best move.

    The moves are taken backwards from the `ending`, because a move that is not at fault must lose
    no chance, whatever its own search expected.
    """
    reviewed, suspects, after = [], [], ending
    game_line: list[Move] = []
    # The game's moves up to the next mistake, and from there the better line.
    sound_line: tuple[Move, ...] = ()
    for number, played in reversed(moves.items()):
        entry, hint = ReviewedMove(number, played, after, after), best[number]
        game_line.insert(0, played.move)
        sound_line = (played.move, *sound_line)
        comparison = comparisons.get(number)
        if hint.sealed:
            entry = _judge_sealed(entry, hint, hint.sealed)
        elif comparison:
            if comparison.knows_reply:
                comparison = comparison._replace(played=sound_line)
            if not comparison.transposes(game_line):
                entry = _judge_compared(entry, comparison)
        elif hint.move.ends != played.move.ends:
            entry = _with_outlook_before(entry, hint.outlook)
            # Once the result is forced, the first search says nothing about moves wasted.
            is_decided = after.is_decided or hint.outlook.is_decided
            is_costly = entry.wasted >= _SUSPECT or entry.points_lost >= MARKS["?!"]
            if is_decided or is_costly or _misses_long_chain(played.move, hint.move):
                suspects.append(number)
        if entry.before is after:
            entry = entry._replace(before=_before_sound_move(entry, hint.outlook))
        reviewed.append(entry)
        after, sound_line = entry.before, entry.better or sound_line
    return reviewed[::-1], suspects


def doubtful_moves(
    reviewed: list[ReviewedMove], best: dict[int, Hint], comparisons: dict[int, Comparison]
) -> Iterator[int]:
    """Yield each move that just misses a worse mark, or its reply if that move is settled.

    These are judged again. A move whose reply proved stronger than expected is among them.
    """
    settled = {number for number, one in comparisons.items() if one.knows_reply or one.finish}
    for entry in reviewed:
        expected = (comparisons.get(entry.number) or best[entry.number]).outlook
        fall = expected.percent(entry.place) - entry.after.percent(entry.place)
        if fall >= _DOUBTFUL.get(entry.mark, math.inf):
            yield from sorted({entry.number, entry.number + 1} - settled)[:1]


def _before_sound_move(entry: ReviewedMove, expected: Outlook) -> Outlook:
    """Return the outlook before a move that lost nothing, and may have beaten what was expected.

    Such a surprise is handed back to the moves before. It fades by a little on each, as otherwise
    a run of good moves would carry the result back into the opening.
    """
    place, after = entry.place, entry.after
    rise = 100 * (after.chances[place] - expected.chances[place])
    if rise <= _FADE:
        return expected if rise >= 0 else after
    if expected.is_decided:
        return after
    fields = zip(after, expected, strict=True)
    faded = Outlook(
        *([a + (b - a) * _FADE / rise for a, b in zip(*pair, strict=True)] for pair in fields)
    )
    # A decided outlook counts no moves, so only its chances can fade.
    return expected._replace(chances=faded.chances) if after.is_decided else faded


def _misses_long_chain(played: Move, better: Move) -> bool:
    gained = max(0, gain(played.seat, played.numbers))
    return gain(better.seat, better.numbers) >= gained + _LONG_CHAIN


def _with_outlook_before(entry: ReviewedMove, before: Outlook) -> ReviewedMove:
    """Record what the mover could have had, unless the move played did as well."""
    place, after = entry.place, entry.after
    if before.chances[place] < after.chances[place] or before.leads[place] <= after.leads[place]:
        return entry
    if before.is_decided or after.is_decided:
        return entry._replace(before=before)
    return entry._replace(before=before, wasted=round(before.lead(place) - after.lead(place), 1))


def _judge_sealed(entry: ReviewedMove, hint: Hint, seal: Seal) -> ReviewedMove:
    """While the leader's target is sealed, no move is wasted. The one mistake is to open it."""
    judged, move = entry._replace(before=hint.outlook), entry.played.move
    mark = mark_for(judged.points_lost, 0)
    if not mark or seal.seat == move.seat or hint.move == move:
        return entry
    fault = f"{KIND_NAMES['seal-opened']}: {move} gives {seal.seat} a way to win"
    text = f"{fault}. Better is {hint.move}, after which {seal}"
    return judged._replace(mark=mark, reason=Reason("seal-opened", text, hint.line))


def _judge_compared(entry: ReviewedMove, comparison: Comparison) -> ReviewedMove:
    """Give a move its loss and any mark. If its loss is in doubt, it loses no chance."""
    place, better, wasted = entry.place, comparison.outlook, comparison.wasted
    if comparison.is_race and wasted <= 0:
        return entry
    is_decided = better.is_decided or entry.after.is_decided
    hindsight = better.lead(place) - entry.after.lead(place)
    if comparison.knows_reply and not is_decided:
        wasted = hindsight
    if comparison.finish or is_decided:
        judged = _with_outlook_before(entry, better)._replace(wasted=round(max(0.0, wasted), 1))
    else:
        # Average the comparison's estimate with a second: the better line against what followed.
        moves_left = [*better.moves_left]
        moves_left[place] += (hindsight - wasted) / 2
        judged = _with_outlook_before(entry, Outlook.estimated(moves_left))
    mark, least = mark_for(judged.points_lost, judged.wasted), min(judged.wasted, wasted)
    if least >= _LONG_CHAIN_LOSS and _misses_long_chain(entry.played.move, comparison.better[0]):
        mark = mark or "?!"
    elif not mark:
        return judged
    elif least < NOISE and not is_decided:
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
            run.append(move)
            runs.append((move, run))
            waiting[start] |= dict.fromkeys(topics, run)
        for start in move.played.move.ends[:1]:
            waiting.pop(start, None)
    reviewed = {move.number: move for move in moves}
    for move, run in runs:
        costliest = max(run, key=lambda one: one.cost)
        if move is not costliest:
            reviewed[move.number] = move._replace(mark=None, reason=None, repeats=costliest.number)
    return [*reviewed.values()]


def with_other_advice(
    moves: list[ReviewedMove], comparisons: dict[int, Comparison]
) -> list[ReviewedMove]:
    """Mark a repeat if its new better move is not already advised elsewhere."""
    advised = {move.better[0] for move in moves if move.better}
    reviewed = []
    for move in moves:
        comparison = comparisons.get(move.number)
        if comparison and comparison.better[0] not in advised:
            advised.add(comparison.better[0])
            mark = mark_for(move.points_lost, move.wasted)
            move = move._replace(mark=mark, reason=reason_for(comparison))
        reviewed.append(move)
    return reviewed
