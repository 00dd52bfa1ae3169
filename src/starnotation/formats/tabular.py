"""A table with a row for each move: its columns, how games are read from it, and CSV.

Parquet shares all but the file's syntax. A game's rows are those that follow one another with the
same `game` and `moves`. A game with no moves has one row, whose `move` is 0.

Users select rows and drop columns, so the reader needs only `game`, `move` and the routes. It turns
the rows into a game's JSON, whose reader compares the other columns with the replay.
"""

import csv
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby, islice, zip_longest
from types import SimpleNamespace
from typing import Any, NamedTuple

from starnotation.checking.verdict import Verdict
from starnotation.formats.export import ExportOptions, Part, Writer, omission_warnings
from starnotation.formats.json.reader import json_excerpt, read_game
from starnotation.formats.json.writer import Json, route_json, tags_text
from starnotation.formats.reading import ReadOptions
from starnotation.formats.registry import csv_header, is_our_table
from starnotation.notation.source import Window
from starnotation.problems.problem import Problem, Span
from starnotation.problems.wording import printable
from starnotation.record.game import MAX_BYTES, Game, Source
from starnotation.rules.board import NAMES
from starnotation.rules.move import route_text
from starnotation.rules.ruleset import DEFAULT_RULES, RULE_TAGS

Columns = dict[str, Sequence[Any]]

CSV_COLUMNS = (
    *("game", "move", "round", "seat", "player", "kind", "from", "to", "route", "hops"),
    *("mark", "comments", "winner", "ending", "cells", "tags", "moves"),
)
_FREE_TEXT = ("player", "comments", "tags")
_NO_COLUMNS = (
    'its table needs the columns "game", "move" and "route", or "from" and "to" for a route'
)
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
    """Return the columns that CSV and Parquet share, but for `game`, `cells` and `tags`."""
    line = verdict.line
    players = verdict.game.tags
    routes = [route_json(route) for route in line.routes]
    by_move: Columns = {
        "move": range(1, len(line.routes) + 1) or [0],
        "round": line.rounds(),
        "seat": line.seats(),
        "player": [players.get(seat) for seat in line.seats()],
        "kind": [route["kind"] for route in routes],
        "from": [NAMES[route[0]] if route else None for route in line.routes],
        "to": [NAMES[route[-1]] if route else None for route in line.routes],
        "route": [route_text(route) for route in line.routes],
        "hops": [len(route["over"]) for route in routes],
        "mark": [move.mark for move in line.written],
        "comments": ["\n".join(move.comments) or None for move in line.written],
    }
    by_game = {"winner": verdict.winner, "ending": verdict.ending, "moves": len(line.routes)}
    return {name: cells or [None] for name, cells in by_move.items()} | repeated(by_game, verdict)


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
        header = Csv.empty
        if options.positions:
            header = header.replace("tags", "cells,tags")
            columns["cells"] = [played.after.cell_text for played in verdict.moves]
        columns["tags"] = [tags_text(verdict)]
        for name in _FREE_TEXT:
            columns[name] = [text and _escaped(text) for text in columns[name]]
        rows: list[str] = []
        ordered = [columns[name] for name in header.strip().split(",")[1:]]
        csv.writer(SimpleNamespace(write=rows.append)).writerows(zip_longest(*ordered))
        return Part((header, rows), table_warnings(verdict))

    def add(self, content: Any) -> None:
        self.opening, rows = content
        super().add("".join([f"{self.games + 1},{row}" for row in rows]))


@lru_cache(maxsize=16)
def _escaped(text: str) -> str:
    """Make a cell safe for a spreadsheet and a terminal, in a way that `_unescaped` undoes."""
    text = re.sub(rf"\\(?={_ESCAPE})", r"\\x5c", text)
    return _NEEDS_QUOTE.sub("'", printable(text))


@lru_cache(maxsize=16)
def _unescaped(text: str) -> str:
    text = _ADDED_QUOTE.sub("", text)
    return re.sub(rf"\\({_ESCAPE})", lambda found: chr(int(found[1][1:], 16)), text)


