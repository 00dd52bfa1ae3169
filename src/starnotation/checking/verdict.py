"""The result of checking a record.

A `Verdict` holds the game and its replay. `Findings` are the part of it that a report needs, and
are small enough to send between processes.
"""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from starnotation.checking.messages import problem_of
from starnotation.checking.replay import Flaw, PlayedLine, PlayedMove
from starnotation.problems.problem import Code, Problem
from starnotation.problems.wording import counted
from starnotation.record.game import Game, Source
from starnotation.rules.board import Seat
from starnotation.rules.position import Position
from starnotation.rules.results import Ending, Outcome, describe_outcome


class _HasOutcome:
    __slots__ = ()
    outcome: Outcome | None

    @property
    def winner(self) -> Seat | None:
        return self.outcome.winner if self.outcome else None

    @property
    def ending(self) -> Ending | None:
        return self.outcome.ending if self.outcome else None


@dataclass(repr=False)
class Verdict(_HasOutcome):
    """A checked game, with its problems, its legal moves and its ending.

    `result` is what the record states, and `outcome` is what was verified in a valid game. `start`
    is None if the tags do not determine a start position. The warnings about moves are `flaws`,
    which are worded only when they are asked for, and `found` has all the other problems.
    """

    game: Game
    start: Position | None
    line: PlayedLine
    result: str
    outcome: Outcome | None
    found: list[Problem]
    flaws: list[Flaw] = field(compare=False)  # They follow from the game.

    def __post_init__(self) -> None:
        self.first_error = _first_error(self.found) if self.found else None
        self.valid = self.first_error is None
        if not self.valid:
            self.outcome = None

    @cached_property
    def problems(self) -> list[Problem]:
        return _in_text_order([problem_of(flaw) for flaw in self.flaws] + self.found)

    def first_of_each(self) -> tuple[list[Problem], dict[Code, int]]:
        """Return the problems without repeated move warnings, and the number left out by code."""
        kept = []
        left_out: dict[Code, int] = {}
        for flaw in self.flaws:
            if flaw.code in left_out:
                left_out[flaw.code] += 1
            else:
                kept.append(problem_of(flaw))
                left_out[flaw.code] = 0
        return _in_text_order(kept + self.found), left_out

    @property
    def moves(self) -> list[PlayedMove]:
        """The legal moves of the main line."""
        return self.line.moves

    @property
    def final(self) -> Position | None:
        """The position after the last legal move of the main line."""
        return self.line.position(len(self.line.routes)) if self.start else None

    def positions(self) -> list[Position]:
        """Return the start, then the position after each legal move of the main line."""
        return [self.start, *(played.after for played in self.moves)] if self.start else []

    def __str__(self) -> str:
        return summary(self.valid, self.outcome, len(self.line.routes))

    def __repr__(self) -> str:
        return f"<Verdict: {self}>"

    def _repr_html_(self) -> str:
        from starnotation_viewer.notebook import page

        return page(self)


def _first_error(problems: list[Problem]) -> Problem | None:
    return next((one for one in _in_text_order(problems) if one.severity == "error"), None)


def _in_text_order(problems: list[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda problem: problem.span[:2])


@lru_cache(maxsize=4096)
def summary(valid: bool, outcome: Outcome | None, moves: int) -> str:
    """Describe a verdict in one line."""
    if not valid:
        return f"invalid, with {counted(moves, 'legal move')} replayed"
    return (
        f"{describe_outcome(outcome) if outcome else 'unfinished'} after {counted(moves, 'move')}"
    )


_PLACE_KEYS = ("line", "column", "end_line", "end_column")
_PROBLEM_KEYS = ("code", "severity", *_PLACE_KEYS, "message", "suggestion", "help")


@dataclass(slots=True, repr=False)
class Findings(_HasOutcome):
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

    @property
    def valid(self) -> bool:
        return not self.problems or all(problem.severity == "warning" for problem in self.problems)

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
