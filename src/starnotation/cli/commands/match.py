"""`starnote match`"""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import Annotated, Any, cast

import typer

from starnotation.archive.batch import WorkerFailed, Workers
from starnotation.checking.verdict import Verdict
from starnotation.cli import options, tables
from starnotation.cli.output import Failure, emit, print_message
from starnotation.cli.progress import ProgressBar
from starnotation.cli.report import Line, Reporter
from starnotation.formats.json.writer import json_line
from starnotation.matches import run
from starnotation.matches.protocol import DEFAULT_TIMEOUT
from starnotation.matches.run import Match
from starnotation.paths import WriteError, describe_file_error
from starnotation.problems.wording import counted, isolated, one_line, shortened
from starnotation.ratings.sprt import ERROR_RATE, LLR_BOUND, Sprt
from starnotation_viewer import ratings

_EACH = " Give it once, or once for each engine, with - for none."


def match(
    engines: Annotated[
        list[str],
        typer.Argument(metavar="ENGINE...", help="A command that speaks CCP, or level:N."),
    ],
    out: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="Add the games here, and resume.")
    ],
    games: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Games for each pair; by default 100.")
    ] = None,
    seconds: Annotated[
        list[str] | None,
        typer.Option("--time", metavar="SECONDS", help=f"The time for each move.{_EACH}"),
    ] = None,
    nodes: Annotated[
        list[str] | None, typer.Option(metavar="N", help=f"The nodes for each move.{_EACH}")
    ] = None,
    clock: Annotated[
        list[str] | None,
        typer.Option(metavar="SECONDS+INCREMENT", help=f"A clock, such as 10+0.1.{_EACH}"),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How late a move may be before it forfeits.")
    ] = DEFAULT_TIMEOUT,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, max=256, metavar="N", help="Games at a time.")
    ] = 1,
    seed: Annotated[int, typer.Option(metavar="N", help="Seed for openings and levels.")] = 0,
    openings: Annotated[
        str | None, typer.Option(metavar="FILE", help="Records, or CCERL's lines of JSON.")
    ] = None,
    sprt: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="ELO0 ELO1", help="Stop when an SPRT accepts one Elo difference."),
    ] = None,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="Play only the first engine against the rest.")
    ] = False,
    log: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Add the protocol lines and standard error here."),
    ] = None,
    names: Annotated[
        list[str] | None, typer.Option("--name", metavar="NAME", help="One for each engine.")
    ] = None,
    tags: Annotated[
        list[str] | None,
        typer.Option("--tag", metavar="NAME=VALUE", help="A rule, or another tag for each game."),
    ] = None,
    report_format: options.Format = options.ReportFormat.text,
) -> int:
    """Play engines against each other, and rate them."""
    if names and not len(names) == len({*names}) == len(engines):
        raise Failure(
            f"--name is given once for each of the {len(engines)} engines, each different"
        )
    with closing(Workers(jobs)) as workers, ProgressBar() as bar:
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
                tags=options.read_options(tags=tags).tags,
                executor=cast(Executor, workers) if jobs > 1 else None,
                in_flight=jobs,
                on_game=partial(_show_progress, bar, out),
            )
        except OSError as error:
            path = error.filename or (out if isinstance(error, WriteError) else openings or out)
            raise Failure(describe_file_error(path, error)) from None
        except WorkerFailed as error:
            raise Failure(f"a worker process failed; run it again to resume: {error}") from None
    _print_notes(state)
    if report_format is options.ReportFormat.json:
        emit(json_line(state.to_json()) + "\n")
    else:
        Reporter(sys.stdout).print(*_report(state, out))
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


def _print_notes(state: Match) -> None:
    while state.notes:
        print_message(state.notes.pop(0))


def _show_progress(bar: ProgressBar, path: str, state: Match, verdict: Verdict | None) -> None:
    _print_notes(state)
    if not verdict and state.resumed:
        print_message(f"{path} has {state.resumed:,} of the games already")
    if bar.is_on_a_terminal:
        points = state.statistics.points
        leaders = sorted(state.names, key=points, reverse=True)[:3]
        standing = ", ".join(f"{_shown(shortened(name, 14))} {points(name):g}" for name in leaders)
        test = f"  LLR {state.llr:+.2f}" if state.test else ""
        label = f"{state.played:,}/{state.planned:,}  {standing}{test}"
        bar.draw(label, state.played, state.planned)


def _report(state: Match, path: str) -> Iterator[Line]:
    figures = ratings.ranked(state.to_json())
    if len(figures["crosstable"]) < 3:
        figures["crosstable"] = {}
    yield [(f"{counted(figures['games'], 'game')} in {one_line(path)}", "bold")]
    yield from tables.styled("yellow", [*ratings.warnings(figures), *_faults(state)])
    yield from tables.players(figures)
    if state.only_repeats:
        stopped = f"Undecided: stopped after {state.played:,} of {counted(state.planned, 'game')}"
        yield []
        yield [(stopped, "bold"), (", since the openings ran out and the games only repeat.", "")]
        yield [("Play again into a new file, with more openings or with random ones.", "")]
    if state.test:
        yield from _sprt(state, state.test)


def _shown(name: str) -> str:
    return isolated(one_line(name))


def _faults(state: Match) -> Iterator[str]:
    for name, games in state.forfeits.items():
        yield f"{_shown(name)} forfeited {counted(games, 'game')}."
    for name, games in state.time_losses.items():
        yield f"{_shown(name)} lost {counted(games, 'game')} on time."
    for name, (moves, slowest) in state.overruns.items():
        overran = f"{_shown(name)} overran --time on {counted(moves, 'move')}"
        yield f"{overran}; the slowest took {slowest:g} s."


def _sprt(state: Match, test: Sprt) -> Iterator[Line]:
    one, other = map(_shown, state.names)
    lead = f"{one} leads {other} by"
    verdict = {
        "H1": f"H1 accepted: {lead} {test.elo1:g} Elo rather than {test.elo0:g}",
        "H0": f"H0 accepted: {lead} {test.elo0:g} Elo at most, rather than {test.elo1:g}",
        None: "undecided" if state.only_repeats else "undecided; raise --games to go on",
    }[test.accepted]
    yield []
    yield [(f"SPRT {verdict}", "bold")]
    bounds = f"±{LLR_BOUND:.2f} at {ERROR_RATE:.0%} error each way"
    yield [
        (f"LLR {test.llr:+.2f} after {counted(test.pairs.total(), 'pair')}, against {bounds}", "")
    ]
