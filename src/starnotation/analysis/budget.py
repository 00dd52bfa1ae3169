"""How much a search may spend on one position."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Limit:
    """A node is one listing of a seat's moves. A limit in nodes gives the same answer every run."""

    seconds: float | None = None
    nodes: int | None = None


class Spent(Exception):
    """The limit is reached."""


class Budget:
    def __init__(self, limit: Limit, share: float = 1.0) -> None:
        self.nodes = 0
        self._most = None if limit.nodes is None else limit.nodes * share
        self._deadline = None if limit.seconds is None else time.monotonic() + limit.seconds * share

    def spend(self) -> None:
        self.nodes += 1
        if self._most is not None and self.nodes > self._most:
            raise Spent
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise Spent
