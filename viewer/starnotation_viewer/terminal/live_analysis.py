"""Search the position at the cursor in the background, and list its best moves."""

from collections.abc import Callable, Sequence
from typing import Any

from rich.text import Text

from starnotation.engine.hints import Hint, hints_for
from starnotation.engine.limits import Limit
from starnotation.rules.position import Position
from starnotation_viewer import captions, palette
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.panel import Row

MOVES_SHOWN = 3
# A quick answer is shown first, and then replaced by a better one.
_LIMITS = (Limit(seconds=0.25), Limit(seconds=2))
_MAX_REMEMBERED = 1000


class LiveAnalysis:
    """Runs one search at a time, and stops it as soon as another position is wanted.

    `run_in_background` takes some work and a callback for its result. `on_update` is called when
    a search ends, and should lead to another call of `follow`.
    """

    def __init__(
        self,
        run_in_background: Callable[[Callable[[], Any], Callable[[Any], None]], None],
        on_update: Callable[[], None],
    ) -> None:
        self._run_in_background, self._on_update = run_in_background, on_update
        # For each position, how many of the searches in `_LIMITS` are done, and the latest hints.
        self._results: dict[Position, tuple[int, list[Hint]]] = {}
        self._being_searched: Position | None = None
        self._is_stopped = False

    def follow(self, position: Position | None) -> list[Hint]:
        """Return the best moves known so far, and search for better ones. None stops the search."""
        if self._being_searched and self._being_searched != position:
            self._is_stopped = True
        if position is None:
            return []
        done, hints = self._results.get(position, (0, []))
        if not self._being_searched and done < len(_LIMITS):
            self._search(position, done)
        return hints

    def _search(self, position: Position, done: int) -> None:
        def search() -> list[Hint]:
            return hints_for(
                position, _LIMITS[done], MOVES_SHOWN, is_stopped=lambda: self._is_stopped
            )

        def keep(hints: list[Hint]) -> None:
            if len(self._results) >= _MAX_REMEMBERED:
                self._results.clear()
            if not self._is_stopped:
                self._results[position] = done + 1, hints
            self._being_searched = None
            self._on_update()

        self._being_searched, self._is_stopped = position, False
        self._run_in_background(search, keep)


def analysis_rows(
    position: Position, hints: Sequence[Hint], appearance: Appearance, width: int
) -> list[Row]:
    """List each move with its score and chance, above the line that is expected to follow.

    The number of rows is fixed, so that nothing moves when a search ends.
    """
    rows_for_replies = min(2, appearance.down)
    heading = "No hints: game over" if position.outcome else f"Hints for {position.seat}"
    lines = [Text(heading, f"bold {palette.ROUTE}")]
    for rank, hint in enumerate(hints, 1):
        score = f"in {hint.finish}" if hint.finish else f"{hint.score:+.1f}"
        figures = f" {score} {hint.win:4.0%}"
        room = min(width, 44) - len(figures) - 2
        move = (
            str(hint.move) if len(str(hint.move)) <= room else captions.short_move_text(hint.move)
        )
        lines.append(
            Text.assemble((f"{rank} ", palette.MUTED), (move.ljust(room), "bold"), figures)
        )
        replies = [*map(captions.short_move_text, hint.line[1:])]
        for _ in range(rows_for_replies):
            text = " "
            while replies and len(text) + len(replies[0]) < width:
                text += f" {replies.pop(0)}"
            lines.append(Text(text, palette.MUTED))
    if not hints and not position.outcome:
        lines.append(Text(appearance.symbols("  thinking…"), palette.MUTED))
    lines += [Text()] * (1 + MOVES_SHOWN * (1 + rows_for_replies) - len(lines))
    return [*map(Row, lines)]
