"""Read a log with the caller's regular expression. It streams, so any size is accepted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import NamedTuple

from starnotation.formats.logs.coordinates import NAMED, SCHEMES, Scheme, scheme_named
from starnotation.formats.logs.game_builder import GameBuilder
from starnotation.formats.logs.hole_names import NUMBERS, Naming, by_name
from starnotation.formats.logs.metadata import Metadata
from starnotation.formats.logs.ranking import SCREENING_MOVES, MoveList, quality_of
from starnotation.formats.logs.rows import LoggedMove, is_placement
from starnotation.formats.reading import ReadOptions
from starnotation.notation.source import Window
from starnotation.record.game import Game, Source
from starnotation.rules.ruleset import MAX_MOVE_LIMIT
from starnotation.spelling import fold

_MOVE_GROUPS = (("start", "destination"), ("from", "to"), ("start", "end"), ("route",))
# When both limits are exceeded, the game whose last move is oldest is taken to be over.
_MAX_OPEN_GAMES, _MAX_OPEN_MOVES = 256, 50_000
_MAX_BUFFERED_MOVES = 20_000
_LONGEST_QUOTED, _LONGEST_MATCH = 400, 4_000
_ADVICE = "--coordinates or --holes says what holes are"


def pattern_of(text: str) -> tuple[re.Pattern[str], tuple[str, ...]]:
    """Compile the pattern, and return it with its move groups. Raises `ValueError`."""
    try:
        pattern = re.compile(re.sub(r"(?<!\\)\(\?<(?=\w+>)", "(?P<", text))
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"the pattern to match is no regular expression: {error}") from None
    for groups in _MOVE_GROUPS:
        if {*groups} <= {*pattern.groupindex}:
            return pattern, groups
    raise ValueError(
        "the pattern to match needs groups named start and destination, or one named route, as in "
        r"(?P<start>\d+) to (?P<destination>\d+)"
    )


class _MatchedMove(NamedTuple):
    """A move at offsets `start` to `end` of `quoted`, which begins at `line` and `column`."""

    numbers: tuple[int | None, ...]
    line: int
    column: int
    quoted: str
    start: int
    end: int
    facts: tuple[str | None, ...]


@dataclass
class _PendingGame:
    """The moves with one game label that have not yet been made into a record."""

    label: str | None
    entries: list[_MatchedMove] = field(default_factory=list)
    flush_at: int = _MAX_BUFFERED_MOVES


def read_matches(window: Window, file: str, options: ReadOptions) -> Iterator[Game]:
    number = 0
    for number, game in enumerate(_Matcher(file, options).games(window), 1):
        game.source.number = number
        yield game
    if not number:
        yield Game.absent(file, "no line has a move that matches the pattern")


class _Matcher:
    def __init__(self, file: str, options: ReadOptions) -> None:
        self._file, self._options = file, options
        self._pattern, self._groups = pattern_of(options.match or "")
        self._facts = [g for g in self._pattern.groupindex if g not in (*self._groups, "game")]
        self._naming: Naming | None = by_name(tuple(options.holes)) if options.holes else None
        self._settled: Sequence[Scheme] = ()
        self._held = 0
        self._varying: set[str] = set()
        self._numbers: dict[str, tuple[int | None, ...]] = {}

    def games(self, window: Window) -> Iterator[Game]:
        games: dict[str | None, _PendingGame] = {}
        game, is_labelled = _PendingGame(None), "game" in self._pattern.groupindex
        games[None] = game
        for found in self._matches(window):
            if is_labelled and found["game"] not in (None, game.label):
                # Reinsert the game, to keep the dictionary in least-recently-used order.
                label = found["game"]
                game = games[label] = games.pop(label, _PendingGame(label))
                while len(games) > _MAX_OPEN_GAMES and self._held + len(games) > _MAX_OPEN_MOVES:
                    yield from self._records(games.pop(next(iter(games))))
            if entry := self._entry(found, window):
                game.entries.append(entry)
                self._held += 1
                if len(game.entries) >= game.flush_at:
                    yield from self._records(
                        game, keeps_last=len(game.entries) <= 2 * MAX_MOVE_LIMIT
                    )
        for game in sorted(
            games.values(), key=lambda game: game.entries[:1] and [*game.entries[0][1:3]]
        ):
            yield from self._records(game)

    def _matches(self, window: Window) -> Iterator[re.Match[str]]:
        """Yield each match, with the window positioned at the start of the match's text."""
        while window.reaches(window.start):
            end = window.line_end(window.start)
            line = window.text[window.start : end]
            goes_on = end == len(window.text) and window.reaches(end)
            taken = len(line) - _LONGEST_MATCH if goes_on else len(line) + 1
            for found in self._pattern.finditer(line):
                if found.start() >= taken:
                    break
                yield found
                taken = max(taken, found.end())
            window.advance(min(window.start + taken, len(window.text)))

    def _entry(self, found: re.Match[str], window: Window) -> _MatchedMove | None:
        words = [found[group] for group in self._groups]
        if words.count(None) == len(words):
            return None
        numbers: tuple[int | None, ...] = ()
        for word in words:
            numbers += self._numbers.get(word) or self._numbers_in(word or "")
        facts = tuple([found[group] for group in self._facts])
        if len(found.string) <= _LONGEST_QUOTED:
            return _MatchedMove(
                numbers, window.line, window.column, found.string, *found.span(), facts
            )
        column = window.column + found.start()
        return _MatchedMove(numbers, window.line, column, found[0], 0, len(found[0]), facts)

    def _numbers_in(self, word: str) -> tuple[int | None, ...]:
        if not self._naming:
            self._naming = by_name() if re.match(r"\W*[A-Ya-y][0-9]", fold(word)) else NUMBERS
        if len(self._numbers) > _MAX_BUFFERED_MOVES:
            self._numbers.clear()
        values = (self._naming.values[one[0]] for one in self._naming.in_text.finditer(fold(word)))
        numbers = self._numbers[word] = tuple(values) or (None,)
        return numbers

    def _records(self, game: _PendingGame, keeps_last: bool = False) -> Iterator[Game]:
        if not game.entries:
            return
        whole, items = self._quoted(game.entries)
        if not (items := [*dropwhile(is_placement, items)]):
            self._held -= len(game.entries)
            game.entries = []
            return
        scheme = self._scheme(items)
        move_list = MoveList.of(items, scheme, self._options.tags)
        # Hold back two games: the last may continue, which can move the end of the one before.
        parts = move_list.parts[:-2] if keeps_last else move_list.parts
        builder = GameBuilder(whole, scheme, self._options.tags, _ADVICE)
        for part in parts:
            first, last = items[part.reading.first].row, items[part.stop - 1].row
            columns = zip(*(entry.facts for entry in game.entries[first : last + 1]), strict=True)
            values = [{*column} - {None} for column in columns]
            facts = {n: v.pop() for n, v in zip(self._facts, values, strict=True) if len(v) == 1}
            record = builder.game(move_list, part, Metadata({"game": game.label, **facts}))
            for name, seen in zip(self._facts, values, strict=True):
                if len(seen) > 1 and name not in self._varying:
                    self._varying.add(name)
                    record.notes.append(f'the group "{name}" varies within a game, and is left out')
            yield record
        if parts:
            del game.entries[: (done := items[parts[-1].stop - 1].row + 1)]
            self._held -= done
        game.flush_at = max(_MAX_BUFFERED_MOVES, 2 * len(game.entries))

    def _scheme(self, items: list[LoggedMove]) -> Scheme:
        options = self._options
        if self._naming and self._naming.is_by_name:
            return NAMED
        schemes = [scheme_named(options.coordinates)] if options.coordinates else SCHEMES
        head = items[: 4 * SCREENING_MOVES]
        tried = (
            (quality_of([MoveList.of(head, s, options.tags)]), s) for s in self._settled or schemes
        )
        quality, scheme = max(tried, key=lambda pair: pair[0])
        self._settled = [scheme] if quality[0] >= SCREENING_MOVES else self._settled
        return scheme

    def _quoted(self, entries: list[_MatchedMove]) -> tuple[Source, list[LoggedMove]]:
        """Rebuild the log with only the matched lines, each at its true line and column."""
        line, column = entries[0].line, entries[0].column
        whole = Source(self._file, 1, line, column, format="moves")
        pieces, items, size, origin = [], [], 0, 0
        for index, entry in enumerate(entries):
            if entry.line > line or entry.column >= column:
                gap = " " * (entry.column - (1 if entry.line > line else column))
                pieces.append(piece := "\n" * (entry.line - line) + gap + entry.quoted)
                size += len(piece)
                origin = size - len(entry.quoted)
                line, column = entry.line, entry.column + len(entry.quoted)
            items.append(LoggedMove(entry.numbers, origin + entry.start, origin + entry.end, index))
        whole.text = "".join(pieces)
        return whole, items
