"""What can cover the board: help, a game's tags and comments in full, and the list of games."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from rich.text import Text

from starnotation_viewer import palette
from starnotation_viewer.terminal.library import Library
from starnotation_viewer.terminal.look import Look
from starnotation_viewer.terminal.screen import Screen, Shown, key_line, note_lines, wrapped

VIEW_HELP = """\
← →         a move back or forward; so does the wheel
g G         the start, the end; so do Home and End
12  12.     go to move 12 (#12 in the list); to round 12
↑ ↓ Esc     choose among variations (+ in the list); leave
r           review the game; the file is not changed
[ ]         the mark before, the next
x           practise the mistakes of the seat at the bottom
m           try a move; or click a piece, then a hole
P           play on from here, against the computer
space       play or pause; + and - set the speed
f t         flip the board; turn it to the next seat
n p l       the next game, the previous, the list
h c         a hint; all tags and comments (* in the list)
click       a move or the graph, to go there
q           quit
"""
_TYPED_HELP = """\
review      mark and explain the mistakes; [ ] go to them
← → Home    and End: get about, when the line is empty
12 f t h c  go to move 12, flip, turn, hint, comments
quit        or Ctrl-Q. Every change is already saved
"""
EDIT_HELP = f"""\
k3-m5       a move; start and destination will do.
            Before the end, it starts a variation
click       a piece, then a hole, to move
replace …   another move for this one; the rest stay
! ?? !?     mark the move; again takes it off
# words     comment; # alone clears; Ctrl-E rewords
[Blue "A"]  set a tag; an empty value takes it off
resign      the seat on the prompt resigns; or: resign Blue
draw        agree a draw.  win Blue [time]: any winner
delete      take back this move and what follows
promote     make this variation the main line
undo redo   or Ctrl-Z and Ctrl-Y
↑ ↓ Esc     variations, else earlier lines; clear, or leave
setup copy  set up a position by clicking; copy this one
n p new     another game of the file.  reload: reread it
{_TYPED_HELP}"""
PLAY_HELP = f"""\
k3-m5       your move; start and destination will do
click       a piece, then a hole, to move
back        or Ctrl-Z: take back your last move
resign      give the game up
new         another game
{_TYPED_HELP}"""
_LEGEND = """\
× 1 2 [B]   a move's start, landings and destination
* (C)       the way of a better move; a piece hopped
!C! >·< ○   a squatter, a fault, an empty hole of a target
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
    narrow: Callable[[str], None] | None = None  # called with the words typed so far
    typed: str = ""

    def type(self, sign: str) -> None:
        """A character of the filter, or backspace."""
        assert self.narrow
        self.typed = self.typed[:-1] if sign == "backspace" else (self.typed + sign)[:60]
        self.chosen = self.top = 0
        self.narrow(self.typed)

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
        if self.narrow:
            words = f"{self.typed}_" if self.typed else "type to filter"
            heading.append(
                look.text(f"   {words}", "not bold default" if self.typed else palette.QUIET)
            )
            lines = lines or [Text(" No game has those words.", palette.QUIET)]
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
    """Games are read, and matched, only as far as the list is scrolled."""
    found: list[int] = []
    unseen = library.matching("")

    def narrow(words: str) -> None:
        nonlocal unseen
        found.clear()
        unseen = library.matching(words)

    def count(wanted: int) -> int:
        found.extend(islice(unseen, max(0, min(wanted, 1 << 40) - len(found))))
        return len(found)

    def rows(first: int, room: int) -> list[Text]:
        count(first + room)
        return [look.text(f"{n:5}  {library.label(n)}") for n in found[first : first + room]]

    def chosen(index: int) -> None:
        if index < count(index + 1):
            choose(found[index])

    return Page("Games", rows, count, chosen, current - 1, narrow=narrow)
