"""Lines that the encoding which the user named would garble."""

import re

from starnotation.files.encodings import Encoding

_FOREIGN_LINE = re.compile(r"(?m)^[\x00-\x09\x0b-\x7f]*[^\x00-\x7f].*")
# Bytes of another encoding can pass for a letter or two of UTF-8, but hardly for these.
_SURELY_UTF8 = re.compile(
    r"[\u0800-\ud7ff\ue000-\U0010ffff]|[^\W\d_]{3}|[A-Za-z][À-ž]|[À-ž][A-Za-z]"
    r"|[Α-ώ]{2}|[А-ё]{2}|[א-ת]{2}|[ء-ي]{2}|[0-9][¼-¾°]"
)
_ACCENT_OR_QUOTE_IN_UTF8 = re.compile("\udcc3[\udc80-\udcbf]|\udce2\udc80[\udc80-\udcbf]")
_WESTERN = ("cp1252", "iso8859-1", "iso8859-15")


def garbled_line(block: str, encoding: Encoding) -> tuple[int, str] | None:
    """The first such line of a block as the file has it, from 0, and what is wrong with it."""
    if block.isascii() or encoding.is_wide:
        return None
    if encoding.fallback in _WESTERN and (found := _ACCENT_OR_QUOTE_IN_UTF8.search(block)):
        return block.count("\n", 0, found.start()), "is part UTF-8 and part not"
    if encoding.codec != "utf-8":
        for line in _FOREIGN_LINE.finditer(block):
            if _is_surely_utf8(line[0].encode(encoding.codec, "replace")):
                return block.count("\n", 0, line.start()), f"is UTF-8, not {encoding.codec}"
    return None


def _is_surely_utf8(line: bytes) -> bool:
    try:
        words = re.findall(r"\w*[^\x00-\x7f][\w\x80-\U0010ffff]*", line.decode())
    except UnicodeError:
        return False
    return any(map(_SURELY_UTF8.search, words))
