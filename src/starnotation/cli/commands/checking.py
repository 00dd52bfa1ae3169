"""`validate`, `explain` and `lsp`."""

import os
import signal
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from enum import Enum

import typer

from starnotation.archive.batch import STOP_SIGNALS
from starnotation.checking.check import check
from starnotation.cli.inputs import Files
from starnotation.cli.options import JOBS, flag, option
from starnotation.cli.output import FOUND_PROBLEMS, Failure, emit
from starnotation.cli.report import Line, Reporter, concise_line, github_line
from starnotation.files.read import parse_games
from starnotation.formats.json.writer import json_line
from starnotation.formats.registry import require_extra
from starnotation.problems.explanations import EXPLANATIONS
from starnotation.problems.problem import ERRORS, WARNINGS
from starnotation.problems.wording import counted, listed
from starnotation.rules import board

_WIDTH = 78


class Report(str, Enum):
    text = "text"
    json = "json"
    concise = "concise"
    github = "github"


_PROBLEM_LINES = {Report.concise: concise_line, Report.github: github_line}


def validate(
    inputs: Files,
    format: Report = option(
        None, "Text for people, JSON for programs, or a line for each problem.", default="text"
    ),
    strict: bool = flag("--strict", "Fail on warnings too."),
    ignore: list[str] | None = option(
        "CODE", "Leave out a kind of warning.", autocompletion=lambda: [*WARNINGS]
    ),
    quiet: bool = option(None, "Print only problems.", "--quiet", "-q", default=False),
    jobs: int | None = JOBS,
) -> int:
    """Replay every game through the rules and report what is wrong."""
    ignored = _warning_codes(ignore or [])
    reporter = Reporter(sys.stdout)
    valid = invalid = 0
    codes: Counter[str] = Counter()
    is_text, is_json = format == "text", format == "json"
    lists_games = is_text and not quiet
    for findings, _ in inputs.checked(None, jobs, in_full=not is_text):
        if findings.notes:
            reporter.notes(findings)
        if findings.problems:
            findings.problems = [one for one in findings.problems if one.code not in ignored]
            codes.update(problem.code for problem in findings.problems)
            codes.update(findings.repeats)
            if is_text:
                reporter.problems(findings.source, findings.problems, findings.repeats)
            elif not is_json:
                for problem in findings.problems:
                    emit(_PROBLEM_LINES[format](findings.source.file, problem) + "\n")
        if is_json:
            emit(json_line(findings.to_json()) + "\n")
        if not findings.problems or findings.valid:
            valid += 1
            if lists_games:
                reporter.ok(findings)
        elif findings.source.number:
            invalid += 1
    for code in ignored:
        del codes[code]
    if lists_games and valid + invalid:
        reporter.print(*_summary(valid, invalid, codes))
    has_failed = any(strict or code in ERRORS for code in codes)
    return inputs.status or (FOUND_PROBLEMS if has_failed else 0)


def _warning_codes(given: list[str]) -> set[str]:
    codes = {code.strip() for codes in given for code in codes.split(",")}
    for code in sorted(codes.difference(WARNINGS)):
        what = "is an error" if code in ERRORS else "is no problem code"
        raise Failure(f'--ignore takes {listed(WARNINGS)}; "{code}" {what}')
    return codes


def _summary(valid: int, invalid: int, codes: Counter[str]) -> Iterator[Line]:
    yield [(f"{counted(valid + invalid, 'game')}: {valid:,} valid, {invalid:,} invalid", "bold")]
    for label, catalogue, style in (("errors", ERRORS, "red"), ("warnings", WARNINGS, "yellow")):
        counts = [f"{count:,} {code}" for code, count in codes.most_common() if code in catalogue]
        if counts:
            yield [(f"  {label}: ", style), (", ".join(counts), "")]


def explain(
    code: str | None = typer.Argument(
        None,
        help="A problem code. Omit it to list them all.",
        autocompletion=lambda: [*EXPLANATIONS],
    ),
) -> int:
    """Give the rule behind a problem, with an example and the fix."""
    Reporter(sys.stdout).print(*(_catalogue() if code is None else _explanation(code.lower())))
    return 0


def _catalogue() -> Iterator[Line]:
    for heading, codes in (("Errors", ERRORS), ("Warnings", WARNINGS)):
        yield [(heading, "bold")]
        for code in codes:
            yield [(f"  {code:<18}", "bold"), (EXPLANATIONS[code].summary, "")]


def _explanation(code: str) -> Iterator[Line]:
    import difflib

    if code not in EXPLANATIONS:
        near = difflib.get_close_matches(code, EXPLANATIONS, 1)
        advice = f"did you mean {near[0]}?" if near else "starnote explain lists them"
        raise Failure(f'there is no problem code "{code}"; {advice}')
    summary, rule, example, fix = EXPLANATIONS[code]
    yield [(f"{'error' if code in ERRORS else 'warning'}[{code}]: ", "bold"), (summary, "")]
    paragraphs = [textwrap.fill(rule, _WIDTH)]
    if example:
        paragraphs.append(textwrap.indent("\n".join(example_lines(code)), "    "))
    paragraphs.append(textwrap.fill(f"Fix: {fix}", _WIDTH, break_on_hyphens=False))
    for line in ["", *"\n\n".join(paragraphs).splitlines()]:
        yield [(line.rstrip(), "")]


def example_lines(code: str) -> list[str]:
    """The example, the part of the board that matters, and what the checker says of it."""
    example = EXPLANATIONS[code].example
    if not example:
        return []
    problem = check(next(parse_games(example))).problems[0]
    lines = example.splitlines()
    if problem.position and code != "round-number":
        from starnotation_viewer.scene import Scene
        from starnotation_viewer.terminal.board_drawing import Appearance, draw_board

        drawn = draw_board(Scene.of_problem(problem.position, problem), Appearance(False, True))
        rows = [board.COORDINATES[hole][1] for hole in problem.holes]
        rows = rows or ([2, 3] if code == "illegal-pass" else [13, 15])
        low, high = max(0, min(rows) - 1), min(16, max(rows) + 2)
        lines = [line for line in lines if not line.startswith("[Setup")]
        lines += ["", *(line.plain for line in [*drawn[16 - high : 17 - low], drawn[-1]])]
    return [*lines, "", *textwrap.wrap(problem.message, _WIDTH - 4)]


def lsp(stdio: bool = flag("--stdio", "Changes nothing; some editors always pass it.")) -> int:
    """Run as an editor's language server."""
    require_extra("the language server", ("editor", "pygls"))
    from starnotation.lsp.server import serve

    if not sys.stdin:
        raise Failure("standard input is closed")
    # These signals end the process at once. There is nothing to clean up, and a normal exit would
    # block on the thread that reads standard input.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    # The server closes its output when it exits, so it gets a copy.
    with open(os.dup(sys.stdout.fileno()), "wb") as stdout:
        return 0 if serve(sys.stdin.buffer, stdout) else 1
