"""Count the exported games that would end differently under the receiving program's rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from starnotation.problems.wording import counted

_MAX_GAMES_NAMED = 10


class OtherEnding(NamedTuple):
    """One way in which the receiving program would end a game differently.

    `how` describes the difference. Games are grouped by it, so it must not name a particular game.
    `move` is the number of the move at which that program would end the game, if known.
    """

    how: str
    move: int | None = None


class OtherEndings:
    def __init__(self) -> None:
        self._games = self._differing = 0
        self._counts: Counter[str] = Counter()
        self._places: dict[str, list[str]] = defaultdict(list)
        self._last_file: dict[str, str] = {}

    def add(self, file: str, number: int, endings: Sequence[OtherEnding]) -> None:
        """Count an exported game. Call this for every game, even if `endings` is empty.

        `file` is empty for a game that is not from a file.
        """
        self._games += 1
        if endings:
            self._differing += 1
        for how, move in endings:
            self._counts[how] += 1
            if self._counts[how] <= _MAX_GAMES_NAMED:
                place = f"game {number} at move {move}" if move else f"game {number}"
                is_named = self._last_file.get(how, "") == file
                self._places[how].append(place if is_named else f"{file}, {place}")
                self._last_file[how] = file

    def warnings(self) -> Iterator[str]:
        total = counted(self._games, "game")
        for how, count in self._counts.items():
            rest = f", and {count - _MAX_GAMES_NAMED:,} more" if count > _MAX_GAMES_NAMED else ""
            yield f"{how}, in {count:,} of {total}: {', '.join(self._places[how])}{rest}"
        if len(self._counts) > 1:
            yield f"in all, {self._differing:,} of {total} would end differently there"
