"""Bytes to text, a block of whole lines at a time, with every line end made LF."""

import codecs
import io
import re
from collections.abc import Callable, Iterator

from starnotation.files.encodings import Encoding, advice_for, escaped_bytes_in
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import MOST_BYTES

BOM = "\ufeff"
UNDECODED = re.compile("[\ud800-\udfff]")
_READ_SIZE = 1 << 16
_LEADING_BOMS = re.compile(f"^{BOM}+", re.MULTILINE)
_LINE_ENDS = re.compile(r"(\r\n?|\n)")
_MARK_ERRORS = "starnotation.mark"
codecs.register_error(_MARK_ERRORS, lambda error: ("\udcff", getattr(error, "end", 0)))


class Decoder:
    """Iterates over a stream's text. `problem` is set at the first line that needed a guess.

    A line that is not in the encoding `named` raises `OSError`. `on_block` is handed each block
    as the file has it: with its own line ends and marks, and with the bytes of each line that is
    not UTF-8 as surrogates, one for one.
    """

    def __init__(
        self,
        stream: io.BufferedIOBase,
        named: str | None = None,
        on_block: Callable[[str], object] = id,
    ) -> None:
        self.problem: Problem | None = None
        self._stream, self._named, self._on_block = stream, named, on_block
        self._head = stream.read(4)
        self.encoding = Encoding.of(self._head, named)

    def __iter__(self) -> Iterator[str]:
        line = 1
        for block in self._whole_lines():
            is_sound = block.isascii() or not UNDECODED.search(block)
            if not is_sound and self.encoding.fallback:
                block = "".join(map(_escaped_whole, _LINE_ENDS.split(block)))
            self._on_block(block)
            block = with_lf(block)
            if BOM in block:
                block = _LEADING_BOMS.sub("", block)
            if not is_sound:
                lines = enumerate(block.split("\n"), line)
                block = "\n".join(self._mended(text, number) for number, text in lines)
            line += block.count("\n")
            yield block

    def _whole_lines(self) -> Iterator[str]:
        codec = self.encoding.codec
        errors = "surrogateescape" if codec == "utf-8" else _MARK_ERRORS
        decoder = codecs.getincrementaldecoder(codec)(errors)
        data = self._head + self._stream.read1(_READ_SIZE)
        held: list[str] = []
        held_size = 0
        while True:
            try:
                text = decoder.decode(data, final=not data)
            except UnicodeError as error:
                raise OSError(f"it is not in the encoding {self._named} ({error})") from error
            # A CR at the end waits for its LF.
            cut = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
            if not data:
                cut = len(text)
            elif held_size > MOST_BYTES and not cut:
                # A line longer than any game is passed on in pieces, so memory stays bounded.
                cut = len(text.removesuffix("\r"))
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
        codec, fallback = self.encoding
        mended = text.translate(escaped_bytes_in(fallback)) if fallback else text
        if self._named and UNDECODED.search(mended):
            if codec == "utf-8" and self._head.startswith(codecs.BOM_UTF8) and not fallback:
                raise OSError(f"line {number} is not UTF-8, as the file's byte-order mark says")
            raise OSError(f"line {number} is not in the encoding {self._named}")
        if not self._named and not self.problem:
            self.problem = self._guess(text, Span(number, 1, len(text)))
        return UNDECODED.sub("\ufffd", mended)

    def _guess(self, text: str, span: Span) -> Problem:
        if self.encoding.fallback:
            message = "this line is not UTF-8, and was read as Windows-1252"
            advice = advice_for(text.encode(errors="surrogateescape"))
        else:
            codec = self.encoding.codec.upper()
            message = f"this line is damaged {codec}; what is lost shows as \ufffd"
            advice = "mend the line in a text editor, and save the file again"
        return Problem("encoding", message, span, help=advice)


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _escaped_whole(line: str) -> str:
    """In a line that is not UTF-8, what happens to look like UTF-8 is not either."""
    if not UNDECODED.search(line):
        return line
    text = line.lstrip(BOM)
    escaped = text.encode(errors="surrogateescape").decode("ascii", "surrogateescape")
    return line[: len(line) - len(text)] + escaped
