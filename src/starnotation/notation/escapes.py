"""Read and write the escapes in tag values and comments."""

import re

_TAG_ESCAPE = re.compile(r'\\(["\\])')
# Backslashes before "[" are kept as written; see record/moves.py.
_COMMENT_ESCAPE = re.compile(r"(\\+)([\[{}]?)")
_NEEDS_ESCAPE = re.compile(r"\\+\[?|[{}]")


def read_tag_value(text: str) -> str:
    return _TAG_ESCAPE.sub(r"\1", text) if "\\" in text else text


def write_tag_value(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')


def read_comment(text: str) -> str:
    def unescaped(found: re.Match[str]) -> str:
        slashes, sign = len(found[1]), found[2]
        if sign == "[":
            return found[0]
        return "\\" * (slashes // 2 if sign else (slashes + 1) // 2) + sign

    return (_COMMENT_ESCAPE.sub(unescaped, text) if "\\" in text else text).strip()


def write_comment(text: str) -> str:
    def escaped(found: re.Match[str]) -> str:
        run = found[0]
        if run in "{}":
            return "\\" + run
        is_plain_text = run == "\\" and text[found.end() : found.end() + 1] not in ("", "{", "}")
        return run if run.endswith("[") or is_plain_text else run * 2

    return _NEEDS_ESCAPE.sub(escaped, text) if "\\" in text or "{" in text or "}" in text else text
