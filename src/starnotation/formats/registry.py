"""The registry of formats. A format's module is imported only when the format is used."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from starnotation.files.paths import StrPath, extension_of
from starnotation.problems.problem import UsageError


class Format(NamedTuple):
    """One format. `reader` names a function of `module`, and `writer` a subclass of `Writer`.

    `extensions` are the file extensions that select the writer, besides the format's name.
    `signature` holds regular expressions that the first part of a file must all match.
    `options` names the fields of `ExportOptions` that the writer uses.
    `needs` is the name of an optional extra, followed by the modules that it installs.
    With `has_runs`, the reader takes a fourth argument that says when it may yield a `Run`.
    """

    name: str
    module: str
    reader: str | None = None
    writer: str | None = None
    extensions: tuple[str, ...] = ()
    signature: tuple[str, ...] = ()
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
    """Return the writable format that the file's extension selects, if there is one."""
    extension = extension_of(path)[1:]
    rows = (row for row in FORMATS.values() if row.writer)
    return next((row.name for row in rows if extension in (row.name, *row.extensions)), None)


_PACKAGE = "starnotation.formats"
_POSITIONS = ("positions",)
_CCZERO = (
    r'"type"\s*:\s*"(?:(?:ccp_)?game_start|(?:selfplay|training)_position)"',
    r'"(?:p0|initial_cells|max_plies|rule_profile|ply)"',
)
_OPENSPIEL = (r"(?m)^\[Game\]\s*\n\s*\w+\(",)

_VIEWER = "starnotation_viewer.writers"
_IMAGES = ("images", "PIL", "font_source_sans_pro")

_ROWS = (
    Format("text", f"{_PACKAGE}.text", "read_text", "Text", ("txt", "star")),
    Format(
        "json",
        f"{_PACKAGE}.json.format",
        "read_json",
        "JsonArray",
        options=_POSITIONS,
        has_runs=True,
    ),
    Format(
        "jsonl",
        f"{_PACKAGE}.json.format",
        "read_json",
        "JsonLines",
        ("ndjson",),
        options=_POSITIONS,
        has_runs=True,
    ),
    Format("csv", f"{_PACKAGE}.csv_writer", None, "Csv", options=_POSITIONS),
    Format(
        "parquet",
        f"{_PACKAGE}.parquet",
        None,
        "Parquet",
        options=_POSITIONS,
        needs=("parquet", "pyarrow"),
    ),
    Format("cczero", f"{_PACKAGE}.cczero", "read_cczero", "Cczero", signature=_CCZERO),
    Format(
        "openspiel", f"{_PACKAGE}.openspiel", "read_openspiel", "OpenSpiel", signature=_OPENSPIEL
    ),
    Format("openspiel-histories", f"{_PACKAGE}.openspiel", None, "Histories"),
    Format("moves", f"{_PACKAGE}.logs.importer", "read_move_lists"),
    Format("html", _VIEWER, writer="Page", extensions=("htm",)),
    Format("svg", _VIEWER, writer="Svg", options=("move", "seat")),
    Format("png", _VIEWER, writer="Png", options=("move", "seat"), needs=_IMAGES),
    Format("gif", _VIEWER, writer="Gif", options=("move", "seat"), needs=_IMAGES),
)
FORMATS = {row.name: row for row in _ROWS}
