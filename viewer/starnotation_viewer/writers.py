"""Writers for the formats that are drawn: the web page, SVG, PNG and GIF."""

from typing import Any, BinaryIO

from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation.formats.export import ExportOptions, Part, Writer
from starnotation.reviewing.puzzles import puzzle_of, solution_warnings
from starnotation.rules.board import Seat
from starnotation_viewer.captions import chosen_position, last_move_text
from starnotation_viewer.page.web_page import game_json, packed, page_template
from starnotation_viewer.pictures.drawing import document, game_picture


class Page(Writer):
    between, needs_a_game = ",", True

    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream)
        self.opening, self.closing = page_template()

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        puzzle, remarks = puzzle_of(verdict), solution_warnings(verdict)
        if puzzle and any(puzzle.listing.unjudged):
            remarks.append("the page cannot hold all the answers; starnote view judges the rest")
        return Part(packed(game_json(verdict, puzzle)), remarks)

    def add(self, content: Any) -> None:
        """Number each game as in the input, so that a link to the page names the same game."""
        super().add(f'{{"number": {self.games + self.left_out + 1}, {content[1:]}')


def _subject(verdict: Verdict, options: ExportOptions) -> tuple[Cursor, str, Seat]:
    """Return what a picture shows, its question, and the seat at the bottom: a puzzle's solver."""
    cursor, question = chosen_position(verdict, options.move)
    usual = cursor.position.seat if question else "Blue"
    return cursor, question, options.seat or usual


class Svg(Writer):
    holds_one_game = needs_a_game = True

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        cursor, question, bottom = _subject(verdict, options)
        return Part(document(game_picture(cursor, question, bottom), last_move_text(cursor)))


class Png(Svg):
    is_binary = True

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        from starnotation_viewer.pictures.raster import png  # Pillow is optional.

        return Part(png(*_subject(verdict, options)))


class Gif(Png):
    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        from starnotation_viewer.pictures.raster import gif

        return Part(gif(*_subject(verdict, options)))
