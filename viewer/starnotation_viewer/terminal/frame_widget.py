"""The Textual widget that paints the screen's lines."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from rich.segment import Segment
from rich.style import Style, StyleType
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
