"""What stands beside the board: the seats, and the move list."""

from typing import NamedTuple

from rich.text import Text

from starnotation.checking.cursor import Cursor
from starnotation.checking.played import PlayedMove
from starnotation_viewer import captions, palette
from starnotation_viewer.terminal.look import Look

_NUMBER = 4
_NARROWEST_CELL, _WIDEST_CELL = 10, 30


class Link(NamedTuple):
    """Columns of a row that lead somewhere when clicked."""

    start: int
    end: int
    cursor: Cursor


class Row(NamedTuple):
    text: Text
    links: tuple[Link, ...] = ()


def seat_rows(cursor: Cursor, look: Look, width: int) -> list[Row]:
    position, tags = cursor.position, cursor.verdict.game.tags
    rules = position.rules
    is_over = bool(captions.ending_words(cursor))
    longest, rows = max(map(len, rules.seats)), []
    for place, seat in enumerate(rules.seats):
        is_due = seat == position.seat and not is_over
        tail = f" {position.in_target(place):2}/{rules.pieces} {'<' if is_due else ' '}"
        name = Text.assemble((seat[0], look.piece_style(seat)), " ")
        name.append(seat.ljust(longest + 1), palette.SEAT[seat])
        name.append(look.text(tags.get(seat, ""), "bold" if is_due else ""))
        rows.append(Row(look.clipped(name, min(width, 44) - len(tail)).append(tail)))
    return rows


def move_rows(cursor: Cursor, look: Look, width: int, height: int) -> list[Row]:
    """The rows around the move just made. Only those that show are built."""
    moves, start = cursor.moves(), cursor.verdict.start
    assert start
    seats = len(start.rules.seats)
    last_round = (start.played + len(moves)) // seats + 1
    margin = max(_NUMBER - 1, len(f"{last_round}."))
    across = max(1, min(seats, (width - margin) // _NARROWEST_CELL))
    across = -(-seats // (rows_a_round := -(-seats // across)))
    cell = min(_WIDEST_CELL, (width - margin) // across)

    def row_of(index: int) -> int:
        rounds, place = divmod(start.played + index, seats)
        return rounds * rows_a_round + place // across

    choices = _choice_rows(cursor, look, margin, min(4, height // 2))
    room, current = height - len(choices), row_of(max(0, cursor.number - 1))
    first, last = row_of(0), row_of(max(0, len(moves) - 1))
    top = max(first, min(current - room // 2, last - room + 1))
    rows = []
    for row in range(top, min(last + 1, top + room)) if moves else ():
        rounds, part = divmod(row, rows_a_round)
        label = f"{rounds + 1}." if part == 0 or row == top else ""
        text, links = Text.assemble((label.rjust(margin), palette.QUIET)), []
        for place in range(part * across, min(seats, (part + 1) * across)):
            index = rounds * seats + place - start.played
            if 0 <= index < len(moves):
                links.append(Link(len(text), len(text) + cell, cursor.at(index + 1)))
                text.append(_cell(moves[index], index, cursor, seats > 2, cell))
            else:
                text.append(" " * cell)
        rows += [Row(text, tuple(links)), *(choices if row == current else ())]
    return rows


def _cell(played: PlayedMove, index: int, cursor: Cursor, coloured: bool, width: int) -> Text:
    is_current = index == cursor.number - 1
    style = palette.SEAT[played.move.seat] if coloured else ""
    style += " italic" if cursor.path and index >= cursor.path[0][0] else ""
    sign = ">" if is_current else "+" if played.variations else " "
    words = f"{played.move}{played.mark or ''}"
    if len(words) >= width or width < _WIDEST_CELL // 2:
        words = captions.ends(played.move) + (played.mark or "")
    style += " bold reverse" if is_current else ""
    cell = Text.assemble((sign, f"bold {palette.ROUTE}"), (words, style.strip()))
    cell.pad_right(width - len(cell))
    return cell


def _choice_rows(cursor: Cursor, look: Look, margin: int, most: int) -> list[Row]:
    """The other moves that the record has here, and the key that leads to each."""
    choices = cursor.choices()
    here = [choice.path for choice in choices].index(cursor.path)
    near = sorted(range(len(choices)), key=lambda index: abs(index - here))[1 : most + 1]
    rows = []
    for index in sorted(near):
        choice = choices[index]
        words = captions.ends(choice.last.move) + (choice.last.mark or "") if choice.last else "..."
        kind = "variation" if choice.path else "main line"
        arrow = look.signs("↑" if index < here else "↓")
        text = Text.assemble(
            " " * margin, (f"{arrow} {words} ", palette.ROUTE), (kind, palette.QUIET)
        )
        rows.append(Row(text, (Link(0, len(text), choice),)))
    return rows
