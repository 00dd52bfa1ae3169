"""The caller's options for reading, including the tags to add to each game.

Read a file's games in two steps. Splitting is sequential, but any process can do the parsing.
"""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import IO, Any, BinaryIO, Protocol, cast

from starnotation import paths as folders
from starnotation.checking.tags import (
    check_tags,
    checked_tag,
    intended_tag_name,
    read_rules,
    same_value,
)
from starnotation.files.decode import Decoder
from starnotation.files.encodings import check_encoding
from starnotation.files.read import binary_reader, decompressed, open_input
from starnotation.formats.registry import FORMATS, detect_format, move_in_another_notation, readable
from starnotation.notation.parse import parse
from starnotation.notation.source import GameText, Window
from starnotation.notation.split import split_games
from starnotation.paths import StrPath
from starnotation.problems.problem import Problem
from starnotation.problems.wording import listed, shortened
from starnotation.record.game import Game, Source, Tag
from starnotation.record.tags import NEWER_RULES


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
            check_encoding(self.encoding)
        self.tags = dict(checked_tag(name, value) for name, value in self.tags.items())
        tags = [Tag(name, value) for name, value in self.tags.items()]
        for problem in (*read_rules(tags)[1], *check_tags(tags)[1]):
            if problem.code == "bad-tag":
                raise ValueError(problem.message)
        for name in self.tags:
            # Earlier releases accepted names that resemble a newer rule, so those only warn.
            if (meant := intended_tag_name(name)) and meant not in NEWER_RULES:
                raise ValueError(
                    f"the tag {name} has no meaning, and is one typo away from {meant}"
                )

    def _check_log_options(self) -> None:
        from starnotation.formats.logs.hole_names import by_name
        from starnotation.formats.logs.regex_log import pattern_of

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
            if name not in own:
                game.set_tag(name, value)
            elif not same_value(name, own[name], value):
                kept = f'[{name} "{shortened(own[name])}"]'
                game.notes.append(f"the record's own {kept} stands, not {name}={shortened(value)}")


class UnparsedGame(Protocol):
    """The text of one game in a format other than the notation. A worker calls `read`."""

    source: Source
    problems: list[Problem]

    def read(self, options: ReadOptions) -> Game: ...


# One game that has been split from its file. It may not have been parsed yet.
SplitGame = GameText | UnparsedGame | Game


class Run(Protocol):
    """The text of several whole games, which a worker splits."""

    source: Source

    def games(self) -> Iterator[SplitGame]: ...


# What splitting yields: one game, or a run of games.
Segment = SplitGame | Run


def read_games(
    path: StrPath | IO[Any],
    *,
    encoding: str | None = None,
    tags: Mapping[str, str] | None = None,
    format: str | None = None,
    coordinates: str | None = None,
    match: str | None = None,
    keys: Sequence[str] = (),
    holes: Sequence[str] | None = None,
) -> Iterator[Game]:
    """Yield the games of a file, a folder or a file object, one at a time.

    `tags` are supplied to games that lack them. Raises `OSError` if a file cannot be read. An
    error in a record raises nothing; `check` reports it.
    """
    options = ReadOptions(encoding, tags or {}, format, coordinates, match, keys, holes)
    if hasattr(path, "read"):
        return to_games(_split_file_object(cast(IO[Any], path), options), options)
    if not isinstance(path, str | bytes | os.PathLike):
        raise ValueError(f"expected one path or a file object, not {type(path).__name__}")
    names = folders.files_in(os.fsdecode(path))
    return to_games(chain.from_iterable(split_file(name, options) for name in names), options)


def parse_games(data: str | bytes, *, tags: Mapping[str, str] | None = None) -> Iterator[Game]:
    """Yield the games in a string, or in the bytes of a file."""
    if isinstance(data, os.PathLike) or hasattr(data, "read"):
        raise ValueError("parse_games takes text or bytes; read_games reads a file")
    options = ReadOptions(tags=tags or {})
    stream = io.BytesIO(data.encode(errors="surrogatepass") if isinstance(data, str) else data)
    return to_games(split_stream(stream, "", options), options)


