"""`starnote stats`"""

import os
import sys
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from starnotation.archive.statistics import Statistics, game_summary
from starnotation.cli import options, tables
from starnotation.cli.inputs import Inputs
from starnotation.cli.output import Failure, emit, writing
from starnotation.cli.report import Line, Reporter
from starnotation.files.replace import replace_file
from starnotation.formats.json.writer import json_line
from starnotation.formats.reading import ReadOptions
from starnotation.formats.registry import format_of_extension
from starnotation.paths import Selection
from starnotation.problems.wording import counted, one_line

_BAR_WIDTH = 40


@options.with_read_options
def stats(
    paths: options.Files,
    report_format: options.Format = options.ReportFormat.text,
    crosstable: Annotated[
        bool, typer.Option("--crosstable", help="Show the results of each pair.")
    ] = False,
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
    inputs = Inputs(paths, read, Selection(include or (), exclude or ()))
    out = None if out == "-" else out
    output_format = _output_format(out, report_format)
    reporter, statistics = Reporter(sys.stderr), Statistics()
    for findings, facts in inputs.checked(game_summary, jobs):
        reporter.reading_problems(findings)
        statistics.add(findings, facts)
    # The matrices of the rating fit are too small to repay starting a thread for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    figures = statistics.to_json(crosstable=crosstable or output_format == "html")
    if out and (inputs.failed or not statistics.games):
        raise Failure(f"{out} was not written", inputs.status(True))
    if out:
        with writing(out), replace_file(out) as stream:
            stream.write(_render(figures, output_format).encode())
    elif output_format == "json":
        emit(_render(figures, output_format))
    else:
        Reporter(sys.stdout).print(*_report(figures))
    return inputs.status(reporter.has_errors)


def _report(figures: dict[str, Any]) -> Iterator[Line]:
    games = figures["games"]
    total = f"{counted(games, 'game')}, {counted(figures['moves'], 'move')}"
    left_out = f"; {counted(figures['invalid'], 'invalid game')} left out"
    yield [(total, "bold"), (left_out if figures["invalid"] else "", "")]
    yield from tables.warnings(figures)
    yield from tables.scores("Seat", figures["seats"], "elo", "Elo")
    yield from tables.players(figures)
    yield from tables.crosstable(figures.get("crosstable", {}))
    yield from tables.lead(figures)
    unfinished = {"unfinished": figures["unfinished"]} if figures["unfinished"] else {}
    yield from _histogram("Ending", figures["endings"] | unfinished, games)
    lengths = {f"{bar['from']} to {bar['to']}": bar["games"] for bar in figures["lengths"]}
    yield from _histogram("Moves", lengths, games)
    yield from _histogram(
        "First round", {row["moves"]: row["games"] for row in figures["openings"]}, games
    )
    if chain := figures["longest_chain"]:
        place = f"{one_line(chain['file'])}, game {chain['game']}, move {chain['move']}"
        yield []
        yield [
            ("Longest chain: ", "bold"),
            (f"{counted(chain['hops'], 'hop')}, {chain['route']}", ""),
        ]
        yield [(f"  in {place}", "")]


def _histogram(heading: str, counts: dict[str, int], games: int) -> Iterator[Line]:
    rows = [[name, f"{count:,}", f"{count / games:.1%}"] for name, count in counts.items()]
    shares = [count / games for count in counts.values()]
    return tables.with_bars(tables.table([heading, "games", "share"], rows), shares, _BAR_WIDTH)


def _output_format(out: str | None, report_format: options.ReportFormat) -> str:
    named = format_of_extension(out) if out else None
    if named not in (None, "html", "json", "text"):
        raise Failure(f"stats writes a page, JSON or text, not {named}")
    return "json" if report_format is options.ReportFormat.json else named or "text"


def _render(figures: dict[str, Any], output_format: str) -> str:
    if output_format == "html":
        from starnotation_viewer.ratings import ratings_page

        return ratings_page(figures)
    if output_format == "json":
        return json_line(figures) + "\n"
    return "".join("".join(text for text, _ in line) + "\n" for line in _report(figures))
