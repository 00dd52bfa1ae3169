"""Compute who is ahead after each move of a game, for the graph."""

import math
from itertools import pairwise
from typing import NamedTuple

from starnotation.checking.verdict import Verdict
from starnotation.rules.board import Seat
from starnotation.rules.distance import distance_left
from starnotation.rules.position import Position
from starnotation_viewer.review_data import chances_after, score_after

# At these leads, in holes, the graph reaches three quarters of its full height.
_LARGE_SCORE, _LARGE_PROGRESS = 5, 14


class Advantage(NamedTuple):
    """The data for the graph of who is ahead, at the start and after each move.

    A value runs from 1, where the first seat wins, to -1, where another seat wins. It is
    None where the record does not say, as after a move that was not reviewed.
    """

    title: str
    values: list[float | None]
    leaders: list[Seat]


def advantage_of(verdict: Verdict) -> Advantage:
    """Use the review's chances if there are any, then scores, and otherwise the lead in holes."""
    positions, moves = verdict.positions(), verdict.moves
    seats = positions[0].rules.seats
    chances, scores = [*map(chances_after, moves)], [*map(score_after, moves)]
    title = "chance to win" if any(chances) else "score" if any(scores) else "lead in holes"
    values: list[float | None] = [0.0]
    leaders = [seats[0]]
    for position, chance, score in zip(positions[1:], chances, scores, strict=True):
        strengths = chance or _progress(position)
        opponent = max(range(1, len(seats)), key=strengths.__getitem__)
        lead = strengths[0] - strengths[opponent]
        value: float | None
        if title == "lead in holes":
            value = math.tanh(lead / _LARGE_PROGRESS)
        elif title == "score":
            value = None if score is None else math.tanh(score / _LARGE_SCORE)
        else:
            value = lead / (strengths[0] + strengths[opponent] or 1) if chance else None
        values.append(value)
        leaders.append(seats[0 if (value or 0) >= 0 else opponent])
    # In a match only one player may give scores. A gap of less than a round is bridged.
    scored = [number for number, value in enumerate(values) if value is not None]
    for earlier, later in pairwise(scored):
        for number in range(earlier + 1, later) if later - earlier <= len(seats) else ():
            values[number], leaders[number] = values[earlier], leaders[earlier]
    return Advantage(title, values, leaders)


def _progress(position: Position) -> list[float]:
    return [-distance_left(position, place) for place in range(len(position.rules.seats))]
