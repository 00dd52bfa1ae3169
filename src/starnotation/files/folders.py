"""Which files a folder stands for."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch

from starnotation.files.paths import STANDARD_INPUT, StrPath, extension_of

RECORD_ENDINGS = (".txt", ".star")


@dataclass(frozen=True)
class Selection:
    """Globs for a name or a path below the folder. `endings` apply while `include` is empty."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    endings: Sequence[str] = ()


@dataclass
class FolderContents:
    """`left_out` counts what the globs turned away, and `passed_over` what the endings did."""

    names: list[str] = field(default_factory=list)
    left_out: int = 0
    passed_over: int = 0
    errors: list[OSError] = field(default_factory=list)


def search_folder(path: StrPath, selection: Selection) -> FolderContents:
    """The files below a folder by name, hidden ones left out. Any other path stands for itself."""
    path = os.fspath(path)
    if path == STANDARD_INPUT or not os.path.isdir(path):
        return FolderContents([path])
    found = FolderContents()
    waiting = [(entry, entry.name) for entry in _entries(path, found)]
    while waiting:
        entry, below = waiting.pop()
        if _matches(below, selection.exclude):
            found.left_out += 1
        elif entry.is_dir(follow_symlinks=False):
            waiting += [(inner, f"{below}/{inner.name}") for inner in _entries(entry.path, found)]
        elif os.path.exists(entry) and not os.path.isfile(entry):
            continue  # a linked folder could lead in a circle, and a pipe could wait for ever
        elif selection.include and not _matches(below, selection.include):
            found.left_out += 1
        elif selection.include or not selection.endings or extension_of(below) in selection.endings:
            found.names.append(entry.path)
        else:
            found.passed_over += 1
    return found


def files_in(path: StrPath) -> Iterator[str]:
    """Every file that the path stands for. Raises `OSError` if a folder cannot be read."""
    found = search_folder(path, Selection())
    if found.errors:
        raise found.errors[0]
    yield from found.names


def _entries(folder: str, found: FolderContents) -> list[os.DirEntry[str]]:
    """Last name first, to be taken from the end."""
    try:
        with os.scandir(folder) as entries:
            shown = [entry for entry in entries if not entry.name.startswith(".")]
    except OSError as error:
        found.errors.append(error)
        return []
    return sorted(shown, key=lambda entry: entry.name, reverse=True)


def _matches(below: str, globs: Sequence[str]) -> bool:
    parts = below.split("/")
    tails = ["/".join(parts[start:]) for start in range(len(parts))]
    # As in other tools, "**/" also stands for no folder at all, and "old/" for the folder.
    patterns = (glob.removeprefix("./").removeprefix("**/").rstrip("/") for glob in globs)
    return any(fnmatch(tail, pattern) for pattern in patterns for tail in tails)
