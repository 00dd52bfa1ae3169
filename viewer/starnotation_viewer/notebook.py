"""How a notebook shows a position, a move and a game."""

from collections.abc import Iterable
from html import escape

from starnotation.checking.check import verdict_of
from starnotation.checking.verdict import Verdict
from starnotation.record.game import Game
from starnotation.reviewing.puzzles import puzzle_of
from starnotation.rules import board
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation.rules.ruleset import DEFAULT_RULES, Rules
from starnotation_viewer.page.web_page import game_json, page_template
from starnotation_viewer.pictures.drawing import svg_of_scene
from starnotation_viewer.scene import Scene


def picture(
    position: Position | None,
    move: Move | None = None,
    comments: Iterable[str] = (),
    before: Position | None = None,
) -> str:
    """Draw a move with its comments' arrows. A move with no position is on an empty board."""
    if position is None and move:
        rules = Rules((move.seat, board.opposite(move.seat)))
        position = Position.arranged(rules, {move.seat: move.numbers[-1:], rules.seats[1]: ()})
    scene = Scene.of_move(position or Position.start(DEFAULT_RULES), move)
    return svg_of_scene(scene.with_drawings(comments, before), move)


def page(game: Game | Verdict) -> str:
    """The replay page, in an iframe so that its keys and styles do not affect the notebook."""
    verdict = verdict_of(game)
    error = verdict.first_error
    if error:
        words = f"{verdict}\nline {error.line}: error[{error.code}]: {error.message}"
        return f"<pre>{escape(words)}</pre>"
    before, after = page_template()
    replay = escape(before + game_json(verdict, puzzle_of(verdict)) + after)
    size = "width: 100%; height: 640px; border: 0"
    allowed = "allow-scripts allow-downloads allow-modals"
    return f'<iframe sandbox="{allowed}" style="{size}" srcdoc="{replay}"></iframe>'
