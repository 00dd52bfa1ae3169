"""A progress bar on standard error, shown only on a terminal and after a short delay."""

import sys
import time
from typing import TYPE_CHECKING

from starnotation.cli import output

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BEFORE_FIRST_DRAW = 0.5
_SECONDS_BETWEEN_DRAWS = 0.1


class ProgressBar:
    def __init__(self) -> None:
        self.is_on_a_terminal = sys.stderr.isatty()
        self._due = time.monotonic() + _SECONDS_BEFORE_FIRST_DRAW if self.is_on_a_terminal else None
        self._progress: Progress | None = None

    def __enter__(self) -> "ProgressBar":
        output.before_printing.append(self._hide)
        return self

    def __exit__(self, *_: object) -> None:
        output.before_printing.remove(self._hide)
        self._hide()

    @property
    def is_due(self) -> bool:
        return self._due is not None and time.monotonic() >= self._due

    def draw(self, label: str, done: float, total: float | None) -> None:
        if not self._progress:
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

            self._progress = Progress(
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                TaskProgressColumn(),
                console=output.console(sys.stderr),
                auto_refresh=False,  # no thread, since workers are forked
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._progress.add_task(label, total=total)
            self._progress.start()
        self._progress.update(
            self._progress.task_ids[0], description=label, completed=done, total=total, refresh=True
        )
        self._due = time.monotonic() + _SECONDS_BETWEEN_DRAWS

    def _hide(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None
