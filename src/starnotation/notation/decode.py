"""Bytes to text, a block of whole lines at a time, with every line end made LF."""

import codecs
import io
import re
from collections.abc import Iterator

from starnotation.problems import Problem, Span
from starnotation.record import MOST_BYTES

BOM = "\ufeff"
_READ_SIZE = 1 << 16
_MARKED_ENCODINGS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LEADING_BOMS = re.compile(f"^{BOM}+", re.MULTILINE)
UNDECODED = re.compile("[\ud800-\udfff]")
# Windows reads its five unassigned bytes as the control characters with the same numbers.
_WINDOWS_1252 = {
    byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0)
}
_MARK_ERRORS = "starnotation.mark"
codecs.register_error(_MARK_ERRORS, lambda error: ("\udcff", getattr(error, "end", 0)))


def check_encoding(name: str) -> None:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError(f"{name!r} is not a known text encoding") from None


def encoding_of(head: bytes, named: str | None) -> str:
    """The encoding of a file that starts with `head`. A UTF-16 or UTF-32 mark leaves no doubt."""
    marked = (name for mark, name in _MARKED_ENCODINGS if head.startswith(mark))
    return next(marked, named or "utf-8")


class Decoder:
    """Iterates over a stream's text. `problem` is set at the first line that needed a guess.

    A line that is not in the `encoding` named by the caller raises `OSError`.
    """

    def __init__(self, stream: io.BufferedIOBase, encoding: str | None = None) -> None:
        self.problem: Problem | None = None
        self._stream = stream
        self._named = encoding
        self._head = stream.read(4)
        self._encoding = encoding_of(self._head, encoding)

    def __iter__(self) -> Iterator[str]:
        line = 1
        for block in self._whole_lines():
            if not block.isascii():
                if UNDECODED.search(block):
                    lines = enumerate(block.split("\n"), line)
                    block = "\n".join(self._mended(text, number) for number, text in lines)
                block = _LEADING_BOMS.sub("", block) if BOM in block else block
            line += block.count("\n")
            yield block

    def _whole_lines(self) -> Iterator[str]:
        errors = "surrogateescape" if self._encoding == "utf-8" else _MARK_ERRORS
        characters = codecs.getincrementaldecoder(self._encoding)(errors)
        decoder = io.IncrementalNewlineDecoder(characters, translate=True)
        data = self._head.removeprefix(codecs.BOM_UTF8) + self._stream.read1(_READ_SIZE)
        held: list[str] = []
        held_size = 0
        while True:
            try:
                text = decoder.decode(data, final=not data)
            except UnicodeError as error:
                raise OSError(f"it is not in the encoding {self._named} ({error})") from error
            # A line longer than any game is passed on in pieces, so that memory stays bounded.
            cut = len(text) if not data or held_size > MOST_BYTES else text.rfind("\n") + 1
            if cut or not data:
                yield "".join([*held, text[:cut]])
                held, held_size = [], 0
            if not data:
                return
            held.append(text[cut:])
            held_size += len(text) - cut
            data = self._stream.read1(_READ_SIZE)

    def _mended(self, text: str, number: int) -> str:
        if not UNDECODED.search(text):
            return text
        if self._named:
            raise OSError(f"line {number} is not in the encoding {self._named}")
        text = text.lstrip(BOM)
        if self._encoding == "utf-8":
            message = "this line is not UTF-8, and was read as Windows-1252"
            raw = text.encode("utf-8", "surrogateescape")
            mended = raw.decode("latin-1").translate(_WINDOWS_1252)
        else:
            message = f"this line is damaged {self._encoding.upper()}; what is lost shows as \ufffd"
            mended = UNDECODED.sub("\ufffd", text)
        advice = "name the file's encoding with --encoding, as in --encoding windows-1252"
        span = Span(number, 1, len(mended))
        self.problem = self.problem or Problem("encoding", message, span, help=advice)
        return mended
