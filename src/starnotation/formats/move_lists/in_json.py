"""Candidates in JSON of any shape: every array is tried, and so is a run of values."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from starnotation.formats.move_lists.candidates import (
    Candidate,
    Item,
    Number,
    Row,
    column_candidates,
    flat_candidates,
    whole_number,
)
from starnotation.formats.move_lists.in_lines import Line, chain_candidates

_SCALAR = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[^\s,:\[\]{}"]+')
_HOLE_NAMES = re.compile(r"(?i)[a-y][0-9]{1,2}(?:\W*[a-y][0-9]{1,2})*")
_OPENS = re.compile(r'\[\s*[\[{0-9-]|\[\s*"|\{\s*"[^"\n]*"\s*:')
_MOST_DEPTH = 8
_MOST_ARRAYS = 40
_MOST_FIELDS = 24

Path = tuple[str | int, ...]


class Leaf(NamedTuple):
    numbers: list[Number]
    line: Line | None  # for a string


class Pairs(list[tuple[str, Any]]):
    """An object, with every key that the text gives it."""


def parse_values(text: str) -> list[Any] | None:
    """The values in the text, with a `Leaf` for each scalar; None if it is not JSON."""
    decoder, values, at = json.JSONDecoder(object_pairs_hook=Pairs, parse_int=str), [], 0
    start = re.compile(r"\S")
    try:
        while found := start.search(text, at):
            value, at = decoder.raw_decode(text, found.start())
            values.append(_placed(value, _SCALAR.finditer(text, found.start(), at)))
    except (ValueError, RecursionError):
        return None
    return values if not any(isinstance(value, Leaf) for value in values) else None


def is_cut_short(text: str) -> bool:
    """Whether the text opens a JSON value that goes on to its end, and is never closed."""
    text = text.strip()
    try:
        json.JSONDecoder(parse_int=str).raw_decode(text)
    except json.JSONDecodeError as error:
        is_open = sum(map(text.count, "[{")) > sum(map(text.count, "]}"))
        return is_open and bool(_OPENS.match(text)) and "\n" not in text[error.pos :]
    except RecursionError:
        pass
    return False


def _placed(value: Any, scalars: Iterator[re.Match[str]]) -> Any:
    if isinstance(value, Pairs):
        placed = {key: _placed(inner, scalars) for key, inner in value if next(scalars)}
        # Axial's two orders are mirror images, so only the names can tell them apart.
        return {"q": placed["q"], "r": placed["r"], **placed} if {"q", "r"} <= {*placed} else placed
    if isinstance(value, list):
        return [_placed(inner, scalars) for inner in value]
    found = next(scalars)
    if found[0][0] in "-0123456789":
        return Leaf([Number(whole_number(found[0]), *found.span())], None)
    if found[0][0] != '"':
        return Leaf([], None)
    inside = found[0][1:-1].replace("\\u2192", "    ->").replace("\\u003e", ">     ")
    line = Line.of(inside, found.start() + 1, by_name=bool(_HOLE_NAMES.fullmatch(inside)))
    return Leaf(line.numbers, line)


def json_candidates(values: list[Any]) -> Iterator[Candidate]:
    """Arrays in the same place of different objects are taken as games of one candidate."""
    arrays: dict[Path, list[list[Any]]] = defaultdict(list)
    _collect(values, (), arrays)
    by_length = sorted(arrays.values(), key=lambda games: -max(map(len, games)))
    for games in by_length[:_MOST_ARRAYS]:
        yield from _candidates([[dict(_leaves(item, ())) for item in game] for game in games])


def _collect(value: Any, path: Path, arrays: dict[Path, list[list[Any]]]) -> None:
    if isinstance(value, dict) and len(value) > 1 and all(map(str.isdecimal, value)):
        value = list(value.values())  # keyed by move number
    if len(path) < _MOST_DEPTH and isinstance(value, dict):
        for key, inner in value.items():
            _collect(inner, (*path, re.sub("[0-9]+", "", key)), arrays)
    elif len(path) < _MOST_DEPTH and isinstance(value, list) and value:
        arrays[path].append(value)
        for inner in value:
            _collect(inner, (*path, 0), arrays)


def _leaves(value: Any, path: Path) -> Iterator[tuple[Path, Leaf]]:
    if isinstance(value, Leaf):
        yield path, value
    elif len(path) < 4 and len(value) <= 60:  # anything longer is a board, not a move
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, (*path, key))


def _candidates(games: list[list[dict[Path, Leaf]]]) -> Iterator[Candidate]:
    seen = [path for record in games[0][:50] for path in record]
    fields = list(dict.fromkeys(path[:depth] for depth in range(3) for path in seen))
    for field in fields[:_MOST_FIELDS]:
        yield Candidate(partial(_routes, games, field))
    strings = dict.fromkeys(p for record in games[0][:50] for p in record if record[p].line)
    for path in list(strings)[:_MOST_FIELDS]:
        lines = [[record[path].line for record in game if path in record] for game in games]
        yield from chain_candidates([[line for line in game if line] for game in lines])
    yield from column_candidates([[_row(record) for record in game] for game in games])
    for skipped in (0, 1):  # a record may be a whole round, after its number
        runs = [[n for record in game for n in _under(record, ())[skipped:]] for game in games]
        yield from flat_candidates(runs)


def _under(record: dict[Path, Leaf], field: Path) -> list[Number]:
    leaves = (leaf for path, leaf in record.items() if path[: len(field)] == field)
    return [number for leaf in leaves for number in leaf.numbers]


def _routes(games: Sequence[Sequence[dict[Path, Leaf]]], field: Path) -> Iterator[Iterator[Item]]:
    for game in games:
        yield (Item.of(numbers) for record in game if (numbers := _under(record, field)))


def _row(record: dict[Path, Leaf]) -> Row:
    """The numbers by their place. Only the start of an array counts, as routes vary in length."""
    return {
        (*path, index): number
        for path, leaf in record.items()
        if all(isinstance(key, str) or key < 8 for key in path)
        for index, number in enumerate(leaf.numbers[:3])
    }
