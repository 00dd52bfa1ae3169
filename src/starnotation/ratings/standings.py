"""The players' scores, ratings and crosstable."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from starnotation.problems.wording import counted, isolated, listed, shortened
from starnotation.ratings.elo import Lead, Result, Samples, SampleScores, elo_difference, scores_by
from starnotation.rules.board import COLOURS

_MAX_NAMES_IN_NOTE = 4
# The names of two builds of an engine are long, and often differ only at their ends.
_MAX_NAME_LENGTH = 80
_RESULT_KEYS = {1.0: "wins", 0.5: "draws", 0.0: "losses"}


@lru_cache(maxsize=4096)
def player_key(name: str) -> str:
    """A key that is the same for names that differ only in case or spacing."""
    return "".join(normalize("NFKC", name).casefold().split())


@dataclass
class Score:
    """The results of a seat or a player."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: float = 0.0

    def add(self, won: bool, drawn: bool, seats: int) -> None:
        self.wins += won
        self.draws += drawn
        self.losses += not won and not drawn
        self.points += won + drawn / seats

    def to_json(self, samples: SampleScores) -> dict[str, Any]:
        games = self.wins + self.draws + self.losses
        elo, low, high = elo_difference(samples)
        counts = {"games": games, "wins": self.wins, "draws": self.draws, "losses": self.losses}
        score = {"points": round(self.points, 4), "score": round(self.points / games, 4)}
        return counts | score | {"elo": elo, "elo_low": low, "elo_high": high}


@dataclass(frozen=True)
class Standing:
    """One player's finished games. The ratings and the group are None if none of them is rated."""

    games: int
    wins: int
    draws: int
    losses: int
    score: float
    rating: float | None
    rating_low: float | None
    rating_high: float | None
    group: int | None
    points: float = 0.0


class Standings:
    """The results of all seats and players. A player is listed under their first spelling."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._scores: dict[str, Score] = defaultdict(Score)
        self._seats: dict[str, Score] = defaultdict(Score)
        self._results: Counter[Result] = Counter()
        self._samples = Samples()
        self._unrated = 0

    def add(
        self, players: Mapping[str, str | None], winner: str | None, opening: str, digest: bytes
    ) -> None:
        """Add a finished game. `players` maps seats to names, starting with the first mover.

        `opening` and `digest` are as for `Samples.add`.
        """
        seats, names = tuple(players), tuple(map(self._display_name, players.values()))
        for seat, name in zip(seats, names, strict=True):
            self._seats[seat].add(seat == winner, not winner, len(seats))
            if name:
                self._scores[name].add(seat == winner, not winner, len(seats))
        if len(seats) == 2:
            if names[0] == names[1]:
                names = (None, None)  # such a game tells of the seats only
            result = Result(names, seats, float(winner == seats[0]) if winner else 0.5)
            self._samples.add(result, opening, digest)
        if len(seats) == 2 and None not in names:
            self._results[result] += 1
        else:
            self._unrated += 1

    def _display_name(self, name: str | None) -> str | None:
        key = player_key(name or "")
        return self._names.setdefault(key, name or "") if key else None

    def points(self, name: str) -> float:
        score = self._scores.get(self._names.get(player_key(name), ""))
        return score.points if score else 0.0

    def lead(self, player: str, opponent: str, *, after_verdict: bool = False) -> Lead:
        spellings = (self._names.get(player_key(name), name) for name in (player, opponent))
        scores = self._samples.scores_against(*spellings)
        return Lead.of([player, opponent], scores, after_verdict=after_verdict)

    def ranked(self) -> dict[str, Standing]:
        names, rows = [field.name for field in fields(Standing)], self.to_json(False)["players"]
        return {player: Standing(*map(row.get, names)) for player, row in rows.items()}

    def to_json(self, crosstable: bool) -> dict[str, Any]:
        samples = self._samples.counts()
        by_player = scores_by(samples, lambda result: result.names)
        by_seat = scores_by(samples, lambda result: result.seats)
        from starnotation.ratings.bradley_terry import fit

        ratings = fit(samples)
        groups = {name: index for index, group in enumerate(ratings.groups, 1) for name in group}

        def rank(name: str) -> tuple[float, float, float, str]:
            rating = ratings.players.get(name)
            return (
                groups.get(name, math.inf),
                -rating.value if rating else 0,
                -self._scores[name].points,
                name,
            )

        names = sorted(self._scores, key=rank)
        players = {
            name: self._scores[name].to_json(by_player[name])
            | _rating_json(ratings.players.get(name))
            | {"group": groups.get(name)}
            for name in names
        }
        rated = [name for name in self._names.values() if name in ratings.players]
        report = {
            "seats": {s: self._seats[s].to_json(by_seat[s]) for s in COLOURS if s in self._seats},
            "players": players,
            "first_move": _rating_json(ratings.first_move),
            "rating_notes": [*self._notes(ratings)],
            "repeated_pairs": self._samples.repeated_pairs,
            **(self.lead(*rated) if len(rated) == 2 else Lead()).to_json(),
        }
        return report | {"crosstable": self._crosstable(names)} if crosstable else report

    def _crosstable(self, names: list[str]) -> dict[str, dict[str, dict[str, int]]]:
        table: dict[str, dict[str, dict[str, int]]] = {name: {} for name in names}
        for (players, _, points), count in self._results.items():
            first, second = map(str, players)
            for name, against, own in ((first, second, points), (second, first, 1 - points)):
                cell = table[name].setdefault(against, {"wins": 0, "draws": 0, "losses": 0})
                cell[_RESULT_KEYS[own]] += count
        rank = {name: index for index, name in enumerate(names)}
        return {
            name: {second: row[second] for second in sorted(row, key=rank.__getitem__)}
            for name, row in table.items()
            if row
        }

    def _notes(self, ratings: Any) -> Iterator[str]:
        if len(ratings.groups) > 1:
            yield (
                f"The players fall into {len(ratings.groups):,} groups that never met; "
                "ratings compare only within a group."
            )
        yield from _perfect_score_notes(ratings.unbeaten, "won", "lost points only to", "higher")
        yield from _perfect_score_notes(ratings.winless, "lost", "took points only from", "lower")
        if self._unrated and self._scores:
            yield (
                f"Not rated: {counted(self._unrated, 'game')} that did not have two seats with "
                "different names."
            )


def _perfect_score_notes(
    sets: list[list[str]], alone: str, together: str, direction: str
) -> Iterator[str]:
    """`alone` says what a player with a perfect score did, and `together` what a set did."""
    singles = [players[0] for players in sets if len(players) == 1]
    in_sets = [name for players in sets if len(players) > 1 for name in players]
    facts = [f"{_some_names(singles)} {alone} every game."] if singles else []
    facts += [f"{_some_names(in_sets)} {together} each other."] if in_sets else []
    if facts:
        yield (
            f"{' '.join(facts)} That gives no finite rating, so one draw is added; the truth may "
            f"be far {direction}."
        )


def _some_names(names: list[str]) -> str:
    shown = [isolated(shortened(name, _MAX_NAME_LENGTH)) for name in names[:_MAX_NAMES_IN_NOTE]]
    more = len(names) - len(shown)
    return listed([*shown, f"{more:,} more"] if more else shown, "and")


def _rating_json(rating: Any) -> dict[str, float | None]:
    return dict(zip(("rating", "rating_low", "rating_high"), rating or [None] * 3, strict=True))
