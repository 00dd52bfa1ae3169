"""Fold wide characters, other dashes and other spaces into ASCII, one character for one."""

import re

_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
_SPACES = "\x0b\x0c\x85\xa0\u2028\u2029\u202f\u205f\u2060\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x2010))
)
_FOLDED = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **dict.fromkeys(map(ord, _DASHES), "-"),
    **dict.fromkeys(map(ord, _SPACES), " "),
    0x3001: ",",  # the comma and full stop that a Chinese keyboard types
    0x3002: ".",
}
_FOLDABLE = re.compile(f"[{''.join(map(chr, _FOLDED))}]")


def fold(text: str) -> str:
    if text.isascii() and "\x0b" not in text and "\x0c" not in text:
        return text
    return text.translate(_FOLDED) if _FOLDABLE.search(text) else text
