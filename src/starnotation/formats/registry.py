"""The formats that can be read and written, and which of them a file is in.

Each format is a row of `FORMATS`, and its module is imported only when it is used. Detection looks
at the *head* of a file, its first 64 KiB. It only chooses a reader, which then reports any errors.
"""

import csv
import re
from collections.abc import Callable, Collection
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
from starnotation.terminals import LINK


class Format(NamedTuple):
    """One format. `reader` names a function of `module`, and `writer` a subclass of `Writer`.

    `extensions` are the file extensions that select the writer, besides the format's name.
    `signature` holds regular expressions that the first part of a file must all match.
    `options` names the fields of `ExportOptions` that the writer uses.
    `needs` is the name of an optional extra, followed by the modules that it installs.
    `magic` is how a binary file starts. Its reader is given the stream in place of a window.
    """

    name: str
    module: str
    reader: str | None = None
    writer: str | None = None
    extensions: tuple[str, ...] = ()
    signature: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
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
    """The formats that can be read. `text` has no `reader`, since it alone is split into runs."""
    return ["text", *(name for name, row in FORMATS.items() if row.reader)]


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
_JSON_MODULE = f"{_PACKAGE}.json.stream"
_POSITIONS = ("positions",)
_CCZERO = (
    r'"type"\s*:\s*"(?:(?:ccp_)?game_start|(?:selfplay|training)_position)"',
    r'"(?:p0|initial_cells|max_plies|rule_profile|ply)"',
)
_OPENSPIEL = (r"(?m)^\[Game\]\s*\n\s*\w+\(",)

_VIEWER = "starnotation_viewer.writers"
_IMAGES = ("images", "PIL", "font_source_sans_pro")

