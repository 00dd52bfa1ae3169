"""`starnote puzzles`"""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

import typer

from starnotation import Game, to_text
from starnotation.archive.puzzles import PuzzleSet
from starnotation.cli import options
from starnotation.cli.inputs import Inputs
from starnotation.cli.output import emit, print_message
from starnotation.cli.report import Reporter
from starnotation.files.folders import Selection
from starnotation.formats.read_options import ReadOptions
from starnotation.problems.wording import counted, listed


@options.with_read_options
def puzzles(
    paths: options.Files,
    player: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Use only this player's mistakes.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after N puzzles.")
    ] = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    *,
    read: ReadOptions,
) -> int:
    """Print a puzzle for each position in which a player went wrong."""
    inputs = Inputs(paths, read, Selection(include or (), exclude or ()))
    reporter, puzzle_set = Reporter(sys.stderr), PuzzleSet(player or ())

    def found() -> Iterator[Game]:
        for findings, verdict in inputs.checked(lambda verdict: verdict, jobs=1):
            reporter.errors(findings)
            if verdict.valid:
                yield from puzzle_set.from_game(verdict)

    count = 0
    for count, puzzle in enumerate(islice(found(), limit), 1):
        emit(("\n" if count > 1 else "") + to_text(puzzle))
    if player and not puzzle_set.games_searched:
        print_message(f"no valid game has a player named {listed(player)}")
    elif puzzle_set.games_searched and not count:
        print_message(f"no puzzles were found in {counted(puzzle_set.games_searched, 'game')}")
    return inputs.status(reporter.has_errors)
