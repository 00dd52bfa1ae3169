"""Choose a file's encoding from its byte-order mark and the name that the user gave."""

import codecs
import re
from functools import cache
from typing import NamedTuple

DEFAULT_FALLBACK = "cp1252"
# UTF-32-LE comes first, because its mark starts with that of UTF-16-LE.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_ASCII = bytes(range(0x80)).decode()
_UNDECODED_RUN = re.compile("[\udc80-\udcff]{2,}")


class Encoding(NamedTuple):
    """`codec` decodes the file. A line that it cannot decode uses the single-byte `fallback`."""

    codec: str
    fallback: str | None = None

    @classmethod
    def of(cls, head: bytes, named: str | None) -> "Encoding":
        """The encoding of a file that starts with `head`. A byte-order mark overrides the name."""
        marked = next((name for mark, name in _BYTE_ORDER_MARKS if head.startswith(mark)), None)
        if marked and marked != "utf-8":
            return cls(marked)
        if named is None:
            return cls("utf-8", DEFAULT_FALLBACK)
        codec = codecs.lookup(named).name.removesuffix("-sig")
        return cls("utf-8", codec) if _is_single_byte(codec) else cls(marked or codec)

    @property
    def is_wide(self) -> bool:
        return self.codec.startswith(("utf-16", "utf-32"))

    def apply_fallback(self, raw: str) -> str:
        """Decode the bytes that a raw text holds as surrogates."""
        if not self.fallback or raw.isascii():
            return raw
        return raw.translate(_byte_table(self.fallback))

    def overlap_with_utf8(self, raw_line: str) -> tuple[str, str] | None:
        """Find text that may really be UTF-8. Return it as this encoding and as UTF-8 decode it.

        With a multi-byte encoding, that is a whole non-ASCII line that is also valid UTF-8. A
        single-byte encoding is applied only to lines that are not valid UTF-8, so there it is a
        part of the line: the UTF-8 bytes of a character that the encoding has, or of a dash or a
        quotation mark.
        """
        if self.fallback:
            for run in _UNDECODED_RUN.findall(raw_line):
                for char in run.encode(errors="surrogateescape").decode(errors="ignore"):
                    if char.encode(self.fallback, "ignore") or "\u2000" <= char <= "\u206f":
                        return char.encode().decode(self.fallback, "replace"), char
        elif self.codec != "utf-8" and not self.is_wide:
            data = raw_line.strip().encode(self.codec, "replace")
            if not data.isascii() and (as_utf8 := data.decode(errors="ignore")).encode() == data:
                return raw_line.strip(), as_utf8
        return None


def check_encoding(name: str) -> None:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError(f"{name!r} is not a known text encoding") from None


@cache
def _is_single_byte(codec: str) -> bool:
    """Whether the codec extends ASCII and decodes every byte on its own."""
    decoder = codecs.getincrementaldecoder(codec)
    try:
        chars = [decoder("replace").decode(bytes([byte])) for byte in range(0x100)]
    except UnicodeError:
        return False
    return all(len(char) == 1 for char in chars) and "".join(chars[:0x80]) == _ASCII


@cache
def _byte_table(codec: str) -> dict[int, str]:
    """Map the surrogate that stands for each byte to its character in a single-byte codec."""
    table = {}
    for byte in range(0x80, 0x100):
        if char := bytes([byte]).decode(codec, "ignore"):
            table[0xDC00 + byte] = char
        elif codec == DEFAULT_FALLBACK:
            # Windows reads its five unassigned bytes as the controls with the same numbers.
            table[0xDC00 + byte] = chr(byte)
    return table
