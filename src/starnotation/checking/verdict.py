"""A game as played: what the replay of a record found."""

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
    """`result` is what the record states; `outcome` is what was verified, in a valid game.

    `start` is None if the tags give no position to start from. In `found`, a warning about a move
    is still a `Flaw`, since a typed game has dozens and a report shows one of each kind.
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
        self.basis: object = None  # the tags and the result that were checked
        self._problems: list[Problem] | None = None

    @property
    def problems(self) -> list[Problem]:
        if self._problems is None:
            for one in self.found:
                if isinstance(one, tuple):  # finding all positions at once is quicker
                    _ = one[1].moves
            self._problems = _in_order([_worded(one) for one in self.found])
        return self._problems

    def first_of_each(self) -> tuple[list[Problem], dict[Code, int]]:
        """The problems without the later warnings about moves, and how many each code lacks."""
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
        return _in_order(kept), left_out

    @property
    def valid(self) -> bool:
        return not self.found or self.first_error is None

    @property
    def first_error(self) -> Problem | None:
        worded = [one for one in self.found if not isinstance(one, tuple)]
        errors = [problem for problem in worded if problem.severity == "error"]
        return _in_order(errors)[0] if errors else None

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
        """The start, then the position after each legal move of the main line."""
        return [self.start, *(played.after for played in self.moves)] if self.start else []

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Verdict) and self._facts() == other._facts()

    def _facts(self) -> tuple[object, ...]:
        return self.game, self.problems, self.start, self.line, self.result, self.outcome

    def __str__(self) -> str:
        return summary(self.valid, self.outcome, len(self.line.routes))

    def __repr__(self) -> str:
        return f"<Verdict: {self}>"

    def _repr_html_(self) -> str:
        from starnotation_viewer.notebook import page

        return page(self)


def _worded(one: Problem | Flaw) -> Problem:
    return problem_of(one) if isinstance(one, tuple) else one


def _in_order(problems: list[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda problem: problem.span[:2])


@lru_cache(maxsize=4096)
def summary(valid: bool, outcome: Outcome | None, moves: int) -> str:
    """What was verified, in one line."""
    if not valid:
        return f"invalid, with {counted(moves, 'legal move')} replayed"
    return (
        f"{describe_outcome(outcome) if outcome else 'unfinished'} after {counted(moves, 'move')}"
    )
