"""Print styled lines and boards with Rich. Imported only where they are needed."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from starnotation.cli.options import one_of
from starnotation.cli.output import writing
from starnotation.problems.problem import Problem
from starnotation.rules.board import COLOURS
from starnotation_viewer.scene import Scene
from starnotation_viewer.terminal.board_drawing import Appearance, draw_board

_MIN_WIDTH_FOR_TWO_COLUMNS = 76


def appearance_for(
    console: Console, *, ascii_only: bool = False, across: int = 2, seat: str | None = None
) -> Appearance:
    colour = bool(console.color_system) and not console.no_color
    bottom = one_of("--seat", seat, COLOURS) or "Blue"
    has_many_colours = console.color_system in ("256", "truecolor")
    return Appearance(
        colour,
        ascii_only or console.options.ascii_only,
        across,
        bottom=bottom,
        has_256_colours=has_many_colours,
    )


def print_lines(console: Console, lines: Iterable[Sequence[tuple[str, str]] | Text]) -> None:
    with writing():
        for line in lines:
            text = line if isinstance(line, Text) else Text.assemble(*line)
            text.rstrip()
            text.plain = text.plain.encode(console.encoding, "replace").decode(console.encoding)
            console.print(text, soft_wrap=True)


def _appearance(console: Console) -> Appearance:
    return appearance_for(console, across=2 if console.width >= 120 else 1)


def width_beside_board(console: Console) -> int:
    is_beside = console.width >= _MIN_WIDTH_FOR_TWO_COLUMNS
    return min(console.width - _appearance(console).width - 2, 70) if is_beside else console.width


def print_beside_board(
    console: Console, lines: Sequence[Sequence[tuple[str, str]]], problem: Problem
) -> None:
    assert problem.position
    drawn = draw_board(Scene.of_problem(problem.position, problem), _appearance(console))
    if console.width < _MIN_WIDTH_FOR_TWO_COLUMNS or console.options.ascii_only:
        print_lines(console, [*lines, *drawn])
        return
    details = Table.grid()
    for line in filter(None, lines):
        details.add_row(Text.assemble(line[0]), Text.assemble(*line[1:]))
    grid = Table.grid()
    grid.add_column(width=width_beside_board(console))
    grid.add_row(details, Padding(Text("\n", no_wrap=True).join(drawn), (0, 0, 0, 2)))
    with writing():
        console.print(grid)
