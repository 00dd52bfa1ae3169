"""Removing annotations from a game."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Literal, get_args

from starnotation.checking.check import verdict_of
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import is_reviewed, remove_whole_review
from starnotation.problems.wording import one_of
from starnotation.record.game import Game
from starnotation.record.move_data import data_in, only_data, without_data
from starnotation.record.moves import Variation, WrittenMove

Annotation = Literal["comments", "variations", "data", "marks", "review"]
ANNOTATIONS: tuple[Annotation, ...] = get_args(Annotation)


def strip(game: Game | Verdict, kinds: Iterable[Annotation] | Annotation) -> Game:
    """Return a new game without these kinds of annotation.

    `comments` means the text of comments, and `data` means the move data in them. `review` means
    whatever a review wrote, and nothing else.
    """
    removed = {one_of(kind, ANNOTATIONS) for kind in ([kinds] if isinstance(kinds, str) else kinds)}
    old = verdict_of(game).game
    if "review" in removed and is_reviewed(old):
        old = _stripped(old, ())
        remove_whole_review(old)
    return _stripped(old, removed)


def _stripped(old: Game, removed: Collection[Annotation]) -> Game:
    return replace(
        old,
        tag_list=[*map(replace, old.tag_list)],
        comments=_comments(old.comments, removed),
        moves=_stripped_moves(old.moves, removed),
        closing_comments=_comments(old.closing_comments, removed),
        source=replace(old.source),
        problems=[*old.problems],
        notes=[*old.notes],
    )


def _stripped_moves(
    moves: Iterable[WrittenMove], removed: Collection[Annotation]
) -> list[WrittenMove]:
    def stripped_variation(old: Variation) -> Variation:
        return Variation(_comments(old.comments, removed), _stripped_moves(old.moves, removed))

    def keeps_variations(move: WrittenMove) -> bool:
        return "variations" not in removed and move.index in move.line.variations

    return [
        WrittenMove(
            move.route,
            None if "marks" in removed else move.mark,
            _comments(move.comments, removed) if move.comments else None,
            [*map(stripped_variation, move.variations)] if keeps_variations(move) else (),
            *move.place_in_text(),
        )
        for move in moves
    ]


def _comments(comments: list[str], removed: Collection[Annotation]) -> list[str]:
    kept = without_data(comments, data_in(comments)) if "data" in removed else [*comments]
    if "comments" not in removed:
        return kept
    pairs = " ".join(only_data(kept))
    return [pairs] if pairs else []
