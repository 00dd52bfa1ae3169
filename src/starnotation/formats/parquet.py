"""The table of moves as Parquet, for data analysis. It needs pyarrow.

It has more columns than CSV, so that each row's position can be rebuilt from that row alone.
"""

import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any, BinaryIO

import pyarrow
import pyarrow.parquet

from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import result_reached
from starnotation.formats.export import ExportOptions, Part, Writer
from starnotation.formats.json.moves import cell_texts
from starnotation.formats.json.writer import tags_text
from starnotation.formats.reading import ReadOptions
from starnotation.formats.registry import is_our_table
from starnotation.formats.tabular import (
    CSV_COLUMNS,
    GAME_COLUMNS,
    LINE,
    NO_COLUMNS,
    Columns,
    GameRows,
    move_columns,
    numbered,
    repeated,
    table_warnings,
)
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import Game, Source
from starnotation.record.move_data import data_comment
from starnotation.rules.ruleset import RULE_TAGS

_ROW_GROUP_SIZE = 20_000
_ROWS_AT_A_TIME = 2_000
_TEXT, _NUMBER = pyarrow.string(), pyarrow.int32()
_RULE_TYPES = {int: _NUMBER, bool: pyarrow.bool_()}
_TYPES = {
    **dict.fromkeys((*CSV_COLUMNS, "cells_before", "result"), _TEXT),
    **dict.fromkeys(("game", "move", "round", "hops", "moves"), _NUMBER),
    **dict.fromkeys(("from_number", "to_number", "played"), _NUMBER),
    **{rule.key: _RULE_TYPES.get(rule.values.type, _TEXT) for rule in RULE_TAGS.values()},
    "numbers": pyarrow.list_(_NUMBER),
    "data": pyarrow.map_(_TEXT, _TEXT),
}
_SCHEMA = pyarrow.schema(_TYPES)
_READ = _TYPES.keys() - {"kind", "hops", "from_number", "to_number", "numbers", "data"}


class Parquet(Writer):
    is_binary = True

    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream)
        self._writer = pyarrow.parquet.ParquetWriter(
            stream,
            _SCHEMA,
            compression="zstd",
            use_dictionary=list(_TYPES.keys() - {"cells", "cells_before"}),  # these seldom repeat
            write_statistics=["game"],
        )
        self._columns: dict[str, list[Any]] = defaultdict(list)

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        line = verdict.line
        start = line.start
        boards = cell_texts(line)
        rows = max(1, len(line.routes))
        by_game = {
            **{rule.key: getattr(start.rules, rule.key) for rule in RULE_TAGS.values()},
            "seats": " ".join(start.rules.seats),
            "pieces": None if start.rules.pieces == "any" else start.rules.pieces,
            "result": result_reached(verdict),
            "tags": tags_text(verdict),
        }
        by_move = {
            "cells_before": boards[:rows],
            "cells": boards[-rows:],
            "played": range(start.played, start.played + rows),
            "data": [move.data if move.is_annotated else () for move in line.written] or [()],
        }
        columns = move_columns(verdict) | by_move | repeated(by_game, verdict)
        return Part(columns, table_warnings(verdict))

    def add(self, content: Any) -> None:
        self.games += 1
        self._columns["game"] += [self.games] * len(content["move"])
        for name, cells in content.items():
            self._columns[name] += cells
        if len(self._columns["game"]) >= _ROW_GROUP_SIZE:
            self._flush()

    def _flush(self) -> None:
        if self._columns:
            self._writer.write_table(pyarrow.table(self._columns, schema=_SCHEMA))
            self._columns.clear()

    def finish(self) -> None:
        self._flush()
        self._writer.close()

    def close(self) -> None:
        """Mark the writer closed, or after a failure pyarrow would retry and print an error."""
        with suppress(OSError):
            self._writer.close()
        self._writer.is_open = False


def read_parquet(stream: BinaryIO, file: str, _: ReadOptions) -> Iterator[GameRows | Game]:
    """Yield each game's rows, whose `line` counts the rows from 1."""
    # The index is at the end of the file, which a pipe reaches only once.
    if not (isinstance(stream, io.BufferedReader) and stream.seekable()):
        stream = io.BytesIO(stream.read())
    try:
        table = pyarrow.parquet.ParquetFile(stream)
        names = sorted(table.schema_arrow.names)  # so that our own `route` outweighs a `Route`
        columns = {name.lower(): name for name in names if name.lower() in _READ}
        if "data" in names:
            columns.setdefault("comments", "data")
        if is_our_table(columns):
            yield from numbered(_games(table, columns), Source(file, format="parquet"))
        else:
            yield Game.absent(file, NO_COLUMNS)
    except (pyarrow.ArrowException, OSError, TypeError, ValueError) as error:
        message = f"this is not a Parquet table of moves, or is damaged: {error}"
        yield Game.unreadable(Source(file, None), Problem("bad-table", message, Span(1, 1)))


def _games(table: Any, stored_as: dict[str, str]) -> Iterator[Columns]:
    """Cut the columns into games. `stored_as` gives each column's name in the file."""
    held: dict[str, list[str]] = defaultdict(list)

    def key_of_each_row() -> Iterator[tuple[str, ...]]:
        names = [*stored_as.values()]
        for batch in table.iter_batches(_ROWS_AT_A_TIME, columns=names, use_threads=False):
            texts = {name: _texts(stored, batch[stored]) for name, stored in stored_as.items()}
            for name, cells in texts.items():
                held[name] += cells
            yield from zip(*[texts[name] for name in GAME_COLUMNS if name in texts], strict=True)

    line = 1
    for _, rows in groupby(key_of_each_row()):
        size = len([*rows])
        game: Columns = {LINE: range(line, line + size)}
        for name, cells in held.items():
            game[name] = cells[:size]
            del cells[:size]
        yield game
        line += size


def _texts(name: str, column: Any) -> Any:
    """Return every cell as text, since other tools change the columns' types."""
    if name == "data":
        return [data_comment(pairs or ()) for pairs in column.to_pylist()]
    if len(column) > 1 and column[1:].equals(column[:-1]):  # as the rules mostly are
        return _texts(name, column[:1]) * len(column)
    texts = column.cast(_TEXT).to_pylist()
    # `fill_null` would import pandas, which takes as long as reading 50,000 rows.
    return [text or "" for text in texts] if column.null_count else texts
