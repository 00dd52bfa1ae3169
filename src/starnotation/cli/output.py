"""Standard output, standard error, the progress bar, exit statuses, and `Failure`."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

from starnotation.paths import describe_file_error, error_reason
from starnotation.problems.wording import one_line, printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

FOUND_PROBLEMS, CANNOT_RUN, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141
_OUTPUT = "the output"
_SECONDS_BEFORE_FIRST_DRAW = 0.5
_SECONDS_BETWEEN_DRAWS = 0.1


class Failure(Exception):
    """Ends the command; a message, unless it is empty, is printed as one line."""

    def __init__(self, message: str, status: int = CANNOT_RUN) -> None:
        super().__init__(message)
        self.status = status


class _ProgressBar:
    """A bar on standard error, if that is a terminal. Hide it before printing anything else."""

    def __init__(self) -> None:
        self.is_on_a_terminal = os.isatty(2)
        self._due = time.monotonic() + _SECONDS_BEFORE_FIRST_DRAW
        self._bar: Progress | None = None

    def draw(self, label: str, done: float, total: float | None, *, now: bool = False) -> None:
        if not self.is_on_a_terminal or (time.monotonic() < self._due and not now):
            return
        if not self._bar:
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

            self._bar = Progress(
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                TaskProgressColumn(),
                console=console(sys.stderr),
                auto_refresh=False,  # no thread, since workers are forked
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bar.add_task(label, total=total)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=label, completed=done, refresh=True)
        self._due = time.monotonic() + _SECONDS_BETWEEN_DRAWS

    def hide(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


progress = _ProgressBar()


def print_message(message: str) -> None:
    """Print one line on standard error, unless it is empty."""
    if message:
        progress.hide()
        with suppress(OSError):
            print(f"starnote: {one_line(message)}", file=sys.stderr, flush=True)


@contextmanager
def writing(target: str = _OUTPUT) -> Iterator[None]:
    """Turn a failed write into a `Failure`."""
    try:
        yield
    except OSError as error:
        raise _write_failure(error, target) from None


@contextmanager
def reading(path: str) -> Iterator[None]:
    """Turn a failed read, or a `WriteError`, into a `Failure`."""
    try:
        yield
    except OSError as error:
        raise Failure(describe_file_error(path, error)) from None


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
    data = data.encode(errors="backslashreplace") if isinstance(data, str) else data
    if sys.stdout.isatty():
        progress.hide()
        print_text(printable(data.decode(errors="replace").replace("\r\n", "\n")))
    else:
        with writing():
            sys.stdout.buffer.write(data)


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


def discard(stream: TextIO) -> None:
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
