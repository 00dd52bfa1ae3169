"""Full-screen overlays: the help, a game's tags and comments, and the list of games."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from rich.text import Text

from starnotation_viewer import palette
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.game_list import GameList
from starnotation_viewer.terminal.help_text import LEGEND
from starnotation_viewer.terminal.screen import Frame, ViewState, key_line, message_lines, wrap_text


@dataclass
class Overlay:
    """A scrolling list of rows, which is a menu if it has `on_select`.

    `rows(first, count)` returns up to `count` rows. `count(wanted)` returns the number of rows, and
    may stop counting once it reaches `wanted`. `set_filter` is called with the text typed so far.
    """

    heading: str
    rows: Callable[[int, int], list[Text]]
    count: Callable[[int], int]
    on_select: Callable[[int], None] | None = None
    selected: int = 0
    top: int = 0
    set_filter: Callable[[str], None] | None = None
    filter_text: str = ""

    def type_character(self, character: str) -> None:
        """Add a character to the filter, or remove the last one for "backspace"."""
        assert self.set_filter
        self.filter_text = (
            self.filter_text[:-1]
            if character == "backspace"
            else (self.filter_text + character)[:60]
        )
        self.selected = self.top = 0
        self.set_filter(self.filter_text)

    def scroll(self, step: int, height: int) -> None:
        if self.on_select:
            self.selected = max(
                0, min(self.selected + step, self.count(self.selected + step + 1) - 1)
            )
        else:
            self.top = max(0, min(self.top + step, self.count(0) - (height - 2)))

    def draw(self, appearance: Appearance, width: int, height: int) -> Frame:
        visible = height - 2
        if self.on_select:
            self.top = min(self.selected, max(self.top, self.selected - visible + 1))
        lines = []
        for index, row in enumerate(self.rows(self.top, visible), self.top):
            is_selected = self.on_select and index == self.selected
            lines.append(
                appearance.fit_width(Text.assemble(">" if is_selected else " ", row), width)
            )
            lines[-1].stylize("reverse" if is_selected else "")
        keys = (
            ("↑↓ choose", "Enter open", "Esc back") if self.on_select else ("↑↓ scroll", "Esc back")
        )
        heading = Text(f" {self.heading}", f"bold {palette.ROUTE}")
        if self.set_filter:
            words = f"{self.filter_text}_" if self.filter_text else "type to filter"
            heading.append(
                appearance.safe_text(
                    f"   {words}", "not bold default" if self.filter_text else palette.MUTED
                )
            )
            lines = lines or [Text(" No game has those words.", palette.MUTED)]
        lines = [
            heading,
            *lines,
            *[Text()] * (visible - len(lines)),
            key_line(keys, appearance, width),
        ]
        return Frame([appearance.fit_width(line, width) for line in lines])


def _static_overlay(heading: str, lines: list[Text]) -> Overlay:
    return Overlay(heading, lambda first, count: lines[first : first + count], lambda _: len(lines))


def help_overlay(keys: str, appearance: Appearance) -> Overlay:
    lines = appearance.symbols(f"{keys}\n{LEGEND}").splitlines()
    return _static_overlay(
        "Help", [Text.assemble((line[:12], "bold"), line[12:]) for line in lines]
    )


def comments_overlay(state: ViewState, appearance: Appearance, width: int) -> Overlay:
    tags = (f"{name}: {value}" for name, value in state.cursor.verdict.game.tags.items())
    lines = [
        Text(f" {line}")
        for tag in tags
        for line in wrap_text(appearance.safe_text(tag).plain, width - 3)
    ]
    comments = message_lines(state, appearance, width - 1, with_data=True)
    return _static_overlay("Comments and tags", [*comments, Text(), *lines])


def games_overlay(
    game_list: GameList, appearance: Appearance, current: int, on_select: Callable[[int], None]
) -> Overlay:
    """Return the list of games. They are read and filtered only as far as it is scrolled."""
    found: list[int] = []
    unread = game_list.matching("")

    def set_filter(words: str) -> None:
        nonlocal unread
        found.clear()
        unread = game_list.matching(words)

    def count(wanted: int) -> int:
        found.extend(islice(unread, max(0, min(wanted, 1 << 40) - len(found))))
        return len(found)

    def rows(first: int, visible: int) -> list[Text]:
        count(first + visible)
        return [
            appearance.safe_text(f"{n:5}  {game_list.label(n)}")
            for n in found[first : first + visible]
        ]

    def select(index: int) -> None:
        if index < count(index + 1):
            on_select(found[index])

    return Overlay("Games", rows, count, select, current - 1, set_filter=set_filter)
