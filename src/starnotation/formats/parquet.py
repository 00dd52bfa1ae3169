"""A table of moves as Parquet, for data work. Needs pyarrow.

A Python object for each cell would cost more than all the rest, so each column is a few values
and an array of indexes into them, which pyarrow spreads out.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate, count
from typing import Any, BinaryIO, NamedTuple

import pyarrow
import pyarrow.parquet

from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import result_reached
from starnotation.formats.export import ExportOptions, Part, Writer
from starnotation.formats.move_table import (
    COLUMNS,
    marks_and_comments,
    route_columns,
    table_warnings,
)
from starnotation.rules import board
from starnotation.rules.move import ROUTES_REMEMBERED
from starnotation.rules.position import CELL_SIGNS

_ROWS_A_GROUP = 50_000
_CELLS = len(board.HOLES)
_NUMBERS = ("game", "move", "round", "hops")
_ALL_DIFFERENT = ("cells", "cells_before", "comments")
_SCHEMA = pyarrow.schema(
    (name, pyarrow.int32() if name in _NUMBERS else pyarrow.string())
    for name in (*COLUMNS, "cells", "cells_before", "result")
)


class _Rows(NamedTuple):
    """One game. `boards` is the cells at the start and after each move, end to end."""

    routes: list[bytes]
    boards: bytes
    played: int
    players: dict[str, str | None]
    marks: dict[int, str]
    comments: dict[int, str]
    of_the_game: dict[str, Any]


class Parquet(Writer):
    is_binary = True

    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream)
        repeating = [name for name in _SCHEMA.names if name not in _ALL_DIFFERENT]
        self._writer = pyarrow.parquet.ParquetWriter(
            stream,
            _SCHEMA,
            compression="zstd",
            use_dictionary=repeating,
            write_statistics=list(_NUMBERS),
        )
        self._held: list[_Rows] = []
        self._held_rows = 0
        self._forget_routes()

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        line, tags = verdict.line, verdict.game.tags
        rows = _Rows(
            line.routes,
            b"".join(line.cells()),
            line.start.played,
            {seat: tags.get(seat) for seat in line.start.rules.seats},
            *marks_and_comments(verdict),
            {"winner": verdict.winner, "ending": verdict.ending, "result": result_reached(verdict)},
        )
        return Part(rows, table_warnings(verdict))

    def add(self, content: Any) -> None:
        self.games += 1
        content.of_the_game["game"] = self.games
        self._held.append(content)
        self._held_rows += len(content.routes) + 1
        if self._held_rows >= _ROWS_A_GROUP:
            self._flush()

    def _flush(self) -> None:
        games, self._held, self._held_rows = [g for g in self._held if g.routes], [], 0
        if games:
            columns = _by_game(games) | _by_turn(games) | self._by_route(games) | _boards(games)
            self._writer.write_table(pyarrow.table(columns, schema=_SCHEMA))

    def _forget_routes(self) -> None:
        self._route_numbers: dict[bytes, int] = defaultdict(count().__next__)
        self._route_values = {
            name: _array(name, []) for name in ("kind", "from", "to", "route", "hops")
        }

    def _by_route(self, games: list[_Rows]) -> dict[str, Any]:
        if len(self._route_numbers) > 8 * ROUTES_REMEMBERED:
            self._forget_routes()
        known, numbers = len(self._route_numbers), array("i")
        for game in games:
            numbers.fromlist([*map(self._route_numbers.__getitem__, game.routes)])
        new = zip(*map(route_columns, [*self._route_numbers][known:]), strict=True)
        for name, values in zip(self._route_values, new, strict=False):
            joined = [self._route_values[name], _array(name, values)]
            self._route_values[name] = pyarrow.concat_arrays(joined)
        return {name: known.take(_int32(numbers)) for name, known in self._route_values.items()}

    def finish(self) -> None:
        self._flush()
        self._writer.close()

    def close(self) -> None:
        """After a failure: else pyarrow would try again, noisily, as it is collected."""
        with suppress(OSError):
            self._writer.close()
        self._writer.is_open = False


def _by_game(games: list[_Rows]) -> dict[str, Any]:
    which = _int32(array("i", [index]) * len(game.routes) for index, game in enumerate(games))
    columns = {
        name: _array(name, [game.of_the_game[name] for game in games]).take(which)
        for name in games[0].of_the_game
    }
    starts = [0, *accumulate(len(game.routes) for game in games)]
    for name, field in (("mark", "marks"), ("comments", "comments")):
        texts: list[str | None] = [None]
        which = array("i", [0]) * starts[-1]
        for start, game in zip(starts, games, strict=False):
            for index, text in getattr(game, field).items():
                which[start + index] = len(texts)
                texts.append(text)
        columns[name] = _array(name, texts).take(_int32(which))
    return columns


def _by_turn(games: list[_Rows]) -> dict[str, Any]:
    longest = max(len(game.routes) for game in games)
    counting = array("i", range(1, longest + 1))
    rounds_from: dict[tuple[int, int], array[int]] = {}
    seats: list[str] = []
    players: list[str | None] = []
    moves, rounds, turns = array("i"), array("i"), array("i")
    for game in games:
        size, table, first = len(game.routes), len(game.players), game.played
        if len(rounds_from.get((first, table), ())) < size:
            rounds_from[first, table] = array(
                "i", [n // table + 1 for n in range(first, first + size)]
            )
        moves += counting[:size]
        rounds += rounds_from[first, table][:size]
        one_round = array("i", [len(seats) + (first + turn) % table for turn in range(table)])
        turns += (one_round * (size // table + 1))[:size]
        seats += game.players
        players += game.players.values()
    return {
        "move": _int32(moves),
        "round": _int32(rounds),
        "seat": _array("seat", seats).take(_int32(turns)),
        "player": _array("player", players).take(_int32(turns)),
    }


def _boards(games: list[_Rows]) -> dict[str, Any]:
    boards = [game.boards.translate(CELL_SIGNS) for game in games]
    after = b"".join([memoryview(cells)[_CELLS:] for cells in boards])
    before = b"".join([memoryview(cells)[:-_CELLS] for cells in boards])
    offsets = pyarrow.py_buffer(array("i", range(0, len(after) + 1, _CELLS)))
    return {
        name: pyarrow.StringArray.from_buffers(
            len(data) // _CELLS, offsets, pyarrow.py_buffer(data)
        )
        for name, data in (("cells", after), ("cells_before", before))
    }


def _array(name: str, values: Sequence[object]) -> Any:
    return pyarrow.array(values, _SCHEMA.field(name).type)


def _int32(numbers: "array[int] | Iterable[array[int]]") -> Any:
    data = numbers.tobytes() if isinstance(numbers, array) else b"".join(numbers)
    return pyarrow.Array.from_buffers(
        pyarrow.int32(), len(data) // 4, [None, pyarrow.py_buffer(data)]
    )
