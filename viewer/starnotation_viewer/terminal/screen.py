"""Lay out the whole screen as lines of text, as a pure function of the state and the size.

From the top, the screen has a header, the board with a panel beside it, the last move, the
messages and a line of key hints. An *overlay*, such as the help, takes the place of all these.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import PurePath
from typing import Any, NamedTuple

from rich.console import Console
from rich.text import Text

from starnotation.checking.cursor import Cursor
from starnotation.editing.review_notes import without_labels
from starnotation.engine.hints import Hint
from starnotation.rules import board
from starnotation_viewer import captions
from starnotation_viewer.palette import FAULT, MUTED, ROUTE
from starnotation_viewer.scene import RoutedArrow, Scene
from starnotation_viewer.terminal import panel
from starnotation_viewer.terminal.board_drawing import Appearance, draw_board
from starnotation_viewer.terminal.panel import padded

MIN_WIDTH, MIN_HEIGHT = 54, 22
# An overlay's keys. A step beyond either end stops there.
SCROLL_STEPS = {"up": -1, "down": 1, "pageup": -20, "pagedown": 20, "space": 20}
SCROLL_STEPS |= {"home": -(10**9), "g": -(10**9), "end": 10**9, "G": 10**9}
_CONSOLE = Console(width=80, height=24)  # `Text.wrap` needs one; nothing is printed to it.
_GAP = 2
_MIN_PANEL_WIDTH, _MAX_PANEL_WIDTH = 22, 56
_MAX_MESSAGE_LINES = 6
# The sizes of the board, largest first, as columns between files and lines between ranks.
_SIZES = ((4, 3), (3, 2), (2, 1), (1, 1))


@dataclass
class ViewState:
    """Everything that the screen shows.

    `notice` is shown above the comments, and `scene` replaces the scene at the cursor. With a
    puzzle's `question`, the graph and the game's length and result are left out.
    """

    cursor: Cursor
    game: str = ""
    scene: Scene | None = None
    notice: str = ""
    is_error: bool = False
    status: str = ""
    keys: str = ""  # Hints between `|` signs. Each is a key, a space, and what the key does.
    hovered: int | None = None  # The hole under the mouse.
    book: Sequence[Mapping[str, Any]] | None = None  # The opening book's moves from here.
    hints: Sequence[Hint] | None = None  # The best moves found so far, if live analysis is on.
    question: str = ""


class Frame(NamedTuple):
    """A drawn screen. If it has a board, that is of this appearance and at this place."""

    lines: list[Text]
    appearance: Appearance | None = None
    left: int = 0
    top: int = 0


def fit_to_size(look: Appearance, width: int, height: int) -> Appearance:
    """Choose the largest board that fits beside the panel, or else the smallest."""
    for across, down in _SIZES:
        look = replace(look, across=across, down=down)
        if look.width + _GAP + _MIN_PANEL_WIDTH <= width and look.height + 4 <= height:
            break
    return look


def draw_screen(state: ViewState, look: Appearance, width: int, height: int) -> Frame:
    look = fit_to_size(look, width, height)
    used = min(width, look.width + _GAP + _MAX_PANEL_WIDTH)
    beside = _side_panel(state, look, used - look.width - _GAP)
    # A long question leaves room for two lines of messages.
    section = _board_section(state, look, used, beside)[: max(look.height + 2, height - 3)]
    spare = height - len(section) - 1
    rows = min(spare, _MAX_MESSAGE_LINES)
    left, above = (width - used) // 2, (spare - rows) // 2
    messages = _message_lines(state, look, used, max_length=(rows + 1) * used)
    if len(messages) > rows:
        more = Text(" … c: all", MUTED)
        messages[rows - 1 :] = [look.fitted(messages[rows - 1], used - len(more)) + more]
    lines = [*padded([], above), *section, *messages]
    lines = [*padded(lines, height - 1), _key_line(state.keys, used)]
    return Frame(_fitted(lines, look, width, left), look, left, above + 1)


def _fitted(lines: list[Text], look: Appearance, width: int, left: int = 0) -> list[Text]:
    return [look.fitted(Text(" " * left) + line, width) for line in lines]


def draw_printout(state: ViewState, look: Appearance, width: int) -> list[Text]:
    """Lay out a position for printing, with every comment in full and no move list or keys."""
    width = max(width, 30)
    look = fit_to_size(look, width, MIN_HEIGHT)
    panel_width = width - look.width - _GAP
    seats = panel.seat_rows(state.cursor, look, panel_width) if panel_width > 16 else []
    return _board_section(state, look, width, seats) + _message_lines(state, look, width)


def _side_panel(state: ViewState, look: Appearance, width: int) -> list[Text]:
    cursor, is_small = state.cursor, look.down == 1
    seats = panel.seat_rows(cursor, look, width)
    half_height = 1 if is_small and len(seats) > 4 else 2 * look.down
    foot = [] if state.question else panel.graph_rows(cursor, look, width - 1, half_height)
    room = look.height - len(seats)
    advice = []
    if state.hints is not None:
        advice = panel.hint_rows(cursor.position, state.hints, look, width)
    elif state.book is not None:
        advice = panel.book_rows(state.book, width - 1, room // 2 if is_small else room // 3)
    if advice:  # It replaces the graph on a small screen, and part of the list on a large one.
        foot = advice if is_small else [*advice, Text(), *foot]
    room -= len(foot)
    if room > 8:
        seats.append(Text())
        room -= 1 if is_small else 2
    moves = panel.move_rows(cursor, width, room)
    return padded(seats + moves, look.height - len(foot)) + foot


def _board_section(
    state: ViewState, look: Appearance, width: int, beside: list[Text]
) -> list[Text]:
    scene = state.scene or Scene.at(state.cursor)
    if state.hints and state.hints[0].move.numbers and not state.scene:
        best = RoutedArrow("B", state.hints[0].move.numbers)
        scene = replace(scene, arrows=(*scene.arrows, best))
    rows = [
        Text.assemble(left, " " * _GAP, right)
        for left, right in zip_longest(draw_board(scene, look), beside, fillvalue="")
    ]
    if state.hovered is not None:
        name = board.NAMES[state.hovered].ljust(3), "bold"
        rows[0] = Text.assemble(rows[0][:4], name, rows[0][7:])
    below = wrapped(state.question, look, width, "bold") or [_move_line(state, look, width)]
    return [_header(state, look, width), *rows, *below]


def _header(state: ViewState, look: Appearance, width: int) -> Text:
    cursor, verdict = state.cursor, state.cursor.verdict
    in_round = f", round {cursor.last.before.round}" if cursor.last and width > 70 else ""
    progress = f"move {cursor.number}/{cursor.end().number}{in_round}"
    result = Text(f"{verdict.result} {verdict.ending or 'unfinished'}".removeprefix("* "))
    if not verdict.valid:
        result = Text("invalid", f"bold {FAULT}")
    facts = [Text("puzzle")] if state.question else [Text(progress), result]
    facts = [*filter(None, [Text(state.game), *facts, Text(state.status, ROUTE)])]
    name = look.safe_text(
        captions.title(verdict) or PurePath(verdict.game.source.file).name, "bold"
    )
    name_width = min(name.cell_len, width - 1 - sum(len(fact) + 3 for fact in facts))
    if name_width > 3:
        facts.insert(0, look.fitted(name, name_width))
    return Text(" ") + Text("   ").join(facts)


def _move_line(state: ViewState, look: Appearance, width: int) -> Text:
    """Return the line below the board: the last move, and as many clocks as there is room for."""
    cursor = state.cursor
    line = look.safe_text(f" {captions.last_move_text(cursor)}", "bold")
    if cursor.path:
        exit_hint = "; Esc leaves" if state.keys else ""
        line.append(f"  {captions.variation_text(cursor)}{exit_hint}", f"not bold {ROUTE}")
    room = width - line.cell_len - 1
    # The latest clock comes first, so it is the last to be dropped.
    clocks, seats = captions.clocks_at(cursor), cursor.position.rules.seats
    while clocks:
        text = "".join(f"  {seat} {clocks[seat]}" for seat in seats if seat in clocks)
        if len(text) <= room:
            return line.append(text.rjust(room), f"not bold {MUTED}")
        clocks.popitem()
    return line


def _message_lines(
    state: ViewState,
    look: Appearance,
    width: int,
    max_length: int | None = None,
    with_data: bool = False,
) -> list[Text]:
    """Wrap the notice, the problem, the ending and the comments, each cut to `max_length`."""
    cursor, fault = state.cursor, state.cursor.fault
    messages = [(state.notice, f"bold {FAULT if state.is_error else ROUTE}")]
    if fault:
        fix = f"Perhaps {fault.suggestion}." if fault.suggestion else fault.help
        error = f"error[{fault.code}] on line {fault.line}: {fault.message}"
        messages += [(error, f"bold {FAULT}"), (fix or "", "")]
    shown = without_labels(cursor.comments) if with_data else captions.for_people(cursor.comments)
    comments = " ".join(map(captions.comment_text, shown))
    messages += [(captions.ending_text(cursor), "bold"), (comments, "")]
    return [
        line for text, style in messages for line in wrapped(text[:max_length], look, width, style)
    ]


def wrapped(text: str, look: Appearance, width: int, style: str = "") -> list[Text]:
    """Wrap any text between margins of one column, collapsing runs of white space."""
    lines = look.safe_text(" ".join(text.split())).wrap(_CONSOLE, max(2, width - 2))
    return [Text(f" {line.plain.strip()}", style) for line in lines if line.plain.strip()]


def _key_line(keys: str, width: int) -> Text:
    """Return the line of key hints, dropping those before the last two until it fits."""
    visible = keys.split("|")
    while len(visible) > 2 and len("  ".join(visible)) >= width:
        del visible[-3]
    entries = (entry.partition(" ") for entry in visible)
    parts = (Text.assemble((key, "bold"), (f" {action}", MUTED)) for key, _, action in entries)
    return Text(" ") + Text("  ").join(parts)


class Overlay:
    """Lines that scroll, under a heading."""

    keys = "↑↓ scroll|Esc back"
    subheading = Text()
    top = 0

    def __init__(self, heading: str, lines: list[Text]) -> None:
        self._heading, self._lines = heading, lines

    def press(self, key: str, character: str | None = None) -> bool:
        """Take a key, and return whether the overlay stays open."""
        self.top += SCROLL_STEPS.get(key, 0)
        return key in SCROLL_STEPS

    def click(self, line: int) -> None:
        """Take a click on a line of the screen, which also closes the overlay."""

    def rows(self, height: int) -> list[Text]:
        self.top = max(0, min(self.top, len(self._lines) - height))
        return self._lines[self.top :][:height]

    def draw(self, look: Appearance, width: int, height: int) -> Frame:
        rows = padded(self.rows(height - 2), height - 2)
        heading = Text.assemble((f" {self._heading}", f"bold {ROUTE}"), self.subheading)
        return Frame(_fitted([heading, *rows, _key_line(self.keys, width)], look, width))


def comments_overlay(state: ViewState, look: Appearance, width: int) -> Overlay:
    lines = [*_message_lines(state, look, width, with_data=True), Text()]
    for name, value in state.cursor.verdict.game.tags.items():
        lines += wrapped(f"{name}: {value}", look, width)
    return Overlay("Comments and tags", lines)
