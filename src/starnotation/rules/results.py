"""Results in the written form: a score for each seat in turn order."""

from functools import cache, lru_cache

from starnotation.rules.board import Seat
from starnotation.rules.ruleset import Rules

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
