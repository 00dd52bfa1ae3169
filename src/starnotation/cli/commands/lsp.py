"""`starnote lsp`"""

import os
import signal
import sys
from typing import Annotated

import typer

from starnotation.cli.output import Failure
from starnotation.formats.registry import require_extra


def lsp(
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Changes nothing; some editors always pass it.")
    ] = False,
) -> int:
    """Run as an editor's language server."""
    require_extra("the language server", ("editor", "pygls"))
    from starnotation.lsp.server import serve

    if not sys.stdin:
        raise Failure("standard input is closed")
    # These signals end the process at once. There is nothing to clean up, and a normal exit would
    # block on the thread that reads standard input.
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"):
        if number := getattr(signal, name, None):
            signal.signal(number, signal.SIG_DFL)
    # The server closes its output when it exits, so it gets a copy.
    with open(os.dup(sys.stdout.fileno()), "wb") as stdout:
        return 0 if serve(sys.stdin.buffer, stdout) else 1
