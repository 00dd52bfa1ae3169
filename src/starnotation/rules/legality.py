"""Judging a route that someone wrote down: the legal move, or the first rule that it breaks."""

from collections.abc import Sequence
from dataclasses import dataclass

from starnotation.rules.faults import FAULTS, MoveError
from starnotation.rules.move import Move, move_of, route_named
from starnotation.rules.position import Position


@dataclass(frozen=True, slots=True)
class Fault:
    """A broken rule: its problem code, and the place in the route of the hole at fault."""

    code: MoveError
    index: int = 0


def judge(position: Position, names: Sequence[str]) -> Move | Fault:
    """The move, by its canonical route, that these hole names stand for. No names is a pass.

    A start and destination alone stand for any chain that joins them.
    """
    board = position.board()
    if code := FAULTS[board.judge(route_named(tuple(names)))]:
        return Fault(code, board.fault_at)
    return move_of(position.seat, board.canonical)
