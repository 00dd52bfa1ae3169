"""The result of checking a record."""

from functools import lru_cache
from typing import cast

from starnotation.checking.move_problems import problem_of
from starnotation.checking.played import Flaw, PlayedLine, PlayedMove
from starnotation.problems.problem import Code, Problem
from starnotation.problems.wording import counted, describe_outcome
from starnotation.record.game import Game
from starnotation.rules.board import Seat
from starnotation.rules.outcome import Ending, Outcome
from starnotation.rules.position import Position


class Verdict:
    """A checked game, with its problems, its legal moves and its ending.

    `result` is what the record states, and `outcome` is what was verified in a valid game. `start`
    is None if the tags do not determine a start position. In `found`, a warning about a move is
    still a `Flaw` with no message, since a game may have dozens and a report shows one of each.
    """

    def __init__(
        self,
        game: Game,
        found: list[Problem | Flaw],
        start: Position | None,
        line: PlayedLine,
        result: str,
        outcome: Outcome | None,
    ) -> None:
        self.game, self.found, self.start, self.line = game, found, start, line
        self.result, self.outcome = result, outcome
        self.checked_against: object = None  # the tags and the result, to detect later edits
        self._problems: list[Problem] | None = None

    @property
    def problems(self) -> list[Problem]:
        if self._problems is None:
            for one in self.found:
                # Build and cache the line's moves, which is quicker than replaying up to each flaw.
                if isinstance(one, tuple):
                    _ = one[1].moves
            self._problems = _in_text_order([_as_problem(one) for one in self.found])
        return self._problems

    def first_of_each(self) -> tuple[list[Problem], dict[Code, int]]:
        """Return the problems without repeated move warnings, and the number left out by code."""
        kept: list[Problem] = []
        left_out: dict[Code, int] = {}
        for one in self.found:
            if not isinstance(one, tuple):
                kept.append(one)
            elif (code := cast(Code, one[0])) in left_out:
                left_out[code] += 1
            else:
                kept.append(problem_of(one))
                left_out[code] = 0
        return _in_text_order(kept), left_out

    @property
    def valid(self) -> bool:
        return not self.found or self.first_error is None

    @property
    def first_error(self) -> Problem | None:
        problems = [one for one in self.found if not isinstance(one, tuple)]
        errors = [problem for problem in problems if problem.severity == "error"]
        return _in_text_order(errors)[0] if errors else None

    @property
    def moves(self) -> list[PlayedMove]:
        """The legal moves of the main line."""
        return self.line.moves

    @property
    def winner(self) -> Seat | None:
        return self.outcome.winner if self.outcome else None

    @property
    def ending(self) -> Ending | None:
        return self.outcome.ending if self.outcome else None

    @property
    def final(self) -> Position | None:
        """The position after the last legal move of the main line."""
        return self.line.position(len(self.line.routes)) if self.start else None

    def positions(self) -> list[Position]:
        """Return the start, then the position after each legal move of the main line."""
        return [self.start, *(played.after for played in self.moves)] if self.start else []

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Verdict) and self._comparison_key() == other._comparison_key()

    def _comparison_key(self) -> tuple[object, ...]:
        return self.game, self.problems, self.start, self.line, self.result, self.outcome

    def __str__(self) -> str:
        return summary(self.valid, self.outcome, len(self.line.routes))

    def __repr__(self) -> str:
        return f"<Verdict: {self}>"

    def _repr_html_(self) -> str:
        from starnotation_viewer.notebook import page

        return page(self)


def _as_problem(one: Problem | Flaw) -> Problem:
    return problem_of(one) if isinstance(one, tuple) else one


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
