"""Write a table of moves as Parquet, for data analysis. It needs pyarrow.

Creating a Python object for each cell would take most of the time. So each column is built from
its distinct values and an array of indexes, which pyarrow expands.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, count, islice
from typing import Any, BinaryIO, NamedTuple

import pyarrow
import pyarrow.parquet

from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import result_reached, written_tags
from starnotation.formats.export import ExportOptions, Part, Writer
from starnotation.formats.json.writer import json_line, rules_json
from starnotation.formats.tabular import (
    COLUMNS,
    marks_and_comments,
    route_columns,
    table_warnings,
)
from starnotation.rules import board
from starnotation.rules.move import ROUTE_CACHE_SIZE
from starnotation.rules.position import CELL_SIGNS
from starnotation.rules.ruleset import RULE_TAGS, Rules

_ROW_GROUP_SIZE = 50_000
_CELLS = len(board.HOLES)


def _rule_keys(*types: type) -> list[str]:
    return [rule.key for rule in RULE_TAGS.values() if type(rule.default) in types]


_NUMBERS = ("game", "move", "round", "hops", "from_number", "to_number", "played", *_rule_keys(int))
_GAME_TEXTS = (*_rule_keys(str, tuple), "tags")
_TYPES = {
    **dict.fromkeys((*COLUMNS, "cells", "cells_before", "result"), pyarrow.string()),
    **dict.fromkeys(_NUMBERS, pyarrow.int32()),
    **dict.fromkeys(_GAME_TEXTS, pyarrow.string()),
    **dict.fromkeys(_rule_keys(bool), pyarrow.bool_()),
    "numbers": pyarrow.list_(pyarrow.int32()),
    "data": pyarrow.map_(pyarrow.string(), pyarrow.string()),
}
_BY_ROUTE = ("kind", "from", "to", "route", "hops", "from_number", "to_number", "numbers")
# These columns stay dictionary-encoded, which is how Parquet stores them. They read back as text.
_DICTIONARY_COLUMNS = (
    "kind",
    "from",
    "to",
    "route",
    "seat",
    "player",
    "mark",
    "winner",
    "ending",
    "result",
    *_GAME_TEXTS,
)
_SCHEMA = pyarrow.schema(
    (name, pyarrow.dictionary(pyarrow.int32(), kind) if name in _DICTIONARY_COLUMNS else kind)
    for name, kind in _TYPES.items()
)


class _Rows(NamedTuple):
    """One game's rows. `boards` joins the cells at the start and after each move."""

    routes: list[bytes]
    boards: bytearray
    played: int
    players: dict[str, str | None]
    marks: dict[int, str]
    comments: dict[int, str]
    data: dict[int, list[tuple[str, str]]]
    game_columns: dict[str, Any]


class Parquet(Writer):
    is_binary = True

    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream)
        repeating = [name for name in _TYPES if name not in ("cells", "cells_before", "comments")]
        self._writer = pyarrow.parquet.ParquetWriter(
            stream,
            _SCHEMA,
            compression="zstd",
            use_dictionary=repeating,
            data_page_size=1 << 17,  # small enough to be compressed in the CPU cache
            write_statistics=["game"],
            store_schema=False,
        )
        self._pending: list[_Rows] = []
        self._pending_rows = 0
        self._boards = _Boards()
        self._reset_route_cache()

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        line, tags = verdict.line, verdict.game.tags
        marks, comments = marks_and_comments(verdict)
        rows = _Rows(
            line.routes,
            bytearray().join(line.cells()).translate(CELL_SIGNS),
            line.start.played,
            {seat: tags.get(seat) for seat in line.start.rules.seats},
            marks,
            comments,
            {index: [*line.written[index].data.items()] for index in comments},
            {
                **_rule_columns(line.start.rules),
                "winner": verdict.winner,
                "ending": verdict.ending,
                "result": result_reached(verdict),
                "tags": json_line({tag.name: tag.value for tag in written_tags(verdict)}),
            },
        )
        return Part(rows, table_warnings(verdict, holds_tags=True))

    def add(self, content: Any) -> None:
        self.games += 1
        content.game_columns["game"] = self.games
        self._boards.add(content.boards)
        self._pending.append(content._replace(boards=bytearray()))
        self._pending_rows += len(content.routes) + 1
        if self._pending_rows >= _ROW_GROUP_SIZE:
            self._flush()

    def _flush(self) -> None:
        games, self._pending, self._pending_rows = [g for g in self._pending if g.routes], [], 0
        if games:
            columns = _by_game(games) | _by_turn(games) | self._by_route(games)
            columns |= self._boards.take()
            self._writer.write_table(pyarrow.table(columns, schema=_SCHEMA))

    def _reset_route_cache(self) -> None:
        self._route_numbers: dict[bytes, int] = defaultdict(count().__next__)
        self._route_values = {name: pyarrow.array([], _TYPES[name]) for name in _BY_ROUTE}

    def _by_route(self, games: list[_Rows]) -> dict[str, Any]:
        if len(self._route_numbers) > 8 * ROUTE_CACHE_SIZE:
            self._reset_route_cache()
        routes: list[bytes] = []
        for game in games:
            routes += game.routes
        played = pyarrow.array(routes, pyarrow.binary()).dictionary_encode()
        known = len(self._route_numbers)
        numbers = array("i", map(self._route_numbers.__getitem__, played.dictionary.to_pylist()))
        new = zip(*map(_route_row, islice(self._route_numbers, known, None)), strict=True)
        for name, values in zip(self._route_values, new, strict=False):
            joined = [self._route_values[name], pyarrow.array(values, _TYPES[name])]
            self._route_values[name] = pyarrow.concat_arrays(joined)
        return {
            name: _encoded(name, values.take(_int32(numbers))).take(played.indices)
            for name, values in self._route_values.items()
        }

    def finish(self) -> None:
        self._flush()
        self._writer.close()

    def close(self) -> None:
        """Mark the writer closed, or after a failure pyarrow would retry and print an error."""
        with suppress(OSError):
            self._writer.close()
        self._writer.is_open = False


