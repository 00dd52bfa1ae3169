"""Navigate a checked game, through its main line and its variations."""

from dataclasses import dataclass, replace

from starnotation.checking.replay import PlayedLine, PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.problems.problem import Problem
from starnotation.rules.position import Position

# The way from the main line to a variation. Each pair is the index of a move, and the index of
# one of that move's variations.
Path = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Cursor:
    """A point in a game: the line at `path`, after `made` of its moves.

    The verdict must have a start position.
    """

    verdict: Verdict
    path: Path = ()
    made: int = 0

    @property
    def line(self) -> PlayedLine:
        line = self.verdict.line
        for move, variation in self.path:
            line = line.moves[move].variations[variation]
        return line

    @property
    def last(self) -> PlayedMove | None:
        """The move of this line that was just made."""
        return self.line.moves[self.made - 1] if self.made else None

    @property
    def position(self) -> Position:
        if last := self.last:
            return last.after
        if self.path and (replaced := self.parent().last):
            return replaced.before
        assert self.verdict.start
        return self.verdict.start

    @property
    def number(self) -> int:
        """The number of moves made since the record's start."""
        return sum(move for move, _ in self.path) + self.made

    @property
    def is_at_end(self) -> bool:
        return self.made == len(self.line.moves)

    @property
    def fault(self) -> Problem | None:
        """The error to show at the end of a line. On the main line this can be any error."""
        if not self.is_at_end:
            return None
        return self.line.fault or (None if self.path else self.verdict.first_error)

    @property
    def comments(self) -> list[str]:
        opening = self.line.comments if self.made <= bool(self.path) else []
        closing = self.verdict.game.closing_comments if self.is_at_end and not self.path else []
        return [*opening, *(self.last.comments if self.last else ()), *closing]

    def moves(self) -> list[PlayedMove]:
        """Return every move from the record's start to this line's end."""
        line, moves = self.verdict.line, []
        for move, variation in self.path:
            moves += line.moves[:move]
            line = line.moves[move].variations[variation]
        return moves + line.moves

    def parent(self) -> "Cursor":
        """Go to just after the move that this variation replaces."""
        return Cursor(self.verdict, self.path[:-1], self.path[-1][0] + 1)

    def at(self, number: int) -> "Cursor":
        """Go to just after that many of `moves()`, or to the nearer end if out of range."""
        cursor = self
        while cursor.path and number <= cursor.number - cursor.made:
            cursor = cursor.parent()
        made = number - (cursor.number - cursor.made)
        return replace(cursor, made=max(0, min(made, len(cursor.line.moves))))

    def forward(self) -> "Cursor":
        return self if self.is_at_end else replace(self, made=self.made + 1)

    def back(self) -> "Cursor":
        return self.at(self.number - bool(self.made))

    def end(self) -> "Cursor":
        return replace(self, made=len(self.line.moves))

    def into(self, variation: int) -> "Cursor":
        """Go to just after the first move of one of the last move's variations."""
        return Cursor(self.verdict, (*self.path, (self.made - 1, variation))).forward()

    def choices(self) -> list["Cursor"]:
        """Return a cursor for the last move and for each alternative to it, nested ones too."""
        base = self
        while base.path and base.made <= 1:
            base = base.parent()
        return base._with_variations()

    def _with_variations(self) -> list["Cursor"]:
        others = (self.into(n) for n in range(len(self.last.variations) if self.last else 0))
        return [self, *(choice for other in others for choice in other._with_variations())]

    def choose(self, step: int) -> "Cursor":
        """Go to the next (`step` 1) or previous (-1) of `choices()`.

        If there is none, going back leaves this variation. Going forward from a move that has no
        alternatives enters the first variation of the next move.
        """
        choices = self.choices()
        index = [choice.path for choice in choices].index(self.path) + step
        if 0 <= index < len(choices):
            return choices[index]
        if step < 0:
            return self.parent() if self.path else self
        ahead = self.forward().choices() if len(choices) == 1 else []
        return ahead[1] if len(ahead) > 1 else self
