"""Distances to a seat's target, counted in steps."""

from functools import cache

from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.position import Position


@cache
def depths(seat: Seat) -> tuple[int, ...]:
    """Return, for each hole, the number of steps to the tip of a seat's target."""
    tip = board.tip(board.opposite(seat))
    return tuple(board.distance(hole, tip) for hole in board.HOLES)


def gain(seat: Seat, route: tuple[int, ...]) -> int:
    """Return how many steps closer to the tip of the target a route brings its piece."""
    return depths(seat)[route[0]] - depths(seat)[route[-1]] if route else 0


def distance_left(position: Position, place: int) -> int:
    """Estimate the steps that a seat needs to fill its target, from its pieces' total depth."""
    depth = depths(position.rules.seats[place]).__getitem__
    pieces = position.pieces(place)
    deepest = sorted(map(depth, position.rules.targets[place]))[: len(pieces)]
    return sum(map(depth, pieces)) - sum(deepest)
