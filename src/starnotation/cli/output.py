"""Standard output and error, and the failures that end a command with one line."""

import errno
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from typing import TYPE_CHECKING, BinaryIO, TextIO, cast

from starnotation.files.errors import error_reason
from starnotation.problems.printable import one_line, printable

if TYPE_CHECKING:
    from rich.console import Console

FOUND_PROBLEMS, CANNOT_RUN, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141
_OUTPUT = "the output"


class Failure(Exception):
    """Ends the command; the message is printed as one line."""

    def __init__(self, message: str, status: int = CANNOT_RUN) -> None:
        super().__init__(message)
        self.status = status


# Called before anything is printed on a terminal, to take a progress bar off it.
before_printing: list[Callable[[], None]] = []


def hide_progress_bars() -> None:
    for clear in before_printing:
        clear()


def print_message(message: str) -> None:
    hide_progress_bars()
    with suppress(OSError):
        print(f"starnote: {one_line(message)}", file=sys.stderr, flush=True)


@contextmanager
def writing(what: str = _OUTPUT) -> Iterator[None]:
    """Turn a failed write into a `Failure`."""
    try:
        yield
    except OSError as error:
        raise _write_failure(error, what) from None


def _write_failure(error: OSError, what: str = _OUTPUT) -> Failure:
    is_windows_pipe = sys.platform == "win32" and what == _OUTPUT and error.errno == errno.EINVAL
    if isinstance(error, BrokenPipeError) or is_windows_pipe:
        return Failure("stopped: the output pipe was closed", PIPE_CLOSED)
    return Failure(f"cannot write {what}: {error_reason(error)}")


def print_text(text: str, stream: TextIO | None = None) -> None:
    """Print text for people: what the terminal's encoding lacks is spelled out."""
    stream = stream or sys.stdout
    if not text.isascii():
        encoding = stream.encoding or "utf-8"
        text = text.encode(encoding, "backslashreplace").decode(encoding)
    try:
        stream.write(text)
    except OSError as error:
        raise _write_failure(error) from None


def emit(data: str | bytes) -> None:
    """Print a record or other data exactly, as UTF-8; only a terminal gets it made printable."""
    if sys.stdout.isatty():
        text = data.decode(errors="replace") if isinstance(data, bytes) else data
        hide_progress_bars()
        print_text(printable(text.replace("\r\n", "\n")))
        return
    with writing():
        sys.stdout.buffer.write(data.encode() if isinstance(data, str) else data)


def emit_all(blocks: Iterable[bytes]) -> None:
    for block in blocks:
        emit(block)


def standard_output() -> BinaryIO:
    """A stream whose `write` is `emit`."""
    return cast(BinaryIO, SimpleNamespace(write=emit))


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() or os.environ.get("FORCE_COLOR", "") not in ("", "0")


def console(stream: TextIO) -> "Console":
    from rich.console import Console

    class Guarded(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError

    # On Windows, Rich would take a pipe for an old console, and give it no escape codes.
    legacy = None if stream.isatty() else False
    return Guarded(file=stream, markup=False, emoji=False, highlight=False, legacy_windows=legacy)


def flush_or_discard() -> None:
    """Flush what can be, so that the interpreter has nothing to complain of as it exits."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
