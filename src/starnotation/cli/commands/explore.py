"""`starnote explore`"""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from starnotation.archive.explore import Exploration, PositionSearch, Visit
from starnotation.archive.find import BadCondition
from starnotation.checking.tags import read_rules
from starnotation.cli import options, tables
from starnotation.cli.inputs import Inputs
from starnotation.cli.output import Failure, emit
from starnotation.cli.report import Reporter
from starnotation.formats.json.writer import json_line
from starnotation.formats.reading import ReadOptions
from starnotation.paths import Selection
from starnotation.record.game import Tag
from starnotation.rules.ruleset import DEFAULT_RULES


@options.with_read_options
def explore(
    paths: options.Files,
    opening: Annotated[
        str, typer.Option(metavar="MOVES", help="The position after these moves; else the start.")
    ] = "",
    position: Annotated[
        str | None, typer.Option(metavar="SETUP", help="This position, as in a Setup tag.")
    ] = None,
    mirror: options.Mirror = False,
    report_format: options.Format = options.ReportFormat.text,
    jobs: options.Jobs = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    *,
    read: ReadOptions,
) -> int:
    """List the moves played from a position, with their scores."""
    rules, _ = read_rules([Tag(*pair) for pair in read.tags.items()])
    exploration, reporter = Exploration(rules or DEFAULT_RULES), Reporter(sys.stderr)
    inputs = Inputs(paths, read, Selection(include or (), exclude or ()))

    def visits() -> Iterator[Visit | str | None]:
        for findings, visit in inputs.checked(search, jobs):
            reporter.reading_problems(findings)
            yield visit

    try:
        search = PositionSearch.of(opening, position, mirror)
        search.fill(exploration, visits())
    except BadCondition as error:
        raise Failure(f"--{error}") from None
    if report_format is options.ReportFormat.json:
        emit(json_line(exploration.to_json()) + "\n")
    else:
        Reporter(sys.stdout).print(*tables.exploration(exploration.to_json()))
    return inputs.status(reporter.has_errors)
