"""Cutting a file into its games, one at a time."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from starnotation.notation import terminals
from starnotation.notation.quick import Reader
from starnotation.notation.source import GameText, Window
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import MOST_BYTES, Game, Source

RUN_SIZE = 1 << 17
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_REACH = 1 << 16
_BLANK_LINES = re.compile(rf"(?:{terminals.SEPARATOR}|\n)*(?:\n|\Z)")
_SIGN_OF_A_GAME = r'\[[\w.-]+ "|\b1\. [a-y]\d+-[a-y]\d|\A(?:\* )?\{[\s\S]*\}\n'
_TAR_HEADER = r"(?s).{150,257}ustar(?:\x0000|  \x00)"
_DOCUMENTS = ("%PDF-", "PK\x03\x04", "{\\rtf")
_GAMES_BETWEEN_TRIES = 100
_SURE_OPENING = r'(?=\[[A-Za-z]\w* "[^",;\t ]|1\. [a-y][0-9]+-[a-y][0-9])'
_BEFORE_SURE_OPENING = re.compile(rf"\n*{_SURE_OPENING}")
_WRITTEN_RESULT = r"(?:\*|1-0|0-1|[01](?:-[01]){2,5}|1/[2-6](?:-1/[2-6]){1,5})"
_BETWEEN_GAMES = (
    rf'\n(?:[^\n#"]{{0,200}}[0-9]-[a-y][0-9]+ )?{_WRITTEN_RESULT}\n+'
    rf"{_SURE_OPENING}(?={terminals.TAG}\n|1\. {terminals.ROUTE})"
)


@dataclass(slots=True)
class GameRun:
    """A run of whole games, to be cut apart by whoever checks them."""

    source: Source

    def games(self) -> Iterator[GameText]:
        window, file = Window([self.source.text]), self.source.file
        window.line, window.column = self.source.line, self.source.column
        while window.reaches(window.start):
            source = Source(file, 1, window.line, window.column)
            if game := _read_quickly(window, source) or _scanned(window, source):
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
            if (end := _end_of_run(window)) and may_run():
                source.text = window.text[window.start : end]
                window.advance(end)
                number += 1
                yield GameRun(source)
                continue
            retry_at = number + _GAMES_BETWEEN_TRIES
        if game := _read_quickly(window, source) or _scanned(window, source):
            number += 1
            yield game
    if not number:
        yield _no_game(file, "it is empty" if is_empty else "it has no tag, move or result")


def games_in(text: str) -> list[GameText]:
    """The games of a text whose line ends are LF."""
    return [game for game in split_games(Window([text]), "") if isinstance(game, GameText)]


def _read_quickly(window: Window, source: Source) -> GameText | None:
    start, reach = window.start, _REACH
    while True:
        has_more = window.reaches(start + reach)
        stop = start + reach if has_more else len(window.text)
        reader = Reader(window.text, start, stop)
        is_read = reader.read(source.line, source.column)
        if is_read and reader.result and (reader.offset < stop or not has_more):
            break
        # Only a game that has gone well for a long way is worth a longer look.
        if not has_more or reach > MOST_BYTES or reader.offset < start + reach // 2:
            return None
        reach = min(8 * reach, MOST_BYTES + 2)
    if sure := _BEFORE_SURE_OPENING.match(window.text, reader.offset):
        end: int | None = sure.end()
    elif not has_more and not window.text[reader.offset :].strip("\n"):
        end = stop
    else:
        from starnotation.notation.scanner import end_after_result

        end = end_after_result(window, reader.offset)
    if end is None:
        return None
    text = source.text = window.text[start:end]
    if len(text) > MOST_BYTES // 4 and len(text.encode()) > MOST_BYTES:
        return None
    if not (game := reader.game(source)):
        return None
    window.advance(end, reader.line - source.line + window.text.count("\n", reader.offset, end))
    return GameText(source, text, game)


def _scanned(window: Window, source: Source) -> GameText | None:
    # Its patterns take longer to compile than a game does to check.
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


def _end_of_run(window: Window) -> int | None:
    """A place some way ahead where a game is sure to start, whatever stands before it."""
    start = window.start
    if not window.reaches(start + RUN_SIZE + _REACH):
        return None
    between = re.compile(_BETWEEN_GAMES)
    found = between.search(window.text, start + RUN_SIZE, start + RUN_SIZE + _REACH)
    if not found:
        return None
    opened = window.folded.rfind("{", start, found.end())
    closed = window.text.rfind("}", start, found.end())
    may_be_in_comment = opened >= 0 and (closed < opened or window.text[closed - 1] == "\\")
    return None if may_be_in_comment else found.end()


def why_not_text(head: str) -> str | None:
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
