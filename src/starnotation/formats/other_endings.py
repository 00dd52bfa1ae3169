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
        self._examples: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def add(self, file: str, number: int, endings: Sequence[OtherEnding]) -> None:
        """Count an exported game. Call this for every game, even if `endings` is empty.

        `file` is empty for a game that is not from a file.
        """
        self._games += 1
        self._differing += bool(endings)
        for how, move in endings:
            self._counts[how] += 1
            if len(self._examples[how]) < _MAX_GAMES_NAMED:
                self._examples[how].append(
                    (file, f"game {number}" + (f" at move {move}" if move else ""))
                )

    def warnings(self) -> Iterator[str]:
        total = counted(self._games, "game")
        for how, count in self._counts.items():
            more = count - len(self._examples[how])
            rest = f", and {more:,} more" if more else ""
            yield f"{how}, in {count:,} of {total}: {_places(self._examples[how])}{rest}"
        if len(self._counts) > 1:
            yield f"in all, {self._differing:,} of {total} would end differently there"


def _places(games: list[tuple[str, str]]) -> str:
    """Name each file once, before its first game."""
    places, last_file = [], ""
    for file, game in games:
        places.append(game if file == last_file else f"{file}, {game}")
        last_file = file
    return ", ".join(places)
