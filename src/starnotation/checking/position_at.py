"""The position at a place in a game's text, which may be unfinished or have errors after it."""

from starnotation.notation.source import GameText
from starnotation.notation.tokens import tokens_of
from starnotation.rules.legality import IllegalMoveError
from starnotation.rules.position import Position


def position_at(game: GameText, start: Position | None, offset: int) -> Position | None:
    """Return the position before a move at `offset`, or None after an error in its line of play."""
    previous, current = None, start
    outer_lines = []
    for token in tokens_of(game):
        if token.start >= offset:
            break
        if token.kind in ("ROUTE", "PASS"):
            previous, current = current, _after(current, game.source.text[token.start : token.end])
        elif token.kind == "OPEN":
            outer_lines.append((previous, current))
            previous, current = None, previous
        elif token.kind == "CLOSE" and outer_lines:
            previous, current = outer_lines.pop()
        elif token.kind in ("UNKNOWN", "RESULT"):
            previous = current = None
    return current


def _after(position: Position | None, move: str) -> Position | None:
    try:
        return position.play(move) if position else None
    except IllegalMoveError:
        return None
