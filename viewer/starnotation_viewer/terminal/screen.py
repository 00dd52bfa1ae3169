"""The whole screen as lines of text: a pure function of what is shown and the room for it."""

from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import PurePath

from rich.cells import cell_len, chop_cells
from rich.text import Text

from starnotation.checking.cursor import Cursor
from starnotation_viewer import captions, palette
from starnotation_viewer.scene import Scene
from starnotation_viewer.terminal import panel
from starnotation_viewer.terminal.look import Look
from starnotation_viewer.terminal.panel import Row
from starnotation_viewer.terminal.race import Races
from starnotation_viewer.terminal.star import draw_board, hole_at

LEAST_WIDTH, LEAST_HEIGHT = 54, 22
_GAP = 2
_WIDEST_PANEL = 64
_RACES = Races()


@dataclass(frozen=True)
class Shown:
    """`scene` stands in for the cursor's own, and `notice` goes before the comments."""

    cursor: Cursor
    game: str = ""
    scene: Scene | None = None
    notice: str = ""
    is_alarm: bool = False
    status: str = ""
    keys: tuple[str, ...] = ()


@dataclass
class Screen:
    lines: list[Text]
    look: Look | None = None
    beside: list[Row] = field(default_factory=list)

    def clicked(self, column: int, line: int) -> Cursor | int | None:
        """The move or the hole under a pointer."""
        if not self.look or not 1 <= line <= self.look.height:
            return None
        if column < self.look.width:
            return hole_at(column, line - 1, self.look)
        links = self.beside[line - 1].links if line <= len(self.beside) else ()
        column -= self.look.width + _GAP
        return next((link.cursor for link in links if link.start <= column < link.end), None)


def fitted_look(look: Look, width: int, height: int) -> Look:
    is_wide = width >= 80
    return replace(look, across=2 if is_wide else 1, down=2 if is_wide and height >= 39 else 1)


def draw_screen(shown: Shown, look: Look, width: int, height: int) -> Screen:
    look = fitted_look(look, width, height)
    cursor, room = shown.cursor, min(width - look.width - _GAP, _WIDEST_PANEL)
    seats = panel.seat_rows(cursor, look, room)
    race = [*map(Row, _RACES.of(cursor.verdict, room).lines(cursor, look))]
    spare = look.height - len(seats) - len(race)
    gap = [Row(Text())] * (spare > 8)
    moves = panel.move_rows(cursor, look, room, spare - 2 * len(gap))
    moves += [Row(Text())] * (spare - len(gap) - len(moves))
    beside = [*seats, *gap, *moves, *race]
    rows = height - look.height - 3
    notes = note_lines(shown, look, width, rows + 1)
    if len(notes) > rows > 0:
        more = Text(look.signs(" … c: all"), palette.QUIET)
        notes[rows - 1 :] = [look.clipped(notes[rows - 1], width - len(more)).append(more)]
    lines = [
        *_top(shown, look, width, beside),
        *notes[:rows],
        *[Text()] * (rows - len(notes)),
        key_line(shown.keys, look, width),
    ]
    return Screen([look.clipped(line, width) for line in lines], look, beside)


def draw_still(shown: Shown, look: Look, width: int) -> list[Text]:
    """The same for printing: no move list or keys, and every comment in full."""
    look = fitted_look(look, width, 0)
    room = min(width - look.width - _GAP, _WIDEST_PANEL)
    seats = panel.seat_rows(shown.cursor, look, room) if room > 16 else []
    return [*_top(shown, look, width, seats), *note_lines(shown, look, width)]


def _top(shown: Shown, look: Look, width: int, beside: list[Row]) -> list[Text]:
    board = draw_board(shown.scene or Scene.at(shown.cursor), look)
    middle = [
        Text.assemble(left, " " * _GAP, right.text) if right else left
        for left, right in zip_longest(board, beside)
    ]
    route = look.text(f" {captions.last_move_words(shown.cursor)}", "bold")
    if shown.cursor.path:
        route.append("  in a variation", f"not bold {palette.ROUTE}")
    return [_header(shown, look, width), *middle, route]


def _header(shown: Shown, look: Look, width: int) -> Text:
    cursor, verdict = shown.cursor, shown.cursor.verdict
    total = cursor.end().number
    result = f"{verdict.result} {verdict.ending or 'unfinished'}".removeprefix("* ")
    facts = Text("   ".join(filter(None, [shown.game, f"move {cursor.number}/{total}", ""])))
    facts.append(
        f"   {result}" if verdict.valid else "   invalid",
        "" if verdict.valid else f"bold {palette.FAULT}",
    )
    facts.append(f"   {shown.status}" if shown.status else "", palette.ROUTE)
    name = look.text(captions.title(verdict) or PurePath(verdict.game.source.file).name, "bold")
    room = min(name.cell_len, width - len(facts) - 4)
    return Text.assemble(" ", look.clipped(name, room).append("   ") if room > 3 else "", facts)


def note_lines(shown: Shown, look: Look, width: int, most: int | None = None) -> list[Text]:
    """The notice, the problem, the ending and the comments, wrapped; at `most` that many lines."""
    cursor, alarm = shown.cursor, f"bold {palette.FAULT}"
    notes = [(shown.notice, alarm if shown.is_alarm else f"bold {palette.ROUTE}")]
    if fault := cursor.fault:
        fix = f"Perhaps {fault.suggestion}." if fault.suggestion else fault.help
        notes += [
            (f"error[{fault.code}] on line {fault.line}: {fault.message}", alarm),
            (fix or "", ""),
        ]
    notes.append((captions.ending_words(cursor), "bold"))
    reach = None if most is None else most * width
    comments = " ".join(captions.comment_words(comment[:reach]) for comment in cursor.comments)
    lines = [
        Text(f" {line}", style)
        for words, style in (*notes, (comments, ""))
        for line in wrapped(look.text(words[:reach]).plain, width - 2)
    ]
    return lines[:most]


def wrapped(words: str, width: int) -> list[str]:
    lines: list[str] = []
    for word in (piece for whole in words.split() for piece in chop_cells(whole, width)):
        if lines and cell_len(lines[-1]) + 1 + cell_len(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def key_line(keys: tuple[str, ...], look: Look, width: int) -> Text:
    """Each entry is a key and what it does. The last two stay when there is no room for all."""
    shown = list(keys)
    while len(shown) > 2 and len("  ".join(shown)) >= width:
        del shown[-3]
    entries = (look.signs(entry).partition(" ") for entry in shown)
    parts = [Text.assemble((key, "bold"), (f" {does}", palette.QUIET)) for key, _, does in entries]
    return Text.assemble(" ", Text("  ").join(parts))
