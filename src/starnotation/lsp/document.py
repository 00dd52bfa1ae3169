"""An open file. An edit costs time for the games around it, and hardly any for the others.

A *section* is a run of whole lines that holds whole games: usually one, but more if games share a
line. A *row* is an index into a section's lines. A *character* is a column as the editor counts
it, in UTF-8, UTF-16 or UTF-32 code units; an *index* counts code points, as Python does.
"""

import io
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import compress
from operator import attrgetter, ne
from typing import Any

from lsprotocol import types

from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.files.read import index_of, normalised
from starnotation.notation.errors import Token
from starnotation.notation.reader import next_game
from starnotation.notation.source import Places, Window
from starnotation.notation.split import tokens_in
from starnotation.problems.problem import Span
from starnotation.record.game import Game, Source
from starnotation.rules.legality import IllegalMoveError
from starnotation.rules.position import Position
from starnotation.spelling import fold

_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE_NUMBER = re.compile(r"\blines? [0-9]")
_LINES_IN_A_BLOCK = 64
# Where a game ends depends on how the next one starts, so splitting starts before an edit.
_SECTIONS_BEFORE_AN_EDIT = 2


def parser_text(lines: list[str]) -> str:
    """Join lines into the text that the parser would get from a file."""
    return _SURROGATE.sub("\ufffd", "".join(map(normalised, lines)))


def _split_lines(text: str) -> list[str]:
    """Return the lines with their ends, which are CR, LF or both. The last has none."""
    lines = io.StringIO(f"{text}.", newline="").readlines()
    lines[-1] = lines[-1].removesuffix(".")
    return lines


def common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """Return the lengths of the common prefix and suffix.

    They are shortened if need be, so that each sequence has at least one item between them.
    """
    most = max(0, min(len(old), len(new)) - 1)
    first = next(compress(range(most), map(ne, old, new)), most)
    most -= first
    return first, next(compress(range(most), map(ne, reversed(old), reversed(new))), most)


class Section:
    """`first_line` counts from 0, and follows the edits above it.

    Spans keep the line numbers that they had when read, and `range` gives their current place.
    Offsets count from the start of `text`.
    """

    def __init__(self, document: "Document", first_line: int, end: int, games: list[Game]) -> None:
        self.first_line = self.first_line_as_read = first_line
        self.lines, self.width = document.lines[first_line:end], document.width
        self.text = parser_text(self.lines)
        self.places = Places(Source(line=first_line + 1, text=self.text))
        self.verdicts = [*map(check, games)]
        found = [problem for verdict in self.verdicts for problem in verdict.found]
        self.errors = [problem for problem in found if problem.severity == "error"]
        self.problem_count = len(found) + sum(len(verdict.flaws) for verdict in self.verdicts)
        self.quotes_a_line_number = any(_LINE_NUMBER.search(one.message) for one in self.errors)
        # An edit many games later can close a comment or a quote.
        self.has_open_comment = any(one.code in ("unclosed-comment", "too-large") for one in found)
        self.has_open_quote = fold(self.text).count('"') % 2
        self.colours: Any = None  # kept here by whoever first needs them

    @cached_property
    def tokens(self) -> list[Token]:
        if not self.verdicts:  # a new file may hold nothing but a comment so far
            return tokens_in(self.text)
        tokens = []
        for verdict in self.verdicts:
            origin = self.start_of(verdict)
            for start, end, kind in tokens_in(verdict.game.source.text):
                tokens.append(Token(origin + start, origin + end, kind))
        return tokens

    def start_of(self, verdict: Verdict) -> int:
        source = verdict.game.source
        return self.places.offset(source.start)

    def offset(self, line: int, index: int) -> int:
        """Convert a current line of the document, and an index into it."""
        row = line - self.first_line
        return len(parser_text([*self.lines[:row], self.lines[row][:index]]))

    def position_before(self, offset: int) -> Position | None:
        """The position before a move at `offset`, or None after an error in its line of play.

        It follows the tokens, since a verdict has nothing after a typo, even in another line.
        """
        *_, verdict = (one for one in self.verdicts if self.start_of(one) <= offset)
        origin = self.start_of(verdict)
        previous, current = None, verdict.start
        outer_lines = []
        for start, end, kind in self.tokens:
            if not origin <= start < offset:
                continue
            if kind in ("ROUTE", "PASS"):
                previous, current = current, None
                with suppress(IllegalMoveError):
                    current = previous and previous.play(self.text[start:end])
            elif kind == "OPEN":
                outer_lines.append((previous, current))
                previous, current = None, previous
            elif kind == "CLOSE" and outer_lines:
                previous, current = outer_lines.pop()
            elif kind in ("UNKNOWN", "RESULT"):
                previous = current = None
        return current

    def row_and_character(self, line: int, column: int) -> tuple[int, int]:
        """Convert a place in one of its spans."""
        row = max(0, line - 1 - self.first_line_as_read)
        text = self.lines[row] if row < len(self.lines) else ""
        return row, self.width(text[: index_of(column, text)].rstrip("\r\n"))

    def range(self, span: Span) -> types.Range:
        ends = self.row_and_character(span.line, span.column), self.row_and_character(*span.end)
        return types.Range(*(types.Position(self.first_line + row, at) for row, at in ends))


