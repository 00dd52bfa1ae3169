"""`starnote validate`"""

import sys
from collections import Counter
from enum import Enum
from typing import Annotated

import typer

from starnotation.cli import options
from starnotation.cli.inputs import Inputs
from starnotation.cli.output import Failure, emit
from starnotation.cli.report import Line, Reporter
from starnotation.cli.tool_reports import concise_line, github_line
from starnotation.formats.json.writer import json_line
from starnotation.formats.reading import ReadOptions
from starnotation.paths import Selection
from starnotation.problems.problem import ERRORS, WARNINGS
from starnotation.problems.wording import counted, listed


class Report(str, Enum):
    text = "text"
    json = "json"
    concise = "concise"
    github = "github"


_PROBLEM_LINES = {Report.concise: concise_line, Report.github: github_line}


@options.with_read_options
def validate(
    paths: options.Files,
    report_format: Annotated[
        Report,
        typer.Option(
            "--format", help="Text for people, JSON for programs, or a line for each problem."
        ),
    ] = Report.text,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    ignore: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CODE", help="Leave out a kind of warning.", autocompletion=lambda: [*WARNINGS]
        ),
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only problems.")] = False,
    jobs: options.Jobs = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    *,
    read: ReadOptions,
) -> int:
    """Replay every game through the rules and report what is wrong."""
    ignored = _warning_codes(ignore or [])
    inputs = Inputs(paths, read, Selection(include or (), exclude or ()))
    reporter = Reporter(sys.stdout)
    valid = invalid = 0
    codes: Counter[str] = Counter()
    is_text = report_format is Report.text
    lists_games = is_text and not quiet
    for findings, _ in inputs.checked(None, jobs, in_full=not is_text):
        source = findings.source
        if findings.notes:
            reporter.notes(source, findings.notes)
        if findings.problems:
            findings.problems = [one for one in findings.problems if one.code not in ignored]
            codes.update(problem.code for problem in findings.problems)
            codes.update(
                {code: n for code, n in (findings.repeats or {}).items() if code not in ignored}
            )
            if is_text:
                reporter.problems(source, findings.problems, findings.repeats)
            elif report_format in _PROBLEM_LINES:
                for problem in findings.problems:
                    emit(_PROBLEM_LINES[report_format](source.file, problem) + "\n")
        if not is_text and report_format is Report.json:
            emit(json_line(findings.to_json()) + "\n")
        if findings.valid:
            valid += 1
            if lists_games:
                reporter.ok(findings)
        elif source.number:
            invalid += 1
    if lists_games and valid + invalid:
        reporter.print(*_summary(valid, invalid, codes))
    return inputs.status(any(strict or code in ERRORS for code in codes))


def _warning_codes(given: list[str]) -> set[str]:
    codes = {code.strip() for codes in given for code in codes.split(",")}
    for code in sorted(codes.difference(WARNINGS)):
        what = "is an error" if code in ERRORS else "is no problem code"
        raise Failure(f'--ignore takes {listed(WARNINGS)}; "{code}" {what}')
    return codes


def _summary(valid: int, invalid: int, codes: Counter[str]) -> list[Line]:
    total = f"{counted(valid + invalid, 'game')}: {valid:,} valid, {invalid:,} invalid"
    lines: list[Line] = [[(total, "bold")]]
    for label, catalogue, style in (("errors", ERRORS, "red"), ("warnings", WARNINGS, "yellow")):
        if counts := [f"{n:,} {code}" for code, n in codes.most_common() if code in catalogue]:
            lines.append([(f"  {label}: ", style), (", ".join(counts), "")])
    return lines
