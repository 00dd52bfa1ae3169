"""`starnote find`"""

import sys
from typing import Annotated

import typer

from starnotation.archive.find import BadCondition, Query, is_new, record_text, summary_line
from starnotation.cli import options
from starnotation.cli.destination import destination, require_name_for
from starnotation.cli.inputs import Inputs
from starnotation.cli.output import Failure
from starnotation.cli.report import Reporter, title
from starnotation.formats.reading import ReadOptions
from starnotation.paths import Selection
from starnotation.problems.wording import one_line


@options.with_read_options
def find(
    paths: options.Files,
    tag_is: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="It has this tag.")
    ] = None,
    player: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="This player has a seat.")
    ] = None,
    won_by: Annotated[str | None, typer.Option(metavar="NAME", help="This player won.")] = None,
    lost_by: Annotated[str | None, typer.Option(metavar="NAME", help="This player lost.")] = None,
    winner: Annotated[str | None, typer.Option(metavar="COLOUR", help="This seat won.")] = None,
    ending: Annotated[str | None, typer.Option(help="It has this Termination value.")] = None,
    min_moves: Annotated[int, typer.Option(min=0, metavar="N", help="N moves or more.")] = 0,
    max_moves: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="N moves or fewer.")
    ] = None,
    opening: Annotated[
        str, typer.Option(metavar="MOVES", help="It starts with these moves, by any routes.")
    ] = "",
    position: Annotated[
        str | None, typer.Option(metavar="SETUP", help="It reaches this position, at any move.")
    ] = None,
    pattern: Annotated[
        str | None, typer.Option(metavar="SETUP", help="It reaches this part of a position.")
    ] = None,
    valid: Annotated[bool, typer.Option("--valid", help="It has no error.")] = False,
    invalid: Annotated[bool, typer.Option("--invalid", help="It has an error.")] = False,
    unique: Annotated[
        bool, typer.Option("--unique", help="No earlier match has its rules, start and moves.")
    ] = False,
    mirror: options.Mirror = False,
    as_list: Annotated[bool, typer.Option("--list", help="Print a line for each match.")] = False,
    count: Annotated[bool, typer.Option("--count", help="Print only how many match.")] = False,
    out: options.Output = None,
    jobs: options.Jobs = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    *,
    read: ReadOptions,
) -> int:
    """Print the games that meet every condition, as a record file."""
    if valid and invalid:
        raise Failure("--valid and --invalid rule each other out")
    if count and as_list:
        raise Failure("--count and --list rule each other out")
    describe = summary_line if as_list else record_text
    try:
        query = Query(
            tags=[options.name_and_value(pair, "--tag-is") for pair in tag_is or ()],
            player=player or (),
            won_by=won_by,
            lost_by=lost_by,
            winner=winner,
            ending=ending,
            min_moves=min_moves,
            max_moves=max_moves,
            opening=opening,
            position=position,
            pattern=pattern,
            valid=valid if valid or invalid else None,
            mirror=mirror,
            unique=unique,
            describe=None if count else describe,
        )
    except BadCondition as error:
        raise Failure(f"--{error}".replace("--tags:", "--tag-is:")) from None
    require_name_for("text", out)
    inputs = Inputs(paths, read, Selection(include or (), exclude or ()))
    reporter, matches = Reporter(sys.stderr), 0
    seen: set[bytes] = set()
    with destination(out, paths, None if count or as_list else read) as target:
        for findings, match in inputs.checked(query, jobs):
            reporter.reading_problems(findings)
            if not match or not is_new(match, seen):
                continue
            if as_list:
                target.write(f"{title(findings.source)}: {one_line(match.text)}\n")
            elif not count:
                target.add_game(match.text)
            matches += 1
        if count:
            target.write(f"{matches}\n")
        return target.settle(inputs.status(reporter.has_errors), has_result=matches > 0)
