"""A change to a game that either holds or leaves it as it was."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from itertools import takewhile
from operator import eq

from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import (
    is_review_comment,
    limit_summary,
    remove_summary,
    remove_whole_review,
)
from starnotation.editing.tidy import result_reached, text_of
from starnotation.files.decode import BOM, UNDECODED, with_lf
from starnotation.notation.escapes import read_comment
from starnotation.notation.write import braced
from starnotation.problems.wording import shortened
from starnotation.record.game import MOST_BYTES, Game
from starnotation.record.move_data import escape_data
from starnotation.record.moves import checkpoint
from starnotation.rules.results import UNFINISHED


@contextmanager
def transaction(game: Game) -> Iterator[None]:
    """Raises `ValueError`, and undoes the block's work, if it makes the game invalid.

    A game that is invalid already may be changed in any way that loses none of its legal moves.
    A review is taken off if the rules or the start change, and its summary if a move that it
    covers does.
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
        if len(text_of(new).encode(errors="replace")) > MOST_BYTES:
            raise ValueError("a game holds at most 4 MiB of text")
    except BaseException:
        restore()
        raise


def _remove_outdated_review(game: Game, old: Verdict, new: Verdict) -> bool:
    """Returns whether the game's moves may have been changed."""
    # Only a valid game can be reviewed, so the rules that made it invalid were not the review's.
    if old.valid and new.start != old.start:
        remove_whole_review(game)
        return True
    if new.line.routes != old.line.routes:
        unchanged = sum(takewhile(bool, map(eq, old.line.routes, new.line.routes)))
        if old.valid and unchanged == len(old.line.routes):
            limit_summary(game, unchanged)
        remove_summary(game, unchanged)
    return False


def state_result(game: Game, result: str | None) -> None:
    game.result = result
    if game.tag("Result"):
        game.set_tag("Result", result or UNFINISHED)


def reopen(game: Game) -> None:
    state_result(game, None)
    if game.tag("Termination"):
        game.remove_tag("Termination")


def stated_ending(game: Game) -> str:
    """The result and `Termination` that the game states, in words; empty if it states neither."""
    tags = game.tags
    results = dict.fromkeys([tags.get("Result"), game.result])
    facts = [f"Result {result}" for result in results if result and result != UNFINISHED]
    if termination := tags.get("Termination"):
        facts.append(f"Termination {termination}")
    return ", ".join(facts)


def ending_as_comments(game: Game, lead_in: str) -> list[str]:
    """Take off the result, `Termination` and the author's closing comments, as move comments."""
    ending = stated_ending(game)
    comments = [f"{lead_in} {ending}."] if ending else []
    comments += [one for one in game.closing_comments if not is_review_comment(one)]
    game.closing_comments[:] = filter(is_review_comment, game.closing_comments)
    reopen(game)
    # On a move, move data of the closing comments would override that move's own.
    return [escape_data(comment) for comment in comments]


def checked_comment(comment: object) -> str:
    """The comment as it will read back. Raises `ValueError` if it would not."""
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
