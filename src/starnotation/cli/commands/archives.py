"""`convert`, `find`, `explore` and `stats`. Each imports what only it needs."""

import os
import re
import sys
from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import BinaryIO, cast

from starnotation.checking.check import check
from starnotation.checking.tags import read_rules
from starnotation.checking.verdict import Findings
from starnotation.cli.destination import destination
from starnotation.cli.inputs import Files, Inputs, selected_games
from starnotation.cli.options import (
    GAME,
    JOBS,
    MOVE,
    OUTPUT,
    SEAT,
    IsJson,
    flag,
    named_values,
    one_of,
    option,
)
from starnotation.cli.output import Failure, emit, print_message
from starnotation.cli.report import Reporter, plain, title
from starnotation.editing.stripping import ANNOTATIONS
from starnotation.formats.export import ExportOptions, Part, Writer
from starnotation.formats.json.writer import json_line
from starnotation.formats.other_endings import OtherEndings
from starnotation.formats.registry import FORMATS, format_of_extension, writable
from starnotation.paths import extension_of
from starnotation.problems.wording import listed, one_line
from starnotation.record.game import Source, Tag
from starnotation.rules.board import COLOURS
from starnotation.rules.ruleset import DEFAULT_RULES

_Parts = Generator[tuple[Findings, Part | None], None, None]
_MAX_GAMES_NAMED = 4
_MIRROR = flag("--mirror", "Count left-right mirror images as equal.")


def convert(
    inputs: Files,
    to: str | None = option(
        "FORMAT",
        f"{listed(writable())}. By default, the extension after -o, else json.",
        autocompletion=writable,
    ),
    out: str | None = OUTPUT,
    positions: bool = flag("--positions", "Add the board after each move."),
    partial: bool = flag("--partial", "Write the legal part of an invalid game too."),
    merge: bool = flag("--merge", "Join the games into one tree of variations."),
    strip: list[str] | None = option(
        "KINDS", f"Remove {listed(ANNOTATIONS)}; separate with commas."
    ),
    game: int | None = GAME,
    move: str | None = MOVE,
    seat: str | None = SEAT,
    jobs: int | None = JOBS,
) -> int:
    """Write the valid games in another format."""
    kinds = [kind.strip() for given in strip or () for kind in given.split(",")]
    export = ExportOptions(
        _format_name(to, out or "", positions=positions, move=move, seat=seat),
        positions=positions,
        move=move,
        seat=one_of("--seat", seat, COLOURS),
        partial=partial,
        strip=tuple(filter(None, (one_of("--strip", kind, ANNOTATIONS) for kind in kinds))),
    )
    if merge and game is not None:
        raise Failure("--merge and --game rule each other out")
    if merge:
        parts = _merged(inputs, export)
    elif export.writer.holds_one_game or game is not None:
        parts = _one_game(inputs, export, game)
    else:
        parts = inputs.checked(export, jobs)
    with destination(out, inputs.names, None) as target, closing(parts):
        if export.writer.is_binary and not target.path and sys.stdout.isatty():
            raise Failure(f"{export.format} is not text; name a file with -o")
        stream = target.stream if export.writer.is_binary else cast(BinaryIO, target)
        with closing(export.writer(stream)) as writer:
            warnings = _write(parts, writer, inputs.reporter)
            target.settle(inputs.reporter, has_result=writer.games > 0)
    for warning in warnings:
        print_message(warning)
    return inputs.status


def _format_name(to: str | None, out: str, **given: object) -> str:
    """The format to write, which must have a use for each option that is `given`."""
    name = one_of("--to", to, writable()) or format_of_extension(out)
    if not name and extension_of(out):
        raise Failure(f"no format ends in {extension_of(out)}; give --to {listed(writable())}")
    name = name or "json"
    for key, value in given.items():
        supporting = [row.name for row in FORMATS.values() if key in row.options]
        if value and name not in supporting:
            raise Failure(f"--{key} goes with --to {listed(supporting)}")
    return name


