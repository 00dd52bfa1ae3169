"""How a game ends on the board."""

from collections.abc import Sequence
from dataclasses import dataclass

from starnotation.rules.ruleset import Rules


@dataclass(frozen=True, slots=True)
class Outcome:
    """The end of a game: the winner's colour, or None for a draw, and a `Termination` value."""

    winner: str | None
    ending: str


def outcome_of(rules: Rules, cells: Sequence[int], played: int) -> Outcome | None:
    """The win or draw on this board, or None while the game is open."""
    for place, target in enumerate(rules.targets):
        for hole in target:
            if not cells[hole]:
                break
        else:
            own = [cells[hole] for hole in target].count(place + 1)
            if own == rules.pieces:
                return Outcome(rules.seats[place], "filled")
            if own and rules.anti_blocking:
                return Outcome(rules.seats[place], "anti-blocking")
    if rules.move_limit is not None and played >= rules.move_limit:
        return Outcome(None, "move-limit")
    return None
