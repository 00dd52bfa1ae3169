"""The Textual widget that paints the screen's lines.

The Textual app that the viewer and the editor share: keys, mouse, timers and resizing.
"""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import ClassVar, TypeVar

from rich.segment import Segment
from rich.style import Style, StyleType
from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import is_reviewed
from starnotation.engine.hints import Hint
from starnotation.matches.protocol import EngineError
from starnotation.record.game import Game
from starnotation.reviewing.notes import annotated
from starnotation.reviewing.review import review_game
from starnotation.rules import board
from starnotation_viewer.review_data import next_mark
from starnotation_viewer.scene import Scene
from starnotation_viewer.terminal import overlays
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.live_analysis import LiveAnalysis
from starnotation_viewer.terminal.screen import (
    MIN_HEIGHT,
    MIN_WIDTH,
    Frame,
    ViewState,
    draw_screen,
    wrap_text,
)


class FrameWidget(Widget):
    """Displays a frame that is already laid out."""

    DEFAULT_CSS = "FrameWidget { height: 1fr; }"
    ALLOW_SELECT = False
    frame = Frame([])

    def redraw(self, frame: Frame) -> None:
        """Show a new frame, repainting only the lines that changed."""
        before, self.frame = self.frame.lines, frame
        if len(before) != len(frame.lines):
            self.refresh()
        for y, (old, new) in enumerate(zip(before, frame.lines, strict=False)):
            if old != new or old.style != new.style:
                self.refresh(Region(0, y, self.size.width, 1))

    def render_line(self, y: int) -> Strip:
        line = self.frame.lines[y] if y < len(self.frame.lines) else Text()
        base = self.rich_style
        return Strip(segments_of(line, base)).adjust_cell_length(self.size.width, base)


def segments_of(line: Text, base: Style) -> Iterator[Segment]:
    """Split a line by style. `Text.render` does too, but combines the styles anew for each line."""
    text = line.plain
    layers: list[tuple[StyleType, ...]] = [(line.style,)] * len(text)
    for start, end, style in line.spans:
        layers[start:end] = [(*under, style) for under in layers[start:end]]
    start = 0
    for styles, run in groupby(layers):
        end = start + len([*run])
        yield Segment(text[start:end], _combined(base, *styles))
        start = end


@lru_cache(maxsize=1024)
def _combined(*styles: StyleType) -> Style:
    return Style.combine(Style.parse(one) if isinstance(one, str) else one for one in styles)


Result = TypeVar("Result")
_SECONDS_PER_HOP = 0.14
_SCROLL_STEPS = {"up": -1, "down": 1, "pageup": -20, "pagedown": 20, "space": 20}
_SCROLL_STEPS |= dict.fromkeys(("home", "g"), -(1 << 40)) | dict.fromkeys(("end", "G"), 1 << 40)


