"""Turn a file's text into games, in whatever format it has, with the caller's options.

Reading takes two steps. *Splitting* cuts the text into games, in order; any process can then parse
each piece. A *run* is the text of several whole games, which the process that gets it will split.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from starnotation.checking.check import check
from starnotation.checking.tags import (
    checked_tag,
    intended_tag_name,
    read_rules,
    same_value,
)
from starnotation.formats.registry import FORMATS, detect_format, move_in_another_notation, readable
from starnotation.notation.source import Window
from starnotation.notation.split import GameRun, split_games
from starnotation.problems.problem import Problem
from starnotation.problems.wording import listed, shortened
from starnotation.record.game import Game, Source, Tag
from starnotation.record.tags import NEWER_RULES
from starnotation.rules.results import UNFINISHED


@dataclass
class ReadOptions:
    """How to read a file. Raises `ValueError` if an option is invalid."""

    encoding: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    format: str | None = None
    coordinates: str | None = None
    match: str | None = None
    keys: Sequence[str] = ()
    holes: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if self.match is not None or self.keys or self.holes is not None:
            self._check_log_options()
        if self.format not in (None, *readable()):
            raise ValueError(f"the format is {listed(readable())}, not {self.format!r}")
        if self.coordinates is not None:
            from starnotation.formats.logs.coordinates import scheme_named

            scheme_named(self.coordinates)
        if self.encoding is not None:
            try:
                b"a".decode(self.encoding, "replace")
            except (LookupError, ValueError):
                raise ValueError(f"{self.encoding!r} is not a known text encoding") from None
        self.tags = dict(checked_tag(name, value) for name, value in self.tags.items())
        _, conflicts = read_rules([Tag(name, value) for name, value in self.tags.items()])
        if conflicts:
            raise ValueError(conflicts[0].message)
        for name in self.tags:
            # Earlier releases accepted names that resemble a newer rule, so those only warn.
            meant = intended_tag_name(name)
            if meant and meant not in NEWER_RULES:
                raise ValueError(
                    f"the tag {name} has no meaning, and is one typo away from {meant}"
                )

    def _check_log_options(self) -> None:
        from starnotation.formats.logs.coordinates import by_name
        from starnotation.formats.logs.shapes import pattern_of

        if self.format not in (None, "moves"):
            raise ValueError(f"a pattern, keys or holes are for a move list, not {self.format}")
        if self.match is not None and self.keys:
            raise ValueError("a pattern to match and keys rule each other out")
        if self.holes is not None and self.coordinates:
            raise ValueError("names of holes and coordinates rule each other out")
        if isinstance(self.holes, str):
            raise ValueError("holes is a list of 121 names, not one text")
        self.format = "moves"
        self.keys = [self.keys] if isinstance(self.keys, str) else [*self.keys]
        if self.match is not None:
            pattern_of(self.match)
        if self.holes is not None:
            by_name(tuple(self.holes))

    def supply_tags(self, game: Game, implied: Mapping[str, str] | None = None) -> None:
        """Add the tags that a game lacks. Its own tags, and those in `implied`, take precedence."""
        if not self.tags or game.source.number is None:
            return
        own = {**(implied or {}), **game.tags}
        for name, value in self.tags.items():
            if name not in own and name != "Termination":  # `to_game` decides on that one
                game.set_tag(name, value)
            elif name in own and not same_value(name, own[name], value):
                kept = f'[{name} "{shortened(own[name])}"]'
                game.notes.append(f"the record's own {kept} stands, not {name}={shortened(value)}")


class UnparsedGame(Protocol):
    """The text of one game in a format other than the notation."""

    source: Source
    problems: list[Problem]

    def read(self, options: ReadOptions) -> Game: ...


# One game that has been split from its file. It may not have been parsed yet.
SplitGame = Game | UnparsedGame
# What splitting yields.
Segment = SplitGame | GameRun


def split_text(
    blocks: Iterable[str], name: str, options: ReadOptions, *, in_runs: bool = False
) -> Iterable[Segment]:
    """Split the text of the file `name`, which comes in blocks of whole lines that end in LF."""
    window = Window(blocks)
    chosen, *fallback = [options.format] if options.format else detect_format(window)
    if fallback:
        from starnotation.formats.logs.importer import read_move_lists

        chosen = fallback[0]
        games = read_move_lists(window, name, options, chosen)
        if games:
            return games
    if chosen != "text":
        row = FORMATS[chosen]
        return row.load(row.reader)(window, name, options)  # type: ignore[no-any-return]
    move = not options.format and move_in_another_notation(window)
    if move:
        reason = f'moves such as "{move}" are in another notation; --holes FILE names its holes'
        return [Game.absent(name, reason)]
    return split_games(window, name, in_runs)


def blocks_of(window: Window) -> Iterator[str]:
    """Yield the unread text in blocks of whole lines. `window.line` is the first of the block."""
    while window.reaches(window.start):
        if window.text.endswith("\n") or not window.more():  # a very long line comes in pieces
            yield window.text[window.start :]
            window.advance(len(window.text))


def cut_short(game: Game, problem: Problem) -> Game:
    """Give the game an error after which its moves could not be read, and return it."""
    game.problems.append(problem)
    game.whole = False
    return game


def single_games(segments: Iterable[Segment]) -> Iterator[SplitGame]:
    for segment in segments:
        yield from segment.games() if isinstance(segment, GameRun) else [segment]


def to_games(segments: Iterable[Segment], options: ReadOptions) -> Iterator[Game]:
    return (to_game(item, options) for item in single_games(segments))


def to_game(item: SplitGame, options: ReadOptions) -> Game:
    game = item if isinstance(item, Game) else item.read(options)
    if options.tags and game.source.format == "text":
        game = game.copy()  # the same game may be read again with other options
        options.supply_tags(game)
    if "Termination" in options.tags and not game.tag("Termination"):
        # It would make a game invalid that is won on the board, or unfinished.
        verdict = check(game)
        if not verdict.valid and verdict.result != UNFINISHED:
            game.set_tag("Termination", options.tags["Termination"])
    return game
