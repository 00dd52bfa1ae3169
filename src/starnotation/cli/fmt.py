"""`starnote fmt`"""

import sys
from typing import Annotated

import typer

from starnotation import files, to_text
from starnotation.checking.check import check as check_game
from starnotation.checking.findings import Findings
from starnotation.cli import options
from starnotation.cli.inputs import Inputs
from starnotation.cli.output import complain
from starnotation.cli.report import Reporter, title
from starnotation.cli.rewriting import Rewrite, rewrite_of
from starnotation.formats.options import ReadOptions
from starnotation.formats.reading import to_game
from starnotation.formats.verbatim import gap_after, stays_apart, verbatim_games


def fmt(
    paths: options.Files,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; fail if a file would change.")
    ] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="The same, and print the difference.")
    ] = False,
    encoding: options.Encoding = None,
    tags: options.Tags = None,
) -> int:
    """Rewrite files in the written form. A game with an error is left as it is."""
    inputs = Inputs(paths, options.read_options(encoding, tags))
    reporter, is_wanting = Reporter(sys.stderr), False
    for path in inputs.names:
        with rewrite_of(path) as rewrite:
            try:
                is_guessed = _tidy_into(rewrite, inputs.options, reporter)
            except OSError as error:
                inputs.cannot_read(path, error)
                continue
            if is_guessed:
                complain(f"{path} is left as it is until --encoding names its encoding")
            is_changed = rewrite.is_changed and not is_guessed
            is_wanting |= is_guessed or (is_changed and (check or diff))
            if diff and is_changed:
                rewrite.print_difference()
            elif check and is_changed:
                complain(f"{path} is not in the written form")
            elif path == files.STANDARD_INPUT and not (check or diff):
                rewrite.print_whole(new=is_changed)
            elif is_changed:
                rewrite.replace()
                complain(f"{path} is rewritten")
    return inputs.status(is_wanting or reporter.has_told_an_error)


def _tidy_into(rewrite: Rewrite, read: ReadOptions, reporter: Reporter) -> bool:
    """Returns whether some line's encoding had to be guessed."""
    is_guessed = is_any_tidied = False
    kept = ""  # the game before, if it was left as it is
    with files.open_input(rewrite.path) as stream:
        for piece in verbatim_games(stream, rewrite.path, read):
            verdict = check_game(to_game(piece.unit, read))
            reporter.errors(Findings.of(verdict))
            is_guessed |= any(problem.code == "encoding" for problem in verdict.problems)
            text = to_text(verdict) if verdict.valid else ""
            if text and kept and not stays_apart(kept + gap_after(kept), text):
                reason = "tidied, it would run into the broken game before it"
                complain(f"{title(verdict.game.source)} is left as it is: {reason}")
                text = ""
            new = (
                gap_after(kept) * bool(kept) + text + "\n" * (not piece.is_last)
                if text
                else piece.text
            )
            rewrite.add(piece, new.encode(errors="surrogateescape") if not is_guessed else b"")
            kept, is_any_tidied = "" if text else piece.text, is_any_tidied or bool(text)
    rewrite.is_changed &= is_any_tidied
    return is_guessed
