"""How the board looks in a terminal: its size, colours, character set and rotation."""

from dataclasses import dataclass

from rich.text import Text

from starnotation.problems.printable import LEFT_TO_RIGHT_MARK, isolated, one_line
from starnotation.rules.board import Seat
from starnotation_viewer import palette

_ASCII = str.maketrans("·∙○×─╱╲▲←→↑↓…│", ".:ox-/\\^<>^v~|")


@dataclass(frozen=True)
class Appearance:
    """`across` is the number of columns between files, and `down` of lines between ranks."""

    colour: bool = True
    ascii: bool = False
    across: int = 2
    down: int = 1
    bottom: Seat = "Blue"
    has_256_colours: bool = True

    @property
    def is_painted(self) -> bool:
        """Whether the board has a coloured background, rather than only characters."""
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
        """Replace the viewer's own symbols with ASCII ones, if the terminal needs that."""
        return text.translate(_ASCII) if self.ascii else text

    def safe_text(self, text: str, style: str = "") -> Text:
        """Turn text from a record into one line with no control characters or markup."""
        text = one_line(text)
        if self.ascii:
            text = text.replace(LEFT_TO_RIGHT_MARK, "").encode("ascii", "replace").decode()
        return Text(isolated(text), style)

    def fit_width(self, line: Text, width: int) -> Text:
        """Pad or truncate a copy of the line. Rich's own ellipsis has no ASCII form."""
        line, length = line.copy(), line.cell_len
        if length > width > 0:
            line.truncate(width - 1, overflow="crop", pad=True)
            if LEFT_TO_RIGHT_MARK in line.plain:  # The cut may have removed a name's closing mark.
                line.append(LEFT_TO_RIGHT_MARK)
            line.append(self.symbols("…"), palette.MUTED)
        elif length != width:
            line.truncate(max(0, width), overflow="crop", pad=True)
        return line

    def piece_colour(self, seat: str) -> str:
        return (palette.PIECE_ON_WOOD if self.is_painted else palette.PIECE)[seat]

    def piece_style(self, seat: str) -> str:
        if not self.colour:
            return "bold"
        return f"bold {palette.PIECE_LETTER[seat]} on {self.piece_colour(seat)}"
