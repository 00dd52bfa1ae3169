"""The players of an archive: their scores, who beat whom, and their ratings."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from starnotation.archive.ratings import Z_95, Rating, Ratings, fit
from starnotation.problems.wording import counted, listed, shortened

_MOST_NAMED = 4


@lru_cache(maxsize=4096)
def same_player(name: str) -> str:
    """Equal for names that differ only in case or spacing."""
    return "".join(normalize("NFKC", name).casefold().split())


@dataclass
class Score:
    """One seat's or one player's finished games. `duels` are its scores in rated two-seat games."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: float = 0.0
    duels: tuple[int, int, int] = (0, 0, 0)

    def add(self, won: bool, drawn: bool, seats: int, is_duel: bool) -> None:
        lost = not won and not drawn
        self.wins, self.draws, self.losses = self.wins + won, self.draws + drawn, self.losses + lost
        self.points += won + drawn / seats
        if is_duel:
            self.duels = (self.duels[0] + won, self.duels[1] + drawn, self.duels[2] + lost)

    def to_json(self) -> dict[str, Any]:
        games = self.wins + self.draws + self.losses
        elo, low, high = elo_difference(*self.duels)
        counts = {"games": games, "wins": self.wins, "draws": self.draws, "losses": self.losses}
        rating = {"elo": elo, "elo_low": low, "elo_high": high}
        return counts | {"score": round(self.points / games, 4)} | rating


def elo_difference(wins: int, draws: int, losses: int) -> list[float | None]:
    """The estimate and its 95% interval; None where it is unbounded.

    The interval is Wilson's for the score, with the sample size scaled by the variance that
    draws remove.
    """
    games = wins + draws + losses
    if not games:
        return [None, None, None]
    score = (wins + draws / 2) / games
    variance = (wins + draws / 4) / games - score**2
    size = games * score * (1 - score) / variance if variance > 1e-12 else games
    pull = Z_95**2 / size
    spread = math.sqrt(pull * score * (1 - score) + pull**2 / 4)
    bounds = [(score + pull / 2 + side * spread) / (1 + pull) for side in (-1, 1)]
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
    """A player goes by the first spelling of its name."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._scores: dict[str, Score] = defaultdict(Score)
        self._duels: dict[tuple[str, str], list[int]] = defaultdict(_no_games)
        self._unrated = 0

    def add(self, players: Mapping[str, str | None], winner: str | None) -> None:
        """A finished game. `players` has each seat's name, from the seat that moved first."""
        names = [self._known_as(name) for name in players.values()]
        is_duel = len(names) == len({*names}) == 2
        for seat, name in zip(players, names, strict=True):
            if name:
                self._scores[name].add(seat == winner, not winner, len(names), is_duel)
        if is_duel and names[0] and names[1]:
            self._duels[names[0], names[1]][2 * [*players].index(winner) if winner else 1] += 1
        else:
            self._unrated += 1

    def _known_as(self, name: str | None) -> str | None:
        key = same_player(name or "")
        return self._names.setdefault(key, name or "") if key else None

    def points(self, name: str) -> float:
        score = self._scores.get(self._names.get(same_player(name), ""))
        return score.points if score else 0.0

    def in_order(self) -> dict[str, Standing]:
        names, rows = [one.name for one in fields(Standing)], self.to_json(False)["players"]
        return {player: Standing(*map(row.get, names)) for player, row in rows.items()}

    def to_json(self, crosstable: bool) -> dict[str, Any]:
        ratings = fit(self._duels)
        groups = {name: at for at, group in enumerate(ratings.groups, 1) for name in group}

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
            | _keys(ratings.players.get(name))
            | {"group": groups.get(name)}
            for name in names
        }
        figures = {
            "players": players,
            "first_move": _keys(ratings.first_move),
            "rating_notes": [*self._notes(ratings)],
        }
        return figures | {"crosstable": self._crosstable(names)} if crosstable else figures

    def _crosstable(self, names: list[str]) -> dict[str, dict[str, dict[str, int]]]:
        table: dict[str, dict[str, dict[str, int]]] = {name: {} for name in names}
        for (one, other), results in self._duels.items():
            for name, against, own in ((one, other, results), (other, one, results[::-1])):
                cell = table[name].setdefault(against, {"wins": 0, "draws": 0, "losses": 0})
                for key, count in zip([*cell], own, strict=True):
                    cell[key] += count
        place = {name: at for at, name in enumerate(names)}
        return {
            name: {other: row[other] for other in sorted(row, key=place.__getitem__)}
            for name, row in table.items()
            if row
        }

    def _notes(self, ratings: Ratings) -> Iterator[str]:
        if len(ratings.groups) > 1:
            yield (
                f"The players fall into {len(ratings.groups):,} groups that never met; "
                "ratings compare only within a group."
            )
        for sets, did, way in (
            (ratings.unbeaten, "won", "higher"),
            (ratings.winless, "lost", "lower"),
        ):
            if names := [shortened(name, 24) for one in sets for name in one]:
                more = [f"{len(names) - _MOST_NAMED:,} more"] if len(names) > _MOST_NAMED else []
                against = " against the others" if any(len(one) > 1 for one in sets) else ""
                yield (
                    f"{listed(names[:_MOST_NAMED] + more, 'and')} {did} every game{against}. Such "
                    f"a perfect score is rated as if with one more draw, and may be far {way}."
                )
        if self._unrated and self._scores:
            yield (
                f"Not rated: {counted(self._unrated, 'game')} that did not have two seats with "
                "different names."
            )


def _no_games() -> list[int]:
    return [0, 0, 0]


def _keys(rating: Rating | None) -> dict[str, float | None]:
    return dict(zip(("rating", "rating_low", "rating_high"), rating or [None] * 3, strict=True))
