"""When two players have played enough: the sequential probability ratio test (SPRT), and repeats.

The test is the generalised, pentanomial form. One sample is a pair of games, which scores 0, ½, 1,
1½ or 2 points. The likelihood of a hypothesis is that of the best-fitting distribution of those
scores that has its mean. The *LLR* is the log-likelihood ratio of the two hypotheses.
"""

import math
from collections import Counter
from dataclasses import dataclass, field

from starnotation.problems.problem import UsageError
from starnotation.ratings.elo import Sample, scores_by

ERROR_RATE = 0.05
# Wald's bound of 2.94 is wrong 5.5% of the time in simulation, as the variance is estimated.
LLR_BOUND = 3.2
# A test stops when the score is at an extreme, which about doubles the chance that an interval
# misses. So after a verdict, intervals take the normal quantile for 97.5%.
Z_AFTER_VERDICT = 2.2414
# A score that has not come up yet must still be possible.
_PSEUDO_COUNT = 1e-3
_MAX_ELO = 1000
# With very few openings, even players who vary their moves can repeat every opening by chance.
_MIN_REPEATS_TO_STOP = 5


@dataclass
class Sprt:
    """Whether the first player is stronger by `elo0` at most ("H0"), or by `elo1` at least ("H1").

    `pairs` counts the pairs by the first player's points.
    """

    elo0: float
    elo1: float
    pairs: Counter[float] = field(default_factory=Counter)
    llr: float = 0.0
    accepted: str | None = None

    def __post_init__(self) -> None:
        if not -_MAX_ELO <= self.elo0 < self.elo1 <= _MAX_ELO:
            raise UsageError(
                f"the test takes two Elo differences, the lower first, within ±{_MAX_ELO}"
            )

    def add(self, points: float) -> None:
        """Add the first player's points in one pair. Pairs after a verdict are ignored."""
        if self.accepted:
            return
        self.pairs[points] += 1
        self.llr = self._log_likelihood(self.elo1) - self._log_likelihood(self.elo0)
        if abs(self.llr) >= LLR_BOUND:
            self.accepted = "H1" if self.llr > 0 else "H0"

    def to_json(self) -> dict[str, object]:
        return {key: getattr(self, key) for key in ("elo0", "elo1", "llr", "accepted")}

    def _log_likelihood(self, elo: float) -> float:
        """Up to a constant. The Lagrange multiplier of the best fit is found by bisection."""
        mean = 1 / (1 + 10 ** (-elo / 400))
        counts_by_gap = {
            points / 2 - mean: self.pairs[points] or _PSEUDO_COUNT for points in (0, 0.5, 1, 1.5, 2)
        }.items()
        low, high = -1 / (1 - mean), 1 / mean
        for _ in range(32):
            multiplier = (low + high) / 2
            if sum(count * gap / (1 + multiplier * gap) for gap, count in counts_by_gap) > 0:
                low = multiplier
            else:
                high = multiplier
        return -sum(count * math.log(1 + multiplier * gap) for gap, count in counts_by_gap)


@dataclass
class Series:
    """Takes two players' pairs in the order of their numbers, and feeds `player`'s to the test.

    Taking them as they end would put short games first, and so bias the test. `only_repeats`
    becomes true after an unbroken run of repeated pairs that covers all the `openings`.
    """

    player: str
    openings: int
    test: Sprt | None
    only_repeats: bool = False
    _early: dict[int, Sample] = field(default_factory=dict)
    _next_number: int = 1
    _repeats: int = 0

    def add(self, number: int, pair: Sample) -> None:
        """`pair` is what `Samples.add` returned, and so is empty if it is a repeat."""
        self._early[number] = pair
        while self._next_number in self._early:
            pair = self._early.pop(self._next_number)
            self._next_number += 1
            self._repeats = 0 if pair else self._repeats + 1
            if self._repeats >= max(self.openings, _MIN_REPEATS_TO_STOP):
                self.only_repeats = True
            if self.test and pair:
                (score,) = scores_by({pair: 1})[self.player]
                self.test.add(score.points)
