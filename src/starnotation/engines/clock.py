"""A player's clock: its time for the whole game, and an increment after each move."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from starnotation.problems.problem import UsageError
from starnotation.problems.wording import shortened
from starnotation.rules.board import Seat

_EXPECTED_MOVES_TO_GO = 25
_MIN_SECONDS_FOR_MOVE = 0.001
# Our engine keeps this much of its clock unused, so that it does not lose on a busy machine.
_RESERVE_SECONDS = 0.2
_NUMBER = r"[0-9]{1,6}(?:\.[0-9]{1,3})?|\.[0-9]{1,3}"


class Clock(NamedTuple):
    seconds: float
    increment: float = 0.0

    @classmethod
    def parse(cls, text: str) -> "Clock":
        """Read `10+0.1` or `10`. Raises `UsageError`."""
        found = isinstance(text, str) and re.fullmatch(rf"({_NUMBER})(?:\+({_NUMBER}))?", text)
        if not found or not float(found[1]):
            raise UsageError(
                "a clock is seconds above 0 and an increment, written as in "
                f"'10+0.1' or '60', not {shortened(repr(text))}"
            )
        return cls(float(found[1]), float(found[2] or 0))

    def __str__(self) -> str:
        """The clock as PGN's `TimeControl` tag writes it, such as `10+0.1`."""
        return f"{self.seconds:.9g}" + (f"+{self.increment:.9g}" if self.increment else "")

    def after_move(self, seconds: float) -> "Clock":
        return Clock(self.seconds - seconds + self.increment, self.increment)

    def reading(self) -> str:
        """The time left as the value of `[%clk]`, such as `0:00:09.950`."""
        minutes, milliseconds = divmod(round(1000 * self.seconds), 60_000)
        return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

    def seconds_for_move(self) -> float:
        """How long our own engine should think about its next move, with this much time left."""
        usable = self.seconds - _RESERVE_SECONDS
        share = usable / _EXPECTED_MOVES_TO_GO + self.increment
        return max(_MIN_SECONDS_FOR_MOVE, min(share, usable / 2))


# The clocks of the seats that have one.
Clocks = Mapping[Seat, Clock]
