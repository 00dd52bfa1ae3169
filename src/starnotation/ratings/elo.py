"""The samples that every rating rests on, and the Elo difference that a score implies.

A *pair* is two games from one opening, with the same two players in swapped seats. Their results
are correlated, so a pair is one *sample*. Any other two-seat game is a sample by itself. A game or
a pair that repeats an earlier one is no new evidence, and is no sample.

All Elo figures are logistic: a score `s` is a difference of `400 log10(s / (1 - s))`.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Literal, NamedTuple

Z_95 = 1.959964
# The two games of a pair are close together in a file, so few games need wait for their pair.
_MAX_WAITING_GAMES = 4096


class Estimate(NamedTuple):
    """Elo points with their 95% interval. A figure is None if it is unbounded or unknown."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def to_json(self, key: str) -> dict[str, float | None]:
        return {key: self.value, f"{key}_low": self.low, f"{key}_high": self.high}


class Result(NamedTuple):
    """A game's players and seats, first mover first, and the first mover's points.

    A player with no name is "".
    """

    names: tuple[str, ...]
    seats: tuple[str, ...]
    points: float


Sample = tuple[Result, ...]


class Score(NamedTuple):
    """What one side made of one sample."""

    games: int
    points: float


class DigestSet:
    """A set of digests that takes no more memory than their bytes."""

    def __init__(self) -> None:
        self._buckets: dict[int, bytearray] = defaultdict(bytearray)

    def add(self, digest: bytes) -> bool:
        """Return whether the digest is new. An empty one always is."""
        if not digest:
            return True
        bucket = self._buckets[digest[0] << 4 | digest[1] >> 4]
        if digest in bucket:
            return False
        bucket += digest
        return True


class Trial(NamedTuple):
    """A game, and whether it is the first with its digest."""

    result: Result
    digest: bytes
    is_new: bool


class Samples:
    """Groups games into samples. A game counts as a single one until its pair is complete."""

    def __init__(self) -> None:
        self.repeated_pairs = 0
        self._counts: Counter[Sample] = Counter()
        self._waiting: dict[object, Trial] = {}
        self._seen_pairs = DigestSet()

    def add(self, game: Trial, opening: str) -> Sample | None:
        """If the game completes a pair, return that pair, or an empty sample if it is a repeat.

        `opening` is the same for both games of a pair, and empty if the game can have no pair.
        """
        names, seats, _ = game.result
        other = self._waiting.pop((opening, seats, names[::-1]), None)
        if other:
            return self._add_pair(other, game)
        self._count_as_single(game, 1)
        if opening and all(names):
            key = opening, seats, names
            if game.is_new or key not in self._waiting:
                self._waiting[key] = game
            if len(self._waiting) > _MAX_WAITING_GAMES:
                del self._waiting[next(iter(self._waiting))]
        return None

    def _count_as_single(self, game: Trial, change: int) -> None:
        if game.is_new:
            self._counts[game.result,] += change

    def _add_pair(self, one: Trial, other: Trial) -> Sample:
        self._count_as_single(one, -1)
        # Parallel games end in any order, so two equal pairs may each hold one new game.
        digest = b"".join(sorted([one.digest, other.digest]))
        if (one.is_new or other.is_new) and self._seen_pairs.add(digest):
            pair = one.result, other.result
            self._counts[pair] += 1
            return pair
        self.repeated_pairs += 1
        return ()

    def counts(self) -> Counter[Sample]:
        return +self._counts


def scores_by(
    samples: Mapping[Sample, int], sides: Literal["names", "seats"] = "names"
) -> dict[str, Counter[Score]]:
    """Count the scores of each player or each seat. A side that played no game has none."""
    scores: dict[str, Counter[Score]] = defaultdict(Counter)
    for sample, count in samples.items():
        points: dict[str, float] = defaultdict(float)
        for result in sample:
            first, second = getattr(result, sides)
            points[first] += result.points
            points[second] += 1 - result.points
        for side in points:
            scores[side][Score(len(sample), points[side])] += count
    return scores


def games_in(scores: Counter[Score]) -> int:
    return sum(score.games * count for score, count in scores.items())


def elo_difference(scores: Counter[Score], quantile: float = Z_95) -> Estimate:
    """The difference that one side's scores imply, with Wilson's interval converted to Elo.

    The interval uses an effective size: the number of independent wins and losses that would
    vary as much as these samples do.
    """
    games = games_in(scores)
    if not games:
        return Estimate()
    mean = sum(score.points * count for score, count in scores.items()) / games
    variance = mean * (1 - mean)
    squares = sum((points - size * mean) ** 2 * count for (size, points), count in scores.items())
    size: float = games  # samples that are all alike show no variance
    if squares > 1e-9:
        size = games**2 * variance / squares
        if scores.total() < games:
            # Student's quantile, by the Cornish–Fisher expansion to its second order.
            degrees = scores.total() - 1
            quantile = max(quantile, Z_95 + 2.372272 / degrees + 2.822499 / degrees**2)
    correction = quantile**2 / size
    middle = (mean + correction / 2) / (1 + correction)
    margin = math.sqrt(correction * variance + correction**2 / 4) / (1 + correction)
    return Estimate(_elo(mean), _elo(middle - margin), _elo(middle + margin))


def _elo(score: float) -> float | None:
    if 1e-9 < score < 1 - 1e-9:
        return round(400 * math.log10(score / (1 - score)), 1)
    return None
