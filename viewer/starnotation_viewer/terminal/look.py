"""How a terminal shows the board: its size, its characters, and which corner is at the bottom."""

from dataclasses import dataclass

from rich.text import Text

from starnotation.problems.printable import one_line
from starnotation.rules.board import Seat
from starnotation_viewer import palette

_ASCII = str.maketrans("·○×─╱╲▾←→↑↓…▁▂▃▄▅▆▇█", ".ox-/\\v<>^v~_.-=+*%#")


@dataclass(frozen=True)
class Look:
    """`across` is the columns from one file to the next, and `down` the lines between ranks."""

    colour: bool = True
    ascii: bool = False
    across: int = 2
    down: int = 1
    bottom: Seat = "Blue"

    @property
    def width(self) -> int:
        return 24 * self.across + 5

    @property
    def height(self) -> int:
        return 16 * self.down + 2

    def signs(self, text: str) -> str:
        """The viewer's own signs, as this terminal can show them."""
        return text.translate(_ASCII) if self.ascii else text

    def text(self, words: str, style: str = "") -> Text:
        """Words from a record, as one line of plain text."""
        words = one_line(words)
        return Text(words.encode("ascii", "replace").decode() if self.ascii else words, style)

    def clipped(self, line: Text, width: int) -> Text:
        """The line at exactly this width."""
        line = line.copy()
        if line.cell_len > width > 0:
            line.truncate(width - 1, overflow="crop", pad=True)
            line.append(self.signs("…"), palette.QUIET)
        line.truncate(max(0, width), overflow="crop", pad=True)
        return line

    def piece_style(self, seat: str) -> str:
        return f"bold {palette.ON_SEAT[seat]} on {palette.SEAT[seat]}" if self.colour else "bold"
