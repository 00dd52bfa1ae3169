"""The Textual widget that paints the screen's lines."""

from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from starnotation_viewer.terminal.screen import Frame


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
        strip = Strip(Text.assemble(line).render(self.app.console)).apply_style(self.rich_style)
        return strip.adjust_cell_length(self.size.width, self.rich_style)
