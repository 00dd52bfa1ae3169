"""Removing annotations from a game."""

from collections.abc import Collection, Iterable, Iterator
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
    for move in all_moves(new.moves):
        if "marks" in removed:
            set_mark(move, None)
        if "variations" in removed:
            move.variations.clear()
    for comments in comment_lists(new):
        _strip_comments(comments, removed)
    return new


def comment_lists(game: Game) -> Iterator[list[str]]:
    """Yield the game's own list for each place that can have comments."""
    yield game.comments
    for move in all_moves(game.moves):
        yield move.comments
        yield from (variation.comments for variation in move.variations)
    yield game.closing_comments


def _strip_comments(comments: list[str], removed: Collection[Annotation]) -> None:
    if "data" in removed:
        comments[:] = without_data(comments, data_in(comments))
    if "comments" in removed:
        comments[:] = [rest for comment in comments for rest in without_words(comment)]
        # A label speaks of the comment that it is in, so labelled comments stay apart.
        if comments and not labels_in(comments):
            comments[:] = [" ".join(comments)]
