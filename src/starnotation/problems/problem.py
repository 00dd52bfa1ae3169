"""Problems as data, and their codes.

A *problem* is an error, which makes its game invalid, or a warning, which does not.
"""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, get_args

from starnotation.problems.wording import one_line, shortened

# The rules that a move can break, in the order in which they are checked.
MoveError = Literal[
    "game-over",
    "illegal-pass",
    "no-such-hole",
    "no-piece",
    "wrong-side",
    "revisit",
    "occupied",
    "mixed-move",
    "leaves-target",
    "cannot-hop",
    "closed-corner",
]
MOVE_ERRORS: tuple[MoveError, ...] = get_args(MoveError)
# The kernel reports a fault as its index here, so 0 is a legal move.
FAULTS = (None, *MOVE_ERRORS)


RecordError = Literal[
    "syntax",
    "unclosed-comment",
    "bad-tag",
    "bad-setup",
    "wrong-result",
    "unearned-result",
    "wrong-termination",
    "bad-json",
    "bad-table",
    "no-game",
    "encoding",
    "too-large",
]
WarningCode = Literal[
    "non-canonical",
    "route-omitted",
    "round-number",
    "missing-result",
    "unknown-tag",
    "loose-text",
    "other-verdict",
    "guessed",
    "played-on",
    "wrong-solution",
]
Code = MoveError | RecordError | WarningCode
ERRORS: tuple[Code, ...] = (*MOVE_ERRORS, *get_args(RecordError))
WARNINGS: tuple[Code, ...] = get_args(WarningCode)


class UsageError(ValueError):
    """The request is impossible. A command prints the message and exits with status 2."""


class Span(NamedTuple):
    """A range of characters in the file as typed. Lines and columns count from 1."""

    line: int
    column: int
    length: int = 1

    @property
    def end(self) -> tuple[int, int]:
        """The line and column just past its last character."""
        return self.line, self.column + self.length


# The span of something that was not read from a file.
NOWHERE = Span(1, 1)


class MultilineSpan(Span):
    """A span with a line end in it, so that its end does not follow from its length."""

    _end: tuple[int, int]

    @classmethod
    def of(cls, line: int, column: int, length: int, end: tuple[int, int]) -> "MultilineSpan":
        span = cls(line, column, length)
        span._end = end
        return span

    @property
    def end(self) -> tuple[int, int]:
        return self._end


@dataclass(frozen=True, slots=True, repr=False)
class Problem:
    """Something wrong with a record. `suggestion` is text to put in place of the text at fault.

    A problem with a move also has the `Position` before it and the `holes` to highlight. If
    adding rule tags would make the move legal, `other_rules` has those tags.
    """

    code: Code
    message: str
    span: Span
    suggestion: str | None = None
    help: str | None = None
    position: Any = field(default=None, repr=False)
    holes: tuple[int, ...] = field(default=(), repr=False)
    other_rules: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @property
    def severity(self) -> Literal["error", "warning"]:
        """`error`, which makes the game invalid, or `warning`."""
        return "warning" if self.code in WARNINGS else "error"

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    @property
    def end_line(self) -> int:
        return self.span.end[0]

    @property
    def end_column(self) -> int:
        """The column just past the text at fault, on `end_line`."""
        return self.span.end[1]

    def __repr__(self) -> str:
        message = one_line(shortened(self.message, 120))
        return f"<Problem {self.code} at {self.line}:{self.column}: {message}>"


def advice_for(problem: Problem) -> list[str]:
    """Return the suggestion and the help, as the lines that can follow the message."""
    lines = (problem.suggestion and f"write {problem.suggestion}", problem.help)
    return [line for line in lines if line]
