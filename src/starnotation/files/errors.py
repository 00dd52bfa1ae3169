"""The errors of reading and writing files, and their messages."""

from collections.abc import Iterator
from contextlib import contextmanager


class WriteError(OSError):
    """A failed write. It lets a caller that both reads and writes tell the two failures apart."""


class ChangedMeanwhile(WriteError):
    def __init__(self) -> None:
        super().__init__("it was changed meanwhile by someone else, and is left as it is")


class HardLinkWarning(UserWarning):
    """A file with several hard links is being replaced under only one of its names."""


@contextmanager
def as_write_error() -> Iterator[None]:
    try:
        yield
    except WriteError:
        raise
    except OSError as error:
        raise WriteError(error_reason(error)) from error


def describe_file_error(path: str, error: OSError) -> str:
    action = "write" if isinstance(error, WriteError) else "read"
    return f"cannot {action} {path}: {error_reason(error)}"


def error_reason(error: OSError) -> str:
    """Why a file could not be read or written, in lower case and without the file's name."""
    if isinstance(error, IsADirectoryError):
        return "it is a folder, not a file"
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]
