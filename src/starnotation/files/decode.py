"""Decode a stream into blocks of whole lines, with LF line ends."""

import codecs
import io
import re
from collections.abc import Callable, Iterator

from starnotation.files.encodings import Encoding
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import MAX_BYTES

BOM = "\ufeff"
# Bytes that could not be decoded are held as surrogates.
UNDECODED = re.compile("[\ud800-\udfff]")
_READ_SIZE = 1 << 16
_LEADING_BOMS = re.compile(f"^{BOM}+", re.MULTILINE)
_LINE = re.compile(f"[^\r\n{BOM}][^\r\n]*")
_NAME_THE_ENCODING = (
    "name the file's encoding, as in --encoding windows-1252 (Western European) or --encoding gbk "
    "(Chinese); others are windows-1250, windows-1251, big5, shift_jis and euc-kr"
)
# The built-in "surrogateescape" fails on ASCII bytes, which damaged UTF-16 or GBK can include.
_MARK_ERRORS = "starnotation.mark"
codecs.register_error(_MARK_ERRORS, lambda error: ("\udcff", getattr(error, "end", 0)))


class Decoder:
    """Iterate over the text of a stream.

    A line that cannot be decoded raises `OSError` if an encoding is `named`. Otherwise the first
    such line sets `problem` to the `encoding` warning.

    `on_block` receives each block raw: with the file's own line ends and byte-order marks, and
    with a surrogate for each non-ASCII byte of a line that needs the fallback encoding.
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
        first_line = 1
        for block in self._whole_lines():
            has_undecoded = not block.isascii() and UNDECODED.search(block)
            if has_undecoded and self.encoding.fallback:
                block = _LINE.sub(_undecode_unless_utf8, block)
            self._on_block(block)
            block = with_lf(block)
            if BOM in block:
                block = _LEADING_BOMS.sub("", block)
            if has_undecoded:
                lines = enumerate(block.split("\n"), first_line)
                block = "\n".join(self._with_fallback(line, number) for number, line in lines)
            first_line += block.count("\n")
            yield block

    def _whole_lines(self) -> Iterator[str]:
        codec = self.encoding.codec
        errors = "surrogateescape" if codec == "utf-8" else _MARK_ERRORS
        decoder = codecs.getincrementaldecoder(codec)(errors)
        data = self._head + self._stream.read1(_READ_SIZE)
        unfinished = ""
        try:
            while data:
                text = decoder.decode(data)
                # A CR at the very end may be the first half of a CRLF.
                end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
                if not end and len(unfinished) > MAX_BYTES:
                    # A line longer than any game is passed on in pieces, to bound memory.
                    end = len(text.removesuffix("\r"))
                if end:
                    yield unfinished + text[:end]
                    unfinished = ""
                unfinished += text[end:]
                data = self._stream.read1(_READ_SIZE)
            yield unfinished + decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise OSError(f"it is not in the encoding {self._named} ({error})") from error

    def _with_fallback(self, raw: str, number: int) -> str:
        if not UNDECODED.search(raw):
            return raw
        line = self.encoding.apply_fallback(raw)
        if self._named and UNDECODED.search(line):
            if self.encoding == Encoding("utf-8") and self._head.startswith(codecs.BOM_UTF8):
                raise OSError(f"line {number} is not UTF-8, as the file's byte-order mark says")
            raise OSError(f"line {number} is not in the encoding {self._named}")
        if not self._named and not self.problem:
            self.problem = self._warning(Span(number, 1, len(line)))
        return UNDECODED.sub("\ufffd", line)

    def _warning(self, span: Span) -> Problem:
        if self.encoding.fallback:
            message = "this line is not UTF-8, and was read as Windows-1252"
            return Problem("encoding", message, span, help=_NAME_THE_ENCODING)
        codec = self.encoding.codec.upper()
        message = f"this line is damaged {codec}; what is lost shows as \ufffd"
        advice = "correct the line in a text editor, and save the file again"
        return Problem("encoding", message, span, help=advice)


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _undecode_unless_utf8(line: re.Match[str]) -> str:
    """Turn every non-ASCII byte of a line into a surrogate, unless it is all valid UTF-8.

    The fallback encoding then applies to the whole line, even to parts that happen to be UTF-8.
    """
    if not UNDECODED.search(line[0]):
        return line[0]
    return line[0].encode(errors="surrogateescape").decode("ascii", "surrogateescape")
