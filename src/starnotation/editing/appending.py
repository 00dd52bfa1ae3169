"""Adding a move at the end of a game without replaying the moves before it.

A program that records a game move by move would otherwise take quadratic time.
"""

from dataclasses import dataclass

from starnotation.checking.check import check
from starnotation.editing.review_notes import is_review_comment
from starnotation.editing.tidy import text_of
from starnotation.notation.write import braced
from starnotation.record.game import MOST_BYTES, Game
from starnotation.record.moves import WrittenMove
from starnotation.rules.move import Move
from starnotation.rules.position import Position

# Enough for a move's mark, its round number and the spaces around them.
_BYTES_AROUND_A_MOVE = 32


@dataclass(frozen=True, slots=True)
class OpenEnd:
    """The final position of a valid, unfinished game, and an upper bound on its text in bytes.

    `routes` and `context` are what it was worked out from. A program may change those directly,
    without a node, so they are compared before each use.
    """

    position: Position
    size: int
    routes: list[tuple[str, ...]]
    context: object


def cached_end(game: Game) -> OpenEnd | None:
    """What the last `append_move` left, unless the game has been changed since."""
    end = game.open_end
    if isinstance(end, OpenEnd) and end.context == _context(game) and end.routes == _routes(game):
        return end
    return None


def open_end(game: Game) -> OpenEnd | None:
    """None if adding a move to this game takes more than a check of that move."""
    if end := cached_end(game):
        return end
    verdict = check(game)
    if not verdict.valid or verdict.outcome or any(map(is_review_comment, game.closing_comments)):
        return None
    assert verdict.final
    size = len(text_of(verdict).encode(errors="replace"))
    return OpenEnd(verdict.final, size, _routes(game), _context(game))


def append_move(game: Game, end: OpenEnd, move: Move, written: WrittenMove) -> bool:
    """Add a legal move. Returns false, and changes nothing, if it may end or overfill the game."""
    text = " ".join([str(written), *map(braced, written.comments)])
    size = end.size + len(text.encode()) + _BYTES_AROUND_A_MOVE
    position = end.position.after(move)
    if position.outcome or size >= MOST_BYTES:
        return False
    game.moves.append(written)
    game.open_end = OpenEnd(position, size, [*end.routes, written.route], end.context)
    return True


def _routes(game: Game) -> list[tuple[str, ...]]:
    return [move.route for move in game.moves]


def _context(game: Game) -> object:
    tags = [(tag.name, tag.value) for tag in game.tag_list]
    return tags, game.result, [*game.closing_comments]
