"""Write docs/site.png, the README's picture of the site on a phone. It needs Node and Chromium."""

import io
import shutil

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from harness import site
from harness.paths import ROOT, SAMPLES
from starnotation import check, new_game, read_games, to_text

_WIDTH, _HEIGHT, _GAP = 360, 580, 16


def screenshot(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot()))


def screens(page: Page) -> list[Image.Image]:
    page.wait_for_selector("#offline")
    home = screenshot(page)

    moves = check(next(read_games(SAMPLES / "filled-win.txt"))).moves[:14]
    site.paste(page, to_text(new_game([played.move for played in moves])))
    site.press(page, "Board")
    page.wait_for_selector("#board")
    site.tap_holes(page, "l2")
    page.wait_for_selector(".destination")
    board = screenshot(page)

    site.paste(page, (SAMPLES / "broken" / "cannot-hop.txt").read_text(encoding="utf-8"))
    page.wait_for_selector("#problems svg")
    page.locator("#text").blur()
    return [home, board, screenshot(page)]


def main() -> None:
    with site.serving(site.build(ROOT / "build" / "site")) as server, sync_playwright() as tool:
        browser = tool.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(has_touch=True, viewport={"width": _WIDTH, "height": _HEIGHT})
        page.set_default_timeout(120_000)
        page.goto(server.url)
        shots = screens(page)
    size = len(shots) * (_WIDTH + _GAP) + _GAP, _HEIGHT + 2 * _GAP
    sheet = Image.new("RGB", size, "#474e5a")
    for number, shot in enumerate(shots):
        sheet.paste(shot, (_GAP + number * (_WIDTH + _GAP), _GAP))
    sheet.quantize(128, Image.Quantize.FASTOCTREE).save(ROOT / "docs" / "site.png", optimize=True)


if __name__ == "__main__":
    main()
