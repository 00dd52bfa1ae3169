"""Build one game's strict text, as the scanner in `boundaries.py` meets its loose parts."""

from starnotation.notation.escapes import read_comment
from starnotation.notation.lenient import prose
from starnotation.notation.lenient.tags import FoundTag
from starnotation.notation.patterns import lazy
from starnotation.notation.source import GameText, Window
from starnotation.record.game import Source

_CELL = lazy(r'"[^"]*(?:""[^"]*)*"(?= *(?:[,;\t\n]|\Z))')
_LONGEST_CELL = 1 << 16
_NO_CELL = -1


class Normaliser:
    """Collects replacements for parts of `window.folded`, each with the same length and line ends.

    `cell_end` is the offset of the quote that closes the current spreadsheet cell. `prose_ends`
    has the end of each piece of prose by its start, and may run ahead of the scanner.
    """

    def __init__(self, window: Window) -> None:
        self._window, self._origin = window, window.start
        self._replacements: dict[int, str] = {}
        self._originals: dict[int, str] = {}
        self.prose_ends: dict[int, int] = {}
        self.cell_end = _NO_CELL

    def add_tag(self, start: int, tag: FoundTag) -> None:
        if not tag.is_strict:
            self._originals[start] = tag.value
            self._replacements[start] = tag.blanked(tag.end - start)

    def add_quote(self, start: int, line_start: int) -> bool:
        """Enter or leave a quoted cell. Returns False if the quote does not belong to one."""
        if start == self.cell_end:
            self.cell_end = _NO_CELL
        else:
            window = self._window
            before = window.folded[max(line_start, start - 8) : start].rstrip(" ")
            window.reaches(start + _LONGEST_CELL)
            cell = _CELL.match(window.folded, start)
            if start < self.cell_end or before[-1:] not in ",;\t" or not cell:
                return False
            if "\n" in cell[0] and "{" not in cell[0]:  # only a comment can span lines
                return False
            self.cell_end = cell.end() - 1
        self._replacements[start] = " "
        return True

    def add_rows(self, start: int, end: int) -> None:
        """Whole lines in which every quote opens or closes a cell."""
        self._replacements[start] = self._window.folded[start:end].replace('"', " ")

    def add_braced_comment(self, start: int, end: int) -> None:
        if (text := self._original(start, end)) is not None:
            self._originals[start] = read_comment(text[1:-1])
            self._replacements[start] = f"{{{self._blanked(start + 1, end - 1)}}}"

    def add_line_comment(self, start: int, line_end: int) -> int:
        """Returns where the comment ends, which in a quoted cell is at the end of the cell."""
        ends_with_cell = start < self.cell_end < line_end
        end = self.cell_end if ends_with_cell else line_end
        if (text := self._original(start, end)) is not None:
            self._originals[start] = text[1:].strip()
            # A CR in place of the closing quote ends the comment without starting a line.
            self._replacements[start] = "#".ljust(end - start) + "\r" * ends_with_cell
        return end + ends_with_cell

    def _original(self, start: int, end: int) -> str | None:
        """The text of a comment, if it differs from the folded text."""
        typed = self._window.text[start:end]
        if start < self.cell_end:
            return typed.replace('""', '"')
        return None if self._window.folded.startswith(typed, start) else typed

    def _blanked(self, start: int, end: int) -> str:
        return "\n".join(" " * len(line) for line in self._window.text[start:end].split("\n"))

    def add_prose(self, start: int, end: int) -> None:
        self.prose_ends[start] = end
        self._replacements[start] = " " * (end - start)

    def skip_lines(self, start: int, end: int) -> None:
        self._replacements[start] = self._blanked(start, end)
        self.cell_end = _NO_CELL

    def restore_move_lists(self, end: int) -> bool:
        """Take back prose that looks like another program's moves, so that it is an error."""
        listed = prose.lines_of_a_move_list(self._window.folded, self._prose_before(end))
        for start in listed:
            del self.prose_ends[start]
            self._replacements.pop(start, None)
        return bool(listed)

    def _prose_before(self, end: int) -> list[tuple[int, int]]:
        return sorted(line for line in self.prose_ends.items() if line[0] < end)

    def game_text(self, source: Source) -> GameText:
        origin, folded = self._origin, self._window.folded
        end = origin + len(source.text)
        pieces, done = [], origin
        for start, replacement in self._replacements.items():
            if start < end:
                pieces += [folded[done:start], replacement]
                done = start + len(replacement)
        text = GameText(source, "".join([*pieces, folded[done:end]]))
        text.originals = {start - origin: real for start, real in self._originals.items()}
        lines = [(first - origin, last - origin) for first, last in self._prose_before(end)]
        text.prose = prose.paragraphs(folded[origin:end], lines)
        return text
