"""Games and positions as NumPy arrays, for training a model and letting it play.

An *action* is a move as one number: start * 121 + destination, or 14641 for a pass. A *view* is how
the board is presented: as it stands, or turned so that the mover's home is at the bottom.
"""

import math
import operator
import warnings
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple, SupportsIndex, get_args

import numpy
from numpy.typing import NDArray

from starnotation.checking.check import verdicts_of
from starnotation.checking.replay import PlayedLine
from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import require_valid
from starnotation.problems.wording import counted, shortened
from starnotation.record.game import Game
from starnotation.record.move_data import number_of
from starnotation.rules import board
from starnotation.rules.legality import legal_move
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation.rules.results import Ending
from starnotation.rules.ruleset import Rules

_Columns = dict[str, NDArray[Any]]
_TYPES = {
    "cells": "uint8",
    "seat": "int8",
    "played": "int32",
    "action": "int64",
    "outcome": "int8",
    "finished": "bool",
    "game": "int32",
    "mirrored": "bool",
}

View = Literal["board", "mover"]
HOLE_COUNT = len(board.HOLES)
PASS_ACTION = HOLE_COUNT * HOLE_COUNT
ACTION_COUNT = PASS_ACTION + 1


class Transform(NamedTuple):
    """A rotation or reflection of the board, with a renumbering of the seats.

    `owners` maps a cell's old value (0 for empty, or a seat's number) to its new one, and `actions`
    maps an old action to its new one. `sources` goes the other way, from a new hole to the old one.
    """

    sources: NDArray[numpy.intp]
    owners: NDArray[numpy.uint8]
    actions: NDArray[numpy.int64]

    @classmethod
    def of(cls, images: list[int], owners: list[int]) -> "Transform":
        """Build the transform that moves each hole to `images[hole]`."""
        holes = numpy.array(images, numpy.int64)
        actions = numpy.append((holes[:, None] * HOLE_COUNT + holes).ravel(), PASS_ACTION)
        return cls(holes.argsort(), numpy.array(owners, numpy.uint8), actions)

    def cells(self, cells: NDArray[numpy.uint8]) -> NDArray[numpy.uint8]:
        """Transform one board, or an array with a board in each row."""
        return self.owners[cells.take(self.sources, axis=-1)]

    def original_cells(self, cells: NDArray[numpy.uint8]) -> NDArray[numpy.uint8]:
        owners = self.owners.argsort().astype(numpy.uint8)
        return owners[cells.take(self.sources.argsort(), axis=-1)]


MIRROR = Transform.of([*board.MIRRORED], [*range(len(board.COLOURS) + 1)])


def transform_for(view: View, rules: Rules, place: int) -> Transform:
    """Return the transform from the board to the view, when the seat at `place` is to move."""
    if view == "board":
        return _rotation(0, 0, len(rules.seats))
    return _rotation(-board.COLOURS.index(rules.seats[place]), place, len(rules.seats))


@cache
def _rotation(sixths: int, first_place: int, seats: int) -> Transform:
    owners = [0, *((place - first_place) % seats + 1 for place in range(seats))]
    return Transform.of([board.turn(hole, sixths) for hole in board.HOLES], owners)


def require_view(view: object) -> None:
    if view not in get_args(View):
        raise ValueError(f'view is "board" or "mover", not {shortened(repr(view))}')


def action_of(route: bytes) -> int:
    """Return a route's action on the board as it stands."""
    return route[0] * HOLE_COUNT + route[-1] if route else PASS_ACTION


class EncodedPosition:
    """A position, encoded like a row of `Arrays`. It converts between actions and moves."""

    def __init__(self, position: Position, view: View) -> None:
        self.position, self.view = position, view
        self.seat, self.played = position.place, position.played
        self._transform = transform_for(view, position.rules, position.place)

    @cached_property
    def cells(self) -> NDArray[numpy.uint8]:
        return self._transform.cells(numpy.frombuffer(self.position.cells, numpy.uint8))

    @cached_property
    def legal_actions(self) -> list[int]:
        """The legal actions in ascending order. There are none once the game is over."""
        on_board = [*map(action_of, self.position.board().legal_routes())]
        return sorted(self._transform.actions[on_board].tolist())

    @cached_property
    def legal_mask(self) -> NDArray[numpy.bool_]:
        mask = numpy.zeros(ACTION_COUNT, numpy.bool_)
        mask[self.legal_actions] = True
        return mask

    def action(self, move: Move | str) -> int:
        """Turn a move on the real board into an action in this view. Raises `IllegalMoveError`."""
        route = bytes(legal_move(self.position, move).numbers)
        return int(self._transform.actions[action_of(route)])

    def move(self, action: SupportsIndex) -> Move:
        """Turn an action in this view into a move on the real board. Raises `IllegalMoveError`."""
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < ACTION_COUNT:
            given = shortened(repr(action))
            raise ValueError(f"an action is a whole number from 0 to {PASS_ACTION}, not {given}")
        ends_in_view = () if number == PASS_ACTION else divmod(number, HOLE_COUNT)
        ends = tuple(int(self._transform.sources[hole]) for hole in ends_in_view)
        return legal_move(self.position, Move(self.position.seat, ends))

    def __reduce__(self) -> tuple[object, ...]:
        return EncodedPosition, (self.position, self.view)

    def __repr__(self) -> str:
        return f"<EncodedPosition: {self.position.seat} to move, in the {self.view} view>"


