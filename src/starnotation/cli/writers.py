"""The formats that `convert` writes: a part for each game, and how the parts are joined."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, BinaryIO, NamedTuple

from starnotation import to_text
from starnotation.archive.checked import Checked
from starnotation.checking.verdict import Verdict
from starnotation.cli.output import Failure
from starnotation.cli.picking import move_number
from starnotation.formats.cczero import write_cczero
from starnotation.formats.export import CannotHold
from starnotation.formats.json.json_out import json_line, laid_out, to_json
from starnotation.formats.openspiel import write_openspiel
from starnotation.formats.tables import (
    CSV_HEADER,
    ParquetTable,
    columns_of,
    csv_rows,
    parquet_columns,
    table_warnings,
)


class Part(NamedTuple):
    """One game as a worker hands it over. Without content, the one remark says why."""

    content: Any
    remarks: tuple[str, ...] | list[str] = ()


class Writer:
    """Joins texts, one for each game."""

    opening = between = closing = empty = ""
    holds_one_game = is_binary = False
    extra: tuple[str, ...] | None = None  # the extra that it needs, and the modules of that

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.games = 0

    @staticmethod
    def part(verdict: Verdict, export: "ExportOptions") -> Part:
        return Part(to_text(verdict))

    def add(self, content: Any) -> None:
        self.games += 1
        self._write(self.between if self.games > 1 else self.opening)
        self._write(content)

    def finish(self) -> None:
        self._write(self.closing if self.games else self.empty)

    def close(self) -> None:
        """Called however the run ends."""

    def _write(self, content: str | bytes) -> None:
        if content:
            self._stream.write(content.encode() if isinstance(content, str) else content)


class Text(Writer):
    between = "\n"


class Json(Writer):
    opening, between, closing, empty = "[\n", ",\n", "\n]\n", "[]\n"

    @staticmethod
    def part(verdict: Verdict, export: "ExportOptions") -> Part:
        return Part(laid_out(to_json(verdict, positions=export.positions)))


class JsonLines(Writer):
    @staticmethod
    def part(verdict: Verdict, export: "ExportOptions") -> Part:
        return Part(json_line(to_json(verdict, positions=export.positions)) + "\n")


class Cczero(Writer):
    @staticmethod
    def part(verdict: Verdict, export: "ExportOptions") -> Part:
        return Part(*write_cczero(verdict))


class OpenSpiel(Writer):
    holds_one_game = True

    @staticmethod
    def part(verdict: Verdict, export: "ExportOptions") -> Part:
        return Part(*write_openspiel(verdict))


class Csv(Writer):
    empty = CSV_HEADER

    @staticmethod
    def part(verdict: Verdict, export: "ExportOptions") -> Part:
        rows = csv_rows(columns_of(verdict, positions=export.positions))
        header = CSV_HEADER.replace("\r", ",cells\r") if export.positions else CSV_HEADER
        return Part((header, rows), table_warnings(verdict))

    def add(self, content: Any) -> None:
        self.opening, rows = content
        super().add("".join(f"{self.games + 1},{row}" for row in rows))


class Parquet(Writer):
    is_binary, extra = True, ("parquet", "pyarrow")

    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream)
        self._table = ParquetTable(stream)

    @staticmethod
    def part(verdict: Verdict, export: "ExportOptions") -> Part:
        return Part(parquet_columns(verdict), table_warnings(verdict))

    def add(self, content: Any) -> None:
        self.games += 1
        self._table.add(self.games, content)

    def finish(self) -> None:
        self._table.finish()

    def close(self) -> None:
        self._table.close()


class Page(Writer):
    between = ","

    def __init__(self, stream: BinaryIO) -> None:
        from starnotation_viewer.page.web_page import page_around_games

        super().__init__(stream)
        self.opening, self.closing = page_around_games()

    @staticmethod
    def part(verdict: Verdict, export: "ExportOptions") -> Part:
        from starnotation_viewer.page.web_page import game_for_page

        return Part(game_for_page(verdict))


class Svg(Writer):
    holds_one_game = True

    @staticmethod
    def part(verdict: Verdict, export: "ExportOptions") -> Part:
        from starnotation_viewer.pictures.svg import svg_of_move

        return Part(svg_of_move(verdict, export.move_in(verdict)))


class Png(Writer):
    holds_one_game = is_binary = True
    extra = ("images", "PIL", "font_source_sans_pro")

    @staticmethod
    def part(verdict: Verdict, export: "ExportOptions") -> Part:
        from starnotation_viewer.pictures.raster import png_of_move

        return Part(png_of_move(verdict, export.move_in(verdict)))


class Gif(Png):
    @staticmethod
    def part(verdict: Verdict, export: "ExportOptions") -> Part:
        from starnotation_viewer.pictures.raster import gif_of_game

        return Part(gif_of_game(verdict, export.move_in(verdict)))


WRITERS: dict[str, type[Writer]] = {
    "json": Json,
    "jsonl": JsonLines,
    "text": Text,
    "html": Page,
    "svg": Svg,
    "png": Png,
    "gif": Gif,
    "csv": Csv,
    "parquet": Parquet,
    "cczero": Cczero,
    "openspiel": OpenSpiel,
}


@dataclass(frozen=True)
class ExportOptions:
    """What the user asked for. Called on a checked game, it gives that game's part."""

    target: str
    positions: bool = False
    move: int | None = None

    def __call__(self, checked: Checked) -> Part | None:
        part: Callable[[Verdict, ExportOptions], Part] = WRITERS[self.target].part
        try:
            return part(checked.verdict, self) if checked.findings.valid else None
        except CannotHold as refusal:
            return Part(None, [str(refusal)])

    def move_in(self, verdict: Verdict) -> int:
        return move_number(verdict, self.move)

    def check_installed(self) -> None:
        extra = WRITERS[self.target].extra
        if extra and not all(map(find_spec, extra[1:])):
            raise Failure(
                f"--to {self.target} needs the {extra[0]} extra; "
                f'in a checkout of starnotation, run: pip install ".[{extra[0]}]"'
            )
