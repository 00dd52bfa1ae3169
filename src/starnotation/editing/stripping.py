"""Removing annotations from a game."""

from collections.abc import Collection, Iterable
from typing import Literal, get_args

from starnotation.checking.check import verdict_of
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import (
    labels_in,
    remove_whole_review,
    set_mark,
    without_words,
)
from starnotation.problems.wording import one_of
from starnotation.record.game import Game
from starnotation.record.move_data import data_in, without_data
from starnotation.record.moves import all_moves

Annotation = Literal["comments", "variations", "data", "marks", "review"]
ANNOTATIONS: tuple[Annotation, ...] = get_args(Annotation)


def strip(game: Game | Verdict, kinds: Iterable[Annotation] | Annotation) -> Game:
    """Return a new game without these kinds of annotation.

    `comments` means the text of comments, and `data` means the move data in them. `review` means
    what is labelled as a review's, and nothing else.
    """
    removed = {one_of(kind, ANNOTATIONS) for kind in ([kinds] if isinstance(kinds, str) else kinds)}
    new = verdict_of(game).game.copy()
    if "review" in removed:
        remove_whole_review(new)
    _strip_comments(new.comments, removed)
    for move in all_moves(new.moves):
        if "marks" in removed:
            set_mark(move, None)
        if "variations" in removed:
            move.variations.clear()
        _strip_comments(move.comments, removed)
        for variation in move.variations:
            _strip_comments(variation.comments, removed)
    _strip_comments(new.closing_comments, removed)
    return new


def _strip_comments(comments: list[str], removed: Collection[Annotation]) -> None:
    if "data" in removed:
        comments[:] = without_data(comments, data_in(comments))
    if "comments" in removed:
        comments[:] = [rest for comment in comments for rest in without_words(comment)]
        # A label speaks of the comment that it is in, so labelled comments stay apart.
        if comments and not labels_in(comments):
            comments[:] = [" ".join(comments)]