def _write(parts: _Parts, writer: Writer, reporter: Reporter) -> list[str]:
    """Write the parts, and return the warnings about the whole file."""
    other_endings = OtherEndings()
    with closing(_Remarks()) as remarks:
        for findings, part in parts:
            source = findings.source
            reporter.errors(findings)
            if part and part.content is not None:
                for remark in part.remarks:
                    remarks.add(source, remark)
                other_endings.add(source.file, source.number or 1, part.other_endings)
                writer.add(part.content)
                continue
            reporter.fail()
            if source.number:
                writer.left_out += 1
            if part:
                remarks.add(source, f"left out: {part.remarks[0]}")
    writer.finish()
    return [*other_endings.warnings(), *writer.warnings()]


class _Remarks:
    """Prints each kind of remark once, when it is closed, with the games that it is about."""

    def __init__(self) -> None:
        self._games: Counter[str] = Counter()
        self._messages: dict[str, str] = {}

    def add(self, source: Source, remark: str) -> None:
        kind = re.sub(r"\d[\d,]*( \w+)?", "", remark)  # without its counts
        self._games[kind] += 1
        if kind not in self._messages:
            self._messages[kind] = f"{title(source)}: {remark}"
        elif self._games[kind] <= _MAX_GAMES_NAMED:
            self._messages[kind] += f"; likewise {title(source)}"

    def close(self) -> None:
        for kind, games in self._games.items():
            total = f"; {games:,} games in all" if games > _MAX_GAMES_NAMED else ""
            print_message(self._messages[kind] + total)


def _one_game(inputs: Inputs, export: ExportOptions, number: int | None) -> _Parts:
    if len(inputs.names) > 1:
        raise Failure(f"{'--game' if number else export.format} takes one file at a time")
    for path in inputs.names:
        verdict, *others = islice(selected_games(path, inputs.options, number), 2)
        if others:
            raise Failure(f"{export.format} holds one game; choose it with --game N")
        yield Findings.of(verdict), export(verdict)


def _merged(inputs: Inputs, export: ExportOptions) -> _Parts:
    """Yield the invalid games, and then the trees that the others are merged into."""
    from starnotation.editing.merge import Merger

    merger = Merger()
    for findings, verdict in inputs.checked(export.prepared, jobs=1):
        if verdict.valid:
            inputs.reporter.errors(findings)
            merger.add(verdict)
        else:
            yield findings, None
    trees = [*map(check, merger.games())]
    if len(trees) > 1 and export.writer.holds_one_game:
        raise Failure(
            f"{export.format} holds one game, and these have {len(trees)} different starts"
        )
    for verdict in trees:
        yield Findings.of(verdict), replace(export, strip=())(verdict)