def _split_file_object(file: IO[Any], options: ReadOptions) -> Iterator[Segment]:
    if isinstance(file.read(0), str):  # decoded already
        options = replace(options, encoding=None)
    name = getattr(file, "name", "")
    with decompressed(binary_reader(file)) as stream:
        yield from split_stream(stream, name if isinstance(name, str) else "", options)


def split_file(
    path: StrPath,
    options: ReadOptions,
    *,
    in_runs: bool = False,
    watch: Callable[[BinaryIO], object] = id,
) -> Iterator[Segment]:
    """Yield the file's games, some of them in runs if `in_runs`. Raises `OSError`.

    `watch` is given the open file, so that the caller can show progress.
    """
    with open_input(path, watch) as stream:
        yield from split_stream(stream, os.fspath(path), options, in_runs=in_runs)


def split_file_for_selection(path: StrPath, options: ReadOptions) -> Iterator[SplitGame]:
    """Give every game the file's `encoding` warning, since the user will see only one of them."""
    warning = _encoding_warning(path, options)
    with open_input(path) as stream:
        yield from split_stream_for_selection(stream, os.fspath(path), options, warning)


def split_stream_for_selection(
    stream: io.BufferedIOBase, name: str, options: ReadOptions, warning: Problem | None = None
) -> Iterator[SplitGame]:
    decoder = Decoder(stream, options.encoding)
    for item in single_games(_split(Window(decoder), name, options, lambda: False)):
        if item.source.number and (warning := warning or decoder.problem):
            item.problems.append(warning)
        yield item


def _encoding_warning(path: StrPath, options: ReadOptions) -> Problem | None:
    """Scan the file for its warning. A pipe cannot be read twice, so it is not scanned."""
    if options.encoding or not os.path.isfile(path):
        return None
    # A read error is reported later, if the caller reads that far.
    with suppress(OSError), open_input(path) as stream:
        decoder = Decoder(stream)
        return next((decoder.problem for _ in decoder if decoder.problem), None)
    return None


def split_stream(
    stream: io.BufferedIOBase, name: str, options: ReadOptions, *, in_runs: bool = False
) -> Iterator[Segment]:
    decoder = Decoder(stream, options.encoding)
    return split_decoded(decoder, iter(decoder), name, options, in_runs=in_runs)


def split_decoded(
    decoder: Decoder,
    blocks: Iterator[str],
    name: str,
    options: ReadOptions,
    *,
    in_runs: bool = False,
) -> Iterator[Segment]:
    window = Window(blocks)
    is_attached = False

    def may_run() -> bool:
        """Do not yield a run until the encoding warning is attached to its game."""
        return in_runs and (is_attached or not decoder.problem)

    for segment in _split(window, name, options, may_run):
        warning = None if is_attached else decoder.problem
        if warning and segment.source.number and not hasattr(segment, "games"):
            is_attached = warning.span[:2] < (window.line, window.column)
            if is_attached:
                segment.problems.append(warning)
        yield segment


def _split(
    window: Window, name: str, options: ReadOptions, may_run: Callable[[], bool]
) -> Iterable[Segment]:
    first, *fallback = [options.format] if options.format else detect_format(window)
    if fallback:
        from starnotation.formats.logs.importer import read_move_lists

        if games := read_move_lists(window, name, options, fallback[0]):
            return games
    row = FORMATS[fallback[0] if fallback else first]
    if row.name == "text" and not options.format and (move := move_in_another_notation(window)):
        reason = f'moves such as "{move}" are in another notation; --holes FILE names its holes'
        return [Game.absent(name, reason)]
    if row.name == "text":  # called directly, because its module also imports the writer
        return split_games(window, name, may_run)
    extra = [may_run] if row.has_runs else []
    segments: Iterable[Segment] = row.load(row.reader)(window, name, options, *extra)
    return segments


def single_games(segments: Iterable[Segment]) -> Iterator[SplitGame]:
    for segment in segments:
        yield from segment.games() if hasattr(segment, "games") else [segment]


def to_games(segments: Iterable[Segment], options: ReadOptions) -> Iterator[Game]:
    return (to_game(item, options) for item in single_games(segments))


def to_game(item: SplitGame, options: ReadOptions) -> Game:
    if isinstance(item, GameText):
        game = parse(item)
        options.supply_tags(game)
        return game
    return item if isinstance(item, Game) else item.read(options)
