"""Reading a subprocess's standard output and standard error together, with a timeout."""

import os
import queue
import selectors
import threading
from contextlib import suppress
from typing import IO

_READ_SIZE = 1 << 16

# A pipe and the bytes read from it. Empty bytes mean that the pipe has closed.
Chunk = tuple[IO[bytes], bytes]


class SelectorReader:
    """Waits with `select`, which is faster than waking a thread for every answer."""

    def __init__(self, *pipes: IO[bytes]) -> None:
        self._pipes, self._selector = pipes, selectors.DefaultSelector()
        for pipe in pipes:
            self._selector.register(pipe, selectors.EVENT_READ, pipe)

    def read(self, seconds: float) -> list[Chunk]:
        """Return what has arrived, or an empty list if nothing arrives in time."""
        try:
            ready = self._selector.select(seconds)
            chunks = [(key.data, os.read(key.fd, _READ_SIZE)) for key, _ in ready]
            for pipe, data in chunks:
                if not data:
                    self._selector.unregister(pipe)
        except (OSError, ValueError, KeyError):  # another thread has closed it
            return [(pipe, b"") for pipe in self._pipes]
        return chunks

    def close(self) -> None:
        self._selector.close()
        for pipe in self._pipes:
            pipe.close()


class ThreadReader:
    """Reads each pipe on its own thread, because Windows cannot `select` on a pipe."""

    def __init__(self, *pipes: IO[bytes]) -> None:
        self._chunks: queue.Queue[Chunk] = queue.Queue(maxsize=16)
        self._is_closed = False
        for pipe in pipes:
            threading.Thread(target=self._read_until_closed, args=[pipe], daemon=True).start()

    def _read_until_closed(self, pipe: IO[bytes]) -> None:
        with pipe:
            data = b"first"
            while data and not self._is_closed:
                self._chunks.put((pipe, data := os.read(pipe.fileno(), _READ_SIZE)))

    def read(self, seconds: float) -> list[Chunk]:
        with suppress(queue.Empty):
            return [self._chunks.get(timeout=seconds)]
        return []

    def close(self) -> None:
        self._is_closed = True
        while self.read(0):  # a thread may be blocked on the full queue
            pass


PipeReader: type[SelectorReader | ThreadReader] = (
    SelectorReader if os.name == "posix" else ThreadReader
)
