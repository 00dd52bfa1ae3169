"""The logistic Elo difference that a score implies, with its 95% interval."""

import math
from collections.abc import Mapping
from typing import NamedTuple

Z_95 = 1.959964

# Maps (games, points) to the number of independent samples with that many games and points.
# A sample is a single game or a pair of games.
SampleScores = Mapping[tuple[int, float], int]


class EloDifference(NamedTuple):
    """A value is None where it is unbounded or unknown."""

    elo: float | None = None
    low: float | None = None
    high: float | None = None


def elo_difference(samples: SampleScores, min_quantile: float = Z_95) -> EloDifference:
    """Return the Elo difference, with a Wilson interval for the score converted to Elo.

    The interval uses an effective sample size: the number of independent wins and losses that
    would give the observed variance. Raising `min_quantile` widens the interval.
    """
    if not (games := sum(size * count for (size, _), count in samples.items())):
        return EloDifference()
    score = sum(points * count for (_, points), count in samples.items()) / games
    squared_deviations = sum(
        (points - size * score) ** 2 * count for (size, points), count in samples.items()
    )
    if squared_deviations > 1e-9:
        sample_count = sum(samples.values())
        effective_size = games**2 * score * (1 - score) / squared_deviations
    else:  # samples that are all alike show no variance, so the games are taken as independent
        sample_count = effective_size = games
    quantile = max(min_quantile, _t_95(sample_count - 1) if sample_count < games else Z_95)
    correction = quantile**2 / effective_size
    margin = math.sqrt(correction * score * (1 - score) + correction**2 / 4)
    low, high = ((score + correction / 2 + side * margin) / (1 + correction) for side in (-1, 1))
    return EloDifference(_elo(score), _elo(low), _elo(high))


def _t_95(degrees_of_freedom: int) -> float:
    """Student's quantile for a 95% interval, by the Cornish–Fisher expansion."""
    z, degrees = Z_95, max(1, degrees_of_freedom)
    return z + (z**3 + z) / (4 * degrees) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)


def _elo(score: float) -> float | None:
    return round(400 * math.log10(score / (1 - score)), 1) if 1e-9 < score < 1 - 1e-9 else None
