"""The standings: each seat's and each player's results, the ratings, and the crosstable.

A game is *rated* if it has two seats with different names, and is part of a sample. The *lead* is
the Elo difference that two players' games against each other imply.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple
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

if TYPE_CHECKING:
    from starnotation.ratings.bradley_terry import Fit

# With fewer games than this, intervals do not hold the truth 93% to 97% of the time in simulation.
MIN_GAMES_FOR_INTERVAL = 30
_MAX_NAMES_IN_NOTE = 4
_COLUMNS = ("wins", "draws", "losses")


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


class Lead(NamedTuple):
    """`pentanomial` counts the pairs in which the first player scored 0, ½, 1, 1½ and 2 points."""

    lead: float | None = None
    lead_low: float | None = None
    lead_high: float | None = None
    lead_players: list[str] | None = None
    pentanomial: list[int] | None = None


class Standings:
    """The results of finished games. A player is listed under their first spelling.

    `repeated` counts the games that have the players, moves and result of an earlier one.
    `quantile` sets the width of every interval.
    """

    def __init__(self) -> None:
        self.repeated = self._unrated = 0
        self.quantile = Z_95
        self._spellings = {"": ""}
        self._players: dict[str, Counter[str]] = defaultdict(Counter)
        self._seats: dict[str, Counter[str]] = defaultdict(Counter)
        self._duels: Counter[tuple[str, str, str]] = Counter()  # by player, opponent and column
        self._digests, self._samples = DigestSet(), Samples()

    def add_result(
        self, players: Mapping[str, str], winner: str | None, opening: str, digest: bytes
    ) -> Sample | None:
        """`players` maps seats to names, from the first mover on. `digest` is the same for games
        that repeat each other, and empty if that cannot be told. The rest is as in `Samples.add`.
        """
        is_new = self._digests.add(digest)
        if not is_new:
            self.repeated += 1
        names = tuple(map(self.spelling, players.values()))
        is_duel = len(names) == len({*names} - {""}) == 2
        if not is_duel:
            self._unrated += 1
        shares = []
        for seat, name, opponent in zip(players, names, reversed(names), strict=True):
            if winner:
                column, share = ("wins", 1.0) if seat == winner else ("losses", 0.0)
            else:
                column, share = "draws", 1 / len(names)
            shares.append(share)
            for row in self._seats[seat], self._players[name]:
                row[column] += 1
                row["points"] += share  # type: ignore[assignment]
            if is_duel:
                self._duels[name, opponent, column] += 1
        if len(names) != 2:
            return None
        if names[0] == names[1]:
            names = ("", "")  # such a game tells of the seats only
        result = Result(names, tuple(players), shares[0])
        return self._samples.add(Trial(result, digest, is_new), opening)

    def spelling(self, name: str) -> str:
        return self._spellings.setdefault(player_key(name), name)

    def points(self, player: str) -> float:
        return self._players[self.spelling(player)]["points"]

    def lead(self, *names: str) -> Lead:
        """The lead of the first of two players. Any other number of players have none."""
        if len(names) != 2:
            return Lead()
        both = {*map(self.spelling, names)}
        samples = self._samples.counts()
        duels = {sample: samples[sample] for sample in samples if {*sample[0].names} == both}
        scores = scores_by(duels)[self.spelling(names[0])]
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

    def to_json(self, *, crosstable: bool = False) -> dict[str, Any]:
        samples = self._samples.counts()
        rated = {sample: samples[sample] for sample in samples if all(sample[0].names)}
        ratings, groups, first_move, notes = {}, {}, Estimate(), []
        if rated:
            from starnotation.ratings.bradley_terry import Fit

            fit = Fit(rated, self.quantile)
            ratings, first_move, notes = fit.players, fit.first_move, [*_notes(fit)]
            groups = {name: n for n, group in enumerate(fit.groups, 1) for name in group}

        rated_scores = scores_by(rated)
        rows = self._rows(self._players, scores_by(samples))
        for name, row in rows.items():
            row |= ratings.get(name, Estimate()).to_json("rating")
            row |= {"group": groups.get(name), "rated_games": games_in(rated_scores[name])}

        def rank(name: str) -> tuple[float, float, float, str]:
            row = rows[name]
            return row["group"] or len(rows) + 1, -(row["rating"] or 0), -row["points"], name

        if self._unrated and rows:
            games = counted(self._unrated, "game")
            notes.append(f"Not rated: {games} that did not have two seats with different names.")
        ranking = sorted(rows, key=rank)
        seats = self._rows(self._seats, scores_by(samples, "seats"))
        report = {
            "repeated": self.repeated,
            "seats": {seat: seats[seat] for seat in COLOURS if seat in seats},
            "players": {name: rows[name] for name in ranking},
            "first_move": first_move.to_json("rating"),
            "rating_notes": notes,
            "repeated_pairs": self._samples.repeated_pairs,
            **self.lead(*(name for name in self._spellings.values() if name in ratings))._asdict(),
        }
        if crosstable:
            report["crosstable"] = self._crosstable(ranking)
        return report

    def _rows(
        self, results: dict[str, Counter[str]], scores: dict[str, Counter[Score]]
    ) -> dict[str, dict[str, Any]]:
        rows = {}
        for side, result in results.items():
            counts = {column: result[column] for column in _COLUMNS}
            games = sum(counts.values())
            if side and games:
                rows[side] = {
                    "games": games,
                    **counts,
                    "points": round(result["points"], 4),
                    "score": round(result["points"] / games, 4),
                    **elo_difference(scores[side], self.quantile).to_json("elo"),
                }
        return rows

    def _crosstable(self, ranking: list[str]) -> dict[str, dict[str, dict[str, int]]]:
        place = {name: number for number, name in enumerate(ranking)}
        table: dict[str, dict[str, dict[str, int]]] = {}
        for name, other, _ in sorted(self._duels, key=lambda key: (place[key[0]], place[key[1]])):
            cell = {column: self._duels[name, other, column] for column in _COLUMNS}
            table.setdefault(name, {})[other] = cell
        return table


def _notes(fit: "Fit") -> Iterator[str]:
    if len(fit.groups) > 1:
        yield (
            f"The players fall into {len(fit.groups):,} groups that never met; "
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
