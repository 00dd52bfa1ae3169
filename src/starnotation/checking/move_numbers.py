"""Find a move of the main line by its number, as in `73`, or its round, as in `37.`."""

import re
from typing import NamedTuple

from starnotation.checking.verdict import Verdict
from starnotation.problems.problem import UsageError
from starnotation.rules.position import Position

_DOTS = r"(?:\.\.\.|…|\.)"
MOVE_PATTERN = rf"([-+]?[0-9]{{1,18}})({_DOTS})?"
_RANGE_END = rf"[1-9][0-9]{{0,8}}{_DOTS}?"


def round_label(position: Position) -> str:
    """Return the round number that is written before the next move: `37.` or `37...`."""
    return f"{position.round}{'...' if position.place else '.'}"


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
    if not (found := re.fullmatch(MOVE_PATTERN, move.strip())):
        raise UsageError(f'a move is a number, or a round as in 37. and 37..., not "{move}"')
    if not found[2] or not verdict.start:
        return int(found[1])
    seats, place = len(verdict.start.rules.seats), 0 if found[2] == "." else 1
    return (int(found[1]) - 1) * seats + place + 1 - verdict.start.played


def _is_round(move: int | str) -> bool:
    return isinstance(move, str) and move.rstrip().endswith((".", "…"))


def _no_such_round(verdict: Verdict, move: str) -> UsageError:
    labels = [round_label(played.before) for played in verdict.moves]
    moves = f"moves run from {labels[0]} to {labels[-1]}" if labels else "the game has no moves"
    return UsageError(f"there is no move {move} here: {moves}")
