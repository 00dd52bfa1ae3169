"""The reports of `stats`, `match` and `explore`, as lines of styled text."""

import math
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size

from starnotation.cli.report import Line
from starnotation.problems.wording import counted, isolated, one_line
from starnotation_viewer import ratings
from starnotation_viewer.ratings import Cells, Figures

if TYPE_CHECKING:
    from starnotation.matches.run import Match
    from starnotation.ratings.sprt import Sprt

_MAX_PLAYERS, _MAX_CROSSTABLE_PLAYERS, _MAX_NAME_WIDTH = 30, 12, 24


def _styled(style: str, sentences: Iterable[str]) -> list[Line]:
    return [[(one_line(sentence), style)] for sentence in sentences]


def _table(rows: list[Cells], left_out: int = 0) -> list[Line]:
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
    return [[], [(heading, "bold")], *_styled("", body)]


def _histogram(rows: list[Cells], shares: list[float], full_width: int) -> list[Line]:
    """A table with a share and a bar at the end of each row."""
    block = "█" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
    lines = _table(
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


def _standings(figures: Figures, sides: str, heading: str) -> list[Line]:
    rows = [
        {heading: _short_name(name), **cells}
        for name, cells in ratings.standing_cells(figures, sides).items()
    ]
    return _table(rows[:_MAX_PLAYERS], len(rows) - _MAX_PLAYERS)


def _players(figures: Figures) -> Iterator[Line]:
    """The standings with their notes, the crosstable and the lead, of figures that are ranked."""
    yield from _standings(figures, "players", "Player")
    yield from _styled("dim", ratings.notes(figures))
    results = figures["crosstable"]
    names = dict(enumerate([*results][:_MAX_CROSSTABLE_PLAYERS], 1))
    rows = [
        {"Won-drawn-lost against": f"{number:2} {_short_name(name)}"}
        | {str(n): ratings.record(results[name].get(names[n])) or "." for n in names}
        for number, name in names.items()
    ]
    yield from _table(rows, len(results) - len(names))
    lead = [*ratings.lead(figures)]
    if lead:
        yield from [[], *_styled("bold", lead[:1]), *_styled("", lead[1:])]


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
    yield from _histogram(rows, [move["games"] / games for move in moves], 20)


def statistics(figures: Figures) -> Iterator[Line]:
    games, chain = figures["games"], figures["longest_chain"]
    total = f"{counted(games, 'game')}, {counted(figures['moves'], 'move')}"
    yield [(total, "bold"), (ratings.invalid_games(figures), "")]
    yield from _styled("yellow", ratings.warnings(figures))
    yield from _standings(figures, "seats", "Seat")
    yield from _players(figures)
    endings = +Counter(figures["endings"], unfinished=figures["unfinished"])
    lengths = {f"{bar['from']} to {bar['to']}": bar["games"] for bar in figures["lengths"]}
    openings = {row["moves"]: row["games"] for row in figures["openings"]}
    for heading, counts in ("Ending", endings), ("Moves", lengths), ("First round", openings):
        rows = [{heading: name, "games": f"{count:,}"} for name, count in counts.items()]
        yield from _histogram(rows, [count / games for count in counts.values()], 40)
    if chain:
        yield []
        yield [
            ("Longest chain: ", "bold"),
            (f"{counted(chain['hops'], 'hop')}, {chain['route']}", ""),
        ]
        yield [(f"  in {one_line(chain['file'])}, game {chain['game']}, move {chain['move']}", "")]


def match_report(state: "Match", path: str) -> Iterator[Line]:
    figures = ratings.ranked(state.to_json())
    if len(figures["crosstable"]) < 3:
        figures["crosstable"] = {}
    yield [(f"{counted(figures['games'], 'game')} in {one_line(path)}", "bold")]
    yield from _styled("yellow", [*ratings.warnings(figures), *_faults(state)])
    yield from _players(figures)
    if state.only_repeats:
        stopped = f"Undecided: stopped after {state.played:,} of {counted(state.planned, 'game')}"
        yield []
        yield [(stopped, "bold"), (", since the openings ran out and the games only repeat.", "")]
        yield [("Play again into a new file, with more openings or with random ones.", "")]
    if state.test:
        yield from _sprt(state, state.test)


def _shown(name: str) -> str:
    return isolated(one_line(name))


def _faults(state: "Match") -> Iterator[str]:
    for name, games in state.forfeits.items():
        yield f"{_shown(name)} forfeited {counted(games, 'game')}."
    for name, games in state.time_losses.items():
        yield f"{_shown(name)} lost {counted(games, 'game')} on time."
    for name, (moves, slowest) in state.overruns.items():
        overran = f"{_shown(name)} overran --time on {counted(moves, 'move')}"
        yield f"{overran}; the slowest took {slowest:g} s."


def _sprt(state: "Match", test: "Sprt") -> Iterator[Line]:
    from starnotation.ratings.sprt import ERROR_RATE, LLR_BOUND

    one, other = map(_shown, state.names)
    lead = f"{one} leads {other} by"
    verdict = {
        "H1": f"H1 accepted: {lead} {test.elo1:g} Elo rather than {test.elo0:g}",
        "H0": f"H0 accepted: {lead} {test.elo0:g} Elo at most, rather than {test.elo1:g}",
        None: "undecided" if state.only_repeats else "undecided; raise --games to go on",
    }[test.accepted]
    yield []
    yield [(f"SPRT {verdict}", "bold")]
    bounds = f"±{LLR_BOUND:.2f} at {ERROR_RATE:.0%} error each way"
    yield [
        (f"LLR {test.llr:+.2f} after {counted(test.pairs.total(), 'pair')}, against {bounds}", "")
    ]
