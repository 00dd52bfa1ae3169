"""The viewer: stepping, playing and choosing among a file's games."""

from copy import copy
from dataclasses import replace

from textual import events
from textual.timer import Timer

from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation_viewer.terminal import pages
from starnotation_viewer.terminal.app import BoardApp
from starnotation_viewer.terminal.library import Library
from starnotation_viewer.terminal.look import Look
from starnotation_viewer.terminal.screen import Shown

_KEYS = ("←→ move", "↑↓ line", "space play", "f flip", "h hint", "l games", "? help", "q quit")
_PACES = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_SECONDS_A_MOVE = 1.0


class ViewApp(BoardApp):
    HELP = pages.VIEW_HELP

    def __init__(self, library: Library, number: int, move: int | None, look: Look) -> None:
        super().__init__(opening_place(library.verdict(number), move), look)
        self._library, self._number = library, number
        self._player: Timer | None = None
        self._digits = ""
        self.shown = replace(self.shown, notice="; ".join(self.cursor.verdict.game.notes))

    def dressed(self) -> Shown:
        status = f"playing x{self.pace:g}" if self._player else ""
        status = f"go to {self._digits}_" if self._digits else status
        return replace(
            self.shown, game=self._library.place(self._number), status=status, keys=_KEYS
        )

    def on_key(self, event: events.Key) -> None:
        key = event.key
        digits, self._digits = self._digits, ""
        if self.page and key != "q":
            self.steer_page(self.page, key)
        elif key in ("plus", "equals_sign", "minus"):
            self._change_pace(-1 if key == "minus" else 1)
        elif key == "space" and not self._player:
            self.go(self.cursor.at(0) if self.cursor.is_at_end else self.cursor)
            self._play_on()
        else:
            if key not in ("f", "t"):
                self._pause()
            self._act(key, digits)

    def _act(self, key: str, digits: str) -> None:
        if key == "q":
            self.exit(0)
        elif key in tuple("0123456789") or (digits and key == "backspace"):
            # Each digit goes there at once; Enter only closes the number.
            self._digits = digits[:-1] if key == "backspace" else (digits + key)[-7:]
            self.go_to_number(int(self._digits or self.cursor.number))
        elif key in ("n", "p"):
            self._open(self._number + (1 if key == "n" else -1))
        elif key == "l":
            self.cover(pages.games_page(self._library, self.look, self._number, self._open))
        elif not self.steer(key):
            self.redraw()

    def _open(self, number: int) -> None:
        count = self._library.count(number)
        if 1 <= number <= count:
            self._number = number
            self.go(opening_place(self._library.verdict(number), None))
        elif number > count and self._library.trouble:
            self.tell(f"the rest cannot be read: {self._library.trouble}", is_alarm=True)
        else:
            self.tell(f"this is the {'last' if number > count else 'first'} game of the file")

    def _change_pace(self, step: int) -> None:
        self.pace = _PACES[max(0, min(len(_PACES) - 1, _PACES.index(self.pace) + step))]
        self.tell(f"speed x{self.pace:g}")

    def _play_on(self) -> None:
        cursor = self.cursor.forward()
        hops = max(0, len(cursor.last.move.numbers) - 2) if cursor.last else 0
        seconds = _SECONDS_A_MOVE * (1 + hops / 7) / self.pace
        self._player = None if cursor.is_at_end else self.set_timer(seconds, self._play_on)
        self.fly(cursor)

    def _pause(self) -> None:
        if self._player:
            self._player.stop()
            self._player = None

    def on_mouse_down(self) -> None:
        self._pause()


def opening_place(verdict: Verdict, move: int | None) -> Cursor:
    """The move asked for; else the start, or the fault of an invalid game."""
    # Tags that give no position still get a board, for their problem to be shown beside.
    if not verdict.start:
        verdict = copy(verdict)
        verdict.start = verdict.line.start
    cursor = Cursor(verdict)
    return cursor.at(move) if move is not None else cursor if verdict.valid else cursor.end()
