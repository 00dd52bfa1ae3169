"""Read, check and write star-halma (Chinese checkers) records in Star Notation.

The names in `__all__`, with the members that docs/api.md lists, are the public API.
"""

import io
from collections.abc import Iterator, Mapping
from os import PathLike

from starnotation.archive.batch import check_files
from starnotation.checking.check import check
from starnotation.checking.findings import Findings
from starnotation.checking.illegal_moves import IllegalMoveError, play
from starnotation.checking.played import PlayedLine, PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import new_game
from starnotation.editing.tidy import tidy as _tidy
from starnotation.formats import reading as _reading
from starnotation.formats.json.json_out import to_json
from starnotation.formats.read_options import ReadOptions as _ReadOptions
from starnotation.notation.write import write as _write
from starnotation.problems.problem import Problem
from starnotation.record.game import Game
from starnotation.rules.move import Move
from starnotation.rules.outcome import Outcome
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules
from starnotation.version import __version__ as __version__
from starnotation_viewer.plug_in import plug_in as _plug_in

_plug_in()

__all__ = [
    "Findings",
    "Game",
    "IllegalMoveError",
    "Move",
    "Outcome",
    "PlayedLine",
    "PlayedMove",
    "Position",
    "Problem",
    "Rules",
    "Verdict",
    "check",
    "check_files",
    "new_game",
    "parse_games",
    "play",
    "read_games",
    "to_json",
    "to_text",
]


def read_games(
    path: str | PathLike[str],
    *,
    encoding: str | None = None,
    tags: Mapping[str, str] | None = None,
    format: str | None = None,
    coordinates: str | None = None,
) -> Iterator[Game]:
    """The games of a file, one at a time. `tags` are supplied to games that lack them.

    Raises `OSError` if the file cannot be read. A fault in a record is found by `check`.
    """
    return _reading.read_file(path, _ReadOptions(encoding, tags or {}, format, coordinates))


def parse_games(data: str | bytes, *, tags: Mapping[str, str] | None = None) -> Iterator[Game]:
    """The games in a string, or in the bytes of a file."""
    options = _ReadOptions(tags=tags or {})
    stream = io.BytesIO(data.encode(errors="surrogatepass") if isinstance(data, str) else data)
    return _reading.to_games(_reading.cut_stream(stream, "", options), options)


def to_text(verdict: Verdict) -> str:
    """The game in the written form. Raises `ValueError` if it is invalid."""
    return _write(_tidy(verdict))
