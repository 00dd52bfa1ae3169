"""The whole screen as lines of text: a pure function of what is shown and the room for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import PurePath
from typing import Any

from rich.cells import cell_len, chop_cells
from rich.text import Text

from starnotation.checking.cursor import Cursor
from starnotation.rules import board
from starnotation_viewer import captions, palette
from starnotation_viewer.scene import Scene
from starnotation_viewer.terminal import panel
from starnotation_viewer.terminal.graph import graph_of
from starnotation_viewer.terminal.look import Look
from starnotation_viewer.terminal.panel import Row
from starnotation_viewer.terminal.star import draw_board, hole_at

LEAST_WIDTH, LEAST_HEIGHT = 54, 22
_GAP = 2
_NARROWEST_PANEL, _WIDEST_PANEL = 22, 56
_MOST_NOTE_LINES = 6
# Columns from one file to the next, and lines from one rank to the next: the largest that fits.
_SIZES = ((4, 3), (3, 2), (2, 1), (1, 1))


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
    pointed: int | None = None  # the hole under the mouse
    book: Sequence[Mapping[str, Any]] | None = None  # an archive's moves from this position


@dataclass
class Screen:
    """`corner` is the column and line at which the board starts."""

    lines: list[Text]
    look: Look | None = None
    beside: list[Row] = field(default_factory=list)
    corner: tuple[int, int] = (0, 1)

    def clicked(self, column: int, line: int) -> Cursor | int | None:
        """The move or the hole under a pointer."""
        column, line = column - self.corner[0], line - self.corner[1]
        if not self.look or not 0 <= line < self.look.height:
            return None
        if column < self.look.width:
            return hole_at(column, line, self.look)
        row = self.beside[line] if line < len(self.beside) else Row(Text())
        return row.leads_to(column - self.look.width - _GAP)


def fitted_look(look: Look, width: int, height: int) -> Look:
    sized = [replace(look, across=across, down=down) for across, down in _SIZES]
    fits = (
        one
        for one in sized
        if one.width + _GAP + _NARROWEST_PANEL <= width
        and one.height + 4 <= max(height, LEAST_HEIGHT)
    )
    return next(fits, sized[-1])


def draw_screen(shown: Shown, look: Look, width: int, height: int) -> Screen:
    look = fitted_look(look, width, height)
    cursor, room = shown.cursor, min(width - look.width - _GAP, _WIDEST_PANEL)
    used = look.width + _GAP + room
    rows = min(height - look.height - 3, _MOST_NOTE_LINES)
    left, above = (width - used) // 2, (height - look.height - 3 - rows) // 2
    beside = _beside(cursor, look, room, shown.book)
    notes = note_lines(shown, look, used, rows + 1)
    if len(notes) > rows > 0:
        more = Text(look.signs(" … c: all"), palette.QUIET)
        notes[rows - 1 :] = [look.clipped(notes[rows - 1], used - len(more)).append(more)]
    lines = [*[Text()] * above, *_top(shown, look, used, beside), *notes[:rows]]
    lines += [*[Text()] * (height - 1 - len(lines)), key_line(shown.keys, look, used)]
    centred = [Text(" " * left).append_text(line) if left else line for line in lines]
    return Screen([look.clipped(line, width) for line in centred], look, beside, (left, above + 1))


def _beside(
    cursor: Cursor, look: Look, room: int, book: Sequence[Mapping[str, Any]] | None
) -> list[Row]:
    seats = panel.seat_rows(cursor, look, room)
    half_height = 2 * look.down if len(seats) < 5 or look.down > 1 else 1
    graph = graph_of(cursor.verdict, look, room - 1, half_height).rows(cursor)
    spare = look.height - len(seats) - len(graph)
    if book is not None:
        # On a small screen the book takes the graph's place, and on a large one some of the list's.
        rows = panel.book_rows(book, look, room - 1, len(graph) + (spare - 2 * look.down) // 4)
        graph = rows if look.down == 1 else [*rows[: spare // 2], Row(Text()), *graph]
        spare = look.height - len(seats) - len(graph)
    gap = [Row(Text())] if spare > 8 else []
    moves = panel.move_rows(cursor, look, room, spare - len(gap) * (1 + (look.down > 1)))
    return [*seats, *gap, *moves, *[Row(Text())] * (spare - len(gap) - len(moves)), *graph]


def draw_still(shown: Shown, look: Look, width: int) -> list[Text]:
    """The same for printing: no move list or keys, and every comment in full."""
    look = fitted_look(look, width, 0)
    room = min(width - look.width - _GAP, _WIDEST_PANEL)
    seats = panel.seat_rows(shown.cursor, look, room) if room > 16 else []
    return [*_top(shown, look, width, seats), *note_lines(shown, look, width)]


def _top(shown: Shown, look: Look, width: int, beside: list[Row]) -> list[Text]:
    star = draw_board(shown.scene or Scene.at(shown.cursor), look)
    middle = [
        Text.assemble(left, " " * _GAP, right.text) if right else left
        for left, right in zip_longest(star, beside)
    ]
    route = look.text(f" {captions.last_move_words(shown.cursor)}", "bold")
    if shown.cursor.path:
        way_out = "; Esc leaves" if shown.keys else ""
        route.append(
            f"  {captions.branch_words(shown.cursor)}{way_out}", f"not bold {palette.ROUTE}"
        )
    if shown.pointed is not None:
        middle[0] = Text.assemble(
            middle[0][:4], (f"{board.NAMES[shown.pointed]:3}", "bold"), middle[0][7:]
        )
    return [_header(shown, look, width), *middle, route]


def _header(shown: Shown, look: Look, width: int) -> Text:
    cursor, verdict = shown.cursor, shown.cursor.verdict
    total = cursor.end().number
    round_ = f", round {cursor.last.before.round}" if cursor.last and width > 70 else ""
    result = f"{verdict.result} {verdict.ending or 'unfinished'}".removeprefix("* ")
    facts = Text(
        "   ".join(filter(None, [shown.game, f"move {cursor.number}/{total}{round_}", ""]))
    )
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
    comments = " ".join(
        captions.comment_words(comment[:reach]) for comment in captions.comments_at(cursor)
    )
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
