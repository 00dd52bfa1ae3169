"""The logistic Elo difference that a score implies, with its 95% interval."""

import math
from collections.abc import Mapping
from typing import NamedTuple

Z_95 = 1.959964

# How many independent samples had each number of games and of points. A pair of games is one.
SampleScores = Mapping[tuple[int, float], int]


class EloDifference(NamedTuple):
    """A value is None where it is unbounded or unknown."""

    elo: float | None = None
    low: float | None = None
    high: float | None = None


def elo_difference(samples: SampleScores, min_quantile: float = Z_95) -> EloDifference:
    """The interval is Wilson's for the score, with the sample size scaled to the variance seen."""
    if not (games := sum(size * count for (size, _), count in samples.items())):
        return EloDifference()
    score = sum(points * count for (_, points), count in samples.items()) / games
    squares = sum((points - size * score) ** 2 * count for (size, points), count in samples.items())
    if squares > 1e-9:
        size, effective_size = sum(samples.values()), games**2 * score * (1 - score) / squares
    else:  # samples that are all alike show no variance, so the games are taken as independent
        size = effective_size = games
    quantile = max(min_quantile, _t_95(size - 1) if size < games else Z_95)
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