class BoardApp(App[int]):
    """The base of the terminal apps. Its return value is the command's exit status."""

    ENABLE_COMMAND_PALETTE = False
    CSS = "Screen { background: ansi_default; color: ansi_default; overflow: hidden; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]
    ROWS_BELOW = 0
    HELP = ""

    def __init__(self, cursor: Cursor, appearance: Appearance) -> None:
        super().__init__(ansi_color=True)
        self.state, self.appearance = ViewState(cursor), appearance
        self.overlay: overlays.Overlay | None = None
        self.speed = 1.0
        self._widget = FrameWidget()
        self._animation: Timer | None = None
        self._hovered: int | None = None
        self._review_status = ""
        self._is_analysing = False
        self._analysis = LiveAnalysis(self.run_in_background, self.redraw)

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
        self.redraw()

    def on_resize(self) -> None:
        self.call_next(self.redraw)

    def action_interrupt(self) -> None:
        self.exit(128 + signal.SIGINT)

    def full_state(self) -> ViewState:
        """Return the state to draw. A subclass adds its game label, status and key hints."""
        return self.state

    def redraw(self) -> None:
        width, height = self.size.width, self.size.height - self.ROWS_BELOW
        if width < MIN_WIDTH or height < MIN_HEIGHT:
            needs = f"{MIN_WIDTH}x{MIN_HEIGHT + self.ROWS_BELOW}"
            size = f"{width}x{self.size.height}"
            text = f"The board needs {needs}; this terminal is too small, at {size}."
            frame = Frame([*map(Text, wrap_text(text, max(2, width)))])
        elif self.overlay:
            frame = self.overlay.draw(self.appearance, width, height)
        else:
            state = self.full_state()
            status = state.status or self._review_status
            state = replace(state, hovered=self._hovered, status=status, hints=self._hints())
            frame = draw_screen(state, self.appearance, width, height)
        self._widget.redraw(frame)

    def may_analyse(self) -> bool:
        """Return False while hints would give an answer away, or take time from an opponent."""
        return True

    def _hints(self) -> list[Hint] | None:
        is_on = self._is_analysing and self.may_analyse()
        hints = self._analysis.follow(self.cursor.position if is_on else None)
        return hints if is_on else None

    def toggle_analysis(self) -> None:
        self._is_analysing = not self._is_analysing
        self.redraw()

    def set_state(self, state: ViewState) -> None:
        """Show a new state, and stop any animation."""
        if self._animation:
            self._animation.stop()
        self.state = state
        self.redraw()

    def go_to(self, cursor: Cursor) -> None:
        self.set_state(ViewState(cursor))

    def show_notice(
        self, notice: str, *, is_error: bool = False, scene: Scene | None = None
    ) -> None:
        notice = notice[:1].upper() + notice[1:] if notice.split(" ")[0].isalpha() else notice
        self.set_state(ViewState(self.cursor, scene=scene, notice=notice, is_error=is_error))

    def animate_move(self, cursor: Cursor, hops: int = 1) -> None:
        """Go to a move, showing its chain one hop at a time."""
        played = cursor.last
        if not played or hops >= len(played.move.numbers) - 1:
            self.go_to(cursor)
            return
        self.set_state(ViewState(cursor, scene=Scene.mid_chain(played, hops)))
        self._animation = self.set_timer(
            _SECONDS_PER_HOP / self.speed, lambda: self.animate_move(cursor, hops + 1)
        )

    def go_to_number(self, number: int) -> None:
        last = self.cursor.end().number
        if number > last:
            self.show_notice(
                f"there is no move {number}: moves run from 0 to {last}", is_error=True
            )
        else:
            self.go_to(self.cursor.at(number))

    def go_to_round(self, number: int) -> None:
        """Go to the first move of a round."""
        start, end = self.cursor.verdict.line.start, self.cursor.end()
        last = end.last.before.round if end.last else start.round
        if start.round <= number <= last:
            first_move = (number - 1) * len(start.rules.seats) - start.played + 1
            self.go_to(self.cursor.at(max(1, first_move)))
        else:
            notice = f"there is no round {number}: they run from {start.round} to {last}"
            self.show_notice(notice, is_error=True)

    def _go_to_mark(self, step: int) -> None:
        if found := next_mark(self.cursor, step):
            self.go_to(found)
        elif any(played.mark for played in self.cursor.moves()):
            self.show_notice(f"there is no {'later' if step > 0 else 'earlier'} mark")
        else:
            self.show_notice("no move is marked; a review marks the mistakes")

    def handle_common_key(self, key: str) -> bool:
        """Handle a key that all the apps share, and return whether it was one."""
        cursor = self.cursor
        destinations = {
            "left": cursor.back,
            "up": lambda: cursor.choose(-1),
            "down": lambda: cursor.choose(1),
            "pageup": lambda: cursor.at(cursor.number - 10),
            "pagedown": lambda: cursor.at(cursor.number + 10),
            "escape": lambda: cursor.parent() if cursor.path else cursor,
            **dict.fromkeys(("home", "g"), lambda: cursor.at(0)),
            **dict.fromkeys(("end", "G"), cursor.end),
        }
        if key in destinations:
            self.go_to(destinations[key]())
        elif key == "right" and cursor.is_at_end:
            self.go_to(cursor.forward())
        elif key == "right":
            self.animate_move(cursor.forward())
        elif key in ("left_square_bracket", "right_square_bracket"):
            self._go_to_mark(1 if key.startswith("right") else -1)
        elif key == "r":
            self._review()
        elif key in ("f", "t"):
            self._rotate(flip=key == "f")
        elif key == "h":
            self.toggle_analysis()
        elif key == "c":
            self.show_overlay(
                overlays.comments_overlay(self.state, self.appearance, self.size.width)
            )
        elif key in ("question_mark", "f1"):
            self.show_overlay(overlays.help_overlay(self.HELP, self.appearance))
        else:
            return False
        return True

    def run_in_background(
        self, work: Callable[[], Result], callback: Callable[[Result], None]
    ) -> None:
        """Run `work` on a daemon thread, and pass its result to `callback` on the UI thread."""

        def run() -> None:
            with suppress(RuntimeError):  # This is raised if the app has exited in the meantime.
                try:
                    self.call_from_thread(callback, work())
                except (EngineError, ValueError) as error:
                    self.call_from_thread(self.background_failed, error)

        threading.Thread(target=run, daemon=True).start()

    def background_failed(self, error: Exception) -> None:
        self.show_notice(str(error), is_error=True)

    def _review(self) -> None:
        verdict = self.cursor.verdict
        if self._review_status:
            self.show_notice("a review is under way")
            return
        if not verdict.valid or not verdict.moves:
            self.show_notice("only a valid game's moves can be reviewed")
            return

        def progress(fraction: float) -> None:
            self.call_from_thread(self._show_progress, fraction)

        def done(game: Game) -> None:
            self._review_status = ""
            self.review_finished(verdict, game)

        self._show_progress(0)
        again = is_reviewed(verdict.game)
        self.run_in_background(
            lambda: annotated(review_game(verdict, progress=progress), again=again), done
        )

    def _show_progress(self, fraction: float) -> None:
        self._review_status = f"reviewing {fraction:.0%}"
        self.redraw()

    def review_finished(self, verdict: Verdict, game: Game) -> None:
        """Handle the end of a review of `verdict`. `game` is the annotated result."""
        raise NotImplementedError

    def submit_move(self, move: str) -> None:
        """Handle a move that the user has made on the board."""
        raise NotImplementedError

    def _rotate(self, *, flip: bool) -> None:
        seats, bottom = self.cursor.position.rules.seats, self.appearance.bottom
        following = seats[(seats.index(bottom) + 1) % len(seats)] if bottom in seats else seats[0]
        self.appearance = replace(
            self.appearance, bottom=board.opposite(bottom) if flip else following
        )
        self.redraw()

    def show_overlay(self, overlay: overlays.Overlay | None) -> None:
        self.overlay = overlay
        self.redraw()

    def handle_overlay_key(
        self, overlay: overlays.Overlay, key: str, character: str | None = None
    ) -> None:
        if overlay.set_filter and (key == "backspace" or (character and character.isprintable())):
            overlay.type_character(key if key == "backspace" else str(character))
            self.redraw()
            return
        if key in _SCROLL_STEPS:
            overlay.scroll(_SCROLL_STEPS[key], self.size.height - self.ROWS_BELOW)
            self.redraw()
            return
        self.show_overlay(None)
        if key == "enter" and overlay.on_select:
            overlay.on_select(overlay.selected)

    def on_mouse_scroll_down(self) -> None:
        if self.overlay:
            self.handle_overlay_key(self.overlay, "down")
        else:
            self.handle_common_key("right")

    def on_mouse_scroll_up(self) -> None:
        if self.overlay:
            self.handle_overlay_key(self.overlay, "up")
        else:
            self.handle_common_key("left")

    def hole_under(self, event: events.MouseEvent) -> int | None:
        target = self._widget.frame.target_at(event.screen_x, event.screen_y)
        return target if isinstance(target, int) else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if (hole := self.hole_under(event)) != self._hovered:
            self._hovered = hole
            self.redraw()

    def on_click(self, event: events.Click) -> None:
        if overlay := self.overlay:
            row = overlay.top + event.screen_y - 1
            self.show_overlay(None)
            if overlay.on_select and event.screen_y > 0 and row < overlay.count(row + 1):
                overlay.on_select(row)
            return
        target = self._widget.frame.target_at(event.screen_x, event.screen_y)
        if isinstance(target, Cursor):
            self.go_to(target)
        elif target is not None:
            self.click_hole(target)

    def click_hole(self, hole: int) -> None:
        """Select a piece and show where it can go, or move the selected piece to an empty hole."""
        position, scene = self.cursor.position, self.state.scene
        if scene and scene.selected is not None and not position.cells[hole]:
            self.submit_move(f"{board.NAMES[scene.selected]}-{board.NAMES[hole]}")
            return
        if not position.cells[hole] or (scene and scene.selected == hole):
            self.show_notice("" if position.cells[hole] else f"that hole is {board.NAMES[hole]}")
            return
        ends = sorted(position.routes_from(hole))
        reach = f"can go to {' '.join(board.NAMES[end] for end in ends)}" if ends else "cannot move"
        scene = Scene(position, destinations=tuple(ends), selected=hole)
        self.show_notice(f"the piece on {board.NAMES[hole]} {reach}", scene=scene)
