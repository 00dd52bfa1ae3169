"""Find where values are in a JSON text, which no decoder reports.

This is the only module that looks at JSON's brackets and strings itself. It validates nothing.
"""

import json
import re
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import Any

from starnotation.notation.source import Window

Offsets = tuple[int, int]
Member = tuple[str | int, Offsets]

# This cannot occur inside a JSON value, not even in a string, so a new value starts after it.
BETWEEN_LINES = "}\n{"

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*'
_KEY = re.compile(rf'({_STRING}")\s*:\s*')
_STRING_OR_BRACE = re.compile(rf'{_STRING}"|[{{}}]')
_GAP = re.compile(r"[\s,\x1a]*")
_STARTS_LIKE_JSON = r'\[\s*[\[{0-9-]|\[\s*"|\{\s*"[^"\n]*"\s*:'
_DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}
_CHUNK_SIZE = 1 << 16
_decode = json.JSONDecoder(parse_int=str, parse_float=str).raw_decode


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


def object_offsets(text: str) -> Iterator[Offsets]:
    """Yield the offsets of every object in well-formed JSON, in the order in which they close."""
    opened = []
    for found in _STRING_OR_BRACE.finditer(text):
        if found[0] == "{":
            opened.append(found.start())
        elif found[0] == "}":
            yield opened.pop(), found.end()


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
        return is_open and bool(re.match(_STARTS_LIKE_JSON, text)) and "\n" not in text[error.pos :]
    except RecursionError:
        pass
    return False


def with_brackets_closed(head: str) -> str:
    """Make truncated JSON valid: cut it at its last comma and close the open brackets."""
    blanked = _with_strings_blanked(head)
    end = max(0, blanked.rfind(","))
    closers = ""
    for bracket in _brackets_in(blanked[:end]):
        if bracket in "[{":
            closers = ("]" if bracket == "[" else "}") + closers[:64]
        else:
            closers = closers[1:]
    return head[:end] + closers


def skip_value(window: Window) -> None:
    """Advance past a value that is too large or too deep to decode, one chunk at a time."""
    is_container = window.text[window.start] in "[{"
    depth, in_string = 1, window.text[window.start] == '"'
    window.advance(window.start + 1)
    while window.reaches(window.start):
        window.reaches(window.start + _CHUNK_SIZE + len(BETWEEN_LINES))
        start, stop = window.start, min(window.start + _CHUNK_SIZE, len(window.text))
        # Brackets that are never closed must not swallow the rest of a JSON lines file.
        last_brace = window.text.find(BETWEEN_LINES, start, stop + len(BETWEEN_LINES))
        stop = stop if last_brace < 0 else last_brace + 1
        chunk = _with_strings_blanked(window.text[start:stop], in_string)
        if is_container:
            depths = [
                *accumulate(map(_DEPTH_CHANGE.__getitem__, _brackets_in(chunk)), initial=depth)
            ]
            brackets, depth = re.finditer(r"[\[\]{}]", chunk), depths[-1]
            closer = next(islice(brackets, depths.index(0) - 1, None)) if 0 in depths else None
        else:
            closer = re.search(r'"|(?=[\s,\]])', chunk)
        if closer or last_brace >= 0:
            window.advance(start + closer.end() if closer else stop)
            return
        in_string ^= chunk.count('"') % 2 == 1
        window.advance(min(start + len(chunk), len(window.text)))


def _with_strings_blanked(text: str, starts_in_string: bool = False) -> str:
    """Replace what is between quotes with underscores. An escape that is cut short is completed."""
    parts = re.sub(r"(?s)\\.?", "__", text).split('"')
    strings = slice(0 if starts_in_string else 1, None, 2)
    parts[strings] = ["_" * len(string) for string in parts[strings]]
    return '"'.join(parts)


def _brackets_in(blanked: str) -> str:
    return re.sub(r"[^\[\]{}]+", "", blanked)
