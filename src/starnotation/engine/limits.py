"""Limits on the time, nodes and depth of a search.

A *limit* is what a caller allows, and a *budget* counts what one search has used of it.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from starnotation.problems.problem import UsageError

# Batches of nodes grow until this many seconds pass between two readings of the clock.
_CLOCK_INTERVAL = 0.0005
_MAX_BATCH = 1024
# The rest of the time is kept for setting up the search and sending the answer.
_USABLE_TIME = 0.96


@dataclass(frozen=True)
class Limit:
    """The search ends at whichever of these limits it reaches first.

    A node is one generation of a seat's moves. A limit in nodes gives the same answer on every run.
    `depth` is in plies, so it counts the moves of all seats.
    """

    seconds: float | None = None
    nodes: int | None = None
    depth: int | None = None

    def __post_init__(self) -> None:
        if self.seconds is not None and not 0 < self.seconds < math.inf:
            raise UsageError(f"the time is a number of seconds above 0, not {self.seconds!r}")
        for name, value in (("nodes", self.nodes), ("depth", self.depth)):
            if value is not None and (isinstance(value, bool) or not value >= 1):
                raise UsageError(f"{name} is a whole number from 1, not {value!r}")

    def scaled(self, factor: float) -> "Limit":
        """Return this limit with its time and nodes multiplied."""
        seconds, nodes = self.seconds, self.nodes
        return Limit(seconds and seconds * factor, nodes and math.ceil(nodes * factor), self.depth)


def choose_limit(seconds: float | None, nodes: int | None, default: Limit) -> Limit:
    if seconds is None and nodes is None:
        return default
    if seconds is not None and nodes is not None:
        raise UsageError("a limit in time and one in nodes rule each other out")
    return Limit(seconds, nodes)


class SearchBudget:
    """Tracks what a search has used of its `Limit`.

    Nodes are granted in small batches, so that compiled code returns to Python often enough for
    Ctrl-C and other threads to work.
    """

    def __init__(self, limit: Limit, is_stopped: Callable[[], bool] = bool) -> None:
        self.limit, self._is_stopped = limit, is_stopped
        self.nodes = 0
        # The fraction of the limit that may be used up by the end of the current phase.
        self.fraction = 1.0
        self._start_time = self._last_check = time.monotonic()
        self._batch = 2

    def grant(self) -> int:
        """Return how many nodes may be searched before the next call, or 0 to stop."""
        now, seconds, max_nodes = time.monotonic(), self.limit.seconds, self.limit.nodes
        is_late = seconds and now - self._start_time >= seconds * self.fraction * _USABLE_TIME
        if is_late or self._is_stopped():
            return 0
        if not seconds or now - self._last_check < _CLOCK_INTERVAL:
            self._batch = min(2 * self._batch, _MAX_BATCH)
        self._last_check = now
        if max_nodes is None:
            return self._batch
        return max(0, min(self._batch, int(max_nodes * self.fraction) - self.nodes))
