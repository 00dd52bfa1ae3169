"""A table with a row for each move: its columns, how games are read from it, and CSV.

Parquet shares all but the file's syntax. A game's rows are those that follow one another with the
same `game` and `moves`. A game with no moves has one row, whose `move` is 0.

Users select rows and drop columns, so the reader needs only `game`, `move` and the routes. It turns
the rows into a game's JSON, whose reader compares the turns, boards and ending with the replay.
"""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, compress, groupby, islice, repeat, zip_longest
from operator import itemgetter
from types import SimpleNamespace
from typing import Any

from starnotation.checking.verdict import Verdict
from starnotation.formats.export import ExportOptions, Part, Writer, omission_warnings
from starnotation.formats.json.moves import cell_texts, route_json
from starnotation.formats.json.reader import json_excerpt, read_game
from starnotation.formats.json.writer import Json, tags_text
from starnotation.formats.reading import ReadOptions, blocks_of, cut_short
from starnotation.formats.registry import CsvHeader, csv_header
from starnotation.notation.source import Window
from starnotation.problems.problem import Problem, Span
from starnotation.problems.wording import printable
from starnotation.record.game import MAX_BYTES, Game, Source
from starnotation.rules.move import ROUTE_CACHE_SIZE, route_text
from starnotation.rules.results import LOSSES
from starnotation.rules.ruleset import DEFAULT_RULES, RULE_TAGS

Columns = dict[str, Sequence[Any]]

CSV_COLUMNS = (
    *("game", "move", "round", "seat", "player", "kind", "from", "to", "route", "hops"),
    *("mark", "comments", "winner", "ending", "cells", "tags", "moves"),
)
_ROUTE_COLUMNS = ("kind", "from", "to", "route", "hops", "from_number", "to_number", "numbers")
_FREE_TEXT = ("player", "comments", "tags")
NO_COLUMNS = (
    'its table needs the columns "game", "move" and "route", or "from" and "to" for a route'
)
# The readers give every cell as text, and add this column: a row's line, or in Parquet its number.
# The file's own names are put in lower case, so none can be this one.
LINE = "LINE"
# In CSV, the column after the header's last. A row that fills it is too wide.
_BEYOND = "BEYOND"
GAME_COLUMNS = ("game", "moves")
_SWITCHES = {"true": "on", "false": "off"}
# A quote goes where a spreadsheet would start a formula, even after a quote, so that reading can
# always take one away.
_FORMULA = r"""
    (?: (?<![^;\t\n])  # another program may start a cell after any of these, whatever the quoting
        {quote} (?= '* (?: [^\S\t\n] | " )* [-=+@＝＋－＠] )
    | \A {quote} (?= '* \t )
    )
"""
_NEEDS_QUOTE = re.compile(_FORMULA.format(quote=""), re.VERBOSE)
_ADDED_QUOTE = re.compile(_FORMULA.format(quote="'"), re.VERBOSE)
# What follows the backslash in the escape of a control character, or of a backslash.
_ESCAPE = r"x0[0-8bcef]|x[189][0-9a-f]|x7f|x5c|u202[89a-e]|u206[6-9]|ufff[ef]"


def move_columns(verdict: Verdict) -> Columns:
    """Return the columns on the moves, with the game's ending and length."""
    line = verdict.line
    players = verdict.game.tags
    by_move: Columns = {
        "move": range(1, len(line.routes) + 1) or [0],
        "round": line.rounds(),
        "seat": line.seats(),
        "player": [players.get(seat) for seat in line.seats()],
        "mark": [move.mark for move in line.written],
        "comments": ["\n".join(move.comments) or None for move in line.written],
    }
    by_route = zip(*map(_route_cells, line.routes), strict=True)
    by_move |= dict(zip_longest(_ROUTE_COLUMNS, by_route))
    by_game = {"winner": verdict.winner, "ending": verdict.ending, "moves": len(line.routes)}
    return {name: cells or [None] for name, cells in by_move.items()} | repeated(by_game, verdict)


