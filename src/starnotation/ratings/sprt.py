"""The sequential probability ratio test (SPRT), which stops a match once its result is clear.

This is the generalised, pentanomial form. One sample is an opening played from both seats, because
those two results are correlated. The likelihood of a hypothesis is that of the best-fitting
distribution of pair scores that has its mean.

Pair up two players' games, to feed the SPRT and to notice when they keep repeating games.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from starnotation.problems.problem import UsageError

ERROR_RATE = 0.05
# Wald's bound of 2.94 is wrong 5.5% of the time in simulation, as the variance is estimated.
LLR_BOUND = 3.2
_PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
# A score that has not come up yet must still be possible.
_PSEUDO_COUNT = 1e-3
_MAX_ELO = 1000
_MAX_STEPS, _TOLERANCE = 100, 1e-11


@dataclass
class Sprt:
    """Whether the first player is stronger by `elo0` at most, or by `elo1` at least."""

    elo0: float
    elo1: float
    pairs: list[int] = field(default_factory=lambda: [0] * len(_PAIR_SCORES))
    llr: float = 0.0

    def __post_init__(self) -> None:
        if not -_MAX_ELO <= self.elo0 < self.elo1 <= _MAX_ELO:
            raise UsageError(
                f"the test takes two Elo differences, the lower first, within ±{_MAX_ELO}"
            )

    @property
    def accepted(self) -> Literal["H0", "H1"] | None:
        return "H1" if self.llr >= LLR_BOUND else "H0" if self.llr <= -LLR_BOUND else None

    def add(self, points: float) -> None:
        """Add the first player's points in one pair. Pairs after a verdict are ignored."""
        if not self.accepted:
            self.pairs[round(2 * points)] += 1
            self.llr = self._log_likelihood(self.elo1) - self._log_likelihood(self.elo0)

    def _log_likelihood(self, elo: float) -> float:
        """Up to a constant."""
        mean = 1 / (1 + 10 ** (-elo / 400))
        parts = [
            (count or _PSEUDO_COUNT, score - mean)
            for count, score in zip(self.pairs, _PAIR_SCORES, strict=True)
        ]
        multiplier = _lagrange_multiplier(parts, -1 / (1 - mean), 1 / mean)
        return -sum(count * math.log(1 + multiplier * gap) for count, gap in parts)


def _lagrange_multiplier(parts: list[tuple[float, float]], low: float, high: float) -> float:
    """For each score's count and its gap from the mean. Newton's method, kept within the bounds."""
    multiplier = 0.0
    for _ in range(_MAX_STEPS):
        slope = curvature = 0.0
        for count, gap in parts:
            share = gap / (1 + multiplier * gap)
            slope += count * share
            curvature += count * share * share
        if abs(step := slope / curvature) < _TOLERANCE:
            break
        low, high = (multiplier, high) if step > 0 else (low, multiplier)
        multiplier = multiplier + step if low < multiplier + step < high else (low + high) / 2
    return multiplier


# With very few openings, even players who vary their moves can repeat every opening by chance.
_MIN_STREAK_TO_STOP = 5


class Pairs:
    """The pairs of games between two players. A pair is one opening, played from both seats.

    `only_repeat` becomes true after an unbroken run of repeated pairs that covers every opening.
    """

    def __init__(self, opening_count: int, test: Sprt | None) -> None:
        self.only_repeat = False
        self._test, self._streak_to_stop = test, max(opening_count, _MIN_STREAK_TO_STOP)
        self._waiting: dict[int, list[tuple[bytes, float]]] = defaultdict(list)
        self._seen: set[tuple[bytes, bytes]] = set()
        self._next_number, self._repeat_streak = 1, 0

    def add(self, number: int, points: float, digest: bytes) -> None:
        """Add one game of pair `number`, in which the test's first player scored `points`.

        `digest` is equal for games that repeat each other.
        """
        self._waiting[number].append((digest, points))
        # Count pairs in schedule order. Counting them as they end would put short games first,
        # and so bias the test.
        while len(self._waiting[self._next_number]) == 2:
            digests, both_points = zip(*sorted(self._waiting.pop(self._next_number)), strict=True)
            self._next_number += 1
            self._repeat_streak = self._repeat_streak + 1 if digests in self._seen else 0
            self.only_repeat |= self._repeat_streak >= self._streak_to_stop
            self._seen.add(digests)
            if self._test and not self._repeat_streak:
                self._test.add(sum(both_points))
