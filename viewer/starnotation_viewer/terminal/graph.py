"""The race graph: the distance that each seat has left, move by move, and any scores."""

import math

from rich.text import Text

from starnotation.checking.cursor import Cursor
from starnotation.checking.played import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.rules.distance import distance_left
from starnotation_viewer import palette
from starnotation_viewer.terminal.look import Look

_BARS = "▁▂▃▄▅▆▇"  # no full block, so that rows stay apart
_LABELS = 8


def score_of(played: PlayedMove) -> float | None:
    try:
        score = float(played.data.get("eval", "").partition(",")[0])
    except ValueError:
        return None
    return score if math.isfinite(score) else None


class Race:
    """Worked out once for a game and a width, so that a step costs the same at any move."""

    def __init__(self, verdict: Verdict, width: int) -> None:
        positions = verdict.positions()
        self._moves, self._width = len(verdict.moves), max(2, width - _LABELS)
        sampled = [round(n * self._moves / (self._width - 1)) for n in range(self._width)]
        places = range(len(positions[0].rules.seats))
        left = [[distance_left(positions[n], place) for n in sampled] for place in places]
        most = max(1, *map(max, left))
        self._bars = ["".join(_bar(value / most) for value in row) for row in left]
        self._score_bars = ""
        scores = [None, *map(score_of, verdict.moves)]
        if known := [abs(score) for score in scores if score is not None]:
            reach = min(max(1.0, *known), 8.0)
            shown = (scores[n] for n in sampled)
            self._score_bars = "".join(
                " " if s is None else _bar(0.5 + s / reach / 2) for s in shown
            )

    def lines(self, cursor: Cursor, look: Look) -> list[Text]:
        position = cursor.position
        number = cursor.path[0][0] if cursor.path else cursor.made
        here = round(number * (self._width - 1) / max(1, self._moves))
        rule = look.signs("─" * here + "▾" + "─" * (self._width - here - 1))
        lines = [Text(f"  {rule}  left", palette.QUIET)]
        for place, seat in enumerate(position.rules.seats):
            figure = str(distance_left(position, place))
            lines.append(_row(seat[0], self._bars[place], here, figure, palette.SEAT[seat], look))
        if self._score_bars:
            score = score_of(cursor.last) if cursor.last else None
            figure = "eval" if score is None else f"{max(-99.9, min(score, 99.9)):+.1f}"
            lines.append(_row("=", self._score_bars, here, figure, palette.ROUTE, look))
        return lines


class Races:
    """Keeps the graph of the game that was last drawn."""

    def __init__(self) -> None:
        self._kept: tuple[Verdict, int, Race] | None = None

    def of(self, verdict: Verdict, width: int) -> Race:
        if not self._kept or self._kept[0] is not verdict or self._kept[1] != width:
            self._kept = verdict, width, Race(verdict, width)
        return self._kept[2]


def _bar(share: float) -> str:
    return _BARS[max(0, min(len(_BARS) - 1, int(share * len(_BARS))))]


def _row(label: str, bars: str, here: int, figure: str, colour: str, look: Look) -> Text:
    bars = look.signs(bars)
    past, future = (bars[: here + 1], colour), (bars[here + 1 :], f"dim {colour}")
    return Text.assemble((f"{label} ", f"bold {colour}"), past, future, f"{figure:>6}")
