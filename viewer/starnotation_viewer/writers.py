"""Writers for the formats that are drawn: the web page, SVG, PNG and GIF."""

from typing import Any, BinaryIO

from starnotation.checking.cursor import move_number
from starnotation.checking.verdict import Verdict
from starnotation.formats.export import ExportOptions, Part, Writer
from starnotation.rules.board import Seat


class Page(Writer):
    between, needs_a_game = ",", True

    def __init__(self, stream: BinaryIO) -> None:
        from starnotation_viewer.page.web_page import page_template

        super().__init__(stream)
        self.opening, self.closing = page_template()

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        from starnotation_viewer.page.web_page import game_json

        return Part(game_json(verdict))

    def add(self, content: Any) -> None:
        """Number each game as in the input, so that a link to the page names the same game."""
        super().add(f'{{"number": {self.games + self.left_out + 1}, {content[1:]}')


class Svg(Writer):
    holds_one_game = needs_a_game = True

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        from starnotation_viewer.pictures.drawing import svg_of_move

        return Part(svg_of_move(*_subject(verdict, options)))


class Png(Writer):
    holds_one_game = needs_a_game = is_binary = True

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        from starnotation_viewer.pictures.raster import png_of_move

        return Part(png_of_move(*_subject(verdict, options)))


class Gif(Png):
    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        from starnotation_viewer.pictures.raster import gif_of_game

        return Part(gif_of_game(*_subject(verdict, options)))


def _subject(verdict: Verdict, options: ExportOptions) -> tuple[Verdict, int, Seat, str]:
    """Return what to draw. A puzzle shows only its question, unless a later move is asked for."""
    from starnotation.reviewing.puzzles import puzzle_of

    number = move_number(verdict, options.move)
    if (options.move is None or not number) and (puzzle := puzzle_of(verdict)):
        return puzzle.unsolved, 0, options.seat, puzzle.question
    return verdict, number, options.seat, ""
