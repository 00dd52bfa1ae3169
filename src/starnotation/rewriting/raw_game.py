"""A game's exact text in its file, and what must separate it from a new game."""

import re
from itertools import islice
from typing import NamedTuple

from starnotation.files.decode import BOM, UNDECODED, with_lf
from starnotation.notation.source import GameText
from starnotation.notation.split import games_in

_LINE_END = re.compile(r"\r\n?|\n")


class RawGame(NamedTuple):
    """`text` runs up to the next game, with the file's line endings and undecoded bytes."""

    game: GameText
    text: str
    is_last: bool

    def with_same_line_endings(self, text: str) -> str:
        line_end = _LINE_END.search(self.text)
        return text.replace("\n", line_end[0]) if line_end else text

    @property
    def byte_order_mark(self) -> str:
        """The byte-order mark that it starts with, if any."""
        return BOM if self.text.startswith(BOM) else ""


class UnclaimedText:
    """A buffer of the text that has been read but not yet assigned to a game."""

    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._text, self._start = "", 0
        self._line, self._column = 1, 1

    def add(self, block: str) -> None:
        self._blocks.append(block)

    def take_rest(self) -> str:
        return self._text[self._start :] + "".join(self._blocks)

    def take_until(self, line: int, column: int) -> str:
        if self._blocks:
            self._text, self._start, self._blocks = self.take_rest(), 0, []
        start = end = self._start
        for line_end in islice(_LINE_END.finditer(self._text, start), line - self._line):
            end, self._column = line_end.end(), 1
        while self._column == 1 < column and self._text.startswith(BOM, end):
            end += 1  # the parser's columns do not count byte-order marks
        end += column - self._column
        self._start, self._line, self._column = end, line, column
        return self._text[start:end]


def stays_apart(before: str, game: str) -> bool:
    """Whether `game` would still be parsed as a separate, whole game if it followed `before`."""
    return _second_game(before, game) == game


def _second_game(before: str, game: str) -> str:
    games = games_in(with_lf(UNDECODED.sub("?", before)) + game)
    return games[-1].source.text if len(games) > 1 else ""


def gap_after(text: str) -> str:
    """The newlines to add so that one blank line follows this text."""
    ending = with_lf(text[len(text.rstrip()) :])
    return "\n" * max(0, 2 - ending.count("\n"))


def separator_before(before: str, game: str, *, is_closed: bool = False) -> str:
    """The text to put between two games. `is_closed` says that the first ends with a result."""
    # The encoding is chosen line by line, so a new game must not share a line that is not UTF-8.
    separator = "\n" if UNDECODED.search(before) and not before.endswith(("\n", "\r")) else ""
    # Close `before` with "*" only if the games would merge. Its trailing prose may be read as part
    # of the new game (hence `endswith`), because a "*" after that prose would be an error.
    if not before or is_closed or _second_game(before + separator, game).endswith(game):
        return separator
    return "\n*\n\n"
