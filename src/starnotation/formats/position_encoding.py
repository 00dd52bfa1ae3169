"""A position and its moves as numbers for a model, as the board stands or as the mover sees it."""

import operator
from functools import cache, cached_property, lru_cache
from typing import Literal, NamedTuple, SupportsIndex, get_args

import numpy
from numpy.typing import NDArray

from starnotation.checking.illegal_moves import legal_move
from starnotation.problems.wording import shortened
from starnotation.rules import board
from starnotation.rules.move import ROUTE_CACHE_SIZE, Move
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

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


@lru_cache(maxsize=ROUTE_CACHE_SIZE)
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
