"""`starnote review`"""

import re
import sys
from collections.abc import Callable, Iterator
from typing import Annotated

import typer

from starnotation import check, to_text
from starnotation.analysis.annotation import annotated
from starnotation.analysis.hints import Hint
from starnotation.analysis.limits import Limit
from starnotation.analysis.review import DEFAULT_LIMIT, SearchRequest, review_game
from starnotation.checking.findings import Findings
from starnotation.cli import options, output
from starnotation.cli.advisor import advisor_from
from starnotation.cli.inputs import ordered_mapping
from starnotation.cli.progress import ProgressBar
from starnotation.cli.report import Reporter
from starnotation.cli.select_game import selected_games
from starnotation.formats.json.writer import json_line
from starnotation.formats.read_options import ReadOptions

# Every engine supports a time limit, but not all support a node limit.
_EXTERNAL_LIMIT = Limit(seconds=0.1)


@options.with_read_options
def review(
    path: options.File,
    game: options.GameNumber = None,
    seconds: options.Seconds = None,
    nodes: options.Nodes = None,
    moves: Annotated[
        str | None, typer.Option(metavar="FIRST-LAST", help="Review only these moves, as in 20-40.")
    ] = None,
    again: Annotated[bool, typer.Option("--again", help="Replace an earlier review.")] = False,
    engine: options.Engine = None,
    report_format: options.Format = options.ReportFormat.text,
    jobs: options.Jobs = None,
    *,
    read: ReadOptions,
) -> int:
    """Print the record with scores, and with each mistake marked and explained."""
    limit = options.search_limit(seconds, nodes, DEFAULT_LIMIT)
    move_range = _parse_move_range(moves)
    reporter, gap = Reporter(sys.stderr), ""
    with (
        advisor_from(engine, options.search_limit(seconds, nodes, _EXTERNAL_LIMIT)) as advisor,
        ordered_mapping(jobs, done_here=4) as ordered_map,
        ProgressBar() as bar,
    ):

        def with_progress(
            search: Callable[[SearchRequest], Hint], requests: list[SearchRequest]
        ) -> Iterator[Hint]:
            for done, hint in enumerate(ordered_map(search, requests), 1):
                yield hint
                if bar.is_due:
                    bar.draw(f"game {verdict.game.source.number}", done, len(requests))

        for verdict in selected_games(path, read, game):
            reporter.errors(findings := Findings.of(verdict))
            found = None
            if verdict.valid:
                found = review_game(
                    verdict, limit, move_range, advisor=advisor, map_requests=with_progress
                )
            if report_format is options.ReportFormat.json:
                report = findings.to_json()
                row = {key: report[key] for key in ("file", "game", "valid", "problems")}
                row |= found.to_json() if found else {"moves": [], "seats": {}, "turned": None}
                output.emit(json_line(row) + "\n")
            elif found:
                output.emit(gap + to_text(check(annotated(found, again=again))))
                gap = "\n"
    return output.FOUND_PROBLEMS if reporter.has_errors else 0


def _parse_move_range(text: str | None) -> tuple[int, int | None]:
    if text is None:
        return 1, None
    found = re.fullmatch(r"([1-9][0-9]{0,8})?(-?)([1-9][0-9]{0,8})?", text)
    if found and (found[1] or found[3]) and (found[2] or not found[3]):
        first = int(found[1] or 1)
        last = int(found[3]) if found[3] else None if found[2] else first
        if last is None or first <= last:
            return first, last
    raise output.Failure(f'--moves takes a first and a last move from 1, as in 20-40, not "{text}"')
