"""The board at the move under the pointer."""

from lsprotocol import types

from starnotation.checking.illegal_moves import IllegalMoveError, legal_move
from starnotation.checking.position_at import position_at
from starnotation.lsp.document import Document
from starnotation.notation.tokens import tokens_of
from starnotation.problems.wording import describe_outcome
from starnotation.rules import board
from starnotation.rules.position import Position


def hover(document: Document, where: types.Position, *, markdown: bool) -> types.Hover | None:
    line, index = document.locate(where)
    section = document.sections[document.index_at(line)]
    if not (found := section.game_at(line - section.first_line, index)):
        return None
    game, offset = found
    moves = (token for token in tokens_of(game.text) if token.kind in ("ROUTE", "PASS"))
    token = next((token for token in moves if token.start <= offset <= token.end), None)
    before = token and position_at(game.text, game.verdict.start, token.start)
    if not token or not before:
        return None
    heading, diagram = _describe(before, game.text.source.text[token.start : token.end])
    if markdown:
        content = types.MarkupContent(types.MarkupKind.Markdown, f"{heading}\n```\n{diagram}\n```")
    else:
        content = types.MarkupContent(types.MarkupKind.PlainText, f"{heading}\n{diagram}")
    return types.Hover(content, section.range(game.places.span(token.start, token.end)))


def _describe(before: Position, written: str) -> tuple[str, str]:
    """Return a heading and the board after the move, or before it if it is illegal."""
    try:
        move = legal_move(before, written)
    except IllegalMoveError:
        return f"Round {before.round}: {before.seat} to move; this move is illegal", str(before)
    after = before.after(move)
    signs = [(after.owner(hole) or ".")[0] for hole in board.HOLES]
    for hole in move.numbers:
        signs[hole] = f"[{signs[hole]}]" if hole == move.numbers[-1] else "o"
    ending = f"; {describe_outcome(after.outcome)}" if after.outcome else ""
    return f"Round {before.round}: {move.seat} plays {move}{ending}", board.diagram(signs)
