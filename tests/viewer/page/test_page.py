"""The web page, in a real Chromium."""

import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from starnotation import to_text
from starnotation.checking.cursor import Cursor
from starnotation.rules import board
from starnotation_viewer.captions import last_move_text
from starnotation_viewer.review_data import lessons_of
from starnotation_viewer.scene import advantage_of
from support import run, sample, verdict, written

HOSTILE = "</script><script>window.broken = 1</script><img src=x><!-- /*GAMES*/"
SECOND = f'[Event "{HOSTILE}"]\n[Blue "{HOSTILE}"]\n\n1. k3-m5 {{{HOSTILE} {"w" * 300}}}\n*\n'
PHONE, DESKTOP = (360, 640), (1280, 720)
LONG_COMMENTS = f"k3-m5 {{{'word ' * 400}}} (k3-i5) o15-m13 {{{'more ' * 400}}}"


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def page(request, opened):
    return opened(sample("annotated") + SECOND, size=request.param)


def test_keys_buttons_and_variations(page):
    words = page.locator("#caption")
    expect(page.locator(".piece")).to_have_count(20)
    page.keyboard.press("ArrowRight")
    page.click("#forward")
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


def test_the_pieces_are_the_librarys_after_passes_and_in_nested_variations(opened):
    text = '[Passes "free"] k3-m5 pass m1-i5 (m5-l6 (m3-o5 o15-m13) l14-k13) o15-q13'
    page, checked = opened(text), verdict(text)
    for address, path, made in [
        ("move=4", (), 4),
        ("move=4&line=3.1", ((2, 0),), 2),
        ("move=4&line=3.1-3.1", ((2, 0), (0, 0)), 2),
    ]:
        page.evaluate(f"location.hash = '{address}'")
        expect(page.locator("#link")).to_have_attribute("href", f"#game=1&{address}")
        position = Cursor(checked, path, made).position
        drawn = page.locator(".pieces > g").evaluate_all("all => all.map(one => one.textContent)")
        pieces = [(position.owner(hole), name) for hole, name in enumerate(board.NAMES)]
        assert sorted(drawn) == sorted(seat[0] + name for seat, name in pieces if seat)


def test_swipe_play_and_flip(page):
    for kind, x in (("touchstart", 250), ("touchend", 100)):
        touch = [{"identifier": 0, "clientX": x, "clientY": 200}]
        page.dispatch_event("#board", kind, {"touches": touch, "changedTouches": touch})
    expect(page.locator("#caption")).to_contain_text("1. Blue")
    tip = page.locator("[data-hole=m1]").first
    low = tip.bounding_box()["y"]
    page.click("#flip")
    assert tip.bounding_box()["y"] < low - 200
    page.keyboard.press("Space")
    expect(page.locator("#counter")).not_to_have_text(re.compile("^Move [012] "))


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


def test_a_reviewed_game_shows_its_graph_marks_and_better_moves(opened):
    page = opened(sample("reviewed"))
    # The first mark is on the first move, which has no earlier chance to show.
    page.keyboard.press("]")
    page.keyboard.press("]")
    expect(page.locator("#chance")).to_contain_text("%, was")
    expect(page.locator("#board .under [stroke='var(--better)']")).not_to_have_count(0)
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
def test_games_keep_their_numbers_and_a_wrong_link_says_so(opened, address, notice, title):
    page = opened('[Event "First"] k3-m5 *\nk3-l4 *\n[Event "Third"] k3-m5 *', address)
    assert notice in (said := page.locator("#notice").text_content())
    assert (bool(said), page.title()) == (bool(notice), title)
    assert page.get_attribute("#download", "download") == f"club-{3 if title == 'Third' else 1}.txt"


def test_a_page_that_cannot_be_unpacked_says_so(opened):
    page = opened("k3-m5 {" + "a long note " * 2000 + "} *")
    page.add_init_script("delete window.DecompressionStream")
    page.reload()
    expect(page.locator("h1")).to_contain_text("this browser is too old")


def test_a_long_comment_opens_at_its_top(opened):
    page = opened(LONG_COMMENTS, "#move=1", DESKTOP)
    page.locator("#notes").evaluate("notes => notes.scrollTop = 90")
    page.keyboard.press("ArrowRight")
    assert page.locator("#notes").evaluate("notes => notes.scrollTop") == 0


