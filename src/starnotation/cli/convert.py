"""`starnote convert`"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Annotated

import typer

from starnotation import files, to_text
from starnotation.checking.check import check
from starnotation.checking.findings import Findings
from starnotation.cli import options
from starnotation.cli.inputs import Inputs
from starnotation.cli.output import Failure, emit, writing
from starnotation.cli.report import Reporter
from starnotation.formats.json_out import json_line, laid_out, to_json


class Target(str, Enum):
    json = "json"
    jsonl = "jsonl"
    text = "text"


def convert(
    paths: options.Files,
    to: Annotated[Target, typer.Option(help="The format to write.")] = Target.json,
    out: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, whole.")
    ] = None,
    positions: Annotated[
        bool, typer.Option("--positions", help="Add the board after each move.")
    ] = False,
    encoding: options.Encoding = None,
    tags: options.Tags = None,
) -> int:
    """Write the valid games in another format."""
    inputs = Inputs(paths, options.read_options(encoding, tags))
    reporter = Reporter(sys.stderr)
    written = left_out = 0
    with _destination(out, paths) as write:
        for verdict in map(check, inputs.games()):
            reporter.errors(Findings.of(verdict))
            if not verdict.valid:
                left_out += 1
                continue
            if to is Target.text:
                write(("\n" if written else "") + to_text(verdict))
            elif to is Target.jsonl:
                write(json_line(to_json(verdict, positions=positions)) + "\n")
            else:
                write(
                    (",\n" if written else "[\n") + laid_out(to_json(verdict, positions=positions))
                )
            written += 1
        if out and (inputs.unread or not written):
            raise Failure(f"{out} was not written", inputs.status(True))
        if to is Target.json:
            write("\n]\n" if written else "[]\n")
    return inputs.status(left_out > 0)


@contextmanager
def _destination(out: str | None, paths: list[str]) -> Iterator[Callable[[str], object]]:
    if out in (None, "-"):
        yield emit
        return
    if any(files.same_file(path, out) for path in paths):
        raise Failure(f"{out} is also an input, and would be destroyed; name another file")
    with writing(out), files.replace_file(out) as stream:
        yield lambda text: stream.write(text.encode())
