"""Split a file into its games, one at a time. `boundaries.py` says where each ends."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from starnotation import terminals
from starnotation.notation.boundaries import end_of_run, next_game
from starnotation.notation.source import GameText, Window
from starnotation.record.game import Game, Source

RUN_SIZE = 1 << 17
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_BLANK_LINES = re.compile(rf"(?:{terminals.SEPARATOR}|\n)*(?:\n|\Z)")
_SIGN_OF_A_GAME = r'\[[\w.-]+ "|\b1\. [a-y]\d+-[a-y]\d|\A(?:\* )?\{[\s\S]*\}\n'
_TAR_HEADER = r"(?s).{150,257}ustar(?:\x0000|  \x00)"
_DOCUMENTS = ("%PDF-", "PK\x03\x04", "{\\rtf")
_GAMES_BETWEEN_TRIES = 100


@dataclass(slots=True)
class GameRun:
    """The text of several whole games, which the process that checks them will split."""

    source: Source

    def games(self) -> Iterator[GameText]:
        window, file = Window([self.source.text]), self.source.file
        window.line, window.column = self.source.line, self.source.column
        while window.reaches(window.start):
            source = Source(file, 1, window.line, window.column)
            if game := next_game(window, source):
                yield game


def split_games(
    window: Window, file: str, may_run: Callable[[], bool] = bool
) -> Iterator[GameText | GameRun]:
    """Each game's text in order. A file with no game gives one text with that problem.

    While `may_run()` is true, a `GameRun` may come in place of its games. It counts as one game,
    so the caller must number the games again.
    """
    while window.reaches(window.start):
        if not (blank := _BLANK_LINES.match(window.folded, window.start)):
            break
        window.advance(blank.end())
    if reason := why_not_text(window.text[window.start : window.start + 4096]):
        yield _no_game(file, reason)
        return
    is_empty = not window.reaches(window.start)
    number = retry_at = 0
    while window.reaches(window.start):
        source = Source(file, number + 1, window.line, window.column)
        if number >= retry_at and may_run():
            # Ask again, because looking for the end reads more of the file.
            if (end := end_of_run(window, RUN_SIZE)) and may_run():
                source.text = window.text[window.start : end]
                window.advance(end)
                number += 1
                yield GameRun(source)
                continue
            retry_at = number + _GAMES_BETWEEN_TRIES
        if game := next_game(window, source):
            number += 1
            yield game
    if not number:
        yield _no_game(file, "it is empty" if is_empty else "it has no tag, move or result")


def games_in(text: str) -> list[GameText]:
    """The games of a text whose line ends are LF."""
    return [game for game in split_games(Window([text]), "") if isinstance(game, GameText)]


def why_not_text(head: str) -> str | None:
    """Why a file that starts like this cannot be a text record, if it cannot."""
    if head.startswith(_DOCUMENTS) or ("ustar" in head and re.match(_TAR_HEADER, head)):
        return "it is a document or an archive; save the record as plain text"
    if len(CONTROL.findall(head)) * 50 <= len(head) or re.search(_SIGN_OF_A_GAME, head):
        return None
    if re.search(_SIGN_OF_A_GAME, head.replace("\0", "")):
        order = "be" if head[0] == "\0" else "le"
        return f"it looks like UTF-16 with no byte-order mark; try --encoding utf-16-{order}"
    return "it is binary, not text"


def _no_game(file: str, reason: str) -> GameText:
    absent = Game.absent(file, reason)
    return GameText(absent.source, None, problems=absent.problems)