@lru_cache(maxsize=64)
def _rule_columns(rules: Rules) -> dict[str, Any]:
    return rules_json(rules) | {"seats": " ".join(rules.seats)}


def _route_row(route: bytes) -> tuple[object, ...]:
    return *route_columns(route), *((route[0], route[-1]) if route else (None, None)), [*route]


def _by_game(games: list[_Rows]) -> dict[str, Any]:
    which = _int32(array("i", [index]) * len(game.routes) for index, game in enumerate(games))
    columns = {
        name: _array(name, [game.game_columns[name] for game in games]).take(which)
        for name in games[0].game_columns
    }
    starts = [0, *accumulate(len(game.routes) for game in games)]
    for name, field in (("mark", "marks"), ("comments", "comments"), ("data", "data")):
        texts: list[object] = [[] if name == "data" else None]
        which = array("i", [0]) * starts[-1]
        for start, game in zip(starts, games, strict=False):
            for index, text in getattr(game, field).items():
                which[start + index] = len(texts)
                texts.append(text)
        columns[name] = _array(name, texts).take(_int32(which))
    return columns


def _by_turn(games: list[_Rows]) -> dict[str, Any]:
    longest = max(len(game.routes) for game in games)
    counting = array("i", range(longest + 1))
    rounds_from: dict[tuple[int, int], array[int]] = {}
    seats: list[str] = []
    players: list[str | None] = []
    moves, rounds, turns, played = (array("i") for _ in range(4))
    for game in games:
        size, seat_count, first = len(game.routes), len(game.players), game.played
        if len(rounds_from.get((first, seat_count), ())) < size:
            rounds_from[first, seat_count] = array(
                "i", [n // seat_count + 1 for n in range(first, first + size)]
            )
        moves += counting[1 : size + 1]
        played += array("i", range(first, first + size)) if first else counting[:size]
        rounds += rounds_from[first, seat_count][:size]
        one_round = array(
            "i", [len(seats) + (first + turn) % seat_count for turn in range(seat_count)]
        )
        turns += (one_round * (size // seat_count + 1))[:size]
        seats += game.players
        players += game.players.values()
    return {
        "move": _int32(moves),
        "round": _int32(rounds),
        "played": _int32(played),
        "seat": _array("seat", seats).take(_int32(turns)),
        "player": _array("player", players).take(_int32(turns)),
    }


class _Boards:
    """The two largest columns. Their buffers are reused, because allocating new pages is slow."""

    def __init__(self) -> None:
        self._before, self._after, self._size = bytearray(), bytearray(), 0
        self._offsets = array("i")

    def add(self, boards: bytearray) -> None:
        start, self._size = self._size, self._size + len(boards) - _CELLS
        self._before[start : self._size] = boards[:-_CELLS]
        self._after[start : self._size] = boards[_CELLS:]

    def take(self) -> dict[str, Any]:
        """Return the columns. They share the buffers, so release them before the next `add`."""
        rows, self._size = self._size // _CELLS, 0
        self._offsets.extend(range(len(self._offsets) * _CELLS, rows * _CELLS + 1, _CELLS))
        offsets = pyarrow.py_buffer(self._offsets)
        return {
            name: pyarrow.StringArray.from_buffers(rows, offsets, pyarrow.py_buffer(data))
            for name, data in (("cells", self._after), ("cells_before", self._before))
        }


def _array(name: str, values: Sequence[object]) -> Any:
    return _encoded(name, pyarrow.array(values, _TYPES[name]))


def _encoded(name: str, values: Any) -> Any:
    return values.dictionary_encode() if name in _DICTIONARY_COLUMNS else values


def _int32(numbers: "array[int] | Iterable[array[int]]") -> Any:
    data = numbers.tobytes() if isinstance(numbers, array) else b"".join(numbers)
    return pyarrow.Array.from_buffers(
        pyarrow.int32(), len(data) // 4, [None, pyarrow.py_buffer(data)]
    )
