"""Compare the move played with a better one, by searching both in the same way.

The difference is the moves *wasted*. In the middle of a game it is the search's *estimate*. Near
the end it is a *count*: how much longer the mover's shortest finish has become.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import eq
from typing import NamedTuple

from starnotation.checking.replay import PlayedMove
from starnotation.engine.evaluation import Outlook, has_passed
from starnotation.engine.hints import ends_of, finish_from, hints_for, race_hint
from starnotation.engine.limits import Limit
from starnotation.engine.race import Finish
from starnotation.reviewing.finishing import BEFORE_BLAME, solo_moves
from starnotation.rules.move import Move
from starnotation.rules.position import Position

# With this few moves left, the seats hardly meet, so the length of the mover's own finish tells as
# much about a move as the search does.
_LATE = 14
# With this few, a shorter finish decides alone, unless the search prefers the move played.
_NEAR_FINISH = 8
# A game is settled when its leader is that near, and has at most this chance of not winning.
_SETTLED_CHANCE = 0.05
# The share of the limit that is added to find each finish.
_FINISH_SHARE = 0.2
# A comparison cannot tell apart two moves that differ by less than this many moves.
NOISE = 0.4


class Comparison(NamedTuple):
    """The lines expected after the move played and after a better one, each starting with it.

    `outlook` is where the better line leads. If `wasted` is a count, `finish` is the mover's with
    the better move, and `is_exact` means that the move played allows none shorter than was counted.
    In a race, the better line follows `finish`. With `knows_reply`, the game's own course says what
    the move played is worth and what follows it, and `played` and `wasted` are not set.
    """

    before: Position
    played: tuple[Move, ...]
    better: tuple[Move, ...]
    wasted: float
    outlook: Outlook
    finish: Sequence[Move] = ()
    is_exact: bool = False
    is_race: bool = False
    knows_reply: bool = False

    def transposes(self, line: Iterable[Move]) -> bool:
        """Whether the better line reaches a position of this other line, at the same move."""
        better, other = (positions_along(self.before, one) for one in (self.better, line))
        return any(map(eq, better, other))

    def counted(self, quick: Finish, slow: Finish) -> "Comparison":
        """Count by the finish that starts with the better move, and the one after the other."""
        finish = solo_moves(self.before, self.before.place, quick.line)
        wasted = 1.0 + len(slow.line) - len(finish)
        return self._replace(wasted=wasted, finish=finish, is_exact=slow.is_exact)


class _Expected(NamedTuple):
    line: tuple[Move, ...]
    outlook: Outlook


def positions_along(start: Position, line: Iterable[Move]) -> list[Position]:
    """Return the position after each move of a line."""
    return [*accumulate(line, Position.after, initial=start)][1:]


def compare_moves(position: Position, played: Move, better: Move, limit: Limit) -> Comparison:
    """Search two different legal moves to the same depth. They share `limit`."""
    place, seats, half = position.place, len(position.rules.seats), limit.scaled(0.5)
    if better.numbers and has_passed(position, place):
        slow, quick = _finishes(position, played, better, half)
        if slow and quick:
            others = [finish_from(position, (place + n) % seats, half) for n in range(1, seats)]
            return race_comparison(position, played, slow, [quick, *others])
    (played_line, actual), (better_line, outlook) = _search_both(position, played, better, limit)
    is_decided = actual.is_decided or outlook.is_decided
    estimate = 0.0 if is_decided else outlook.lead(place) - actual.lead(place)
    searched = Comparison(position, played_line, better_line, estimate, outlook)

    # Late in a game, correct the search by the mover's own finish after each of the two moves.
    is_settled = _is_settled(actual) and _is_settled(outlook)
    if not is_settled and outlook.moves_left[place] > _LATE:
        return searched
    share = limit.scaled(_FINISH_SHARE)
    slow, quick = _finishes(position, played, better, share)
    if not slow or not quick:
        return searched
    if len(slow.line) >= len(quick.line) and not slow.is_exact:
        again = finish_from(position.after(played), place, share.scaled(4 * BEFORE_BLAME))
        slow = again if again and len(again.line) < len(slow.line) else slow
    counted = searched.counted(quick, slow)
    if is_settled or is_decided:
        is_played_safer = actual.chances[place] > outlook.chances[place] + _SETTLED_CHANCE
        return searched if is_played_safer else counted
    if outlook.moves_left[place] <= _NEAR_FINISH and 0 <= estimate <= counted.wasted:
        return counted
    return searched._replace(wasted=(estimate + counted.wasted) / 2)


def compare_again(made: PlayedMove, limit: Limit) -> Comparison:
    """Find the best other move, if any, to set against what the move played led to in the game."""
    others = [move for move in made.before.legal_moves() if move != made.move]
    (hint,) = hints_for(made.before, limit, among=others)
    return Comparison(made.before, (), hint.line, 0.0, hint.outlook, knows_reply=True)


def compare_without(made: PlayedMove, advised: Move, limit: Limit) -> Comparison | None:
    """Find a move that beats the one played, and does not use the advised move's piece."""
    others = [move for move in made.before.legal_moves() if advised.ends[0] not in move.ends]
    rival = hints_for(made.before, limit, among=others)[0].move
    if rival == made.move:
        return None
    found = compare_moves(made.before, made.move, rival, limit)
    return found if found.wasted >= NOISE else None


