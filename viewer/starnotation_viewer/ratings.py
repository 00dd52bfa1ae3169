"""The standings for people: their order, cells and sentences, and a web page that has no script.

*Figures* are the JSON report of `stats`, or a part of it. The terminal's tables use the same cells
and sentences as the page.
"""

from collections.abc import Iterator
from html import escape
from importlib.resources import files
from statistics import median
from string import Template
from typing import Any

from starnotation.problems.wording import counted, listed, one_line
from starnotation.ratings.standings import MIN_GAMES_FOR_INTERVAL

Figures = dict[str, Any]
# A row of a table: the text of each cell, by its column's heading.
Cells = dict[str, str]

_MIN_RATED_GAMES = 10
# A wider interval for the first move's value says nothing. It occurs if seats were never swapped.
_MAX_USEFUL_INTERVAL = 800
_MAX_CROSSTABLE_PLAYERS = 40


def ranked(figures: Figures, by: str | None = None) -> Figures:
    """Return the figures with the players in order of "points" or "rating", which `by` then names.

    By default, ratings are used only if the median player has enough rated games.
    """
    players = figures["players"]
    if by is None:
        games = [row["rated_games"] for row in players.values()]
        by = "points" if games and median(games) < _MIN_RATED_GAMES else "rating"
    if by == "points":
        order = sorted(players, key=lambda name: (-players[name]["points"], players[name]["games"]))
        players = {name: players[name] for name in order}
    crosstable = figures.get("crosstable", {})
    crosstable = {name: crosstable[name] for name in players if name in crosstable}
    return figures | {"players": players, "crosstable": crosstable, "by": by}


def result_cells(row: Figures) -> Cells:
    cells = {
        "games": f"{row['games']:,}",
        "won": f"{row['wins']:,}",
        "drawn": f"{row['draws']:,}",
        "lost": f"{row['losses']:,}",
    }
    if "points" in row:
        cells["points"] = f"{row['points']:,.2f}".rstrip("0").rstrip(".")
    cells["score"] = "-" if row["score"] is None else f"{row['score']:.1%}"
    return cells


def standing_cells(figures: Figures, sides: str) -> dict[str, Cells]:
    """The rows of the "players" or the "seats". Standings by points have no Elo figures."""
    key, heading = ("rating", "rating") if sides == "players" else ("elo", "Elo")
    has_groups = any(row.get("group") == 2 for row in figures[sides].values())
    rows = {}
    for name, row in figures[sides].items():
        cells = rows[name] = result_cells(row)
        if figures["by"] == "rating":
            cells |= {heading: _signed(row[key]), "95% interval": _interval(row, key)}
            if has_groups:
                cells["group"] = str(row["group"] or "-")
    return rows


def _signed(value: float | None) -> str:
    return "-" if value is None else f"{round(value):+}"


def _interval(figures: Figures, key: str) -> str:
    low, high = figures[f"{key}_low"], figures[f"{key}_high"]
    if high is None:
        return "-" if low is None else f"above {_signed(low)}"
    return f"below {_signed(high)}" if low is None else f"{_signed(low)} to {_signed(high)}"


def record(cell: Figures | None) -> str:
    """Format wins, draws and losses, as in `12-1-7`."""
    return f"{cell['wins']}-{cell['draws']}-{cell['losses']}" if cell else ""


def invalid_games(figures: Figures) -> str:
    """The end of a report's first line."""
    return f"; {counted(figures['invalid'], 'invalid game')} left out" if figures["invalid"] else ""


def warnings(figures: Figures) -> Iterator[str]:
    """What a reader must know before trusting the figures: invalid games, and repeated ones."""
    codes = figures["invalid_codes"]
    if codes:
        causes = listed([f"{code} ({games:,})" for code, games in codes.items()], "and")
        yield f"Left out for {causes}; starnote validate shows where."
    if "unearned-result" in codes:
        yield (
            'To record a result with no moves, add [Termination "adjudication"] to the game, or '
            "give --tag Termination=adjudication."
        )
    if figures["repeated"]:
        yield (
            f"{counted(figures['repeated'], 'game')} went just as an earlier one did. "
            "The Elo figures rest on the distinct games and pairs."
        )


def notes(figures: Figures) -> Iterator[str]:
    """What goes under the table of players."""
    if figures["by"] == "points":
        yield "In order of points; starnote stats --by rating gives ratings."
        return
    first = figures["first_move"]
    low, high = first["rating_low"], first["rating_high"]
    if low is not None and high - low <= _MAX_USEFUL_INTERVAL:
        yield f"The first move is worth {_signed(first['rating'])} ({_interval(first, 'rating')})."
    yield from figures["rating_notes"]


