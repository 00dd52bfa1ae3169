"""The errors of reading and writing files, and their messages."""

from collections.abc import Iterator
from contextlib import contextmanager


class WriteError(OSError):
    """Tells a failed write from a failed read, where one call does both."""


class ChangedMeanwhile(WriteError):
    def __init__(self) -> None:
        super().__init__("it was changed meanwhile by someone else, and is left as it is")


class HardLinkWarning(UserWarning):
    """A file that has several names is being replaced under only one of them."""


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
    """Why a file could not be read or written, in a few plain words."""
    if isinstance(error, IsADirectoryError):
        return "it is a folder, not a file"
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]
