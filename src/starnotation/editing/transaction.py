"""Applying an edit to a game either completely or not at all."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from itertools import takewhile
from operator import eq

from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import (
    limit_summary,
    remove_summary,
    remove_whole_review,
)
from starnotation.editing.stated_result import state_result
from starnotation.editing.tidy import result_reached, text_of
from starnotation.files.decode import BOM, UNDECODED, with_lf
from starnotation.notation.escapes import read_comment
from starnotation.notation.write import braced
from starnotation.problems.wording import shortened
from starnotation.record.game import MAX_BYTES, Game
from starnotation.record.moves import checkpoint
from starnotation.rules.results import UNFINISHED


@contextmanager
def transaction(game: Game) -> Iterator[None]:
    """Undo the block's changes and raise `ValueError` if they make the game invalid.

    A game that is invalid already may be changed in any way that loses none of its legal moves. A
    review is removed if the rules or the start change. Its summary is removed if a move that it
    covers changes.
    """
    restore, old = _checkpoint(game), check(game)
    try:
        yield
        new = check(game)
        kept = min(len(old.line.routes), len(game.moves))
        if (error := new.first_error) and (
            old.valid or not new.start or len(new.line.routes) < kept
        ):
            raise ValueError(error.message)
        if _remove_outdated_review(game, old, new):
            new = check(game)
        if new.outcome and new.result == UNFINISHED:
            state_result(game, result_reached(new))
        if len(text_of(new).encode(errors="replace")) > MAX_BYTES:
            raise ValueError("a game holds at most 4 MiB of text")
    except BaseException:
        restore()
        raise


def _remove_outdated_review(game: Game, old: Verdict, new: Verdict) -> bool:
    """Remove what the edit made false in a review. Returns whether to check the game again."""
    # Only a valid game can be reviewed, so correcting the tags of an invalid one keeps its review.
    if old.valid and new.start != old.start:
        remove_whole_review(game)
        return True
    if new.line.routes != old.line.routes:
        unchanged = sum(takewhile(bool, map(eq, old.line.routes, new.line.routes)))
        if old.valid and unchanged == len(old.line.routes):
            limit_summary(game, unchanged)
        remove_summary(game, unchanged)
    return False


def checked_comment(comment: object) -> str:
    """Return the comment as it will be read back. Raises `ValueError` if it cannot be written."""
    if not isinstance(comment, str) or UNDECODED.search(comment):
        raise ValueError(f"a comment is text, not {shortened(ascii(comment))}")
    text = re.sub(f"\n{BOM}+", "\n", with_lf(comment)).strip()
    if read_comment(braced(text)[1:-1]) != text:
        raise ValueError("a line inside a comment cannot be a whole tag")
    return text


def _checkpoint(game: Game) -> Callable[[], None]:
    """Return a function that puts the game back as it is now."""
    restore_moves = checkpoint(game.moves.line)
    comments, closing_comments = [*game.comments], [*game.closing_comments]
    tags, result = [*map(copy, game.tag_list)], game.result

    def restore() -> None:
        restore_moves()
        game.comments[:], game.closing_comments[:] = comments, closing_comments
        game.tag_list, game.result = tags, result

    return restore
