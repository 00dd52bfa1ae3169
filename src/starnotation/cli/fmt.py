"""`starnote fmt`"""

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Annotated

import typer

from starnotation import files, to_text
from starnotation.archive.workers import Spread
from starnotation.checking.check import check as check_game
from starnotation.checking.findings import Findings
from starnotation.cli import options
from starnotation.cli.inputs import Inputs, spreading
from starnotation.cli.output import complain
from starnotation.cli.progress import ProgressBar
from starnotation.cli.report import Reporter, title
from starnotation.cli.rewriting import Rewrite, rewrite_of
from starnotation.folders import RECORD_ENDINGS, Selection
from starnotation.formats.options import ReadOptions
from starnotation.formats.reading import to_game
from starnotation.formats.rewriting.verbatim import Verbatim, gap_after, stays_apart, verbatim_games
from starnotation.problems import counted

_GAMES_A_BATCH = 32
_BATCHES_DONE_HERE = 4
# A game, what its check found, and its written form if it is valid.
Tidied = tuple[Verbatim, Findings, str]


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
    inputs = Inputs(paths, read, Selection(include or (), exclude or (), RECORD_ENDINGS))
    reporter, is_wanting = Reporter(sys.stderr), False
    with spreading(jobs, _BATCHES_DONE_HERE) as spread, ProgressBar() as bar:
        for path in inputs.names:
            with rewrite_of(path) as rewrite:
                try:
                    tidied = _tidied_pieces(path, inputs.options, spread, bar)
                    is_guessed = _gather(rewrite, tidied, reporter)
                except OSError as error:
                    inputs.cannot_read(path, error)
                else:
                    is_wanting |= _finish(rewrite, is_guessed, check, diff)
    return inputs.status(is_wanting or reporter.has_told_an_error)


def _finish(rewrite: Rewrite, is_guessed: bool, check: bool, diff: bool) -> bool:
    """Returns whether the file is still not in the written form."""
    path, is_changed = rewrite.path, rewrite.is_changed and not is_guessed
    if is_guessed:
        complain(f"{path} is left as it is until --encoding names its encoding")
    if diff and is_changed:
        rewrite.print_difference()
    elif check and is_changed:
        complain(f"{path} is not in the written form")
    elif path == files.STANDARD_INPUT and not (check or diff):
        rewrite.print_whole(new=is_changed)
    elif is_changed:
        rewrite.replace()
        complain(f"{path} is rewritten")
    return is_guessed or (is_changed and (check or diff))


def _tidied(read: ReadOptions, batch: list[Verbatim]) -> list[Tidied]:
    verdicts = (check_game(to_game(piece.unit, read)) for piece in batch)
    return [
        (piece, Findings.of(verdict), to_text(verdict) if verdict.valid else "")
        for piece, verdict in zip(batch, verdicts, strict=True)
    ]


def _tidied_pieces(
    path: str, read: ReadOptions, spread: Spread, bar: ProgressBar
) -> Iterator[Tidied]:
    with files.open_input(path) as stream:
        pieces = verbatim_games(stream, path, read)
        batches = iter(lambda: list(islice(pieces, _GAMES_A_BATCH)), [])
        for games, tidied in enumerate(
            chain.from_iterable(spread(partial(_tidied, read), batches))
        ):
            yield tidied
            if bar.is_due:
                bar.draw(counted(games, "game"), 0, None)


def _gather(rewrite: Rewrite, tidied: Iterable[Tidied], reporter: Reporter) -> bool:
    """Returns whether some line's encoding had to be guessed."""
    is_guessed = is_any_tidied = False
    kept = ""  # the game before, if it was left as it is
    for piece, findings, text in tidied:
        reporter.errors(findings)
        is_guessed |= any(problem.code == "encoding" for problem in findings.problems)
        gap = gap_after(kept) if kept else ""
        if text and kept and not stays_apart(kept + gap, text):
            reason = "tidied, it would run into the broken game before it"
            complain(f"{title(findings.source)} is left as it is: {reason}")
            text = ""
        new = gap + text + "\n" * (not piece.is_last) if text else piece.text
        rewrite.add(piece, b"" if is_guessed else new.encode(errors="surrogateescape"))
        kept, is_any_tidied = "" if text else piece.text, is_any_tidied or bool(text)
    rewrite.is_changed &= is_any_tidied
    return is_guessed
