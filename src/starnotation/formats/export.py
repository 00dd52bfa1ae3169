"""What every writer of another format shares: saying what the format cannot hold."""

from collections.abc import Collection
from typing import NamedTuple

from starnotation.checking.verdict import Verdict
from starnotation.notation.tag_names import CHECKED_TAGS
from starnotation.record import MOVE_DATA


class CannotHold(ValueError):
    """The format cannot hold this game at all."""


class Exported(NamedTuple):
    text: str
    warnings: list[str]


def annotations(verdict: Verdict, held_tags: Collection[str] = ()) -> list[str]:
    """The kinds of thing that a game has besides its moves, rules and result."""
    game, moves = verdict.game, verdict.moves
    words = (MOVE_DATA.sub("", comment).strip() for one in moves for comment in one.comments)
    present = {
        "tags": any(name not in (*CHECKED_TAGS, *held_tags) for name in game.tags),
        "comments": game.comments or game.closing_comments or any(words),
        "move data": any(one.data for one in moves),
        "marks": any(one.mark for one in moves),
        "variations": any(one.variations for one in moves),
    }
    return [kind for kind, is_present in present.items() if is_present]


def left_out(name: str, kinds: list[str]) -> list[str]:
    return [f"left out, as {name} has no place for them: {', '.join(kinds)}"] if kinds else []