def test_the_link_is_shown_on_the_screen_and_keeps_its_keys(page):
    page.keyboard.press("ArrowRight")
    page.click("#link")
    for shown in ("#address", "#link-status"):
        expect(page.locator(shown)).to_be_in_viewport(ratio=0.99)
    assert page.input_value("#address").endswith("#game=1&move=1")
    for key in ("End", "ArrowLeft", "n", "Escape", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#caption")).to_contain_text("1... Coral")


def test_space_presses_a_focused_button_and_the_list_is_one_tab_stop(page):
    page.focus("#last")
    page.keyboard.press("Space")
    expect(page.locator("#ending")).to_contain_text("Coral wins")
    expect(page.locator("#moves button:not([tabindex='-1'])")).to_have_count(1)


def test_six_seats_line_up_and_the_board_stays_in_sight(opened):
    page = opened(sample("variants/six-seats"))
    lefts = page.locator("#moves button").evaluate_all("all => all.map(one => one.offsetLeft)")
    assert len(set(lefts)) == 3
    page.locator("#moves button").last.click()
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)


def test_a_plain_variation_takes_one_line_until_it_is_entered(opened):
    line = "m3-o5 o15-m13 o5-m3 m13-o15 " * 3
    page = opened(f"k3-m5 ({line}) ({line} k3-i5 {{Seen.}})")
    plain, annotated = page.locator(".variation").all()
    assert 2 * plain.bounding_box()["height"] < annotated.bounding_box()["height"]
    page.keyboard.press("ArrowDown")
    assert plain.evaluate("box => box.scrollWidth - box.clientWidth") == 0


def test_a_long_name_is_whole_beside_a_clock(opened):
    page = opened('[Blue "engine-v1.2.0-depth6"] k3-m5 {[%clk 1:09:55]}', "#move=1")
    hidden = "name => [name.scrollWidth - name.clientWidth, name.scrollHeight - name.clientHeight]"
    assert page.locator(".player").first.evaluate(hidden) == [0, 0]


def test_marked_moves_of_six_seats_stay_in_their_columns(opened):
    text = "e5-i5?? {a} e13-i13?? {b} o15-q13?? {c} w11-s11?? {d} w7-s7?? {e}"
    page = opened(f'[Seats "Blue Green Yellow Coral Purple White"] k3-m5?? {text}')
    overflows = "all => all.map(one => one.scrollWidth - one.clientWidth)"
    assert page.locator("#moves button").evaluate_all(overflows) == [0] * 6


@pytest.mark.parametrize("size", [PHONE, (390, 664), DESKTOP])
def test_every_comment_of_a_review_is_whole(opened, size):
    page = opened(sample("reviewed"), size=size)
    hidden = page.evaluate("""() => game.moves.filter(move => move.comments.length).map(move => {
        navigate(move);
        return byId("notes").scrollHeight - byId("notes").clientHeight;
    })""")
    assert len(hidden) > 10
    assert set(hidden) == {0}
    page.keyboard.press("Home")
    page.keyboard.press("]")
    expect(page.locator("#comments")).to_be_in_viewport(ratio=0.99)


def test_a_reviews_summary_is_whole_and_in_paragraphs_and_leads_to_its_moves(opened):
    reviewed = run("review", "-", "--nodes", 300, "-j", 1, stdin=sample("filled-win")).stdout
    page = opened(reviewed, size=DESKTOP)
    page.keyboard.press("End")
    paragraphs = page.locator("#comments p")
    for start in ("Coral: ", "Blue's finish", "Coral's finish"):
        assert any(text.startswith(start) for text in paragraphs.all_text_contents())
    expect(paragraphs.last).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#more")).to_be_hidden()
    named = (link := page.locator("#comments a").first).text_content()
    link.click()
    round_label, route = named.split()
    expect(page.locator("#caption")).to_contain_text(re.compile(f"^{round_label} .* {route}"))


