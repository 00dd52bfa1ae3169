"""Convert games to NumPy arrays for training, with a row for each move."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from starnotation.checking.check import verdicts_of
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import require_valid
from starnotation.record.game import Game
from starnotation.rules import board
from starnotation.rules.move import ROUTE_CACHE_SIZE
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

_HOLES = len(board.HOLES)
PASS_ACTION = _HOLES * _HOLES
Array = Any  # NumPy is imported only on use


@dataclass(frozen=True, repr=False, eq=False)
class Arrays:
    """Each array has a row for each move; `rules` has an entry for each game.

    `cells` is the board before the move: 0 for an empty hole, else the seat's place from 1. `seat`
    is the mover's place from 0, and `played` the moves made before. An `action` is start * 121 +
    destination, or 14641 for a pass. `outcome` is the mover's: 1 won, -1 lost, and 0 drawn or not
    `finished`. `game` counts from 0, and `mirrored` marks the rows of mirror images.
    """

    cells: Array
    seat: Array
    played: Array
    action: Array
    outcome: Array
    finished: Array
    game: Array
    mirrored: Array
    rules: list[Rules] = field(default_factory=list)

    def position(self, row: int) -> Position:
        rules = self.rules[self.game[row]]
        rules = rules.mirrored() if self.mirrored[row] else rules
        return Position(rules, self.cells[row].tobytes(), int(self.played[row]))

    def legal_actions(self, row: int) -> list[int]:
        return [*map(_action, self.position(row).board().legal_routes())]

    def legal_mask(self, rows: int | slice | Sequence[int] | Array) -> Array:
        """Return a mask of the legal actions for one row, or a mask for each of several rows.

        Masks are computed on demand, because those of a whole archive would not fit in memory.
        """
        import numpy

        chosen = numpy.asarray(range(len(self))[rows] if isinstance(rows, slice) else rows)
        if chosen.dtype == bool:
            chosen = numpy.flatnonzero(chosen)
        masks = numpy.zeros((chosen.size, PASS_ACTION + 1), bool)
        for mask, row in zip(masks, chosen.flat, strict=True):
            mask[self.legal_actions(row)] = True
        return masks.reshape((*chosen.shape, PASS_ACTION + 1))

    def __len__(self) -> int:
        return len(self.action)

    def __repr__(self) -> str:
        return f"<Arrays: {len(self):,} rows of {len(self.rules):,} games>"


@lru_cache(maxsize=ROUTE_CACHE_SIZE)
def _action(route: bytes) -> int:
    return route[0] * _HOLES + route[-1] if route else PASS_ACTION


def to_arrays(games: Iterable[Game | Verdict] | Game | Verdict, *, mirror: bool = False) -> Arrays:
    """Convert the main lines. With `mirror`, the rows are followed by their mirror images.

    Needs the `arrays` extra. Raises `ValueError` for a game that is invalid.
    """
    import numpy

    cells, actions, rules = bytearray(), array("h"), []
    # Five numbers for each game: moves, moves before the start, seats, winner, whether it ended.
    per_game = array("q")
    for number, verdict in enumerate(verdicts_of(games), 1):
        try:
            start, _ = require_valid(verdict)
        except ValueError as error:
            raise ValueError(f"game {number} cannot be trained on: {error}") from None
        line, seats = verdict.line, start.rules.seats
        cells += b"".join(line.cells()[:-1])
        actions.fromlist([*map(_action, line.routes)])
        rules.append(start.rules)
        winner = seats.index(verdict.winner) if verdict.winner else -1
        per_game.extend((len(line.routes), start.played, len(seats), winner, bool(verdict.outcome)))

    moves, first, seat_counts, winners, ended = numpy.array(per_game, numpy.int32).reshape(-1, 5).T
    game = numpy.repeat(numpy.arange(len(rules), dtype=numpy.int32), moves)
    played = (numpy.arange(len(game)) + (first - moves.cumsum() + moves)[game]).astype(numpy.int32)
    seat = (played % seat_counts[game]).astype(numpy.int8)
    outcome = numpy.where(winners[game] == seat, 1, -1) * (winners[game] >= 0)
    columns = {
        "cells": numpy.frombuffer(cells, numpy.uint8).reshape(-1, _HOLES),
        "seat": seat,
        "played": played,
        "action": numpy.array(actions, numpy.int64),
        "outcome": outcome.astype(numpy.int8),
        "finished": ended[game].astype(bool),
        "game": game,
        "mirrored": numpy.zeros(len(game), bool),
    }
    if mirror:
        holes = numpy.array(board.MIRRORED)
        other_actions = numpy.append((holes[:, None] * _HOLES + holes).ravel(), PASS_ACTION)
        images = columns | {
            "cells": columns["cells"].take(holes, axis=1),
            "action": other_actions[columns["action"]],
            "mirrored": ~columns["mirrored"],
        }
        columns = {name: numpy.concatenate([columns[name], images[name]]) for name in columns}
    return Arrays(**columns, rules=rules)
