"""The tables of `stats`, `match` and `explore`, as lines of styled text."""

import math
import sys
from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size

from starnotation.cli.report import Line
from starnotation.problems.wording import counted, isolated, one_line
from starnotation_viewer import ratings as words
from starnotation_viewer.ratings import Figures

_MAX_PLAYERS, _MAX_CROSSTABLE_PLAYERS, _MAX_NAME_WIDTH = 30, 12, 24


def table(headings: list[str], rows: list[list[str]]) -> Iterator[Line]:
    """A blank line, then a table with the first column aligned left and the others right.

    Importing and rendering `rich.table` would add a quarter to the time of a short `stats` run
    in a pipe.
    """
    if not rows:
        return
    widths = [max(map(cell_len, column)) for column in zip(headings, *rows, strict=True)]
    yield []
    for row in (headings, *rows):
        cells = [set_cell_size(row[0], widths[0])]
        for cell, width in zip(row[1:], widths[1:], strict=True):
            cells.append(cell.rjust(width))  # numbers, so ASCII
        yield [("  ".join(cells).rstrip(), "bold" if row is headings else "")]


def with_bars(table_lines: Iterator[Line], shares: list[float], full_width: int) -> Iterator[Line]:
    """Add a bar to each row of a table."""
    block = "█" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
    bars = ["", ""] + [block * math.ceil(full_width * share) for share in shares]
    for line, bar in zip(table_lines, bars, strict=False):
        yield [*line, (f"  {bar}" if bar else "", "blue")]


def _short_name(name: str) -> str:
    """Cut out the middle, because engine commands often differ only at the end."""
    if cell_len(name := one_line(name)) <= _MAX_NAME_WIDTH:
        return isolated(name)
    half = _MAX_NAME_WIDTH // 2
    return isolated(f"{set_cell_size(name, half - 3)}...{set_cell_size(name[::-1], half)[::-1]}")


def _result_cells(score: Figures, *points: str) -> list[str]:
    share = "-" if score["score"] is None else f"{score['score']:.1%}"
    return [*(f"{score[key]:,}" for key in ("games", "wins", "draws", "losses")), *points, share]


def scores(heading: str, rows: Figures, key: str, label: str) -> Iterator[Line]:
    has_groups = any((row.get("group") or 1) > 1 for row in rows.values())
    cells = [
        [_short_name(name), *_result_cells(row, words.points(row))]
        + [words.signed(row[key]), words.interval(row, key)]
        + ([str(row["group"] or "-")] if has_groups else [])
        for name, row in [*rows.items()][:_MAX_PLAYERS]
    ]
    headings = [heading, "games", "won", "drawn", "lost", "points", "score", label, "95% interval"]
    yield from table(headings + (["group"] if has_groups else []), cells)
    if len(rows) > len(cells):
        yield [(f"and {len(rows) - len(cells):,} more; --format json has them all", "")]


def players(figures: Figures) -> Iterator[Line]:
    yield from scores("Player", figures["players"], "rating", "rating")
    yield from ([(one_line(note), "dim")] for note in words.notes(figures))


def warnings(figures: Figures) -> Iterator[Line]:
    return ([(warning, "yellow")] for warning in words.warnings(figures))


def lead(figures: Figures) -> Iterator[Line]:
    if sentences := [*map(one_line, words.lead(figures))]:
        yield []
        yield [(sentences[0], "bold")]
        yield from ([(sentence, "")] for sentence in sentences[1:])


def crosstable(results: Figures) -> Iterator[Line]:
    names = [*results][:_MAX_CROSSTABLE_PLAYERS]
    rows = [
        [
            f"{n:{len(str(len(names)))}} {_short_name(name)}",
            *(words.record(results[name].get(other)) or "." for other in names),
        ]
        for n, name in enumerate(names, 1)
    ]
    yield from table(["Won-drawn-lost against", *map(str, range(1, len(names) + 1))], rows)
    if len(results) > len(names):
        yield [(f"and {len(results) - len(names):,} more; --format json has them all", "")]


def exploration(figures: Figures) -> Iterator[Line]:
    moves, games = figures["moves"], figures["games"]
    seats = [*dict.fromkeys(move["seat"] for move in moves)]
    facts = [f"{seats[0]} to move"] if len(seats) == 1 else []
    if figures["ended"]:
        facts.append(f"{figures['ended']:,} went no further")
    if figures["invalid"]:
        facts.append(f"{counted(figures['invalid'], 'invalid game')} left out")
    yield [
        (f"{counted(games, 'game')} reached this position", "bold"),
        ("".join(f"; {fact}" for fact in facts), ""),
    ]
    yield from _explored_rules(figures)
    rows = [
        [
            f"{move['seat']} {move['move']}" if len(seats) > 1 else move["move"],
            *_result_cells(move),
            f"{move['games'] / games:.1%}",
        ]
        for move in moves
    ]
    lines = table(["Move", "games", "won", "drawn", "lost", "score", "share"], rows)
    yield from with_bars(lines, [move["games"] / games for move in moves], 20)


def _explored_rules(figures: Figures) -> Iterator[Line]:
    tags = " ".join(f'[{name} "{value}"]' for name, value in figures["rule_tags"].items())
    if tags or figures["other_rules"]:
        yield [(f"Rules: {tags or 'default'}", "")]
    if others := figures["other_rules"]:
        advice = "To explore them, select them first, for example:"
        yield [(f"Left out: {counted(others, 'game')} under other rules. {advice}", "")]
        yield [("  starnote find FILE --tag-is Jumps=long | starnote explore -", "dim")]
