"""The `Game` class: a record's tags, moves and result, and where it was read."""

from dataclasses import dataclass, field, replace

from starnotation.problems.problem import NOWHERE, Problem, Span
from starnotation.problems.wording import counted, isolated, one_line, shortened
from starnotation.record.moves import WrittenMove
from starnotation.record.tags import NEWER_RULES, canonical, checked_pair, known_spelling
from starnotation.rules.board import COLOURS

MAX_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 64


@dataclass(slots=True)
class Tag:
    name: str
    value: str
    span: Span = NOWHERE


def with_canonical_names(tags: list[Tag]) -> list[Tag]:
    """Return one game's tags with their names in the written form.

    Names in `NEWER_RULES` that differ only in case are not merged, because older records could use
    them as different tags.
    """
    spellings = {tag.name: tag.name for tag in tags if tag.name in NEWER_RULES}
    renamed = []
    for tag in tags:
        name = canonical(tag.name, tag.value)
        is_taken = name in NEWER_RULES and spellings.setdefault(name, tag.name) != tag.name
        renamed.append(tag if is_taken else Tag(name, tag.value, tag.span))
    return renamed


@dataclass(slots=True)
class Source:
    """Where a game was read.

    `text` is the game as typed, with LF line ends, and starts at `line` and `column`. `number`
    counts the games in the file from 1, and is None for a file that holds no game.
    """

    file: str = ""
    number: int | None = 1
    line: int = 1
    column: int = 1
    text: str = field(default="", repr=False)
    format: str = "text"

    @property
    def start(self) -> Span:
        return Span(self.line, self.column)

    @property
    def is_imported(self) -> bool:
        return self.format not in ("text", "json")


@dataclass(slots=True, repr=False)
class Game:
    """One record. `result` is the result written after the moves, if there is one.

    `problems` were found while reading it, and `whole` is false if they cut its moves short.
    `notes` tell the user how it was read, and are not problems.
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
    # For `Node`: a count of the changes that can move a node or alter its position, and how many
    # more bytes of text the game is known to have room for.
    revision: int = field(default=0, init=False, compare=False)
    room: int = field(default=0, init=False, compare=False)

    @classmethod
    def unreadable(cls, source: Source, problem: Problem) -> "Game":
        """Return a placeholder for text from which no game could be read."""
        return cls(source=source, problems=[problem], whole=False)

    @classmethod
    def absent(cls, file: str, reason: str, advice: str | None = None) -> "Game":
        """Return a placeholder for a file that holds no game."""
        problem = Problem("no-game", f"this file holds no game: {reason}", NOWHERE, help=advice)
        return cls.unreadable(Source(file, None), problem)

    @property
    def tags(self) -> dict[str, str]:
        """A copy of the tags by name, in their given order."""
        return {tag.name: tag.value for tag in self.tag_list}

    def tag(self, name: str) -> Tag | None:
        return next((tag for tag in self.tag_list if tag.name == name), None)

    def set_tag(self, name: str, value: str | int | float) -> None:
        """Change a tag's value, or add the tag at the end.

        Raises `ValueError` if it cannot be written as a tag. Its meaning is left to `check`.
        """
        name, value = checked_pair(name, value)
        self.revision += 1
        self.room = 0
        tag = self.tag(name)
        if tag:
            tag.value = value
        else:
            self.tag_list.append(Tag(name, value, self.source.start))

    def remove_tag(self, name: str) -> None:
        """Remove a tag. Raises `ValueError` if the game has no such tag."""
        found = self.tag(name) or self.tag(known_spelling(name))
        if not found:
            raise ValueError(f"the game has no tag {shortened(name)}")
        self.revision += 1
        self.tag_list = [tag for tag in self.tag_list if tag.name != found.name]

    def copy(self) -> "Game":
        """Return a game that shares nothing with this one."""
        return replace(
            self,
            tag_list=[replace(tag) for tag in self.tag_list],
            comments=self.comments.copy(),
            moves=[move.copy() for move in self.moves],
            closing_comments=self.closing_comments.copy(),
            source=replace(self.source),
            problems=self.problems.copy(),
            notes=self.notes.copy(),
        )

    def __repr__(self) -> str:
        names = [tag.value for tag in self.tag_list if tag.name in COLOURS]
        players = [isolated(shortened(name, 20)) for name in names]
        moves = counted(len(self.moves), "move")
        words = [" v ".join(players), moves, self.result or self.tags.get("Result")]
        return f"<Game: {one_line(shortened(', '.join(filter(None, words)), 120))}>"

    def _repr_html_(self) -> str:
        from starnotation_viewer.notebook import page

        return page(self)