def test_a_comment_that_runs_off_a_phone_says_that_there_is_more(opened):
    page = opened(f"k3-m5 {{{'word ' * 80}}} o15-m13 {{Short.}}", "#move=1")
    expect(page.locator("#more")).to_be_in_viewport(ratio=0.99)
    for _ in range(10):
        page.evaluate("byId('more').hidden || byId('more').click(); signalMoreNotes()")
    expect(page.locator("#more")).to_be_hidden()
    assert page.locator("#comments").evaluate("one => one.getBoundingClientRect().bottom") < 643
    page.tap("#forward")
    expect(page.locator("#comments")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#more")).to_be_hidden()


def test_c_shows_the_move_data(opened):
    page = opened("k3-m5 {Fast. [%emt 0.000] [%depth 6]}", "#move=1", DESKTOP)
    assert "depth" not in page.inner_text("body")
    page.keyboard.press("c")
    expect(page.get_by_text("Move data: emt 0.000, depth 6")).to_be_in_viewport()


def test_a_step_on_a_phone_brings_the_comment_out_from_under_the_board(opened):
    page = opened(sample("reviewed"))
    page.locator("summary").scroll_into_view_if_needed()
    page.tap("#mark")
    expect(page.locator("#caption")).to_contain_text("?")
    board, caption = (page.locator(name).bounding_box() for name in ("#board-area", "#caption"))
    assert caption["y"] >= board["y"] + board["height"] - 1


def test_the_board_fills_the_width_of_a_phone(opened):
    page = opened(sample("annotated"))
    letter = "text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
    assert page.locator(".pieces text").first.evaluate(letter) >= 12
    assert page.locator("#board > polygon").evaluate("star => star.getScreenCTM().a") * 528 > 310


def test_a_long_comment_says_that_there_is_more_and_keeps_its_keys(opened):
    page = opened(LONG_COMMENTS, "#move=1", DESKTOP)
    expect(page.locator("#more")).to_be_in_viewport()
    page.click("#notes")
    for key in ("ArrowDown", "Space", "End"):
        page.keyboard.press(key)
    expect(page.locator("#more")).to_be_hidden()
    expect(page.locator("#caption")).to_contain_text("1. Blue k3-m5")


def test_down_enters_a_variation_after_a_game_is_picked(opened):
    page = opened("k3-m5 *\nm3-o5 (k3-i5) *\no3-q5 *", size=DESKTOP)
    page.select_option("#games", index=1)
    page.focus("#games")
    page.keyboard.press("ArrowDown")
    expect(page).to_have_url(re.compile(r"#game=2&move=1&line=1\.1$"))


def test_escape_leaves_one_variation_at_a_time(opened):
    page = opened("k3-m5 (k3-i5 (m3-o5 o15-m13 (o15-q13)))", "#move=2&line=1.1-1.1-2.1")
    for move in ("o15-m13", "k3-i5", "k3-m5"):
        page.keyboard.press("Escape")
        expect(page.locator("#caption")).to_contain_text(move)


def test_touch_goes_to_either_mark_and_into_a_variation(opened):
    page = opened("k3-m5? (k3-i5) o15-m13 m5-l6! *\nk3-m5 *", "#move=3")
    expect(page.get_by_role("button", name="Next mark")).to_be_disabled()
    page.get_by_role("button", name="Previous mark").tap()
    expect(page.locator("#caption")).to_contain_text("k3-m5?")
    page.get_by_role("button", name="or 1. k3-i5").tap()
    expect(page.locator("#branch")).to_contain_text("in a variation of 1. k3-m5")
    page.keyboard.press("n")
    expect(page.locator("#mark")).to_be_hidden()


def test_the_graph_has_a_key_and_leaves_unreviewed_moves_out(opened):
    page = opened("k3-m5? {[%win 0.9]} o15-m13 {[%win 0.8]} m5-l6 m13-l12 l6-k7 l12-k11")
    expect(page.locator("#graph-key")).to_have_text("chance to win▲Blue▼Coral■not reviewed?")
    numbers = "all => all.map(one => one.dataset.number)"
    assert page.locator("#graph .unknown").evaluate_all(numbers) == ["3", "4", "5", "6"]


def test_a_click_anywhere_on_a_dot_opens_its_move_even_where_dots_overlap(opened):
    even = "{[%win 0.5]}"
    shuffles = "m5-k3 m13-o15 k3-m5 o15-m13 " * 25
    page = opened(f"k3-m5?? {even} o15-m13?! {even} {shuffles}", size=DESKTOP)
    for number, offset in [(1, -5), (2, -3), (1, -1), (2, 0), (2, 3), (2, 8)]:
        box = page.locator(f"#graph .dot[data-number='{number}']").bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2 + offset, box["y"] + box["height"] / 2)
        expect(page).to_have_url(re.compile(f"move={number}$"))


