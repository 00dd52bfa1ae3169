"""`match` and `engine`."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import typer

from starnotation.checking.verdict import Verdict
from starnotation.cli.inputs import ordered_mapping
from starnotation.cli.options import IsJson, flag, option, text_options
from starnotation.cli.output import Failure, emit, print_message, progress
from starnotation.cli.report import Reporter
from starnotation.engine.levels import MAX_LEVEL
from starnotation.formats.json.writer import json_line
from starnotation.matches.protocol import DEFAULT_TIMEOUT
from starnotation.matches.server import EngineServer
from starnotation.paths import WriteError, describe_file_error, same_file
from starnotation.problems.wording import isolated, one_line, shortened

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from starnotation.matches.run import Match

_EACH = " Give it once, or once for each engine, with - for none."
_MAX_LINE_BYTES = 1 << 16


def match(
    is_json: IsJson,
    engines: list[str] = typer.Argument(
        metavar="ENGINE...", help="A command that speaks CCP, or level:N."
    ),
    out: str = option("FILE", "Add the games here, and resume.", "--output", "-o", default=...),
    games: int | None = option("N", "Games for each pair; by default 100.", min=1),
    seconds: list[str] | None = option("SECONDS", f"The time for each move.{_EACH}", "--time"),
    nodes: list[str] | None = option("N", f"The nodes for each move.{_EACH}"),
    clock: list[str] | None = option("SECONDS+INCREMENT", f"A clock, such as 10+0.1.{_EACH}"),
    timeout: float = option(
        "SECONDS", "How late a move may be before it forfeits.", default=DEFAULT_TIMEOUT
    ),
    jobs: int = option("N", "Games at a time.", "--jobs", "-j", default=1, min=1, max=256),
    seed: int = option("N", "Seed for openings and levels.", default=0),
    openings: str | None = option("FILE", "Records, or CCERL's lines of JSON."),
    sprt: tuple[float, float] | None = option(
        "ELO0 ELO1", "Stop when an SPRT accepts one Elo difference."
    ),
    gauntlet: bool = flag("--gauntlet", "Play only the first engine against the rest."),
    log: str | None = option("FILE", "Add the protocol lines and standard error here."),
    names: list[str] | None = option("NAME", "One for each engine.", "--name"),
    tags: list[str] | None = option("NAME=VALUE", "A rule, or another tag for each game.", "--tag"),
) -> int:
    """Play engines against each other, and rate them."""
    from starnotation.cli import tables
    from starnotation.matches import run

    if names and not len(names) == len({*names}) == len(engines):
        raise Failure(
            f"--name is given once for each of the {len(engines)} engines, each different"
        )
    if same_file(out, 1):
        raise Failure(f"{out} is also the standard output, so the report would damage its games")
    with ordered_mapping(jobs, done_here=0) as workers:
        try:
            state = run.match(
                dict(zip(names, engines, strict=False)) if names else engines,
                out,
                games=games,
                seconds=_per_engine("--time", seconds, float),
                nodes=_per_engine("--nodes", nodes, int),
                clock=_per_engine("--clock", clock, str),
                timeout=timeout,
                seed=seed,
                openings=openings,
                sprt=sprt,
                gauntlet=gauntlet,
                log=log,
                tags=text_options(None, tags).tags,
                executor=cast("Executor | None", workers.executor),
                in_flight=jobs,
                on_game=partial(_show_progress, out),
            )
        except OSError as error:
            path = error.filename or (out if isinstance(error, WriteError) else openings or out)
            raise Failure(describe_file_error(path, error)) from None
    _print_notes(state)
    if is_json:
        emit(json_line(state.to_json()) + "\n")
    else:
        Reporter(sys.stdout).print(*tables.match_report(state, out))
    return 0


def _per_engine(option: str, given: list[str] | None, convert: Callable[[str], object]) -> Any:
    """One value for all the engines, or a list of them."""
    values = []
    for text in given or ["-"]:
        try:
            values.append(None if text == "-" else convert(text))
        except ValueError:
            kind = "a whole number" if convert is int else "a number"
            raise Failure(f'{option} takes {kind}, not "{shortened(text)}"') from None
    return values if len(values) > 1 else values[0]


def _print_notes(state: "Match") -> None:
    while state.notes:
        print_message(state.notes.pop(0))


def _show_progress(path: str, state: "Match", verdict: Verdict | None) -> None:
    _print_notes(state)
    if not verdict and state.resumed:
        print_message(f"{path} has {state.resumed:,} of the games already")
    if progress.is_on_a_terminal:
        points = state.statistics.points
        leaders = sorted(state.names, key=points, reverse=True)[:3]
        standing = ", ".join(
            f"{isolated(one_line(shortened(name, 14)))} {points(name):g}" for name in leaders
        )
        test = f"  LLR {state.llr:+.2f}" if state.test else ""
        label = f"{state.played:,}/{state.planned:,}  {standing}{test}"
        progress.draw(label, state.played, state.planned, now=True)


def engine(
    level: int = option("N", "From 1, a beginner, to 8.", default=MAX_LEVEL, min=1, max=MAX_LEVEL),
) -> int:
    """Run as a CCP engine on standard input and output."""
    lines = iter(lambda: sys.stdin.buffer.readline(_MAX_LINE_BYTES), b"") if sys.stdin else ()
    EngineServer(partial(print, flush=True), level).serve(
        line.decode(errors="replace") for line in lines
    )
    return 0
