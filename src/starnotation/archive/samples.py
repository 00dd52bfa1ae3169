"""Grouping two-seat games into the independent samples that ratings and intervals rest on.

The two games of one opening, with the players in swapped seats, are correlated, so they are one
sample. A pair that repeats an earlier pair is no new evidence. Any other game is its own sample.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from starnotation.archive.elo import SampleScores

# The games of a pair are close together in a file, so memory need not grow with the archive.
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
        """Return whether it is new."""
        bucket = self._buckets[digest[0] << 4 | digest[1] >> 4]
        if digest in bucket:
            return False
        bucket += digest
        return True


class Samples:
    def __init__(self) -> None:
        self.repeated_pairs = 0
        self._complete: Counter[Sample] = Counter()
        self._waiting: dict[tuple[str, tuple[str | None, ...]], tuple[Result, bytes]] = {}
        self._seen_pairs = DigestSet()

    def add(self, result: Result, opening: str, digest: bytes) -> None:
        """`opening` is the same for both games of a pair, and empty if the game can have no pair.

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
                self._stop_waiting((opening, result.names))
            elif len(self._waiting) == _MAX_WAITING_GAMES:
                self._stop_waiting(next(iter(self._waiting)))
            self._waiting[opening, result.names] = result, digest

    def _stop_waiting(self, key: tuple[str, tuple[str | None, ...]]) -> None:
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
    """The scores of each player or each seat, as `sides` chooses. Any other has no scores."""
    scores: dict[str | None, Counter[tuple[int, float]]] = defaultdict(Counter)
    for sample, count in samples.items():
        points: dict[str | None, float] = defaultdict(float)
        for result in sample:
            first, second = sides(result)
            points[first] += result.points
            points[second] += 1 - result.points
        for side, own in points.items():
            scores[side][len(sample), own] += count
    return defaultdict(dict, scores)
