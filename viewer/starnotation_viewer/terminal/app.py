"""What the viewer and the editor share: Textual's keys, mouse, timers and resizing."""

import asyncio
import signal
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from starnotation.analysis.budget import Limit
from starnotation.analysis.hints import hints_for
from starnotation.checking.cursor import Cursor
from starnotation.rules import board
from starnotation_viewer import captions
from starnotation_viewer.scene import Scene
from starnotation_viewer.terminal import pages
from starnotation_viewer.terminal.look import Look
from starnotation_viewer.terminal.screen import (
    LEAST_HEIGHT,
    LEAST_WIDTH,
    Screen,
    Shown,
    draw_screen,
    wrapped,
)

_SECONDS_A_HOP = 0.14
_HINT_LIMIT = Limit(seconds=0.4)
_PAGE_STEPS = {"up": -1, "down": 1, "pageup": -20, "pagedown": 20, "space": 20}
_PAGE_STEPS |= dict.fromkeys(("home", "g"), -(1 << 40)) | dict.fromkeys(("end", "G"), 1 << 40)


class Sheet(Widget):
    """Shows lines that are already laid out."""

    DEFAULT_CSS = "Sheet { height: 1fr; }"
    ALLOW_SELECT = False
    drawn = Screen([])

    def render_line(self, y: int) -> Strip:
        line = self.drawn.lines[y] if y < len(self.drawn.lines) else Text()
        strip = Strip(Text.assemble(line).render(self.app.console)).apply_style(self.rich_style)
        return strip.adjust_cell_length(self.size.width, self.rich_style)


