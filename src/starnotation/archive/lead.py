"""One player's lead over another, from the score of their games against each other."""

from typing import Any, NamedTuple

from starnotation.archive.elo import Z_95, SampleScores, elo_difference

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
