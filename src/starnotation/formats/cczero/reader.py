"""Split a CCZero file into games as it is read. The lines of several games may be mixed."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from starnotation.formats.cczero.match_log import read_match_log
from starnotation.formats.cczero.training_records import read_training_record
from starnotation.formats.json.reader import InvalidJson
from starnotation.formats.reading import ReadOptions
from starnotation.notation.source import Window
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import MAX_BYTES, Game, Source

_KIND = re.compile(
    r'"type"\s*:\s*"(?:ccp_)?(game_start|move|game_end|(?:selfplay|training)_position)"'
)
_GAME_ID = re.compile(r'"game_id"\s*:\s*([^,}]*)')
_PLY = re.compile(r'"ply"\s*:\s*([0-9]{1,9})')
_MAX_OPEN_GAMES, _MAX_CHARACTERS = 128, 8 * MAX_BYTES


@dataclass(slots=True)
class GameLines:
    """The lines of one game, for a worker to read. The text is empty if the game is too large."""

    source: Source
    is_positions: bool
    problems: list[Problem] = field(default_factory=list)

    def read(self, options: ReadOptions) -> Game:
        source = self.source
        try:
            if not source.text:
                span = Span(source.line, 1)
                raise InvalidJson("this game is more than 32 MiB of log", span, "too-large")
            game = (read_training_record if self.is_positions else read_match_log)(source, options)
        except InvalidJson as refusal:
            game = Game.unreadable(source, refusal.problem)
        game.problems += self.problems
        return game


@dataclass(slots=True)
class _OpenGame:
    """A game that may get more lines. Other games' lines become blank, to keep line numbers."""

    game: GameLines
    game_id: str
    ply: int
    lines: list[str] = field(default_factory=list)
    size: int = 0

    def add(self, number: int, line: str) -> None:
        gap = number - self.game.source.line - len(self.lines)
        self.size += len(line) + gap
        if self.size > _MAX_CHARACTERS:
            self.lines.clear()
        else:
            self.lines += [*[""] * gap, line]

    def closed(self) -> GameLines:
        self.game.source.text = "\n".join(self.lines)
        return self.game


def read_cczero(window: Window, file: str, _: ReadOptions) -> Iterator[GameLines | Game]:
    waiting: deque[_OpenGame] = deque()
    by_id: dict[str, _OpenGame] = {}
    current: _OpenGame | None = None
    count = 0
    for number, line in window.lines():
        if found := _KIND.search(line):
            kind, (game_id, ply) = found[1], _game_and_ply(line)
            is_position = kind.endswith("_position")
            # A log may give its id only at the start, or only after it.
            if is_position or (game_id and current and current.game_id):
                current = by_id.get(game_id)
            continues = (
                current and current.game.is_positions == is_position and kind != "game_start"
            )
            if not current or not continues or (is_position and ply < current.ply):
                count += 1
                game = GameLines(Source(file, count, number, format="cczero"), is_position)
                waiting.append(current := _OpenGame(game, game_id, ply))
                by_id[game_id] = current
                yield from _close_oldest(waiting, by_id)
            current.ply = ply
        if current:
            current.add(number, line)
    yield from (one.closed() for one in waiting)
    if not count:
        yield Game.absent(file, "it has no game_start line or position of CCZero's")


def _close_oldest(waiting: deque[_OpenGame], by_id: dict[str, _OpenGame]) -> Iterator[GameLines]:
    """Yield the oldest games, if they are complete or too much is held in memory."""
    while len(waiting) > 1 and (
        len(waiting) > _MAX_OPEN_GAMES
        or by_id.get(waiting[0].game_id) is not waiting[0]
        or sum(one.size for one in waiting if one.lines) > _MAX_CHARACTERS
    ):
        if by_id.get((first := waiting.popleft()).game_id) is first:
            del by_id[first.game_id]
        yield first.closed()


def _game_and_ply(line: str) -> tuple[str, int]:
    game, ply = _GAME_ID.search(line), _PLY.search(line)
    return game[1].strip('" ') if game else "", int(ply[1]) if ply else 0
