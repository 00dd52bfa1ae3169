"""An opening book: an archive held in memory, so that any position can be looked up quickly."""

from array import array
from bisect import bisect_right
from collections import Counter
from functools import lru_cache
from typing import Any

from starnotation.archive.explorer import Exploration, Visit, rules_of_play, visit_after
from starnotation.checking.played import PASS_ENDS
from starnotation.checking.verdict import Verdict
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

_HASH_SIZE = 8
_ENDED = b"\xff\xff"


class Book:
    """Stores ten bytes for each position of each game: a hash of the board, and the next move.

    A linear search is fast enough for a key press, and a dictionary would be twenty times as big.
    """

    def __init__(self) -> None:
        self.games = 0
        self._hashes, self._moves = bytearray(), bytearray()
        self._starts = array("q")
        # For each game: its rule set, the index of the first seat to move, and each seat's result.
        # Games that agree in these share one tuple.
        self._game_info: list[tuple[Rules, int, tuple[Visit, ...]]] = []
        self._distinct_info: dict[object, tuple[Rules, int, tuple[Visit, ...]]] = {}
        self.moves_from = lru_cache(maxsize=1024)(self._moves_from)

    def add(self, verdict: Verdict) -> None:
        if not verdict.start or not verdict.valid:
            return
        line, start = verdict.line, verdict.start
        self.games += 1
        self._starts.append(len(self._hashes) // _HASH_SIZE)
        self._hashes += array("q", map(hash, line.cells()))
        self._moves += line.ends() + _ENDED
        if (key := (start.rules, start.place, verdict.outcome)) not in self._distinct_info:
            turns = range(len(start.rules.seats))
            self._distinct_info[key] = (
                rules_of_play(start.rules),
                start.place,
                tuple(visit_after(verdict, n) for n in turns),
            )
        self._game_info.append(self._distinct_info[key])

    def _moves_from(self, position: Position) -> list[dict[str, Any]]:
        """The moves as `explore` lists them, from the games under the position's rules."""
        exploration, board = Exploration(position.rules), position.board()
        for (visit, ends), times in self._visits(position).items():
            if ends != _ENDED and not board.judge(b"" if ends == PASS_ENDS else ends):
                exploration.add(visit._replace(route=board.canonical), times)
        moves: list[dict[str, Any]] = exploration.to_json()["moves"]
        return moves

    def _visits(self, position: Position) -> Counter[tuple[Visit, bytes]]:
        wanted, seats = array("q", [hash(position.cells)]).tobytes(), position.rules.seats
        own_rules = rules_of_play(position.rules)
        visits: Counter[tuple[Visit, bytes]] = Counter()
        offset = -1
        while (offset := self._hashes.find(wanted, offset + 1)) >= 0:
            index = offset // _HASH_SIZE
            game = bisect_right(self._starts, index) - 1
            rules, place, turns = self._game_info[game]
            made = index - self._starts[game]
            if (
                not offset % _HASH_SIZE
                and rules == own_rules
                and (place + made) % len(seats) == position.place
            ):
                visits[turns[made % len(seats)], bytes(self._moves[2 * index : 2 * index + 2])] += 1
                if game + 1 == len(self._starts):
                    break
                # A game counts once, so go on with the next one.
                offset = self._starts[game + 1] * _HASH_SIZE - 1
        return visits
