"""`starnote fmt`"""

import sys
from contextlib import closing, nullcontext
from typing import Annotated

import typer

from starnotation.archive.batch import OrderedMap
from starnotation.cli import options
from starnotation.cli.inputs import Inputs, ordered_mapping
from starnotation.cli.output import emit_all, print_message
from starnotation.cli.progress import ProgressBar
from starnotation.cli.report import Reporter, title
from starnotation.files.rewrite import Draft, RecordFile, Refused, format_games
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
            draft = Draft(RecordFile(path, read), keep_encoding=False, with_diff=diff)
            with closing(draft):
                try:
                    with nullcontext() if check or diff else draft.lock():
                        has_problems |= _format_into(draft, ordered_map, reporter, bar)
                        has_problems |= _finish(draft, check, diff)
                except Refused as refusal:
                    print_message(f"{path} is left as it is: {refusal}")
                    has_problems = True
                except OSError as error:
                    inputs.fail(path, error)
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
    """Save or report the draft, and return whether the file is still not in the written form."""
    path = draft.file.path
    if path == STANDARD_INPUT and not (check or diff):
        _print_filtered(draft)
    draft.file.require_rewritable()
    if not draft.is_changed:
        return False
    if diff:
        emit_all(draft.difference)
    elif check:
        print_message(f"{path} is not in the written form")
    elif path != STANDARD_INPUT:
        draft.save()
        print_message(f"{path} is rewritten")
    return check or diff


def _print_filtered(draft: Draft) -> None:
    """Print the text even after a refusal, or an editor would replace its buffer with nothing."""
    try:
        draft.require_nothing_lost()
    except Refused:
        emit_all(draft.old)
        raise
    emit_all(draft.new if draft.is_changed else draft.old)
