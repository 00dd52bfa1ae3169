"""`starnote view`"""

import io
import os
import sys

from starnotation import files
from starnotation.checking.cursor import move_number
from starnotation.cli import options, output
from starnotation.cli.commands.show import show
from starnotation.cli.picking import no_such_game, reading
from starnotation.formats.reading import cut_stream_to_pick, cut_to_pick


def view(
    path: options.File,
    game: options.GameNumber = None,
    move: options.MoveNumber = None,
    seat: options.Seat = None,
    ascii_only: options.Ascii = False,
    encoding: options.Encoding = None,
    tags: options.Tags = None,
    source_format: options.From = None,
    coordinates: options.Coordinates = None,
) -> int:
    """Replay games on the whole screen."""
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return show(
            path, game, move, False, seat, ascii_only, encoding, tags, source_format, coordinates
        )
    from starnotation.cli.rich_output import look_for, run_app
    from starnotation_viewer.terminal.library import Library
    from starnotation_viewer.terminal.view_app import ViewApp

    read = options.read_options(encoding, tags, source_format, coordinates)
    units = cut_to_pick(path, read)
    if path == files.STANDARD_INPUT:  # all of it now, as the keys will come from there
        with reading(path), files.open_input(path) as stream:
            units = cut_stream_to_pick(io.BytesIO(stream.read()), path, read)
    library, number = Library(units, read), 1 if game is None else game
    if not 1 <= number <= (count := library.count(number if number > 0 else sys.maxsize)):
        unread = library.trouble and output.Failure(f"cannot read {path}: {library.trouble}")
        raise unread or no_such_game(path, number, count)
    verdict = library.verdict(number)
    if not verdict.game.source.number:
        raise output.Failure(f"{path}: {verdict.problems[0].message}", output.FOUND_PROBLEMS)
    move_number(verdict, move)
    look = look_for(output.console(sys.stdout), ascii_only=ascii_only, seat=seat)
    return run_app(ViewApp(library, number, move, look))
