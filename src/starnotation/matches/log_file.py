"""The file that `--log` names. It is appended to, and never overwritten."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from starnotation.engines.transcript import WriteLine
from starnotation.files.errors import WriteError, error_reason
from starnotation.files.overwriting import refuse_to_overwrite
from starnotation.files.paths import STANDARD_INPUT, StrPath, same_file
from starnotation.problems.problem import UsageError

_HEADING = "# starnote match log"


class LogError(WriteError):
    """The log cannot be written."""


@contextmanager
def open_log(path: StrPath, match_file: StrPath, inputs: Iterable[StrPath]) -> Iterator[WriteLine]:
    """Yield a function that appends lines to the log.

    Raises `UsageError` unless the file is new, empty or an earlier log. Raises `LogError` if it
    cannot be opened or written.
    """
    if (path := os.fspath(path)) == STANDARD_INPUT:
        raise UsageError("the log needs the name of a file, not -")
    with _as_log_error():
        _require_safe_to_append(path, match_file, inputs)
        stream = open(path, "ab")  # noqa: SIM115

    def write(lines: str) -> None:
        with _as_log_error():
            stream.write(f"{lines}\n".encode())
            stream.flush()

    try:
        write(f"{_HEADING}, {datetime.now():%Y-%m-%d %H:%M:%S}")
        yield write
    finally:
        with suppress(OSError):  # a failed write has been reported already
            stream.close()


def _require_safe_to_append(path: str, match_file: StrPath, inputs: Iterable[StrPath]) -> None:
    # Create the file first: a comparison that sees through links and letter case needs it to exist.
    if is_new := not os.path.exists(path):
        open(path, "ab").close()
    try:
        if same_file(path, match_file):
            raise UsageError(f"{path} is the file for the games; name another for the log")
        refuse_to_overwrite(path, inputs)
    except UsageError:
        if is_new:
            os.unlink(os.path.realpath(path))
        raise
    if os.path.isfile(path):
        with open(path, "rb") as stream:
            if stream.read(len(_HEADING)) not in (b"", _HEADING.encode()):
                raise UsageError(f"{path} is not a match's log, and is left as it is")


@contextmanager
def _as_log_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LogError(error_reason(error)) from error
