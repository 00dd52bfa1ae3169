"""Format ratings as text, for both the terminal and the web page.

A web page with the ratings and the crosstable. It has no script and needs no network.
"""

from collections.abc import Iterator
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from starnotation.problems.wording import counted, listed, one_line
from starnotation.ratings.elo import MIN_GAMES_FOR_INTERVAL

Figures = dict[str, Any]
# A wider interval for the first move's value says nothing. It occurs if seats were never swapped.
_MAX_USEFUL_INTERVAL = 800


def signed(value: float | None) -> str:
    return "-" if value is None else f"{round(value):+}"


def interval(figures: Figures, key: str) -> str:
    low, high = figures[f"{key}_low"], figures[f"{key}_high"]
    if low is None and high is None:
        return "-"
    if high is None:
        return f"above {signed(low)}"
    if low is None:
        return f"below {signed(high)}"
    return f"{signed(low)} to {signed(high)}"


def points(figures: Figures) -> str:
    return f"{figures['points']:,.2f}".rstrip("0").rstrip(".")


def record(cell: Figures | None) -> str:
    """Format wins, draws and losses, as in `12-1-7`."""
    return f"{cell['wins']}-{cell['draws']}-{cell['losses']}" if cell else ""


def notes(figures: Figures) -> Iterator[str]:
    first = figures["first_move"]
    is_rated = first["rating"] is not None
    if is_rated and first["rating_high"] - first["rating_low"] <= _MAX_USEFUL_INTERVAL:
        yield f"The first move is worth {signed(first['rating'])} ({interval(first, 'rating')})."
    yield from figures["rating_notes"]


def warnings(figures: Figures) -> Iterator[str]:
    """What a reader must know before trusting the figures: invalid games, and repeated ones."""
    if codes := figures["invalid_codes"]:
        causes = listed([f"{code} ({games:,})" for code, games in codes.items()], "and")
        yield f"Left out for {causes}; starnote validate shows where."
    if "unearned-result" in codes:
        yield (
            'To record a result with no moves, add [Termination "adjudication"] to the game, or '
            "give --tag Termination=adjudication."
        )
    repeated, pairs = figures["repeated"], figures["repeated_pairs"]
    if repeated:
        yield f"{counted(repeated, 'game')} went just as an earlier one did."
    if pairs:
        yield f"The ratings and intervals leave out {counted(pairs, 'repeated pair')} of games."
    if (still_counted := repeated - 2 * pairs) > 0:
        games = counted(still_counted, "repeated game")
        yield f"The intervals count {games} as new evidence, so they may be too narrow."


def lead(figures: Figures) -> Iterator[str]:
    """The result between two players, if there are only two."""
    if figures["lead"] is None:
        return
    one, other = figures["lead_players"]
    result = f"{one} scores {signed(figures['lead'])} Elo against {other}"
    if figures["lead_low"] is None:
        needed = f"{MIN_GAMES_FOR_INTERVAL} distinct games, with results that vary"
        yield f"{result}. An interval needs {needed}."
    else:
        yield f"{result}, with a 95% interval of {interval(figures, 'lead')}."
    if any(pairs := figures["pentanomial"]):
        counts = ", ".join(map(str, pairs))
        yield f"Pairs of games in which {one} scored 0, 0.5, 1, 1.5 and 2 points: [{counts}]"


_MAX_CROSSTABLE_PLAYERS = 40
_COUNTS = {"Games": "games", "Won": "wins", "Drawn": "draws", "Lost": "losses"}


def ratings_page(figures: Figures) -> str:
    """Build the page from the JSON report of `stats`, which must include the crosstable."""
    page = files("starnotation_viewer.page").joinpath("ratings.html").read_text(encoding="utf-8")
    return Template(page).substitute(body="\n".join(_body(figures)))


def _text(text: str) -> str:
    return escape(one_line(text))


