"""How much a search may spend on one position."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from starnotation.problems.problem import WrongCall

_CLOCK_INTERVAL = 0.0005
_MAX_BATCH = 1024
# The rest is for setting up and for answering.
_USABLE_TIME = 0.96


@dataclass(frozen=True)
class Limit:
    """A node is one listing of a seat's moves. A limit in nodes gives the same answer every run.

    `depth` is in moves of all seats. The search ends at whichever limit it meets first.
    """

    seconds: float | None = None
    nodes: int | None = None
    depth: int | None = None

    def __post_init__(self) -> None:
        if self.seconds is not None and not 0 < self.seconds < math.inf:
            raise WrongCall(f"the time is a number of seconds above 0, not {self.seconds!r}")
        for name in ("nodes", "depth"):
            value = getattr(self, name)
            if value is not None and (isinstance(value, bool) or not value >= 1):
                raise WrongCall(f"{name} is a whole number from 1, not {value!r}")


class SearchBudget:
    """Hands out nodes a few at a time, so that compiled code comes back for Ctrl-C and threads."""

    def __init__(self, limit: Limit, is_stopped: Callable[[], bool] = bool) -> None:
        self.limit, self._is_stopped = limit, is_stopped
        self.nodes = 0
        self.fraction = 1.0  # of the whole, that may have been spent when the work in hand ends
        self._start_time = self._last_check = time.monotonic()
        self._batch = 2

    def grant(self) -> int:
        """How many more nodes may be searched before asking again; 0 if none."""
        if self._is_stopped():
            return 0
        now, (seconds, max_nodes) = time.monotonic(), (self.limit.seconds, self.limit.nodes)
        if seconds is not None and now - self._start_time >= seconds * self.fraction * _USABLE_TIME:
            return 0
        is_quick = now - self._last_check < _CLOCK_INTERVAL or seconds is None
        self._batch = min(2 * self._batch, _MAX_BATCH) if is_quick else self._batch
        self._last_check = now
        if max_nodes is None:
            return self._batch
        return max(0, min(self._batch, int(max_nodes * self.fraction) - self.nodes))
