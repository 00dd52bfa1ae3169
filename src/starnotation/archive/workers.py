"""An ordered `map` over an executor, and a process pool that never outlives its parent."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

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
