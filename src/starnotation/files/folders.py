"""List the files below a folder."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch

from starnotation.files.paths import STANDARD_INPUT, StrPath, extension_of

RECORD_EXTENSIONS = (".txt", ".star")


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
    stack = [(entry, entry.name) for entry in _entries(path, found)]
    while stack:
        entry, relative = stack.pop()
        if _matches(relative, selection.exclude):
            found.skipped_by_glob += 1
        elif entry.is_dir(follow_symlinks=False):
            stack += [(inner, f"{relative}/{inner.name}") for inner in _entries(entry.path, found)]
        elif os.path.exists(entry) and not os.path.isfile(entry):
            continue  # a linked folder could form a cycle, and a pipe could block forever
        elif selection.include and not _matches(relative, selection.include):
            found.skipped_by_glob += 1
        elif (
            selection.include
            or not selection.extensions
            or extension_of(relative) in selection.extensions
        ):
            found.names.append(entry.path)
        else:
            found.skipped_by_extension += 1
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
        with os.scandir(folder) as entries:
            visible = [entry for entry in entries if not entry.name.startswith(".")]
    except OSError as error:
        found.errors.append(error)
        return []
    return sorted(visible, key=lambda entry: entry.name, reverse=True)


def _matches(relative: str, globs: Sequence[str]) -> bool:
    parts = relative.split("/")
    suffixes = ["/".join(parts[start:]) for start in range(len(parts))]
    # As in other tools, "**/" also matches no folder at all, and "old/" matches the folder.
    patterns = (glob.removeprefix("./").removeprefix("**/").rstrip("/") for glob in globs)
    return any(fnmatch(tail, pattern) for pattern in patterns for tail in suffixes)
