"""`starnote play`"""

import random
import sys
from typing import Annotated

import typer

from starnotation.cli import options, output
from starnotation.cli.advisor import advisor_from
from starnotation.cli.select_game import open_stored_game
from starnotation.engine.levels import MAX_LEVEL, Opponent
from starnotation.engine.limits import Limit
from starnotation.files.write import StoredGame
from starnotation.matches.against_computer import Players, game_to_continue
from starnotation.matches.process import program_name
from starnotation.matches.protocol import require_ccp_rules
from starnotation.paths import STANDARD_INPUT

# Uncompiled, the strongest level would otherwise take half a minute for a move.
_BUILT_IN_LIMIT = Limit(seconds=3)
_EXTERNAL_LIMIT = Limit(seconds=1)


def play(
    path: Annotated[
        str, typer.Argument(metavar="[FILE]", help="The file that the games are saved in.")
    ] = "my-games.txt",
    level: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_LEVEL, metavar="N", help="From 1 to 8; by default 3."),
    ] = None,
    seat: Annotated[
        str | None, typer.Option(metavar="COLOUR", help="Your seat; by default the first.")
    ] = None,
    engine: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="Play against this CCP engine.")
    ] = None,
    ascii_only: options.Ascii = False,
    encoding: options.Encoding = None,
    tags: Annotated[
        list[str] | None,
        typer.Option("--tag", metavar="NAME=VALUE", help="Start a new game with this tag."),
    ] = None,
) -> int:
    """Play against the computer. Every move is saved at once."""
    if not sys.stdout.isatty() or path == STANDARD_INPUT:
        raise output.Failure("play needs a terminal, and a file to save to")
    if engine and level:
        raise output.Failure("--level and --engine rule each other out")
    read = options.read_options(encoding, tags)
    stored = open_stored_game(path, None, read)
    if stored.count and not tags:
        last = open_stored_game(path, stored.count, read)
        error = last.verdict.first_error
        if error:
            message = f"cannot play on: line {error.line} of {path}: {error.message}"
            raise output.Failure(message, output.FOUND_PROBLEMS)
        if not last.verdict.outcome:
            stored = last
    return play_stored_game(stored, ascii_only, seat, level, engine)


def play_stored_game(
    stored: StoredGame,
    ascii_only: bool,
    seat: str | None,
    level: int | None = None,
    engine: str | None = None,
) -> int:
    from starnotation.cli.full_screen import run_app
    from starnotation.cli.rich_output import appearance_for
    from starnotation_viewer.terminal.play_app import PlayApp

    rules = stored.verdict.line.start.rules
    if engine:
        require_ccp_rules(rules)
    seat = options.one_of("--seat", seat, rules.seats)
    players = Players.of(stored.verdict, seat, level, engine and program_name(engine))
    appearance = appearance_for(
        output.console(sys.stdout), ascii_only=ascii_only, seat=players.seat
    )
    opponent = Opponent(players.level, random.Random())
    with advisor_from(engine, _EXTERNAL_LIMIT) as external:
        choose = external or (lambda position: opponent.hint(position, _BUILT_IN_LIMIT).move)
        return run_app(PlayApp(game_to_continue(stored, players), appearance, players, choose))
