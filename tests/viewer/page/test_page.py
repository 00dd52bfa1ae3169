"""The web page, in a real Chromium."""

import os
import shutil
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect, sync_playwright

from support import run, sample

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="there is no chromium on the PATH"
)
HOSTILE = "</script><script>window.broken = 1</script><img src=x><!-- /*GAMES*/"
SECOND = f'[Event "{HOSTILE}"]\n[Blue "{HOSTILE}"]\n\n1. k3-m5 {{{HOSTILE} {"w" * 300}}}\n*\n'
MUTED = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM or "chromium", args=MUTED)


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
    words = page.locator("#caption")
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
    expect(page.locator("#caption")).to_contain_text("1. Blue")
    tip = page.locator("[data-hole=m1]").first
    low = tip.bounding_box()["y"]
    page.tap("#flip")
    assert tip.bounding_box()["y"] < low - 200
    page.keyboard.press("Space")
    expect(page.locator("#caption")).to_contain_text("2. Blue")


def test_a_link_leads_to_its_move(page):
    page.locator(".variation button").nth(1).click()
    link = page.locator("#link").evaluate("link => link.href")
    other = page.context.new_page()
    other.goto(link)
    expect(other.locator("#caption")).to_have_text("2... Coral m17-o15-m13 (2 hops)")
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


def opened(page, text, address="", name="club.txt"):
    folder = Path(url2pathname(urlparse(page.url).path)).parent
    (folder / name).write_text(text)
    run("convert", folder / name, "-o", folder / "other.html")
    other = page.context.new_page()
    other.goto((folder / "other.html").as_uri() + address)
    return other


def test_a_reviewed_game_shows_its_graph_marks_and_better_moves(page):
    page = opened(page, sample("reviewed"))
    page.keyboard.press("]")
    expect(page.locator("#chance")).to_contain_text("%, was")
    expect(page.locator(".better-end")).to_have_count(1)
    mistake = page.locator("#caption").text_content()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#branch")).to_contain_text("in a variation of")
    page.click("#leave")
    expect(page.locator("#caption")).to_have_text(mistake)
    page.click(
        "#graph", position={"x": page.locator("#graph").bounding_box()["width"] - 3, "y": 20}
    )
    expect(page.locator("#ending")).to_contain_text("Coral wins")


def test_an_arrow_steps_after_a_game_is_picked(page):
    page.focus("#games")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#caption")).to_contain_text("1. Blue m3-o5")
    expect(page.locator("#games option").first).to_contain_text("Greedy 1 v Greedy 2")


def test_a_pinch_is_no_swipe(page):
    page.tap("#forward")
    one, other = ({"identifier": n, "clientX": 100 + 150 * n, "clientY": 200} for n in (0, 1))
    for kind, touches, changed in (
        ("touchstart", [one], one),
        ("touchstart", [one, other], other),
        ("touchend", [one], other),
    ):
        page.dispatch_event("#board", kind, {"touches": touches, "changedTouches": [changed]})
    expect(page.locator("#caption")).to_contain_text("1. Blue")


def test_a_double_click_stays_on_its_move(page):
    page.get_by_role("button", name="n6-n14!").dblclick()
    expect(page.locator("#caption")).to_contain_text("10. Blue")


@pytest.mark.parametrize(
    ("address", "notice", "title"),
    [
        ("#game=3", "", "Third"),
        ("#game=2", "no game 2", "First"),
        ("#game=3&move=9", "no move 9", "Third"),
    ],
)
def test_games_keep_their_numbers_and_a_wrong_link_says_so(page, address, notice, title):
    page = opened(page, '[Event "First"] k3-m5 *\nk3-l4 *\n[Event "Third"] k3-m5 *', address)
    assert notice in (said := page.locator("#notice").text_content())
    assert (bool(said), page.title()) == (bool(notice), title)
    assert page.get_attribute("#download", "download") == f"club-{3 if title == 'Third' else 1}.txt"


def test_a_long_comment_opens_at_its_top(page):
    page = opened(page, f"k3-m5 {{{'word ' * 400}}} o15-m13 {{{'more ' * 400}}}", "#move=1")
    page.locator("#notes").evaluate("notes => notes.scrollTop = 90")
    page.keyboard.press("ArrowRight")
    assert page.locator("#notes").evaluate("notes => notes.scrollTop") == 0


def test_the_link_is_shown(page):
    page.keyboard.press("ArrowRight")
    page.click("#link")
    expect(page.locator("#address")).to_be_visible()
    assert page.input_value("#address").endswith("#game=1&move=1")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#caption")).to_contain_text("1... Coral")


def test_space_presses_a_focused_button_and_the_list_is_one_tab_stop(page):
    page.focus("#last")
    page.keyboard.press("Space")
    expect(page.locator("#ending")).to_contain_text("Coral wins")
    expect(page.locator("#moves button:not([tabindex='-1'])")).to_have_count(1)


def test_six_seats_line_up_and_the_board_stays_in_sight(page):
    page = opened(page, sample("variants/six-seats"))
    lefts = page.locator("#moves button").evaluate_all("all => all.map(one => one.offsetLeft)")
    assert len(set(lefts)) == 3
    page.locator("#moves button").last.click()
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)
