"""The tables of `stats`, `match` and `explore`, as lines of styled text."""

import math
import sys
from collections.abc import Iterable, Iterator

from rich.cells import cell_len, set_cell_size

from starnotation.cli.report import Line
from starnotation.problems.wording import counted, isolated, one_line
from starnotation_viewer import ratings
from starnotation_viewer.ratings import Cells, Figures

_MAX_PLAYERS, _MAX_CROSSTABLE_PLAYERS, _MAX_NAME_WIDTH = 30, 12, 24


def styled(style: str, sentences: Iterable[str]) -> list[Line]:
    return [[(one_line(sentence), style)] for sentence in sentences]


def table(rows: list[Cells], left_out: int = 0) -> list[Line]:
    """A blank line, then a table with the first column aligned left and the others right.

    Importing and rendering `rich.table` would add a quarter to the time of a short `stats` run
    in a pipe.
    """
    if not rows:
        return []
    grid = [[*rows[0]], *([*row.values()] for row in rows)]
    name_width, *widths = (max(map(cell_len, column)) for column in zip(*grid, strict=True))
    heading, *body = (
        "  ".join([set_cell_size(name, name_width), *map(str.rjust, numbers, widths)])
        for name, *numbers in grid
    )
    if left_out > 0:
        body.append(f"and {left_out:,} more; --format json has them all")
    return [[], [(heading, "bold")], *styled("", body)]


def histogram(rows: list[Cells], shares: list[float], full_width: int) -> list[Line]:
    """A table with a share and a bar at the end of each row."""
    block = "█" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
    lines = table(
        [row | {"share": f"{share:.1%}"} for row, share in zip(rows, shares, strict=True)]
    )
    for line, share in zip(lines[2:], shares, strict=True):
        if share:
            line.append((f"  {block * math.ceil(full_width * share)}", "blue"))
    return lines


def _short_name(name: str) -> str:
    """Cut out the middle, because engines' names often differ only at the end."""
    name = one_line(name)
    if cell_len(name) > _MAX_NAME_WIDTH:
        half = _MAX_NAME_WIDTH // 2
        name = f"{set_cell_size(name, half - 3)}...{set_cell_size(name[::-1], half)[::-1]}"
    return isolated(name)


def standings(figures: Figures, sides: str, heading: str) -> list[Line]:
    rows = [
        {heading: _short_name(name), **cells}
        for name, cells in ratings.standing_cells(figures, sides).items()
    ]
    return table(rows[:_MAX_PLAYERS], len(rows) - _MAX_PLAYERS)


def players(figures: Figures) -> Iterator[Line]:
    """The standings with their notes, the crosstable and the lead, of figures that are ranked."""
    yield from standings(figures, "players", "Player")
    yield from styled("dim", ratings.notes(figures))
    results = figures["crosstable"]
    names = dict(enumerate([*results][:_MAX_CROSSTABLE_PLAYERS], 1))
    rows = [
        {"Won-drawn-lost against": f"{number:2} {_short_name(name)}"}
        | {str(n): ratings.record(results[name].get(names[n])) or "." for n in names}
        for number, name in names.items()
    ]
    yield from table(rows, len(results) - len(names))
    lead = [*ratings.lead(figures)]
    if lead:
        yield from [[], *styled("bold", lead[:1]), *styled("", lead[1:])]


def exploration(figures: Figures) -> Iterator[Line]:
    moves, games = figures["moves"], figures["games"]
    seats = {move["seat"] for move in moves}
    facts = f"; {moves[0]['seat']} to move" if len(seats) == 1 else ""
    if figures["ended"]:
        facts += f"; {figures['ended']:,} went no further"
    facts += ratings.invalid_games(figures)
    yield [(f"{counted(games, 'game')} reached this position", "bold"), (facts, "")]
    tags = " ".join(f'[{name} "{value}"]' for name, value in figures["rule_tags"].items())
    others = figures["other_rules"]
    if tags or others:
        yield [(f"Rules: {tags or 'default'}", "")]
    if others:
        advice = "To explore them, select them first, for example:"
        yield [(f"Left out: {counted(others, 'game')} under other rules. {advice}", "")]
        yield [("  starnote find FILE --tag-is Jumps=long | starnote explore -", "dim")]
    rows = [
        {"Move": f"{move['seat']} {move['move']}" if len(seats) > 1 else move["move"]}
        | ratings.result_cells(move)
        for move in moves
    ]
    yield from histogram(rows, [move["games"] / games for move in moves], 20)