def _name(name: str) -> str:
    return f'<th class="name" scope="row" title="{_text(name)}"><bdi>{_text(name)}</bdi></th>'


def _table(kind: str, headings: list[str], rows: list[str]) -> str:
    body = "\n".join(f'<tr><td class="muted">{n}</td>{row}</tr>' for n, row in enumerate(rows, 1))
    head = f'<thead><tr><th></th><th class="name">Player</th>{"".join(headings)}</tr></thead>'
    return f'<div class="wide"><table class="{kind}">{head}\n<tbody>{body}</tbody></table></div>'


def _body(figures: Figures) -> Iterator[str]:
    players = figures["players"]
    invalid = (
        f"; {counted(figures['invalid'], 'invalid game')} left out" if figures["invalid"] else ""
    )
    yield "<h1>Ratings</h1>"
    yield f"<p>{counted(figures['games'], 'game')}, {counted(len(players), 'player')}{invalid}.</p>"
    yield from (f"<p>{_text(warning)}</p>" for warning in warnings(figures))
    if not players:
        yield "<p>No finished game names its players.</p>"
        return
    yield _ratings(players)
    for note in [
        "Ratings are Elo points from one fit of all games, and average 0.",
        *notes(figures),
        *lead(figures),
    ]:
        yield f"<p>{_text(note)}</p>"
    if figures["crosstable"]:
        yield "<h2>Who beat whom</h2><p>The wins, draws and losses of the player in each row.</p>"
        yield _crosstable(figures["crosstable"])


def _ratings(players: Figures) -> str:
    rated = [player for player in players.values() if player["rating"] is not None]
    lowest = min((player["rating_low"] for player in rated), default=0)
    span = max((player["rating_high"] for player in rated), default=0) - lowest or 1
    has_groups = any(player["group"] > 1 for player in rated)
    rows = []
    for name, player in players.items():
        bar = ""
        if player["rating"] is not None:
            low, middle, high = (
                100 * (player[f"rating{end}"] - lowest) / span for end in ("_low", "", "_high")
            )
            bar = f'<i style="left:{low:.1f}%;width:{high - low:.1f}%"></i>'
            bar += f'<b style="left:{middle:.1f}%"></b>'
        cells = [
            _name(name),
            f"<td>{player['group'] or '-'}</td>" if has_groups else "",
            f'<td class="rating">{signed(player["rating"])}</td>',
            f'<td class="muted">{interval(player, "rating")}</td>',
            f'<td class="range"><div>{bar}</div></td>',
            *(f'<td class="more">{player[key]:,}</td>' for key in _COUNTS.values()),
            f"<td>{points(player)}</td>",
            f"<td>{player['score']:.1%}</td>",
        ]
        rows.append("".join(cells))
    headings = ["<th>Group</th>" if has_groups else "", "<th>Rating</th><th>95% interval</th>"]
    headings += ['<th class="range"></th>', *(f'<th class="more">{name}</th>' for name in _COUNTS)]
    return _table("ratings", [*headings, "<th>Points</th><th>Score</th>"], rows)


def _crosstable(table: Figures) -> str:
    names = [*table][:_MAX_CROSSTABLE_PLAYERS]
    headings = [f'<th title="{_text(name)}">{n}</th>' for n, name in enumerate(names, 1)]
    rows = [
        _name(name) + "".join(_cell(table[name].get(other)) for other in names) for name in names
    ]
    more = (
        f"<p>The first {len(names)} of {len(table):,} players.</p>"
        if len(table) > len(names)
        else ""
    )
    return _table("cross", headings, rows) + more


def _cell(cell: Figures | None) -> str:
    if not cell:
        return "<td></td>"
    lead = (cell["wins"] - cell["losses"]) / sum(cell.values())
    colour = "46,160,67" if lead > 0 else "229,72,77"
    style = f"background:rgba({colour},{0.45 * abs(lead):.2f})"
    return f'<td style="{style}">{record(cell)}</td>'
