"""Waiting, for a limited time, on what a process writes to either of its two pipes."""

import os
import queue
import selectors
import threading
from contextlib import suppress
from typing import IO

_MOST_AT_ONCE = 1 << 16

# The pipe, and what came from it; no bytes at its end.
Heard = tuple[IO[bytes], bytes]


class Selecting:
    """With no thread between, which would have to wake for every answer."""

    def __init__(self, *pipes: IO[bytes]) -> None:
        self._pipes, self._selector = pipes, selectors.DefaultSelector()
        for pipe in pipes:
            self._selector.register(pipe, selectors.EVENT_READ, pipe)

    def hear(self, seconds: float) -> list[Heard]:
        """Nothing, if the time runs out."""
        try:
            ready = self._selector.select(seconds)
            heard = [(key.data, os.read(key.fd, _MOST_AT_ONCE)) for key, _ in ready]
            for pipe, data in heard:
                if not data:
                    self._selector.unregister(pipe)
        except (OSError, ValueError, KeyError):  # another thread has closed it
            return [(pipe, b"") for pipe in self._pipes]
        return heard

    def close(self) -> None:
        self._selector.close()
        for pipe in self._pipes:
            pipe.close()


class Threading:
    """The same for Windows, which cannot select on a pipe."""

    def __init__(self, *pipes: IO[bytes]) -> None:
        self._heard: queue.Queue[Heard] = queue.Queue(maxsize=16)
        self._is_closed = False
        for pipe in pipes:
            threading.Thread(target=self._listen, args=[pipe], daemon=True).start()

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            data = b"first"
            while data and not self._is_closed:
                self._heard.put((pipe, data := os.read(pipe.fileno(), _MOST_AT_ONCE)))

    def hear(self, seconds: float) -> list[Heard]:
        with suppress(queue.Empty):
            return [self._heard.get(timeout=seconds)]
        return []

    def close(self) -> None:
        self._is_closed = True
        while self.hear(0):  # so that no thread waits for room
            pass


Listener: type[Selecting | Threading] = Selecting if os.name == "posix" else Threading
