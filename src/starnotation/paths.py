"""Paths, the files below a folder, and the errors of reading and writing files.

Nothing here opens a file or knows a format, so every layer can use it.
"""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatch

from starnotation.problems.problem import UsageError

STANDARD_INPUT = "-"
RECORD_EXTENSIONS = (".txt", ".star")
StrPath = str | os.PathLike[str]


class WriteError(OSError):
    """A failed write. It lets a caller that both reads and writes tell the two failures apart."""


class ChangedMeanwhile(WriteError):
    def __init__(self) -> None:
        super().__init__("it was changed meanwhile by someone else, and is left as it is")


class RewriteWarning(UserWarning):
    """A rewrite has a side effect: it splits a hard link, or turns the file into UTF-8."""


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


def same_file(one: StrPath, other: StrPath | int) -> bool:
    """Whether both are the same regular file. `-` is standard input; a number is a descriptor."""
    try:
        first = os.stat(sys.stdin.fileno() if one == STANDARD_INPUT else one)
        return stat.S_ISREG(first.st_mode) and os.path.samestat(first, os.stat(other))
    except (OSError, AttributeError):
        return False


@dataclass(frozen=True)
class Selection:
    """Globs for names or relative paths. `extensions` apply only if `include` is empty."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    extensions: Sequence[str] = ()


@dataclass
class FolderContents:
    """The selected files, and how many were skipped for each reason."""

    names: list[str] = field(default_factory=list)
    skipped_by_glob: int = 0
    skipped_by_extension: int = 0
    errors: list[OSError] = field(default_factory=list)


def search_folder(path: StrPath, selection: Selection) -> FolderContents:
    """List the files below a folder in name order, except hidden ones. A file lists itself."""
    path = os.fspath(path)
    if path == STANDARD_INPUT or not os.path.isdir(path):
        return FolderContents([path])
    found = FolderContents()
    include, extensions = selection.include, selection.extensions
    stack = _entries(path, found)
    while stack:
        entry = stack.pop()
        relative = entry.path.removeprefix(path).lstrip(os.sep)
        if _matches(relative, selection.exclude):
            found.skipped_by_glob += 1
        elif entry.is_dir(follow_symlinks=False):
            stack += _entries(entry.path, found)
        elif os.path.exists(entry) and not entry.is_file():
            continue  # a linked folder could form a cycle, and a pipe could block forever
        elif include and not _matches(relative, include):
            found.skipped_by_glob += 1
        elif not include and extensions and extension_of(relative) not in extensions:
            found.skipped_by_extension += 1
        else:
            found.names.append(entry.path)
    return found


def files_in(path: StrPath) -> Iterator[str]:
    """Yield the file, or every file below the folder. Raises `OSError` for an unreadable folder."""
    found = search_folder(path, Selection())
    if found.errors:
        raise found.errors[0]
    yield from found.names


def _entries(folder: str, found: FolderContents) -> list[os.DirEntry[str]]:
    """The visible entries in reverse name order, ready to be popped from a stack."""
    try:
        visible = [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
    except OSError as error:
        found.errors.append(error)
        return []
    return sorted(visible, key=os.fspath, reverse=True)


def _matches(relative: str, globs: Sequence[str]) -> bool:
    """Whether a glob matches the path, or a part of it that starts after a folder."""
    # As in other tools, "**/" also matches no folder at all, and "old/" matches the folder.
    patterns = (glob.removeprefix("./").removeprefix("**/").rstrip("/") for glob in globs)
    return any(fnmatch(f"/{relative}", f"*/{pattern}") for pattern in patterns)


def refuse_to_overwrite(
    output: StrPath, inputs: Iterable[StrPath], selection: Selection | None = None
) -> None:
    """Raise `UsageError` if `output` is an input, a link to one, or a file of an input folder."""
    if not os.path.isfile(output):
        return
    for path in inputs:
        names = search_folder(path, selection or Selection()).names
        if any(same_file(name, output) for name in names):
            raise UsageError(
                f"{os.fspath(output)} is also an input, and would be destroyed; name another file"
            )
