"""Format ratings as text, for both the terminal and the web page."""

from collections.abc import Iterator
from typing import Any

from starnotation.archive.lead import MIN_GAMES_FOR_INTERVAL
from starnotation.problems.wording import counted, listed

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
