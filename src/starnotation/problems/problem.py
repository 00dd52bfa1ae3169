"""Problems as data, and the catalogue of their codes."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from starnotation.problems.printable import one_line
from starnotation.problems.wording import shortened
from starnotation.rules.legality import MoveError
from starnotation.rules.position import Position

Code = (
    MoveError
    | Literal[
        "syntax",
        "unclosed-comment",
        "bad-tag",
        "bad-setup",
        "wrong-result",
        "unearned-result",
        "wrong-termination",
        "bad-json",
        "no-game",
        "too-large",
        "non-canonical",
        "route-omitted",
        "round-number",
        "missing-result",
        "unknown-tag",
        "loose-text",
        "encoding",
        "other-verdict",
        "guessed",
        "played-on",
    ]
)
MOVE_ERRORS: dict[Code, str] = {
    "game-over": "A move comes after the win or the draw.",
    "illegal-pass": "A seat passes although it has a legal move.",
    "no-such-hole": "A move names a letter and number that is no hole.",
    "no-piece": "A move starts on an empty hole.",
    "wrong-side": "A move starts on another seat's piece.",
    "revisit": "A chain lands on its start or on an earlier landing.",
    "occupied": "A move lands on a piece.",
    "mixed-move": "A move of several legs has a step among them.",
    "leaves-target": "A piece goes from inside its target to outside it.",
    "cannot-hop": "A leg of a move is neither a step nor a hop.",
}
ERRORS: dict[Code, str] = {
    **MOVE_ERRORS,
    "syntax": "Some text is no part of the notation.",
    "unclosed-comment": "A comment has no closing brace.",
    "bad-tag": "A tag is repeated, or has a value that it cannot have.",
    "bad-setup": "The Setup tag is no position to start from.",
    "wrong-result": "The stated result contradicts the replay, the other result or the seats.",
    "unearned-result": "A win or draw is stated, but the game is still open on the board.",
    "wrong-termination": "The Termination tag does not fit the replay or the result.",
    "bad-json": "JSON has the wrong shape, or a key that contradicts its tags or its replay.",
    "no-game": "The file holds no tag, move or result, and no log whose moves replay.",
    "too-large": "A game is past a limit of size or depth.",
}
WARNINGS: dict[Code, str] = {
    "non-canonical": "A chain is legal, but is not the canonical route.",
    "route-omitted": "Only start and destination are given for a chain of several hops.",
    "round-number": "A round number is not that of its round.",
    "missing-result": "The game ended on the board, but the record states no result.",
    "unknown-tag": "A tag has no meaning, but looks as if it should have one.",
    "loose-text": "Some prose stands outside any comment.",
    "encoding": "A line is not UTF-8, and was read as Windows-1252.",
    "other-verdict": "An imported log decides the game by a rule that the notation lacks.",
    "guessed": "An imported log does not settle its seats, its lost turns or where a game starts.",
    "played-on": "An imported log of three or more seats goes on after the first win.",
}


class WrongCall(ValueError):
    """The caller asked for what cannot be had; a command says so in one line, with status 2."""


class Span(NamedTuple):
    """A stretch of the file as typed, in characters; lines and columns count from 1."""

    line: int
    column: int
    length: int = 1


@dataclass(frozen=True, slots=True, repr=False)
class Problem:
    """Something wrong with a record. `suggestion` is text to put in place of the text at fault.

    A problem with a move also has the `position` before it and the `holes` worth marking. If it
    is illegal only by the game's rule tags, `other_rules` has the tags that would allow it.
    """

    code: Code
    message: str
    span: Span
    suggestion: str | None = None
    help: str | None = None
    position: Position | None = field(default=None, repr=False)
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

    def __repr__(self) -> str:
        message = one_line(shortened(self.message, 120))
        return f"<Problem {self.code} at {self.line}:{self.column}: {message}>"


class Caveat(NamedTuple):
    """A sentence that qualifies a problem's message, and the help that goes with it."""

    sentence: str
    help: str

    def added_to(self, problem: Problem) -> Problem:
        return replace(problem, message=f"{problem.message}. {self.sentence}", help=self.help)
