"""`fmt` and `repair`."""

import os
import sys
from contextlib import nullcontext
from dataclasses import replace

from starnotation.archive.batch import OrderedMap
from starnotation.checking.verdict import Findings, Verdict
from starnotation.cli.destination import destination
from starnotation.cli.inputs import Inputs, ordered_mapping
from starnotation.cli.options import (
    JOBS,
    OUTPUT,
    File,
    IsJson,
    Paths,
    ReadText,
    Selected,
    flag,
)
from starnotation.cli.output import FOUND_PROBLEMS, Failure, emit, print_message, progress, reading
from starnotation.cli.report import Reporter, title
from starnotation.files.replace import locked
from starnotation.files.rewrite import Draft, RecordFile, format_games, repair_games
from starnotation.files.safeguards import Refused
from starnotation.formats.json.writer import json_line
from starnotation.paths import RECORD_EXTENSIONS, STANDARD_INPUT, same_file
from starnotation.problems.wording import counted, listed, one_line
from starnotation.repairing.apply import Repair

_BATCHES_BEFORE_WORKERS = 4


def fmt(
    paths: Paths,
    read: ReadText,
    selection: Selected,
    check: bool = flag("--check", "Change nothing; fail if a file would change."),
    diff: bool = flag("--diff", "Like --check, and print a diff."),
    jobs: int | None = JOBS,
) -> int:
    """Rewrite files in the written form. A game with an error is left as it is."""
    inputs = Inputs(paths, read, replace(selection, extensions=RECORD_EXTENSIONS))
    reporter, writes = inputs.reporter, not (check or diff)
    with ordered_mapping(jobs, _BATCHES_BEFORE_WORKERS) as ordered_map:
        for path in inputs.names:
            draft = Draft(RecordFile(path, read), with_diff=diff)
            text = draft.file.old
            try:
                # Holding the lock from the start makes other writers wait instead of being refused.
                with locked(path) if writes and os.path.isfile(path) else nullcontext():
                    _format(draft, ordered_map, reporter)
                    if draft.is_changed:
                        _finish(draft, reporter, check=check, diff=diff)
                    text = draft.new
            except Refused as refusal:
                reporter.fail(f"{path} is left as it is: {refusal}")
            except OSError as error:
                inputs.fail(path, error)
            if writes and path == STANDARD_INPUT:
                for block in text:  # even after a refusal, or an editor's buffer would be emptied
                    emit(block)
    return inputs.status


def _format(draft: Draft, ordered_map: OrderedMap, reporter: Reporter) -> None:
    for games, tidied in enumerate(format_games(draft, ordered_map)):
        reporter.errors(tidied.findings)
        if tidied.refusal:
            reporter.fail(f"{title(tidied.findings.source)} is left as it is: {tidied.refusal}")
        progress.draw(counted(games, "game"), 0, None)


def _finish(draft: Draft, reporter: Reporter, *, check: bool, diff: bool) -> None:
    """Save or report a changed draft."""
    path = draft.file.path
    if diff:
        reporter.fail()
        for block in draft.difference:
            emit(block)
    elif check:
        reporter.fail(f"{path} is not in the written form")
    elif path == STANDARD_INPUT:
        draft.require_nothing_lost()
    else:
        draft.save()
        print_message(f"{path} is rewritten")
    if draft.file.is_recoded:
        print_message(f"{path} is not UTF-8, and its written form is")


def repair(
    path: File,
    is_json: IsJson,
    read: ReadText,
    diff: bool = flag("--diff", "Print a diff instead."),
    write: bool = flag("--write", "Correct the file itself."),
    out: str | None = OUTPUT,
) -> int:
    """Find the typos in invalid games, and print the corrected file."""
    if write and path == STANDARD_INPUT:
        raise Failure("--write needs a file")
    if is_json and diff:
        raise Failure("--diff and --format json rule each other out")
    if out and not (diff or is_json):
        if path != STANDARD_INPUT and same_file(path, out):
            write, out = True, None
        elif write:
            raise Failure("--write and -o rule each other out")
    draft = Draft(RecordFile(path, read), with_diff=diff)
    reporter, has_game = Reporter(sys.stderr), False
    with destination(out, [path], "json" if is_json else "text") as target, reading(path):
        try:
            for verdict, outcome in repair_games(draft, require_record=write):
                has_game = bool(verdict.game.source.number)
                if not outcome.valid:
                    reporter.fail()
                if is_json:
                    target.write(json_line(outcome.to_json()) + "\n")
                elif outcome.changes or not outcome.valid:
                    _report(verdict, outcome, reporter)
            if not (reporter.status or draft.is_changed or is_json):
                reporter.print([(f"{one_line(path)}: nothing to mend", "")])
            if diff or not (write or is_json):
                for block in draft.difference if diff else draft.new:
                    target.write(block)
            if write and draft.is_changed:
                draft.save()
        except Refused as refusal:
            raise Failure(f"{path} is left as it is: {refusal}", FOUND_PROBLEMS) from None
        return target.settle(reporter, has_result=has_game)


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
