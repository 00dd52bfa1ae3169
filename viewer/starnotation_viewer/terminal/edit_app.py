"""The editor: the viewer's screen with an input line."""

import re
from collections.abc import Callable
from dataclasses import replace

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Label

from starnotation.editing.editor import Editor
from starnotation.editing.entry import enter
from starnotation.files import reason
from starnotation.formats.rewriting.record_file import ChangedMeanwhile
from starnotation.formats.rewriting.stored_game import StoredGame
from starnotation.rules import board
from starnotation_viewer.terminal import pages
from starnotation_viewer.terminal.app import BoardApp
from starnotation_viewer.terminal.look import Look
from starnotation_viewer.terminal.screen import Shown

_KEYS = ("k3-m5 move", "# comment", "^Z undo", "←→ step", "h hint", "F1 help", "^Q quit")
_STEERING = ("left", "right", "home", "end", "up", "down", "pageup", "pagedown", "escape", "f1")
_SHORTCUTS = {"ctrl+z": "undo", "ctrl+y": "redo"}
_AS_KEYS = {"flip": "f", "turn": "t", "help": "f1", "hint": "h", "comments": "c"}


class _Line(Input):
    """Takes every key in the order typed, so that a fast typist's next move is never mixed in."""

    def __init__(self, take_key: Callable[[str], bool]) -> None:
        super().__init__(compact=True, select_on_focus=False)
        self.cursor_blink = False
        self._take_key = take_key

    def on_key(self, event: events.Key) -> None:
        if event.key == "backspace":
            self.action_delete_left()
        elif not self._take_key(event.key):
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        self.insert_text_at_cursor(" ".join(event.text.split()))
        event.stop()
        event.prevent_default()


class EditApp(BoardApp):
    HELP = pages.EDIT_HELP
    ROWS_BELOW = 1
    CSS = f"""{BoardApp.CSS}
    Horizontal {{ height: 1; }}
    Label {{ text-style: bold; }}
    Input, Input:focus {{ width: 1fr; background: ansi_default; color: ansi_default; }}
    Input > .input--cursor {{ background: ansi_default; color: ansi_default; text-style: reverse; }}
    """

    def __init__(self, stored: StoredGame, look: Look) -> None:
        self._stored, self._editor = stored, Editor(stored.verdict, stored.save)
        super().__init__(self._editor.cursor, look)
        self._input = _Line(self._take_key)
        self._prompt = Label(markup=False)
        self.shown = replace(self.shown, notice=self._welcome())

    def _welcome(self) -> str:
        new = ["A new game. Type a move, such as k3-m5, and Enter."] * self._stored.is_new
        return " ".join([*new, *self._stored.verdict.game.notes])

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield Horizontal(self._prompt, self._input)

    def dressed(self) -> Shown:
        self._prompt.update(f" {self.cursor.position.seat}> ")
        number, count = self._stored.number, self._stored.count
        return replace(self.shown, game=f"game {number}/{max(number, count)}", keys=_KEYS)

    def _take_key(self, key: str) -> bool:
        """Act on a key before the input line does; false leaves it to the line."""
        text = self._input.value
        if text == "h" and key != "enter" and key not in tuple("0123456789ei"):
            text = self._input.value = ""  # it was the hint key, and starts no move or word
        if key in ("enter", "escape"):
            self._input.clear()
        if key in _SHORTCUTS or key == "enter":
            self._enter(_SHORTCUTS.get(key, text))
        elif key not in _STEERING or (text and key in _STEERING[:4]):
            return False
        elif self.page:
            self.steer_page(self.page, key)
        else:
            self.steer(key)
        return True

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.page and event.value:
            self.cover(None)
        # h also starts a move from that file, so it stays on the line; see `_take_key`.
        if event.value == self._input.value == "h":
            self.steer("h")

    def _enter(self, text: str) -> None:
        text = re.sub(r"^h(?=[ei][0-9])", "", text)  # the hint key, then a move from e or i
        word = text.strip().lstrip(":/")
        word = word if word == "G" else word.lower()
        self.cover(None)
        if word in ("q", "quit", "exit"):
            self.exit(0)
        elif word.isdecimal() and len(word) < 9:
            self.go_to_number(int(word))
        elif word in ("n", "p", "new", "reload"):
            step = {"n": 1, "p": -1, "reload": 0}.get(word)
            self._open(None if step is None else self._stored.number + step)
        elif word and not (word not in _STEERING and self.steer(_AS_KEYS.get(word, word))):
            self._change(lambda: enter(self._editor, text.strip().lstrip(":/")))

    def click_hole(self, hole: int) -> None:
        chosen = self.shown.scene.chosen if self.shown.scene else None
        if chosen is None or self.cursor.position.cells[hole]:
            super().click_hole(hole)
        else:
            self._change(lambda: self._editor.play(f"{board.NAMES[chosen]}-{board.NAMES[hole]}"))

    def _change(self, change: Callable[[], None]) -> None:
        self._editor.cursor, refusal = self.cursor, ""
        try:
            change()
        except ValueError as error:
            refusal = f"refused: {error}"
        except ChangedMeanwhile:
            refusal = "not saved: the file was changed by someone else; reload takes it as it is"
        except OSError as error:
            refusal = f"not saved, and so not done: {reason(error)}"
        self.go(self._editor.cursor)
        if refusal:
            self.tell(refusal, is_alarm=True)

    def _open(self, number: int | None) -> None:
        try:
            stored = self._stored.another(number)
        except IndexError as error:
            self.tell(f"the file has games 1 to {error}", is_alarm=True)
        except (ValueError, OSError) as error:
            self.tell(f"cannot open that game: {error}", is_alarm=True)
        else:
            self._stored, self._editor = stored, Editor(stored.verdict, stored.save)
            self.show(Shown(self._editor.cursor, notice=self._welcome()))
