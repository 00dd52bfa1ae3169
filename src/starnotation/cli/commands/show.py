"""`starnote show`"""

import sys
from typing import Annotated

import typer

from starnotation.checking.cursor import Cursor, move_number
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
    return print_positions(path, game, move, show_all, seat, ascii_only, read)


def print_positions(
    path: str,
    game: int | None,
    move: str | None,
    show_all: bool,
    seat: str | None,
    ascii_only: bool,
    read: ReadOptions,
) -> int:
    from starnotation.cli.rich_output import appearance_for, print_lines
    from starnotation.reviewing.puzzles import puzzle_of
    from starnotation_viewer.terminal.screen import ViewState, draw_printout

    if show_all and move is not None:
        raise output.Failure("--move and --all rule each other out")
    (verdict,) = selected_games(path, read, 1 if game is None else game)
    last = move_number(verdict, move)
    question = notice = ""
    if not show_all and (move is None or not last) and (puzzle := puzzle_of(verdict)):
        verdict, last, question = puzzle.unsolved, 0, puzzle.question
        notice = "starnote show --all prints the answer."
    console = output.console(sys.stdout)
    appearance = appearance_for(console, ascii_only=ascii_only, seat=seat)
    for made in range(0 if show_all else last, last + 1) if verdict.start else ():
        label = f"game {verdict.game.source.number}"
        state = ViewState(Cursor(verdict, made=made), label, notice=notice, question=question)
        lines = draw_printout(state, appearance, max(console.width, 30))
        print_lines(console, [*lines, *([[]] if made < last else [])])
    Reporter(sys.stderr).errors(Findings.of(verdict))
    return 0 if verdict.valid else output.FOUND_PROBLEMS
