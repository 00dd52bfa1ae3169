"""The registry of formats. A format's module is imported only when the format is used.

Detect a file's format from its first characters.
"""

import re
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from starnotation.notation.source import Window
from starnotation.notation.split import why_not_text
from starnotation.paths import StrPath, extension_of
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import shortened
from starnotation.rules import board
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position


class Format(NamedTuple):
    """One format. `reader` names a function of `module`, and `writer` a subclass of `Writer`.

    `extensions` are the file extensions that select the writer, besides the format's name.
    `signature` holds regular expressions that the first part of a file must all match.
    `options` names the fields of `ExportOptions` that the writer uses.
    `needs` is the name of an optional extra, followed by the modules that it installs.
    `magic` is how a binary file starts. Its reader is given the stream in place of a window.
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
    magic: bytes = b""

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


def binary_format(head: bytes, named: str | None) -> Format | None:
    """Return the binary format that is named, or else that a file with these first bytes has."""
    for row in FORMATS.values():
        if row.magic and (row.name == named if named else head.startswith(row.magic)):
            return row
    return None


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
    Format("csv", f"{_PACKAGE}.tabular", None, "Csv", options=_POSITIONS),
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


_HEAD_SIZE = 1 << 16
_TAG = r'(?m)^[ \t,;"]*\[ *[^\W\d][\w.-]* *["“](?:[^"\\\n]|\\.){0,9999}["”] *\][ \t,;"]*(?:$|\[)'
_NAME_OR_ROUTE = r"(?<![a-z0-9])([a-y][0-9]+)(?: {0,3}[-=>→x]{0,3} {0,3}([a-y][0-9]+))?"
_MIN_HOLE_NAMES = 6
# Parts of a hash or a UUID can look like hole names.
_HEX = "[0-9a-fA-F]"
_NO_ROUTE = rf"(?!(?:[a-fA-F][0-9][0-9]?)+\b(?!-{_HEX}{{4}}-))"
ID = rf"(?<![\w.])(?={_HEX}{{8}}){_NO_ROUTE}{_HEX}+(?:-{_HEX}{{4,}})*\b"
# A line that starts with a date or a time in brackets, which no tag does.
_TIMESTAMPED_LINE = r"(?m)^[ \t]*\[[ \t]*[0-9]{1,4}(?:[-/.][0-9]{1,2}[-/.]|:[0-9])[0-9].*"
_JSON = r'\s*(?:\[\s*(?:[\[{\]"]|-?[0-9.]+\s*[,\]]|null|true|false|\Z)|\{\s*(?:"[^"\n]*"\s*:|\}))'
_COMMENTS_THEN_TEXT = (
    r"(?s)(?:\s*\{[^{}\\]*(?:\\.[^{}\\]*)*\}){1,1000}\s*(?:[a-zA-Z][0-9]|[0-9*#]|pass|\[\w)"
)
# No line of JSON starts like these.
_LINE_OF_TEXT = r'(?m)^[ \t]*(?:\[ *[^\W\d][\w.-]* *["“]|1[.)] *[a-yA-Y][0-9])'
_NO_MOVES = r"(?s)\{.*\}\n\*|\* \{"  # how a game with comments and no moves is written
_OUR_JSON = r'"starnotation/|"route"\s*:\s*\[\s*"[a-zA-Z]'
_OURS_BY_NUMBER = (
    r'"moves"\s*:\s*\[\s*\{[^{}]{0,400}"route"\s*:\s*\[\s*[0-9]',
    r'"(?:tags|rules|start|final)"\s*:\s*\{|"result"\s*:\s*"[01*][^"]*"|"ending"\s*:\s*"'
    rf'|"winner"\s*:\s*"(?:{"|".join(board.COLOURS)})"',
)
_NAMES_JOINED = r"(?<![\w.])[a-z][0-9]{1,2}(?: {0,3}[-=>→x:/ ]{0,3} {0,3}[a-z][0-9]{1,2})+(?!\w)"
_FIRST_MOVE = r"(?m)^1\. ([a-y][0-9]+)-([a-y][0-9]+)"
_OUR_FORMAT_KEY = r'\{\s*"format": "starnotation/[0-9]+",\s*"tags": \{'
_OUR_COLUMNS = {"game", "move", "round", "seat", "player", "kind", "from", "to"}
_LINES_ABOVE_A_HEADER = 5


def detect_format(window: Window) -> list[str]:
    """Return the formats to try in order: one, or `moves` and then a fallback."""
    window.reaches(_HEAD_SIZE)
    head = window.text[:_HEAD_SIZE]
    for row in FORMATS.values():
        # A format's own header takes precedence over any hole names or tags after it.
        if row.signature and re.match(row.signature[0], head) and _has_signature(head, row):
            return [row.name]
    if re.match(_JSON, head) and not _is_text_after_a_comment(head):
        if re.search(_OUR_JSON, head) or all(
            re.search(pattern, head) for pattern in _OURS_BY_NUMBER
        ):
            return ["json"]
        return _by_signature(head) or ["moves", "json"]
    if re.match(_NO_MOVES, head):
        return ["text"]
    if _is_our_csv(head):
        return ["moves"]
    if re.search(_OUR_FORMAT_KEY, head) and not re.search(_TAG, head):
        return ["json"]  # the JSON reader will report the text in front of it
    if (
        re.search(_TAG, folded := window.folded[:_HEAD_SIZE])
        or _has_hole_names(folded)
        or why_not_text(head[:4096])
    ):
        return ["text"]
    return _by_signature(head) or ["moves", "text"]


def without_log_noise(text: str) -> str:
    """Remove ids and time-stamped lines, parts of which can look like moves or tags."""
    return re.sub(ID, " ", re.sub(_TIMESTAMPED_LINE, "", text))


def _is_our_csv(head: str) -> bool:
    """Detect the header of our CSV, with any separator or quoting, even below a title."""
    lines = head[:4096].lower().split("\n")[: _LINES_ABOVE_A_HEADER + 1]
    has_header = any({*re.split(r'[\s,;"]+', line)} >= _OUR_COLUMNS for line in lines)
    return has_header and not re.search(_TAG, head[:_HEAD_SIZE])


def _is_text_after_a_comment(head: str) -> bool:
    is_brace = head.lstrip().startswith("{")
    return is_brace and bool(re.match(_COMMENTS_THEN_TEXT, head) or re.search(_LINE_OF_TEXT, head))


def move_in_another_notation(window: Window) -> str | None:
    """Return the first move if the text has no tag and too many of its names are not holes."""
    head = window.folded[:4096]
    if "[" in head and re.search(_TAG, head):
        return None
    moves = re.findall(_NAMES_JOINED, re.sub(r"\{[^}]*\}|#.*", "", head.lower()))
    routes = [re.findall("[a-z][0-9]+", move) for move in moves]
    names = {name for route in routes for name in route}
    if len(names) <= _MIN_HOLE_NAMES or len(names & {*board.NAMES}) > 0.7 * len(names):
        return None
    has_legal_first_move = isinstance(judge(Position.start(), routes[0]), Move) or any(
        isinstance(judge(Position.start(), route), Move) for route in re.findall(_FIRST_MOVE, head)
    )
    return None if has_legal_first_move else shortened(moves[0])


def _by_signature(head: str) -> list[str]:
    rows = (row for row in FORMATS.values() if row.signature and _has_signature(head, row))
    return [row.name for row in rows][:1]


def _has_signature(head: str, row: Format) -> bool:
    return all(re.search(pattern, head) for pattern in row.signature)


def _has_hole_names(head: str) -> bool:
    """Whether the text has a move in the notation, or more hole names than chance would give."""
    seen = set()
    for found in re.finditer(_NAME_OR_ROUTE, without_log_noise(head.lower())):
        holes = [name for name in found.groups() if name in board.NUMBERS]
        seen.update(holes)
        if len(holes) == 2 or len(seen) >= _MIN_HOLE_NAMES:
            return True
    return False
