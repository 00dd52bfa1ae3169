"""How far a seat has left to go."""

from functools import cache

from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.position import Position


@cache
def depths(seat: Seat) -> tuple[int, ...]:
    """For each hole, the steps to the tip of a seat's target."""
    tip = board.tip(board.opposite(seat))
    return tuple(board.distance(hole, tip) for hole in board.HOLES)


def gain(seat: Seat, route: tuple[int, ...]) -> int:
    """The holes of progress that a route makes."""
    return depths(seat)[route[0]] - depths(seat)[route[-1]] if route else 0


def distance_left(position: Position, place: int) -> int:
    """The holes of progress that a seat's pieces still have to make, all together."""
    depth = depths(position.rules.seats[place]).__getitem__
    return sum(map(depth, position.pieces(place))) - sum(map(depth, position.rules.targets[place]))