class Row(NamedTuple):
    """A row's cells by column, as text. In CSV, `text` is its first line as typed."""

    cells: Json
    line: int
    text: str = ""

    @property
    def span(self) -> Span:
        return Span(self.line, 1, len(self.text))

    def number(self, column: str) -> int | None:
        """Return None for an empty cell. A column that has one may have points, as in `3.0`."""
        cell = self.cells.get(column)
        try:
            return int(cell.removesuffix(".0")) if cell else None
        except ValueError:
            raise _BadRow(self, f'"{column}" is a whole number, not {json_excerpt(cell)}') from None


class _BadRow(Exception):
    def __init__(self, row: Row, message: str, advice: str | None = None) -> None:
        self.problem = Problem("bad-table", message, row.span, help=advice)


@dataclass
class GameRows:
    """The rows that should be one game."""

    source: Source
    rows: list[Row]
    problems: list[Problem] = field(default_factory=list)

    def read(self, options: ReadOptions) -> Game:
        try:
            game = self._game(options)
        except _BadRow as refusal:
            game = Game.unreadable(self.source, refusal.problem)
        for index, problem in enumerate(game.problems):
            if problem.code == "bad-json":
                game.problems[index] = replace(problem, code="bad-table")
        game.problems += self.problems
        return game

    def _game(self, options: ReadOptions) -> Game:
        rows, gap = _first_run(self.rows)
        value = _game_json(rows, options)
        spans = {id(move): row.span for move, row in zip(value["moves"], rows, strict=False)}
        first = rows[0].span
        verdict = read_game(value, self.source, lambda part: spans.get(id(part), first), options)
        game = verdict.game
        if not game.problems:
            _name_players(verdict, rows)
        if gap:
            game.whole = False
            game.problems.append(gap.problem)
        return game


def split_rows(
    rows: Iterable[Row], names: Collection[str], table: Source
) -> Iterator[GameRows | Game]:
    """Yield the rows of each game. `names` are the table's columns."""
    if not is_our_table(names):
        yield Game.absent(table.file, _NO_COLUMNS)
        return
    number = 0
    groups = groupby(rows, lambda row: (row.cells.get("game"), row.cells.get("moves")))
    for number, (_, group) in enumerate(groups, 1):
        own = list(group)
        texts = {row.line: row.text for row in own}
        lines = [texts.get(line, "") for line in range(own[0].line, own[-1].line + 1)]
        text = "\n".join(lines).rstrip("\n")
        yield GameRows(replace(table, number=number, line=own[0].line, text=text), own)
    if not number:
        yield Game.absent(table.file, "its table has no rows")


def read_csv(window: Window, file: str, _: ReadOptions) -> Iterator[GameRows | Game]:
    header = csv_header(window)
    if not header:
        yield Game.absent(file, _NO_COLUMNS)
        return
    # The limit is shared by the whole process, and by default is less than a comment can be.
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_BYTES))
    held: list[tuple[int, str]] = []  # the numbered lines of the row that is being read

    def lines() -> Iterator[str]:
        for number, text in islice(window.lines(), header.lines_above, None):
            held.append((number, text))
            yield text + "\n"

    def rows() -> Iterator[Row]:
        for values in csv.reader(lines(), strict=True, **header.dialect):
            # The header comes again where two files were joined.
            if any(values) and held[0][1] != header.text:
                cells = dict(zip(header.names, values, strict=False))
                for name in _FREE_TEXT:
                    cells[name] = _unescaped(cells.get(name, ""))
                yield Row(cells, *held[0])
            held.clear()

    table = Source(file, 0, format="csv")
    games = 0
    try:
        for game in split_rows(rows(), header.names, table):
            games += 1
            yield game
    except csv.Error as error:
        line, text = held[0]
        message = f"this row is not CSV: {error}; nothing after it could be read"
        source = replace(table, number=games + 1, line=line, text=text)
        yield Game.unreadable(source, Problem("bad-table", message, Span(line, 1, len(text))))


