"""An open file. An edit costs time for the games around it, and hardly any for the others."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import compress
from operator import attrgetter, ne

from lsprotocol import types

from starnotation.lsp.columns import Columns, parser_text, split_lines
from starnotation.lsp.section import Section
from starnotation.notation.reader import next_game
from starnotation.notation.source import Window
from starnotation.record.game import Game, Source

_LINES_IN_A_BLOCK = 256
# Where a game ends depends on how the next one starts, so splitting starts before an edit.
_SECTIONS_BEFORE_AN_EDIT = 2
_FIRST_LINE = attrgetter("first_line")


class Document:
    """`lines` are as the editor has them, with their line ends. `sections` cover them all."""

    def __init__(self, uri: str, text: str, columns: Columns) -> None:
        self.uri, self.columns = uri, columns
        self.lines = [""]
        self.sections = [Section(0, [""], [], columns)]
        self.last_edited_line = 0
        self.replace(None, text)

    def section_index_at(self, line: int) -> int:
        """Return the index of the section that has this line."""
        return bisect_right(self.sections, line, key=_FIRST_LINE) - 1

    def locate(self, position: types.Position) -> tuple[int, int]:
        """Return the line, and the index into it. A position past the end means the end."""
        if position.line >= len(self.lines):
            return len(self.lines) - 1, len(self.lines[-1])
        return position.line, self.columns.index(self.lines[position.line], position.character)

    def position(self, line: int, index: int) -> types.Position:
        return types.Position(line, self.columns.width(self.lines[line][:index]))

    def replace(self, where: types.Range | None, text: str) -> None:
        """Apply one edit. With no range, `text` is the whole document."""
        if where is None:
            self._replace_lines(*self.difference(text))
            return
        (first, start), (last, end) = sorted([self.locate(where.start), self.locate(where.end)])
        text = self.lines[first][:start] + text + self.lines[last][end:]
        if first and self.lines[first - 1].endswith("\r"):  # an LF would join that line's end
            first, text = first - 1, self.lines[first - 1] + text
        lines = split_lines(text)
        self._replace_lines(first, last + 1, lines if last + 1 == len(self.lines) else lines[:-1])

    def difference(self, text: str) -> tuple[int, int, list[str]]:
        """Return `start`, `stop` and the lines that make `text` in place of `lines[start:stop]`."""
        old, new = self.lines, split_lines(text)
        start, same = common_ends(old, new)
        return start, len(old) - same, new[start : len(new) - same]

    def _replace_lines(self, start: int, stop: int, lines: list[str]) -> None:
        self.lines[start:stop] = lines
        self.last_edited_line = start
        sections = self.sections
        first, last = self.section_index_at(start), self.section_index_at(stop - 1)
        removed = sections[first + 1 : last + 1]
        del sections[first + 1 : last + 1]
        if added := len(lines) - (stop - start):
            for section in sections[first + 1 :]:
                section.first_line += added
        # The edit may close the last comment or quoted cell that was left open before it.
        opened = [
            nearest.first_line
            for is_open in map(attrgetter, ("has_open_comment", "has_open_quote"))
            if (nearest := next(filter(is_open, reversed(sections[:first])), None))
        ]
        self._split(start, start + len(lines), removed)
        for line in opened:
            self._split(line, line + 1, [])
        if added:
            outdated = [one for one in sections if one.quotes_a_line_number and one.shift]
            for line in [one.first_line for one in outdated]:
                self._split(line, line + 1, [])

    def _split(self, start: int, stop: int, removed: list[Section]) -> None:
        """Split from these lines on, until a new section starts on the same line as an old one."""
        sections = self.sections
        first, end = max(0, self.section_index_at(start) - _SECTIONS_BEFORE_AN_EDIT), len(sections)
        new = []
        for section in self._sections_from(sections[first].first_line):
            index = self.section_index_at(section.first_line)
            if section.first_line >= stop and sections[index].first_line == section.first_line:
                end = index
                break
            new.append(section)
        # A section that is as it was keeps its verdicts, so its games are not checked again.
        old: defaultdict[object, deque[Section]] = defaultdict(deque)
        for section in (*sections[first:end], *removed):
            old[section.key].append(section)
        for index, section in enumerate(new):
            if old[section.key]:
                same = old[section.key].popleft()
                same.first_line = section.first_line
                if not (same.shift and same.quotes_a_line_number):
                    new[index] = same
        sections[first:end] = new

    def _sections_from(self, line: int) -> Iterator[Section]:
        starts = range(line, len(self.lines), _LINES_IN_A_BLOCK)
        window = Window(parser_text(self.lines[at : at + _LINES_IN_A_BLOCK]) for at in starts)
        window.line = line + 1
        texts: list[Game] = []
        while window.reaches(window.start):
            if window.column == 1 and window.line - 1 > line:
                yield Section(line, self.lines[line : window.line - 1], texts, self.columns)
                line, texts = window.line - 1, []
            if text := next_game(window, Source("", 1, window.line, window.column)):
                texts.append(text)
        yield Section(line, self.lines[line:], texts, self.columns)


def common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """Return the lengths of the common prefix and suffix.

    They are shortened if need be, so that each sequence has at least one item between them.
    """
    most = max(0, min(len(old), len(new)) - 1)
    first = next(compress(range(most), map(ne, old, new)), most)
    most -= first
    return first, next(compress(range(most), map(ne, reversed(old), reversed(new))), most)
