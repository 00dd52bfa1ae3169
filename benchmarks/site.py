"""The site in Chromium: its download, its first verdict, a tapped move and the computer's reply."""

import gzip
import shutil
import statistics
import time

from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import WORK, report
from harness import site
from harness.paths import SAMPLES
from starnotation import check, new_game, read_games, to_text

_RUNS = 15
# From the tap on a destination until the move is saved and on the board, before it is painted.
_TIMED_TAPS = """async ([start, end]) => {
    const board = document.getElementById("board");
    function tap(hole) {
        const box = board.querySelector(`[data-hole=${hole}]`).getBoundingClientRect();
        const place = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
        const began = performance.now();
        board.dispatchEvent(new MouseEvent("click", place));
        return new Promise((resolve) => {
            const watch = new MutationObserver(() => resolve(performance.now() - began));
            watch.observe(document.getElementById("last-move"), { childList: true });
        });
    }
    await tap(start);
    await new Promise((resolve) => setTimeout(resolve, 200));
    return tap(end);
}"""


def verdict_seconds(page: Page, url: str) -> float:
    began = time.perf_counter()
    page.goto(url)
    site.paste(page, (SAMPLES / "filled-win.txt").read_text(encoding="utf-8"))
    # Unlike a selector, which is tried again only every half second, this looks at each frame.
    page.wait_for_function("() => byId('verdict').className === 'right'")
    return time.perf_counter() - began


def at_board(page: Page, text: str) -> None:
    site.paste(page, text)
    site.press(page, "Board")
    page.wait_for_selector("#board")


def main() -> None:
    reason = site.why_no_site()
    if reason:
        print(f"The site is not measured: {reason}.")
        return
    folder = site.build(WORK / "site")
    files = [path.read_bytes() for path in folder.iterdir()]
    report("site: download, MB", sum(map(len, files)) / 1e6)
    report("site: download with gzip, MB", sum(len(gzip.compress(one)) for one in files) / 1e6)
    moves = [played.move for played in check(next(read_games(SAMPLES / "filled-win.txt"))).moves]
    with site.serving(folder) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(has_touch=True, viewport={"width": 360, "height": 640})
        context.set_default_timeout(120_000)
        with context.new_page() as page:
            report("site: first verdict on a first visit, s", verdict_seconds(page, server.url))
            page.wait_for_selector("#offline:not([hidden])", state="attached")
        # Chromium keeps the interpreter's compiled code from the second visit on.
        with context.new_page() as page:
            report("site: first verdict on a second visit, s", verdict_seconds(page, server.url))
        page = context.new_page()
        report("site: first verdict on a later visit, s", verdict_seconds(page, server.url))

        times: dict[int, list[float]] = {1: [], 100: []}
        for _ in range(_RUNS):
            for number, taken in times.items():
                at_board(page, to_text(new_game(moves[: number - 1])))
                taken.append(page.evaluate(_TIMED_TAPS, [*moves[number - 1].ends]))
        first, hundredth = map(statistics.median, times.values())
        report("site: a tapped move at move 1, ms", first)
        report("site: a tapped move at move 100, ms", hundredth)
        report("site: a tapped move at move 100, against move 1", hundredth / first, at_most=2)

        replies = []
        tags = {"Coral": "starnote level 6", "HumanSeat": "Blue"}
        for made in range(1, 100, 10):
            at_board(page, to_text(new_game(moves[:made], tags=tags)))
            began = time.perf_counter()
            page.wait_for_function("() => !byId('turn').textContent.includes('thinking')")
            replies.append(time.perf_counter() - began)
        report("site: the slowest of 10 replies at level 6, s", max(replies), at_most=2.2)


if __name__ == "__main__":
    main()
