"""`starnote convert`"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import Annotated, BinaryIO, cast

import typer

from starnotation.checking.check import check
from starnotation.checking.verdict import Findings
from starnotation.cli import options
from starnotation.cli.destination import destination
from starnotation.cli.inputs import Inputs
from starnotation.cli.output import Failure, print_message, writing
from starnotation.cli.report import Reporter, title
from starnotation.cli.select_game import no_such_game, reading
from starnotation.editing.stripping import ANNOTATIONS
from starnotation.files.read import split_file
from starnotation.formats.export import ExportOptions, Part
from starnotation.formats.other_endings import OtherEndings
from starnotation.formats.reading import ReadOptions, single_games, to_game
from starnotation.formats.registry import FORMATS, format_of_extension, writable
from starnotation.paths import Selection, extension_of
from starnotation.problems.wording import counted, listed
from starnotation.record.game import Source
from starnotation.rules.board import COLOURS

# The content of a game that is written later, as a part of a merged tree.
_MERGED = object()
_MAX_GAMES_NAMED = 6


@options.with_read_options
def convert(
    paths: options.Files,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help=f"{listed(writable())}. By default, the extension after -o, else json.",
            autocompletion=writable,
        ),
    ] = None,
    out: options.Output = None,
    positions: Annotated[
        bool, typer.Option("--positions", help="Add the board after each move.")
    ] = False,
    partial: Annotated[
        bool, typer.Option("--partial", help="Write the legal part of an invalid game too.")
    ] = False,
    merge: Annotated[
        bool, typer.Option("--merge", help="Join the games into one tree of variations.")
    ] = False,
    strip: Annotated[
        list[str] | None,
        typer.Option(metavar="KINDS", help=f"Remove {listed(ANNOTATIONS)}; separate with commas."),
    ] = None,
    game: options.GameNumber = None,
    move: options.MoveNumber = None,
    seat: options.Seat = None,
    jobs: options.Jobs = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    *,
    read: ReadOptions,
) -> int:
    """Write the valid games in another format."""
    out = None if out == "-" else out
    kinds = [kind.strip() for given in strip or () for kind in given.split(",")]
    stripped = tuple(filter(None, (options.one_of("--strip", kind, ANNOTATIONS) for kind in kinds)))
    export = replace(
        _export_options(to, out, positions, move, seat), partial=partial, strip=stripped
    )
    inputs = Inputs(paths, read, Selection(include or (), exclude or ()))
    writer_class = export.writer
    if merge and game is not None:
        raise Failure("--merge and --game rule each other out")
    if merge:
        parts = _merged(inputs, export)
    elif writer_class.holds_one_game or game is not None:
        parts = _one_game(inputs, export, game)
    else:
        parts = inputs.checked(export, jobs)

    reporter, is_incomplete = Reporter(sys.stderr), False
    other_endings, remarks = OtherEndings(), _Remarks()
    with (
        destination(out, paths) as target,
        writing(out) if out else writing(),
        closing(parts),
        closing(remarks),
        closing(
            writer_class(target.stream if writer_class.is_binary else cast(BinaryIO, target))
        ) as writer,
    ):
        for findings, part in parts:
            reporter.errors(findings)
            if part and part.content is None:
                remarks.add(findings.source, f"left out: {part.remarks[0]}")
            elif part and part.content is not _MERGED:
                source = findings.source
                for remark in part.remarks:
                    remarks.add(source, remark)
                other_endings.add(source.file, source.number or 1, part.other_endings)
                writer.add(part.content)
            is_incomplete = is_incomplete or not findings.valid
            if not part or part.content is None:
                is_incomplete = True
                writer.left_out += bool(findings.source.number)
        writer.finish()
        status = target.settle(inputs.status(is_incomplete), has_result=writer.games > 0)
    for warning in (*other_endings.warnings(), *writer.warnings()):
        print_message(warning)
    return status


class _Remarks:
    """Prints each kind of remark once, when it is closed, with the games that it is about."""

    def __init__(self) -> None:
        self._games: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = defaultdict(list)
        self._first: dict[str, str] = {}

    def add(self, source: Source, remark: str) -> None:
        kind = re.sub(r"\d[\d,]*( \w+)?", "", remark)  # without its counts
        self._games[kind] += 1
        self._first.setdefault(kind, remark)
        if self._games[kind] <= _MAX_GAMES_NAMED:
            self._examples[kind].append(title(source))

    def close(self) -> None:
        for kind, games in self._games.items():
            first, *others = self._examples[kind]
            message = f"{first}: {self._first[kind]}"
            if others:
                message += f". Likewise {counted(games - 1, 'more game')}: {'; '.join(others)}"
            print_message(message + ("; ..." if games > _MAX_GAMES_NAMED else ""))


def _export_options(
    to: str | None, out: str | None, positions: bool, move: str | None, seat: str | None
) -> ExportOptions:
    name = options.one_of("--to", to, writable()) or format_of_extension(out or "") or "json"
    for option, is_given in (("positions", positions), ("move", move is not None), ("seat", seat)):
        supporting = [row.name for row in FORMATS.values() if option in row.options]
        if is_given and name not in supporting:
            raise Failure(f"--{option} goes with --to {listed(supporting)}")
    export = ExportOptions(name, positions, move, options.one_of("--seat", seat, COLOURS) or "Blue")
    if export.writer.is_binary and not out and sys.stdout.isatty():
        raise Failure(f"{name} is not text; name a file with -o")
    if out and not to and not format_of_extension(out) and (extension := extension_of(out)):
        raise Failure(f"no format ends in {extension}; give --to {listed(writable())}")
    return export


def _one_game(
    inputs: Inputs, export: ExportOptions, number: int | None
) -> Generator[tuple[Findings, Part | None], None, None]:
    if len(inputs.names) > 1:
        raise Failure(f"{'--game' if number else export.format} takes one file at a time")
    for path in inputs.names:
        chosen, count = None, 0
        with reading(path):
            for count, unit in enumerate(single_games(split_file(path, inputs.options)), 1):
                if chosen:
                    raise Failure(f"{export.format} holds one game; choose it with --game N")
                chosen = unit if number in (None, count) or not unit.source.number else None
                if count == number:
                    break
        if not chosen:
            raise no_such_game(path, number or 1, count)
        verdict = check(to_game(chosen, inputs.options))
        yield Findings.of(verdict), export(verdict)


def _merged(
    inputs: Inputs, export: ExportOptions
) -> Generator[tuple[Findings, Part | None], None, None]:
    """Yield each game's findings with nothing to write, and then the merged trees."""
    from starnotation.editing.merge import Merger

    merger = Merger()
    for findings, verdict in inputs.checked(export.prepared, jobs=1):
        if verdict.valid:
            merger.add(verdict)
        yield findings, Part(_MERGED) if verdict.valid else None
    trees = [*map(check, merger.games())]
    if len(trees) > 1 and export.writer.holds_one_game:
        raise Failure(
            f"{export.format} holds one game, and these have {len(trees)} different starts"
        )
    for verdict in trees:
        yield Findings.of(verdict), replace(export, strip=())(verdict)