def encode(position: Position, *, view: View = "board") -> EncodedPosition:
    """Encode a position exactly as `to_arrays` does with the same `view`."""
    if not isinstance(position, Position):
        raise ValueError(f"encode takes a Position, not {type(position).__name__}")
    require_view(view)
    return EncodedPosition(position, view)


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
    rules: list[Rules]
    ending: list[Ending | None]
    data: dict[str, NDArray[numpy.float64]]
    view: View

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
    names = [*data] if isinstance(data, Iterable) and not isinstance(data, str) else [data]
    if not all(isinstance(name, str) for name in names):
        raise ValueError(f'data is a list of names, as in ["eval"], not {shortened(repr(data))}')
    numbers = {name: _NumericData(name) for name in names}
    buffers = {name: bytearray() for name in _TYPES}
    rules, endings = [], []
    for index, verdict in enumerate(verdicts_of(games)):
        try:
            start, _ = require_valid(verdict)
        except ValueError as error:
            raise ValueError(f"game {index + 1} cannot be trained on: {error}") from None
        for name, values in _rows(verdict, index, view).items():
            buffers[name] += values.astype(_TYPES[name]).tobytes()
        for column in numbers.values():
            column.add(verdict.line, index + 1)
        rules.append(start.rules)
        endings.append(verdict.ending)

    columns = {name: numpy.frombuffer(buffers[name], kind) for name, kind in _TYPES.items()}
    columns["cells"] = columns["cells"].reshape(-1, HOLE_COUNT)
    loaded = {}
    for name, column in numbers.items():
        warning = column.warning()
        if warning:
            warnings.warn(warning, stacklevel=2)
        loaded[name] = numpy.tile(column.numbers, 2 if mirror else 1)
    if mirror:
        columns = _with_mirror_images(columns, rules, endings)
    return Arrays(**columns, rules=rules, ending=endings, data=loaded, view=view)


def _rows(verdict: Verdict, index: int, view: View) -> _Columns:
    line = verdict.line
    rules, count = line.start.rules, len(line.routes)
    played = line.start.played + numpy.arange(count)
    seat = played % len(rules.seats)
    cells = numpy.frombuffer(bytearray().join(line.cells()[:-1]), "uint8").reshape(-1, HOLE_COUNT)
    action = numpy.array([action_of(route) for route in line.routes], "int64")
    if view != "board":
        for place in range(len(rules.seats)):
            transform = transform_for(view, rules, place)
            own = seat == place
            cells[own] = transform.cells(cells[own])
            action[own] = transform.actions[action[own]]
    outcome = numpy.full(count, -1 if verdict.outcome and not verdict.outcome.is_draw else 0)
    if verdict.winner:
        outcome[seat == rules.seats.index(verdict.winner)] = 1
    return {
        "cells": cells,
        "seat": seat,
        "played": played,
        "action": action,
        "outcome": outcome,
        "finished": numpy.full(count, bool(verdict.outcome)),
        "game": numpy.full(count, index),
        "mirrored": numpy.zeros(count),
    }


def _with_mirror_images(
    columns: _Columns, rules: list[Rules], endings: list[Ending | None]
) -> _Columns:
    """An image whose seats differ from its game's is added to `rules` and `endings` as a game.

    The mirror's axis runs through the bottom corner, so it serves for either view.
    """
    image_games = numpy.arange(len(rules), dtype=numpy.int32)
    for game, own in enumerate(rules.copy()):
        if own.mirrored() != own:
            image_games[game] = len(rules)
            rules.append(own.mirrored())
            endings.append(endings[game])
    images = columns | {
        "cells": MIRROR.cells(columns["cells"]),
        "action": MIRROR.actions[columns["action"]],
        "game": image_games[columns["game"]],
        "mirrored": ~columns["mirrored"],
    }
    return {name: numpy.concatenate([columns[name], images[name]]) for name in columns}


class _NumericData:
    """One name of move data as numbers, with NaN where a move has none."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.numbers = array("d")
        self._unreadable: list[str] = []

    def add(self, line: PlayedLine, game_number: int) -> None:
        for move_number, move in enumerate(line.written, 1):
            text = move.data.get(self.name)
            number = math.nan if text is None else number_of(text)
            if number is None:
                number = math.nan
                place = f"move {move_number} of game {game_number}"
                self._unreadable.append(f"{shortened(repr(text))} at {place}")
            self.numbers.append(number)

    def warning(self) -> str | None:
        if self._unreadable:
            return (
                f"[%{self.name}] is not one number on {counted(len(self._unreadable), 'move')}, "
                f"and is loaded as NaN there; the first is {self._unreadable[0]}"
            )
        if self.numbers and all(map(math.isnan, self.numbers)):
            return f"no move has [%{self.name}], so it is loaded as NaN"
        return None
