"""Figures as tables of text: players, who beat whom, and the moves from a position."""

import sys
from collections.abc import Iterator

from starnotation.cli.excerpt import fitted, width
from starnotation.cli.report import Line
from starnotation.problems.printable import one_line
from starnotation.problems.wording import counted
from starnotation_viewer import ratings_words as words
from starnotation_viewer.ratings_words import Figures

_MOST_PLAYERS, _MOST_CROSSED, _LONGEST_NAME = 30, 12, 24


def table(heading: list[str], rows: list[list[str]]) -> Iterator[Line]:
    """After a blank line. The first column is set to the left, and the others to the right."""
    if not rows:
        return
    widths = [max(map(width, column)) for column in zip(heading, *rows, strict=True)]
    yield []
    for row in (heading, *rows):
        pads = [" " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)]
        figures = (pad + cell for pad, cell in zip(pads[1:], row[1:], strict=True))
        yield [("  ".join([row[0] + pads[0], *figures]).rstrip(), "bold" if row is heading else "")]


def with_bars(lines: Iterator[Line], shares: list[float], longest: int) -> Iterator[Line]:
    sign = "█" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
    bars = [sign * -int(-longest * share // 1) for share in shares]
    for line, bar in zip(lines, ["", "", *bars], strict=False):
        yield [*line, (f"  {bar}" if bar else "", "blue")]


def _name(name: str) -> str:
    """A long command differs from the next at its end, as often as at its start."""
    if width(name := one_line(name)) <= _LONGEST_NAME:
        return name
    return fitted(name, _LONGEST_NAME // 2) + fitted(name[::-1], _LONGEST_NAME // 2 + 3)[-4::-1]


def _counts(score: Figures) -> list[str]:
    share = "-" if score["score"] is None else f"{score['score']:.1%}"
    return [*(f"{score[key]:,}" for key in ("games", "wins", "draws", "losses")), share]


def scores(heading: str, rows: Figures, key: str, label: str) -> Iterator[Line]:
    has_groups = any((one.get("group") or 1) > 1 for one in rows.values())
    cells = [
        [_name(name), *_counts(one), words.signed(one[key]), words.interval(one, key)]
        + ([str(one["group"] or "-")] if has_groups else [])
        for name, one in [*rows.items()][:_MOST_PLAYERS]
    ]
    headings = [heading, "games", "won", "drawn", "lost", "score", label, "95% interval"]
    yield from table(headings + (["group"] if has_groups else []), cells)
    if len(rows) > len(cells):
        yield [(f"and {len(rows) - len(cells):,} more; --format json has them all", "")]


def players(figures: Figures) -> Iterator[Line]:
    yield from scores("Player", figures["players"], "rating", "rating")
    yield from ([(one_line(note), "dim")] for note in words.notes(figures))


def crosstable(crossed: Figures) -> Iterator[Line]:
    names = [*crossed][:_MOST_CROSSED]
    rows = [
        [
            f"{n:{len(str(len(names)))}} {_name(name)}",
            *(words.record(crossed[name].get(o)) or "." for o in names),
        ]
        for n, name in enumerate(names, 1)
    ]
    yield from table(["Won-drawn-lost against", *map(str, range(1, len(names) + 1))], rows)
    if len(crossed) > len(names):
        yield [(f"and {len(crossed) - len(names):,} more; --format json has them all", "")]


def explored(figures: Figures) -> Iterator[Line]:
    moves, games = figures["moves"], figures["games"]
    seats = [*dict.fromkeys(move["seat"] for move in moves)]
    facts = [f"{seats[0]} to move"] if len(seats) == 1 else []
    facts += [f"{figures['ended']:,} went no further"] if figures["ended"] else []
    facts += (
        [f"{counted(figures['invalid'], 'invalid game')} left out"] if figures["invalid"] else []
    )
    yield [
        (f"{counted(games, 'game')} reached this position", "bold"),
        ("".join(f"; {f}" for f in facts), ""),
    ]
    rows = [
        [
            f"{move['seat']} {move['move']}" if len(seats) > 1 else move["move"],
            *_counts(move),
            f"{move['games'] / games:.1%}",
        ]
        for move in moves
    ]
    lines = table(["Move", "games", "won", "drawn", "lost", "score", "share"], rows)
    yield from with_bars(lines, [move["games"] / games for move in moves], 20)
