"""Compare two moves of one position, by searching both in the same way."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from starnotation.engine.hints import Outlook, final_outlook, hints_for, lead_in_moves, race_hint
from starnotation.engine.limits import Limit
from starnotation.engine.race import Line
from starnotation.reviewing.finishing import (
    BEFORE_BLAME,
    Finish,
    ends_of,
    finish_from,
    has_passed,
    solo_moves,
)
from starnotation.rules.move import Move
from starnotation.rules.position import Position

# With this few moves left, the seats hardly meet, so the length of the mover's own finish tells as
# much about a move as the search does.
_LATE = 14
# With this few, a shorter finish decides alone, unless the search prefers the move played.
_NEAR_FINISH = 8
# A game is settled when its leader is that near, and has at most this chance of not winning.
_SETTLED_CHANCE = 0.05
# Two searches that differ by less than this many moves agree.
_SAME = 0.25
# The share of the limit that is added to find each finish.
_FINISH_SHARE = 0.2


class FinishComparison(NamedTuple):
    """The mover's finish with the better move, and how many moves it takes with the move played.

    `is_exact` means that no shorter finish starts with the move played.
    """

    moves: tuple[Move, ...]
    played_length: int
    is_exact: bool

    @property
    def wasted(self) -> float:
        return float(self.played_length - len(self.moves))


class Comparison(NamedTuple):
    """The lines expected after the move played and after a better one, each starting with it.

    `wasted` is how many moves the better line gains, and `outlook` is where it leads. `finish` is
    given if `wasted` is its count, and not an estimate. In a race, the better line follows it.
    """

    before: Position
    played: tuple[Move, ...]
    better: tuple[Move, ...]
    wasted: float
    outlook: Outlook
    finish: FinishComparison | None = None
    is_race: bool = False

    def transposes(self, continuation: Iterable[Move]) -> bool:
        """Whether the better line reaches a position of this other line, at the same move."""
        lines = (positions_along(self.before, line) for line in (self.better, continuation))
        return any(one == other for one, other in zip(*lines, strict=False))


class _Expected(NamedTuple):
    line: tuple[Move, ...]
    outlook: Outlook


def positions_along(start: Position, line: Iterable[Move]) -> list[Position]:
    """Return the position after each move of a line."""
    return [*accumulate(line, Position.after, initial=start)][1:]


def compare_moves(position: Position, played: Move, better: Move, limit: Limit) -> Comparison:
    """Search two different legal moves to the same depth. They share `limit`."""
    place, half = position.place, limit.scaled(0.5)
    if better.numbers and has_passed(position, place):
        slow, quick = (finish_from(position.after(move), place, half) for move in (played, better))
        if slow and quick:
            seats = range(len(position.rules.seats))
            others = (finish_from(position, other, half) for other in seats if other != place)
            finishes = [finish and finish.line for finish in others]
            finishes.insert(place, ends_of(better) + quick.line)
            return race_comparison(position, played, slow, finishes)
    with_played, with_better = _search_both(position, played, better, limit)
    actual, outlook = with_played.outlook, with_better.outlook
    winner = actual.winner
    if winner is not None and winner == _race_winner(position, with_better.line, half):
        outlook = actual
    estimate = 0.0
    if not actual.is_decided and not outlook.is_decided:
        leads = [lead_in_moves(one.moves_left, place) for one in (outlook, actual)]
        estimate = leads[0] - leads[1]
    searched = Comparison(position, with_played.line, with_better.line, estimate, outlook)
    return _with_finishes(searched, actual, limit.scaled(_FINISH_SHARE))


def _with_finishes(searched: Comparison, actual: Outlook, limit: Limit) -> Comparison:
    """Late in a game, correct the search by the mover's own finish after each of the two moves.

    `actual` is the outlook after the move played.
    """
    place, outlook, estimate = searched.before.place, searched.outlook, searched.wasted
    is_settled = _is_settled(actual) and _is_settled(outlook)
    is_late = is_settled or outlook.moves_left[place] <= _LATE
    if not is_late or (abs(estimate) < _SAME and searched.transposes(searched.played)):
        return searched
    finish = _compare_finishes(searched.before, searched.played[0], searched.better[0], limit)
    if not finish:
        return searched
    counted = searched._replace(wasted=finish.wasted, finish=finish)
    if is_settled or actual.is_decided or outlook.is_decided:
        is_played_safer = actual.chances[place] > outlook.chances[place] + _SETTLED_CHANCE
        return searched if is_played_safer else counted
    if outlook.moves_left[place] <= _NEAR_FINISH and 0 <= estimate <= finish.wasted:
        return counted
    return searched._replace(wasted=(estimate + finish.wasted) / 2)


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


def _compare_finishes(
    position: Position, played: Move, better: Move, limit: Limit
) -> FinishComparison | None:
    place = position.place
    slow, quick = (finish_from(position.after(move), place, limit) for move in (played, better))
    if not slow or not quick:
        return None
    if len(slow.line) > len(quick.line) and not slow.is_exact:
        again = finish_from(position.after(played), place, limit.scaled(4 * BEFORE_BLAME))
        slow = again if again and len(again.line) < len(slow.line) else slow
    moves = (better, *solo_moves(position.after(better), place, quick.line))
    return FinishComparison(moves, 1 + len(slow.line), slow.is_exact)


def race_comparison(
    position: Position, played: Move, finish_after_played: Finish, finishes: Sequence[Line | None]
) -> Comparison:
    """Compare the move played with the mover's shortest finish. `finishes` has each seat's."""
    place = position.place
    better = race_hint(position, finishes)
    others = [*finishes]
    others[place] = ends_of(played) + finish_after_played.line
    played_line = race_hint(position, others).line if played.numbers else (played,)
    moves = tuple(solo_moves(position, place, finishes[place] or []))
    finish = FinishComparison(
        moves, 1 + len(finish_after_played.line), finish_after_played.is_exact
    )
    return Comparison(
        position, played_line, better.line, finish.wasted, better.outlook, finish, is_race=True
    )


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
    return _Expected((move,), final_outlook(after))


def _race_winner(position: Position, line: Iterable[Move], limit: Limit) -> int | None:
    """Return the place of the seat that wins the race into which a line leads, if it does.

    A search can see the end of one line and fall just short of the end of the other.
    """
    for later in positions_along(position, line):
        if not later.outcome and has_passed(later, later.place):
            race = hints_for(later, limit)[0].race
            return position.rules.seats.index(race.winner) if race else None
    return None
