"""Draw with Rich: styled lines, boards, and full-screen applications. Slow to import."""

import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from starnotation.cli.options import one_of
from starnotation.cli.output import Failure, console, progress, writing
from starnotation.cli.report import Line
from starnotation.problems.problem import Problem
from starnotation.rules.board import COLOURS
from starnotation.rules.position import Position
from starnotation_viewer.scene import Scene
from starnotation_viewer.terminal.board_drawing import Appearance, draw_board

if TYPE_CHECKING:
    from textual.app import App

    from starnotation_viewer.terminal.screen import ViewState

_MIN_WIDTH_FOR_TWO_COLUMNS = 76


def appearance_for(screen: Console, ascii_only: bool, seat: str | None = None) -> Appearance:
    return Appearance(
        colour=bool(screen.color_system) and not screen.no_color,
        ascii=ascii_only or screen.options.ascii_only,
        bottom=one_of("--seat", seat, COLOURS) or "Blue",
        has_256_colours=screen.color_system in ("256", "truecolor"),
    )


def print_lines(screen: Console, lines: Iterable[Line | Text]) -> None:
    progress.hide()
    with writing():
        for line in lines:
            text = line if isinstance(line, Text) else Text.assemble(*line)
            text.rstrip()
            text.plain = text.plain.encode(screen.encoding, "replace").decode(screen.encoding)
            screen.print(text, soft_wrap=True)


def print_position(state: "ViewState", ascii_only: bool, seat: str | None = None) -> None:
    from starnotation_viewer.terminal.screen import draw_printout

    screen = console(sys.stdout)
    print_lines(
        screen, draw_printout(state, appearance_for(screen, ascii_only, seat), screen.width)
    )


def print_beside_board(
    screen: Console, details: Callable[[int], Iterable[Line]], position: Position, problem: Problem
) -> None:
    """Print a problem's board, and the lines that `details` gives for the width that is left."""
    appearance = replace(appearance_for(screen, False), across=2 if screen.width >= 120 else 1)
    drawn = draw_board(Scene.of_problem(position, problem), appearance)
    if screen.width < _MIN_WIDTH_FOR_TWO_COLUMNS or appearance.ascii:
        print_lines(screen, [*details(screen.width), *drawn])
        return
    width = min(screen.width - appearance.width - 2, 70)
    left, grid = Table.grid(), Table.grid()
    for gutter, *rest in details(width):
        left.add_row(Text.assemble(gutter), Text.assemble(*rest))
    grid.add_column(width=width)
    grid.add_row(left, Padding(Text("\n", no_wrap=True).join(drawn), (0, 0, 0, 2)))
    with writing():
        screen.print(grid)


def run_app(app: "App[int]") -> int:
    """Run on the whole screen, even if standard input or error is redirected."""
    if not os.isatty(0):
        try:
            os.dup2(os.open("CONIN$" if sys.platform == "win32" else "/dev/tty", os.O_RDWR), 0)
        except OSError:
            raise Failure("there is no terminal to read keys from; try starnote show") from None
    # Textual draws on standard error, so point that at the terminal while it runs.
    errors = os.dup(2)
    if not os.isatty(2):
        os.dup2(1, 2)
    try:
        return app.run() or app.return_code or 0
    finally:
        os.dup2(errors, 2)
        os.close(errors)
