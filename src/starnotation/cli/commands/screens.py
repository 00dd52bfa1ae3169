"""`view`, `show`, `edit` and `play`."""

import os
import random
import sys
from typing import TYPE_CHECKING

import typer

from starnotation.checking.cursor import move_number
from starnotation.checking.verdict import Findings
from starnotation.cli.boards import appearance_for, print_position, run_app
from starnotation.cli.inputs import Inputs, no_such_game, open_stored_game, selected_games
from starnotation.cli.options import (
    ASCII,
    ENCODING,
    GAME,
    MOVE,
    SEAT,
    File,
    Read,
    Selected,
    advisor_from,
    flag,
    one_of,
    option,
    text_options,
)
from starnotation.cli.output import (
    FOUND_PROBLEMS,
    Failure,
    console,
    print_message,
    print_text,
    writing,
)
from starnotation.cli.report import Reporter
from starnotation.editing.compose import start_tags
from starnotation.editing.tidy import text_of
from starnotation.engine.levels import MAX_LEVEL, Opponent
from starnotation.engine.limits import Limit
from starnotation.formats.reading import ReadOptions
from starnotation.paths import STANDARD_INPUT, Selection
from starnotation_viewer.captions import chosen_position
from starnotation_viewer.terminal.screen import ViewState

if TYPE_CHECKING:
    from starnotation.archive.explore import Book
    from starnotation.files.write import StoredGame

_CONTINUATION_FILE = "played-on.txt"
# Uncompiled, the strongest level would otherwise take half a minute for a move.
_BUILT_IN_LIMIT = Limit(seconds=3)
_EXTERNAL_LIMIT = Limit(seconds=1)


def view(
    path: File,
    read: Read,
    selection: Selected,
    game: int | None = GAME,
    move: str | None = MOVE,
    seat: str | None = SEAT,
    ascii_only: bool = ASCII,
    book: str | None = option("FILE", "Show this archive's moves beside the board."),
) -> int:
    """Replay and study the games of a file or a folder, on the whole screen."""
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        if book:
            print_message("--book needs a terminal; starnote explore prints the same")
        return show(path, read, game, move, seat, ascii_only, show_all=False)
    from starnotation_viewer.terminal.view_app import GameList, ViewApp

    games = GameList(path, selection, read)
    if path == STANDARD_INPUT:
        games.count()  # Read it all now, before the terminal replaces it.
    number = 1 if game is None else game
    if not games.has(number):
        if games.count() and not games.read_error:
            raise no_such_game(path, number, games.count())
        if games.is_unreadable:
            raise Failure(games.read_error)
        message = games.read_error or f"{path}: no file in it holds a game"
        raise Failure(message, FOUND_PROBLEMS)
    made = None if move is None else move_number(games.verdict(number), move)
    appearance = appearance_for(console(sys.stdout), ascii_only, seat)
    loaded = _load_book(book) if book else None
    app = ViewApp(games, number, made, appearance, loaded, turns_to_solver=not seat)
    if games.is_folder and game is None:
        app.action_list()
    status = run_app(app)
    if not app.play_from:
        return status
    stored = open_stored_game(_CONTINUATION_FILE, None, ReadOptions(tags=start_tags(app.play_from)))
    return _play(stored, ascii_only, app.play_from.seat)


def _load_book(path: str) -> "Book":
    from starnotation.archive.explore import Book

    book, inputs = Book(), Inputs([path], ReadOptions(), Selection())
    for _ in inputs.checked(book.add, jobs=1):
        pass
    if inputs.status or not book.games:
        raise Failure(f"the book {path} has no valid game", inputs.status or FOUND_PROBLEMS)
    return book


