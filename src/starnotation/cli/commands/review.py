"""`starnote review`"""

import sys
from functools import partial
from typing import Annotated

import typer

from starnotation import to_text
from starnotation.checking.cursor import MoveRange
from starnotation.checking.verdict import Findings, Verdict
from starnotation.cli import options, output
from starnotation.cli.advisor import advisor_from, json_report
from starnotation.cli.destination import destination, require_name_for
from starnotation.cli.inputs import ordered_mapping
from starnotation.cli.progress import ProgressBar
from starnotation.cli.report import Reporter
from starnotation.cli.select_game import selected_games
from starnotation.engine.limits import Limit
from starnotation.formats.reading import ReadOptions
from starnotation.reviewing.notes import PlayerTotals, annotated
from starnotation.reviewing.review import DEFAULT_LIMIT, review_game

# Every engine supports a time limit, but not all support a node limit.
_EXTERNAL_LIMIT = Limit(seconds=0.1)
_NO_REVIEW: dict[str, object] = {"moves": [], "seats": {}, "turned": None, "finishing": {}}


@options.with_read_options
def review(
    path: options.File,
    game: options.GameNumber = None,
    seconds: options.Seconds = None,
    nodes: options.Nodes = None,
    moves: Annotated[
        str | None,
        typer.Option(
            metavar="FIRST-LAST",
            help="Review only these moves, as in 20-40, or by round: 10.-20...",
        ),
    ] = None,
    again: Annotated[bool, typer.Option("--again", help="Replace an earlier review.")] = False,
    engine: options.Engine = None,
    report_format: options.Format = options.ReportFormat.text,
    jobs: options.Jobs = None,
    out: options.Output = None,
    *,
    read: ReadOptions,
) -> int:
    """Print the record with scores, and with each mistake marked and explained."""
    limit = options.search_limit(seconds, nodes, DEFAULT_LIMIT)
    move_range = MoveRange() if moves is None else MoveRange.parse(moves)
    is_json = report_format is options.ReportFormat.json
    require_name_for("json" if is_json else "text", out)
    reporter, players = Reporter(sys.stderr), PlayerTotals()
    with (
        destination(out, [path], None if is_json else read) as target,
        advisor_from(engine, options.search_limit(seconds, nodes, _EXTERNAL_LIMIT)) as advisor,
        ordered_mapping(jobs, done_here=4) as ordered_map,
        ProgressBar() as bar,
    ):
        for verdict in selected_games(path, read, game):
            reporter.errors(Findings.of(verdict))
            found = None
            if verdict.valid:
                found = review_game(
                    verdict,
                    limit,
                    move_range.numbers_in(verdict),
                    advisor=advisor,
                    map_searches=ordered_map,
                    progress=partial(_draw_progress, bar, verdict),
                )
                players.add(found)
            if is_json:
                target.write(json_report(verdict, found.to_json() if found else _NO_REVIEW))
            elif found:
                target.add_game(to_text(annotated(found, again=again)))
            else:
                target.pass_over(verdict)
        status = output.FOUND_PROBLEMS if reporter.has_errors else 0
        target.settle(status, has_result=is_json or players.games > 0)
    if players.games > 1:
        print(players, file=sys.stderr)
    return status


def _draw_progress(bar: ProgressBar, verdict: Verdict, fraction: float) -> None:
    if bar.is_due:
        bar.draw(f"game {verdict.game.source.number}", round(100 * fraction), 100)