@lru_cache(maxsize=ROUTE_CACHE_SIZE)
def _route_cells(route: bytes) -> tuple[object, ...]:
    """Return the cells of `_ROUTE_COLUMNS`."""
    keys = route_json(route)
    names = keys["route"] or [None]
    numbers = keys["numbers"] or [None]
    in_csv = keys["kind"], names[0], names[-1], route_text(route), len(keys["over"])
    return *in_csv, numbers[0], numbers[-1], keys["numbers"]


def repeated(values: Json, verdict: Verdict) -> Columns:
    """Return columns that have the same value in each of the game's rows."""
    return {name: [value] * max(1, len(verdict.line.routes)) for name, value in values.items()}


def table_warnings(verdict: Verdict) -> list[str]:
    game, kinds = verdict.game, []
    if verdict.line.variations:
        kinds.append("variations")
    if game.comments or game.closing_comments:
        kinds.append("comments on the whole game")
    return omission_warnings("a table of moves", kinds)


class Csv(Writer):
    empty = ",".join(CSV_COLUMNS).replace("cells,", "") + "\r\n"

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        """Return the header and the rows. `add` puts the game's number in front of each row."""
        columns = move_columns(verdict)
        if options.positions:
            columns["cells"] = cell_texts(verdict.line)[1:]
        columns["tags"] = [tags_text(verdict)]
        for name in _FREE_TEXT:
            columns[name] = [text and _escaped(text) for text in columns[name]]
        rows: list[str] = []
        names = [name for name in CSV_COLUMNS if name in columns]
        cells = zip_longest(*[columns[name] for name in names])
        csv.writer(SimpleNamespace(write=rows.append)).writerows(cells)
        return Part((f"game,{','.join(names)}\r\n", rows), table_warnings(verdict))

    def add(self, content: Any) -> None:
        self.opening, rows = content
        super().add("".join([f"{self.games + 1},{row}" for row in rows]))


@lru_cache(maxsize=16)
def _escaped(text: str) -> str:
    """Make a cell safe for a spreadsheet and a terminal, in a way that `_unescaped` undoes."""
    text = re.sub(rf"\\(?={_ESCAPE})", r"\\x5c", text)
    return _NEEDS_QUOTE.sub("'", printable(text))


def _unescaped(text: str) -> str:
    if "'" not in text and "\\" not in text:
        return text
    text = _ADDED_QUOTE.sub("", text)
    return re.sub(rf"\\({_ESCAPE})", lambda found: chr(int(found[1][1:], 16)), text)


@dataclass
class GameRows:
    """The rows that should be one game."""

    source: Source
    columns: Columns

    def read(self, options: ReadOptions) -> Game:
        line = next(compress(self.columns[LINE], self.columns.get(_BEYOND, ())), None)
        if line:
            problem = Problem("bad-table", "this row has more cells than the header", Span(line, 1))
            return Game.unreadable(self.source, problem)
        try:
            game = self._game(options)
        except ValueError as error:
            problem = Problem("bad-table", str(error), self.source.start)
            game = Game.unreadable(self.source, problem)
        for index, problem in enumerate(game.problems):
            if problem.code == "bad-json":
                game.problems[index] = replace(problem, code="bad-table")
        return game

    def _game(self, options: ReadOptions) -> Game:
        columns = self.columns.copy()
        if "" in columns["move"]:
            raise ValueError('a row has no number in the column "move"')
        numbers = [_number(cell) or 0 for cell in columns["move"]]
        if numbers != sorted(numbers):
            order = sorted(range(len(numbers)), key=numbers.__getitem__)
            columns = {name: itemgetter(*order)(cells) for name, cells in columns.items()}
        size, gap = _first_run(columns, sorted(numbers))
        if gap:
            columns = {name: cells[:size] for name, cells in columns.items()}
        if self.source.format == "csv":
            for name in columns.keys() & _FREE_TEXT:
                columns[name] = [*map(_unescaped, columns[name])]

        value = _game_json(columns, options)
        start = self.source.start
        verdict = read_game(value, self.source, lambda _: start, options)
        if not verdict.valid or verdict.game.problems:  # only an error needs the line of each move
            lines = zip(value["moves"], columns[LINE], strict=False)
            spans = {id(move): Span(line, 1) for move, line in lines}
            verdict = read_game(value, self.source, lambda of: spans.get(id(of), start), options)
        game = verdict.game
        if not game.problems:
            _name_players(verdict, columns.get("player", ()))
        return cut_short(game, gap) if gap else game


