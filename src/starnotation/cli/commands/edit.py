"""`starnote edit`"""

import os
import sys
from typing import Annotated

import typer

from starnotation.cli import options, output
from starnotation.cli.select_game import open_stored_game
from starnotation.editing.tidy import text_of
from starnotation.paths import STANDARD_INPUT


def edit(
    path: options.File,
    game: options.GameNumber = None,
    new: Annotated[bool, typer.Option("--new", help="Add a game at the file's end.")] = False,
    seat: options.Seat = None,
    ascii_only: options.Ascii = False,
    encoding: options.Encoding = None,
    tags: Annotated[
        list[str] | None,
        typer.Option(
            "--tag", metavar="NAME=VALUE", help="Start a new game with this tag, unless --game."
        ),
    ] = None,
) -> int:
    """Record or annotate a game. Every change is saved at once."""
    if not sys.stdout.isatty() or path == STANDARD_INPUT:
        raise output.Failure("edit needs a terminal, and a file to save to")
    if new and game is not None:
        raise output.Failure("--new and --game rule each other out")
    from starnotation.cli.full_screen import run_app
    from starnotation.cli.rich_output import appearance_for
    from starnotation_viewer.terminal.edit_app import EditApp

    number = game if game is not None or new or tags else 1
    stored = open_stored_game(path, number, options.read_options(encoding, tags))
    appearance = appearance_for(output.console(sys.stdout), ascii_only=ascii_only, seat=seat)
    if not os.path.exists(path):
        with output.writing(path):
            stored.save(text_of(stored.verdict))
    return run_app(EditApp(stored, appearance))
