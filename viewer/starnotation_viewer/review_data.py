"""Read the chances, scores, marks and better moves that a review has written into a record.

Showing goes by what is written, so an author's annotations of the same form are shown alike.
"""

import math
from typing import NamedTuple

from starnotation.checking.cursor import Cursor
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import (
    REVIEW_PREFIX,
    labels_in,
    lesson_number,
    without_labels,
)
from starnotation.record.move_data import data_in
from starnotation.rules.move import Move

MISTAKE_MARKS = ("?!", "?", "??")


def chances_after(played: PlayedMove) -> list[float] | None:
    """Return each seat's chance from `[%win]`, or None if it is missing or malformed."""
    chances, seats = _numbers(played, "win"), len(played.before.rules.seats)
    if len(chances) == 1 and seats == 2:
        chances.append(1 - chances[0])
    is_valid = len(chances) == seats and all(0 <= chance <= 1 for chance in chances)
    return chances if is_valid else None


def score_after(played: PlayedMove) -> float | None:
    return next(iter(_numbers(played, "eval")), None)


def _numbers(played: PlayedMove, name: str) -> list[float]:
    if name not in "".join(played.comments):  # Most moves have none, and parsing is slow.
        return []
    value = data_in(played.comments).get(name, "").partition(",")[0]
    try:
        numbers = [float(word) for word in value.split()]
    except ValueError:
        return []
    return numbers if all(map(math.isfinite, numbers)) else []


def chance_text(cursor: Cursor) -> str:
    """Describe the mover's chance, as in `Blue 68%, was 81%`, or failing that the score."""
    played = cursor.last
    if not played:
        return ""
    chances = chances_after(played)
    if not chances:
        score = score_after(played)
        return "" if score is None else f"eval {max(-999, min(score, 999)):+.1f}"
    earlier, place = cursor.back().last, played.before.place
    before = earlier and chances_after(earlier)
    now, was = f"{chances[place]:.0%}", f"{(before or chances)[place]:.0%}"
    return f"{played.move.seat} {now}" + (f", was {was}" if was != now else "")


def better_move(played: PlayedMove) -> Move | None:
    """Return the move suggested for a mistake: that of a review's variation, or of the last one."""
    if played.mark not in MISTAKE_MARKS:
        return None
    lines = [line for line in played.variations if line.moves]
    lines = [line for line in lines if labels_in(line.comments)] or lines
    return lines[-1].moves[0].move if lines else None


class Lesson(NamedTuple):
    """A review's lesson. The cursor is just before the mistake."""

    cursor: Cursor
    text: str


def lessons_of(verdict: Verdict) -> list[Lesson]:
    """Return the lessons that open a reviewed game, in the order to show them."""
    lessons = []
    for comment in verdict.game.comments:
        number = lesson_number(comment)
        if 0 < number <= len(verdict.moves):
            text = "".join(without_labels([comment])).removeprefix(REVIEW_PREFIX).strip()
            lessons.append(Lesson(Cursor(verdict, made=number - 1), text))
    return lessons
