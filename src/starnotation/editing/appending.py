"""Adding a move at the end of a game without replaying the moves before it.

A program that records a game move by move would otherwise take quadratic time.
"""

from typing import NamedTuple

from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import is_review_comment
from starnotation.record.game import MAX_BYTES, Game
from starnotation.record.moves import WrittenMove
from starnotation.record.packed import size_bound
from starnotation.rules.move import Move
from starnotation.rules.position import Position


class OpenEnd(NamedTuple):
    """The final position of a valid, unfinished game, and the routes and tags that lead to it."""

    position: Position
    routes: list[bytes]
    context: object

    def is_end_of(self, game: Game) -> bool:
        return self.routes == game.movetext.line.routes and self.context == _context(game)


def open_end(verdict: Verdict) -> OpenEnd | None:
    """Return None if adding a move to this game takes more than a check of that move."""
    game, final = verdict.game, verdict.final
    is_open = verdict.valid and not verdict.outcome
    if not final or not is_open or any(map(is_review_comment, game.closing_comments)):
        return None
    return OpenEnd(final, verdict.line.given_routes, _context(game))


def append_move(game: Game, end: OpenEnd, move: Move, written: WrittenMove) -> OpenEnd | None:
    """Add a legal move, or else return None if it ends the game or may make it too large."""
    position, line = end.position.after(move), game.movetext.line
    texts = [tag.name + tag.value for tag in game.tag_list] + game.comments + game.closing_comments
    if position.outcome or size_bound([line, written.line], texts) >= MAX_BYTES:
        return None
    game.moves.append(written)
    return OpenEnd(position, line.routes.copy(), end.context)


def _context(game: Game) -> object:
    tags = [(tag.name, tag.value) for tag in game.tag_list]
    return tags, game.result, [*game.closing_comments]