def _first_run(rows: list[Row]) -> tuple[list[Row], _BadRow | None]:
    """Return a game's rows in order up to the first gap, and the error if it has more moves."""
    rows = sorted(rows, key=lambda row: row.number("move") or 0)
    numbers = [row.number("move") or 0 for row in rows]
    size = 1
    while size < len(rows) and numbers[size] == numbers[0] + size:
        size += 1
    length = max(rows[0].number("moves") or 0, numbers[-1])
    if size == len(rows) and size >= length:
        return rows, None
    last = numbers[size - 1]
    if numbers[0] > 1:
        row, message = rows[0], f"this game's rows start at move {numbers[0]}"
    elif last in numbers[size:]:
        row, message = rows[size], f"move {last} of this game is given twice"
    else:
        row, message = rows[min(size, len(rows) - 1)], f"move {last + 1} of this game is missing"
    advice = "a game needs all its rows, together; convert --partial writes them up to the gap"
    if numbers[0] > 1 and not row.cells.get("cells_before"):
        raise _BadRow(row, f'{message}, and have no "cells_before" to start from')
    return rows[:size], _BadRow(row, message, advice)


def _game_json(rows: list[Row], options: ReadOptions) -> Json:
    first = rows[0]
    game = {key: _shared_cell(rows, key) for key in ("tags", "winner", "ending", "result")}
    if game["ending"] and not game["winner"] and "winner" in first.cells:
        game["result"] = game["result"] or "draw"
    has_moves = first.number("move") or first.cells.get("route") or first.cells.get("from")
    game["moves"] = [_move_json(row) for row in rows] if has_moves else []

    rules = game["rules"] = {}
    if not game["tags"]:
        # What the rows show of the rules: the turn order, once a seat has moved again, and a limit.
        seats = list(dict.fromkeys(row.cells.get("seat") for row in rows))
        if 1 < len(seats) < len(rows) and "Seats" not in options.tags:
            rules["seats"] = seats
        if game["ending"] == "move-limit" and "MoveLimit" not in options.tags:
            rules["move_limit"] = (first.number("played") or 0) + len(rows)
    for rule in RULE_TAGS.values():
        if rule.key in first.cells:
            text = (_shared_cell(rows, rule.key) or "").lower().removesuffix(".0")
            rules[rule.key] = rule.values.parse(_SWITCHES.get(text, text)) if text else None

    is_late = (first.number("move") or 0) > 1
    if first.cells.get("cells_before") and (is_late or not game["tags"]):
        game["start"] = _start_json(first, rules.get("seats") or DEFAULT_RULES.seats)
    try:
        game["tags"] = dict(json.loads(game["tags"] or "{}"))
    except (TypeError, ValueError, RecursionError):
        raise _BadRow(first, f'"tags" is a JSON object, not {json_excerpt(game["tags"])}') from None
    if is_late:
        game["tags"].pop("Setup", None)
    return game


def _move_json(row: Row) -> Json:
    cells = row.cells
    ends = [cells[end] for end in ("from", "to") if cells.get(end)]
    route = ends
    if "route" in cells:
        route = [] if cells["route"] == "pass" else cells["route"].split("-")
        if len(ends) == 2 and ends != route[:1] + route[-1:]:
            raise _BadRow(row, '"from" and "to" are not the ends of "route"')
    move = {"route": route, "round": row.number("round")}
    for key in ("seat", "kind", "mark", "cells"):
        move[key] = cells.get(key) or None
    if cells.get("comments"):
        move["comments"] = [cells["comments"]]
    return move


def _start_json(row: Row, seats: Sequence[str]) -> Json:
    board = list(zip(NAMES, row.cells["cells_before"], strict=False))
    holes = {}
    for place, seat in enumerate(seats):
        holes[seat] = [name for name, sign in board if sign == str(place)]
    return {"holes": holes, "next": row.cells.get("seat") or None, "played": row.number("played")}


def _name_players(verdict: Verdict, rows: list[Row]) -> None:
    """The `player` column outweighs `tags`, since that is where a user would change a name."""
    seat_count = len(verdict.line.start.rules.seats)
    for turn, seat in enumerate(verdict.line.seats()[:seat_count]):
        if name := _shared_cell(rows[turn::seat_count], "player"):
            try:
                verdict.game.set_tag(seat, name)
            except ValueError as error:
                raise _BadRow(rows[turn], str(error)) from None


def _shared_cell(rows: list[Row], column: str) -> str | None:
    """Return the value that these rows have in a column, apart from those where it is empty."""
    value = None
    for row in rows:
        cell = row.cells.get(column)
        if cell and value and cell != value:
            message = f'"{column}" changes from {json_excerpt(value)} to {json_excerpt(cell)}'
            raise _BadRow(row, f"{message} within a game")
        value = value or cell
    return value or None
