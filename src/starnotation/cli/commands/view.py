"""`starnote view`"""

import io
import os
import sys
from typing import Annotated

import typer

from starnotation.archive.explore import Book
from starnotation.checking.cursor import Cursor, move_number
from starnotation.cli import options, output
from starnotation.cli.commands.show import print_positions
from starnotation.cli.inputs import Inputs
from starnotation.cli.select_game import no_such_game, open_stored_game, reading
from starnotation.editing.compose import start_tags
from starnotation.files.read import open_input
from starnotation.formats.reading import (
    ReadOptions,
    split_file_for_selection,
    split_stream_for_selection,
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
        status = print_positions(path, game, move, False, seat, ascii_only, read)
        if book:
            output.print_message("--book needs a terminal; starnote explore prints the same")
        return status
    from starnotation.cli.full_screen import run_app
    from starnotation.cli.rich_output import appearance_for
    from starnotation_viewer.terminal.game_list import GameList
    from starnotation_viewer.terminal.puzzle_app import PuzzleApp

    is_folder = path != STANDARD_INPUT and os.path.isdir(path)
    if is_folder:
        game_list = GameList.of_folder(path, Selection(include or (), exclude or ()), read)
    elif path == STANDARD_INPUT:  # read it all now, before the terminal replaces it
        with reading(path), open_input(path) as stream:
            game_list = GameList(
                split_stream_for_selection(io.BytesIO(stream.read()), path, read), read
            )
    else:
        game_list = GameList(split_file_for_selection(path, read), read)
    number = 1 if game is None else game
    if not 1 <= number <= (count := game_list.count(number if number > 0 else sys.maxsize)):
        if game_list.read_error:
            raise output.Failure(f"cannot read {path}: {game_list.read_error}")
        if not count:
            raise output.Failure(f"{path}: no file in it holds a game", output.FOUND_PROBLEMS)
        raise no_such_game(path, number, count)
    verdict = game_list.verdict(number)
    if not verdict.game.source.number:
        raise output.Failure(f"{path}: {verdict.problems[0].message}", output.FOUND_PROBLEMS)
    made = None if move is None else move_number(verdict, move)
    appearance = appearance_for(output.console(sys.stdout), ascii_only=ascii_only, seat=seat)
    app = PuzzleApp(
        game_list,
        number,
        made,
        appearance,
        is_folder and game is None,
        _load_book(book) if book else None,
    )
    status = run_app(app)
    return _play_from(app.play_from, ascii_only) if app.play_from else status


def _load_book(path: str) -> Book:
    book, inputs = Book(), Inputs([path], ReadOptions(), Selection((), ()))
    for _ in inputs.checked(book.add, jobs=1):
        pass
    if inputs.failed or not book.games:
        raise output.Failure(f"the book {path} has no valid game", inputs.status(True))
    return book


def _play_from(cursor: Cursor, ascii_only: bool) -> int:
    """Play on from a position in a separate file, because viewing never changes a record."""
    from starnotation.cli.commands.play import play_stored_game

    stored = open_stored_game(
        _CONTINUATION_FILE, None, ReadOptions(tags=start_tags(cursor.position))
    )
    return play_stored_game(stored, None, cursor.position.seat, None, ascii_only)
