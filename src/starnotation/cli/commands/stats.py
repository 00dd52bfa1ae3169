"""`starnote stats`"""

import sys
from collections.abc import Iterator
from typing import Any

from starnotation.archive.statistics import Statistics, facts_of
from starnotation.cli import options
from starnotation.cli.excerpt import fitted, width
from starnotation.cli.inputs import Inputs
from starnotation.cli.output import emit
from starnotation.cli.report import Line, Reporter
from starnotation.folders import Selection
from starnotation.formats.json.json_out import json_line
from starnotation.formats.read_options import ReadOptions
from starnotation.problems.printable import one_line
from starnotation.problems.wording import counted

_BAR_WIDTH = 40
_MOST_PLAYERS_SHOWN = 30


@options.with_read_options
def stats(
    paths: options.Files,
    report_format: options.Format = options.ReportFormat.text,
    jobs: options.Jobs = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    *,
    read: ReadOptions,
) -> int:
    """Sum up results, endings, lengths and openings."""
    inputs = Inputs(paths, read, Selection(include or (), exclude or ()))
    reporter, statistics = Reporter(sys.stderr), Statistics()
    for findings, facts in inputs.checked(facts_of, jobs):
        reporter.how_it_was_read(findings)
        statistics.add(findings, facts)
    if report_format is options.ReportFormat.json:
        emit(json_line(statistics.to_json()) + "\n")
    else:
        Reporter(sys.stdout).say(*_report(statistics.to_json()))
    return inputs.status(reporter.has_told_an_error)


def _report(figures: dict[str, Any]) -> Iterator[Line]:
    games = figures["games"]
    total = f"{counted(games, 'game')}, {counted(figures['moves'], 'move')}"
    left_out = f"; {counted(figures['invalid'], 'invalid game')} left out"
    yield [(total, "bold"), (left_out if figures["invalid"] else "", "")]
    yield from _scores("Seat", figures["seats"])
    yield from _scores("Player", figures["players"])
    unfinished = {"unfinished": figures["unfinished"]} if figures["unfinished"] else {}
    yield from _counts("Ending", figures["endings"] | unfinished, games)
    lengths = {f"{bar['from']} to {bar['to']}": bar["games"] for bar in figures["lengths"]}
    yield from _counts("Moves", lengths, games)
    yield from _counts("First round", {o["moves"]: o["games"] for o in figures["openings"]}, games)
    if chain := figures["longest_chain"]:
        place = f"{one_line(chain['file'])}, game {chain['game']}, move {chain['move']}"
        yield []
        yield [
            ("Longest chain: ", "bold"),
            (f"{counted(chain['hops'], 'hop')}, {chain['route']}", ""),
        ]
        yield [(f"  in {place}", "")]


def _scores(heading: str, scores: dict[str, dict[str, Any]]) -> Iterator[Line]:
    rows = [
        [
            fitted(one_line(name), 24),
            *(f"{score[key]:,}" for key in ("games", "wins", "draws", "losses")),
            f"{score['score']:.1%}",
            _elo(score["elo"], "-"),
            f"{_elo(score['elo_low'], '-inf')} to {_elo(score['elo_high'], '+inf')}"
            if (score["elo_low"], score["elo_high"]) != (None, None)
            else "-",
        ]
        for name, score in list(scores.items())[:_MOST_PLAYERS_SHOWN]
    ]
    yield from _table(
        [heading, "games", "won", "drawn", "lost", "score", "Elo", "95% interval"], rows
    )
    if len(scores) > len(rows):
        yield [(f"and {len(scores) - len(rows):,} more; --format json has them all", "")]


def _elo(value: float | None, otherwise: str) -> str:
    return otherwise if value is None else f"{round(value):+}"


def _counts(heading: str, counts: dict[str, int], games: int) -> Iterator[Line]:
    rows = [[name, f"{count:,}", f"{count / games:.1%}"] for name, count in counts.items()]
    sign = "█" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
    bars = [sign * -(-_BAR_WIDTH * count // games) for count in counts.values()]
    for line, bar in zip(_table([heading, "games", "share"], rows), ["", "", *bars], strict=False):
        yield [*line, (f"  {bar}" if bar else "", "blue")]


def _table(heading: list[str], rows: list[list[str]]) -> Iterator[Line]:
    if not rows:
        return
    widths = [max(map(width, column)) for column in zip(heading, *rows, strict=True)]
    yield []
    for row in (heading, *rows):
        pads = [" " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)]
        figures = (pad + cell for pad, cell in zip(pads[1:], row[1:], strict=True))
        yield [("  ".join([row[0] + pads[0], *figures]), "bold" if row is heading else "")]
