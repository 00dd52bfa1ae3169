"""Places in a checked game: a cursor that walks its variations, and the numbers of its moves.

A move of the main line is named by its number, as in `73`, or by its round, as in `37.`.
"""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from starnotation.checking.replay import PlayedLine, PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.problems.problem import Problem, UsageError
from starnotation.rules.position import Position, round_label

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
        last = self.last
        return last.after if last else self.line.start

    @property
    def number(self) -> int:
        """The number of moves made since the record's start."""
        return sum(move for move, _ in self.path) + self.made

    @property
    def is_at_end(self) -> bool:
        return self.made == len(self.line.moves)

    @property
    def is_at_undecided_end(self) -> bool:
        """Whether this is the end of the main line, with no win or draw on the board."""
        return self.is_at_end and not self.path and not self.position.outcome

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
        earlier = self.parent().moves() if self.path else []
        return earlier[: self.number - self.made] + self.line.moves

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


_DOTS = r"(?:\.\.\.|…|\.)"
MOVE_PATTERN = rf"([-+]?[0-9]{{1,18}})({_DOTS})?"
_RANGE_END = rf"[1-9][0-9]{{0,8}}{_DOTS}?"


def move_number(verdict: Verdict, move: int | str | None) -> int:
    """Validate a move's number or round, where 0 is the start. None stands for the last move."""
    last = len(verdict.line.routes)
    if move is None:
        return last
    number = _unchecked_number(verdict, move)
    if _is_round(move) and not 1 <= number <= last:
        raise _no_such_round(verdict, str(move))
    if not 0 <= number <= last:
        fault = "" if verdict.valid else ", as far as this invalid game replays"
        raise UsageError(
            f"there is no move {number}: moves run from 0 (the start) to {last}{fault}"
        )
    return number


class MoveRange(NamedTuple):
    """A first and a last move, as they were typed. None leaves that end open."""

    first: str | None = None
    last: str | None = None

    @classmethod
    def parse(cls, text: str) -> "MoveRange":
        found = re.fullmatch(f"({_RANGE_END})?(?:(-)({_RANGE_END})?)?", text)
        if not found or not (found[1] or found[3]):
            raise UsageError(
                "--moves takes a first and a last move from 1, "
                f'as in 20-40 or 10.-20..., not "{text}"'
            )
        return cls(found[1], found[3] if found[2] else found[1])

    def numbers_in(self, verdict: Verdict) -> tuple[int, int | None]:
        """Return the numbers of the two moves. The range may reach past either end of the game."""
        first = max(1, _unchecked_number(verdict, self.first or 1))
        if self.first and _is_round(self.first) and first > len(verdict.moves):
            raise _no_such_round(verdict, self.first)
        if not self.last:
            return first, None
        last = _unchecked_number(verdict, self.last)
        if verdict.start and self.last.endswith(("...", "…")):
            # Every seat after the first has this label, so the range runs to the end of the round.
            last += len(verdict.start.rules.seats) - 2
        if last < 1:
            raise _no_such_round(verdict, self.last)
        if last < first:
            raise UsageError(
                f"--moves takes the first move before the last, not {self.first}-{self.last}, "
                f"which are moves {first} and {last}"
            )
        return first, last


def _unchecked_number(verdict: Verdict, move: int | str) -> int:
    """`37.` is the first seat's move in that round, and `37...` is the second seat's."""
    if isinstance(move, int):
        return move
    found = re.fullmatch(MOVE_PATTERN, move.strip())
    if not found:
        raise UsageError(f'a move is a number, or a round as in 37. and 37..., not "{move}"')
    if not found[2] or not verdict.start:
        return int(found[1])
    seats = len(verdict.start.rules.seats)
    place = 0 if found[2] == "." else 1
    if place == seats:
        raise _no_such_round(verdict, move)
    return (int(found[1]) - 1) * seats + place + 1 - verdict.start.played


def _is_round(move: int | str) -> bool:
    return isinstance(move, str) and move.rstrip().endswith((".", "…"))


def _no_such_round(verdict: Verdict, move: str) -> UsageError:
    labels = [round_label(played.before) for played in verdict.moves]
    moves = f"moves run from {labels[0]} to {labels[-1]}" if labels else "the game has no moves"
    return UsageError(f"there is no move {move} here: {moves}")
