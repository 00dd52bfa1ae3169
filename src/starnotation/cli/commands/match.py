"""`starnote match`"""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import Annotated, TypeVar, cast

import typer

from starnotation.archive.batch import WorkerFailed, Workers
from starnotation.checking.verdict import Verdict
from starnotation.cli import options, tables
from starnotation.cli.output import Failure, emit, print_message
from starnotation.cli.progress import ProgressBar
from starnotation.cli.report import Line, Reporter
from starnotation.formats.json.writer import json_line
from starnotation.matches import run
from starnotation.matches.match_file import LogError
from starnotation.matches.protocol import DEFAULT_TIMEOUT
from starnotation.matches.run import Match
from starnotation.paths import WriteError, describe_file_error
from starnotation.problems.wording import counted, isolated, one_line, shortened
from starnotation.ratings.sprt import ERROR_RATE, LLR_BOUND, Sprt

Value = TypeVar("Value")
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
    printed: set[str] = set()
    with closing(Workers(jobs)) as workers, ProgressBar() as bar:
        try:
            state = run.match(
                dict(zip(names, engines, strict=False)) if names else engines,
                out,
                games=games,
                seconds=_per_engine("--time", seconds, float, len(engines)),
                nodes=_per_engine("--nodes", nodes, int, len(engines)),
                clock=_per_engine("--clock", clock, str, len(engines)),
                timeout=timeout,
                seed=seed,
                openings=openings,
                sprt=sprt,
                gauntlet=gauntlet,
                log=log,
                tags=options.read_options(tags=tags).tags,
                executor=cast(Executor, workers) if jobs > 1 else None,
                in_flight=jobs,
                on_game=partial(_show_progress, bar, out, printed),
            )
        except LogError as error:
            raise Failure(describe_file_error(str(log), error)) from None
        except OSError as error:
            path = out if isinstance(error, WriteError) else error.filename or openings or out
            raise Failure(describe_file_error(path, error)) from None
        except WorkerFailed as error:
            raise Failure(f"a worker process failed; run it again to resume: {error}") from None
    _print_new_notes(state, printed)
    if report_format is options.ReportFormat.json:
        emit(json_line(state.to_json()) + "\n")
    else:
        Reporter(sys.stdout).print(*_report(state, out))
    return 0


def _per_engine(
    option: str, given: list[str] | None, convert: Callable[[str], Value], engines: int
) -> list[Value | None] | None:
    if not given:
        return None
    if len(given) not in (1, engines):
        raise Failure(
            f"{option} is given {len(given)} times; give it once, or once for each of the "
            f"{engines} engines"
        )
    values: list[Value | None] = []
    for text in given:
        try:
            values.append(None if text == "-" else convert(text))
        except ValueError:
            kind = "a whole number" if convert is int else "a number"
            raise Failure(f'{option} takes {kind}, not "{shortened(text)}"') from None
    return values * (engines // len(values))


def _print_new_notes(state: Match, printed: set[str]) -> None:
    for note in state.notes:
        if note not in printed:
            printed.add(note)
            print_message(note)


def _show_progress(
    bar: ProgressBar, path: str, printed: set[str], state: Match, verdict: Verdict | None
) -> None:
    _print_new_notes(state, printed)
    if verdict is None and state.resumed:
        print_message(f"{path} has {state.resumed:,} of the games already")
    elif verdict and verdict.ending in ("forfeit", "time"):
        print_message(f"{path}, game {state.statistics.games}: {verdict.game.closing_comments[0]}")
    if bar.is_on_a_terminal:
        points = sorted(
            ((state.statistics.points(name), name) for name in state.names), reverse=True
        )
        standing = ", ".join(
            f"{isolated(shortened(one_line(name), 14))} {score:g}" for score, name in points[:3]
        )
        test = "" if state.llr is None else f"  LLR {state.llr:+.2f}"
        bar.draw(
            f"{state.played:,}/{state.planned:,}  {standing}{test}", state.played, state.planned
        )


def _report(state: Match, path: str) -> Iterator[Line]:
    figures = state.to_json()
    forfeits, on_time = figures["endings"].get("forfeit"), figures["endings"].get("time")
    yield [
        (f"{counted(figures['games'], 'game')} in {one_line(path)}", "bold"),
        (f", {forfeits:,} by forfeit" if forfeits else "", ""),
        (f", {on_time:,} on time" if on_time else "", ""),
    ]
    yield from tables.warnings(figures)
    yield from ([(fault, "yellow")] for fault in _faults(state))
    yield from tables.players(figures)
    if len(figures["crosstable"]) > 2:
        yield from tables.crosstable(figures["crosstable"])
    yield from tables.lead(figures)
    if state.test or state.only_repeats:
        yield []
    if state.only_repeats:
        stopped = f"Undecided: stopped after {state.played:,} of {counted(state.planned, 'game')}"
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
    yield [(f"SPRT {verdict}", "bold")]
    bounds = f"±{LLR_BOUND:.2f} at {ERROR_RATE:.0%} error each way"
    yield [(f"LLR {test.llr:+.2f} after {counted(sum(test.pairs), 'pair')}, against {bounds}", "")]
