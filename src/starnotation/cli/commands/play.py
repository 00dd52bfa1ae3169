"""`starnote play`"""

import random
import sys
from datetime import date
from typing import Annotated

import typer

from starnotation.cli import options, output
from starnotation.cli.advisor import advisor_from
from starnotation.cli.select_game import open_stored_game
from starnotation.editing.tidy import text_of
from starnotation.engine.levels import MAX_LEVEL, Opponent
from starnotation.engine.limits import Limit
from starnotation.files.rewrite import StoredGame
from starnotation.matches.players import level_name, opponent_setup
from starnotation.matches.process import program_name
from starnotation.matches.protocol import require_ccp_rules
from starnotation.paths import STANDARD_INPUT
from starnotation.rules.ruleset import DEFAULT_RULES

_DEFAULT_FILE = "my-games.txt"
_DEFAULT_LEVEL = 3
# Uncompiled, the strongest level would otherwise take half a minute for a move.
_BUILT_IN_LIMIT = Limit(seconds=3)
_EXTERNAL_LIMIT = Limit(seconds=1)


def play(
    path: Annotated[
        str, typer.Argument(metavar="[FILE]", help="The file that the games are saved in.")
    ] = _DEFAULT_FILE,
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
        if error := last.verdict.first_error:
            message = f"cannot play on: line {error.line} of {path}: {error.message}"
            raise output.Failure(message, output.FOUND_PROBLEMS)
        stored = stored if last.verdict.outcome else last
    return play_stored_game(stored, level, seat, engine, ascii_only)


def play_stored_game(
    stored: StoredGame, level: int | None, seat: str | None, engine: str | None, ascii_only: bool
) -> int:
    from starnotation.cli.full_screen import run_app
    from starnotation.cli.rich_output import appearance_for
    from starnotation_viewer.terminal.play_app import PlayApp

    rules = stored.verdict.line.start.rules
    program = program_name(engine) if engine else None
    recorded = opponent_setup(stored.verdict, program)
    user_seat = options.one_of("--seat", seat, rules.seats) or recorded.seat
    level = level or recorded.level or _DEFAULT_LEVEL
    if engine:
        require_ccp_rules(rules)
    appearance = appearance_for(output.console(sys.stdout), ascii_only=ascii_only, seat=user_seat)
    opponent = Opponent(level, random.Random())
    with advisor_from(engine, _EXTERNAL_LIMIT) as external:
        tags = {"Date": f"{date.today():%Y.%m.%d}"}
        # After a game that was resumed, the next one has the usual seats.
        if stored.is_new or rules.seats == DEFAULT_RULES.seats:
            name = program or level_name(level)
            tags |= {other: name for other in rules.seats if other != user_seat}
        stored.set_default_tags(tags)
        if stored.is_new:
            with output.writing(stored.path):
                stored.save(text_of(stored.verdict))
        elif recorded.level and (program or level != recorded.level):
            stored.verdict.game.notes.append(f"The record still names level {recorded.level}.")
        choose = external or (lambda position: opponent.hint(position, _BUILT_IN_LIMIT).move)
        return run_app(PlayApp(stored, appearance, user_seat, choose))
