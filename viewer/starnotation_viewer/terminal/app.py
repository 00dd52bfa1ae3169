"""What the viewer and the editor share: Textual's keys, mouse, timers and resizing."""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar, TypeVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from starnotation.analysis.annotation import annotated
from starnotation.analysis.hints import Hint, hints_for
from starnotation.analysis.limits import Limit
from starnotation.analysis.review import SearchRequest, review_game
from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import is_reviewed
from starnotation.engines.subprocess_engine import EngineError
from starnotation.record.game import Game
from starnotation.rules import board
from starnotation_viewer import captions
from starnotation_viewer.scene import Scene
from starnotation_viewer.study import next_mark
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

Answer = TypeVar("Answer")
_SECONDS_A_HOP = 0.14
_HINT_LIMIT = Limit(seconds=0.4)
_PAGE_STEPS = {"up": -1, "down": 1, "pageup": -20, "pagedown": 20, "space": 20}
_PAGE_STEPS |= dict.fromkeys(("home", "g"), -(1 << 40)) | dict.fromkeys(("end", "G"), 1 << 40)


class Sheet(Widget):
    """Shows lines that are already laid out."""

    DEFAULT_CSS = "Sheet { height: 1fr; }"
    ALLOW_SELECT = False
    drawn = Screen([])

    def redraw(self, drawn: Screen) -> None:
        """Only the lines that differ are painted again."""
        before, self.drawn = self.drawn.lines, drawn
        if len(before) != len(drawn.lines):
            self.refresh()
        for y, (old, new) in enumerate(zip(before, drawn.lines, strict=False)):
            if old != new or old.style != new.style:
                self.refresh(Region(0, y, self.size.width, 1))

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
        self._pointed: int | None = None
        self._reviewing = ""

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
            drawn = Screen([*map(Text, wrapped(words, max(2, width)))])
        elif self.page:
            drawn = self.page.draw(self.look, width, height)
        else:
            shown = self.dressed()
            shown = replace(shown, pointed=self._pointed, status=shown.status or self._reviewing)
            drawn = draw_screen(shown, self.look, width, height)
        self._sheet.redraw(drawn)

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

    def go_to_round(self, number: int) -> None:
        """To its first move."""
        start, end = self.cursor.verdict.line.start, self.cursor.end()
        last = end.last.before.round if end.last else start.round
        if start.round <= number <= last:
            self.go(
                self.cursor.at(max(1, (number - 1) * len(start.rules.seats) - start.played + 1))
            )
        else:
            self.tell(
                f"there is no round {number}: they run from {start.round} to {last}", is_alarm=True
            )

    def _go_to_a_mark(self, step: int) -> None:
        if found := next_mark(self.cursor, step):
            self.go(found)
        elif any(played.mark for played in self.cursor.moves()):
            self.tell(f"there is no {'later' if step > 0 else 'earlier'} mark")
        else:
            self.tell("no move is marked; a review marks the mistakes")

    def steer(self, key: str) -> bool:
        """Act on a key that means the same in both apps; false if it is none."""
        cursor = self.cursor
        places = {
            "left": cursor.back,
            "up": lambda: cursor.choose(-1),
            "down": lambda: cursor.choose(1),
            "pageup": lambda: cursor.at(cursor.number - 10),
            "pagedown": lambda: cursor.at(cursor.number + 10),
            "escape": lambda: cursor.parent() if cursor.path else cursor,
            **dict.fromkeys(("home", "g"), lambda: cursor.at(0)),
            **dict.fromkeys(("end", "G"), cursor.end),
        }
        if key in places:
            self.go(places[key]())
        elif key == "right":
            (self.go if cursor.is_at_end else self.fly)(cursor.forward())
        elif key in ("left_square_bracket", "right_square_bracket"):
            self._go_to_a_mark(1 if key.startswith("right") else -1)
        elif key == "r":
            self._review()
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
            waiting, position = self.shown, self.cursor.position

            def show(hint: Hint) -> None:
                if self.shown is waiting:  # else a key has been pressed, and the hint is stale
                    words = f"hint for {position.seat}: {captions.hint_words(hint)}"
                    self.tell(words, scene=Scene.of_move(position, hint.move))

            self.think(lambda: hints_for(position, _HINT_LIMIT)[0], show)

    def think(self, work: Callable[[], Answer], then: Callable[[Answer], None]) -> None:
        """Work on a thread that neither a key nor leaving waits for."""

        def run() -> None:
            with suppress(RuntimeError):  # the app has ended meanwhile
                try:
                    self.call_from_thread(then, work())
                except (EngineError, ValueError) as error:
                    self.call_from_thread(self.thinking_failed, error)

        threading.Thread(target=run, daemon=True).start()

    def thinking_failed(self, error: Exception) -> None:
        self.tell(str(error), is_alarm=True)

    def _review(self) -> None:
        verdict = self.cursor.verdict
        if self._reviewing or not verdict.valid or not verdict.moves:
            why = (
                "a review is under way"
                if self._reviewing
                else "only a valid game's moves can be reviewed"
            )
            self.tell(why)
            return

        def with_progress(
            ask: Callable[[SearchRequest], Hint], asked: list[SearchRequest]
        ) -> Iterator[Hint]:
            for done, question in enumerate(asked):
                if done % 8 == 0 and len(asked) >= len(verdict.moves):
                    self.call_from_thread(self._show_progress, done / len(asked))
                yield ask(question)

        def done(game: Game) -> None:
            self._reviewing = ""
            self.reviewed(verdict, game)

        self._show_progress(0)
        again = is_reviewed(verdict.game)
        self.think(
            lambda: annotated(review_game(verdict, map_requests=with_progress), again=again), done
        )

    def _show_progress(self, share: float) -> None:
        self._reviewing = f"reviewing {share:.0%}"
        self.redraw()

    def reviewed(self, verdict: Verdict, game: Game) -> None:
        """A review of `verdict` has ended, and made `game`."""
        raise NotImplementedError

    def move_by_click(self, move: str) -> None:
        raise NotImplementedError

    def _turn(self, *, flip: bool) -> None:
        seats, bottom = self.cursor.position.rules.seats, self.look.bottom
        following = seats[(seats.index(bottom) + 1) % len(seats)] if bottom in seats else seats[0]
        self.look = replace(self.look, bottom=board.opposite(bottom) if flip else following)
        self.redraw()

    def cover(self, page: pages.Page | None) -> None:
        self.page = page
        self.redraw()

    def steer_page(self, page: pages.Page, key: str, sign: str | None = None) -> None:
        if page.narrow and (key == "backspace" or (sign and sign.isprintable())):
            page.type(key if key == "backspace" else str(sign))
            self.redraw()
            return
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

    def on_mouse_move(self, event: events.MouseMove) -> None:
        under = self._sheet.drawn.clicked(event.screen_x, event.screen_y)
        if (hole := under if isinstance(under, int) else None) != self._pointed:
            self._pointed = hole
            self.redraw()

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
        """Show where the piece there can go; or take the one that is held there."""
        position, scene = self.cursor.position, self.shown.scene
        if scene and scene.chosen is not None and not position.cells[hole]:
            self.move_by_click(f"{board.NAMES[scene.chosen]}-{board.NAMES[hole]}")
            return
        if not position.cells[hole] or (scene and scene.chosen == hole):
            self.tell("" if position.cells[hole] else f"that hole is {board.NAMES[hole]}")
            return
        ends = sorted(position.routes_from(hole))
        reach = f"can go to {' '.join(board.NAMES[end] for end in ends)}" if ends else "cannot move"
        scene = Scene(position, offered=tuple(ends), chosen=hole)
        self.tell(f"the piece on {board.NAMES[hole]} {reach}", scene=scene)