def test_typing_a_number_goes_to_a_move_or_a_round(page):
    for typed, caption in [("3", "2. Blue"), ("12.", "12. Blue"), ("7...", "7... Coral")]:
        page.keyboard.type(f"{typed}\n")
        expect(page.locator("#caption")).to_contain_text(caption)
    page.keyboard.type("999\n")
    expect(page.locator("#notice")).to_contain_text("no move 999")


def test_games_are_found_by_player(opened):
    page = opened("".join(f'[Coral "{name}"] k3-m5 *\n' for name in ("A", "Côte", "B", "Cote 2")))
    page.fill("#search", "cote")
    labels = ["2 of 4 games", "2. Blue v Côte *", "4. Blue v Cote 2 *"]
    expect(page.locator("#games option")).to_have_text(labels)
    page.keyboard.press("Enter")
    page.keyboard.press("n")
    expect(page.locator("#title")).to_have_text("Blue v Cote 2")
    page.fill("#search", "nobody")
    expect(page.locator("#games option")).to_have_text(["No game matches"])


@pytest.mark.parametrize("name", ["club.2025.03.14.txt", "दिल्ली-प्रतियोगिता.txt"])
def test_a_download_keeps_the_name_of_the_file(opened, name):
    assert opened("k3-m5", name=name).get_attribute("#download", "download") == name


@pytest.mark.parametrize("tag", ["Coral", "Event"])
def test_a_right_to_left_name_does_not_reverse_the_result(opened, tag):
    page = opened(f'[{tag} "צפון"] [Termination "resignation"] k3-m5 1-0\nk3-m5 *')
    # An option has no boxes to measure, so its text is laid out in a paragraph.
    one, zero = page.evaluate("""() => {
        const text = add(document.body, "p", {}, byId("games").options[0].text).firstChild;
        return [3, 1].map(fromEnd => {
            const range = new Range();
            range.setStart(text, text.length - fromEnd);
            range.setEnd(text, text.length - fromEnd + 1);
            return range.getBoundingClientRect().left;
        });
    }""")
    assert one < zero


def test_the_page_draws_the_same_arrows_as_a_picture_and_shows_no_move_data(opened):
    text = "k3-m5 {Look. [%cal Gm1i5,Rm5m9] [%csl Ym9,Bk9] [%clk 0:09:55] [%emt 0.000]}"
    page = opened(text, "#move=1")
    expect(page.locator("#comments")).to_have_text("Look.")
    expect(page.locator("#seats .clock")).to_have_text(["9:55"])
    described = "green arrow m1-k3-i5, red arrow m5-m9, yellow ring m9, blue ring k9"
    expect(page.locator("#board")).to_have_attribute("aria-label", f"The board, with {described}")
    picture = ElementTree.fromstring(run("convert", "-", "--to", "svg", stdin=text).stdout)
    in_picture = [line.get("points") for line in picture.findall("{*}polyline")]
    points = "all => all.map(one => one.getAttribute('points'))"
    on_page = page.locator("#board polyline").evaluate_all(points)
    assert len(on_page) > 5
    assert [line.replace(".0", "") for line in on_page] == [
        line.replace(".0", "") for line in in_picture
    ]


def test_the_standings_keep_long_names_whole_and_points_in_view(opened):
    names = [f"engine-v1.2.0-with-a-name-of-fifty-letters-depth{depth:02}" for depth in range(8)]
    games = (
        f'[Blue "{one}"] [Coral "{other}"] [Termination "resignation"] k3-m5 1-0\n'
        for one, other in pairwise(names)
    )
    page = opened("".join(games), command="stats")
    cut = "all => all.map(one => one.scrollWidth > one.clientWidth)"
    for width in (1280, 700, 360):
        page.set_viewport_size({"width": width, "height": 2400})
        assert not any(page.locator("tbody .name, tbody bdi").evaluate_all(cut))
        for column in ("td.points", "td.score"):
            expect(page.locator(column).first).to_be_in_viewport(ratio=0.99)
    assert page.locator(".wide").last.evaluate("box => (box.scrollLeft = 999, box.scrollLeft)") > 0
    expect(page.locator(".cross tbody .name").first).to_be_in_viewport(ratio=0.99)


