"""The parts of a report that need Rich."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from starnotation.cli.options import one_of
from starnotation.cli.output import Failure, writing
from starnotation.problems.problem import Problem
from starnotation.rules.board import COLOURS
from starnotation_viewer.scene import Scene
from starnotation_viewer.terminal.look import Look
from starnotation_viewer.terminal.star import draw_board

if TYPE_CHECKING:
    from textual.app import App

_BESIDE_FROM = 76


def look_for(
    console: Console, *, ascii_only: bool = False, across: int = 2, seat: str | None = None
) -> Look:
    colour = bool(console.color_system) and not console.no_color
    bottom = one_of("--seat", seat, COLOURS) or "Blue"
    has_many = console.color_system in ("256", "truecolor")
    return Look(
        colour,
        ascii_only or console.options.ascii_only,
        across,
        bottom=bottom,
        has_many_colours=has_many,
    )


def run_app(app: "App[int]") -> int:
    """Hand the terminal to the viewer or the editor, even if standard input is a pipe."""
    if not os.isatty(0):
        try:
            os.dup2(os.open("CONIN$" if sys.platform == "win32" else "/dev/tty", os.O_RDWR), 0)
        except OSError:
            raise Failure("there is no terminal to read keys from; try starnote show") from None
    with _errors_on_the_terminal():
        return app.run() or app.return_code or 0


@contextmanager
def _errors_on_the_terminal() -> Iterator[None]:
    """Textual draws on standard error, wherever that leads."""
    if os.isatty(2):
        yield
        return
    sys.stderr.flush()
    redirected = os.dup(2)
    os.dup2(1, 2)
    try:
        yield
    finally:
        sys.stderr.flush()
        os.dup2(redirected, 2)
        os.close(redirected)


def print_lines(console: Console, lines: Iterable[Sequence[tuple[str, str]] | Text]) -> None:
    with writing():
        for line in lines:
            text = line if isinstance(line, Text) else Text.assemble(*line)
            text.rstrip()
            text.plain = text.plain.encode(console.encoding, "replace").decode(console.encoding)
            console.print(text, soft_wrap=True)


def _look(console: Console) -> Look:
    return look_for(console, across=2 if console.width >= 120 else 1)


def room_beside_board(console: Console) -> int:
    beside = console.width >= _BESIDE_FROM
    return min(console.width - _look(console).width - 2, 70) if beside else console.width


def print_beside_board(
    console: Console, lines: Sequence[Sequence[tuple[str, str]]], problem: Problem
) -> None:
    assert problem.position
    drawn = draw_board(Scene.of_problem(problem.position, problem), _look(console))
    if console.width < _BESIDE_FROM or console.options.ascii_only:
        print_lines(console, [*lines, *drawn])
        return
    details = Table.grid()
    for line in filter(None, lines):
        details.add_row(Text.assemble(line[0]), Text.assemble(*line[1:]))
    grid = Table.grid()
    grid.add_column(width=room_beside_board(console))
    grid.add_row(details, Padding(Text("\n", no_wrap=True).join(drawn), (0, 0, 0, 2)))
    with writing():
        console.print(grid)
