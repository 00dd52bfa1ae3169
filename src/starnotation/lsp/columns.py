"""Lines and columns as an editor counts them: in UTF-8, UTF-16 or UTF-32 code units."""

import re

from starnotation.files.decode import BOM, UNDECODED

# The protocol ends a line only at these; `str.splitlines` knows more.
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def split_lines(text: str) -> list[str]:
    """Return the lines with their line ends. The last has none, and may be empty."""
    end = max(text.rfind("\n"), text.rfind("\r")) + 1
    return [*_LINE.findall(text, 0, end), text[end:]]


def parser_text(lines: list[str]) -> str:
    """Join lines into the text that the parser would get from a file."""
    text = "".join(lines)
    if "\r" not in text and text.isascii():
        return text
    text = "".join([line.lstrip(BOM).replace("\r\n", "\n").replace("\r", "\n") for line in lines])
    return UNDECODED.sub("\ufffd", text)


def leading_bom_count(line: str) -> int:
    """Count the byte-order marks that start a line. The parser's columns leave them out."""
    return len(line) - len(line.lstrip(BOM))


class Columns:
    """Converts between an index into a line and the editor's `character`."""

    def __init__(self, encoding: str) -> None:
        self._codec, self._unit = _CODECS[encoding]

    def width(self, text: str) -> int:
        if text.isascii():
            return len(text)
        return len(text.encode(self._codec, "surrogatepass")) // self._unit

    def index(self, line: str, character: int) -> int:
        """A position past the end of the line means its end, as the protocol says."""
        line = line.rstrip("\r\n")
        if line.isascii():
            return min(character, len(line))
        for index, sign in enumerate(line):
            if (character := character - self.width(sign)) < 0:
                return index
        return len(line)
