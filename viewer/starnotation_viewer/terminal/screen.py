"""Lay out the whole screen as lines of text, as a pure function of the state and the size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import PurePath
from typing import Any

from rich.console import Console
from rich.text import Text

from starnotation.checking.cursor import Cursor
from starnotation.engine.hints import Hint
from starnotation.rules import board
from starnotation_viewer import captions, palette
from starnotation_viewer.scene import RoutedArrow, Scene
from starnotation_viewer.terminal import panel
from starnotation_viewer.terminal.board_drawing import Appearance, draw_board, hole_at
from starnotation_viewer.terminal.live_analysis import analysis_rows
from starnotation_viewer.terminal.panel import Row, cached_graph

MIN_WIDTH, MIN_HEIGHT = 54, 22
_CONSOLE = Console(width=80, height=24)  # `Text.wrap` needs one; nothing is printed to it.
_GAP = 2
_MIN_PANEL_WIDTH, _MAX_PANEL_WIDTH = 22, 56
_MAX_MESSAGE_LINES = 6
# The sizes of the board, largest first, as columns between files and lines between ranks.
_SIZES = ((4, 3), (3, 2), (2, 1), (1, 1))


@dataclass(frozen=True)
class ViewState:
    """Everything that the screen shows.

    `scene` replaces the scene at the cursor, and `notice` is shown above the comments. With a
    puzzle's `question`, the graph and the game's length and result are left out.
    """

    cursor: Cursor
    game: str = ""
    scene: Scene | None = None
    notice: str = ""
    is_error: bool = False
    status: str = ""
    keys: tuple[str, ...] = ()
    hovered: int | None = None  # The hole under the mouse.
    book: Sequence[Mapping[str, Any]] | None = None  # The opening book's moves from here.
    hints: Sequence[Hint] | None = None  # The best moves found so far, if live analysis is on.
    question: str = ""


@dataclass
class Frame:
    """A drawn screen. `origin` is the column and line of the board's top left corner."""

    lines: list[Text]
    appearance: Appearance | None = None
    panel_rows: list[Row] = field(default_factory=list)
    origin: tuple[int, int] = (0, 1)

    def target_at(self, column: int, line: int) -> Cursor | int | None:
        """Return the move or the hole that is drawn at a place on the screen."""
        column, line = column - self.origin[0], line - self.origin[1]
        if not self.appearance or not 0 <= line < self.appearance.height:
            return None
        if column < self.appearance.width:
            return hole_at(column, line, self.appearance)
        row = self.panel_rows[line] if line < len(self.panel_rows) else Row(Text())
        return row.cursor_at(column - self.appearance.width - _GAP)


def fit_to_size(appearance: Appearance, width: int, height: int) -> Appearance:
    """Choose the largest board that fits beside the panel, or else the smallest."""
    for across, down in _SIZES:
        sized = replace(appearance, across=across, down=down)
        fits_width = sized.width + _GAP + _MIN_PANEL_WIDTH <= width
        if fits_width and sized.height + 4 <= max(height, MIN_HEIGHT):
            break
    return sized


def draw_screen(state: ViewState, appearance: Appearance, width: int, height: int) -> Frame:
    appearance = fit_to_size(appearance, width, height)
    panel_width = min(width - appearance.width - _GAP, _MAX_PANEL_WIDTH)
    used = appearance.width + _GAP + panel_width
    rows = min(height - appearance.height - 3, _MAX_MESSAGE_LINES)
    left, above = (width - used) // 2, (height - appearance.height - 3 - rows) // 2
    panel_rows = _side_panel(state, appearance, panel_width)
    messages = message_lines(state, appearance, used, rows + 1)
    if len(messages) > rows > 0:
        more = Text(appearance.symbols(" … c: all"), palette.MUTED)
        messages[rows - 1 :] = [
            appearance.fit_width(messages[rows - 1], used - len(more)).append(more)
        ]
    lines = [
        *[Text()] * above,
        *_board_section(state, appearance, used, panel_rows),
        *messages[:rows],
    ]
    lines += [*[Text()] * (height - 1 - len(lines)), key_line(state.keys, appearance, used)]
    centred = [Text(" " * left).append_text(line) if left else line for line in lines]
    return Frame(
        [appearance.fit_width(line, width) for line in centred],
        appearance,
        panel_rows,
        (left, above + 1),
    )


