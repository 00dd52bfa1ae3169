"""The pairs of games between two players, which feed the SPRT and show when games only repeat."""

from collections import defaultdict

from starnotation.matches.sprt import Sprt

# With very few openings, even players who vary can repeat a whole round of them by chance.
_MIN_REPEATS = 5


class Pairs:
    """`only_repeat` is set once every opening in turn has given a pair that was seen before."""

    def __init__(self, opening_count: int, test: Sprt | None) -> None:
        self.only_repeat = False
        self._test, self._max_repeats = test, max(opening_count, _MIN_REPEATS)
        self._waiting: dict[int, list[tuple[bytes, float]]] = defaultdict(list)
        self._seen: set[tuple[bytes, bytes]] = set()
        self._next_number, self._repeats = 1, 0

    def add(self, number: int, points: float, digest: bytes) -> None:
        """Add a game of the pair with this number. `points` are for the test's first player."""
        self._waiting[number].append((digest, points))
        # Pairs count in schedule order. Short games end first, which would bias the test.
        while len(self._waiting[self._next_number]) == 2:
            digests, both_points = zip(*sorted(self._waiting.pop(self._next_number)), strict=True)
            self._next_number += 1
            self._repeats = self._repeats + 1 if digests in self._seen else 0
            self.only_repeat |= self._repeats >= self._max_repeats
            self._seen.add(digests)
            if self._test and not self._repeats:
                self._test.add(sum(both_points))
