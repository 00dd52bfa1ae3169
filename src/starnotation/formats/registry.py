"""The formats, one row each. A format's own module is loaded when it is first used."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from starnotation.files.paths import StrPath, extension_of
from starnotation.problems.problem import UsageError


class Format(NamedTuple):
    """`reader` names a function of the module, and `writer` a subclass of `Writer`.

    A file is told to be in this format if its start has all the patterns in `signs`. `options`
    are those of `ExportOptions` that the writer heeds. `needs` is an extra, then its modules.
    With `has_runs`, the reader takes a fourth argument that tells it when it may yield a `Run`.
    """

    name: str
    module: str
    reader: str | None = None
    writer: str | None = None
    endings: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    has_runs: bool = False

    def load(self, member: str | None) -> Callable[..., Any]:
        require_extra(self.name, self.needs)
        loaded: Callable[..., Any] = getattr(import_module(self.module), str(member))
        return loaded


def require_extra(what: str, needs: tuple[str, ...]) -> None:
    if not all(map(find_spec, needs[1:])):
        raise UsageError(
            f"{what} needs the {needs[0]} extra; "
            f'in a checkout of starnotation, run: pip install ".[{needs[0]}]"'
        )


def readable() -> list[str]:
    return [name for name, row in FORMATS.items() if row.reader]


def writable() -> list[str]:
    return [name for name, row in FORMATS.items() if row.writer]


def format_of_extension(path: StrPath) -> str | None:
    """The format that a file's ending names."""
    ending = extension_of(path)[1:]
    rows = (row for row in FORMATS.values() if row.writer)
    return next((row.name for row in rows if ending in (row.name, *row.endings)), None)


_HERE = "starnotation.formats"
_BOARDS = ("positions",)
_CCZERO = (
    r'"type"\s*:\s*"(?:(?:ccp_)?game_start|(?:selfplay|training)_position)"',
    r'"(?:p0|initial_cells|max_plies|rule_profile|ply)"',
)
_OPENSPIEL = (r"(?m)^\[Game\]\s*\n\s*\w+\(",)

_VIEWER = "starnotation_viewer.writers"
_IMAGES = ("images", "PIL", "font_source_sans_pro")

_ROWS = (
    Format("text", f"{_HERE}.text", "read_text", "Text", ("txt", "star")),
    Format("json", f"{_HERE}.json.format", "read_json", "Json", options=_BOARDS, has_runs=True),
    Format(
        "jsonl",
        f"{_HERE}.json.format",
        "read_json",
        "Lines",
        ("ndjson",),
        options=_BOARDS,
        has_runs=True,
    ),
    Format("csv", f"{_HERE}.csv_writer", None, "Csv", options=_BOARDS),
    Format(
        "parquet",
        f"{_HERE}.parquet",
        None,
        "Parquet",
        options=_BOARDS,
        needs=("parquet", "pyarrow"),
    ),
    Format("cczero", f"{_HERE}.cczero", "read_cczero", "Cczero", signs=_CCZERO),
    Format("openspiel", f"{_HERE}.openspiel", "read_openspiel", "OpenSpiel", signs=_OPENSPIEL),
    Format("openspiel-histories", f"{_HERE}.openspiel", None, "Histories"),
    Format("moves", f"{_HERE}.logs.importer", "read_move_lists"),
    Format("html", _VIEWER, writer="Page", endings=("htm",)),
    Format("svg", _VIEWER, writer="Svg", options=("move", "seat")),
    Format("png", _VIEWER, writer="Png", options=("move", "seat"), needs=_IMAGES),
    Format("gif", _VIEWER, writer="Gif", options=("move", "seat"), needs=_IMAGES),
)
FORMATS = {row.name: row for row in _ROWS}
