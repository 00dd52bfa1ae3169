"""Convert games to NumPy arrays for training, with a row for each move."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

import numpy
from numpy.typing import NDArray

from starnotation.checking.check import verdicts_of
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import require_valid
from starnotation.formats.numeric_data import NumericData
from starnotation.formats.position_encoding import (
    ACTION_COUNT,
    HOLE_COUNT,
    MIRROR,
    EncodedPosition,
    View,
    action_of,
    require_view,
    transform_for,
)
from starnotation.problems.wording import counted
from starnotation.record.game import Game
from starnotation.rules.outcome import Ending
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

_Columns = dict[str, NDArray[Any]]
# Turning the rows in batches avoids a second copy of all the boards.
_ROWS_AT_A_TIME = 1 << 14


@dataclass(frozen=True, repr=False, eq=False)
class Arrays:
    """Each array has a row for each move. `game` is a row's index into `rules` and `ending`.

    `cells` is the board before the move: 0 for an empty hole, else the seat's place from 1. `seat`
    is the mover's place from 0, and `played` the moves made before. An `action` is start * 121 +
    destination, or 14641 for a pass. `outcome` is the mover's: 1 won, -1 lost, and 0 drawn or not
    `finished`. `mirrored` marks the rows of mirror images. `data` has NaN for a missing number.

    In the mover's `view`, cells and actions are on a board that is turned to put the mover's home
    at the bottom, and the seats are numbered from the mover.
    """

    cells: NDArray[numpy.uint8]
    seat: NDArray[numpy.int8]
    played: NDArray[numpy.int32]
    action: NDArray[numpy.int64]
    outcome: NDArray[numpy.int8]
    finished: NDArray[numpy.bool_]
    game: NDArray[numpy.int32]
    mirrored: NDArray[numpy.bool_]
    rules: list[Rules] = field(default_factory=list)
    ending: list[Ending | None] = field(default_factory=list)
    data: dict[str, NDArray[numpy.float64]] = field(default_factory=dict)
    view: View = "board"

    def position(self, row: SupportsIndex) -> Position:
        """Return the position on the real board, whatever the view."""
        rules = self.rules[self.game[row]]
        transform = transform_for(self.view, rules, int(self.seat[row]))
        cells = transform.original_cells(self.cells[row])
        return Position(rules, cells.tobytes(), int(self.played[row]))

    def legal_actions(self, row: SupportsIndex) -> list[int]:
        return EncodedPosition(self.position(row), self.view).legal_actions

    def legal_mask(
        self, rows: SupportsIndex | slice | Sequence[int] | NDArray[Any]
    ) -> NDArray[numpy.bool_]:
        """Return a mask of the legal actions for one row, or a mask for each of several rows.

        Masks are computed on demand, because those of a whole archive would not fit in memory.
        """
        chosen = numpy.asarray(range(len(self))[rows] if isinstance(rows, slice) else rows)
        if chosen.dtype == bool:
            chosen = numpy.flatnonzero(chosen)
        masks = numpy.zeros((chosen.size, ACTION_COUNT), numpy.bool_)
        for mask, row in zip(masks, chosen.flat, strict=True):
            mask[self.legal_actions(row)] = True
        return masks.reshape((*chosen.shape, ACTION_COUNT))

    def __len__(self) -> int:
        return len(self.action)

    def __repr__(self) -> str:
        return f"<Arrays: {counted(len(self), 'row')} of {counted(len(self.rules), 'game')}>"


def to_arrays(
    games: Iterable[Game | Verdict] | Game | Verdict,
    *,
    mirror: bool = False,
    view: View = "board",
    data: Iterable[str] | str = (),
) -> Arrays:
    """Convert the main lines. With `mirror`, the rows are followed by their mirror images.

    `data` names the move data to load as numbers. Raises `ValueError` for a game that is invalid.
    """
    require_view(view)
    numbers = NumericData(data)
    columns, rules, endings = _read(games, numbers)
    data_columns = numbers.columns()
    if mirror:
        columns = _with_mirror_images(columns, rules, endings)
        data_columns = {name: numpy.tile(column, 2) for name, column in data_columns.items()}
    if view != "board":
        _turn_to_view(columns, rules, view)
    return Arrays(**columns, rules=rules, ending=endings, data=data_columns, view=view)


def _read(
    games: Iterable[Game | Verdict] | Game | Verdict, numbers: NumericData
) -> tuple[_Columns, list[Rules], list[Ending | None]]:
    cells, actions, rules, endings = bytearray(), array("h"), [], []
    # Five numbers for each game: moves, moves before the start, seats, winner, whether it ended.
    per_game = array("q")
    for number, verdict in enumerate(verdicts_of(games), 1):
        try:
            start, _ = require_valid(verdict)
        except ValueError as error:
            raise ValueError(f"game {number} cannot be trained on: {error}") from None
        line, seats = verdict.line, start.rules.seats
        cells += b"".join(line.cells()[:-1])
        actions.fromlist([*map(action_of, line.routes)])
        numbers.add(line, number)
        rules.append(start.rules)
        endings.append(verdict.ending)
        winner = seats.index(verdict.winner) if verdict.winner else -1
        per_game.extend((len(line.routes), start.played, len(seats), winner, bool(verdict.outcome)))

    moves, first, seat_counts, winners, ended = numpy.array(per_game, numpy.int32).reshape(-1, 5).T
    game = numpy.repeat(numpy.arange(len(rules), dtype=numpy.int32), moves)
    played = (numpy.arange(len(game)) + (first - moves.cumsum() + moves)[game]).astype(numpy.int32)
    seat = (played % seat_counts[game]).astype(numpy.int8)
    outcome = numpy.where(winners[game] == seat, 1, -1) * (winners[game] >= 0)
    columns = {
        "cells": numpy.frombuffer(cells, numpy.uint8).reshape(-1, HOLE_COUNT),
        "seat": seat,
        "played": played,
        "action": numpy.array(actions, numpy.int64),
        "outcome": outcome.astype(numpy.int8),
        "finished": ended[game].astype(bool),
        "game": game,
        "mirrored": numpy.zeros(len(game), bool),
    }
    return columns, rules, endings


def _with_mirror_images(
    columns: _Columns, rules: list[Rules], endings: list[Ending | None]
) -> _Columns:
    """An image whose seats differ from its game's is added to `rules` and `endings` as a game."""
    image_games = numpy.arange(len(rules), dtype=numpy.int32)
    for game, own in enumerate(rules.copy()):
        if own.mirrored() != own:
            image_games[game] = len(rules)
            rules.append(own.mirrored())
            endings.append(endings[game])
    images = columns | {
        "cells": columns["cells"].take(MIRROR.sources, axis=1),
        "action": MIRROR.actions[columns["action"]],
        "game": image_games[columns["game"]],
        "mirrored": ~columns["mirrored"],
    }
    return {name: numpy.concatenate([columns[name], images[name]]) for name in columns}


def _turn_to_view(columns: _Columns, rules: list[Rules], view: View) -> None:
    """Transform the cells and actions in place, a group of rows at a time."""
    seatings = {own.seats: own for own in rules}
    for seats, own in seatings.items():
        has_seating = numpy.array([other.seats == seats for other in rules])[columns["game"]]
        for place in range(len(seats)):
            transform = transform_for(view, own, place)
            rows = numpy.flatnonzero(has_seating & (columns["seat"] == place))
            columns["action"][rows] = transform.actions[columns["action"][rows]]
            for first in range(0, len(rows), _ROWS_AT_A_TIME):
                batch = rows[first : first + _ROWS_AT_A_TIME]
                columns["cells"][batch] = transform.cells(columns["cells"][batch])
