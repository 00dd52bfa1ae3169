"""Set up a position by moving any piece to any empty hole, and choosing the seat to move.

The editor, which is the viewer's screen with an input line.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Label

from starnotation.checking.verdict import Verdict
from starnotation.editing.editor import Editor, colour_named, enter
from starnotation.files.rewrite import StoredGame
from starnotation.paths import ChangedMeanwhile, error_reason
from starnotation.problems.wording import one_of
from starnotation.record.arrows import COLOURS, Arrow, Ring
from starnotation.record.game import Game
from starnotation.rules.position import Position
from starnotation_viewer import captions
from starnotation_viewer.scene import Scene
from starnotation_viewer.terminal import help_text
from starnotation_viewer.terminal.app import BoardApp
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.screen import ViewState


@dataclass
class SetupEditor:
    position: Position
    selected: int | None = None

    @property
    def scene(self) -> Scene:
        return Scene(self.position, selected=self.selected)

    @property
    def instructions(self) -> str:
        how = "click a piece, then any empty hole. Type a colour to give it the move"
        return f"setting up, {self.position.seat} to move: {how}. Enter keeps it, and Esc does not."

    def click(self, hole: int) -> None:
        if self.position.cells[hole]:
            self.selected = None if hole == self.selected else hole
        elif self.selected is not None:
            moved = self.position.after_route(bytes((self.selected, hole)))
            self.position = replace(moved, played=self.position.played)
            self.selected = None

    def set_seat_to_move(self, colour: str) -> None:
        seats = self.position.rules.seats
        round_start = self.position.played - self.position.place
        played = round_start + seats.index(one_of(colour, seats))
        self.position = replace(self.position, played=played)


_KEYS = ("k3-m5 move", "# comment", "^Z undo", "←→ step", "h hints", "F1 help", "^Q quit")
# While the input line has text, these keys move its caret.
_CARET_KEYS = ("left", "right", "home", "end")
_NAVIGATION_KEYS = (*_CARET_KEYS, "up", "down", "pageup", "pagedown", "escape", "f1")
_SHORTCUTS = {"ctrl+z": "undo", "ctrl+y": "redo", "ctrl+e": "reword"}
# Typed commands that do the same as a key of the viewer.
_COMMAND_KEYS = {"flip": "f", "turn": "t", "help": "f1", "hint": "h", "comments": "c"}
_COMMAND_KEYS |= {"review": "r", "[": "left_square_bracket", "]": "right_square_bracket"}
_RIGHT_BUTTON = 3
# The colour of an arrow, by whether Ctrl or Shift is held and whether Alt is, as on lichess.
_MODIFIER_COLOURS = {(True, False): "R", (False, True): "B", (True, True): "Y"}


class _InputLine(Input):
    """An input that handles each key as it arrives, so that quickly typed moves stay apart."""

    def __init__(self, intercept_key: Callable[[str], bool]) -> None:
        super().__init__(compact=True, select_on_focus=False)
        self.cursor_blink = False
        self._intercept_key = intercept_key

    def on_key(self, event: events.Key) -> None:
        if event.key == "backspace":
            self.action_delete_left()
        elif not self._intercept_key(event.key):
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        self.insert_text_at_cursor(" ".join(event.text.split()))
        event.stop()
        event.prevent_default()


class EditApp(BoardApp):
    HELP = help_text.EDIT_HELP
    ROWS_BELOW = 1
    CSS = f"""{BoardApp.CSS}
    Horizontal {{ height: 1; }}
    Label {{ text-style: bold; }}
    Input, Input:focus {{ width: 1fr; background: ansi_default; color: ansi_default; }}
    Input > .input--cursor {{ background: ansi_default; color: ansi_default; text-style: reverse; }}
    """

    def __init__(self, stored: StoredGame, appearance: Appearance) -> None:
        self._load(stored)
        super().__init__(self.editor.cursor, appearance)
        self._input = _InputLine(self._intercept_key)
        self._prompt = Label(markup=False)
        self._history: list[str] = []
        self._history_depth = 0  # How many lines back in the history the input line is.
        self._setup: SetupEditor | None = None
        self._is_rewording = self._save_failed = False
        self._h_may_start_word = False
        self._pen: str | None = None  # The colour in which the left button draws, if it does.
        self._drawing_from: int | None = None
        self.state = replace(self.state, notice=self.welcome())

    def _load(self, stored: StoredGame) -> None:
        self.stored, self.editor = stored, Editor(stored.verdict, stored.save)

    def welcome(self) -> str:
        new = ["A new game. Type a move, such as k3-m5, and Enter."] if self.stored.is_new else []
        return " ".join([*new, *self.stored.verdict.game.notes])

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield Horizontal(self._prompt, self._input)

    def full_state(self) -> ViewState:
        prompt = f" {'comment' if self._is_rewording else self.cursor.position.seat}> "
        if self._prompt.content != prompt:
            self._prompt.update(prompt)
        number, count = self.stored.number, self.stored.count
        state = replace(self.state, game=f"game {number}/{max(number, count)}", keys=_KEYS)
        if self._pen:
            state = replace(state, status=f"{COLOURS[self._pen]} pen")
        if setup := self._setup:
            return replace(state, scene=setup.scene, notice=state.notice or setup.instructions)
        return state

    def _intercept_key(self, key: str) -> bool:
        """Handle a key before the input line sees it. Return False to pass it on."""
        self._handle_hint_key(key)
        text = self._input.value
        if key == "enter":
            self._submit(text)
        elif key == "escape" and (text or self._setup or self._is_rewording or self._pen):
            self._set_line("")
            self._setup = self._pen = None
            self._is_rewording, self._history_depth = False, 0
            self.go_to(self.cursor)
        elif key in _SHORTCUTS:
            self.run_line(_SHORTCUTS[key])
        elif key in ("up", "down") and not self.overlay and self._recall(1 if key == "up" else -1):
            pass
        elif key not in _NAVIGATION_KEYS or (text and key in _CARET_KEYS):
            return False
        elif self.overlay:
            self.handle_overlay_key(self.overlay, key)
        else:
            self.handle_common_key(key)
        return True

    def _handle_hint_key(self, key: str) -> None:
        """Switch the hints as soon as `h` is typed, and back if it starts a move or a command."""
        text = self._input.value
        if self._h_may_start_word and text in ("h", "he", "hi"):
            if text == "h" and key in ("e", "i"):
                return  # This may be `help`, `hint`, or an h followed by a move such as e5-i5.
            starts_word = key.isdigit() if text == "h" else not key.isdigit()
            if starts_word:
                self.toggle_analysis()
            else:
                self._set_line(text := text[1:])
        self._h_may_start_word = key == "h" and not text and not self._is_rewording
        if self._h_may_start_word:
            self.toggle_analysis()

    def _set_line(self, text: str) -> None:
        self._input.value = text
        self._input.cursor_position = len(text)

    def _recall(self, step: int) -> bool:
        """Step through the input history, unless the key should select a variation instead."""
        is_busy = self._input.value or self._history_depth
        if not is_busy and (step < 0 or self.cursor.choose(-1).path != self.cursor.path):
            return False
        self._history_depth = max(0, min(len(self._history), self._history_depth + step))
        self._set_line(self._history[-self._history_depth] if self._history_depth else "")
        return True

    def on_input_changed(self) -> None:
        # The event's own value can be older than the Enter that opened the overlay.
        if self.overlay and self._input.value:
            self.show_overlay(None)

    def _submit(self, text: str) -> None:
        """Run the input line. A refused line stays in the input, so that it can be corrected."""
        self._set_line("")
        self._history_depth, self._save_failed = 0, False
        if text.strip() and self._history[-1:] != [text]:
            self._history.append(text)
        if self._is_rewording:
            self._is_rewording = False
            self._is_rewording = not self.apply_edit(lambda: self.editor.reword(text.strip()))
        elif self._setup and text.strip().lower() not in ("quit", "help"):
            self._submit_setup(self._setup, text.strip())
        else:
            self.run_line(text)
        if self.state.is_error and not self._save_failed:
            self._set_line(text)

    def run_line(self, text: str) -> None:
        if re.fullmatch(r"h[0-9]+\.?", text):  # The h was for hints, and the number is a move's.
            self.toggle_analysis()
            text = text[1:]
        text = text.strip().lstrip(":/")
        self.show_overlay(None)
        self.go_to(self.cursor)
        if text and not self.run_command(text if text == "G" else text.lower(), text):
            self._apply_user_edit(lambda: enter(self.editor, text))

    def run_command(self, word: str, text: str) -> bool:
        """Run a command about the screen or the file, and return whether `word` was one."""
        if word in ("q", "quit", "exit"):
            self.exit(0)
        elif number := re.fullmatch(r"([0-9]{1,8})(\.?)", word):
            (self.go_to_round if number[2] else self.go_to_number)(int(number[1]))
        elif word in ("n", "p", "new", "reload"):
            step = {"n": 1, "p": -1, "reload": 0}.get(word)
            self._open(None if step is None else self.stored.number + step)
        elif word == "reword":
            self._is_rewording, self.editor.cursor = True, self.cursor
            self._set_line(self.editor.words)
            self.show_notice("change the comment, then Enter; Esc leaves it as it was")
        elif word.split()[0] == "pen":
            self._take_pen(word.split()[1:])
        elif word == "copy":
            self.copy_to_clipboard(tag := f'[Setup "{self.cursor.position.setup}"]')
            self.show_notice(f"copied: {tag}")
        elif word == "setup" and self.cursor.verdict.moves:
            self.show_notice("a setup comes before the moves: type new first", is_error=True)
        elif word == "setup":
            self._setup = SetupEditor(self.cursor.position)
            self.redraw()
        else:
            return word not in _NAVIGATION_KEYS and self.handle_common_key(
                _COMMAND_KEYS.get(word, word)
            )
        return True

    def _submit_setup(self, setup: SetupEditor, text: str) -> None:
        if text:
            self.apply_edit(lambda: setup.set_seat_to_move(text.split()[-1]))
        elif self.apply_edit(lambda: self.editor.tag("Setup", setup.position.setup)):
            self._setup = None
            self.redraw()

    def _take_pen(self, words: list[str]) -> None:
        try:
            self._pen = colour_named(" ".join(words))
        except ValueError as error:
            self.show_notice(f"refused: {error}", is_error=True)
        else:
            self.show_notice("drag for an arrow, or click for a ring. Esc puts the pen down.")

    def on_mouse_down(self, event: events.MouseDown) -> None:
        is_drawing = (self._pen or event.button == _RIGHT_BUTTON) and not self._setup
        self._drawing_from = self.hole_under(event) if is_drawing else None

    def on_mouse_up(self, event: events.MouseUp) -> None:
        start, end = self._drawing_from, self.hole_under(event)
        if start is None or end is None:
            return
        modifiers = event.ctrl or event.shift, event.meta
        colour = _MODIFIER_COLOURS.get(modifiers) or self._pen or "G"
        drawing = Ring(colour, start) if start == end else Arrow(colour, start, end)
        self.apply_edit(lambda: self.editor.toggle_drawing(drawing))

    def click_hole(self, hole: int) -> None:
        if self._drawing_from is not None:
            return  # The same press has drawn an arrow or a ring.
        if self._setup:
            self._setup.click(hole)
            self.go_to(self.cursor)
        else:
            super().click_hole(hole)

    def submit_move(self, move: str) -> None:
        self._apply_user_edit(lambda: self.editor.play(move))

    def _apply_user_edit(self, edit: Callable[[], None]) -> None:
        self.editor.before_a_move = self.before_a_move
        try:
            self.apply_edit(edit)
        finally:
            self.editor.before_a_move = bool

    def before_a_move(self) -> None:
        """Raise `ValueError` if the user may not move at the editor's cursor."""

    def apply_edit(self, edit: Callable[[], None]) -> bool:
        """Make an edit and show the outcome. Return whether it was made and saved."""
        self.editor.cursor, refusal = self.cursor, ""
        self.editor.notices.clear()
        try:
            edit()
        except ValueError as error:
            refusal = f"refused: {error}"
        except ChangedMeanwhile:
            self._save_failed = True
            refusal = "not saved: the file was changed by someone else; reload takes it as it is"
        except OSError as error:
            refusal = f"not saved, and so not done: {error_reason(error)}"
        self.go_to(self.editor.cursor)
        if refusal:
            self.show_notice(refusal, is_error=True)
        else:
            self.after_change()
            if self.editor.notices:
                self.show_notice(" ".join([*self.editor.notices, "Ctrl-Z undoes it."]))
        return not refusal

    def after_change(self) -> None:
        """Called after each edit, and when another game is opened."""

    def review_finished(self, verdict: Verdict, game: Game) -> None:
        if self.cursor.verdict is not verdict:
            self.show_notice("the review is dropped, as the game has changed")
        elif self.apply_edit(lambda: self.editor.adopt(game)):
            how = "Type [ or ] to go from mark to mark."
            self.show_notice(" ".join([captions.review_summary(game), *self.editor.notices, how]))

    def _open(self, number: int | None) -> None:
        try:
            stored = self.stored.another(number)
        except IndexError as error:
            self.show_notice(f"the file has games 1 to {error}", is_error=True)
        except (ValueError, OSError) as error:
            self.show_notice(f"cannot open that game: {error}", is_error=True)
        else:
            self._load(stored)
            self.set_state(ViewState(self.editor.cursor, notice=self.welcome()))
            self.after_change()
