"""Small questions about a path: its extension, its identity, and whether it has changed."""

import os
import stat
import sys

STANDARD_INPUT = "-"
StrPath = str | os.PathLike[str]


def extension_of(path: StrPath) -> str:
    """The extension in lower case, ignoring `.gz`: `.txt` for `a.txt` and for `A.TXT.GZ`."""
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]


def file_version(path: StrPath) -> tuple[int, int, int] | None:
    """A value that changes whenever the file is written or replaced; None if there is no file."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def same_file(one: StrPath, other: StrPath) -> bool:
    """Whether two paths lead to the same regular file. `-` is the file on standard input."""
    try:
        first = os.fstat(sys.stdin.fileno()) if one == STANDARD_INPUT else os.stat(one)
        return stat.S_ISREG(first.st_mode) and os.path.samestat(first, os.stat(other))
    except (OSError, AttributeError):
        return False
