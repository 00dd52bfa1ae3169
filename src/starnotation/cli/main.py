"""The `starnote` application: its commands, and the one way out of them."""

import os
import signal
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated

import typer

from starnotation import __version__
from starnotation.cli import output
from starnotation.cli.convert import convert
from starnotation.cli.validate import validate

app = typer.Typer(
    name="starnote",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _guarded(command: Callable[..., int]) -> Callable[..., None]:
    @wraps(command)
    def run(**arguments: object) -> None:
        try:
            status = command(**arguments)
            with output.writing():
                sys.stdout.flush()
        except output.Failure as failure:
            output.complain(str(failure))
            status = failure.status
        except KeyboardInterrupt:
            output.complain("interrupted")
            status = output.INTERRUPTED
        output.abandon_output()
        raise typer.Exit(status)

    return run


def _print_version() -> int:
    output.show(f"starnote {__version__}\n")
    return 0


@app.callback()
def _starnote(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            is_eager=True,
            callback=lambda asked: asked and _guarded(_print_version)(),
            help="Print the version.",
        ),
    ] = False,
) -> None:
    """Check, convert and study star-halma (Chinese checkers) records."""


for _command in (validate, convert):
    app.command()(_guarded(_command))


def main() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    # Unwind as for Ctrl-C, so that no scratch file is left behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with output.writing():
            app()
    except output.Failure as failure:
        output.complain(str(failure))
        output.abandon_output()
        sys.exit(failure.status)
