"""An archive held in memory, to be explored from any position at once."""

from array import array
from bisect import bisect_right
from collections import Counter
from functools import lru_cache
from typing import Any

from starnotation.archive.explorer import Exploration, Visit, visit_of
from starnotation.checking.played import PASS_ENDS
from starnotation.checking.verdict import Verdict
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

_SIZE = 8
_ENDED = b"\xff\xff"


class Book:
    """Ten bytes for each position of each game: a hash of the board, and the move from it.

    Searching those bytes is quick enough for a key press, and a dictionary is twenty times as big.
    """

    def __init__(self) -> None:
        self.games = 0
        self._hashes, self._moves = bytearray(), bytearray()
        self._starts = array("q")
        # For each game: its rules, the place to move at its start, and each place's visit.
        self._facts: list[tuple[Rules, int, tuple[Visit, ...]]] = []
        self._shared: dict[object, tuple[Rules, int, tuple[Visit, ...]]] = {}
        self.moves_from = lru_cache(maxsize=1024)(self._moves_from)

    def add(self, verdict: Verdict) -> None:
        if not verdict.start or not verdict.valid:
            return
        line, start = verdict.line, verdict.start
        self.games += 1
        self._starts.append(len(self._hashes) // _SIZE)
        self._hashes += array("q", map(hash, line.cells()))
        self._moves += line.ends() + _ENDED
        if (key := (start.rules, start.place, verdict.outcome)) not in self._shared:
            turns = range(len(start.rules.seats))
            self._shared[key] = start.rules, start.place, tuple(visit_of(verdict, n) for n in turns)
        self._facts.append(self._shared[key])

    def _moves_from(self, position: Position) -> list[dict[str, Any]]:
        """As `explore` lists them, but only those that are legal under this position's rules."""
        exploration, board = Exploration(), position.board()
        for (visit, ends), times in self._visits(position).items():
            if ends != _ENDED and not board.judge(b"" if ends == PASS_ENDS else ends):
                exploration.add(visit._replace(route=board.canonical), times)
        moves: list[dict[str, Any]] = exploration.to_json()["moves"]
        return moves

    def _visits(self, position: Position) -> Counter[tuple[Visit, bytes]]:
        wanted, seats = array("q", [hash(position.cells)]).tobytes(), position.rules.seats
        visits: Counter[tuple[Visit, bytes]] = Counter()
        at = -1
        while (at := self._hashes.find(wanted, at + 1)) >= 0:
            index = at // _SIZE
            game = bisect_right(self._starts, index) - 1
            rules, place, turns = self._facts[game]
            made = index - self._starts[game]
            if (
                not at % _SIZE
                and rules.seats == seats
                and (place + made) % len(seats) == position.place
            ):
                visits[turns[made % len(seats)], bytes(self._moves[2 * index : 2 * index + 2])] += 1
                if game + 1 == len(self._starts):
                    break
                at = self._starts[game + 1] * _SIZE - 1  # a game counts once
        return visits
