"""A game as played: what the replay of a record found."""

from dataclasses import dataclass, field

from starnotation.problems.problem import Problem
from starnotation.problems.wording import counted, outcome_words
from starnotation.record import Game, WrittenMove
from starnotation.rules.move import Move
from starnotation.rules.outcome import Outcome
from starnotation.rules.position import Position
from starnotation.rules.results import UNFINISHED


@dataclass(slots=True)
class PlayedMove:
    """A legal move of a record, between its two positions."""

    move: Move
    before: Position
    after: Position
    written: WrittenMove
    variations: list["PlayedLine"] = field(default_factory=list)

    @property
    def mark(self) -> str | None:
        return self.written.mark

    @property
    def comments(self) -> list[str]:
        return self.written.comments

    @property
    def data(self) -> dict[str, str]:
        """The `[%name value]` pairs in the comments."""
        return self.written.data


@dataclass(slots=True)
class PlayedLine:
    """A line of play as far as it is legal; `fault` is the error that ended it, if one did."""

    comments: list[str] = field(default_factory=list)
    moves: list[PlayedMove] = field(default_factory=list)
    fault: Problem | None = None


@dataclass(slots=True, repr=False)
class Verdict:
    """`result` is what the record states; `outcome` is what was verified, in a valid game.

    `start` is None if the tags give no position to start from.
    """

    game: Game
    problems: list[Problem]
    start: Position | None = None
    line: PlayedLine = field(default_factory=PlayedLine)
    result: str = UNFINISHED
    outcome: Outcome | None = None

    @property
    def valid(self) -> bool:
        return self.first_error is None

    @property
    def first_error(self) -> Problem | None:
        return next((problem for problem in self.problems if problem.severity == "error"), None)

    @property
    def moves(self) -> list[PlayedMove]:
        """The legal moves of the main line."""
        return self.line.moves

    @property
    def winner(self) -> str | None:
        return self.outcome.winner if self.outcome else None

    @property
    def ending(self) -> str | None:
        return self.outcome.ending if self.outcome else None

    @property
    def final(self) -> Position | None:
        """The position after the last legal move of the main line."""
        return self.moves[-1].after if self.moves else self.start

    def positions(self) -> list[Position]:
        """The start, then the position after each legal move of the main line."""
        return [self.start, *(played.after for played in self.moves)] if self.start else []

    def __str__(self) -> str:
        return summary(self.valid, self.outcome, len(self.moves))

    def __repr__(self) -> str:
        return f"<Verdict: {self}>"


def summary(valid: bool, outcome: Outcome | None, moves: int) -> str:
    """What was verified, in one line."""
    if not valid:
        return f"invalid, with {counted(moves, 'legal move')} replayed"
    return f"{outcome_words(outcome) if outcome else 'unfinished'} after {counted(moves, 'move')}"
