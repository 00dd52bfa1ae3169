"""`starnote repair`"""

import sys
from contextlib import closing
from typing import Annotated

import typer

from starnotation.checking.verdict import Findings, Verdict
from starnotation.cli import options
from starnotation.cli.output import FOUND_PROBLEMS, Failure, emit, emit_all
from starnotation.cli.report import Reporter, title
from starnotation.cli.select_game import reading
from starnotation.files.rewrite import Draft, RecordFile, Refused, repair_games
from starnotation.formats.json.writer import json_line
from starnotation.paths import STANDARD_INPUT
from starnotation.problems.wording import counted, listed, one_line
from starnotation.repairing.apply import Repair


def repair(
    path: options.File,
    diff: Annotated[bool, typer.Option("--diff", help="Print a diff instead.")] = False,
    write: Annotated[bool, typer.Option("--write", help="Correct the file itself.")] = False,
    encoding: options.Encoding = None,
    tags: options.Tags = None,
    report_format: options.Format = options.ReportFormat.text,
) -> int:
    """Find the typos in invalid games, and print the corrected file."""
    if write and path == STANDARD_INPUT:
        raise Failure("--write needs a file")
    file, reporter = RecordFile(path, options.read_options(encoding, tags)), Reporter(sys.stderr)
    all_valid, is_json = True, report_format is options.ReportFormat.json
    if is_json and diff:
        raise Failure("--diff and --format json rule each other out")
    with closing(Draft(file, keep_encoding=True, with_diff=diff)) as draft, reading(path):
        try:
            for verdict, outcome in repair_games(draft, require_record=write):
                all_valid &= outcome.valid
                if is_json:
                    emit(json_line(outcome.to_json()) + "\n")
                elif outcome.changes or not outcome.valid:
                    _report(verdict, outcome, reporter)
            if all_valid and not draft.is_changed and not is_json:
                reporter.print([(f"{one_line(path)}: nothing to mend", "")])
            if diff or not (write or is_json):
                emit_all(draft.difference if diff else draft.new)
            if write and draft.is_changed:
                draft.save()
        except Refused as refusal:
            raise Failure(f"{path} is left as it is: {refusal}", FOUND_PROBLEMS) from None
    return 0 if all_valid else FOUND_PROBLEMS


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
        place = f"{one_line(source.file)}:{change.span.line}:{change.span.column}"
        label = ("guess ", "bold yellow") if change.rivals else ("mend ", "bold green")
        reporter.print([label, (one_line(f"{place}: {change.change}: {change.slip}"), "")])
        if change.rivals:
            reporter.print([(one_line(f"  {listed(change.rivals)} would fit equally well"), "")])
    total = counted(len(outcome.changes), "change")
    reporter.print([(f"{title(source)}: {total}; {outcome.remark}", "bold")])
