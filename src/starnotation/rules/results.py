"""How a game ends: its outcome, and its result.

An *outcome* is a winner and a way of ending. A *result* is a score for each seat in turn order, in
the written form, such as `1-0`. A *solitaire* has one seat, and its results are written as for
two: `1-0` for a finish, `0-1` if it is lost off the board, and `1/2-1/2` for a draw.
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

# The endings in which a seat loses, whatever the board says.
LOSSES = ("resignation", "time", "forfeit")


@dataclass(frozen=True, slots=True)
class Outcome:
    """The end of a game: the winner's colour, if there is one, and a `Termination` value."""

    winner: Seat | None
    ending: Ending

    @property
    def is_draw(self) -> bool:
        """A lost solitaire has no winner either, but is no draw."""
        return not self.winner and self.ending not in LOSSES


UNFINISHED = "*"


@cache
def win(place: int, seats: int) -> str:
    return "-".join("1" if other == place else "0" for other in range(seats))


def draw(seats: int) -> str:
    return "-".join([f"1/{seats}"] * seats)


def score_count(rules: Rules) -> int:
    return max(2, len(rules.seats))


def result_for(rules: Rules, winner: Seat | None, ending: str | None = None) -> str:
    """Return the result of a finished game. With no winner, the ending tells a loss from a draw."""
    if winner:
        return win(rules.seats.index(winner), score_count(rules))
    is_lost = len(rules.seats) == 1 and ending in LOSSES
    return "0-1" if is_lost else draw(score_count(rules))


def winner_of(rules: Rules, result: str) -> Seat | None:
    return dict(zip(result.split("-"), rules.seats, strict=False)).get("1")


@lru_cache(maxsize=64)
def is_possible(result: str) -> bool:
    """Whether some game can end with this result."""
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
    if outcome.winner:
        return f"{outcome.winner} wins {how}"
    return f"drawn {how}" if outcome.is_draw else f"lost {how}"


def rule_hint(outcome: Outcome) -> str:
    """Return a clause that names the tag to turn this ending off, or "" if there is none."""
    return {
        "anti-blocking": '; add [AntiBlocking "off"] if you played without that rule',
        "move-limit": '; add [MoveLimit "none"] if you played with no limit',
    }.get(outcome.ending, "")