class BoardApp(App[int]):
    """Exits with the status for the command."""

    ENABLE_COMMAND_PALETTE = False
    CSS = "Screen { background: ansi_default; color: ansi_default; overflow: hidden; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]
    ROWS_BELOW = 0
    HELP = ""

    def __init__(self, cursor: Cursor, look: Look) -> None:
        super().__init__(ansi_color=True)
        self.shown, self.look = Shown(cursor), look
        self.page: pages.Page | None = None
        self.pace = 1.0
        self._sheet = Sheet()
        self._flight: Timer | None = None

    @property
    def cursor(self) -> Cursor:
        return self.shown.cursor

    def compose(self) -> ComposeResult:
        yield self._sheet

    def on_mount(self) -> None:
        # Leave by the front door, so that the terminal is put back.
        with suppress(NotImplementedError, AttributeError, RuntimeError):
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
                asyncio.get_running_loop().add_signal_handler(number, self.exit, 128 + number)
        self.redraw()

    def on_resize(self) -> None:
        self.call_next(self.redraw)

    def action_interrupt(self) -> None:
        self.exit(128 + signal.SIGINT)

    def dressed(self) -> Shown:
        """What is shown, with this app's own game label, status and keys."""
        return self.shown

    def redraw(self) -> None:
        width, height = self.size.width, self.size.height - self.ROWS_BELOW
        if width < LEAST_WIDTH or height < LEAST_HEIGHT:
            needs = f"{LEAST_WIDTH}x{LEAST_HEIGHT + self.ROWS_BELOW}"
            size = f"{width}x{self.size.height}"
            words = f"The board needs {needs}; this terminal is too small, at {size}."
            self._sheet.drawn = Screen([*map(Text, wrapped(words, max(2, width)))])
        elif self.page:
            self._sheet.drawn = self.page.draw(self.look, width, height)
        else:
            self._sheet.drawn = draw_screen(self.dressed(), self.look, width, height)
        self._sheet.refresh()

    def show(self, shown: Shown) -> None:
        """Whatever is shown next ends an animation at once."""
        if self._flight:
            self._flight.stop()
        self.shown = shown
        self.redraw()

    def go(self, cursor: Cursor) -> None:
        self.show(Shown(cursor))

    def tell(self, notice: str, *, is_alarm: bool = False, scene: Scene | None = None) -> None:
        notice = notice[:1].upper() + notice[1:] if notice.split(" ")[0].isalpha() else notice
        self.show(Shown(self.cursor, scene=scene, notice=notice, is_alarm=is_alarm))

    def fly(self, cursor: Cursor, hops: int = 1) -> None:
        """Go to a move, and show its chain hop by hop."""
        played = cursor.last
        if not played or hops >= len(played.move.numbers) - 1:
            self.go(cursor)
            return
        self.show(Shown(cursor, scene=Scene.in_flight(played, hops)))
        self._flight = self.set_timer(
            _SECONDS_A_HOP / self.pace, lambda: self.fly(cursor, hops + 1)
        )

    def go_to_number(self, number: int) -> None:
        last = self.cursor.end().number
        if number > last:
            self.tell(f"there is no move {number}: moves run from 0 to {last}", is_alarm=True)
        else:
            self.go(self.cursor.at(number))

    def steer(self, key: str) -> bool:
        """Act on a key that means the same in both apps; false if it is none."""
        cursor = self.cursor
        places = {
            "left": cursor.back,
            "up": lambda: cursor.choose(-1),
            "down": lambda: cursor.choose(1),
            "pageup": lambda: cursor.at(cursor.number - 10),
            "pagedown": lambda: cursor.at(cursor.number + 10),
            "escape": lambda: cursor,
            **dict.fromkeys(("home", "g"), lambda: cursor.at(0)),
            **dict.fromkeys(("end", "G"), cursor.end),
        }
        if key in places:
            self.go(places[key]())
        elif key == "right":
            (self.go if cursor.is_at_end else self.fly)(cursor.forward())
        elif key in ("f", "t"):
            self._turn(flip=key == "f")
        elif key == "h":
            self._ask_for_a_hint()
        elif key == "c":
            self.cover(pages.comments_page(self.shown, self.look, self.size.width))
        elif key in ("question_mark", "f1"):
            self.cover(pages.help_page(self.HELP, self.look))
        else:
            return False
        return True

    def _ask_for_a_hint(self) -> None:
        if fault := self.cursor.fault:
            self.tell(f"no hint here: {fault.message}", is_alarm=True)
        elif self.cursor.position.outcome:
            self.tell("no hint: the game is over")
        else:
            self.tell("thinking")
            self.run_worker(self._think(self.shown), exclusive=True)

    async def _think(self, waiting: Shown) -> None:
        """On a thread, so that keys still answer; if one has been pressed, the hint is stale."""
        position = waiting.cursor.position
        (hint,) = await asyncio.to_thread(hints_for, position, _HINT_LIMIT)
        if self.shown is waiting:
            scene = Scene.of_move(position, hint.move)
            self.tell(f"hint for {position.seat}: {captions.hint_words(hint)}", scene=scene)

    def _turn(self, *, flip: bool) -> None:
        seats, bottom = self.cursor.position.rules.seats, self.look.bottom
        following = seats[(seats.index(bottom) + 1) % len(seats)] if bottom in seats else seats[0]
        self.look = replace(self.look, bottom=board.opposite(bottom) if flip else following)
        self.redraw()

    def cover(self, page: pages.Page | None) -> None:
        self.page = page
        self.redraw()

    def steer_page(self, page: pages.Page, key: str) -> None:
        if key in _PAGE_STEPS:
            page.scroll(_PAGE_STEPS[key], self.size.height - self.ROWS_BELOW)
            self.redraw()
            return
        self.cover(None)
        if key == "enter" and page.choose:
            page.choose(page.chosen)

    def on_mouse_scroll_down(self) -> None:
        self.steer_page(self.page, "down") if self.page else self.steer("right")

    def on_mouse_scroll_up(self) -> None:
        self.steer_page(self.page, "up") if self.page else self.steer("left")

    def on_click(self, event: events.Click) -> None:
        if page := self.page:
            row = page.top + event.screen_y - 1
            self.cover(None)
            if page.choose and event.screen_y > 0 and row < page.count(row + 1):
                page.choose(row)
        elif isinstance(
            target := self._sheet.drawn.clicked(event.screen_x, event.screen_y), Cursor
        ):
            self.go(target)
        elif target is not None:
            self.click_hole(target)

    def click_hole(self, hole: int) -> None:
        """Show where the piece there can go."""
        position, scene = self.cursor.position, self.shown.scene
        if not position.cells[hole] or (scene and scene.chosen == hole):
            self.tell("" if position.cells[hole] else f"that hole is {board.NAMES[hole]}")
            return
        ends = sorted(position.routes_from(hole))
        reach = f"can go to {' '.join(board.NAMES[end] for end in ends)}" if ends else "cannot move"
        scene = Scene(position, offered=tuple(ends), chosen=hole)
        self.tell(f"the piece on {board.NAMES[hole]} {reach}", scene=scene)
