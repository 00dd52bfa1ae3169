"""The part of a verdict that a report needs, without its moves and positions."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

from starnotation.checking.verdict import Verdict, summary
from starnotation.problems.problem import Code, Problem
from starnotation.record.game import Source
from starnotation.rules.board import Seat
from starnotation.rules.outcome import Ending, Outcome

_PLACE_KEYS = ("line", "column", "end_line", "end_column")
_PROBLEM_KEYS = ("code", "severity", *_PLACE_KEYS, "message", "suggestion", "help")


@dataclass(slots=True, repr=False)
class Findings:
    """One game's row in a report. `moves` counts the legal moves of the main line.

    `repeats` counts, by code, the repeated warnings that were left out of `problems`.
    """

    source: Source
    moves: int
    result: str
    outcome: Outcome | None
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    repeats: dict[Code, int] | None = None

    @classmethod
    def of(cls, verdict: Verdict, *, in_full: bool = True) -> "Findings":
        game, moves = verdict.game, len(verdict.line.routes)
        findings = cls(game.source, moves, verdict.result, verdict.outcome, [], game.notes)
        if verdict.flaws and not in_full:
            findings.problems, findings.repeats = verdict.first_of_each()
        elif verdict.flaws or verdict.found:
            findings.problems = verdict.problems
        return findings

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle as plain tuples, because the parent process has to unpickle one for each game."""
        source = self.source
        source_fields = (
            source.file,
            source.number,
            source.line,
            source.column,
            source.text,
            source.format,
        )
        outcome = self.outcome and (self.outcome.winner, self.outcome.ending)
        rest = self.problems, self.notes, self.repeats
        return _unpickle, (source_fields, self.moves, self.result, outcome, *rest)

    @property
    def valid(self) -> bool:
        return not self.problems or all(problem.severity == "warning" for problem in self.problems)

    @property
    def winner(self) -> Seat | None:
        return self.outcome.winner if self.outcome else None

    @property
    def ending(self) -> Ending | None:
        return self.outcome.ending if self.outcome else None

    def to_json(self) -> dict[str, object]:
        """Return the object that `starnote validate --format json` prints."""
        return {
            "file": self.source.file,
            "game": self.source.number,
            "line": self.source.line,
            "valid": self.valid,
            "moves": self.moves,
            "result": self.result,
            "winner": self.winner,
            "ending": self.ending,
            "problems": [
                {key: getattr(one, key) for key in _PROBLEM_KEYS} for one in self.problems
            ],
        }

    def __str__(self) -> str:
        return summary(self.valid, self.outcome, self.moves)

    def __repr__(self) -> str:
        return f"<Findings for game {self.source.number}: {self}>"


_outcome = cache(Outcome)


def _unpickle(
    source_fields: tuple[str, int | None, int, int, str, str],
    moves: int,
    result: str,
    outcome: tuple[Seat | None, Ending] | None,
    *rest: Any,
) -> Findings:
    return Findings(
        Source(*source_fields), moves, result, _outcome(*outcome) if outcome else None, *rest
    )
