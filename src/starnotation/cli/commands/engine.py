"""`starnote engine`"""

import sys
from typing import Annotated

import typer

from starnotation.cli import output
from starnotation.engine.levels import LEVELS
from starnotation.matches.server import EngineServer

_MAX_LINE_BYTES = 1 << 16


def engine(
    level: Annotated[
        int, typer.Option(min=1, max=len(LEVELS), metavar="N", help="From 1, a beginner, to 8.")
    ] = len(LEVELS),
) -> int:
    """Run as a CCP engine on standard input and output."""
    lines = iter(lambda: sys.stdin.buffer.readline(_MAX_LINE_BYTES), b"") if sys.stdin else ()
    EngineServer(_send, level).serve(line.decode(errors="replace") for line in lines)
    return 0


def _send(line: str) -> None:
    output.print_text(line + "\n")
    with output.writing():
        sys.stdout.flush()
