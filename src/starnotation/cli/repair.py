"""`starnote repair`"""

import sys
from typing import Annotated

import typer

from starnotation import files, to_text
from starnotation.checking.check import check
from starnotation.checking.findings import Findings
from starnotation.checking.verdict import Verdict
from starnotation.cli import options
from starnotation.cli.choosing import reading
from starnotation.cli.output import FOUND_PROBLEMS, Failure
from starnotation.cli.report import Reporter, title
from starnotation.cli.rewriting import rewrite_of
from starnotation.formats.options import ReadOptions
from starnotation.formats.reading import to_game
from starnotation.formats.rewriting.verbatim import Verbatim, stays_apart, verbatim_games
from starnotation.notation.decode import BOM
from starnotation.printable import one_line
from starnotation.problems import counted, listed


def repair(
    path: options.File,
    diff: Annotated[bool, typer.Option("--diff", help="Print the difference instead.")] = False,
    write: Annotated[bool, typer.Option("--write", help="Apply the mends to the file.")] = False,
    encoding: options.Encoding = None,
    tags: options.Tags = None,
) -> int:
    """Find the slips in broken games, and print the file with them mended."""
    if write and path == files.STANDARD_INPUT:
        raise Failure("--write needs a file")
    read, reporter = options.read_options(encoding, tags), Reporter(sys.stderr)
    is_whole, before, is_guessed = True, "", False
    with rewrite_of(path) as rewrite:
        with reading(path), files.open_input(path) as stream:
            for piece in verbatim_games(stream, path, read):
                verdict = check(to_game(piece.unit, read))
                is_guessed |= any(problem.code == "encoding" for problem in verdict.problems)
                mended = None if verdict.valid else _mended(verdict, read, reporter)
                is_whole &= verdict.valid or mended is not None
                before = _in_its_place(piece, mended, before) if mended else piece.text
                rewrite.add(piece, piece.encoded(before))
        if is_whole and not rewrite.is_changed:
            reporter.say([(f"{one_line(path)}: nothing to mend", "")])
        if diff:
            rewrite.print_difference()
        if write and rewrite.is_changed:
            if is_guessed:
                raise Failure(f"{path} is left as it is until --encoding is given", FOUND_PROBLEMS)
            rewrite.replace()
        elif not diff and not write:
            rewrite.print_whole()
    return 0 if is_whole else FOUND_PROBLEMS


def _in_its_place(piece: Verbatim, mended: str, before: str) -> str:
    # Prose that has become a comment could be taken for one on an unfinished game before it.
    lead = "" if not before or stays_apart(before, mended) else "\n*\n\n"
    text = piece.like_its_own(lead + mended + "\n" * (not piece.is_last))
    return BOM * piece.text.startswith(BOM) + text


def _mended(verdict: Verdict, read: ReadOptions, reporter: Reporter) -> str | None:
    """The game's new text, with each change reported; or None, with its problems."""
    from starnotation.editing.repair import repair as repair_game

    source, outcome = verdict.game.source, repair_game(verdict, read.supply_tags)
    if outcome.verdict is None:
        reporter.errors(Findings.of(verdict))
        if source.number:
            reporter.say([("not mended ", "bold red"), (f"{title(source)}: {outcome.remark}", "")])
        return None
    for mend in outcome.mends:
        place = f"{one_line(source.file)}:{mend.span.line}:{mend.span.column}"
        label = ("guess ", "bold yellow") if mend.rivals else ("mend ", "bold green")
        reporter.say([label, (one_line(f"{place}: {mend.change}: {mend.slip}"), "")])
        if mend.rivals:
            reporter.say([(one_line(f"  {listed(mend.rivals)} would fit equally well"), "")])
    total = counted(len(outcome.mends), "change")
    reporter.say([(f"{title(source)}: {total}; {outcome.remark}", "bold")])
    return to_text(outcome.verdict)
