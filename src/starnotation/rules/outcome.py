"""How a game ends."""

from dataclasses import dataclass
from typing import Literal

from starnotation.rules.board import Seat

Ending = Literal[
    "filled",
    "anti-blocking",
    "move-limit",
    "resignation",
    "time",
    "forfeit",
    "agreement",
    "repetition",
    "adjudication",
]


@dataclass(frozen=True, slots=True)
class Outcome:
    """The end of a game: the winner's colour, or None for a draw, and a `Termination` value."""

    winner: Seat | None
    ending: Ending