def find(
    inputs: Files,
    tag_is: list[str] | None = option("NAME=VALUE", "It has this tag."),
    player: list[str] | None = option("NAME", "This player has a seat."),
    won_by: str | None = option("NAME", "This player won."),
    lost_by: str | None = option("NAME", "This player lost."),
    winner: str | None = option("COLOUR", "This seat won."),
    ending: str | None = option("ENDING", "It has this Termination value."),
    min_moves: int = option("N", "N moves or more.", default=0, min=0),
    max_moves: int | None = option("N", "N moves or fewer.", min=0),
    opening: str = option("MOVES", "It starts with these moves, by any routes.", default=""),
    position: str | None = option("SETUP", "It reaches this position, at any move."),
    pattern: str | None = option("SETUP", "It reaches this part of a position."),
    valid: bool = flag("--valid", "It has no error."),
    invalid: bool = flag("--invalid", "It has an error."),
    unique: bool = flag("--unique", "No earlier match has its rules, start and moves."),
    mirror: bool = _MIRROR,
    as_list: bool = flag("--list", "Print a line for each match."),
    count: bool = flag("--count", "Print only how many match."),
    out: str | None = OUTPUT,
    jobs: int | None = JOBS,
) -> int:
    """Print the games that meet every condition, as a record file."""
    from starnotation.archive.find import Query, is_new, record_text, summary_line

    if valid and invalid:
        raise Failure("--valid and --invalid rule each other out")
    if count and as_list:
        raise Failure("--count and --list rule each other out")
    describe = summary_line if as_list else record_text
    query = Query(
        tags=[*named_values("--tag-is", tag_is)],
        player=player or (),
        won_by=won_by,
        lost_by=lost_by,
        winner=winner,
        ending=ending,
        min_moves=min_moves,
        max_moves=max_moves,
        opening=opening,
        position=position,
        pattern=pattern,
        valid=valid if valid or invalid else None,
        mirror=mirror,
        unique=unique,
        describe=None if count else describe,
    )
    hits = 0
    seen: set[bytes] = set()
    same_games = None if count or as_list else inputs.options
    with destination(out, inputs.names, "text", same_games) as target:
        for findings, hit in inputs.searched(query, jobs):
            if hit and is_new(hit, seen):
                hits += 1
                if as_list:
                    target.write(f"{title(findings.source)}: {one_line(hit.text)}\n")
                elif not count:
                    target.add_game(hit.text)
        if count:
            target.write(f"{hits}\n")
        return target.settle(inputs.reporter, has_result=hits > 0)


def explore(
    inputs: Files,
    is_json: IsJson,
    opening: str = option("MOVES", "The position after these moves; else the start.", default=""),
    position: str | None = option("SETUP", "This position, as in a Setup tag."),
    mirror: bool = _MIRROR,
    jobs: int | None = JOBS,
) -> int:
    """List the moves played from a position, with their scores."""
    from starnotation.archive.explore import Exploration, PositionSearch
    from starnotation.cli import tables

    rules, _ = read_rules([Tag(*pair) for pair in inputs.options.tags.items()])
    exploration = Exploration(rules or DEFAULT_RULES)
    search = PositionSearch.of(opening, position, mirror)
    search.fill(exploration, (visit for _, visit in inputs.searched(search, jobs)))
    if is_json:
        emit(json_line(exploration.to_json()) + "\n")
    else:
        Reporter(sys.stdout).print(*tables.exploration(exploration.to_json()))
    return inputs.status


def stats(
    inputs: Files,
    is_json: IsJson,
    crosstable: bool = flag("--crosstable", "Show the results of each pair."),
    by: str | None = option(
        "points|rating", "The players' order; by default points, until most have ten rated games."
    ),
    out: str | None = option("FILE", "Write to this file; .html gives a page.", "--output", "-o"),
    jobs: int | None = JOBS,
) -> int:
    """Rate the players, and sum up results and openings."""
    from starnotation.archive.statistics import Statistics, game_summary
    from starnotation.cli import tables
    from starnotation_viewer import ratings

    by = one_of("--by", by, ["points", "rating"])
    format_name = "json" if is_json else format_of_extension(out or "")
    if format_name not in ("html", "json"):
        format_name = "text"
    statistics = Statistics()
    # The matrices of the rating fit are too small to repay starting a thread for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with destination(out, inputs.names, format_name) as target:
        for findings, summary in inputs.searched(game_summary, jobs):
            statistics.add(findings, summary)
        figures = statistics.to_json(crosstable=crosstable or format_name == "html")
        ranked = ratings.ranked(figures, by)
        if format_name == "json":
            target.write(json_line(figures) + "\n")
        elif format_name == "html":
            target.write(ratings.ratings_page(ranked))
        elif target.path:
            target.write(plain(tables.statistics(ranked)))
        else:
            Reporter(sys.stdout).print(*tables.statistics(ranked))
        return target.settle(inputs.reporter, has_result=statistics.games > 0)
