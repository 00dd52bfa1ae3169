"""What a review has left in a record: chances, marks and better moves, for any view to show."""

import math
from typing import NamedTuple

from starnotation.checking.cursor import Cursor
from starnotation.checking.played import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.record.move_data import data_in
from starnotation.rules.board import Seat
from starnotation.rules.distance import distance_left
from starnotation.rules.move import Move
from starnotation.rules.position import Position

MISTAKE_MARKS = ("?!", "?", "??")
# The leads, in holes, at which the graph is three quarters of the way to its edge.
_LARGE_SCORE, _LARGE_PROGRESS = 5, 14


def chances_after(played: PlayedMove) -> list[float] | None:
    """Each seat's, from `[%win]`; None unless that is what a review would write."""
    chances, seats = _numbers(played, "win"), len(played.before.rules.seats)
    if len(chances) == 1 and seats == 2:
        chances.append(1 - chances[0])
    return (
        chances if len(chances) == seats and all(0 <= chance <= 1 for chance in chances) else None
    )


def score_after(played: PlayedMove) -> float | None:
    return next(iter(_numbers(played, "eval")), None)


def _numbers(played: PlayedMove, name: str) -> list[float]:
    try:
        numbers = [*map(float, data_in(played.comments).get(name, "").partition(",")[0].split())]
    except ValueError:
        return []
    return numbers if all(map(math.isfinite, numbers)) else []


def chance_text(cursor: Cursor) -> str:
    """The mover's chance, as in `Blue 68%, was 81%`; else the score; else nothing."""
    if not (played := cursor.last):
        return ""
    if not (chances := chances_after(played)):
        score = score_after(played)
        return "" if score is None else f"eval {max(-999, min(score, 999)):+.1f}"
    earlier, place = cursor.back().last, played.before.place
    before = earlier and chances_after(earlier)
    now, was = f"{chances[place]:.0%}", f"{(before or chances)[place]:.0%}"
    return f"{played.move.seat} {now}" + (f", was {was}" if was != now else "")


def better_move(played: PlayedMove) -> Move | None:
    """Beside a mistake, the start of its last variation, which is where a review puts its own."""
    lines = (
        [line for line in played.variations if line.moves] if played.mark in MISTAKE_MARKS else []
    )
    return lines[-1].moves[0].move if lines else None


def next_mark(cursor: Cursor, step: int) -> Cursor | None:
    """The nearest marked move of this line of play, forward or back."""
    moves = cursor.moves()
    numbers = (
        range(cursor.number + 1, len(moves) + 1) if step > 0 else range(cursor.number - 1, 0, -1)
    )
    return next((cursor.at(number) for number in numbers if moves[number - 1].mark), None)


class Advantage(NamedTuple):
    """At the start and after each move: from 1, the first seat wins, to -1; and who is ahead."""

    title: str
    values: list[float]
    leaders: list[Seat]


def advantage_of(verdict: Verdict) -> Advantage:
    """By the chances, else the scores, else the holes of progress that any game shows."""
    positions, moves = verdict.positions(), verdict.moves
    seats = positions[0].rules.seats
    chances, scores = [*map(chances_after, moves)], [*map(score_after, moves)]
    title = "chance to win" if any(chances) else "score" if any(scores) else "lead in holes"
    values, leaders = [0.0], [seats[0]]
    for position, chance, score in zip(positions[1:], chances, scores, strict=True):
        strengths = chance or _progress(position)
        opponent = max(range(1, len(seats)), key=strengths.__getitem__)
        if title == "lead in holes":
            value = math.tanh((strengths[0] - strengths[opponent]) / _LARGE_PROGRESS)
        elif title == "score":
            value = 0.0 if score is None else math.tanh(score / _LARGE_SCORE)
        else:
            value = (
                (strengths[0] - strengths[opponent]) / (strengths[0] + strengths[opponent] or 1)
                if chance
                else 0.0
            )
        values.append(value)
        leaders.append(seats[0 if value >= 0 else opponent])
    return Advantage(title, values, leaders)


def _progress(position: Position) -> list[float]:
    return [-distance_left(position, place) for place in range(len(position.rules.seats))]
