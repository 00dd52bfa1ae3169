"""Format ratings as text, for both the terminal and the web page."""

from typing import Any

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


def record(cell: Figures | None) -> str:
    """Format wins, draws and losses, as in `12-1-7`."""
    return f"{cell['wins']}-{cell['draws']}-{cell['losses']}" if cell else ""


def notes(figures: Figures) -> list[str]:
    first = figures["first_move"]
    if first["rating"] is None or first["rating_high"] - first["rating_low"] > _MAX_USEFUL_INTERVAL:
        return [*figures["rating_notes"]]
    note = f"The first move is worth {signed(first['rating'])} ({interval(first, 'rating')})."
    return [note, *figures["rating_notes"]]
