"""Check many games, in this process or on any executor, with the results in input order.

A *segment* is one game or a run of games, cut from a file but not yet parsed. A *batch* is the
segments that a worker gets at a time. A *task* computes a value from each game's verdict. A worker
does not know how many games came before its batch, so games are numbered on their return.
"""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from operator import itemgetter
from queue import SimpleQueue
from threading import Thread
from typing import IO, TYPE_CHECKING, Any, TypeVar

from starnotation import paths as folders
from starnotation.checking.check import check, verdict_of
from starnotation.checking.verdict import Findings, Verdict
from starnotation.files.read import read_games, split_file
from starnotation.formats.reading import ReadOptions, Segment, to_games
from starnotation.paths import StrPath
from starnotation.record.game import Game

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Item = TypeVar("Item")
Value = TypeVar("Value")
# A task must pickle, and cannot rely on the game's number.
Task = Callable[[Verdict], Value]
# The segments of one file after another, with None in front of each file's.
Segments = Iterable[Segment | None]
Sources = Iterable[StrPath | Game | Verdict] | StrPath | IO[Any]

# Batch sizes are in characters. Without workers, a batch should fit in the processor's cache. With
# them, it should outweigh the cost of sending it.
_LOCAL_BATCH_SIZE = 1 << 13
_BATCH_SIZE = 1 << 18
_MIN_SEGMENT_SIZE = 256
_SECONDS_TO_WAIT = 0.1
STOP_SIGNALS = [
    number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")
]


def verdicts_in(sources: Sources) -> Iterator[Verdict]:
    """Check a game, a verdict, a path or a file object, or each of several."""
    is_single = isinstance(sources, str | os.PathLike | Game | Verdict) or hasattr(sources, "read")
    each: Any = [sources] if is_single else sources
    for source in each:
        is_game = isinstance(source, Game | Verdict)
        yield from map(verdict_of, [source] if is_game else read_games(source))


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
    segments = _segments_in(paths, options)
    ordered_map = OrderedMap(executor, in_flight)
    return map(itemgetter(0), run_batches(segments, None, options, ordered_map, in_full=True))


def _segments_in(paths: Iterable[StrPath], options: ReadOptions) -> Segments:
    for path in paths:
        if not isinstance(path, str | os.PathLike):
            raise ValueError(f"check_files takes paths, not {type(path).__name__}")
        for name in folders.files_in(path):
            yield None
            yield from split_file(name, options, in_runs=True)


def run_batches(
    segments: Segments,
    task: Task[Value] | None,
    options: ReadOptions,
    ordered_map: "OrderedMap",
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
        source = result[0].source
        if source.number:
            number += 1
            source.number = number
        yield result


def _check_batch(
    task: Task[Any] | None, options: ReadOptions, in_full: bool, batch: Segments
) -> list[Any]:
    results: list[Any] = []
    for segment in batch:
        if segment is None:
            results.append(None)
            continue
        for verdict in map(check, to_games([segment], options)):
            value = task and task(verdict)
            findings = Findings.of(verdict, in_full=in_full)
            if not findings.problems:
                findings.source.text = ""  # only the report of a problem quotes it
            results.append((findings, value))
    return results


def _batches(segments: Segments, size: int) -> Iterator[Segments]:
    batch = []
    total = 0
    for segment in segments:
        batch.append(segment)
        if segment:
            total += max(_MIN_SEGMENT_SIZE, len(segment.source.text))
        if total >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


@dataclass(frozen=True)
class OrderedMap:
    """A `map` whose results come in input order.

    The first `done_here` items are done in this process, so a small job starts no worker. After
    them, at most `in_flight` are submitted at a time, so memory does not grow with the input.
    """

    executor: "Executor | Workers | None"
    in_flight: int
    done_here: int = 0

    def __call__(self, work: Callable[[Item], Value], items: Iterable[Item]) -> Iterator[Value]:
        if not self.executor:
            yield from map(work, items)
            return
        items = iter(items)
        yield from map(work, islice(items, self.done_here))
        pending: deque[Future[Value]] = deque()
        try:
            for item in items:
                pending.append(self.executor.submit(work, item))
                if len(pending) >= self.in_flight:
                    yield wait_for_result(pending.popleft())
            while pending:
                yield wait_for_result(pending.popleft())
        finally:
            for future in pending:
                future.cancel()


def wait_for_any(futures: Collection["Future[Value]"]) -> set["Future[Value]"]:
    """Return the futures that are done, once there is one.

    Python does not act on a signal that comes just as a wait begins, nor during one on Windows,
    until that wait ends. So each wait is short.
    """
    from concurrent.futures import FIRST_COMPLETED, wait

    while True:
        done = wait(futures, _SECONDS_TO_WAIT, FIRST_COMPLETED).done
        if done:
            return done


def wait_for_result(future: "Future[Value]") -> Value:
    wait_for_any([future])
    return future.result()


class WorkerFailed(RuntimeError):
    """A worker process could not be started, or died before it answered."""


class Workers:
    """Processes that start at the first `submit`, and that `close` kills at once.

    A `ProcessPoolExecutor` hangs if a worker dies while it sends a result, because its workers
    share one pipe. Here each has its own, and a thread waits on it.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._processes: list[Any] = []
        self._idle_pipes: SimpleQueue[Any] = SimpleQueue()
        self._threads: Executor | None = None

    def submit(self, work: Callable[..., Value], *arguments: object) -> "Future[Value]":
        # The threads and processes that start here inherit the mask, so no signal interrupts that.
        before = _set_signal_mask(STOP_SIGNALS)
        try:
            self._threads = self._threads or self._start()
            return self._threads.submit(self._run, partial(work, *arguments))
        finally:
            _set_signal_mask(before)

    def _start(self) -> "Executor":
        from concurrent.futures import ThreadPoolExecutor
        from multiprocessing import Pipe, Process

        try:
            for _ in range(self._count):
                ours, theirs = Pipe()
                process = Process(target=_serve, args=[theirs], daemon=True)
                process.start()
                theirs.close()
                self._processes.append(process)
                self._idle_pipes.put(ours)
        except OSError as error:
            raise WorkerFailed(error) from None
        return ThreadPoolExecutor(self._count)

    def _run(self, work: Callable[[], Any]) -> Any:
        pipe = self._idle_pipes.get()
        try:
            pipe.send(work)
            result = pipe.recv()
        except (EOFError, OSError):
            raise WorkerFailed("it ended abruptly") from None
        finally:
            self._idle_pipes.put(pipe)
        if isinstance(result, Exception):
            raise result
        return result

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            process.join()
        if self._threads:
            self._threads.shutdown(cancel_futures=True)


def _set_signal_mask(numbers: Iterable[int]) -> Iterable[int]:
    return () if sys.platform == "win32" else signal.pthread_sigmask(signal.SIG_SETMASK, numbers)


def _serve(pipe: Any) -> None:
    """A worker's life: answer each piece of work with its result or its exception."""
    for number in STOP_SIGNALS:
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    _set_signal_mask(())
    Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # the parent has died
        while True:
            work = pipe.recv()
            try:
                result = work()
            except Exception as error:
                result = error
            pipe.send(result)


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    parent_process().join()  # type: ignore[union-attr]
    os._exit(1)