def test_a_search_for_a_name_finds_only_that_players_games(opened):
    names = ["starnote level 1", "starnote level 2", "Player 1", "Player 12", "Player A", "Ann Lee"]
    tags = '[Date "2021.01.27"] [Round "2"] [Coral "Bo Smith"] [Termination "resignation"]'
    page = opened("".join(f'[Blue "{name}"] {tags} k3-m5 1-0\n' for name in names))
    for typed, numbers in [
        ("starnote level 2", [2]),
        ("Player 1", [3]),
        ("player a", [5]),
        ("Player 7", []),
        ("smi level 1", [1]),
        ("ann 2021", [6]),
        ("", [1, 2, 3, 4, 5, 6]),
    ]:
        page.fill("#search", typed)
        assert page.evaluate("matchingGames().map(one => one.number)") == numbers, typed


def test_the_clocks_start_from_the_time_control_and_show_tenths(opened):
    page = opened('[TimeControl "90+1"] m3-o5 {[%clk 0:00:00.7]} o15-q13 {[%clk 0:01:28.5]}')
    for clocks in (["1:30", "1:30"], ["0:00.7", "1:30"], ["0:00.7", "1:28"]):
        expect(page.locator(".clock")).to_have_text(clocks)
        page.keyboard.press("ArrowRight")


def test_a_move_tapped_in_the_list_has_its_comment_in_view(opened):
    page = opened(sample("reviewed"))
    page.evaluate("scrollTo(0, 9999)")
    page.locator("#moves button[data-mark]").first.tap()
    expect(page.locator("#caption")).to_contain_text("?")
    board, caption = (page.locator(name).bounding_box() for name in ("#board-area", "#caption"))
    assert caption["y"] >= board["y"] + board["height"] - 1
    expect(page.locator("#comments")).to_be_in_viewport(ratio=0.99)


def test_the_list_follows_a_click_on_the_graph(opened):
    page = opened(sample("filled-win"), size=DESKTOP)
    width = page.locator("#graph").bounding_box()["width"]
    page.click("#graph", position={"x": 0.9 * width, "y": 5})
    expect(page.locator("#counter")).to_have_text(re.compile(r"Move \d\d+ "))
    expect(page.locator("#moves [aria-current]")).to_be_in_viewport(ratio=0.99)


def test_back_returns_to_the_game_before_and_its_move(opened):
    page = opened('[Event "One"] k3-m5 o15-m13 *\n[Event "Two"] m3-o5 *', "#move=2")
    page.select_option("#games", index=1)
    page.keyboard.press("ArrowRight")
    page.go_back()
    expect(page.locator("#caption")).to_contain_text("1... Coral o15-m13")
    page.go_forward()
    expect(page.locator("#caption")).to_contain_text("1. Blue m3-o5")


def test_a_link_to_a_file_on_disk_says_that_it_is_one(opened):
    page = opened("k3-m5")
    page.click("#link")
    expect(page.locator("#link-status")).to_contain_text("a path on your own disk")


def test_the_graph_of_six_seats_names_the_leader_by_letter(opened):
    text = sample("variants/six-seats")
    page, leaders = opened(text), advantage_of(verdict(text)).leaders
    read = "all => all.map(one => [Number(one.dataset.number), one.textContent])"
    letters = page.locator("#graph text").evaluate_all(read)
    assert len({letter for _, letter in letters}) > 3
    assert all(leaders[number][0] == letter for number, letter in letters)


