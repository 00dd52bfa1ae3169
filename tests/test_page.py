"""The web page, in a real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support import run, sample

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="there is no chromium on the PATH"
)
HOSTILE = "</script><script>window.broken = 1</script><img src=x><!-- /*GAMES*/"
SECOND = f'[Event "{HOSTILE}"]\n[Blue "{HOSTILE}"]\n\n1. k3-m5 {{{HOSTILE} {"w" * 300}}}\n*\n'
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM or "chromium", args=QUIET)


@pytest.fixture(params=[(375, 700), (1280, 800)], ids=["phone", "desktop"])
def page(request, browser, tmp_path):
    path = tmp_path / "games.html"
    assert run("convert", "-", "-o", path, stdin=sample("annotated") + SECOND).exit_code == 0
    width, height = request.param
    with browser.new_context(
        viewport={"width": width, "height": height}, has_touch=True
    ) as context:
        page, errors, requests = context.new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        yield page
        assert errors == []
        assert all(url.startswith((path.as_uri(), "data:")) for url in requests)


def test_keys_buttons_and_variations(page):
    words = page.locator("#words")
    expect(page.locator(".piece")).to_have_count(20)
    page.keyboard.press("ArrowRight")
    page.tap("#forward")
    animated = "() => (document.getElementById('forward').click(), document.getAnimations())"
    stops = page.evaluate(f"() => ({animated})().map(one => one.effect.getKeyframes().length)")
    assert stops == [3]
    expect(words).to_have_text("2. Blue k3-m5-q5 (2 hops)")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#comments")).to_have_text("This gains 2 holes.")
    expect(page.locator("[data-hole=i5] .moved")).to_have_count(1)
    page.keyboard.press("ArrowUp")
    page.keyboard.press("End")
    expect(page.locator("#ending")).to_have_text("Coral wins by filling the target.")
    page.get_by_role("button", name="n6-n14!").click()
    expect(page.locator("#comments")).to_contain_text("A ladder of 4 hops")


def test_swipe_play_and_flip(page):
    for kind, x in (("touchstart", 250), ("touchend", 100)):
        touch = [{"identifier": 0, "clientX": x, "clientY": 200}]
        page.dispatch_event("#board", kind, {"touches": touch, "changedTouches": touch})
    expect(page.locator("#words")).to_contain_text("1. Blue")
    tip = page.locator("[data-hole=m1]").first
    low = tip.bounding_box()["y"]
    page.tap("#flip")
    assert tip.bounding_box()["y"] < low - 200
    page.keyboard.press("Space")
    expect(page.locator("#words")).to_contain_text("2. Blue")


def test_a_link_leads_to_its_move(page):
    page.locator(".variation button").nth(1).click()
    link = page.locator("#link").evaluate("link => link.href")
    other = page.context.new_page()
    other.goto(link)
    expect(other.locator("#words")).to_have_text("2... Coral m17-o15-m13 (2 hops)")
    expect(other.locator(".variation [aria-current]")).to_have_count(1)


def test_text_stays_text_the_page_fits_and_the_record_downloads(page):
    page.select_option("#games", index=1)
    page.tap("#last")
    expect(page.locator("#title")).to_have_text(HOSTILE)
    expect(page.locator("#comments")).to_contain_text(HOSTILE)
    assert page.evaluate("window.broken") is None
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.path().read_text() == SECOND
