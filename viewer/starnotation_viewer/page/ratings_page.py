"""A web page with the ratings and the crosstable. It has no script and needs no network."""

from collections.abc import Iterator
from html import escape
from importlib.resources import files
from string import Template

from starnotation.problems.printable import one_line
from starnotation.problems.wording import counted
from starnotation_viewer import ratings_text
from starnotation_viewer.ratings_text import Figures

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
    yield from (f"<p>{_text(warning)}</p>" for warning in ratings_text.warnings(figures))
    if not players:
        yield "<p>No finished game names its players.</p>"
        return
    yield _ratings(players)
    for note in [
        "Ratings are Elo points from one fit of all games, and average 0.",
        *ratings_text.notes(figures),
        *ratings_text.lead(figures),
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
            f'<td class="rating">{ratings_text.signed(player["rating"])}</td>',
            f'<td class="muted">{ratings_text.interval(player, "rating")}</td>',
            f'<td class="range"><div>{bar}</div></td>',
            *(f'<td class="more">{player[key]:,}</td>' for key in _COUNTS.values()),
            f"<td>{ratings_text.points(player)}</td>",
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
    return f'<td style="{style}">{ratings_text.record(cell)}</td>'
