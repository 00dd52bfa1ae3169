"""The rules that a move can break, by problem code, in the order in which they are checked."""

from typing import Literal, get_args

MoveError = Literal[
    "game-over",
    "illegal-pass",
    "no-such-hole",
    "no-piece",
    "wrong-side",
    "revisit",
    "occupied",
    "mixed-move",
    "leaves-target",
    "cannot-hop",
    "closed-corner",
]
MOVE_ERRORS: tuple[MoveError, ...] = get_args(MoveError)
# The kernel reports a fault as its index here, so 0 is a legal move.
FAULTS = (None, *MOVE_ERRORS)
