"""`starnote fmt`"""

import os
import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from starnotation.archive.batch import OrderedMap
from starnotation.cli import options
from starnotation.cli.inputs import Inputs, ordered_mapping
from starnotation.cli.output import emit_all, print_message
from starnotation.cli.progress import ProgressBar
from starnotation.cli.report import Reporter, title
from starnotation.files.replace import locked
from starnotation.files.rewrite import Draft, RecordFile, format_games
from starnotation.files.safeguards import Refused
from starnotation.paths import RECORD_EXTENSIONS, STANDARD_INPUT, Selection
from starnotation.problems.wording import counted

_BATCHES_BEFORE_WORKERS = 4


def fmt(
    paths: options.Files,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; fail if a file would change.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Like --check, and print a diff.")] = False,
    jobs: options.Jobs = None,
    encoding: options.Encoding = None,
    tags: options.Tags = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
) -> int:
    """Rewrite files in the written form. A game with an error is left as it is."""
    read = options.read_options(encoding, tags)
    inputs = Inputs(paths, read, Selection(include or (), exclude or (), RECORD_EXTENSIONS))
    reporter, has_problems = Reporter(sys.stderr), False
    with ordered_mapping(jobs, _BATCHES_BEFORE_WORKERS) as ordered_map, ProgressBar() as bar:
        for path in inputs.names:
            draft = Draft(RecordFile(path, read), with_diff=diff)
            # Holding the lock from the start makes other writers wait, where they would be refused.
            will_save = os.path.isfile(path) and not (check or diff)
            is_filter = path == STANDARD_INPUT and not (check or diff)
            output = draft.file.old
            try:
                with locked(path) if will_save else nullcontext():
                    has_problems |= _format_into(draft, ordered_map, reporter, bar)
                    has_problems |= draft.is_changed and _finish(draft, check, diff)
                    output = draft.new
            except Refused as refusal:
                print_message(f"{path} is left as it is: {refusal}")
                has_problems = True
            except OSError as error:
                inputs.fail(path, error)
            if is_filter:  # even after a refusal, or an editor would be left with an empty buffer
                emit_all(output)
    return inputs.status(has_problems or reporter.has_errors)


def _format_into(
    draft: Draft, ordered_map: OrderedMap, reporter: Reporter, bar: ProgressBar
) -> bool:
    """Format the games, and return whether a valid one had to be left as it is."""
    has_skipped_game = False
    for games, tidied in enumerate(format_games(draft, ordered_map)):
        reporter.errors(tidied.findings)
        if tidied.refusal:
            has_skipped_game = True
            print_message(f"{title(tidied.findings.source)} is left as it is: {tidied.refusal}")
        if bar.is_due:
            bar.draw(counted(games, "game"), 0, None)
    return has_skipped_game


def _finish(draft: Draft, check: bool, diff: bool) -> bool:
    """Save or report a changed draft, and return whether the file is not in the written form."""
    path = draft.file.path
    if diff:
        emit_all(draft.difference)
    elif check:
        print_message(f"{path} is not in the written form")
    elif path == STANDARD_INPUT:
        draft.require_nothing_lost()
    else:
        draft.save()
        print_message(f"{path} is rewritten")
    if draft.file.is_recoded:
        print_message(f"{path} is not UTF-8, as the written form is")
    return check or diff
