"""`starnote validate`"""

import sys
from collections import Counter
from enum import Enum
from typing import Annotated

import typer

from starnotation.archive.batch import CleanGames
from starnotation.checking.findings import Findings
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
    games: Counter[bool] = Counter()
    codes: Counter[str] = Counter()
    is_text, is_json = report_format is Report.text, report_format is Report.json
    lists_games = is_text and not quiet
    describe = _json_after_number if is_json else str
    for findings in inputs.reported(describe, jobs, in_full=not is_text):
        if isinstance(findings, CleanGames):
            games[True] += len(findings.lines)
            if is_json:
                _emit_json(findings)
            elif lists_games:
                reporter.ok(*findings)
            continue
        if findings.problems:
            findings.problems = [one for one in findings.problems if one.code not in ignored]
            for problem in findings.problems:
                codes[problem.code] += 1
            for code, more in (findings.repeats or {}).items():
                if code not in ignored:
                    codes[code] += more
        games[is_valid := findings.valid] += bool(findings.source.number)
        if findings.notes:
            reporter.notes(findings.source, findings.notes)
        if is_json:
            emit(json_line(findings.to_json()) + "\n")
        elif is_text:
            reporter.problems(findings.source, findings.problems, findings.repeats)
        else:
            as_line, file = _PROBLEM_LINES[report_format], findings.source.file
            emit("".join([as_line(file, problem) + "\n" for problem in findings.problems]))
        if is_valid and lists_games:
            reporter.ok(findings.source.file, findings.source.number or 0, [str(findings)])
    if lists_games and games.total():
        reporter.print(*_summary(games, codes))
    return inputs.status(any(strict or code in ERRORS for code in codes))


def _json_after_number(findings: Findings) -> str:
    """Return the part of the JSON report that does not depend on the game's number."""
    keys = findings.to_json()
    del keys["file"], keys["game"]
    return json_line(keys).removeprefix("{")


def _emit_json(games: CleanGames) -> None:
    file, lines = json_line(games.file), enumerate(games.lines, games.first_number)
    emit("".join([f'{{"file": {file}, "game": {number}, {rest}\n' for number, rest in lines]))


def _warning_codes(given: list[str]) -> set[str]:
    codes = {code.strip() for codes in given for code in codes.split(",")}
    for code in sorted(codes.difference(WARNINGS)):
        what = "is an error" if code in ERRORS else "is no problem code"
        raise Failure(f'--ignore takes {listed(WARNINGS)}; "{code}" {what}')
    return codes


def _summary(games: Counter[bool], codes: Counter[str]) -> list[Line]:
    total = f"{counted(games.total(), 'game')}: {games[True]:,} valid, {games[False]:,} invalid"
    lines: list[Line] = [[(total, "bold")]]
    for label, catalogue, style in (("errors", ERRORS, "red"), ("warnings", WARNINGS, "yellow")):
        if counts := [f"{n:,} {code}" for code, n in codes.most_common() if code in catalogue]:
            lines.append([(f"  {label}: ", style), (", ".join(counts), "")])
    return lines
