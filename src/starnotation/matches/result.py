"""The state of a match, which is also its result."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from starnotation.archive.lead import Lead
from starnotation.archive.statistics import Statistics
from starnotation.checking.verdict import Verdict
from starnotation.matches.players import Entrant
from starnotation.matches.sprt import Sprt
from starnotation.problems.wording import counted
from starnotation.record.move_data import data_in

# A move overruns if it takes longer than its limit times the factor, plus these seconds. The
# seconds allow for the delay of talking to an engine through pipes.
_OVERRUN_FACTOR, _OVERRUN_SECONDS = 1.1, 0.02


class Overrun(NamedTuple):
    """How many of a player's moves were late, and the seconds that the slowest took."""

    moves: int
    slowest: float


@dataclass(repr=False)
class Match:
    """The state of a match. `statistics` cover all the games in its file.

    `played` is how many of the `planned` games are in the file, and `resumed` is how many were
    there when this run began. `only_repeats` is true if the match stopped early because the players
    kept repeating earlier games. `forfeits`, `time_losses` and `overruns` are keyed by player name,
    and leave out the players who have none.
    """

    names: list[str]
    planned: int
    test: Sprt | None
    statistics: Statistics = field(default_factory=Statistics)
    played: int = 0
    resumed: int = 0
    notes: list[str] = field(default_factory=list)
    only_repeats: bool = False
    forfeits: Counter[str] = field(default_factory=Counter)
    time_losses: Counter[str] = field(default_factory=Counter)
    overruns: dict[str, Overrun] = field(default_factory=dict)

    @property
    def repeated(self) -> int:
        """How many games have the players and moves of an earlier one."""
        return self.statistics.repeated

    @property
    def accepted(self) -> str | None:
        """The hypothesis that the SPRT has accepted, "H0" or "H1", or None without a verdict."""
        return self.test.accepted if self.test else None

    @property
    def llr(self) -> float | None:
        """The SPRT's log-likelihood ratio."""
        return self.test.llr if self.test else None

    @property
    def undecided(self) -> bool:
        """Whether the SPRT has no verdict, or the match stopped because its games only repeat."""
        return self.only_repeats or (self.test is not None and not self.accepted)

    @property
    def _lead(self) -> Lead:
        if len(self.names) != 2:
            return Lead()
        return self.statistics.lead(*self.names, after_verdict=bool(self.accepted))

    @property
    def pentanomial(self) -> list[int] | None:
        """The numbers of distinct pairs in which the first player scored 0, ½, 1, 1½ and 2."""
        return self._lead.pentanomial

    @property
    def lead(self) -> float | None:
        """The first player's lead in Elo, if the match has exactly two players."""
        return self._lead.elo

    @property
    def lead_low(self) -> float | None:
        """The lower end of the lead's 95% interval, where the games can give one."""
        return self._lead.low

    @property
    def lead_high(self) -> float | None:
        return self._lead.high

    def clear(self) -> None:
        """Forget all games, to count them again."""
        self.statistics, self.played = Statistics(), 0
        self.test = self.test and Sprt(self.test.elo0, self.test.elo1)
        self.forfeits, self.time_losses, self.overruns = Counter(), Counter(), {}

    def add(self, verdict: Verdict, entrants: Sequence[Entrant]) -> None:
        """Count a planned game, with any forfeit, loss on time or overruns in it.

        `entrants` are in the order of the seats.
        """
        self.played += 1
        start = verdict.line.start
        for place, (name, _, _) in enumerate(entrants):
            if verdict.winner != start.rules.seats[place] and verdict.ending == "forfeit":
                self.forfeits[name] += 1
            if verdict.winner != start.rules.seats[place] and verdict.ending == "time":
                self.time_losses[name] += 1
            if (limit := entrants[place].limit) and limit.seconds:
                for move in verdict.game.moves[(place - start.place) % 2 :: 2]:
                    with suppress(KeyError, ValueError):  # an opening's moves are not timed
                        self._count_if_overrun(
                            name, float(data_in(move.comments)["emt"]), limit.seconds
                        )

    def _count_if_overrun(self, name: str, seconds: float, limit: float) -> None:
        if seconds > _OVERRUN_FACTOR * limit + _OVERRUN_SECONDS:
            moves, slowest = self.overruns.get(name, (0, 0.0))
            self.overruns[name] = Overrun(moves + 1, max(slowest, seconds))

    def to_json(self) -> dict[str, Any]:
        """The object that `starnote match --format json` prints."""
        test = self.test and {"elo0": self.test.elo0, "elo1": self.test.elo1}
        sprt = test and test | {"llr": round(self.llr or 0, 3), "accepted": self.accepted}
        return self.statistics.to_json(crosstable=True) | {
            "resumed": self.resumed,
            **self._lead.to_json(),
            "sprt": sprt,
            "undecided": self.undecided,
            "only_repeats": self.only_repeats,
            "forfeits": dict(self.forfeits),
            "time_losses": dict(self.time_losses),
            "overruns": {name: overrun._asdict() for name, overrun in self.overruns.items()},
        }

    def __repr__(self) -> str:
        forfeits = f", {self.forfeits.total():,} forfeited" if self.forfeits else ""
        undecided = ", undecided" if self.undecided else ""
        return f"<Match: {self.played:,} of {counted(self.planned, 'game')}{forfeits}{undecided}>"
