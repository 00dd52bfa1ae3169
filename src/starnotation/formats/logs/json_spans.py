"""Finding the values in JSON by their places in its text."""

import json
import re
from collections.abc import Iterator
from typing import Any

from starnotation.formats.logs.rows import Place

_decode = json.JSONDecoder(parse_int=str, parse_float=str).raw_decode
_GAP = re.compile(r"[\s,\x1a]*")
_KEY = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")\s*:\s*')
_OPENS = re.compile(r'\[\s*[\[{0-9-]|\[\s*"|\{\s*"[^"\n]*"\s*:')
_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[\[\]{},]')

Member = tuple[str | int, Place]


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def values_in(text: str) -> list[Place] | None:
    """The arrays and objects that the text is a run of; None if it is anything else."""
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
    """Of the array or object that starts here."""
    is_object, end, index = text[start] == "{", start + 1, 0
    while text[at := _after_gap(text, end)] not in "]}":
        key = _KEY.match(text, at) if is_object else None
        at = key.end() if key else at
        end = _decode(text, at)[1]
        yield _decode(key[1])[0] if key else index, (at, end)
        index += 1


def value_of(word: str) -> Any:
    """Numbers stay as they are written."""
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


def closed(head: str) -> str:
    """The start of some JSON, up to its last comma, with the brackets closed that are open."""
    closers, end, ending = "", 0, ""
    for token in _TOKEN.finditer(head):
        if token[0] == ",":
            end, ending = token.start(), closers
        elif token[0] in "[{":
            closers = ("]" if token[0] == "[" else "}") + closers[:64]
        elif token[0] in "]}":
            closers = closers[1:]
    return head[:end] + ending
