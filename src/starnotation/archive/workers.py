"""A pool of worker processes that starts only when needed and never outlives its parent."""

import os
import signal
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Executor


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """Call it for the executor."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool: Executor | None = None

    def __call__(self) -> "Executor":
        if self._pool is None:
            from concurrent.futures import ProcessPoolExecutor

            self._pool = ProcessPoolExecutor(self._count, initializer=_become_worker)
        return self._pool

    @property
    def failures(self) -> tuple[type[Exception], ...]:
        """What a dead worker raises in its parent."""
        if self._pool is None:
            return ()
        from concurrent.futures import BrokenExecutor

        return (BrokenExecutor,)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _become_worker() -> None:
    import multiprocessing
    import threading

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=leave_with_parent, daemon=True).start()
