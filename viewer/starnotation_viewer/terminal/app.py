"""What the viewer and the editor share: drawing, the mouse, and the commands that change nothing.

A method named `action_...` is run by a row of the table in `commands.py`. Like any other answer
to a key or a click, it refuses by raising `ValueError`, whose text the user then sees.
"""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import ClassVar

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from starnotation.checking.cursor import Cursor, move_number
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import is_reviewed
from starnotation.engine.hints import Hint, hints_for
from starnotation.engine.limits import Limit
from starnotation.paths import ChangedMeanwhile, error_reason
from starnotation.record.game import Game
from starnotation.reviewing.notes import annotated
from starnotation.reviewing.review import review_game
from starnotation.rules import board
from starnotation.rules.position import Position
from starnotation_viewer.review_data import lessons_of
from starnotation_viewer.scene import Scene, scenes_in_flight
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.commands import Mode, action_for, help_lines
from starnotation_viewer.terminal.panel import HINTS_SHOWN
from starnotation_viewer.terminal.screen import (
    MIN_HEIGHT,
    MIN_WIDTH,
    Frame,
    Overlay,
    ViewState,
    comments_overlay,
    draw_screen,
    wrapped,
)

SECONDS_PER_HOP = 0.14
# Live analysis shows a quick answer first, and then a better one.
_ANALYSIS_LIMITS = (Limit(seconds=0.25), Limit(seconds=2))


class _FrameWidget(Widget):
    """Displays a frame that is already laid out."""

    DEFAULT_CSS = "_FrameWidget { height: 1fr; }"
    ALLOW_SELECT = False
    frame = Frame([])

    def redraw(self, frame: Frame) -> None:
        """Show a new frame, repainting only the lines that changed."""
        before, self.frame = self.frame, frame
        for y, (old, new) in enumerate(zip_longest(before.lines, frame.lines)):
            if old != new:
                self.refresh(Region(0, y, self.size.width, 1))

    def render_line(self, y: int) -> Strip:
        line = self.frame.lines[y] if y < len(self.frame.lines) else Text()
        segments = Segment.apply_style(line.render(self.app.console), self.rich_style)
        return Strip(segments).adjust_cell_length(self.size.width, self.rich_style)


