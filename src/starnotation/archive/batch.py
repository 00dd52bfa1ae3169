"""An ordered `map` over an executor, and a process pool that never outlives its parent.

Check many games in batches, in this process or on any executor, with results in input order.

A worker does not know how many games came before its batch, so games are numbered on their return.
"""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from starnotation import paths as folders
from starnotation.checking.check import check
from starnotation.checking.findings import Findings
from starnotation.checking.verdict import Verdict
from starnotation.formats.reading import ReadOptions, Segment, split_file, to_games
from starnotation.paths import StrPath

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Item = TypeVar("Item")
Result = TypeVar("Result")
_MAX_WORKERS_ON_WINDOWS = 61


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class OrderedMap:
    """A `map` whose results come in input order.

    The first `done_here` items are done in this process, so a small job never starts the executor.
    After them, at most `in_flight` are submitted at a time, so memory does not grow with the input.
    """

    executor: "Callable[[], Executor] | None"
    in_flight: int
    done_here: int = 0

    def __call__(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        items = iter(items)
        yield from map(work, islice(items, self.done_here if self.executor else None))
        if not self.executor:
            return
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                executor = self.executor()
                with interrupts_held():
                    pending.append(executor.submit(work, item))
                if len(pending) >= self.in_flight:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Block Ctrl-C. A process started meanwhile inherits that, so its start is not interrupted."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Workers:
    """A process pool that starts when this object is first called, and is returned by that call.

    With `is_abrupt`, `close` kills the workers instead of waiting for their tasks.
    """

    def __init__(self, count: int, is_abrupt: bool = False) -> None:
        self._is_abrupt = is_abrupt
        self._count = min(count, _MAX_WORKERS_ON_WINDOWS) if sys.platform == "win32" else count
        self._pool: Executor | None = None

    def __call__(self) -> "Executor":
        if self._pool is None:
            from concurrent.futures import ProcessPoolExecutor

            self._pool = ProcessPoolExecutor(self._count, initializer=_start_worker)
        return self._pool

    @property
    def failures(self) -> tuple[type[Exception], ...]:
        """The exceptions that tell the parent that a worker has died."""
        if self._pool is None:
            return ()
        from concurrent.futures import BrokenExecutor

        return (BrokenExecutor,)

    def close(self) -> None:
        if self._pool and self._is_abrupt:
            import multiprocessing

            for worker in multiprocessing.active_children():
                worker.kill()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    import multiprocessing
    import threading

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):
        if hasattr(signal, name) and callable(signal.getsignal(getattr(signal, name))):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()


if TYPE_CHECKING:
    from concurrent.futures import Executor

Value = TypeVar("Value")
# What to compute from each game besides its findings. It must pickle, and cannot rely on the
# game's number.
Task = Callable[[Verdict], Value]
# The segments of one file after another, with None in front of each file's.
Segments = Iterable[Segment | None]

# Batch sizes are in characters. Without workers, a batch should fit in the processor's cache. With
# them, it should outweigh the cost of sending it, and can be larger if the results are small.
_LOCAL_BATCH_SIZE, _BATCH_SIZE, _REPORT_BATCH_SIZE = 1 << 13, 1 << 17, 1 << 19
_MIN_SEGMENT_SIZE = 256


class CleanGames(NamedTuple):
    """Consecutive games of a file that have no problem or note, each with its line of a report."""

    file: str
    first_number: int
    lines: list[str]


def check_files(
    paths: Iterable[StrPath] | StrPath,
    *,
    executor: "Executor | None" = None,
    in_flight: int = 32,
    encoding: str | None = None,
    tags: Mapping[str, str] | None = None,
) -> Iterator[Findings]:
    """The findings for every game in a file or folder, or in several, in order.

    Files are read here; batches of games go to `executor`, at most `in_flight` at a time.
    Raises `OSError` if a file cannot be read.
    """
    if hasattr(paths, "read"):
        raise ValueError("check_files takes paths, not a file object; read_games reads one")
    if isinstance(paths, str | os.PathLike) or not isinstance(paths, Iterable):
        paths = [paths]
    options = ReadOptions(encoding, tags or {})
    names = (name for path in paths for name in folders.files_in(_checked_path(path)))
    files = (chain([None], split_file(name, options, in_runs=True)) for name in names)
    ordered_map = OrderedMap(None if executor is None else lambda: executor, in_flight)
    results = run_batches(chain.from_iterable(files), _no_task, options, ordered_map, in_full=True)
    return (findings for findings, _ in results)


def _checked_path(path: StrPath) -> StrPath:
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"check_files takes paths, not {type(path).__name__}")
    return path


def run_batches(
    segments: Segments,
    task: Task[Value],
    options: ReadOptions,
    ordered_map: OrderedMap,
    *,
    in_full: bool = False,
) -> Iterator[tuple[Findings, Value]]:
    """Yield each game's findings and value. Unless `in_full`, repeated warnings are counted."""
    work = partial(_check_batch, task, options, in_full)
    batches = _batches(segments, _BATCH_SIZE if ordered_map.executor else _LOCAL_BATCH_SIZE)
    number = 0
    for result in chain.from_iterable(ordered_map(work, batches)):
        if result is None:
            number = 0
            continue
        if result[0].source.number:
            result[0].source.number = number = number + 1
        yield result


def report_batches(
    segments: Segments,
    describe: Callable[[Findings], str],
    options: ReadOptions,
    ordered_map: OrderedMap,
    *,
    in_full: bool,
) -> Iterator[Findings | CleanGames]:
    """Yield the findings of each game that has a problem or a note, and group the other games.

    The workers call `describe` for those, so this process does almost nothing for a clean game.
    """
    work = partial(_report_batch, describe, options, in_full)
    batches = _batches(segments, _REPORT_BATCH_SIZE if ordered_map.executor else _LOCAL_BATCH_SIZE)
    number = 0
    for result in chain.from_iterable(ordered_map(work, batches)):
        if result is None:
            number = 0
        elif isinstance(result, CleanGames):
            yield CleanGames(result.file, number + 1, result.lines)
            number += len(result.lines)
        else:
            if result.source.number:
                result.source.number = number = number + 1
            yield result


def _no_task(_: Verdict) -> None:
    pass


def _check_batch(
    task: Task[Value], options: ReadOptions, in_full: bool, batch: Segments
) -> list[tuple[Findings, Value] | None]:
    results: list[tuple[Findings, Value] | None] = []
    for segment in batch:
        if segment is None:
            results.append(None)
            continue
        for verdict in map(check, to_games([segment], options)):
            value, findings = task(verdict), Findings.of(verdict, in_full=in_full)
            if not findings.problems:
                findings.source.text = ""  # only the report of a problem quotes it
            results.append((findings, value))
    return results


def _report_batch(
    describe: Callable[[Findings], str], options: ReadOptions, in_full: bool, batch: Segments
) -> list[Findings | CleanGames | None]:
    results: list[Findings | CleanGames | None] = []
    for result in _check_batch(_no_task, options, in_full, batch):
        findings = result[0] if result else None
        if not findings or findings.problems or findings.notes:
            results.append(findings)
        elif results and isinstance(results[-1], CleanGames):
            results[-1].lines.append(describe(findings))
        else:
            results.append(CleanGames(findings.source.file, 0, [describe(findings)]))
    return results


def _batches(segments: Segments, size: int) -> Iterator[Segments]:
    batch: list[Segment | None] = []
    total = 0
    for segment in segments:
        batch.append(segment)
        total += max(_MIN_SEGMENT_SIZE, len(segment.source.text)) if segment else 0
        if total >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
