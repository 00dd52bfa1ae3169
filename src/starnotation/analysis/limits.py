"""How much a search may spend on one position."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from starnotation.problems.problem import WrongCall

_SECONDS_BETWEEN_LOOKS = 0.0005
_MOST_BETWEEN_LOOKS = 1024
# The rest is for setting up and for answering.
_SHARE_OF_THE_TIME = 0.96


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
        self.share = 1.0  # of the whole, that may have been spent when the work in hand ends
        self._began = self._looked = time.monotonic()
        self._grant = 2

    def grant(self) -> int:
        """How many more nodes may be searched before asking again; 0 if none."""
        if self._is_stopped():
            return 0
        now, (seconds, most) = time.monotonic(), (self.limit.seconds, self.limit.nodes)
        if seconds is not None and now - self._began >= seconds * self.share * _SHARE_OF_THE_TIME:
            return 0
        is_quick = now - self._looked < _SECONDS_BETWEEN_LOOKS or seconds is None
        self._grant = min(2 * self._grant, _MOST_BETWEEN_LOOKS) if is_quick else self._grant
        self._looked = now
        if most is None:
            return self._grant
        return max(0, min(self._grant, int(most * self.share) - self.nodes))
