"""Cutting a file into its games as it goes by. Each is read by whoever checks it."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from starnotation.formats.cczero.match_log import game_of_log
from starnotation.formats.cczero.training_records import game_of_positions
from starnotation.formats.json.nodes import InvalidJson
from starnotation.formats.read_options import ReadOptions
from starnotation.notation.source import Window
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import MOST_BYTES, Game, Source

_KIND = re.compile(
    r'"type"\s*:\s*"(?:ccp_)?(game_start|move|game_end|(?:selfplay|training)_position)"'
)
_GAME_ID = re.compile(r'"game_id"\s*:\s*([^,}]*)')
_PLY = re.compile(r'"ply"\s*:\s*([0-9]{1,9})')
_MOST_OPEN_GAMES, _MOST_CHARACTERS = 128, 8 * MOST_BYTES


@dataclass(slots=True)
class GameLines:
    """A game past the limit has no text."""

    source: Source
    is_positions: bool
    problems: list[Problem] = field(default_factory=list)

    def read(self, options: ReadOptions) -> Game:
        source = self.source
        try:
            if not source.text:
                span = Span(source.line, 1)
                raise InvalidJson("this game is more than 32 MiB of log", span, "too-large")
            game = (game_of_positions if self.is_positions else game_of_log)(source, options)
        except InvalidJson as refusal:
            game = Game.unreadable(source, refusal.problem)
        game.problems += self.problems
        return game


@dataclass(slots=True)
class _Open:
    """A game that more lines may belong to. Those of other games between them are left blank."""

    game: GameLines
    label: str
    ply: int
    lines: list[str] = field(default_factory=list)
    size: int = 0

    def add(self, number: int, line: str) -> None:
        gap = number - self.game.source.line - len(self.lines)
        self.size += len(line) + gap
        if self.size > _MOST_CHARACTERS:
            self.lines.clear()
        else:
            self.lines += [*[""] * gap, line]

    def closed(self) -> GameLines:
        self.game.source.text = "\n".join(self.lines)
        return self.game


def read_cczero(window: Window, file: str, _: ReadOptions) -> Iterator[GameLines | Game]:
    waiting: deque[_Open] = deque()
    by_label: dict[str, _Open] = {}
    own: _Open | None = None
    count = 0
    for number, line in window.lines():
        if found := _KIND.search(line):
            kind, (label, ply) = found[1], _game_and_ply(line)
            is_position = kind.endswith("_position")
            # A log may give its id only at the start, or only after it.
            if is_position or (label and own and own.label):
                own = by_label.get(label)
            goes_on = own and own.game.is_positions == is_position and kind != "game_start"
            if not own or not goes_on or (is_position and ply < own.ply):
                count += 1
                game = GameLines(Source(file, count, number, format="cczero"), is_position)
                waiting.append(own := _Open(game, label, ply))
                by_label[label] = own
                yield from _oldest(waiting, by_label)
            own.ply = ply
        if own:
            own.add(number, line)
    yield from (one.closed() for one in waiting)
    if not count:
        yield Game.absent(file, "it has no game_start line or position of CCZero's")


def _oldest(waiting: deque[_Open], by_label: dict[str, _Open]) -> Iterator[GameLines]:
    """Those that must make room, or that can get no more lines."""
    while len(waiting) > 1 and (
        len(waiting) > _MOST_OPEN_GAMES
        or by_label.get(waiting[0].label) is not waiting[0]
        or sum(one.size for one in waiting if one.lines) > _MOST_CHARACTERS
    ):
        if by_label.get((first := waiting.popleft()).label) is first:
            del by_label[first.label]
        yield first.closed()


def _game_and_ply(line: str) -> tuple[str, int]:
    game, ply = _GAME_ID.search(line), _PLY.search(line)
    return game[1].strip('" ') if game else "", int(ply[1]) if ply else 0
