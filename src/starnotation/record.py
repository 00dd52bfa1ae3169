"""A game as written: tags, moves, comments and variations, with their places in the file.

Nothing here is known to be legal. A comment is held without its braces and escapes, except that
backslashes directly before `[` stay, so that `\\[%eval 1]` never turns into move data.
"""

import re
from dataclasses import dataclass, field

from starnotation.problems.problem import Problem, Span

MOST_BYTES = 4 * 1024 * 1024
MOST_DEPTH = 64
MARKS = ("!", "?", "!!", "??", "!?", "?!")
NOWHERE = Span(1, 1)

MOVE_DATA = re.compile(r"\\[\\\[]|\[%(?P<name>[\w.-]+)(?:\s(?P<value>[^\[\]]*))?\]")


@dataclass(slots=True)
class Tag:
    name: str
    value: str
    span: Span = NOWHERE


@dataclass(slots=True)
class WrittenMove:
    """A move as written. `route` is lower-case names, which may be no holes; a pass has none.

    `round` is the number written before it, and `opens_round` is false for the `12...` form.
    """

    route: tuple[str, ...]
    mark: str | None = None
    comments: list[str] = field(default_factory=list)
    variations: list["Variation"] = field(default_factory=list)
    span: Span = NOWHERE
    round: int | None = None
    opens_round: bool = False
    round_span: Span = NOWHERE

    @property
    def data(self) -> dict[str, str]:
        """The `[%name value]` pairs in the comments."""
        return {
            found["name"]: (found["value"] or "").strip()
            for comment in self.comments
            for found in MOVE_DATA.finditer(comment)
            if found["name"]
        }

    def __str__(self) -> str:
        return "-".join(self.route) or "pass"


@dataclass(slots=True)
class Variation:
    """Moves that replace the move which holds them, and the comments that open them."""

    comments: list[str] = field(default_factory=list)
    moves: list[WrittenMove] = field(default_factory=list)


@dataclass(slots=True)
class Source:
    """Where a game was read. `text` is as typed, with LF line ends, from `line` and `column`.

    `number` is the game's place in the file, or None for a file that holds no game.
    """

    file: str = ""
    number: int | None = 1
    line: int = 1
    column: int = 1
    text: str = field(default="", repr=False)
    format: str = "text"

    @property
    def is_imported(self) -> bool:
        return self.format not in ("text", "json")


@dataclass(slots=True)
class Game:
    """One record. `result` is the one after the moves, if any.

    `problems` were met while reading it, and `whole` is false if they cut its moves short.
    `notes` tell the user how it was read, and are no fault of the record. `why_it_runs_on` is
    an importer's reason why its source may play on past the end of the game.
    """

    tag_list: list[Tag] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    moves: list[WrittenMove] = field(default_factory=list)
    result: str | None = None
    closing_comments: list[str] = field(default_factory=list)
    result_span: Span = NOWHERE
    source: Source = field(default_factory=Source)
    problems: list[Problem] = field(default_factory=list)
    whole: bool = True
    notes: list[str] = field(default_factory=list)
    why_it_runs_on: str | None = None

    @classmethod
    def unreadable(cls, source: Source, problem: Problem) -> "Game":
        """The stand-in for text from which no game could be read."""
        return cls(source=source, problems=[problem], whole=False)

    @classmethod
    def absent(cls, file: str, reason: str) -> "Game":
        """The stand-in for a file with no game."""
        problem = Problem("no-game", f"this file holds no game: {reason}", NOWHERE)
        return cls.unreadable(Source(file, None), problem)

    @property
    def tags(self) -> dict[str, str]:
        """A copy of the tags by name, in their given order."""
        return {tag.name: tag.value for tag in self.tag_list}

    def tag(self, name: str) -> Tag | None:
        return next((tag for tag in self.tag_list if tag.name == name), None)

    def set_tag(self, name: str, value: str) -> None:
        """Change a tag's value, or add the tag at the end."""
        if tag := self.tag(name):
            tag.value = value
        else:
            self.tag_list.append(Tag(name, value, Span(self.source.line, self.source.column)))