def show(
    path: File,
    read: Read,
    game: int | None = GAME,
    move: str | None = MOVE,
    seat: str | None = SEAT,
    ascii_only: bool = ASCII,
    show_all: bool = flag("--all", "Every position in turn."),
) -> int:
    """Print a position: by default the last, or a puzzle's question."""
    if show_all and move is not None:
        raise Failure("--move and --all rule each other out")
    (verdict,) = selected_games(path, read, 1 if game is None else game)
    last, question = chosen_position(verdict, move, hides_answer=not show_all)
    if question and not seat:
        seat = last.position.seat
    notice = question and "starnote show --all prints the answer."
    numbers = range(last.made + 1) if verdict.start else []
    for made in numbers if show_all else numbers[-1:]:
        if show_all and made:
            print_text("\n")
        state = ViewState(last.at(made), f"game {game or 1}", notice=notice, question=question)
        print_position(state, ascii_only, seat)
    reporter = Reporter(sys.stderr)
    reporter.errors(Findings.of(verdict))
    return reporter.status


def edit(
    path: File,
    game: int | None = GAME,
    new: bool = flag("--new", "Add a game at the file's end."),
    seat: str | None = SEAT,
    ascii_only: bool = ASCII,
    encoding: str | None = ENCODING,
    tags: list[str] | None = option(
        "NAME=VALUE", "Start a new game with this tag, unless --game.", "--tag"
    ),
) -> int:
    """Record or annotate a game. Every change is saved at once."""
    if not sys.stdout.isatty() or path == STANDARD_INPUT:
        raise Failure("edit needs a terminal, and a file to save to")
    if new and game is not None:
        raise Failure("--new and --game rule each other out")
    from starnotation_viewer.terminal.edit_app import EditApp

    number = game if game is not None or new or tags else 1
    stored = open_stored_game(path, number, text_options(encoding, tags))
    appearance = appearance_for(console(sys.stdout), ascii_only, seat)
    if not os.path.exists(path):
        with writing(path):
            stored.save(text_of(stored.verdict))
    return run_app(EditApp(stored, appearance))


def play(
    path: str = typer.Argument(
        "my-games.txt", metavar="[FILE]", help="The file that the games are saved in."
    ),
    level: int | None = option("N", "From 1 to 8; by default 3.", min=1, max=MAX_LEVEL),
    seat: str | None = option("COLOUR", "Your seat; by default the first."),
    engine: str | None = option("COMMAND", "Play against this CCP engine."),
    ascii_only: bool = ASCII,
    encoding: str | None = ENCODING,
    tags: list[str] | None = option("NAME=VALUE", "Start a new game with this tag.", "--tag"),
) -> int:
    """Play against the computer. Every move is saved at once."""
    if not sys.stdout.isatty() or path == STANDARD_INPUT:
        raise Failure("play needs a terminal, and a file to save to")
    if engine and level:
        raise Failure("--level and --engine rule each other out")
    read = text_options(encoding, tags)
    stored = open_stored_game(path, None, read)
    if stored.count and not tags:
        last = open_stored_game(path, stored.count, read)
        error = last.verdict.first_error
        if error:
            message = f"cannot play on: line {error.line} of {path}: {error.message}"
            raise Failure(message, FOUND_PROBLEMS)
        if not last.verdict.outcome:
            stored = last
    return _play(stored, ascii_only, seat, level, engine)


def _play(
    stored: "StoredGame",
    ascii_only: bool,
    seat: str | None,
    level: int | None = None,
    engine: str | None = None,
) -> int:
    from starnotation.matches.against_computer import Players, game_to_continue
    from starnotation.matches.protocol import require_ccp_rules
    from starnotation_viewer.terminal.play_app import PlayApp

    rules = stored.verdict.line.start.rules
    if engine:
        require_ccp_rules(rules)
    seat = one_of("--seat", seat, rules.seats)
    players = Players.of(stored.verdict, seat, level, engine)
    appearance = appearance_for(console(sys.stdout), ascii_only, players.seat)
    opponent = Opponent(players.level, random.Random())
    with advisor_from(engine, _EXTERNAL_LIMIT) as external:
        choose = external or (lambda position: opponent.hint(position, _BUILT_IN_LIMIT).move)
        return run_app(PlayApp(game_to_continue(stored, players), appearance, players, choose))
