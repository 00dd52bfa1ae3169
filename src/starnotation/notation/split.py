"""Cutting a file into the texts of its games, one at a time, without parsing them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from starnotation.notation.plain import plain_game, run_end
from starnotation.notation.source import GameText, Window
from starnotation.problems.problem import Problem, Span
from starnotation.record import Game, Source

_BLANK_LINES = re.compile(r"[ \t,;\n]*(?:\n|\Z)")
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SIGN_OF_A_GAME = re.compile(r'\[[\w.-]+ "|\b1\. [a-y]\d+-[a-y]\d|\A(?:\* )?\{[\s\S]*\}\n')
_TAR_HEADER = re.compile(r"(?s).{150,257}ustar(?:\x0000|  \x00)")
_GAMES_BETWEEN_TRIES = 100
_DOCUMENTS = ("%PDF-", "PK\x03\x04", "{\\rtf")


@dataclass(slots=True)
class GameRun:
    """A run of whole games, to be cut apart by whoever checks them."""

    source: Source

    def games(self) -> Iterator[GameText]:
        window = Window([self.source.text])
        window.line, window.column = self.source.line, self.source.column
        while window.reaches(window.start):
            if game := _next_game(window, Source(self.source.file, 1, window.line, window.column)):
                yield game


def split_games(
    window: Window, file: str, may_run: Callable[[], bool] = bool
) -> Iterator[GameText | GameRun]:
    """Each game's text in order. A file with none gives one text that says so.

    While `may_run()`, runs of games may come uncut; the numbers of later games are then too low.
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
            # Asked again, as looking for the end reads on.
            if (end := run_end(window)) and may_run():
                source.text = window.text[window.start : end]
                window.advance(end)
                number += 1
                yield GameRun(source)
                continue
            retry_at = number + _GAMES_BETWEEN_TRIES
        if game := _next_game(window, source):
            number += 1
            yield game
    if not number:
        yield _no_game(file, "it is empty" if is_empty else "it has no tag, move or result")


def games_in(text: str) -> list[GameText]:
    """The games of a text whose line ends are LF."""
    return [game for game in split_games(Window([text]), "") if isinstance(game, GameText)]


def _next_game(window: Window, source: Source) -> GameText | None:
    if found := plain_game(window):
        source.text = found[0]
        result = (found.start("result") - window.start, found.end("result") - window.start)
        window.advance(found.end())
        return GameText(source, source.text, is_plain=True, result=result)
    return _scanned(window, source)


def _scanned(window: Window, source: Source) -> GameText | None:
    # Loading the grammar takes longer than checking a game, so plain games never do.
    from starnotation.notation.scanner import Scanner, TooLarge

    scanner = Scanner(window)
    try:
        game = scanner.scan(source)
    except TooLarge as limit:
        from starnotation.notation.oversize import drop_rest_of_game

        drop_rest_of_game(scanner)
        source.text = ""
        problem = Problem("too-large", str(limit), Span(source.line, source.column))
        return GameText(source, None, problems=[problem])
    window.advance(scanner.offset)
    return game if scanner.has_content else None


def why_not_text(head: str) -> str | None:
    if head.startswith(_DOCUMENTS) or _TAR_HEADER.match(head):
        return "it is a document or an archive; save the record as plain text"
    if len(CONTROL.findall(head)) * 50 <= len(head) or _SIGN_OF_A_GAME.search(head):
        return None
    if _SIGN_OF_A_GAME.search(head.replace("\0", "")):
        order = "be" if head[0] == "\0" else "le"
        return f"it looks like UTF-16 with no byte-order mark; try --encoding utf-16-{order}"
    return "it is binary, not text"


def _no_game(file: str, reason: str) -> GameText:
    absent = Game.absent(file, reason)
    return GameText(absent.source, None, problems=absent.problems)
