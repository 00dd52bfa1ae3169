"""Check a written route, which gives either a legal move or the first rule that it breaks."""

from collections.abc import Sequence
from dataclasses import dataclass

from starnotation.rules.faults import FAULTS, MoveError
from starnotation.rules.move import Move, move_of, route_named
from starnotation.rules.position import Position


@dataclass(frozen=True, slots=True)
class Fault:
    """A broken rule: its problem code, and the index in the route of the hole at fault."""

    code: MoveError
    index: int = 0


def judge(position: Position, names: Sequence[str]) -> Move | Fault:
    """Return the move that these hole names stand for, with its canonical route, or the fault.

    An empty list is a pass. A start and destination alone stand for any chain that joins them.
    """
    board = position.board()
    if code := FAULTS[board.judge(route_named(tuple(names)))]:
        return Fault(code, board.fault_at)
    return move_of(position.seat, board.canonical)
