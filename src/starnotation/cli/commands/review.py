"""`starnote review`"""

import sys
from functools import partial

from starnotation import check, to_text
from starnotation.analysis.budget import Limit
from starnotation.analysis.review import Appraisal, appraise, reviewed
from starnotation.checking.findings import Findings
from starnotation.cli import options, output
from starnotation.cli.inputs import ordered_mapping
from starnotation.cli.picking import chosen_games
from starnotation.cli.progress import ProgressBar
from starnotation.cli.report import Reporter
from starnotation.rules.move import Move
from starnotation.rules.position import Position

USUAL_LIMIT = Limit(nodes=500)


def review(
    path: options.File,
    game: options.GameNumber = None,
    seconds: options.Seconds = None,
    nodes: options.Nodes = None,
    jobs: options.Jobs = None,
    encoding: options.Encoding = None,
    tags: options.Tags = None,
    source_format: options.From = None,
    coordinates: options.Coordinates = None,
) -> int:
    """Print the record with scores, and with the better move where one cost most."""
    work = partial(_appraised, options.search_limit(seconds, nodes, USUAL_LIMIT))
    read = options.read_options(encoding, tags, source_format, coordinates)
    reporter, gap = Reporter(sys.stderr), ""
    with ordered_mapping(jobs, done_here=4) as ordered_map, ProgressBar() as bar:
        for verdict in chosen_games(path, read, game):
            reporter.errors(Findings.of(verdict))
            if not verdict.valid:
                continue
            appraisals = []
            for appraisal in ordered_map(work, ((one.before, one.move) for one in verdict.moves)):
                appraisals.append(appraisal)
                if bar.is_due:
                    label = f"game {verdict.game.source.number}"
                    bar.draw(label, len(appraisals), len(verdict.moves))
            output.emit(gap + to_text(check(reviewed(verdict, appraisals))))
            gap = "\n"
    return output.FOUND_PROBLEMS if reporter.has_told_an_error else 0


def _appraised(limit: Limit, played: tuple[Position, Move]) -> Appraisal:
    return appraise(*played, limit)
