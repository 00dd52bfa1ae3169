"""Pair up two players' games, to feed the SPRT and to notice when they keep repeating games."""

from collections import defaultdict

from starnotation.matches.sprt import Sprt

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
