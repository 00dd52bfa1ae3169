"""Checking many games in batches, here or on any executor, with the results in input order."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from starnotation import files, folders
from starnotation.archive.checked import Checked
from starnotation.archive.workers import Spread
from starnotation.checking.findings import Findings
from starnotation.formats.options import ReadOptions
from starnotation.formats.reading import Piece, cut_file, units_of
from starnotation.notation.plain import SLAB_SIZE

if TYPE_CHECKING:
    from concurrent.futures import Executor

Value = TypeVar("Value")
# What to work out from each game besides its findings. It must pickle, and cannot rely on the
# game's number, which is known only once the batches are back in order.
Task = Callable[[Checked], Value]
Results = list[tuple[Findings, Value]]

_LEAST_WEIGHT = 256


class Entry(NamedTuple):
    piece: Piece
    opens_file: bool


class _Work(Generic[Value]):
    def __init__(self, task: Task[Value], options: ReadOptions) -> None:
        self._task, self._options = task, options

    def __call__(self, batch: list[Entry]) -> list[tuple[bool, Results[Value]]]:
        return [(entry.opens_file, list(self._results(entry.piece))) for entry in batch]

    def _results(self, piece: Piece) -> Iterator[tuple[Findings, Value]]:
        for unit in units_of([piece]):
            checked = Checked(unit, self._options)
            value = self._task(checked)
            if not checked.findings.problems:
                checked.findings.source.text = ""  # only a report of a problem quotes it
            yield checked.findings, value


def nothing_more(_: Checked) -> None:
    """The task for when the findings are all that is wanted."""


def entries(pieces: Iterable[Piece]) -> Iterator[Entry]:
    """The pieces of one file."""
    return (Entry(piece, index == 0) for index, piece in enumerate(pieces))


def check_files(
    paths: Iterable[files.StrPath],
    *,
    executor: "Executor | None" = None,
    in_flight: int = 32,
    encoding: str | None = None,
    tags: Mapping[str, str] | None = None,
) -> Iterator[Findings]:
    """The findings for every game in these files and folders, in order, by the fast path.

    Files are read here; batches of games go to `executor`, at most `in_flight` at a time.
    Raises `OSError` if a file cannot be read.
    """
    if isinstance(paths, str | os.PathLike):
        raise TypeError("paths is a list of paths, not one path")
    options = ReadOptions(encoding, tags or {})
    names = (name for path in paths for name in folders.files_in(path))
    pieces = (entry for name in names for entry in entries(cut_file(name, options, slabs=True)))
    spread = Spread(None if executor is None else lambda: executor, in_flight)
    results = run_batches(pieces, nothing_more, options, spread)
    return (findings for findings, _ in results)


def run_batches(
    pieces: Iterable[Entry], task: Task[Value], options: ReadOptions, spread: Spread
) -> Iterator[tuple[Findings, Value]]:
    """Each game's findings and value."""
    work, batches = _Work(task, options), _batches(pieces)
    number = 0
    for opens_file, results in chain.from_iterable(spread(work, batches)):
        number = 0 if opens_file else number
        for result in results:
            if result[0].source.number:
                result[0].source.number = number = number + 1
            yield result


def _batches(pieces: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    weight = 0
    for entry in pieces:
        batch.append(entry)
        weight += max(_LEAST_WEIGHT, len(entry.piece.source.text))
        if weight >= SLAB_SIZE:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