def _finishes(
    position: Position, played: Move, better: Move, limit: Limit
) -> tuple[Finish | None, Finish | None]:
    """Return the mover's finish after the move played, and one that starts with the better move."""
    slow, quick = (finish_from(position.after(m), position.place, limit) for m in (played, better))
    return slow, quick and Finish(ends_of(better) + quick.line)


def race_comparison(
    position: Position, played: Move, slow: Finish, finishes: Sequence[Finish | None]
) -> Comparison:
    """Compare the `slow` finish after the move played with the mover's shortest.

    That is the first of `finishes`, and the others are those of the seats that move next.
    """
    quick, *others = finishes
    assert quick, "the mover has a finish"
    better, actual = race_hint(position, quick, others), Finish(ends_of(played) + slow.line)
    line = race_hint(position, actual, others).line if played.numbers else (played,)
    raced = Comparison(position, line, better.line, 0.0, better.outlook, is_race=True)
    return raced.counted(quick, slow)


def is_counted(outlook: Outlook, place: int) -> bool:
    """Whether a seat's moves can be judged by the length of its own finish."""
    return _is_settled(outlook) or outlook.moves_left[place] <= _NEAR_FINISH


def _is_settled(outlook: Outlook) -> bool:
    """Whether one seat is about to win, almost whatever the others play."""
    is_sure = max(outlook.chances) >= 1 - _SETTLED_CHANCE
    return outlook.is_decided or (is_sure and min(outlook.moves_left) <= _NEAR_FINISH)


def faster_move(position: Position, played: Move, limit: Limit) -> Move | None:
    """Return a move that starts a shorter finish than the move played does, if one is found."""
    place = position.place
    finish = finish_from(position, place, limit)
    if not finish or finish.line[:1] == ends_of(played):
        return None
    rest = finish_from(position.after(played), place, limit)
    is_faster = rest and len(finish.line) <= len(rest.line)
    return solo_moves(position, place, finish.line)[0] if is_faster else None


def _search_both(position: Position, played: Move, better: Move, limit: Limit) -> list[_Expected]:
    if not played.numbers or not better.numbers:
        # The search never passes by choice, so search the position after each move.
        return [_search_after(position, move, limit.scaled(0.5)) for move in (played, better)]
    hints = hints_for(position, limit, top=2, among=[played, better])
    hints.sort(key=lambda hint: hint.move.ends != played.ends)
    return [_Expected(hint.line, hint.outlook) for hint in hints]


def _search_after(position: Position, move: Move, limit: Limit) -> _Expected:
    after = position.after(move)
    for reply in hints_for(after, limit):
        return _Expected((move, *reply.line), reply.outlook)
    return _Expected((move,), Outlook.final(after))
