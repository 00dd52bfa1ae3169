"""`starnote view`"""

import os
import sys
from typing import Annotated

import typer

from starnotation.archive.explore import Book
from starnotation.checking.cursor import move_number
from starnotation.cli import options, output
from starnotation.cli.commands.show import print_positions
from starnotation.cli.inputs import Inputs
from starnotation.cli.select_game import no_such_game, open_stored_game
from starnotation.editing.compose import start_tags
from starnotation.formats.reading import (
    ReadOptions,
)
from starnotation.paths import STANDARD_INPUT, Selection

_CONTINUATION_FILE = "played-on.txt"


@options.with_read_options
def view(
    path: options.File,
    game: options.GameNumber = None,
    move: options.MoveNumber = None,
    seat: options.Seat = None,
    ascii_only: options.Ascii = False,
    book: Annotated[
        str | None, typer.Option(metavar="FILE", help="Show this archive's moves beside the board.")
    ] = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    *,
    read: ReadOptions,
) -> int:
    """Replay and study the games of a file or a folder, on the whole screen."""
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        if book:
            output.print_message("--book needs a terminal; starnote explore prints the same")
        return print_positions(path, read, game, move, seat, ascii_only)
    from starnotation.cli.commands.play import play_stored_game
    from starnotation.cli.full_screen import run_app
    from starnotation.cli.rich_output import appearance_for
    from starnotation_viewer.terminal.view_app import GameList, ViewApp

    games = GameList(path, Selection(include or (), exclude or ()), read)
    if path == STANDARD_INPUT:
        games.count()  # Read it all now, before the terminal replaces it.
    number = 1 if game is None else game
    if not games.has(number):
        if games.count() and not games.read_error:
            raise no_such_game(path, number, games.count())
        if games.is_unreadable:
            raise output.Failure(games.read_error)
        message = games.read_error or f"{path}: no file in it holds a game"
        raise output.Failure(message, output.FOUND_PROBLEMS)
    made = None if move is None else move_number(games.verdict(number), move)
    appearance = appearance_for(output.console(sys.stdout), ascii_only=ascii_only, seat=seat)
    app = ViewApp(games, number, made, appearance, _load_book(book) if book else None)
    if games.is_folder and game is None:
        app.action_list()
    status = run_app(app)
    if not app.play_from:
        return status
    stored = open_stored_game(_CONTINUATION_FILE, None, ReadOptions(tags=start_tags(app.play_from)))
    return play_stored_game(stored, ascii_only, app.play_from.seat)


def _load_book(path: str) -> Book:
    book, inputs = Book(), Inputs([path], ReadOptions(), Selection((), ()))
    for _ in inputs.checked(book.add, jobs=1):
        pass
    if inputs.failed or not book.games:
        raise output.Failure(f"the book {path} has no valid game", inputs.status(True))
    return book
