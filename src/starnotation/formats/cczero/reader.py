"""Cutting a file into its games as it goes by. Each is read by whoever checks it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from starnotation.formats.cczero.logs import game_of_log
from starnotation.formats.cczero.positions import game_of_positions
from starnotation.formats.json.json_nodes import Refused
from starnotation.formats.read_options import ReadOptions
from starnotation.notation.source import Window
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import MOST_BYTES, Game, Source

_KIND = re.compile(
    r'"type"\s*:\s*"(?:ccp_)?(game_start|move|game_end|(?:selfplay|training)_position)"'
)
_GAME_ID = re.compile(r'"game_id"\s*:\s*([^,}]*)')
_PLY = re.compile(r'"ply"\s*:\s*([0-9]{1,9})')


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
                raise Refused("this game is more than 32 MiB of log", span, "too-large")
            game = (game_of_positions if self.is_positions else game_of_log)(source, options)
        except Refused as refusal:
            game = Game.unreadable(source, refusal.problem)
        game.problems += self.problems
        return game


def read_cczero(window: Window, file: str, _: ReadOptions) -> Iterator[GameLines | Game]:
    game: GameLines | None = None
    held: list[str] = []
    size, count, last = 0, 0, ("", 0)
    for number, line in window.lines():
        kind = found[1] if (found := _KIND.search(line)) else ""
        opens = kind == "game_start" or (bool(kind) and (not game or game.is_positions))
        if is_position := kind.endswith("_position"):
            before, last = last, _game_and_ply(line)
            is_next = last[0] == before[0] and last[1] >= before[1]
            opens = not (game and game.is_positions and is_next)
        if opens:
            if game:
                game.source.text = "\n".join(held)
                yield game
            count += 1
            game = GameLines(Source(file, count, number, format="cczero"), is_position)
            held, size = [], 0
        size += len(line)
        if size > 8 * MOST_BYTES:
            held.clear()
        elif game:
            held.append(line)
    if game:
        game.source.text = "\n".join(held)
    yield game or Game.absent(file, "it has no game_start line or position of CCZero's")


def _game_and_ply(line: str) -> tuple[str, int]:
    game, ply = _GAME_ID.search(line), _PLY.search(line)
    return game[1] if game else "", int(ply[1]) if ply else 0
