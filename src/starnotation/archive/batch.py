"""Checking many games in batches, here or on any executor, with the results in input order."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from starnotation.archive.workers import OrderedMap
from starnotation.checking.check import check
from starnotation.checking.findings import Findings
from starnotation.checking.verdict import Verdict
from starnotation.files import folders
from starnotation.files.paths import StrPath
from starnotation.formats.read_options import ReadOptions
from starnotation.formats.reading import Stretch, cut_file, to_games
from starnotation.notation.split import RUN_SIZE

if TYPE_CHECKING:
    from concurrent.futures import Executor

Value = TypeVar("Value")
# What to work out from each game besides its findings. It must pickle, and cannot rely on the
# game's number, which is known only once the batches are back in order.
Task = Callable[[Verdict], Value]
Results = list[tuple[Findings, Value]]

_LEAST_WEIGHT = 256
# With no worker to send to, a batch is small enough to stay in the processor's cache.
_WEIGHT_DONE_HERE = 1 << 13


class Entry(NamedTuple):
    stretch: Stretch
    opens_file: bool


class _Work(Generic[Value]):
    def __init__(self, task: Task[Value], options: ReadOptions, in_full: bool) -> None:
        self._task, self._options, self._in_full = task, options, in_full

    def __call__(self, batch: list[Entry]) -> list[tuple[bool, Results[Value]]]:
        return [(entry.opens_file, list(self._results(entry.stretch))) for entry in batch]

    def _results(self, stretch: Stretch) -> Iterator[tuple[Findings, Value]]:
        for verdict in map(check, to_games([stretch], self._options)):
            value, findings = self._task(verdict), Findings.of(verdict, in_full=self._in_full)
            if not findings.problems:
                findings.source.text = ""  # only a report of a problem quotes it
            yield findings, value


def nothing_more(_: Verdict) -> None:
    """The task for when the findings are all that is wanted."""


def entries(stretches: Iterable[Stretch]) -> Iterator[Entry]:
    """The stretches of one file."""
    return (Entry(stretch, index == 0) for index, stretch in enumerate(stretches))


def check_files(
    paths: Iterable[StrPath],
    *,
    executor: "Executor | None" = None,
    in_flight: int = 32,
    encoding: str | None = None,
    tags: Mapping[str, str] | None = None,
) -> Iterator[Findings]:
    """The findings for every game in these files and folders, in order.

    Files are read here; batches of games go to `executor`, at most `in_flight` at a time.
    Raises `OSError` if a file cannot be read.
    """
    if isinstance(paths, str | os.PathLike):
        raise TypeError("paths is a list of paths, not one path")
    options = ReadOptions(encoding, tags or {})
    names = (name for path in paths for name in folders.files_in(path))
    stretches = (
        entry for name in names for entry in entries(cut_file(name, options, in_runs=True))
    )
    ordered_map = OrderedMap(None if executor is None else lambda: executor, in_flight)
    results = run_batches(stretches, nothing_more, options, ordered_map, in_full=True)
    return (findings for findings, _ in results)


def run_batches(
    stretches: Iterable[Entry],
    task: Task[Value],
    options: ReadOptions,
    ordered_map: OrderedMap,
    *,
    in_full: bool,
) -> Iterator[tuple[Findings, Value]]:
    """Each game's findings and value. Unless `in_full`, repeated warnings are only counted."""
    work = _Work(task, options, in_full)
    batches = _batches(stretches, RUN_SIZE if ordered_map.executor else _WEIGHT_DONE_HERE)
    number = 0
    for opens_file, results in chain.from_iterable(ordered_map(work, batches)):
        number = 0 if opens_file else number
        for result in results:
            if result[0].source.number:
                result[0].source.number = number = number + 1
            yield result


def _batches(stretches: Iterable[Entry], size: int) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    weight = 0
    for entry in stretches:
        batch.append(entry)
        weight += max(_LEAST_WEIGHT, len(entry.stretch.source.text))
        if weight >= size:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
