"""Cutting a file into the texts of its games, one at a time, without parsing them."""

import re
from collections.abc import Iterator

from starnotation.notation.game_text import GameText
from starnotation.notation.window import Window
from starnotation.problems import Problem, Span
from starnotation.record import Source

_BLANK_LINES = re.compile(r"[ \t,;\n]*(?:\n|\Z)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SIGN_OF_A_GAME = re.compile(r'\[\w+ "|\b1\. [a-y]\d+-[a-y]\d')
_DOCUMENTS = ("%PDF-", "PK\x03\x04", "{\\rtf")


def split_games(window: Window, file: str) -> Iterator[GameText]:
    """Each game's text in order. A file with none gives one text that says so."""
    while window.reaches(window.start) and (
        blank := _BLANK_LINES.match(window.folded, window.start)
    ):
        window.advance(blank.end())
    if reason := _why_not_text(window.text[window.start : window.start + 4096]):
        yield _no_game(file, reason)
        return
    is_empty = not window.reaches(window.start)
    number = 0
    while window.reaches(window.start):
        source = Source(file, number + 1, window.line, window.column)
        if game := _scanned(window, source):
            number += 1
            yield game
    if not number:
        yield _no_game(file, "it is empty" if is_empty else "it has no tag, move or result")


def _scanned(window: Window, source: Source) -> GameText | None:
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


def _why_not_text(head: str) -> str | None:
    if head.startswith(_DOCUMENTS):
        return "it is a document or an archive; save the record as plain text"
    if len(_CONTROL.findall(head)) * 50 <= len(head) or _SIGN_OF_A_GAME.search(head):
        return None
    if _SIGN_OF_A_GAME.search(head.replace("\0", "")):
        order = "be" if head[0] == "\0" else "le"
        return f"it looks like UTF-16 with no byte-order mark; try --encoding utf-16-{order}"
    return "it is binary, not text"


def _no_game(file: str, reason: str) -> GameText:
    problem = Problem("no-game", f"this file holds no game: {reason}", Span(1, 1))
    return GameText(Source(file, None), None, problems=[problem])
