"""The best moves in a position: an exact finish if one is near, else ever deeper plans."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from starnotation.analysis.budget import Budget, Limit, Spent
from starnotation.analysis.finish import Finisher, is_apart
from starnotation.analysis.planner import WON, Planner
from starnotation.analysis.terrain import Option
from starnotation.rules.move import Move
from starnotation.rules.position import Position

# Each round looks further at fewer moves: how many, the own moves after each, the beam's width.
_ROUNDS = ((32, 1, 1), (18, 2, 3), (9, 3, 6), (5, 4, 12), (5, 5, 30), (5, 6, 80), (5, 7, 250))
_SHARE_FOR_THE_FINISH = 0.4
_SHARE_FOR_SEARCHING = 0.95
_SHORT_PLAN = (3, 4)
_HOLES_A_MOVE = 2.2
_NO_LIMIT = Limit()


@dataclass(frozen=True)
class Hint:
    """`score` is the mover's lead after the move, in holes; 100 is a win and -100 a loss.

    `finish` is the own moves to the finish, this one included, if that is known; it is `exact`
    if the sides no longer meet, or the move wins at once.
    """

    move: Move
    score: float
    finish: int | None = None
    exact: bool = False


class Analysis(NamedTuple):
    """The best hints in order and, measured alike, the one for the move asked about."""

    hints: list[Hint]
    asked: Hint | None = None


def analyse(position: Position, limit: Limit, top: int = 1, asked: Move | None = None) -> Analysis:
    """No hints if the game is over."""
    if position.outcome:
        return Analysis([])
    planner, budget = Planner(position, Budget(_NO_LIMIT)), Budget(limit, _SHARE_FOR_SEARCHING)
    options = planner.options(position.cells, position.place)
    if not options:
        move = Move(position.seat, ())
        only = Hint(move, lead_of(position.after(move), position.place))
        return Analysis([only], only)

    gaps = [sum(not position.cells[hole] for hole in target) for target in position.rules.targets]
    spent = Budget(limit, _SHARE_FOR_THE_FINISH)
    finish, firsts = Finisher(position, spent).shortest() or (None, [])
    budget.nodes = spent.nodes
    ends = asked and (asked.numbers[0], asked.numbers[-1])
    kept = [option for option in options if option[1:] == ends or option[1:] in firsts]
    worths = _ranked(planner, options, kept, top, budget, is_tense=min(gaps) <= 2)
    is_exact = finish is not None and (finish == 1 or is_apart(position))

    def is_first_choice(option: Option) -> bool:
        return option[1:] in firsts and (is_exact or not _is_decided(min(0, worths[option])))

    def move_of(option: Option) -> Move:
        return Move(position.seat, position.routes_from(option[1])[option[2]])

    best = sorted(worths, key=lambda option: not is_first_choice(option))[:top]
    lead = lead_of(position.after(move_of(best[0])), position.place)

    def hint(option: Option) -> Hint:
        """Others are scored by how far they fall short of the best."""
        worth, keeps = worths[option], option[1:] in firsts
        if _is_decided(worth):
            score = math.copysign(WON, worth)
        elif worths[best[0]] == WON:
            score = lead_of(position.after(move_of(option)), position.place)
        else:
            score = round(lead - max(0, worths[best[0]] - worth), 2)
        return Hint(move_of(option), score, finish if keeps else None, keeps and is_exact)

    return Analysis([*map(hint, best)], next((hint(o) for o in kept if o[1:] == ends), None))


def _is_decided(worth: float) -> bool:
    return abs(worth) > WON - 2


def lead_of(position: Position, place: int) -> float:
    """A seat's lead over the best of the others, once each has made a short plan."""
    rules, cells = position.rules, position.cells
    if outcome := position.outcome:
        return 0.0 if not outcome.winner else WON if outcome.winner == rules.seats[place] else -WON
    planner, seats = Planner(position, Budget(_NO_LIMIT)), len(rules.seats)
    left = [
        planner.terrain.cost(cells, other)
        - planner.plan(cells, other, *_SHORT_PLAN)
        + _HOLES_A_MOVE * ((other - position.place) % seats) / seats
        for other in range(seats)
    ]
    own = left.pop(place)
    return round(max(10 - WON, min(min(left) - own, WON - 10)), 2)


def _ranked(
    planner: Planner,
    options: list[Option],
    kept: list[Option],
    top: int,
    budget: Budget,
    *,
    is_tense: bool,
) -> dict[Option, float]:
    """The moves that lasted to the last whole round, best first. Those `kept` always last."""

    def round_of(moves: list[Option], depth: int, width: int) -> dict[Option, float]:
        worths = {move: planner.worth(move, depth, width) for move in dict.fromkeys(moves + kept)}
        return dict(sorted(worths.items(), key=lambda pair: -pair[1]))

    # Whatever the limit, no win is missed and no loss walked into.
    worths = round_of(options if is_tense else options[:top], 0, 1)
    order = list(worths) if is_tense else options
    planner.budget = budget
    with suppress(Spent):
        for count, depth, width in _ROUNDS:
            if max(worths.values()) == WON:
                break
            worths = round_of(order[: max(count, top)], depth, width)
            order = list(worths)
    return worths