def numbered(games: Iterable[Columns], table: Source) -> Iterator[GameRows | Game]:
    """Give each game's columns their place in the table's file."""
    number = 0
    for number, columns in enumerate(games, 1):
        yield GameRows(replace(table, number=number, line=columns[LINE][0]), columns)
    if not number:
        yield Game.absent(table.file, "its table has no rows")


def read_csv(window: Window, file: str, _: ReadOptions) -> Iterator[GameRows | Game]:
    header = csv_header(window)
    if not header:
        yield Game.absent(file, NO_COLUMNS)
        return
    duplicates = [name for name in CSV_COLUMNS if header.names.count(name) > 1]
    if duplicates:
        yield Game.absent(file, f'its table has two columns named "{duplicates[0]}"')
        return
    table = _CsvFile(window, header)
    source = Source(file, 0, format="csv")
    games = 0
    try:
        for game in numbered(table.games(), source):
            if isinstance(game, GameRows):
                game.source.text = table.take_text(game.source.line, game.columns[LINE][-1])
            games += 1
            yield game
    except csv.Error as error:
        message = f"this row is not CSV: {error}; nothing after it could be read"
        text = table.take_text(table.line, table.line)
        source = replace(source, number=games + 1, line=table.line, text=text)
        yield Game.unreadable(source, Problem("bad-table", message, Span(table.line, 1)))


class _CsvFile:
    """Reads rows, and holds their lines until they are taken. The next row starts on `line`."""

    def __init__(self, window: Window, header: CsvHeader) -> None:
        self._window = window
        self._header = header
        self._held: list[str] = []
        self._first_held = self.line = 1

    def games(self) -> Iterator[Columns]:
        names = [LINE, *self._header.names, _BEYOND]
        key = itemgetter(*[names.index(name) for name in GAME_COLUMNS if name in names])
        for _, rows in groupby(self._rows(), key):
            yield dict(zip(names, zip(*rows, strict=False), strict=False))

    def _rows(self) -> Iterator[list[Any]]:
        # The limit is shared by the whole process, and by default is less than a comment can be.
        csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_BYTES))
        above = self._header.lines_above
        lines = islice(chain.from_iterable(self._blocks()), above, None)
        reader = csv.reader(lines, strict=True, **self._header.dialect)
        heading = next(reader)
        width = len(heading)
        padding = [""] * width
        self.line = above + 2
        for cells in reader:
            # The header comes again where two files were joined.
            if any(map(str.strip, cells)) and cells != heading:
                beyond = "".join(cells[width:]).strip()
                yield [self.line, *cells[:width], *padding[len(cells) :], beyond]
            self.line = above + reader.line_num + 1

    def _blocks(self) -> Iterator[list[str]]:
        for block in blocks_of(self._window):
            lines = list(io.StringIO(block))
            self._held += lines
            yield lines

    def take_text(self, first: int, last: int) -> str:
        text = "".join(self._held[first - self._first_held : last + 1 - self._first_held])
        del self._held[: last + 1 - self._first_held]
        self._first_held = last + 1
        return text


def _first_run(columns: Columns, numbers: list[int]) -> tuple[int, Problem | None]:
    """Count the rows before the first gap, and return the error if the game has other moves."""
    size = 1
    while size < len(numbers) and numbers[size] == numbers[0] + size:
        size += 1
    length = max(_number(_shared_cell(columns, "moves")) or 0, numbers[-1])
    if size == len(numbers) and size >= length:
        return size, None
    last = numbers[size - 1]
    if numbers[0] > 1:
        message = f"this game's rows start at move {numbers[0]}"
        if "cells_before" not in columns:
            raise ValueError(f'{message}, and have no "cells_before" to start from')
    elif last in numbers[size:]:
        message = f"move {last} of this game is given twice"
    else:
        message = f"move {last + 1} of this game's {length} is missing"
    advice = "select whole games, sorted by game; or convert --partial writes a game up to its gap"
    line = columns[LINE][0] if numbers[0] > 1 else columns[LINE][: size + 1][-1]
    return size, Problem("bad-table", message, Span(line, 1), help=advice)