class Document:
    """`lines` are as the editor has them, with their line ends. `sections` cover them all."""

    def __init__(self, uri: str, text: str, encoding: str) -> None:
        self.uri = uri
        self._codec = encoding if encoding == "utf-8" else f"{encoding}-le"
        self.lines = _split_lines(text)
        self.sections = [*self._sections_from(0)]
        self.last_edited_line = 0
        self.colours: Any = None  # those last sent

    def games(self) -> list[Game]:
        return [verdict.game for section in self.sections for verdict in section.verdicts]

    def width(self, text: str) -> int:
        """The text's length in the editor's characters."""
        return len(text.encode(self._codec, "surrogatepass")) // len(" ".encode(self._codec))

    def position(self, line: int, index: int) -> types.Position:
        return types.Position(line, self.width(self.lines[line][:index]))

    def locate(self, position: types.Position) -> tuple[int, int]:
        """Return the line and the index. A position past an end means that end."""
        if position.line >= len(self.lines):
            return len(self.lines) - 1, len(self.lines[-1])
        text = self.lines[position.line].rstrip("\r\n")
        ends = range(1, len(text) + 1)
        index = bisect_right(ends, position.character, key=lambda end: self.width(text[:end]))
        return position.line, index

    def section_index(self, line: int) -> int:
        return bisect_right(self.sections, line, key=attrgetter("first_line")) - 1

    def section_at(self, line: int) -> Section:
        return self.sections[self.section_index(line)]

    def sections_in(self, where: types.Range) -> list[Section]:
        first, last = sorted([where.start.line, where.end.line])
        return self.sections[self.section_index(first) : self.section_index(last) + 1]

    def replace(self, where: types.Range | None, text: str) -> None:
        """Apply one edit. With no range, `text` is the whole document."""
        if where is None:
            self._replace_lines(*self.difference(text))
            return
        (first, start), (last, end) = sorted([self.locate(where.start), self.locate(where.end)])
        text = self.lines[first][:start] + text + self.lines[last][end:]
        if first and self.lines[first - 1].endswith("\r"):  # an LF would join that line's end
            first -= 1
            text = self.lines[first] + text
        lines = _split_lines(text)
        self._replace_lines(first, last + 1, lines if last + 1 == len(self.lines) else lines[:-1])

    def difference(self, text: str) -> tuple[int, int, list[str]]:
        """Return `start`, `stop` and the lines that make `text` in place of `lines[start:stop]`."""
        old, new = self.lines, _split_lines(text)
        start, same = common_ends(old, new)
        return start, len(old) - same, new[start : len(new) - same]

    def _replace_lines(self, start: int, stop: int, lines: list[str]) -> None:
        self.lines[start:stop] = lines
        self.last_edited_line = start
        first = self.section_index(start)
        del self.sections[first + 1 : self.section_index(stop - 1) + 1]
        stale = []
        added = len(lines) - (stop - start)
        if added:
            for section in self.sections[first + 1 :]:
                section.first_line += added
                if section.quotes_a_line_number:
                    stale.append(section)
        # The edit may close the last comment or quoted cell that was left open before it.
        before = self.sections[:first]
        stale += [section for section in before if section.has_open_comment][-1:]
        stale += [section for section in before if section.has_open_quote][-1:]
        self._read_again(start, start + len(lines))
        for section in stale:
            self._read_again(section.first_line, section.first_line + 1)

    def _read_again(self, start: int, stop: int) -> None:
        """Split from these lines on, until a new section starts on the same line as an old one."""
        first = max(0, self.section_index(start) - _SECTIONS_BEFORE_AN_EDIT)
        end = len(self.sections)
        new = []
        for section in self._sections_from(self.sections[first].first_line):
            line = section.first_line
            if line >= stop and self.section_at(line).first_line == line:
                end = self.section_index(line)
                break
            new.append(section)
        self.sections[first:end] = new

    def _sections_from(self, line: int) -> Iterator[Section]:
        starts = range(line, len(self.lines), _LINES_IN_A_BLOCK)
        window = Window(parser_text(self.lines[at : at + _LINES_IN_A_BLOCK]) for at in starts)
        window.line = line + 1
        games: list[Game] = []
        while window.reaches(window.start):
            if window.column == 1 and window.line - 1 > line:
                yield Section(self, line, window.line - 1, games)
                line, games = window.line - 1, []
            game = next_game(window, Source("", 1, window.line, window.column))
            if game:
                games.append(game)
        yield Section(self, line, len(self.lines), games)
