"""How a terminal shows the board: its size, its characters, and which corner is at the bottom."""

from dataclasses import dataclass

from rich.text import Text

from starnotation.problems.printable import one_line
from starnotation.rules.board import Seat
from starnotation_viewer import palette

_ASCII = str.maketrans("·○×─╱╲▲←→↑↓…│", ".ox-/\\^<>^v~|")


@dataclass(frozen=True)
class Appearance:
    """`across` is the columns from one file to the next, and `down` the lines between ranks."""

    colour: bool = True
    ascii: bool = False
    across: int = 2
    down: int = 1
    bottom: Seat = "Blue"
    has_256_colours: bool = True

    @property
    def is_painted(self) -> bool:
        """Whether the board is painted, rather than drawn in signs."""
        return self.colour and self.has_256_colours and not self.ascii

    @property
    def margin(self) -> int:
        """The column of the first file."""
        return 2 + self.across if self.is_painted else 3

    @property
    def top(self) -> int:
        """The line of the top rank."""
        return self.down // 2 if self.is_painted else 0

    @property
    def width(self) -> int:
        return 24 * self.across + self.margin + (self.across if self.is_painted else 2)

    @property
    def height(self) -> int:
        return 16 * self.down + 2 + 2 * self.top

    def symbols(self, text: str) -> str:
        """The viewer's own signs, as this terminal can show them."""
        return text.translate(_ASCII) if self.ascii else text

    def safe_text(self, words: str, style: str = "") -> Text:
        """Words from a record, as one line of plain text."""
        words = one_line(words)
        return Text(words.encode("ascii", "replace").decode() if self.ascii else words, style)

    def fit_width(self, line: Text, width: int) -> Text:
        """The line at exactly this width."""
        if (length := line.cell_len) == width:
            return line.copy()
        line = line.copy()
        if length > width > 0:
            line.truncate(width - 1, overflow="crop", pad=True)
            line.append(self.symbols("…"), palette.MUTED)
        line.truncate(max(0, width), overflow="crop", pad=True)
        return line

    def piece_colour(self, seat: str) -> str:
        return (palette.PIECE_ON_WOOD if self.is_painted else palette.PIECE)[seat]

    def piece_style(self, seat: str) -> str:
        if not self.colour:
            return "bold"
        return f"bold {palette.PIECE_LETTER[seat]} on {self.piece_colour(seat)}"
