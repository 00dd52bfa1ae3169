"""A small part of a large text that has the first moves of any list in it.

Trying every reading on all of a file that is no game would cost minutes and gigabytes.
"""

import json
import re
from collections import defaultdict
from itertools import islice
from typing import Any

_MOST_SCALARS = 12_000
_MOST_CHARACTERS = 48_000
_MOST_OF_A_KIND = 300
_LONGEST_LINE = 4_000
_MOST_KEYS = 200
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_JSON_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[\[\]{},]')
_HEAD_OF_CUT_JSON = 1 << 20


def sample_of(text: str, *, is_cut: bool) -> str:
    """`is_cut`: the file goes on after the text."""
    values = _json_values(_closed(text[:_HEAD_OF_CUT_JSON]) if is_cut else text)
    if not values:
        return _some_lines(text)
    pruned = _pruned(values, _MOST_SCALARS)[0]
    return "\n".join(json.dumps(value, ensure_ascii=False) for value in pruned)


def _some_lines(text: str) -> str:
    """The first lines of each kind, by their words, and the commonest kinds first."""
    kinds: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for found in re.finditer(r"(?m)^[^\d\n]*\d.*", text):
        line = found[0][:_LONGEST_LINE]
        alike = kinds[_NOT_LETTERS.sub("", line[:200])]
        if len(alike) < _MOST_OF_A_KIND:
            alike.append((found.start(), line))
    chosen, room = [], _MOST_CHARACTERS
    common = sorted(kinds.values(), key=len, reverse=True)
    # By turns, so that one kind of long line leaves room for the others.
    for turn in range(_MOST_OF_A_KIND):
        common = [alike for alike in common[:_MOST_OF_A_KIND] if turn < len(alike)]
        for alike in common:
            if len(alike[turn][1]) <= room and (turn < 2 or len(alike[turn][1]) * turn < 8_000):
                chosen.append(alike[turn])
                room -= len(alike[turn][1])
    return "\n".join(line for _, line in sorted(chosen))


def _json_values(text: str) -> list[Any]:
    decoder, values, at = json.JSONDecoder(), [], 0
    start = re.compile(r"\S")
    try:
        while found := start.search(text, at):
            if found[0] not in "[{":
                return []
            value, at = decoder.raw_decode(text, found.start())
            values.append(value)
    except (ValueError, RecursionError):
        return []
    return values


def _closed(head: str) -> str:
    """The start of some JSON, up to its last comma, with the brackets closed that are open."""
    closers, end, ending = "", 0, ""
    for token in _JSON_TOKEN.finditer(head):
        if token[0] == ",":
            end, ending = token.start(), closers
        elif token[0] in "[{":
            closers = ("]" if token[0] == "[" else "}") + closers[:64]
        elif token[0] in "]}":
            closers = closers[1:]
    return head[:end] + ending


def _pruned(value: Any, room: int, depth: int = 0) -> tuple[Any, int]:
    """The value with the ends of its arrays cut off, and how many scalars are left in it."""
    if isinstance(value, str):
        return value[:_LONGEST_LINE], 1 + min(len(value), _LONGEST_LINE) // 4
    if not isinstance(value, list | dict) or depth > 12:
        return (value if depth <= 12 else None), 1
    used = 1
    if isinstance(value, dict):
        items = [*islice(value.items(), _MOST_KEYS)]
        share = room // max(1, sum(isinstance(inner, list | dict) for _, inner in items))
        parts = {key: _pruned(inner, share, depth + 1) for key, inner in items} if room > 0 else {}
        return {key: part[0] for key, part in parts.items()}, used + sum(
            p[1] for p in parts.values()
        )
    kept: list[Any] = []
    seen: dict[object, int] = defaultdict(int)
    for inner in value:
        kind = tuple(inner) if isinstance(inner, dict) else None
        seen[kind] += 1
        if used >= room or seen[None] > 64:  # long enough for a board to be told from a move
            break
        if seen[kind] <= _MOST_OF_A_KIND:
            part, size = _pruned(inner, room - used, depth + 1)
            kept.append(part)
            used += size
    return kept, used
