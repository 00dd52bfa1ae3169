"""Checking many games in batches, here or on any executor, with the results in input order."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from starnotation import files, folders
from starnotation.archive.checked import Checked
from starnotation.archive.workers import OrderedMap
from starnotation.checking.findings import Findings
from starnotation.formats.read_options import ReadOptions
from starnotation.formats.reading import Stretch, cut_file, cut_games
from starnotation.notation.plain import RUN_SIZE

if TYPE_CHECKING:
    from concurrent.futures import Executor

Value = TypeVar("Value")
# What to work out from each game besides its findings. It must pickle, and cannot rely on the
# game's number, which is known only once the batches are back in order.
Task = Callable[[Checked], Value]
Results = list[tuple[Findings, Value]]

_LEAST_WEIGHT = 256


class Entry(NamedTuple):
    piece: Stretch
    opens_file: bool


class _Work(Generic[Value]):
    def __init__(self, task: Task[Value], options: ReadOptions) -> None:
        self._task, self._options = task, options

    def __call__(self, batch: list[Entry]) -> list[tuple[bool, Results[Value]]]:
        return [(entry.opens_file, list(self._results(entry.piece))) for entry in batch]

    def _results(self, piece: Stretch) -> Iterator[tuple[Findings, Value]]:
        for unit in cut_games([piece]):
            checked = Checked(unit, self._options)
            value = self._task(checked)
            if not checked.findings.problems:
                checked.findings.source.text = ""  # only a report of a problem quotes it
            yield checked.findings, value


def nothing_more(_: Checked) -> None:
    """The task for when the findings are all that is wanted."""


def entries(pieces: Iterable[Stretch]) -> Iterator[Entry]:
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
    pieces = (entry for name in names for entry in entries(cut_file(name, options, in_runs=True)))
    ordered_map = OrderedMap(None if executor is None else lambda: executor, in_flight)
    results = run_batches(pieces, nothing_more, options, ordered_map)
    return (findings for findings, _ in results)


def run_batches(
    pieces: Iterable[Entry], task: Task[Value], options: ReadOptions, ordered_map: OrderedMap
) -> Iterator[tuple[Findings, Value]]:
    """Each game's findings and value."""
    work, batches = _Work(task, options), _batches(pieces)
    number = 0
    for opens_file, results in chain.from_iterable(ordered_map(work, batches)):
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
        if weight >= RUN_SIZE:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
