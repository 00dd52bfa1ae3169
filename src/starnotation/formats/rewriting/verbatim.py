"""A file's games, each with its exact text, for commands that rewrite some and keep the rest."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from starnotation.formats.options import ReadOptions
from starnotation.formats.reading import Unit, cut_stream, units_of
from starnotation.notation.decode import BOM, UNDECODED, encoding_of
from starnotation.notation.split import games_in

_LINE_END = re.compile(r"\r\n?|\n")
_LINE = re.compile(r"[^\r\n]*")


class Verbatim(NamedTuple):
    """`text` has the file's own line ends and marks, and runs up to the next game."""

    unit: Unit
    text: str
    encoding: str
    is_last: bool

    def encoded(self, text: str) -> bytes:
        """Text as this file would hold it; its own text gives its own bytes. Raises `OSError`."""
        try:
            return text.encode(self.encoding, _errors_for(self.encoding))
        except UnicodeError:
            raise OSError(f"its encoding, {self.encoding}, cannot hold the new text") from None

    def like_its_own(self, text: str) -> str:
        """Text with the line ends that this game has."""
        line_end = _LINE_END.search(self.text)
        return text.replace("\n", line_end[0]) if line_end else text


def _errors_for(encoding: str) -> str:
    return "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"


class _Tap(io.BufferedIOBase):
    """Passes a stream on, and holds the text that has gone by."""

    def __init__(self, stream: io.BufferedIOBase, named: str | None) -> None:
        self._stream, self._head = stream, stream.read(4)
        self.encoding = codecs.lookup(encoding_of(self._head, named)).name.removesuffix("-sig")
        self._decoder = codecs.getincrementaldecoder(self.encoding)(_errors_for(self.encoding))
        self._held: list[str] = []
        self._line, self._column = 1, 1

    def read(self, size: int | None = -1) -> bytes:
        return self._passed(self._head)

    def read1(self, size: int = -1) -> bytes:
        return self._passed(self._stream.read1(size))

    def _passed(self, data: bytes) -> bytes:
        try:
            self._held.append(self._decoder.decode(data, final=not data))
        except UnicodeError as error:
            raise OSError(f"it is not sound {self.encoding} ({error})") from error
        return data

    def take_rest(self) -> str:
        while self.read1(1 << 16):
            pass
        return "".join(self._held)

    def take_until(self, line: int, column: int) -> str:
        text = "".join(self._held)
        ends = islice(_LINE_END.finditer(text), line - self._line)
        start = max((end.end() for end in ends), default=0)
        columns = column - (self._column if line == self._line else 1)
        end = start + (_characters(text, start, columns) if columns else 0)
        self._held, self._line, self._column = [text[end:]], line, column
        return text[:end]


def _characters(text: str, start: int, columns: int) -> int:
    """How many characters from `start` the reader counted as `columns`."""
    found = _LINE.match(text, start)
    line = found[0] if found else ""
    marks = len(line) - len(line.lstrip(BOM))
    if not UNDECODED.search(line):
        return marks + columns
    counted = line[marks:].encode(errors="surrogateescape")[:columns]  # a guessed line, by bytes
    return marks + len(counted.decode(errors="surrogateescape"))


def verbatim_games(
    stream: io.BufferedIOBase, name: str, options: ReadOptions
) -> Iterator[Verbatim]:
    """Their texts, joined, are the whole file. Raises `OSError` if it is not in the notation."""
    tap = _Tap(stream, options.encoding)
    units = units_of(cut_stream(tap, name, options))
    for unit, following in pairwise(chain(units, [None])):
        assert unit
        if unit.source.format != "text":
            raise OSError(
                "it is not in the notation's text; starnote convert --to text makes it so"
            )
        if following:
            text = tap.take_until(following.source.line, following.source.column)
        else:
            text = tap.take_rest()
        yield Verbatim(unit, text, tap.encoding, following is None)


def stays_apart(before: str, game: str) -> bool:
    """Whether `game`, written after the text of another, is still read as all of one game."""
    joined = _LINE_END.sub("\n", UNDECODED.sub("?", before)) + game
    return [text.source.text for text in games_in(joined)][1:][-1:] == [game]


def gap_after(text: str) -> str:
    """The line ends that leave one blank line after this text."""
    ending = _LINE_END.sub("\n", text[len(text.rstrip()) :])
    return "\n" * max(0, 2 - ending.count("\n"))
