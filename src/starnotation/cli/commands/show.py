"""`starnote show`"""

import sys
from typing import Annotated

import typer

from starnotation.checking.verdict import Findings
from starnotation.cli import options, output
from starnotation.cli.report import Reporter
from starnotation.cli.select_game import selected_games
from starnotation.formats.reading import ReadOptions


@options.with_read_options
def show(
    path: options.File,
    game: options.GameNumber = None,
    move: options.MoveNumber = None,
    show_all: Annotated[bool, typer.Option("--all", help="Every position in turn.")] = False,
    seat: options.Seat = None,
    ascii_only: options.Ascii = False,
    *,
    read: ReadOptions,
) -> int:
    """Print a position: by default the last, or a puzzle's question."""
    if show_all and move is not None:
        raise output.Failure("--move and --all rule each other out")
    return print_positions(path, read, game, move, seat, ascii_only, show_all)


def print_positions(
    path: str,
    read: ReadOptions,
    game: int | None,
    move: str | None,
    seat: str | None,
    ascii_only: bool,
    show_all: bool = False,
) -> int:
    from starnotation.cli.rich_output import appearance_for, print_lines
    from starnotation_viewer.captions import chosen_position
    from starnotation_viewer.terminal.screen import ViewState, draw_printout

    (verdict,) = selected_games(path, read, 1 if game is None else game)
    console = output.console(sys.stdout)
    appearance = appearance_for(console, ascii_only=ascii_only, seat=seat)
    last, question = chosen_position(verdict, move, hides_answer=not show_all)
    notice = question and "starnote show --all prints the answer."
    numbers = range(last.made + 1) if verdict.start else []
    for made in numbers if show_all else numbers[-1:]:
        state = ViewState(last.at(made), f"game {game or 1}", notice=notice, question=question)
        if show_all and made:
            print_lines(console, [[]])
        print_lines(console, draw_printout(state, appearance, console.width))
    Reporter(sys.stderr).errors(Findings.of(verdict))
    return 0 if verdict.valid else output.FOUND_PROBLEMS