def lead(figures: Figures) -> Iterator[str]:
    """The result between two players, if there are only two."""
    if figures["lead"] is None:
        return
    one, other = figures["lead_players"]
    result = f"{one} scores {_signed(figures['lead'])} Elo against {other}"
    if figures["lead_low"] is None:
        needed = f"{MIN_GAMES_FOR_INTERVAL} distinct games, with results that vary"
        yield f"{result}. An interval needs {needed}."
    else:
        yield f"{result}, with a 95% interval of {_interval(figures, 'lead')}."
    pairs = figures["pentanomial"]
    if any(pairs):
        yield f"Pairs of games in which {one} scored 0, 0.5, 1, 1.5 and 2 points: {pairs}"


def ratings_page(figures: Figures) -> str:
    """The page for figures that are `ranked`."""
    page = (files("starnotation_viewer.page") / "ratings.html").read_text("utf-8")
    title = "Ratings" if figures["by"] == "rating" else "Standings"
    return Template(page).substitute(title=title, body="\n".join(_body(figures)))


def _body(figures: Figures) -> Iterator[str]:
    players, crosstable = figures["players"], figures["crosstable"]
    games = counted(figures["games"], "game")
    yield f"<p>{games}, {counted(len(players), 'player')}{invalid_games(figures)}.</p>"
    yield from map(_paragraph, warnings(figures))
    if not players:
        yield "<p>No finished game names its players.</p>"
        return
    rows = {}
    for name, cells in standing_cells(figures, "players").items():
        rows[name] = "".join(f'<td class="{key}">{text}</td>' for key, text in cells.items())
    if figures["by"] == "rating":
        yield "<p>Ratings are Elo points from one fit of all games, and average 0.</p>"
        _add_bars(rows, players)
    yield _table("ratings", [f'<th class="{key}">{key}</th>' for key in cells], rows)
    yield from map(_paragraph, [*notes(figures), *lead(figures)])
    if crosstable:
        names = [*crosstable][:_MAX_CROSSTABLE_PLAYERS]
        yield "<h2>Who beat whom</h2><p>The wins, draws and losses of the player in each row.</p>"
        headings = [f'<th title="{_text(name)}">{n}</th>' for n, name in enumerate(names, 1)]
        rows = {one: "".join(_cell(crosstable[one].get(other)) for other in names) for one in names}
        yield _table("cross", headings, rows)
        if len(crosstable) > len(names):
            yield f"<p>The first {len(names)} of {len(crosstable):,} players.</p>"


def _text(text: str) -> str:
    return escape(one_line(text))


def _paragraph(text: str) -> str:
    return f"<p>{_text(text)}</p>"


def _table(kind: str, headings: list[str], rows: dict[str, str]) -> str:
    body = "\n".join(
        f'<tr><td class="place">{place}</td>'
        f'<th class="name" scope="row"><bdi>{_text(name)}</bdi></th>{rows[name]}</tr>'
        for place, name in enumerate(rows, 1)
    )
    head = f'<thead><tr><th></th><th class="name">player</th>{"".join(headings)}</tr></thead>'
    return f'<div class="wide"><table class="{kind}">{head}\n<tbody>{body}</tbody></table></div>'


def _add_bars(rows: dict[str, str], players: Figures) -> None:
    """Draw each interval, on a scale that has 0 in its middle."""
    rated = {name: row for name, row in players.items() if row["rating_low"] is not None}
    reach = max([1, *(max(row["rating_high"], -row["rating_low"]) for row in rated.values())])
    for name, row in rated.items():
        rows[name] += (
            f'<td class="range"><svg viewBox="{-reach} 0 {2 * reach} 1" preserveAspectRatio="none">'
            f'<path d="M{row["rating_low"]} .5H{row["rating_high"]}" stroke-width="6" '
            f'opacity=".4"/><path d="M{row["rating"]} .5h.001" stroke-width="12"/></svg></td>'
        )


def _cell(cell: Figures | None) -> str:
    """Green for a good record, and red for a bad one."""
    margin = (cell["wins"] - cell["losses"]) / sum(cell.values()) if cell else 0
    colour = f"hsl({130 if margin > 0 else 0} 65% 50% / {0.45 * abs(margin):.2f})"
    return f'<td style="background:{colour}">{record(cell)}</td>'
