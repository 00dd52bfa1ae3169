"""The editor, which is the viewer's screen above a line to type in.

A line is a command from the table, a move's number, or else an edit, which the library's
`enter` reads. While a comment is reworded or a position is set up, the line belongs to that.
"""

import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Label

from starnotation.editing.editor import Editor, enter
from starnotation.files.write import StoredGame
from starnotation.problems.wording import one_of
from starnotation.record.arrows import COLOURS, Arrow, Ring
from starnotation.record.game import Game
from starnotation.rules import board
from starnotation.rules.position import Position
from starnotation.spelling import fold
from starnotation_viewer import captions
from starnotation_viewer.scene import Scene
from starnotation_viewer.terminal.app import BoardApp
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.commands import Mode
from starnotation_viewer.terminal.screen import ViewState

# While the input line has text, these keys move its caret.
_CARET_KEYS = ("left", "right", "home", "end")
_RIGHT_BUTTON = 3
# The colour of an arrow, by whether Ctrl or Shift is held and whether Alt is, as on lichess.
_MODIFIER_COLOURS = {(True, False): "R", (False, True): "B", (True, True): "Y"}
_NUMBER = r"[0-9]{1,8}\.?"
# An h for hints that was taken for the start of a line: before a number, or a move such as e5-i5.
_HINTS_FIRST = re.compile(rf"h({_NUMBER}|[ei][0-9].*)")


class _InputLine(Input):
    """An input whose keys are handled as they arrive, so that quickly typed moves stay apart."""

    def __init__(self, take_key: Callable[[events.Key], Awaitable[bool]]) -> None:
        super().__init__(compact=True, select_on_focus=False)
        self.cursor_blink, self._take_key = False, take_key

    async def on_key(self, event: events.Key) -> None:
        if await self._take_key(event):
            event.stop().prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        self.insert_text_at_cursor(" ".join(event.text.split()))
        event.stop().prevent_default()

    def set(self, text: str) -> None:
        self.value, self.cursor_position = text, len(text)


