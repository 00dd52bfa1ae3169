"""The viewer: a late step against an early one, and a large file against a small one."""

import time
import timeit

from benchmarks import corpus
from benchmarks.timing import SAMPLES, report
from starnotation import check, read_games
from starnotation.checking.cursor import Cursor
from starnotation_viewer.terminal.look import Look
from starnotation_viewer.terminal.screen import Shown, draw_screen
from tests.terminal import Terminal


def step_seconds(before: Cursor) -> float:
    return timeit.timeit(lambda: draw_screen(Shown(before.forward()), Look(), 80, 24), number=20)


def first_board_seconds(path: object) -> float:
    began = time.perf_counter()
    with Terminal("view", path) as terminal:
        terminal.wait_for("a b c d e")
        return time.perf_counter() - began


def main() -> None:
    verdict = check(next(read_games(SAMPLES / "draw-600.txt")))
    steps = [[step_seconds(Cursor(verdict, made=made)) for made in (0, 599)] for _ in range(15)]
    first, last = map(min, zip(*steps, strict=True))
    report("a step to move 600 / a step to move 1", last / first, at_most=1.5)
    paths = (SAMPLES / "filled-win.txt", corpus.plain())
    waits = [[first_board_seconds(path) for path in paths] for _ in range(7)]
    one, many = map(min, zip(*waits, strict=True))
    report(f"first board of {corpus.GAMES:,} games / of one", many / one, at_most=1.5)


if __name__ == "__main__":
    main()