@pytest.mark.parametrize("name", ["reviewed", "variants/six-seats"])
def test_the_page_fits_a_frame_of_680_by_480(opened, name):
    page = opened(sample(name) + "\nk3-m5 *")
    host = written("host.html", '<iframe src="page0.html" width="680" height="480"></iframe>')
    page.set_viewport_size({"width": 800, "height": 600})
    page.goto(host.resolve().as_uri())
    inner = page.frame_locator("iframe")
    size = inner.locator("html").evaluate("root => [root.scrollWidth, root.scrollHeight]")
    assert size == [680, 480]
    for part in ("#board", "nav", "#games", "#link"):
        expect(inner.locator(part)).to_be_in_viewport(ratio=0.99)


def bytes_for_110_moves(text):
    one, two = (run("convert", "-", "--to", "html", stdin=text * n).stdout for n in (1, 2))
    return (len(two) - len(one)) * 110 / len(verdict(text).moves)


def test_each_game_adds_less_than_12_kb_even_with_data_on_every_move():
    game = verdict(sample("filled-win")).game
    assert 0 < bytes_for_110_moves(to_text(game)) < 12_000
    for number, move in enumerate(game.moves):
        move.comments.append(f"[%eval {number / 7:.2f}] [%emt {number / 13:.3f}] [%clk {number}]")
    assert 0 < bytes_for_110_moves(to_text(game)) < 12_000
    assert bytes_for_110_moves(sample("reviewed")) < 30_000


def test_a_deflated_game_keeps_its_number_its_name_and_its_record(opened):
    long = f'[Blue "Zoë"]\n\n1. k3-m5 {{{HOSTILE} {"跳棋" * 2000}}}\n*\n'
    page = opened(f"k3-m5 *\nk3-m9 *\n{long}", "#game=3&move=1")
    expect(page.locator("#comments")).to_contain_text(f"{HOSTILE} 跳棋")
    expect(page.locator("#games option").last).to_have_text("3. Zoë v Coral *")
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.path().read_text(encoding="utf-8") == long


def test_rounds_and_captions_are_the_librarys_after_a_setup(opened):
    whole = verdict(sample("variants/six-seats"))
    moves = " ".join(f"{played.move}?!" for played in whole.moves[10:13])
    seats = " ".join(board.COLOURS)
    text = f'[Seats "{seats}"] [Setup "{whole.moves[10].before.setup}"] {moves}'
    checked = verdict(text)
    captions = opened(text).evaluate("game.mainFrames.map(one => one.caption)")
    assert captions == [last_move_text(Cursor(checked, made=made)) for made in range(4)]


def test_a_reviews_lessons_are_stepped_through_from_before_each_mistake(opened):
    page, lessons = opened(sample("reviewed")), lessons_of(verdict(sample("reviewed")))
    expect(page.locator("#choices button")).to_have_count(6)
    expect(page.locator("#comments")).to_be_empty()
    for cursor, text in [*lessons, lessons[0]]:
        page.tap("#lesson")
        expect(page.locator("#comments")).to_have_text(text)
        mistake = cursor.forward().last.move
        expect(page.locator("#board")).to_have_attribute(
            "aria-label", re.compile(f"red arrow {mistake}, green arrow")
        )
        shown = page.evaluate("[mainBoard.view.cells, mainBoard.bottom]")
        assert shown == [cursor.position.cell_text, mistake.seat]
        page.tap("#forward")
        expect(page.locator("#caption")).to_contain_text(f"{mistake.seat} {mistake}")
    page.keyboard.press("L")
    page.reload()
    expect(page.locator("#comments")).to_have_text(lessons[1].text)
    page.emulate_media(media="print")
    expect(page.locator("#sheet .diagram p").first).to_have_text(lessons[0].text)


def test_one_seat_with_few_pieces_is_drawn_and_counted(opened):
    page = opened('[Seats "Coral"] [Pieces "any"] [Setup "Coral: m5 l4"] m5-k3 1-0')
    expect(page.locator(".piece")).to_have_count(2)
    expect(page.locator("#seats")).to_have_text("CCoral1/2 in target")
    assert page.evaluate("mainBoard.bottom") == "Coral"
    page.tap("#forward")
    expect(page.locator("#caption")).to_have_text("1. Coral m5-k3 (1 hop)")
    expect(page.locator("#seats")).to_have_text("CCoral2/2 in target")
    expect(page.locator("#ending")).to_have_text("Coral wins by filling the target.")
    expect(page.locator("#board .over")).to_have_js_property("childElementCount", 0)