class EditApp(BoardApp):
    ROWS_BELOW = 1
    KEYS = "k3-m5 move|# comment|^Z undo|←→ step|h hints|F1 help|^Q quit"
    CSS = f"""{BoardApp.CSS}
    Horizontal {{ height: 1; }}
    Label {{ text-style: bold; }}
    Input, Input:focus {{ width: 1fr; background: ansi_default; color: ansi_default; }}
    Input > .input--cursor {{ background: ansi_default; color: ansi_default; text-style: reverse; }}
    """

    mode: Mode = "edit"
    _history_depth = 0  # How many lines back in the history the input line is.
    _is_rewording = False
    _setup: Scene | None = None  # The position being set up, with the piece that is picked up.
    _pen: str | None = None  # The colour in which the left button draws, if it does.
    _drawing_from: int | None = None

    def __init__(self, stored: StoredGame, appearance: Appearance) -> None:
        super().__init__(appearance)
        self._input, self._prompt = _InputLine(self._take_key), Label(markup=False)
        self._history: list[str] = []
        self.load(stored)

    def load(self, stored: StoredGame) -> None:
        self.stored, self.editor = stored, Editor(stored.verdict, stored.save)
        self.go_to(self.editor.cursor)
        welcome = "A new game. Type a move, such as k3-m5, and Enter." if stored.is_new else ""
        self.tell(" ".join([welcome, *stored.verdict.game.notes]))

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield Horizontal(self._prompt, self._input)

    def describe(self, state: ViewState) -> None:
        prompt = f" {'comment' if self._is_rewording else self.cursor.position.seat}> "
        if self._prompt.content != prompt:
            self._prompt.update(prompt)
        number = self.stored.number
        state.game, state.keys = f"game {number}/{max(number, self.stored.count)}", self.KEYS
        if self._pen:
            state.status = f"{COLOURS[self._pen]} pen"
        if self._setup:
            state.scene = self._setup
            state.notice = state.notice or (
                f"Setting up, {self._setup.position.seat} to move. Click a piece, then a hole. "
                "Right-click or type holes to add and remove pieces. Type a colour to give it "
                "the move, or clear. Enter keeps it, and Esc does not."
            )

    # The input line.

    def _has_hint_key(self) -> bool:
        """A lone h switches the hints at once, although it may yet start a word or a move."""
        return self._input.value == "h" and not self._is_rewording

    def shows_hints(self) -> bool:
        return self.wants_hints != self._has_hint_key()

    def on_input_changed(self) -> None:
        self.redraw()

    async def _take_key(self, event: events.Key) -> bool:
        """Handle a key before the input line sees it. Return False to pass it on."""
        key = event.key
        if self._has_hint_key() and not (key.isdigit() or key in ("e", "i")):
            self.action_hints()
            self._input.set("")
        if event.is_printable:
            self.overlay = None
            return False
        with self.answering():
            if self.overlay or key not in ("backspace", "enter", *_CARET_KEYS):
                return await self.run_command(key)
            if key == "backspace":
                self._input.action_delete_left()
            elif key == "enter":
                await self._submit(self._input.value.strip())
            else:
                return not self._input.value and await self.run_command(key)
        return True

    async def _submit(self, text: str) -> None:
        """Run the input line. A refused line stays, so that it can be corrected."""
        self._input.set("")
        self._history_depth = 0
        if text and self._history[-1:] != [text]:
            self._history.append(text)
        self.tell("")
        try:
            if self._is_rewording:
                with self.editing() as editor:
                    editor.reword(text)
                self._is_rewording = False
            elif self._setup and text.lower() not in ("quit", "help"):
                self._submit_setup(self._setup, text)
            elif text:
                await self._run_line(text)
        except ValueError:
            self._input.set(text)
            raise

    async def _run_line(self, text: str) -> None:
        if _HINTS_FIRST.fullmatch(text):
            self.action_hints()
            text = text[1:]
        if re.fullmatch(_NUMBER, text):
            self.go_to_number(text)
        elif not await self.run_command(text) and not await self.run_command(text.lower()):
            self.action_enter(text)

    def action_choose(self, step: int) -> None:
        """Step through the earlier lines, unless the key should choose a variation instead."""
        is_busy = self._input.value or self._history_depth
        if is_busy or (step < 0 and self.cursor.choose(step).path == self.cursor.path):
            self._history_depth = max(0, min(self._history_depth - step, len(self._history)))
            self._input.set(self._history[-self._history_depth] if self._history_depth else "")
        else:
            super().action_choose(step)

    def action_leave(self) -> None:
        if self._input.value or self._setup or self._is_rewording or self._pen:
            self._input.set("")
            self._setup = self._pen = None
            self._is_rewording, self._history_depth = False, 0
            self.tell("")
        else:
            super().action_leave()

    # Edits.

    @contextmanager
    def editing(self) -> Iterator[Editor]:
        """Surround an edit at the cursor, and show what came of it."""
        editor = self.editor
        editor.cursor = self.cursor
        editor.notices.clear()
        try:
            yield editor
        finally:
            self.go_to(editor.cursor)  # A line of several moves can be refused half way.
        self.after_change()
        if editor.notices:
            self.tell(" ".join([*editor.notices, "Ctrl-Z undoes it."]))

    def after_change(self) -> None:
        """Called after each edit."""

    def action_enter(self, text: str) -> None:
        with self.editing() as editor:
            enter(editor, text)

    def submit_move(self, move: str) -> None:
        self.action_enter(move)

    def action_reword(self) -> None:
        self._is_rewording, self.editor.cursor = True, self.cursor
        self._input.set(self.editor.words)
        self.tell("Change the comment, then Enter; Esc leaves it as it was.")

    def action_review(self) -> None:
        verdict = self.cursor.verdict

        def adopt(game: Game) -> None:
            if self.cursor.verdict is not verdict:
                self.tell("The review is dropped, as the game has changed.")
                return
            with self.editing() as editor:
                editor.adopt(game)
            how = "Type L for a lesson, and [ or ] to go from mark to mark."
            self.tell(" ".join([captions.review_summary(game), *editor.notices, how]))

        self.start_review(verdict, adopt)

    def action_open(self, step: int) -> None:
        try:
            self.load(self.stored.another(self.stored.number + step))
        except IndexError as error:
            raise ValueError(f"the file has games 1 to {error}") from None

    def action_new(self) -> None:
        self.load(self.stored.another(None))

    # Setting up a position.

    def action_copy_setup(self) -> None:
        tag = f'[Setup "{self.cursor.position.setup}"]'
        self.copy_to_clipboard(tag)
        self.tell(f"copied: {tag}")

    def action_setup(self) -> None:
        if self.cursor.verdict.moves:
            raise ValueError("a setup comes before the moves: type new first")
        self._setup, self._pen = Scene(self.cursor.position), None

    def _submit_setup(self, setup: Scene, text: str) -> None:
        position = setup.position
        if not text:
            with self.editing() as editor:
                editor.set_up(position)
            self._setup = None
            return
        seats = position.rules.seats
        for word in re.findall(r"\w+", fold(text).lower()):
            if word in board.NUMBERS:
                position = _toggled(position, board.NUMBERS[word])
            elif word == "clear":
                position = replace(position, cells=bytes(len(board.HOLES)))
            elif word != "next":
                turn = seats.index(one_of(word, seats)) - position.place
                position = replace(position, played=position.played + turn)
        self._setup = Scene(position)

    def _click_in_setup(self, setup: Scene, hole: int) -> None:
        position = setup.position
        if position.owner(hole):
            self._setup = Scene(position, selected=None if hole == setup.selected else hole)
        elif setup.selected is not None:
            moved = position.after_route(bytes((setup.selected, hole)))
            self._setup = Scene(replace(moved, played=position.played))
        self.tell("")

    # Drawing with the mouse.

    def action_pen(self, colour: str) -> None:
        self._pen = colour
        self.tell("Drag for an arrow, or click for a ring. Esc puts the pen down.")

    def on_mouse_down(self, event: events.MouseDown) -> None:
        is_drawing = self._pen or event.button == _RIGHT_BUTTON
        self._drawing_from = self.hole_under(event) if is_drawing else None

    def on_mouse_up(self, event: events.MouseUp) -> None:
        start, end = self._drawing_from, self.hole_under(event)
        if start is None or end is None:
            return
        if self._setup:
            self._setup = Scene(_toggled(self._setup.position, end))
            self.tell("")
            return
        colour = _MODIFIER_COLOURS.get((event.ctrl or event.shift, event.meta)) or self._pen or "G"
        with self.answering(), self.editing() as editor:
            editor.toggle_drawing(
                Ring(colour, start) if start == end else Arrow(colour, start, end)
            )

    def click_hole(self, hole: int) -> None:
        if self._drawing_from is not None:
            return  # The same press has drawn something, or added or removed a piece.
        if self._setup:
            self._click_in_setup(self._setup, hole)
        else:
            super().click_hole(hole)


def _toggled(position: Position, hole: int) -> Position:
    """Remove the piece on a hole, or put one of the seat to move there if it is empty."""
    cells = bytearray(position.cells)
    cells[hole] = 0 if cells[hole] else position.place + 1
    return replace(position, cells=bytes(cells))
