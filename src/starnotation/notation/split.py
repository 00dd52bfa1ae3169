"""Split a file into its games, one at a time. `reader.py` says where each ends.

A *run* is the text of several whole games, which is cut from the file without reading them, so that
a worker process can read them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from starnotation import terminals
from starnotation.notation.errors import Token
from starnotation.notation.reader import next_game
from starnotation.notation.source import Window
from starnotation.record.game import Game, Source
from starnotation.spelling import lazy

RUN_SIZE = 1 << 17
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_BLANK_LINES = re.compile(rf"(?:{terminals.SEPARATOR}|\n)*(?:\n|\Z)")
_SIGN_OF_A_GAME = r'\[[\w.-]+ "|\b1\. [a-y]\d+-[a-y]\d|\A(?:\* )?\{[\s\S]*\}\n'
_TAR_HEADER = r"(?s).{150,257}ustar(?:\x0000|  \x00)"
_DOCUMENTS = ("%PDF-", "PK\x03\x04", "{\\rtf")
_GAMES_BETWEEN_TRIES = 100  # after no end of a run was found
_SEARCH_LENGTH = 1 << 16
_RESULT_LINE = r"(?:\*|1-0|0-1|[01](?:-[01]){2,5}|1/[2-6](?:-1/[2-6]){1,5})(?:[ ]\{[^{}\\\n]*\})*"
_BEFORE_TAG = rf'(?=\[[A-Za-z]\w*[ ]"[^",;\t ])(?=(?-x:{terminals.TAG})\n)'
_BETWEEN_GAMES = lazy(
    rf"""\n
    (?: (?:[^\n\#"]{{0,200}}[0-9]-[a-y][0-9]+[ ])? {_RESULT_LINE} \n+     # a result, and then
        (?: {_BEFORE_TAG} | (?=1\.[ ](?-x:{terminals.ROUTE})) )           # a tag or round 1
      | [0-9]+\. (?:[ ](?-x:{terminals.ROUTE}))+ \n+ {_BEFORE_TAG}        # a round, and then a tag
    )""",
    re.VERBOSE,
)


@dataclass(slots=True)
class GameRun:
    """The text of several whole games, which the process that checks them will split."""

    source: Source

    def games(self) -> Iterator[Game]:
        window = Window([self.source.text])
        window.line = self.source.line
        window.column = self.source.column
        return cast(Iterator[Game], split_games(window, self.source.file))


def split_games(window: Window, file: str, in_runs: bool = False) -> Iterator[Game | GameRun]:
    """Each game in order. A file with none gives a `no-game` error.

    With `in_runs`, a `GameRun` may come in place of its games. It counts as one game,
    so the caller must number the games again.
    """
    while window.reaches(window.start):
        blank = _BLANK_LINES.match(window.folded, window.start)
        if not blank:
            break
        window.advance(blank.end())
    reason = why_not_text(window.text[window.start : window.start + 4096])
    if reason:
        yield Game.absent(file, reason)
        return
    is_empty = not window.reaches(window.start)
    number = retry_at = 0
    while window.reaches(window.start):
        source = Source(file, number + 1, window.line, window.column)
        if number >= retry_at and in_runs:
            end = _end_of_run(window)
            if end:
                source.text = window.text[window.start : end]
                window.advance(end)
                number += 1
                yield GameRun(source)
                continue
            retry_at = number + _GAMES_BETWEEN_TRIES
        game = next_game(window, source)
        if game:
            number += 1
            yield game
    if not number:
        yield Game.absent(file, "it is empty" if is_empty else "it has no tag, move or result")


def _end_of_run(window: Window) -> int | None:
    """Find a sure start of a game just past a run's size, or else the end of a short file.

    Returns None if there is none nearby, or if it could be inside a comment.
    """
    start = window.start
    if not window.reaches(start + RUN_SIZE + _SEARCH_LENGTH):
        return len(window.text)
    found = _BETWEEN_GAMES.search(window.text, start + RUN_SIZE, start + RUN_SIZE + _SEARCH_LENGTH)
    if not found:
        return None
    opened = window.folded.rfind("{", start, found.end())
    closed = window.text.rfind("}", start, found.end())
    may_be_in_comment = opened >= 0 and (closed < opened or window.text[closed - 1] == "\\")
    return None if may_be_in_comment else found.end()


def games_in(text: str) -> list[Game]:
    """The games of a text whose line ends are LF."""
    return [*GameRun(Source(text=text)).games()]


def tokens_in(text: str) -> list[Token]:
    """The tokens of one game's text, for editors. They go on after an error."""
    tokens: list[Token] = []
    next_game(Window([text]), Source(), tokens)
    return sorted(tokens)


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
