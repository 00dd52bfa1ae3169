"""`starnote find`"""

import sys
from collections.abc import Callable
from typing import Annotated, TypeVar

import typer

from starnotation.archive.query import Arrangement, Query, read_opening
from starnotation.checking.tag_values import checked_tag
from starnotation.cli import options
from starnotation.cli.inputs import Inputs
from starnotation.cli.output import Failure, emit
from starnotation.cli.report import Reporter
from starnotation.folders import Selection
from starnotation.record.tag_names import OFF_BOARD, ON_BOARD
from starnotation.rules.board import COLOURS

Read = TypeVar("Read")


def find(
    paths: options.Files,
    tag_is: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="It has this tag.")
    ] = None,
    player: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="This player has a seat.")
    ] = None,
    winner: Annotated[str | None, typer.Option(metavar="COLOUR", help="This seat won.")] = None,
    ending: Annotated[str | None, typer.Option(help="It ended so: a Termination value.")] = None,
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
    valid: Annotated[bool, typer.Option("--valid", help="It has no error.")] = False,
    invalid: Annotated[bool, typer.Option("--invalid", help="It has an error.")] = False,
    unique: Annotated[
        bool, typer.Option("--unique", help="No earlier match has its rules, start and moves.")
    ] = False,
    mirror: Annotated[
        bool, typer.Option("--mirror", help="Count left-right mirror images as equal.")
    ] = False,
    count: Annotated[bool, typer.Option("--count", help="Print only how many match.")] = False,
    jobs: options.Jobs = None,
    encoding: options.Encoding = None,
    tags: options.Tags = None,
    source_format: options.From = None,
    coordinates: options.Coordinates = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
) -> int:
    """Print the games that meet every condition, as a record file."""
    if valid and invalid:
        raise Failure("--valid and --invalid rule each other out")
    query = Query(
        [_read("--tag-is", _tag, pair) for pair in tag_is or ()],
        player or (),
        options.one_of("--winner", winner, COLOURS),
        options.one_of("--ending", ending, (*ON_BOARD, *OFF_BOARD)),
        min_moves,
        max_moves,
        _read("--opening", read_opening, opening),
        None if position is None else _read("--position", Arrangement.read, position),
        valid if valid or invalid else None,
        mirror,
        wants_identity=unique,
        wants_text=not count,
        has_supplied_tags=bool(tags),
    )
    read = options.read_options(encoding, tags, source_format, coordinates)
    inputs = Inputs(paths, read, Selection(include or (), exclude or ()))
    reporter, seen = Reporter(sys.stderr), set[bytes]()
    matches = 0
    for findings, match in inputs.checked(query, jobs):
        reporter.how_it_was_read(findings)
        if match is None or match.identity in seen:
            continue
        if unique:
            seen.add(match.identity)
        if not count:
            emit(f"\n{match.text}" if matches else match.text)
        matches += 1
    if count:
        emit(f"{matches}\n")
    return inputs.status(reporter.has_told_an_error)


def _tag(pair: str) -> tuple[str, str]:
    return checked_tag(*options.name_and_value(pair, "--tag-is"))


def _read(option: str, read: Callable[[str], Read], text: str) -> Read:
    try:
        return read(text)
    except ValueError as error:
        raise Failure(f"{option}: {error}") from None