def _side_panel(state: ViewState, appearance: Appearance, panel_width: int) -> list[Row]:
    cursor, blank = state.cursor, Row(Text())
    seats = panel.seat_rows(cursor, appearance, panel_width)
    half_height = 2 * appearance.down if len(seats) < 5 or appearance.down > 1 else 1
    graph = cached_graph(cursor.verdict, appearance, panel_width - 1, half_height).rows(cursor)
    spare = appearance.height - len(seats) - len(graph)
    advice: list[Row] = []
    if state.hints is not None:
        advice = analysis_rows(cursor.position, state.hints, appearance, panel_width)
    elif state.book is not None:
        height = len(graph) + (spare - 2 * appearance.down) // 4
        advice = panel.book_rows(state.book, panel_width - 1, height)
        advice = advice[: spare // 2] if appearance.down > 1 else advice
    # Advice replaces the graph on a small screen, and part of the move list on a large one.
    if state.question:
        foot = []
    elif advice:
        foot = advice if appearance.down == 1 else [*advice, blank, *graph]
    else:
        foot = graph
    spare = appearance.height - len(seats) - len(foot)
    gap = [blank] if spare > 8 else []
    moves = panel.move_rows(
        cursor, appearance, panel_width, spare - len(gap) * (1 + (appearance.down > 1))
    )
    return [*seats, *gap, *moves, *[blank] * (spare - len(gap) - len(moves)), *foot]


def draw_printout(state: ViewState, appearance: Appearance, width: int) -> list[Text]:
    """Lay out a position for printing, with every comment in full and no move list or keys."""
    appearance = fit_to_size(appearance, width, 0)
    panel_width = min(width - appearance.width - _GAP, _MAX_PANEL_WIDTH)
    seats = panel.seat_rows(state.cursor, appearance, panel_width) if panel_width > 16 else []
    return [
        *_board_section(state, appearance, width, seats),
        *message_lines(state, appearance, width),
    ]


def _board_section(
    state: ViewState, appearance: Appearance, width: int, panel_rows: list[Row]
) -> list[Text]:
    middle = [
        Text.assemble(left, " " * _GAP, right.text) if right else left
        for left, right in zip_longest(draw_board(_scene(state), appearance), panel_rows)
    ]
    if state.hovered is not None:
        middle[0] = Text.assemble(
            middle[0][:4], (f"{board.NAMES[state.hovered]:3}", "bold"), middle[0][7:]
        )
    return [_header(state, appearance, width), *middle, _move_line(state, appearance, width)]


def _scene(state: ViewState) -> Scene:
    """Live analysis adds its best move to the scene at the cursor, as a blue arrow."""
    scene = state.scene or Scene.at(state.cursor)
    if state.scene or not state.hints or not (best := state.hints[0].move.numbers):
        return scene
    return replace(scene, arrows=(*scene.arrows, RoutedArrow("B", best)))


def _move_line(state: ViewState, appearance: Appearance, width: int) -> Text:
    """Return the line below the board: the last move, and as many clocks as there is room for."""
    cursor = state.cursor
    line = appearance.safe_text(f" {state.question or captions.last_move_text(cursor)}", "bold")
    if cursor.path:
        exit_hint = "; Esc leaves" if state.keys else ""
        line.append(f"  {captions.variation_text(cursor)}{exit_hint}", f"not bold {palette.ROUTE}")
    # The latest clock comes first, so it is the last to be dropped.
    clocks, seats = captions.clocks_at(cursor), cursor.position.rules.seats
    while clocks:
        text = "".join(f"  {seat} {clocks[seat]}" for seat in seats if seat in clocks)
        if len(text) < (room := width - line.cell_len):
            return line.append(text.rjust(room - 1), f"not bold {palette.MUTED}")
        clocks.popitem()
    return line


def _header(state: ViewState, appearance: Appearance, width: int) -> Text:
    cursor, verdict = state.cursor, state.cursor.verdict
    round_ = f", round {cursor.last.before.round}" if cursor.last and width > 70 else ""
    result = f"{verdict.result} {verdict.ending or 'unfinished'}".removeprefix("* ")
    facts = Text(f"{state.game}   " if state.game else "")
    if state.question:
        facts.append("puzzle")
    else:
        facts.append(f"move {cursor.number}/{cursor.end().number}{round_}   ")
        facts.append(*((result,) if verdict.valid else ("invalid", f"bold {palette.FAULT}")))
    facts.append(f"   {state.status}" if state.status else "", palette.ROUTE)
    name = appearance.safe_text(
        captions.title(verdict) or PurePath(verdict.game.source.file).name, "bold"
    )
    name_width = min(name.cell_len, width - len(facts) - 4)
    return Text.assemble(
        " ", appearance.fit_width(name, name_width).append("   ") if name_width > 3 else "", facts
    )


def message_lines(
    state: ViewState,
    appearance: Appearance,
    width: int,
    max_lines: int | None = None,
    with_data: bool = False,
) -> list[Text]:
    """Wrap the notice, the problem, the ending and the comments into at most `max_lines`."""
    cursor, error_style = state.cursor, f"bold {palette.FAULT}"
    messages = [(state.notice, error_style if state.is_error else f"bold {palette.ROUTE}")]
    if fault := cursor.fault:
        fix = f"Perhaps {fault.suggestion}." if fault.suggestion else fault.help
        messages += [
            (f"error[{fault.code}] on line {fault.line}: {fault.message}", error_style),
            (fix or "", ""),
        ]
    messages.append((captions.ending_text(cursor), "bold"))
    max_length = None if max_lines is None else max_lines * width
    shown = cursor.comments if with_data else captions.comments_at(cursor)
    comments = " ".join(captions.comment_text(comment[:max_length]) for comment in shown)
    lines = [
        Text(f" {line}", style)
        for text, style in (*messages, (comments, ""))
        for line in wrap_text(appearance.safe_text(text[:max_length]).plain, width - 2)
    ]
    return lines[:max_lines]


def wrap_text(text: str, width: int) -> list[str]:
    """Wrap text to a width in terminal cells, collapsing runs of white space."""
    if not text:
        return []
    lines = Text(" ".join(text.split())).wrap(_CONSOLE, width)
    return [stripped for line in lines if (stripped := line.plain.strip())]


def key_line(keys: tuple[str, ...], appearance: Appearance, width: int) -> Text:
    """Return the line of key hints, dropping those before the last two until it fits.

    Each entry of `keys` is a key, a space, and what the key does.
    """
    visible = list(keys)
    while len(visible) > 2 and len("  ".join(visible)) >= width:
        del visible[-3]
    entries = (appearance.symbols(entry).partition(" ") for entry in visible)
    parts = [
        Text.assemble((key, "bold"), (f" {action}", palette.MUTED)) for key, _, action in entries
    ]
    return Text.assemble(" ", Text("  ").join(parts))
