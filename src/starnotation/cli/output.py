"""Standard output and error, and the failures that end a command with one line."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

from starnotation import files
from starnotation.printable import one_line, printable

if TYPE_CHECKING:
    from rich.console import Console

FOUND_PROBLEMS, CANNOT_RUN, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


class Failure(Exception):
    """Ends the command; the message is printed as one line."""

    def __init__(self, message: str, status: int = CANNOT_RUN) -> None:
        super().__init__(message)
        self.status = status


def complain(message: str) -> None:
    with suppress(OSError):
        print(f"starnote: {one_line(message)}", file=sys.stderr, flush=True)


@contextmanager
def writing(what: str = "the output") -> Iterator[None]:
    """Turn a failed write into a `Failure`."""
    try:
        yield
    except BrokenPipeError:
        raise Failure("stopped: the output pipe was closed", PIPE_CLOSED) from None
    except OSError as error:
        raise Failure(f"cannot write {what}: {files.reason(error)}") from None


def show(text: str, stream: TextIO | None = None) -> None:
    """Print text for people: what the terminal's encoding lacks is spelled out."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    with writing():
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))


def emit(data: str | bytes) -> None:
    """Print a record or other data exactly, as UTF-8; only a terminal gets it made printable."""
    if sys.stdout.isatty():
        text = data.decode(errors="replace") if isinstance(data, bytes) else data
        show(printable(text.replace("\r\n", "\n")))
        return
    with writing():
        sys.stdout.buffer.write(data.encode() if isinstance(data, str) else data)


def console(stream: TextIO) -> "Console":
    from rich.console import Console

    class Guarded(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError

    return Guarded(file=stream, markup=False, emoji=False, highlight=False)


def abandon_output() -> None:
    """Flush what can be, so that the interpreter has nothing to complain of as it exits."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