def _game_json(columns: Columns, options: ReadOptions) -> Json:
    first = {name: cells[0] for name, cells in columns.items()}
    game: Json = {key: _shared_cell(columns, key) for key in ("winner", "ending", "result")}
    if game["ending"] not in (None, *LOSSES) and not game["winner"] and "winner" in columns:
        game["result"] = game["result"] or "draw"
    number = _number(first["move"]) or 0
    has_moves = _number(columns["move"][-1]) or first.get("route") or first.get("from")
    game["moves"] = _moves_json(columns) if has_moves else []
    tags = _shared_cell(columns, "tags")
    try:
        game["tags"] = dict(json.loads(tags or "{}"))
    except (TypeError, ValueError, RecursionError):
        raise ValueError(f'"tags" is a JSON object, not {json_excerpt(tags)}') from None

    rules = game["rules"] = {}
    played = _number(first.get("played"))
    if not tags:
        # The rows show the turn order, once a seat has moved again, and a limit that was reached.
        seats = list(dict.fromkeys(columns.get("seat", ())))
        if 1 < len(seats) < len(game["moves"]) and "Seats" not in options.tags:
            rules["seats"] = seats
        if game["ending"] == "move-limit" and "MoveLimit" not in options.tags:
            rules["move_limit"] = (played or 0) + len(game["moves"])
    for rule in RULE_TAGS.values():
        if rule.key in columns:
            text = (_shared_cell(columns, rule.key) or "").lower().removesuffix(".0")
            rules[rule.key] = rule.values.parse(_SWITCHES.get(text, text)) if text else None

    if "cells_before" in columns and (number > 1 or not tags):
        game["tags"].pop("Setup", None)
        holes = {
            seat: [found.start() for found in re.finditer(str(place), first["cells_before"])]
            for place, seat in enumerate(rules.get("seats") or DEFAULT_RULES.seats)
        }
        game["start"] = {"holes": holes, "next": first.get("seat") or None, "played": played}
    return game


def _moves_json(columns: Columns) -> list[Json]:
    texts = [columns.get(name) or repeat(None) for name in ("move", "route", "from", "to")]
    moves: list[Json] = [{"route": route} for route in map(_route_in, *texts)]
    for key in ("round", "seat", "cells", "mark", "comments"):
        cells = map(_number, columns.get(key, ())) if key == "round" else columns.get(key, ())
        for move, cell in zip(moves, cells, strict=False):
            if cell:
                move[key] = [cell] if key == "comments" else cell
    return moves


def _route_in(number: str, text: str | None, start: Any, end: Any) -> list[str]:
    """Return the names in a row's `route`, `from` and `to`. None is for a column that is absent."""
    if text is None:
        return [start, end] if start or end else []
    route = [] if text == "pass" else text.split("-")
    ends = (route[0], route[-1]) if route else ("", "")
    if None not in (start, end) and (start, end) != ends:
        raise ValueError(f'"from" and "to" are not the ends of "route" in move {number}')
    return route


def _name_players(verdict: Verdict, players: Sequence[str]) -> None:
    """The `player` column outweighs `tags`, since that is where a user would change a name."""
    seat_count = len(verdict.line.start.rules.seats)
    for turn, seat in enumerate(verdict.line.seats()[:seat_count]):
        name = _shared_cell({"player": players[turn::seat_count]}, "player")
        if name:
            verdict.game.set_tag(seat, name)


def _shared_cell(columns: Columns, name: str) -> str | None:
    """Return the one value that a column has, apart from empty cells. Raises `ValueError`."""
    values = sorted(set(columns.get(name, ())) - {""})
    if len(values) > 1:
        raise ValueError(f'"{name}" changes within this game: {json_excerpt(values[:2])}')
    return values[0] if values else None


@lru_cache(maxsize=1024)
def _number(cell: str | None) -> int | None:
    """Return None for an empty cell. pandas writes `3.0` in a column that has one."""
    try:
        return int(cell.removesuffix(".0")) if cell else None
    except ValueError:
        raise ValueError(f"a column of whole numbers has {json_excerpt(cell)}") from None
