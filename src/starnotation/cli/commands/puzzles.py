"""`starnote puzzles`"""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

import typer

from starnotation import Game, to_text
from starnotation.archive.puzzles import PuzzleSet
from starnotation.cli import options
from starnotation.cli.destination import destination, require_name_for
from starnotation.cli.inputs import Inputs
from starnotation.cli.output import print_message
from starnotation.cli.report import Reporter
from starnotation.formats.reading import ReadOptions
from starnotation.paths import Selection
from starnotation.problems.wording import counted, listed


@options.with_read_options
def puzzles(
    paths: options.Files,
    player: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Use only this player's mistakes.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, max=10**9, metavar="N", help="Stop after N puzzles.")
    ] = None,
    out: options.Output = None,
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

    require_name_for("text", out)
    with destination(out, paths) as target:
        for puzzle in islice(found(), limit):
            target.add_game(to_text(puzzle))
        searched = puzzle_set.games_searched
        if player and not searched:
            print_message(f"no valid game has a player named {listed(player)}")
        elif searched and not target.games:
            print_message(f"no puzzles were found in {counted(searched, 'game')}")
        return target.settle(inputs.status(reporter.has_errors), has_result=target.games > 0)
