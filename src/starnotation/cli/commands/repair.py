"""`starnote repair`"""

import sys
from typing import Annotated

import typer

from starnotation.checking.verdict import Findings, Verdict
from starnotation.cli import options
from starnotation.cli.destination import destination, require_name_for
from starnotation.cli.output import FOUND_PROBLEMS, Failure
from starnotation.cli.report import Reporter, title
from starnotation.cli.select_game import reading
from starnotation.files.rewrite import Draft, RecordFile, Refused, repair_games
from starnotation.formats.json.writer import json_line
from starnotation.paths import STANDARD_INPUT, same_file
from starnotation.problems.wording import counted, listed, one_line
from starnotation.repairing.apply import Repair


def repair(
    path: options.File,
    diff: Annotated[bool, typer.Option("--diff", help="Print a diff instead.")] = False,
    write: Annotated[bool, typer.Option("--write", help="Correct the file itself.")] = False,
    out: options.Output = None,
    encoding: options.Encoding = None,
    tags: options.Tags = None,
    report_format: options.Format = options.ReportFormat.text,
) -> int:
    """Find the typos in invalid games, and print the corrected file."""
    if write and path == STANDARD_INPUT:
        raise Failure("--write needs a file")
    is_json = report_format is options.ReportFormat.json
    if is_json and diff:
        raise Failure("--diff and --format json rule each other out")
    if out and path != STANDARD_INPUT and same_file(path, out) and not (diff or is_json):
        write, out = True, None
    if write and out and not (diff or is_json):
        raise Failure("--write and -o rule each other out")
    require_name_for("json" if is_json else "text", out)
    file, reporter = RecordFile(path, options.read_options(encoding, tags)), Reporter(sys.stderr)
    draft, status, has_game = Draft(file, with_diff=diff), 0, False
    with destination(out, [path]) as target, reading(path):
        try:
            for verdict, outcome in repair_games(draft, require_record=write):
                has_game = bool(verdict.game.source.number)
                if not outcome.valid:
                    status = FOUND_PROBLEMS
                if is_json:
                    target.write(json_line(outcome.to_json()) + "\n")
                elif outcome.changes or not outcome.valid:
                    _report(verdict, outcome, reporter)
            if not (status or draft.is_changed or is_json):
                reporter.print([(f"{one_line(path)}: nothing to mend", "")])
            if diff or not (write or is_json):
                for block in draft.difference if diff else draft.new:
                    target.write(block)
            if write and draft.is_changed:
                draft.save()
        except Refused as refusal:
            raise Failure(f"{path} is left as it is: {refusal}", FOUND_PROBLEMS) from None
        return target.settle(status, has_result=has_game)


def _report(verdict: Verdict, outcome: Repair, reporter: Reporter) -> None:
    """Print each change, or the game's errors if it could not be repaired."""
    source = verdict.game.source
    if not outcome.valid:
        reporter.errors(Findings.of(verdict))
        if source.number:
            reporter.print(
                [("not mended ", "bold red"), (f"{title(source)}: {outcome.remark}", "")]
            )
        return
    for change in outcome.changes:
        place = f"{one_line(source.file)}:{change.line}:{change.column}"
        label = ("guess ", "bold yellow") if change.rivals else ("mend ", "bold green")
        reporter.print([label, (one_line(f"{place}: {change.change}: {change.slip}"), "")])
        if change.rivals:
            reporter.print([(one_line(f"  {listed(change.rivals)} would fit equally well"), "")])
    total = counted(len(outcome.changes), "change")
    reporter.print([(f"{title(source)}: {total}; {outcome.remark}", "bold")])
