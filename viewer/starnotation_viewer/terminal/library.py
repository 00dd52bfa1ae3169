"""The games of one file, read only as far as someone has asked."""

from collections.abc import Iterator
from itertools import islice

from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.files import reason
from starnotation.formats.read_options import ReadOptions
from starnotation.formats.reading import CutGame, to_game
from starnotation.problems.wording import shortened
from starnotation.rules.board import COLOURS

_LOOK_AHEAD = 9


class Library:
    """`trouble` says why reading stopped short of the file's end, if it did."""

    def __init__(self, units: Iterator[CutGame], options: ReadOptions) -> None:
        self._unread, self._options = units, options
        self._units: list[CutGame] = []
        self._is_all = False
        self.trouble: str | None = None

    def count(self, wanted: int) -> int:
        """How many games are known, after reading up to game `wanted` if there is one."""
        if not self._is_all and wanted > len(self._units):
            try:
                self._units.extend(islice(self._unread, min(wanted, 1 << 40) - len(self._units)))
            except OSError as error:
                self.trouble = reason(error)
            self._is_all = len(self._units) < wanted
        return len(self._units)

    def place(self, number: int) -> str:
        """`game 2/7`, or `game 2/11+` while the rest is unread."""
        known = self.count(number + _LOOK_AHEAD)
        return f"game {number}/{known}{'' if self._is_all else '+'}"

    def verdict(self, number: int) -> Verdict:
        self.count(number)
        return check(to_game(self._units[number - 1], self._options))

    def label(self, number: int) -> str:
        verdict = self.verdict(number)
        tags = verdict.game.tags
        players = " v ".join(shortened(tags[seat], 20) for seat in COLOURS if tags.get(seat))
        result = verdict.result if verdict.valid else "invalid"
        words = "  ".join(filter(None, [players, shortened(tags.get("Event", ""), 60)]))
        return f"{result:>7} {len(verdict.line.routes):4} moves  {words}"
