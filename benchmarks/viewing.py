"""The viewer: a late step against an early one, and a large file against a small one."""

import shutil
import subprocess
import time
import timeit
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks import corpus
from benchmarks.timing import WORK, report
from harness.paths import SAMPLES, STARNOTE
from harness.terminal import RIGHT, Terminal
from starnotation import check, read_games
from starnotation.checking.cursor import Cursor
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.screen import ViewState, draw_screen

_STEPS = 60
_PAINTED_PAGE_STEPS = """async (steps) => {
    for (let made = 0; made < steps; made++) {
        document.getElementById("forward").click();
        await new Promise(requestAnimationFrame);
    }
}"""


def step_seconds(before: Cursor) -> float:
    return timeit.timeit(
        lambda: draw_screen(ViewState(before.forward()), Appearance(), 80, 24), number=20
    )


def first_board_seconds(path: object) -> float:
    began = time.perf_counter()
    with Terminal("view", path) as terminal:
        terminal.wait_for("a b c d e")
        return time.perf_counter() - began


def painted_step_seconds() -> float:
    """The viewer's own processor time for a step in a real terminal, with its painting."""
    with Terminal("view", SAMPLES / "draw-600.txt") as terminal:
        terminal.wait_for("move 0/600")
        clock = Path(f"/proc/{terminal.child.pid}/schedstat")
        began = int(clock.read_text().split()[0])
        for made in range(1, _STEPS + 1):
            terminal.send(RIGHT, f"move {made}/600")
        return (int(clock.read_text().split()[0]) - began) / 1e9 / _STEPS


def page_steps_seconds(browser: Browser, path: Path) -> float:
    """The processor time of the page's thread for some steps, each painted without animation."""
    with browser.new_context(reduced_motion="reduce") as context:
        page = context.new_page()
        page.goto(path.as_uri())
        session = context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        page.evaluate(_PAINTED_PAGE_STEPS, _STEPS)
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def report_page_steps() -> None:
    if not (chromium := shutil.which("chromium")):
        print("The page is not measured, because there is no chromium on the PATH.")
        return
    page = WORK / "reviewed.html"
    subprocess.run([STARNOTE, "convert", SAMPLES / "reviewed.txt", "-o", page], check=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        seconds = min(page_steps_seconds(browser, page) for _ in range(5))
    report("a step on the web page, ms", 1000 * seconds / _STEPS)


def main() -> None:
    verdict = check(next(read_games(SAMPLES / "draw-600.txt")))
    steps = [[step_seconds(Cursor(verdict, made=made)) for made in (0, 599)] for _ in range(15)]
    first, last = map(min, zip(*steps, strict=True))
    report("a step to move 600 / a step to move 1", last / first, at_most=1.5)
    report("a step with its painting, ms", 1000 * min(painted_step_seconds() for _ in range(3)))
    paths = (SAMPLES / "filled-win.txt", corpus.plain())
    waits = [[first_board_seconds(path) for path in paths] for _ in range(7)]
    one, many = map(min, zip(*waits, strict=True))
    report(f"first board of {corpus.GAMES:,} games / of one", many / one, at_most=1.5)
    report_page_steps()


if __name__ == "__main__":
    main()
