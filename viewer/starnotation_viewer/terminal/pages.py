"""What can cover the board: help, a game's tags and comments in full, and the list of games."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.text import Text

from starnotation_viewer import palette
from starnotation_viewer.terminal.library import Library
from starnotation_viewer.terminal.look import Look
from starnotation_viewer.terminal.screen import Screen, Shown, key_line, note_lines, wrapped

VIEW_HELP = """\
← →         a move back or forward; so does the wheel
g G         the start, the end; so do Home and End
12 Enter    go to move 12
↑ ↓         choose among variations (+ in the list)
space       play or pause; + and - set the speed
f t         flip the board; turn it to the next seat
n p l       the next game, the previous, the list
h           a hint
c           all tags, and the comments in full
click       a move to go to it; a piece to see its moves
q           quit
"""
EDIT_HELP = """\
k3-m5       a move; start and destination will do.
            Before the end, it starts a variation
click       a piece, then a hole, to move
! ?? !?     mark the move; again takes it off
# words     comment; # alone clears the comments
[Blue "A"]  set a tag; an empty value takes it off
resign      the seat to move resigns; or: resign Blue
draw        agree a draw.  win Blue [time]: any winner
delete      take back this move and what follows
promote     make this variation the main line
undo redo   or Ctrl-Z and Ctrl-Y
← → ↑ ↓     Home End: get about, when the line is empty
12 f t h c  go to move 12, flip, turn, hint, comments
n p new     another game of the file.  reload: reread it
quit        or Ctrl-Q. Every change is already saved
"""
_LEGEND = """\
× 1 2 [B]   a move's start, landings and destination
(C) !C! >·< a piece hopped, a squatter, a fault
○           an empty hole of a target
"""


@dataclass
class Page:
    """Rows that scroll. `rows(first, count)` gives those there are; one is chosen if `choose`."""

    heading: str
    rows: Callable[[int, int], list[Text]]
    count: Callable[[int], int]  # how many rows there are, or at least the number given
    choose: Callable[[int], None] | None = None
    chosen: int = 0
    top: int = 0

    def scroll(self, step: int, height: int) -> None:
        if self.choose:
            self.chosen = max(0, min(self.chosen + step, self.count(self.chosen + step + 1) - 1))
        else:
            self.top = max(0, min(self.top + step, self.count(0) - (height - 2)))

    def draw(self, look: Look, width: int, height: int) -> Screen:
        room = height - 2
        if self.choose:
            self.top = min(self.chosen, max(self.top, self.chosen - room + 1))
        lines = []
        for index, row in enumerate(self.rows(self.top, room), self.top):
            is_chosen = self.choose and index == self.chosen
            lines.append(look.clipped(Text.assemble(">" if is_chosen else " ", row), width))
            lines[-1].stylize("reverse" if is_chosen else "")
        keys = ("↑↓ choose", "Enter open", "Esc back") if self.choose else ("↑↓ scroll", "Esc back")
        heading = Text(f" {self.heading}", f"bold {palette.ROUTE}")
        lines = [heading, *lines, *[Text()] * (room - len(lines)), key_line(keys, look, width)]
        return Screen([look.clipped(line, width) for line in lines])


def _fixed(heading: str, lines: list[Text]) -> Page:
    return Page(heading, lambda first, count: lines[first : first + count], lambda _: len(lines))


def help_page(keys: str, look: Look) -> Page:
    lines = look.signs(f"{keys}\n{_LEGEND}").splitlines()
    return _fixed("Help", [Text.assemble((line[:12], "bold"), line[12:]) for line in lines])


def comments_page(shown: Shown, look: Look, width: int) -> Page:
    tags = (f"{name}: {value}" for name, value in shown.cursor.verdict.game.tags.items())
    lines = [Text(f" {line}") for tag in tags for line in wrapped(look.text(tag).plain, width - 3)]
    return _fixed("Comments and tags", [*note_lines(shown, look, width - 1), Text(), *lines])


def games_page(library: Library, look: Look, current: int, choose: Callable[[int], None]) -> Page:
    def rows(first: int, count: int) -> list[Text]:
        numbers = range(first + 1, min(first + count, library.count(first + count)) + 1)
        return [look.text(f"{number:5}  {library.label(number)}") for number in numbers]

    return Page("Games", rows, library.count, lambda index: choose(index + 1), current - 1)
