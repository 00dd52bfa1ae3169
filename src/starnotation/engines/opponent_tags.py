"""The player tags of a game against the computer, which let `play` continue that game."""

from typing import NamedTuple

from starnotation.analysis.levels import LEVELS
from starnotation.checking.verdict import Verdict
from starnotation.rules.board import Seat


class OpponentSetup(NamedTuple):
    """The person's `seat`, and the computer's `level` if it is named."""

    seat: Seat
    level: int | None


def level_name(level: int) -> str:
    return f"starnote level {level}"


def opponent_setup(verdict: Verdict, program: str | None) -> OpponentSetup:
    """Read from the player tags which seat the person plays, and at what level the computer does.

    The person has the first seat whose player is neither one of our levels nor `program`.
    """
    seats, levels = verdict.line.start.rules.seats, {level_name(level): level for level in LEVELS}
    names = {seat: verdict.game.tags.get(seat, "") for seat in seats}
    free = (seat for seat, name in names.items() if name not in levels and name != program)
    named = (levels[name] for name in names.values() if name in levels)
    return OpponentSetup(next(free, seats[0]), next(named, None))
