"""Games as rows, one a move: CSV for spreadsheets, Parquet for data work."""

import csv
import io
import re
from contextlib import suppress
from typing import Any, BinaryIO

from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import start_tags
from starnotation.editing.tidy import result_reached
from starnotation.formats.export import annotations, left_out
from starnotation.problems.printable import printable
from starnotation.rules.board import COLOURS

# Besides `game`, which comes first and counts the games written.
_COLUMNS = {
    "move": int,
    "round": int,
    "seat": str,
    "player": str,
    "kind": str,
    "from": str,
    "to": str,
    "route": str,
    "hops": int,
    "mark": str,
    "comments": str,
    "winner": str,
    "ending": str,
}
CSV_HEADER = ",".join(["game", *_COLUMNS]) + "\r\n"
_ROWS_A_GROUP = 50_000
Columns = dict[str, list[Any]]
# A reader that splits at semicolons or tabs starts a cell after those too, whatever the quoting.
_FORMULA_START = re.compile(
    r'(?<![^;\t\n])(?=[\s"]{0,999}[-=+@＝＋－＠])|\A(?=\t|\s*[-=+@＝＋－＠])'
)


def columns_of(verdict: Verdict, *, positions: bool) -> Columns:
    tags, rows = verdict.game.tags, []
    for number, played in enumerate(verdict.moves, 1):
        move, route = played.move, played.move.route
        rows.append(
            (
                *(number, played.before.round, move.seat, tags.get(move.seat), move.kind),
                *(move.ends or (None, None)),
                "-".join(route) or "pass",
                len(route) - 1 if move.kind == "hop" else 0,
                *(played.mark, "\n".join(played.comments) or None, verdict.winner, verdict.ending),
            )
        )
    columns = {name: [row[index] for row in rows] for index, name in enumerate(_COLUMNS)}
    if positions:
        columns["cells"] = [played.after.cell_text for played in verdict.moves]
    return columns


def parquet_columns(verdict: Verdict) -> Columns:
    moves = verdict.moves
    return columns_of(verdict, positions=True) | {
        "cells_before": [played.before.cell_text for played in moves],
        "result": [result_reached(verdict)] * len(moves),
    }


def table_warnings(verdict: Verdict) -> list[str]:
    game = verdict.game
    kinds = [kind for kind in annotations(verdict, COLOURS) if kind in ("tags", "variations")]
    kinds += ["comments on the whole game"] * bool(game.comments or game.closing_comments)
    kinds += ["rule tags and setups"] * bool(verdict.start and start_tags(verdict.start))
    kinds += ["games with no moves"] * (not verdict.moves)
    return left_out("a table of moves", kinds)


def csv_rows(columns: Columns) -> list[str]:
    """Each row's text, from its second column on."""
    rows = []
    for row in zip(*columns.values(), strict=True):
        csv.writer(text := io.StringIO()).writerow(map(_inert, row))
        rows.append(text.getvalue())
    return rows


def _inert(value: object) -> object:
    """A quote in front keeps a spreadsheet from running text as a formula."""
    return _FORMULA_START.sub("'", printable(value)) if isinstance(value, str) else value


class ParquetTable:
    """Writes a row group whenever enough rows have gathered. Needs pyarrow."""

    def __init__(self, stream: BinaryIO) -> None:
        import pyarrow
        import pyarrow.parquet

        kinds = {"game": int, **_COLUMNS, "cells": str, "cells_before": str, "result": str}
        types = {int: pyarrow.int32(), str: pyarrow.string()}
        self._schema = pyarrow.schema({name: types[kind] for name, kind in kinds.items()})
        self._writer = pyarrow.parquet.ParquetWriter(stream, self._schema, compression="zstd")
        self._held: Columns = {name: [] for name in kinds}

    def add(self, game: int, columns: Columns) -> None:
        self._held["game"] += [game] * len(columns["move"])
        for name, values in columns.items():
            self._held[name] += values
        if len(self._held["game"]) >= _ROWS_A_GROUP:
            self._flush()

    def _flush(self) -> None:
        import pyarrow

        if self._held["game"]:
            self._writer.write_table(pyarrow.table(self._held, schema=self._schema))
            self._held = {name: [] for name in self._held}

    def finish(self) -> None:
        self._flush()
        self._writer.close()

    def close(self) -> None:
        """After a failure: else pyarrow would try again, noisily, as it is collected."""
        with suppress(OSError):
            self._writer.close()
        self._writer.is_open = False
