"""The viewer: a late step against an early one, and a large file against a small one."""

import time
import timeit
from pathlib import Path

from benchmarks import corpus
from benchmarks.timing import first_release, report
from harness.paths import SAMPLES
from harness.terminal import RIGHT, Terminal
from starnotation import check, read_games
from starnotation.checking.cursor import Cursor
from starnotation_viewer.terminal.appearance import Appearance
from starnotation_viewer.terminal.screen import ViewState, draw_screen


def step_seconds(before: Cursor) -> float:
    return timeit.timeit(
        lambda: draw_screen(ViewState(before.forward()), Appearance(), 80, 24), number=20
    )


def first_board_seconds(path: object) -> float:
    began = time.perf_counter()
    with Terminal("view", path) as terminal:
        terminal.wait_for("a b c d e")
        return time.perf_counter() - began


def painted_steps_seconds(**environment: str) -> float:
    """The viewer's own processor time for some steps in a real terminal, each seen painted."""
    with Terminal("view", SAMPLES / "draw-600.txt", **environment) as terminal:
        terminal.wait_for("move 0/600")
        clock = Path(f"/proc/{terminal.child.pid}/schedstat")
        began = int(clock.read_text().split()[0])
        for made in range(1, 61):
            terminal.send(RIGHT, f"move {made}/600")
        return (int(clock.read_text().split()[0]) - began) / 1e9


def main() -> None:
    verdict = check(next(read_games(SAMPLES / "draw-600.txt")))
    steps = [[step_seconds(Cursor(verdict, made=made)) for made in (0, 599)] for _ in range(15)]
    first, last = map(min, zip(*steps, strict=True))
    report("a step to move 600 / a step to move 1", last / first, at_most=1.5)
    old = {"PYTHONPATH": str(first_release())}
    runs = [(painted_steps_seconds(), painted_steps_seconds(**old)) for _ in range(3)]
    now, before = map(min, zip(*runs, strict=True))
    report("a step with its painting / the same in 1.0.0", now / before, at_most=1)
    paths = (SAMPLES / "filled-win.txt", corpus.plain())
    waits = [[first_board_seconds(path) for path in paths] for _ in range(7)]
    one, many = map(min, zip(*waits, strict=True))
    report(f"first board of {corpus.GAMES:,} games / of one", many / one, at_most=1.5)


if __name__ == "__main__":
    main()
