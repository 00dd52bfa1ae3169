"""How a game ends: its outcome, and its result.

An *outcome* is a winner and a way of ending. A *result* is a score for each seat in turn order, in
the written form, such as `1-0`.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from starnotation.rules.board import Seat
from starnotation.rules.ruleset import Rules

# The three endings on the board come first.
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


UNFINISHED = "*"


@cache
def win(place: int, seats: int) -> str:
    return "-".join("1" if other == place else "0" for other in range(seats))


def draw(seats: int) -> str:
    return "-".join([f"1/{seats}"] * seats)


def result_for(rules: Rules, winner: Seat | None) -> str:
    """Return the result of a finished game with this winner, or of a draw for None."""
    seats = len(rules.seats)
    return draw(seats) if winner is None else win(rules.seats.index(winner), seats)


def winner_of(rules: Rules, result: str) -> Seat | None:
    scores = result.split("-")
    return rules.seats[scores.index("1")] if "1" in scores else None


@lru_cache(maxsize=64)
def is_possible(result: str) -> bool:
    """Whether some game of two to six seats can end with this result."""
    seats = result.count("-") + 1
    if not 2 <= seats <= 6:
        return result == UNFINISHED
    return result in (draw(seats), *(win(place, seats) for place in range(seats)))


_ENDING_PHRASES = {
    "filled": "by filling the target",
    "time": "on time",
    "move-limit": "at the move limit",
}


def describe_outcome(outcome: Outcome) -> str:
    """Return a phrase such as `Blue wins by anti-blocking` or `drawn at the move limit`."""
    how = _ENDING_PHRASES.get(outcome.ending, f"by {outcome.ending}")
    return f"{outcome.winner} wins {how}" if outcome.winner else f"drawn {how}"


def rule_hint(outcome: Outcome) -> str:
    """Return a clause that names the tag to turn this ending off, or "" if there is none."""
    return {
        "anti-blocking": '; add [AntiBlocking "off"] if you played without that rule',
        "move-limit": '; add [MoveLimit "none"] if you played with no limit',
    }.get(outcome.ending, "")
