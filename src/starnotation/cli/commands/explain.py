"""`starnote explain`"""

import difflib
import sys
import textwrap
from collections.abc import Iterator
from typing import Annotated

import typer

from starnotation import check, parse_games
from starnotation.cli.output import Failure
from starnotation.cli.report import Line, Reporter
from starnotation.problems.explanations import EXPLANATIONS
from starnotation.problems.problem import ERRORS, WARNINGS
from starnotation.rules import board

_WIDTH = 78


def explain(
    code: Annotated[
        str | None,
        typer.Argument(
            help="A problem code. Omit it to list them all.", autocompletion=lambda: [*EXPLANATIONS]
        ),
    ] = None,
) -> int:
    """Give the rule behind a problem, with an example and the fix."""
    code = code and code.lower()
    if code is not None and code not in EXPLANATIONS:
        near = difflib.get_close_matches(code, EXPLANATIONS, 1)
        advice = f"did you mean {near[0]}?" if near else "starnote explain lists them"
        raise Failure(f'there is no problem code "{code}"; {advice}')
    Reporter(sys.stdout).print(*(explanation(code) if code else _catalogue()))
    return 0


def _catalogue() -> Iterator[Line]:
    for heading, codes in (("Errors", ERRORS), ("Warnings", WARNINGS)):
        yield [(heading, "bold")]
        for code in codes:
            yield [(f"  {code:<18}", "bold"), (EXPLANATIONS[code].summary, "")]


def explanation(code: str) -> Iterator[Line]:
    summary, rule, _, fix = EXPLANATIONS[code]
    severity = "error" if code in ERRORS else "warning"
    yield [(f"{severity}[{code}]: ", "bold"), (summary, "")]
    for lines in (
        textwrap.wrap(rule, _WIDTH),
        [f"    {line}".rstrip() for line in example_lines(code)],
        textwrap.wrap(f"Fix: {fix}", _WIDTH, break_on_hyphens=False),
    ):
        yield from [[], *([(line, "")] for line in lines)] if lines else ()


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
