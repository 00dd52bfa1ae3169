"""The sequential probability ratio test, which says when a match has settled its question.

It takes games in pairs, an opening from both seats, as those two results hang together. The
likelihood under each claim is that of the best distribution of pair scores with that mean.
"""

import math
from dataclasses import dataclass, field
from typing import Literal

from starnotation.problems.problem import WrongCall

ERROR_RATE = 0.05
# Wald's 2.94 errs 5.5% of the time in simulation, as the spread of scores is only estimated.
LLR_BOUND = 3.2
_PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
# A score that has not come up yet must still be possible.
_PSEUDO_COUNT = 1e-3
_MAX_ELO = 1000


@dataclass
class Sprt:
    """Whether the first player is stronger by `elo0` at most, or by `elo1` at least."""

    elo0: float
    elo1: float
    pairs: list[int] = field(default_factory=lambda: [0] * len(_PAIR_SCORES))
    llr: float = 0.0

    def __post_init__(self) -> None:
        if not -_MAX_ELO <= self.elo0 < self.elo1 <= _MAX_ELO:
            raise WrongCall(
                f"the test takes two Elo differences, the lower first, within ±{_MAX_ELO}"
            )

    @property
    def accepted(self) -> Literal["H0", "H1"] | None:
        return "H1" if self.llr >= LLR_BOUND else "H0" if self.llr <= -LLR_BOUND else None

    def add(self, points: float) -> None:
        """The first player's points in one more pair. Once settled, the test stays so."""
        if not self.accepted:
            self.pairs[round(2 * points)] += 1
            self.llr = self._log_likelihood(self.elo1) - self._log_likelihood(self.elo0)

    def _log_likelihood(self, elo: float) -> float:
        """Its logarithm, but for a constant."""
        mean = 1 / (1 + 10 ** (-elo / 400))
        parts = [
            (count or _PSEUDO_COUNT, score - mean)
            for count, score in zip(self.pairs, _PAIR_SCORES, strict=True)
        ]
        low, high = -1 / (1 - mean), 1 / mean
        for _ in range(36):
            multiplier = (low + high) / 2
            is_above = sum([count * gap / (1 + multiplier * gap) for count, gap in parts]) > 0
            low, high = (multiplier, high) if is_above else (low, multiplier)
        return -sum(count * math.log(1 + multiplier * gap) for count, gap in parts)
