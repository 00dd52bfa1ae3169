"""The players' scores, ratings and crosstable."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from starnotation.archive.ratings import Z_95, Rating, Ratings, fit
from starnotation.problems.printable import isolated
from starnotation.problems.wording import counted, listed, shortened

_MAX_NAMES_IN_NOTE = 4


@lru_cache(maxsize=4096)
def player_key(name: str) -> str:
    """A key that is the same for names that differ only in case or spacing."""
    return "".join(normalize("NFKC", name).casefold().split())


@dataclass
class Score:
    """The results of a seat or a player. `rated` has the wins, draws and losses behind `elo`."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: float = 0.0
    rated: tuple[int, int, int] = (0, 0, 0)

    def add(self, won: bool, drawn: bool, seats: int, is_rated: bool) -> None:
        lost = not won and not drawn
        self.wins, self.draws, self.losses = self.wins + won, self.draws + drawn, self.losses + lost
        self.points += won + drawn / seats
        if is_rated:
            self.rated = (self.rated[0] + won, self.rated[1] + drawn, self.rated[2] + lost)

    def to_json(self) -> dict[str, Any]:
        games = self.wins + self.draws + self.losses
        elo, low, high = elo_difference(*self.rated)
        counts = {"games": games, "wins": self.wins, "draws": self.draws, "losses": self.losses}
        rating = {"elo": elo, "elo_low": low, "elo_high": high}
        return counts | {"score": round(self.points / games, 4)} | rating


def elo_difference(wins: int, draws: int, losses: int) -> list[float | None]:
    """The Elo difference that a score implies, and its 95% interval; None where unbounded.

    The interval is Wilson's for the score, with the sample size scaled by the variance that
    draws remove.
    """
    games = wins + draws + losses
    if not games:
        return [None, None, None]
    score = (wins + draws / 2) / games
    variance = (wins + draws / 4) / games - score**2
    effective_games = games * score * (1 - score) / variance if variance > 1e-12 else games
    correction = Z_95**2 / effective_games
    margin = math.sqrt(correction * score * (1 - score) + correction**2 / 4)
    bounds = [(score + correction / 2 + side * margin) / (1 + correction) for side in (-1, 1)]
    return [
        round(400 * math.log10(p / (1 - p)), 1) if 1e-9 < p < 1 - 1e-9 else None
        for p in (score, *bounds)
    ]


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


class Standings:
    """The results of all players. Each is listed under the first spelling of their name."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._scores: dict[str, Score] = defaultdict(Score)
        self._pair_results: dict[tuple[str, str], list[int]] = defaultdict(_no_games)
        self._unrated = 0

    def add(self, players: Mapping[str, str | None], winner: str | None) -> None:
        """Add a finished game. `players` maps seats to names, starting with the first mover."""
        names = [self._display_name(name) for name in players.values()]
        is_rated = len(names) == len({*names}) == 2
        for seat, name in zip(players, names, strict=True):
            if name:
                self._scores[name].add(seat == winner, not winner, len(names), is_rated)
        if is_rated and names[0] and names[1]:
            column = 2 * [*players].index(winner) if winner else 1  # wins, draws or losses
            self._pair_results[names[0], names[1]][column] += 1
        else:
            self._unrated += 1

    def _display_name(self, name: str | None) -> str | None:
        key = player_key(name or "")
        return self._names.setdefault(key, name or "") if key else None

    def points(self, name: str) -> float:
        score = self._scores.get(self._names.get(player_key(name), ""))
        return score.points if score else 0.0

    def ranked(self) -> dict[str, Standing]:
        names, rows = [field.name for field in fields(Standing)], self.to_json(False)["players"]
        return {player: Standing(*map(row.get, names)) for player, row in rows.items()}

    def to_json(self, crosstable: bool) -> dict[str, Any]:
        ratings = fit(self._pair_results)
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
            name: self._scores[name].to_json()
            | _rating_json(ratings.players.get(name))
            | {"group": groups.get(name)}
            for name in names
        }
        report = {
            "players": players,
            "first_move": _rating_json(ratings.first_move),
            "rating_notes": [*self._notes(ratings)],
        }
        return report | {"crosstable": self._crosstable(names)} if crosstable else report

    def _crosstable(self, names: list[str]) -> dict[str, dict[str, dict[str, int]]]:
        table: dict[str, dict[str, dict[str, int]]] = {name: {} for name in names}
        for (first, second), results in self._pair_results.items():
            for name, against, counts in ((first, second, results), (second, first, results[::-1])):
                cell = table[name].setdefault(against, {"wins": 0, "draws": 0, "losses": 0})
                for key, count in zip([*cell], counts, strict=True):
                    cell[key] += count
        rank = {name: index for index, name in enumerate(names)}
        return {
            name: {second: row[second] for second in sorted(row, key=rank.__getitem__)}
            for name, row in table.items()
            if row
        }

    def _notes(self, ratings: Ratings) -> Iterator[str]:
        if len(ratings.groups) > 1:
            yield (
                f"The players fall into {len(ratings.groups):,} groups that never met; "
                "ratings compare only within a group."
            )
        for sets, verb, direction in (
            (ratings.unbeaten, "won", "higher"),
            (ratings.winless, "lost", "lower"),
        ):
            if names := [isolated(shortened(name, 60)) for players in sets for name in players]:
                if (more := len(names) - _MAX_NAMES_IN_NOTE) > 0:
                    names[_MAX_NAMES_IN_NOTE:] = [f"{more:,} more"]
                against = " against the others" if max(map(len, sets)) > 1 else ""
                yield (
                    f"{listed(names, 'and')} {verb} every game{against}. Such a perfect score is "
                    f"rated as if with one more draw, and may be far {direction}."
                )
        if self._unrated and self._scores:
            yield (
                f"Not rated: {counted(self._unrated, 'game')} that did not have two seats with "
                "different names."
            )


def _no_games() -> list[int]:
    return [0, 0, 0]  # not a lambda, so that `Statistics` can be pickled


def _rating_json(rating: Rating | None) -> dict[str, float | None]:
    return dict(zip(("rating", "rating_low", "rating_high"), rating or [None] * 3, strict=True))
