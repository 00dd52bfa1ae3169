"""Grouping two-seat games into the independent samples that ratings and intervals rest on.

The two games of one opening, with the players in swapped seats, are correlated, so they are one
sample. A pair that repeats an earlier pair is no new evidence. Any other game is its own sample.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from starnotation.archive.elo import SampleScores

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
