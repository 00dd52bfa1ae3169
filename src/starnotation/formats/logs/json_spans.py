"""Locate JSON values by their offsets in the text."""

import json
import re
from collections.abc import Iterator
from typing import Any

from starnotation.formats.logs.rows import Offsets

_decode = json.JSONDecoder(parse_int=str, parse_float=str).raw_decode
_GAP = re.compile(r"[\s,\x1a]*")
_KEY = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")\s*:\s*')
_OPENS = re.compile(r'\[\s*[\[{0-9-]|\[\s*"|\{\s*"[^"\n]*"\s*:')
_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[\[\]{},]')

Member = tuple[str | int, Offsets]


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def values_in(text: str) -> list[Offsets] | None:
    """Return the offsets of the top-level arrays and objects, or None if the text is not JSON."""
    places, end = [], 0
    try:
        while (start := _after_gap(text, end)) < len(text):
            if text[start] not in "[{":
                return None
            places.append((start, end := _decode(text, start)[1]))
    except (ValueError, RecursionError):
        return None
    return places


def members(text: str, start: int) -> Iterator[Member]:
    """Yield the key and offsets of each member of the array or object at `start`."""
    is_object, end, index = text[start] == "{", start + 1, 0
    while text[at := _after_gap(text, end)] not in "]}":
        key = _KEY.match(text, at) if is_object else None
        at = key.end() if key else at
        end = _decode(text, at)[1]
        yield _decode(key[1])[0] if key else index, (at, end)
        index += 1


def value_of(word: str) -> Any:
    """Decode a JSON value, keeping numbers as the text that was written."""
    return _decode(word)[0]


def is_cut_short(text: str) -> bool:
    """Whether the text opens a JSON value that goes on to its end, and is never closed."""
    text = text.strip()
    try:
        _decode(text)
    except json.JSONDecodeError as error:
        is_open = sum(map(text.count, "[{")) > sum(map(text.count, "]}"))
        return is_open and bool(_OPENS.match(text)) and "\n" not in text[error.pos :]
    except RecursionError:
        pass
    return False


def with_brackets_closed(head: str) -> str:
    """Make truncated JSON valid: cut it at its last comma and close the open brackets."""
    closers, end, ending = "", 0, ""
    for token in _TOKEN.finditer(head):
        if token[0] == ",":
            end, ending = token.start(), closers
        elif token[0] in "[{":
            closers = ("]" if token[0] == "[" else "}") + closers[:64]
        elif token[0] in "]}":
            closers = closers[1:]
    return head[:end] + ending
