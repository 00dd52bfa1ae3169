"""The state of a match, which is also its result."""

from dataclasses import dataclass, field
from typing import Any

from starnotation.archive.statistics import Statistics
from starnotation.matches.sprt import Sprt
from starnotation.problems.wording import counted


@dataclass(repr=False)
class Match:
    """The state of a match. `statistics` cover all the games in its file.

    `played` is how many of the `planned` games the file has, and `resumed` how many it had at the
    start. `repeated` counts the games with the same moves as an earlier one, which add no evidence.
    `accepted` is the hypothesis that the SPRT has accepted, and `llr` its log-likelihood ratio.
    """

    names: list[str]
    planned: int
    test: Sprt | None
    statistics: Statistics = field(default_factory=Statistics)
    played: int = 0
    resumed: int = 0
    repeated: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def accepted(self) -> str | None:
        return self.test.accepted if self.test else None

    @property
    def llr(self) -> float | None:
        return self.test.llr if self.test else None

    def to_json(self) -> dict[str, Any]:
        """The object that `starnote match --format json` prints."""
        test = self.test and {"elo0": self.test.elo0, "elo1": self.test.elo1}
        sprt = test and test | {"llr": round(self.llr or 0, 3), "accepted": self.accepted}
        own = {"resumed": self.resumed, "repeated": self.repeated, "sprt": sprt}
        return self.statistics.to_json(crosstable=True) | own

    def __repr__(self) -> str:
        return f"<Match: {self.played:,} of {counted(self.planned, 'game')}>"
