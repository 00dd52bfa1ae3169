"""The table of moves as Parquet, for data analysis. It needs pyarrow.

It has more columns than CSV, so that each row's position can be rebuilt from that row alone.
"""

import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from typing import Any, BinaryIO

import pyarrow
import pyarrow.parquet

from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import result_reached
from starnotation.formats.export import ExportOptions, Part, Writer
from starnotation.formats.json.moves import cell_texts
from starnotation.formats.json.writer import tags_text
from starnotation.formats.reading import ReadOptions
from starnotation.formats.tabular import (
    CSV_COLUMNS,
    GameRows,
    Row,
    move_columns,
    repeated,
    split_rows,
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
        columns = {name.lower(): name for name in table.schema_arrow.names if name.lower() in _READ}
        if "data" in table.schema_arrow.names:
            columns.setdefault("comments", "data")
        rows = _rows(table, list(columns.values()))
        yield from split_rows(rows, list(columns), Source(file, format="parquet"))
    except (pyarrow.ArrowException, OSError, TypeError, ValueError) as error:
        message = f"this is not a Parquet table of moves, or is damaged: {error}"
        yield Game.unreadable(Source(file, None), Problem("bad-table", message, Span(1, 1)))


def _rows(table: Any, names: list[str]) -> Iterator[Row]:
    lines = count(1)
    for batch in table.iter_batches(_ROWS_AT_A_TIME, columns=names, use_threads=False):
        columns = [_texts(name, batch[name]) for name in names]
        yield from zip(islice(lines, len(batch)), *columns, strict=True)


def _texts(name: str, column: Any) -> Any:
    """Return every cell as text, since other tools change the columns' types."""
    if name == "data":
        return [data_comment(pairs or ()) for pairs in column.to_pylist()]
    if len(column) > 1 and column[1:].equals(column[:-1]):  # as the rules mostly are
        return _texts(name, column[:1]) * len(column)
    texts = column.cast(_TEXT).to_pylist()
    # `fill_null` would import pandas, which takes as long as reading 50,000 rows.
    return [text or "" for text in texts] if column.null_count else texts
