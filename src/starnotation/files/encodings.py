"""Which encoding a file is read in, and which to advise when none is named."""

import codecs
import re
from functools import cache
from typing import NamedTuple

from starnotation.problems.wording import shortened

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
GUESSED = "cp1252"
_ASCII = bytes(range(0x80))
_FOREIGN_WORD = re.compile(r"\w*[^\x00-\x7f](?:[^\x00-\x7f]|\w)*")
_ACCENT = re.compile(rb"[A-Za-z][\xc0-\xff]{1,2}[A-Za-z]")
_MOST_ADVISED = 3


class Encoding(NamedTuple):
    """`codec` reads the file; a line that it cannot read is in the single-byte `fallback`."""

    codec: str
    fallback: str | None = None

    @classmethod
    def of(cls, head: bytes, named: str | None) -> "Encoding":
        """For a file that starts with `head`. A byte-order mark outweighs the name."""
        marked = next((name for mark, name in _MARKS if head.startswith(mark)), None)
        if marked and marked != "utf-8":
            return cls(marked)
        if named is None:
            return cls("utf-8", GUESSED)
        codec = codecs.lookup(named).name.removesuffix("-sig")
        return cls("utf-8", codec) if _is_single_byte(codec) else cls(marked or codec)

    @property
    def is_wide(self) -> bool:
        return self.codec.startswith(("utf-16", "utf-32"))


def check_encoding(name: str) -> None:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError(f"{name!r} is not a known text encoding") from None


@cache
def _is_single_byte(codec: str) -> bool:
    """Whether it is ASCII and one more character, at most, for each other byte."""
    decoder = codecs.getincrementaldecoder(codec)
    try:
        read = [decoder("replace").decode(bytes([byte])) for byte in range(0x100)]
    except UnicodeError:
        return False
    return all(len(sign) == 1 for sign in read) and "".join(read[:0x80]) == _ASCII.decode()


@cache
def escaped_bytes_in(codec: str) -> dict[int, str]:
    """What each byte that was kept as a surrogate means in a single-byte encoding."""
    table = {0xDC00 + byte: bytes([byte]).decode(codec, "ignore") for byte in range(0x80, 0x100)}
    if codec == GUESSED:
        # Windows reads its five unassigned bytes as the controls with the same numbers.
        return {escape: sign or chr(escape - 0xDC00) for escape, sign in table.items()}
    return {escape: sign for escape, sign in table.items() if sign}


def advice_for(line: bytes) -> str:
    """The encodings that fit a line, each with what it makes of it, as only a reader can tell."""
    line = line[:2000]
    names: dict[str, str] = {}
    for name in _likely_encodings(line):
        names.setdefault(_foreign_words(line, name), name)
    shown = [f'--encoding {name} reads "{words}"' for words, name in names.items() if words]
    shown = shown[:_MOST_ADVISED] or ["--encoding windows-1252 keeps this reading"]
    return f"name the file's encoding: {'; '.join(shown)}"


def _likely_encodings(line: bytes) -> list[str]:
    # Accents stand among plain letters; other scripts come in runs, of two bytes a sign or more.
    has_run = re.search(rb"[\x80-\xff]{4}|(?:[\x81-\x9f][\x40-\xfc]){2}", line)
    if not has_run and (_ACCENT.search(line) or not _fits(line, "gb2312")):
        return ["windows-1252", "windows-1250"]
    words = _foreign_words(line, "windows-1251").split()
    likely = []
    if words and all(word.isalpha() and (word.istitle() or word.islower()) for word in words):
        likely.append("windows-1251")
    latin = _foreign_words(line, "windows-1250")
    if latin.istitle() and latin.replace(" ", "").isalpha() and re.search("[a-z]{3}", latin):
        likely.insert(0, "windows-1250")
    if _fits(line, "gb2312"):
        likely.append("gbk")
    # Half-width katakana are what Shift JIS makes of the other encodings' bytes.
    if not re.search("[｡-ﾟ]", _foreign_words(line, "shift_jis")):
        likely.append("shift_jis")
    return [*likely, "big5", "gbk", "euc-kr", "windows-1251", "windows-1252"]


def _fits(line: bytes, codec: str) -> bool:
    return bool(_foreign_words(line, codec))


def _foreign_words(line: bytes, codec: str) -> str:
    try:
        text = codecs.getincrementaldecoder(codec)().decode(line + b" ", final=len(line) < 2000)
    except UnicodeError:
        return ""
    return shortened(" ".join(_FOREIGN_WORD.findall(text)), 24)
