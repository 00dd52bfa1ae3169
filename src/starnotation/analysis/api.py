"""The public functions for hints and reviews."""

from starnotation.analysis import hints
from starnotation.analysis import review as reviews
from starnotation.analysis.annotation import annotated
from starnotation.analysis.reviewed_game import Review
from starnotation.checking.check import verdict_of
from starnotation.checking.verdict import Verdict
from starnotation.record.game import Game
from starnotation.rules.position import Position


def analyse(
    position: Position, *, seconds: float | None = None, nodes: int | None = None, top: int = 1
) -> list[hints.Hint]:
    """Return the `top` best moves, best first, or none if the game is over.

    The search takes half a second unless `seconds` or `nodes` is given.
    """
    if not isinstance(position, Position):
        raise ValueError(f"analyse takes a Position, not {type(position).__name__}")
    if not isinstance(top, int) or top < 1:
        raise ValueError(f"top is a whole number from 1, not {top!r}")
    return hints.hints_for(position, hints.choose_limit(seconds, nodes, hints.DEFAULT_LIMIT), top)


def appraise(
    game: Game | Verdict,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    moves: tuple[int, int] | None = None,
) -> Review:
    """Review a game and return the findings as data.

    `moves` gives the first and last move to review, counted from 1.
    """
    limit = hints.choose_limit(seconds, nodes, reviews.DEFAULT_LIMIT)
    return reviews.review_game(verdict_of(game), limit, moves or (1, None))


def review(
    game: Game | Verdict,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    moves: tuple[int, int] | None = None,
    again: bool = False,
) -> Game:
    """Return a copy of the game with scores, marks, reasons and better lines added.

    With `again`, an earlier review is replaced.
    """
    return annotated(appraise(game, seconds=seconds, nodes=nodes, moves=moves), again=again)
