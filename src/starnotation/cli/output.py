"""Writing to standard output and standard error, exit statuses, and `Failure`."""

import errno
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

from starnotation.paths import error_reason, same_file
from starnotation.problems.wording import one_line, printable

if TYPE_CHECKING:
    from rich.console import Console

FOUND_PROBLEMS, CANNOT_RUN, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141
_OUTPUT = "the output"


class Failure(Exception):
    """Ends the command; a message, unless it is empty, is printed as one line."""

    def __init__(self, message: str, status: int = CANNOT_RUN) -> None:
        super().__init__(message)
        self.status = status


# Called before anything is printed on a terminal, to hide any progress bar.
before_printing: list[Callable[[], None]] = []


def hide_progress_bars() -> None:
    for hide in before_printing:
        hide()


def print_message(message: str) -> None:
    """Print one line on standard error."""
    hide_progress_bars()
    with suppress(OSError):
        print(f"starnote: {one_line(message)}", file=sys.stderr, flush=True)


@contextmanager
def writing(target: str = _OUTPUT) -> Iterator[None]:
    """Turn a failed write into a `Failure`."""
    try:
        yield
    except OSError as error:
        raise _write_failure(error, target) from None


def _write_failure(error: OSError, target: str = _OUTPUT) -> Failure:
    is_windows_pipe = sys.platform == "win32" and target == _OUTPUT and error.errno == errno.EINVAL
    if isinstance(error, BrokenPipeError) or is_windows_pipe:
        return Failure("stopped: the output pipe was closed", PIPE_CLOSED)
    return Failure(f"cannot write {target}: {error_reason(error)}")


def print_text(text: str, stream: TextIO | None = None) -> None:
    """Print text for people. Characters that the stream cannot encode are escaped."""
    stream = stream or sys.stdout
    if not text.isascii():
        encoding = stream.encoding or "utf-8"
        text = text.encode(encoding, "backslashreplace").decode(encoding)
    try:
        stream.write(text)
    except OSError as error:
        raise _write_failure(error) from None


def emit(data: str | bytes) -> None:
    """Print a record or other data exactly, as UTF-8. On a terminal, controls are escaped."""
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


def is_redirected_to(path: str) -> bool:
    """Whether standard output or standard error goes to this regular file."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            if same_file(path, stream.fileno()):  # type: ignore[arg-type]
                return True
    return False


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() or os.environ.get("FORCE_COLOR", "") not in ("", "0")


def console(stream: TextIO) -> "Console":
    from rich.console import Console

    class RaisingConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # Rich would exit with status 1

    # On Windows, Rich would take a pipe for an old console, and give it no escape codes.
    legacy = None if stream.isatty() else False
    return RaisingConsole(
        file=stream, markup=False, emoji=False, highlight=False, legacy_windows=legacy
    )


def flush_or_discard() -> None:
    """Flush both streams, or redirect one that fails, so that Python reports no error at exit."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            discard(stream)


def discard(stream: TextIO) -> None:
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