_ROWS = (
    Format("text", f"{_PACKAGE}.text", None, "Text", ("txt", "star")),
    Format("json", _JSON_MODULE, "read_json", "JsonArray", options=_POSITIONS),
    Format("jsonl", _JSON_MODULE, "read_json", "JsonLines", ("ndjson",), options=_POSITIONS),
    Format("csv", f"{_PACKAGE}.tabular", "read_csv", "Csv", options=_POSITIONS),
    Format(
        "parquet",
        f"{_PACKAGE}.parquet",
        "read_parquet",
        "Parquet",
        options=_POSITIONS,
        needs=("parquet", "pyarrow"),
        magic=b"PAR1\x15",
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
_MIN_HOLE_NAMES = 6
LINES_ABOVE_A_HEADER = 8

_TAG = r"""(?mx)
    ^ [ \t,;"]*                                  # a spreadsheet may have put it in a cell
    \[ \ * [^\W\d][\w.-]* \ *                    # the name
    ["“] (?: [^"\\\n] | \\. ){0,9999} ["”] \ * \]
    [ \t,;"]* (?: $ | \[ )
"""
STARTS_LIKE_JSON = r"""(?x) \s* (?:
      \[ \s* (?: [\[{\]"] | -?[0-9.]+ \s* [,\]] | null | true | false | \Z )
    | \{ \s* (?: "[^"\n]*" \s* : | \} )
)"""
# The space before a text's first value, and before each JSON value that opens a later line.
INDENT_OF_JSON = r"""(?mx)
      \A \s*
    | ^ [ \t]* (?= [\[{] [\[{\s]* (?: " | -?[0-9]+, ) )   # brackets, then a string or a number
"""
_TEXT_AFTER_A_COMMENT = r"""(?msx) (?= \s* \{ ) (?:
      (?: \s* \{ [^{}\\]* (?: \\. [^{}\\]* )* \} ){1,1000}   # comments,
      \s* (?: [a-zA-Z][0-9] | [0-9*\#] | pass | \[\w )       # then a token of the notation
    | .*? ^ [ \t]* (?: \[ \ * [^\W\d][\w.-]* \ * ["“]        # or a line that opens with a tag
                     | 1[.)] \ * [a-yA-Y][0-9] )             # or with the first round
)"""
_ONLY_COMMENTS = r"(?s)\{.*\}\n\*|\* \{"  # how a game with no tags and no moves is written
_OUR_JSON = rf"""(?sx)
      (?= .* (?: "starnotation/ | "route" \s*:\s* \[ \s* "[a-zA-Z] ) )
    | # Other programs have routes of numbers too, so it takes another key of ours.
      (?= .* "moves" \s*:\s* \[ \s* (?: \] | \{{ [^{{}}]{{0,400}} "route" \s*:\s* \[ \s* [0-9\]] ) )
      (?= .* (?: "(?:tags|rules|start|final|data)" \s*:\s* \{{
               | "(?:comments|variations)" \s*:\s* \[
               | "(?:ending|mark)" \s*:\s* "
               | "result" \s*:\s* "[01*]
               | "winner" \s*:\s* "(?:{"|".join(board.COLOURS)})" ) )
"""
_OUR_FORMAT_KEY = r'\{\s*"format": "starnotation/[0-9]+",\s*"tags": \{'
_NAME_OR_ROUTE = rf"(?<![a-z0-9])([a-y][0-9]+)(?:(?:{LINK}|[-=>→x ]{{0,9}})([a-y][0-9]+))?"
_NAMES_JOINED = r"(?<![\w.])[a-z][0-9]{1,2}(?: {0,3}[-=>→x:/ ]{0,3} {0,3}[a-z][0-9]{1,2})+(?!\w)"
_FIRST_MOVE = r"(?m)^1\. ([a-y][0-9]+)-([a-y][0-9]+)"
# A hash or a UUID, parts of which can look like hole names.
HEX_ID = r"""(?x:
    (?<![\w.]) (?= [0-9a-fA-F]{8} )
    (?! (?: [a-fA-F][0-9][0-9]? )+ \b (?! -[0-9a-fA-F]{4}- ) )   # but not a route, as c5e7c9e11
    [0-9a-fA-F]+ (?: -[0-9a-fA-F]{4,} )* \b
)"""
# A line that starts with a date or a time in brackets, which no tag does.
_TIMESTAMPED_LINE = r"(?m)^[ \t]*\[[ \t]*[0-9]{1,4}(?:[-/.][0-9]{1,2}[-/.]|:[0-9])[0-9].*"
# In a header, whichever of these two columns comes first is followed by the separator.
_AFTER_A_COLUMN = r"""(?ix)
    \b (?: game | move ) (?P<quote> ["']? ) \ * (?P<separator> [^\w"'.] ) (?P<space> \ ? )
"""


class CsvHeader(NamedTuple):
    """The header line of our CSV. `dialect` has the options of `csv.reader`."""

    names: list[str]
    lines_above: int
    dialect: dict[str, Any]


def detect_format(window: Window) -> list[str]:
    """Return the formats to try in order: one, or `moves` and then a fallback."""
    window.reaches(_HEAD_SIZE)
    head = window.text[:_HEAD_SIZE]
    signed = next((row for row in FORMATS.values() if _has_signature(head, row)), None)
    # A format's own header takes precedence over any hole names or tags after it.
    if signed and re.match(signed.signature[0], head):
        return [signed.name]
    if re.match(STARTS_LIKE_JSON, head) and not re.match(_TEXT_AFTER_A_COMMENT, head):
        if re.match(_OUR_JSON, head):
            return ["json"]
        return [signed.name] if signed else ["moves", "json"]
    if _is_our_csv(window):
        return ["csv"]
    folded = window.folded[:_HEAD_SIZE]
    if re.match(_ONLY_COMMENTS, head) or re.search(_TAG, folded):
        return ["text"]
    if re.search(_OUR_FORMAT_KEY, head):
        return ["json"]  # the JSON reader will report the text in front of it
    if _has_hole_names(folded) or why_not_text(head[:4096]):
        return ["text"]
    return [signed.name] if signed else ["moves", "text"]


def _has_signature(head: str, row: Format) -> bool:
    return bool(row.signature) and all(re.search(pattern, head) for pattern in row.signature)


def _is_our_csv(window: Window) -> bool:
    header = csv_header(window)
    if not header:
        return False
    if {"seat", "kind", "hops", "ending"}.issubset(header.names):
        return True
    # A few columns with such names may be a sentence, or another program's log.
    return header.dialect["delimiter"] != " " and _has_hole_names(window.text[:_HEAD_SIZE])


def csv_header(window: Window) -> CsvHeader | None:
    """Find the header of our CSV, with any separator and quoting, even below a title."""
    window.reaches(_HEAD_SIZE)
    lines = window.text[:4096].split("\n")[: LINES_ABOVE_A_HEADER + 1]
    for lines_above, text in enumerate(lines):
        if re.search(r'\{|\[\w+ "|[a-y][0-9]+-[a-y][0-9]|\0', text):
            break  # this is no title, but a part of a record
        found = re.search(_AFTER_A_COLUMN, text)
        if found:
            dialect: dict[str, Any] = {
                "delimiter": found["separator"],
                "quotechar": found["quote"] or '"',
                "skipinitialspace": bool(found["space"]),
            }
            names = [name.strip().lower() for name in next(csv.reader([text], **dialect))]
            if is_our_table(names):
                return CsvHeader(names, lines_above, dialect)
    return None


def is_our_table(columns: Collection[str]) -> bool:
    """Whether games can be read from a table with these columns."""
    has_routes = "route" in columns or ("from" in columns and "to" in columns)
    return has_routes and "game" in columns and "move" in columns


def without_log_noise(text: str) -> str:
    """Remove ids and time-stamped lines, parts of which can look like moves or tags."""
    return re.sub(HEX_ID, " ", re.sub(_TIMESTAMPED_LINE, "", text))


def _has_hole_names(head: str) -> bool:
    """Whether the text has a move in the notation, or more hole names than chance would give."""
    seen = set()
    for found in re.finditer(_NAME_OR_ROUTE, without_log_noise(head.lower())):
        holes = [name for name in found.groups() if name in board.NUMBERS]
        seen.update(holes)
        if len(holes) == 2 or len(seen) >= _MIN_HOLE_NAMES:
            return True
    return False


def move_in_another_notation(window: Window) -> str | None:
    """Return the first move if the text has no tag and too many of its names are not holes."""
    head = window.folded[:4096]
    if "[" in head and re.search(_TAG, head):
        return None
    moves = re.findall(_NAMES_JOINED, re.sub(r"\{[^}]*\}|#.*", "", head.lower()))
    routes = [re.findall("[a-z][0-9]+", move) for move in moves]
    names = {name for route in routes for name in route}
    if len(names) <= _MIN_HOLE_NAMES or len(names.intersection(board.NAMES)) > 0.7 * len(names):
        return None
    for route in routes[0], *re.findall(_FIRST_MOVE, head):
        if isinstance(judge(Position.start(), route), Move):
            return None
    return shortened(moves[0])
