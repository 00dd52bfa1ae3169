"""`starnote stats`"""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import typer

from starnotation.archive.statistics import Statistics, game_summary
from starnotation.cli import options, tables
from starnotation.cli.destination import destination, require_name_for
from starnotation.cli.inputs import Inputs
from starnotation.cli.report import Line, Reporter
from starnotation.formats.json.writer import json_line
from starnotation.formats.reading import ReadOptions
from starnotation.formats.registry import format_of_extension
from starnotation.paths import Selection
from starnotation.problems.wording import counted, one_line
from starnotation_viewer import ratings


@options.with_read_options
def stats(
    paths: options.Files,
    report_format: options.Format = options.ReportFormat.text,
    crosstable: Annotated[
        bool, typer.Option("--crosstable", help="Show the results of each pair.")
    ] = False,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="points|rating",
            help="The players' order; by default points, until most have ten rated games.",
        ),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write to this file; .html gives a page."
        ),
    ] = None,
    jobs: options.Jobs = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    *,
    read: ReadOptions,
) -> int:
    """Rate the players, and sum up results and openings."""
    by = options.one_of("--by", by, ["points", "rating"])
    output_format, named = report_format.value, format_of_extension(out or "")
    if output_format == "text" and named in ("html", "json"):
        output_format = named
    require_name_for(output_format, out)
    inputs = Inputs(paths, read, Selection(include or (), exclude or ()))
    reporter, statistics = Reporter(sys.stderr), Statistics()
    # The matrices of the rating fit are too small to repay starting a thread for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with destination(out, paths) as target:
        for findings, summary in inputs.checked(game_summary, jobs):
            reporter.reading_problems(findings)
            statistics.add(findings, summary)
        figures = statistics.to_json(crosstable=crosstable or output_format == "html")
        ranked = ratings.ranked(figures, by)
        if output_format == "json":
            target.write(json_line(figures) + "\n")
        elif output_format == "html":
            target.write(ratings.ratings_page(ranked))
        elif target.path:
            for line in _report(ranked):
                target.write("".join(text for text, _ in line) + "\n")
        else:
            Reporter(sys.stdout).print(*_report(ranked))
        return target.settle(inputs.status(reporter.has_errors), has_result=statistics.games > 0)


def _report(figures: ratings.Figures) -> Iterator[Line]:
    games, chain = figures["games"], figures["longest_chain"]
    total = f"{counted(games, 'game')}, {counted(figures['moves'], 'move')}"
    yield [(total, "bold"), (ratings.invalid_games(figures), "")]
    yield from tables.styled("yellow", ratings.warnings(figures))
    yield from tables.standings(figures, "seats", "Seat")
    yield from tables.players(figures)
    endings = +Counter(figures["endings"], unfinished=figures["unfinished"])
    lengths = {f"{bar['from']} to {bar['to']}": bar["games"] for bar in figures["lengths"]}
    openings = {row["moves"]: row["games"] for row in figures["openings"]}
    for heading, counts in ("Ending", endings), ("Moves", lengths), ("First round", openings):
        rows = [{heading: name, "games": f"{count:,}"} for name, count in counts.items()]
        yield from tables.histogram(rows, [count / games for count in counts.values()], 40)
    if chain:
        yield []
        yield [
            ("Longest chain: ", "bold"),
            (f"{counted(chain['hops'], 'hop')}, {chain['route']}", ""),
        ]
        yield [(f"  in {one_line(chain['file'])}, game {chain['game']}, move {chain['move']}", "")]
