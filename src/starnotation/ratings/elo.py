"""The logistic Elo difference that a score implies, with its 95% interval.

One player's lead over another, from the score of their games against each other.

Grouping two-seat games into the independent samples that ratings and intervals rest on.

The two games of one opening, with the players in swapped seats, are correlated, so they are one
sample. A pair that repeats an earlier pair is no new evidence. Any other game is its own sample.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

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


# With fewer games than this, intervals do not hold the truth 93% to 97% of the time in simulation.
MIN_GAMES_FOR_INTERVAL = 30
# A sequential test stops when the score is at an extreme, which about doubles the chance that an
# interval misses. So after a verdict it takes the normal quantile for 97.5%.
_Z_AFTER_VERDICT = 2.2414


class Lead(NamedTuple):
    """The first player's lead in Elo with its 95% interval, or None where there is none.

    `pentanomial` counts the pairs of games in which that player scored 0, ½, 1, 1½ and 2 points.
    """

    players: list[str] | None = None
    pentanomial: list[int] | None = None
    elo: float | None = None
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, players: list[str], scores: SampleScores, *, after_verdict: bool) -> "Lead":
        """A perfect score is taken as if with one more draw, as in the ratings."""
        pentanomial = [scores.get((2, half_points / 2), 0) for half_points in range(5)]
        elo, low, high = elo_difference(scores, _Z_AFTER_VERDICT if after_verdict else Z_95)
        if scores and elo is None:
            elo = elo_difference({**scores, (1, 0.5): 1}).elo
        games = sum(size * count for (size, _), count in scores.items())
        results_vary = len({points / size for size, points in scores}) > 1
        if games < MIN_GAMES_FOR_INTERVAL or not results_vary:
            low = high = None
        return cls(players, pentanomial, elo, low, high)

    def to_json(self) -> dict[str, Any]:
        return {
            "lead": self.elo,
            "lead_low": self.low,
            "lead_high": self.high,
            "lead_players": self.players,
            "pentanomial": self.pentanomial,
        }


# How many games may wait for the other game of their pair. The two are close together in a file,
# so this cap can keep memory from growing with the archive.
_MAX_WAITING_GAMES = 4096


class Result(NamedTuple):
    """The players and seats of a game, first mover first, and the first mover's points."""

    names: tuple[str | None, ...]
    seats: tuple[str, ...]
    points: float


Sample = tuple[Result, ...]


class DigestSet:
    """A set of digests that takes no more memory than their bytes."""

    def __init__(self) -> None:
        self._buckets: dict[int, bytearray] = defaultdict(bytearray)

    def add(self, digest: bytes) -> bool:
        """Add the digest, and return whether it was new."""
        bucket = self._buckets[digest[0] << 4 | digest[1] >> 4]
        if digest in bucket:
            return False
        bucket += digest
        return True


class Samples:
    """Collects games into samples. A game waits until the other game of its pair is added."""

    def __init__(self) -> None:
        self.repeated_pairs = 0
        self._complete: Counter[Sample] = Counter()
        self._waiting: dict[tuple[str, tuple[str | None, ...]], tuple[Result, bytes]] = {}
        self._seen_pairs = DigestSet()

    def add(self, result: Result, opening: str, digest: bytes) -> None:
        """Add one game.

        `opening` is the same for both games of a pair, and empty if the game can have no pair.
        `digest` is the same for games with the same players, moves and result, and empty if the
        moves were not recorded.
        """
        if not opening or None in result.names:
            self._complete[result,] += 1
        elif other := self._waiting.pop((opening, result.names[::-1]), None):
            digests = sorted([digest, other[1]])
            if not all(digests) or self._seen_pairs.add(b"".join(digests)):
                self._complete[other[0], result] += 1
            else:
                self.repeated_pairs += 1
        else:
            if (opening, result.names) in self._waiting:
                self._count_as_single((opening, result.names))
            elif len(self._waiting) == _MAX_WAITING_GAMES:
                self._count_as_single(next(iter(self._waiting)))
            self._waiting[opening, result.names] = result, digest

    def _count_as_single(self, key: tuple[str, tuple[str | None, ...]]) -> None:
        self._complete[self._waiting.pop(key)[0],] += 1

    def counts(self) -> Counter[Sample]:
        return self._complete + Counter((result,) for result, _ in self._waiting.values())

    def scores_against(self, player: str, opponent: str) -> SampleScores:
        both = {player, opponent}
        samples = {sample: n for sample, n in self.counts().items() if {*sample[0].names} == both}
        return scores_by(samples, lambda result: result.names)[player]


def scores_by(
    samples: Mapping[Sample, int], sides: Callable[[Result], Iterable[str | None]]
) -> dict[str | None, SampleScores]:
    """Return the scores of each side, where `sides` gives a game's two players or its two seats.

    Looking up a side that played no game gives an empty mapping.
    """
    scores: dict[str | None, Counter[tuple[int, float]]] = defaultdict(Counter)
    for sample, count in samples.items():
        points: dict[str | None, float] = defaultdict(float)
        for result in sample:
            first, second = sides(result)
            points[first] += result.points
            points[second] += 1 - result.points
        for side, side_points in points.items():
            scores[side][len(sample), side_points] += count
    return defaultdict(dict, scores)
