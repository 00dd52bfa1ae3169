"""Judging a route that someone wrote down: the legal move, or the first rule that it breaks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from starnotation.rules import board, routes
from starnotation.rules.move import Move
from starnotation.rules.position import Position


@dataclass(frozen=True, slots=True)
class Fault:
    """A broken rule: its problem code, and the place in the route of the hole at fault."""

    code: str
    index: int = 0


def judge(position: Position, names: Sequence[str]) -> Move | Fault:
    """The move, by its canonical route, that these hole names stand for. No names is a pass.

    A start and destination alone stand for any chain that joins them.
    """
    if position.outcome:
        return Fault("game-over")
    if not names:
        only = position.legal_moves()[0]
        return Fault("illegal-pass") if only.numbers else only
    for index, name in enumerate(names):
        if name not in board.NUMBERS:
            return Fault("no-such-hole", index)
    holes = tuple(board.NUMBERS[name] for name in names)
    if not position.cells[holes[0]]:
        return Fault("no-piece")
    if position.cells[holes[0]] != position.place + 1:
        return Fault("wrong-side")

    fault = _first_bad_leg(position, holes)
    if len(holes) == 2 and fault is None:
        return Move(position.seat, holes)
    if fault and (len(holes) > 2 or fault.code != "cannot-hop"):
        return fault
    rules = position.rules
    found = routes.chains(
        position.cells, holes[0], rules.locks[position.place], rules.jumps == "long", holes[-1]
    )
    return Move(position.seat, found[holes[-1]]) if holes[-1] in found else Fault("cannot-hop", 1)


def _first_bad_leg(position: Position, holes: tuple[int, ...]) -> Fault | None:
    lifted = bytearray(position.cells)
    lifted[holes[0]] = 0
    lock = position.rules.locks[position.place]
    long_jumps = position.rules.jumps == "long"
    for index, (here, there) in enumerate(pairwise(holes), 1):
        is_step = there in board.NEIGHBOURS[here]
        if there in holes[:index]:
            return Fault("revisit", index)
        if lifted[there]:
            return Fault("occupied", index)
        if is_step and len(holes) > 2:
            return Fault("mixed-move", index)
        if here in lock and there not in lock:
            return Fault("leaves-target", index)
        if not is_step and there not in routes.hop_landings(lifted, here, long_jumps):
            return Fault("cannot-hop", index)
    return None
