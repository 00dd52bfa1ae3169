"""`starnote fmt`"""

import sys
from contextlib import closing, nullcontext
from typing import Annotated

import typer

from starnotation.archive.workers import OrderedMap
from starnotation.cli import options
from starnotation.cli.inputs import Inputs, ordered_mapping
from starnotation.cli.output import emit_all, print_message
from starnotation.cli.progress import ProgressBar
from starnotation.cli.report import Reporter, title
from starnotation.files.folders import RECORD_EXTENSIONS, Selection
from starnotation.files.paths import STANDARD_INPUT
from starnotation.problems.wording import counted
from starnotation.rewriting.draft import Draft
from starnotation.rewriting.format_file import format_games
from starnotation.rewriting.record_file import RecordFile, Refused

_BATCHES_DONE_HERE = 4


def fmt(
    paths: options.Files,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; fail if a file would change.")
    ] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="The same, and print the difference.")
    ] = False,
    jobs: options.Jobs = None,
    encoding: options.Encoding = None,
    tags: options.Tags = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
) -> int:
    """Rewrite files in the written form. A game with an error is left as it is."""
    read = options.read_options(encoding, tags)
    inputs = Inputs(paths, read, Selection(include or (), exclude or (), RECORD_EXTENSIONS))
    reporter, is_wanting = Reporter(sys.stderr), False
    with ordered_mapping(jobs, _BATCHES_DONE_HERE) as ordered_map, ProgressBar() as bar:
        for path in inputs.names:
            draft = Draft(RecordFile(path, read), in_its_encoding=False, with_diff=diff)
            with closing(draft):
                try:
                    with nullcontext() if check or diff else draft.lock():
                        is_wanting |= _fill(draft, ordered_map, reporter, bar)
                        is_wanting |= _finish(draft, check, diff)
                except Refused as refusal:
                    print_message(f"{path} is left as it is: {refusal}")
                    is_wanting = True
                except OSError as error:
                    inputs.fail(path, error)
    return inputs.status(is_wanting or reporter.has_errors)


def _fill(draft: Draft, ordered_map: OrderedMap, reporter: Reporter, bar: ProgressBar) -> bool:
    """Returns whether a valid game had to be left as it is."""
    has_left_a_game = False
    for games, tidied in enumerate(format_games(draft, ordered_map)):
        reporter.errors(tidied.findings)
        if tidied.refusal:
            has_left_a_game = True
            print_message(f"{title(tidied.findings.source)} is left as it is: {tidied.refusal}")
        if bar.is_due:
            bar.draw(counted(games, "game"), 0, None)
    return has_left_a_game


def _finish(draft: Draft, check: bool, diff: bool) -> bool:
    """Returns whether the file is still not in the written form."""
    path = draft.file.path
    if path == STANDARD_INPUT and not (check or diff):
        _filter(draft)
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


def _filter(draft: Draft) -> None:
    """The text is printed even after a refusal, or an editor's buffer would be emptied."""
    try:
        draft.require_nothing_lost()
    except Refused:
        emit_all(draft.old)
        raise
    emit_all(draft.new if draft.is_changed else draft.old)