class BoardApp(App[int]):
    """The base of the terminal apps. Its return value is the command's exit status."""

    ENABLE_COMMAND_PALETTE = False
    CSS = "Screen { background: ansi_default; color: ansi_default; overflow: hidden; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]
    ROWS_BELOW = 0

    mode: Mode
    state: ViewState
    overlay: Overlay | None = None
    speed = 1.0
    wants_hints = False
    _animation: Timer | None = None
    _hovered: int | None = None
    _review_status = ""
    _last_lesson = 0
    _analysed: Position | None = None
    _hints: list[Hint] | None = None

    def __init__(self, appearance: Appearance) -> None:
        super().__init__(ansi_color=True)
        self.appearance, self._widget = appearance, _FrameWidget()

    @property
    def cursor(self) -> Cursor:
        return self.state.cursor

    def compose(self) -> ComposeResult:
        yield self._widget

    def on_mount(self) -> None:
        # Exit through Textual on a signal, so that it restores the terminal.
        with suppress(NotImplementedError, AttributeError, RuntimeError):
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
                asyncio.get_running_loop().add_signal_handler(number, self.exit, 128 + number)

    def on_resize(self) -> None:
        """This is also sent at the start."""
        self.call_next(self.redraw)

    def action_interrupt(self) -> None:
        self.exit(128 + signal.SIGINT)

    # What a subclass provides.

    def describe(self, state: ViewState) -> None:
        """Add the game's label, the status and the key hints to the state that will be drawn."""

    def shows_hints(self) -> bool:
        return self.wants_hints

    def submit_move(self, move: str) -> None:
        """Take a move that the user has made on the board."""

    # Drawing.

    def full_state(self) -> ViewState:
        self._analyse(self.cursor.position if self.shows_hints() else None)
        state = replace(self.state, hovered=self._hovered, hints=self._hints)
        self.describe(state)
        state.status = self._review_status or state.status
        return state

    def redraw(self) -> None:
        if not self._widget.is_mounted:
            return
        width, height = self.size
        needed = MIN_HEIGHT + self.ROWS_BELOW
        if width < MIN_WIDTH or height < needed:
            text = f"The board needs {MIN_WIDTH}x{needed}; this terminal has {width}x{height}."
            frame = Frame(wrapped(text, self.appearance, width))
        elif self.overlay:
            frame = self.overlay.draw(self.appearance, width, height - self.ROWS_BELOW)
        else:
            frame = draw_screen(self.full_state(), self.appearance, width, height - self.ROWS_BELOW)
        self._widget.redraw(frame)

    def set_state(self, state: ViewState) -> None:
        """Go to a new state, and stop any animation."""
        if self._animation:
            self._animation.stop()
        self.state = state

    def go_to(self, cursor: Cursor) -> None:
        self.set_state(ViewState(cursor))

    def tell(self, notice: str, scene: Scene | None = None, is_error: bool = False) -> None:
        self.set_state(ViewState(self.cursor, scene=scene, notice=notice, is_error=is_error))

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Surround the answer to an event: show why it failed, if it did, and redraw."""
        try:
            yield
        except ValueError as error:
            self.tell(f"refused: {error}", is_error=True)
        except ChangedMeanwhile:
            notice = "not saved: the file was changed by someone else; reload takes it as it is"
            self.tell(notice, is_error=True)
        except OSError as error:
            self.tell(f"not done: {error_reason(error)}", is_error=True)
        self.redraw()

    def animate_move(self, cursor: Cursor, hops: int = 0) -> None:
        """Go to a move, showing its chain one hop at a time."""
        self.go_to(cursor)
        scenes = scenes_in_flight(cursor)
        if hops < len(scenes):
            self.state.scene = scenes[hops]
            next_hop = partial(self.animate_move, cursor, hops + 1)
            self._animation = self.after(SECONDS_PER_HOP, next_hop)

    def after(self, seconds: float, answer: Callable[[], None]) -> Timer:
        return self.set_timer(seconds / self.speed, self.answering()(answer))

    # Searching, while the keys still work.

    def in_background(self, work: Callable[[], None]) -> None:
        """Run `work` on a thread that does not delay the exit. It reports through `report`."""

        def run() -> None:
            with suppress(RuntimeError):  # This is raised if the app has exited in the meantime.
                work()

        threading.Thread(target=run, daemon=True).start()

    def report(self, answer: Callable[..., None], *arguments: object) -> None:
        """Call `answer` on the app's own thread."""
        self.call_from_thread(self.answering()(answer), *arguments)

    def _analyse(self, position: Position | None) -> None:
        """Search this position for hints, and stop the search of any other."""
        if position == self._analysed:
            return
        self._analysed, self._hints = position, None
        if not position:
            return
        found = self._hints = []

        def search() -> None:
            for limit in _ANALYSIS_LIMITS:
                found[:] = hints_for(
                    position, limit, HINTS_SHOWN, is_stopped=lambda: self._hints is not found
                )
                self.call_from_thread(self.redraw)

        self.in_background(search)

    def start_review(self, verdict: Verdict, on_finish: Callable[[Game], None]) -> None:
        if self._review_status:
            raise ValueError("a review is under way")
        if not verdict.valid or not verdict.moves:
            raise ValueError("only a valid game's moves can be reviewed")

        def show_progress(fraction: float) -> None:
            self._review_status = f"reviewing {fraction:.0%}"

        def review() -> None:
            found = review_game(verdict, progress=partial(self.report, show_progress))
            self._review_status = ""
            self.report(on_finish, annotated(found, again=is_reviewed(verdict.game)))

        show_progress(0)
        self.in_background(review)

    # Commands.

    async def run_command(self, name: str, character: str | None = None) -> bool:
        """Run the command with this name, and return whether the mode has one.

        An overlay takes every key instead, with the character that it types.
        """
        if self.overlay:
            if not self.overlay.press(name, character):
                self.overlay = None
            return True
        action = action_for(self.mode, name)
        return bool(action and await self.run_action(action))

    def go_to_number(self, text: str) -> None:
        """Go to a move of the main line by its number, as in `23`, or its round, as in `12.`."""
        verdict = self.cursor.verdict
        self.go_to(Cursor(verdict, made=move_number(verdict, text)))

    def action_step_forward(self) -> None:
        if not self.cursor.is_at_end:
            self.animate_move(self.cursor.forward())

    def action_skip(self, moves: int) -> None:
        self.go_to(self.cursor.at(self.cursor.number + moves))

    def action_choose(self, step: int) -> None:
        self.go_to(self.cursor.choose(step))

    def action_leave(self) -> None:
        self.go_to(self.cursor.parent() if self.cursor.path else self.cursor)

    def action_mark(self, step: int) -> None:
        numbers = [at for at, played in enumerate(self.cursor.moves(), 1) if played.mark]
        ahead = [number for number in numbers[::step] if (number - self.cursor.number) * step > 0]
        if ahead:
            self.go_to(self.cursor.at(ahead[0]))
        else:
            side = "later" if step > 0 else "earlier"
            self.tell(f"No {side} move is marked. A review marks the mistakes.")

    def action_lesson(self) -> None:
        lessons = lessons_of(self.cursor.verdict)
        if not lessons:
            raise ValueError("this game has no lessons; a review gives some, if it finds mistakes")
        # Go on from the lesson last shown, even after a look at its moves.
        self._last_lesson = self._last_lesson % len(lessons) + 1
        cursor, text = lessons[self._last_lesson - 1]
        self.appearance = replace(self.appearance, bottom=cursor.position.seat)
        self.go_to(cursor)
        self.tell(f"{text} L goes on.", Scene.of_lesson(cursor))

    def action_flip(self) -> None:
        self.appearance = replace(self.appearance, bottom=board.opposite(self.appearance.bottom))

    def action_turn(self) -> None:
        seats, bottom = self.cursor.position.rules.seats, self.appearance.bottom
        place = seats.index(bottom) + 1 if bottom in seats else 0
        self.appearance = replace(self.appearance, bottom=seats[place % len(seats)])

    def action_hints(self) -> None:
        self.wants_hints = not self.wants_hints

    def action_comments(self) -> None:
        self.overlay = comments_overlay(self.state, self.appearance, self.size.width)

    def action_help(self) -> None:
        self.overlay = Overlay("Help", help_lines(self.mode))

    # The mouse.

    async def on_mouse_scroll_down(self) -> None:
        with self.answering():
            await self.run_command("down" if self.overlay else "right")

    async def on_mouse_scroll_up(self) -> None:
        with self.answering():
            await self.run_command("up" if self.overlay else "left")

    def hole_under(self, event: events.MouseEvent) -> int | None:
        _, look, left, top = self._widget.frame
        return look.hole_at(event.screen_x - left, event.screen_y - top) if look else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        hole = self.hole_under(event)
        if hole != self._hovered:
            self._hovered = hole
            self.redraw()

    def on_click(self, event: events.Click) -> None:
        hole, place = self.hole_under(event), event.style.meta.get("place")
        with self.answering():
            if self.overlay:
                overlay, self.overlay = self.overlay, None
                overlay.click(event.screen_y)
            elif hole is not None:
                self.click_hole(hole)
            elif place and self.mode != "solve":  # A solver's move is judged at the last position.
                self.go_to(Cursor(self.cursor.verdict, *place))

    def click_hole(self, hole: int) -> None:
        """Select a piece and show where it can go, or move the selected piece to an empty hole."""
        position, name = self.cursor.position, board.NAMES[hole]
        selected = self.state.scene.selected if self.state.scene else None
        if hole == selected:
            self.tell("")
        elif position.owner(hole):
            ends = tuple(sorted(position.routes_from(hole)))
            names = " ".join(board.NAMES[end] for end in ends)
            notice = f"The piece on {name} " + (f"can go to {names}" if ends else "cannot move")
            self.tell(notice, Scene(position, destinations=ends, selected=hole))
        elif selected is None:
            self.tell(f"That hole is {name}")
        else:
            self.submit_move(f"{board.NAMES[selected]}-{name}")
