"""The board at the move under the pointer."""

from base64 import b64encode
from typing import Literal

from lsprotocol import types

from starnotation.lsp.document import Document
from starnotation.lsp.section import position_at
from starnotation.notation.split import tokens_in
from starnotation.rules import board
from starnotation.rules.legality import IllegalMoveError, legal_move
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation.rules.results import describe_outcome
from starnotation_viewer.pictures.drawing import svg_thumbnail

Style = Literal["plain", "markdown", "picture"]
# VS Code cuts a hover off at 250 pixels, which is too few for the 18 lines of a diagram.
_PICTURE_HEIGHT = 210


def hover(document: Document, where: types.Position, style: Style) -> types.Hover | None:
    line, index = document.locate(where)
    section = document.sections[document.section_index_at(line)]
    if not (found := section.game_at(line - section.first_line, index)):
        return None
    game, offset = found
    moves = (token for token in tokens_in(game.text.source.text) if token.kind in ("ROUTE", "PASS"))
    token = next((token for token in moves if token.start <= offset <= token.end), None)
    before = token and position_at(game.text, game.verdict.start, token.start)
    if not token or not before:
        return None
    content = _content(*_describe(before, game.text.source.text[token.start : token.end]), style)
    return types.Hover(content, section.range(game.places.span(token.start, token.end)))


def _describe(before: Position, written: str) -> tuple[str, Position, Move | None]:
    """Return a heading, the position to show and the move. An illegal move is not played."""
    try:
        move = legal_move(before, written)
    except IllegalMoveError:
        return f"Round {before.round}: {before.seat} to move; this move is illegal", before, None
    after = before.after(move)
    ending = f"; {describe_outcome(after.outcome)}" if after.outcome else ""
    return f"Round {before.round}: {move.seat} plays {move}{ending}", after, move


def _content(
    heading: str, position: Position, move: Move | None, style: Style
) -> types.MarkupContent:
    if style == "plain":
        text = f"{heading}\n{_diagram(position, move)}"
        return types.MarkupContent(types.MarkupKind.PlainText, text)
    if style == "picture":
        picture = b64encode(svg_thumbnail(position, move, _PICTURE_HEIGHT).encode()).decode()
        text = f"{heading}\n\n![The board](data:image/svg+xml;base64,{picture})"
    else:
        text = f"{heading}\n```\n{_diagram(position, move)}\n```"
    return types.MarkupContent(types.MarkupKind.Markdown, text)


def _diagram(position: Position, move: Move | None) -> str:
    signs = [(position.owner(hole) or ".")[0] for hole in board.HOLES]
    route = move.numbers if move else ()
    for hole in route:
        signs[hole] = f"[{signs[hole]}]" if hole == route[-1] else "o"
    return board.diagram(signs)
