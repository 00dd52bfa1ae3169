"""The standings: each seat's and each player's results, the ratings, and the crosstable.

A game is *rated* if it has two seats with different names, and is part of a sample. The *lead* is
the Elo difference that two players' games against each other imply.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from math import inf
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from starnotation.problems.wording import counted, isolated, listed, shortened
from starnotation.ratings.elo import (
    Z_95,
    DigestSet,
    Estimate,
    Result,
    Sample,
    Samples,
    Score,
    Trial,
    elo_difference,
    games_in,
    scores_by,
)
from starnotation.rules.board import COLOURS
from starnotation.rules.results import Outcome

if TYPE_CHECKING:
    from starnotation.ratings.bradley_terry import Fit

# With fewer games than this, intervals do not hold the truth 93% to 97% of the time in simulation.
MIN_GAMES_FOR_INTERVAL = 30
_MAX_NAMES_IN_NOTE = 4

# How many games gave each share of a point: 1 is a win, 0 a loss, and any other a draw.
Shares = Counter[float]
Json = dict[str, Any]


@lru_cache(maxsize=4096)
def player_key(name: str) -> str:
    """A key that is the same for names that differ only in case or spacing."""
    return "".join(normalize("NFKC", name).casefold().split())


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
    points: float


@dataclass(eq=False)
class Lead:
    """`pentanomial` counts the pairs in which the first player scored 0, ½, 1, 1½ and 2 points."""

    lead: float | None = None
    lead_low: float | None = None
    lead_high: float | None = None
    lead_players: list[str] | None = None
    pentanomial: list[int] | None = None


class Standings:
    """The results of finished games. A player is listed under their first spelling.

    `repeated` counts the games that have the players, moves and result of an earlier one.
    `quantile` sets the width of every interval. `spellings` has the names by their keys.
    """

    repeated = _unrated = 0
    quantile = Z_95

    def __init__(self) -> None:
        self.spellings = {"": ""}
        self._players: dict[str, Shares] = defaultdict(Counter)
        self._seats: dict[str, Shares] = defaultdict(Counter)
        self._duels: dict[tuple[str, ...], Shares] = defaultdict(Counter)  # by player and opponent
        self._digests, self._samples = DigestSet(), Samples()

    def add_result(
        self, players: Mapping[str, str], outcome: Outcome, opening: str, digest: bytes
    ) -> Sample | None:
        """`players` maps seats to names, from the first mover on. `digest` is the same for games
        that repeat each other, and empty if that cannot be told. The rest is as in `Samples.add`.
        """
        is_new = self._digests.add(digest)
        if not is_new:
            self.repeated += 1
        names = tuple(map(self.spelling, players.values()))
        if outcome.is_draw:
            shares = [1 / max(2, len(names))] * len(names)
        else:
            shares = [1.0 if seat == outcome.winner else 0.0 for seat in players]
        for seat, name, share in zip(players, names, shares, strict=True):
            self._seats[seat][share] += 1
            self._players[name][share] += 1
        if len(names) == len({*names} - {""}) == 2:
            self._duels[names][shares[0]] += 1
            self._duels[names[::-1]][shares[1]] += 1
        else:
            self._unrated += 1
        if len(names) != 2:
            return None
        if names[0] == names[1]:
            names = ("", "")  # such a game tells of the seats only
        result = Result(names, tuple(players), shares[0])
        return self._samples.add(Trial(result, digest, is_new), opening)

    def spelling(self, name: str) -> str:
        return self.spellings.setdefault(player_key(name), name)

    def points(self, player: str) -> float:
        return _points(self._players[player])

    def lead(self, *names: str) -> Lead:
        """The lead of the first of two players. Any other number of players have none."""
        if len(names) != 2:
            return Lead()
        samples = self._samples.counts()
        duels = {sample: samples[sample] for sample in samples if {*sample[0].names} == {*names}}
        scores = scores_by(duels)[names[0]]
        pentanomial = [scores[Score(2, halves / 2)] for halves in range(5)]
        lead, low, high = elo_difference(scores, self.quantile)
        results_vary = len({points / games for games, points in scores}) > 1
        if games_in(scores) < MIN_GAMES_FOR_INTERVAL or not results_vary:
            low = high = None
        if scores and lead is None:  # a perfect score gets one more draw, as in the ratings
            scores[Score(1, 0.5)] = 1
            lead = elo_difference(scores).value
        return Lead(lead, low, high, [*names], pentanomial)

    @property
    def players(self) -> dict[str, Standing]:
        """The players by name, in order of rating. Each access fits the ratings again."""
        return {
            name: Standing(*(row[field.name] for field in fields(Standing)))
            for name, row in self.to_json()["players"].items()
        }

    def to_json(self, *, crosstable: bool = False) -> Json:
        samples = self._samples.counts()
        rated = {sample: samples[sample] for sample in samples if all(sample[0].names)}
        ratings, groups, first_move, notes = {}, {}, Estimate(), []
        if rated:
            from starnotation.ratings.bradley_terry import Fit

            fit = Fit(rated, self.quantile)
            ratings, groups, first_move = fit.players, fit.groups, fit.first_move
            notes = [*_notes(fit)]
        rated_scores = scores_by(rated)
        rows = self._rows(self._players, scores_by(samples))
        for name, row in rows.items():
            row |= ratings.get(name, Estimate()).to_json("rating")
            row |= {"group": groups.get(name), "rated_games": games_in(rated_scores[name])}

        def rank(name: str) -> tuple[Any, ...]:
            return groups.get(name, inf), -(rows[name]["rating"] or 0), -self.points(name), name

        if self._unrated and rows:
            games = counted(self._unrated, "game")
            notes.append(f"Not rated: {games} that did not have two seats with different names.")
        ranking = sorted(rows, key=rank)
        in_order_seen = dict.fromkeys(name for name in self.spellings.values() if name in ratings)
        seats = self._rows(self._seats, scores_by(samples, "seats"))
        report = {
            "repeated": self.repeated,
            "seats": {seat: seats[seat] for seat in COLOURS if seat in seats},
            "players": {name: rows[name] for name in ranking},
            "first_move": first_move.to_json("rating"),
            "rating_notes": notes,
            "repeated_pairs": self._samples.repeated_pairs,
            **vars(self.lead(*in_order_seen)),
        }
        if crosstable:
            report["crosstable"] = self._crosstable(ranking)
        return report

    def _rows(self, results: dict[str, Shares], scores: dict[str, Counter[Score]]) -> Json:
        return {
            side: {
                "games": shares.total(),
                **_record(shares),
                "points": round(_points(shares), 4),
                "score": round(_points(shares) / shares.total(), 4),
                **elo_difference(scores[side], self.quantile).to_json("elo"),
            }
            for side, shares in results.items()
            if side and shares
        }

    def _crosstable(self, ranking: list[str]) -> Json:
        place = {name: number for number, name in enumerate(ranking)}
        table: Json = {}
        for name, opponent in sorted(self._duels, key=lambda names: [*map(place.get, names)]):
            table.setdefault(name, {})[opponent] = _record(self._duels[name, opponent])
        return table


def _points(shares: Shares) -> float:
    return sum(share * games for share, games in shares.items())


def _record(shares: Shares) -> Json:
    wins, losses = shares[1], shares[0]
    return {"wins": wins, "draws": shares.total() - wins - losses, "losses": losses}


def _notes(fit: "Fit") -> Iterator[str]:
    groups = max(fit.groups.values())
    if groups > 1:
        yield (
            f"The players fall into {groups:,} groups that never met; "
            "ratings compare only within a group."
        )
    if fit.first_move.low is None:
        yield "There are too many players for the ratings to have intervals."
    for names, did, direction in (fit.unbeaten, "won", "higher"), (fit.winless, "lost", "lower"):
        # The names of two builds of an engine are long, and often differ only at their ends.
        shown = [isolated(shortened(name, 80)) for name in names[:_MAX_NAMES_IN_NOTE]]
        if len(names) > len(shown):
            shown.append(f"{len(names) - len(shown):,} more")
        if shown:
            yield (
                f"{listed(shown, 'and')} {did} every game against the rest. That gives no finite "
                f"rating, so one draw is added; the truth may be far {direction}."
            )
