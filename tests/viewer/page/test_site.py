"""The site, by touch at 360 px, below a path and under a strict content security policy.

Starting Python is slow, so most tests share one loaded page.
"""

import base64
import json
import os
import zlib
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

import pytest
from playwright.sync_api import expect
from test_page_firefox import ENTER, FIREFOX, firefox  # noqa: F401

from conformance import run as suite
from harness import site
from harness.site import paste, press, tap_holes
from starnotation import to_json, to_text
from starnotation.rules.ruleset import RULE_TAGS
from support import OPENING, SAMPLES, run, verdict, written

DEADLINE_MS = 120_000
HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    reason = site.why_no_site()
    if reason and not os.environ.get("CI"):
        pytest.skip(reason)
    return site.build(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="module")
def server(built):
    with site.serving(built) as serving:
        yield serving


@contextmanager
def phone(browser, server, **options):
    """A page that may raise no error, break no policy and ask no other host."""
    complaints, requests = [], []
    size = {"width": 360, "height": 640}
    with browser.new_context(has_touch=True, viewport=size, **options) as context:
        context.set_default_timeout(DEADLINE_MS)
        context.on("request", lambda request: requests.append(request.url))
        page = context.new_page()
        page.on("pageerror", complaints.append)
        page.on("console", lambda line: line.type == "error" and complaints.append(line.text))
        page.goto(server.url)
        yield page
    assert complaints == []
    assert [url for url in requests if not url.startswith((server.url, "blob:"))] == []


@pytest.fixture(scope="module")
def page(browser, server):
    with phone(browser, server, permissions=["clipboard-read", "clipboard-write"]) as loaded:
        yield loaded


def start(page, computer="", seat=None, **rules):
    press(page, "Games")
    page.evaluate("document.forms.new.reset()")
    page.select_option("#computer", computer)
    if seat:
        page.select_option("#seat", seat)
    if not page.locator("#new details[open]").count():
        page.tap("#new summary")
    for name, value in rules.items():
        field = page.locator(f"[name={name}]")
        field.fill(value) if field.get_attribute("placeholder") else field.select_option(value)
    press(page, "Start")


def at_board(page, text):
    paste(page, text)
    press(page, "Board")
    expect(page.locator("#board")).to_be_visible()


def play(page, *moves):
    for move in moves:
        holes = move.split("-")
        tap_holes(page, holes[0], holes[-1])
        expect(page.locator("#last-move")).to_contain_text(move)


def fill(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def kept_text(page):
    """The record in hand, once every edit so far has been answered."""
    press(page, "Share", "Board")
    expect(page.locator("#board")).to_be_visible()
    press(page, "Check")
    expect(page.locator("#text")).to_be_visible()
    return page.input_value("#text")


def stored_texts(page):
    stored = page.evaluate("Object.entries(localStorage)")
    return [json.loads(value)["text"] for key, value in stored if "-record:" in key]


def choose_file(page, path):
    press(page, "Games")
    with page.expect_file_chooser() as chooser:
        press(page, "Open a file")
    chooser.value.set_files(Path(path).resolve())


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, "Share", button)
    return download.value.suggested_filename, download.value.path().read_text(encoding="utf-8")


def fragment(data):
    return "#record=" + base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")


def follow(page, address):
    page.evaluate("(address) => { location.href = address; }", address)


def answer_of(page, script, argument=None):
    """Run a function of starnotation.js and an argument. Playwright alone would wait for ever."""
    bounded = f"""(argument) => Promise.race([
        import("./starnotation.js").then((module) => ({script})(module, argument)),
        new Promise((_, reject) => setTimeout(reject, {DEADLINE_MS}, "no answer")),
    ])"""
    return page.evaluate(bounded, argument)


def replayed(page):
    return page.frame_locator("iframe")


# Checking and repairing


def test_a_problem_is_shown_at_its_line_with_the_board_and_repaired(page):
    typed = (SAMPLES / "broken" / "slip.txt").read_text(encoding="utf-8")
    problem = verdict(typed).first_error
    paste(page, typed)
    shown = page.locator("#problems details[open]")
    expect(shown.locator("summary")).to_have_text(f"Line {problem.line}, error: {problem.message}")
    line = typed.split("\n")[problem.line - 1]
    expect(shown.locator("mark")).to_have_text(line[problem.column - 1 : problem.end_column - 1])
    expect(shown.locator("svg .piece")).to_have_count(20)
    press(page, "Repair")
    expect(page.locator("#changes")).to_contain_text("Game 1 is repaired")
    assert page.input_value("#text") == run("repair", "-", stdin=typed).stdout
    assert page.inner_text("#verdict").startswith("✓")
    assert typed in stored_texts(page)


def test_json_is_checked_and_repaired(page):
    good = (SAMPLES / "filled-win.txt").read_text(encoding="utf-8")
    record = to_json(verdict(good))
    record["moves"].insert(6, record["moves"][6])
    choose_file(page, written("slip.json", json.dumps(record, indent=1)))
    expect(page.locator("#problems .error svg")).to_be_visible()
    press(page, "Repair")
    expect(page.locator("#changes")).to_contain_text("Game 1 is repaired")
    assert verdict(page.input_value("#text")).line.routes == verdict(good).line.routes


def test_what_cannot_be_repaired_stays_as_typed(page):
    typed = '[Pieces "7"]\n1. k3-m5 {Mine.} *\n\n[Event "Next"]\n1. k3-m5 *\n'
    paste(page, typed)
    expect(page.locator("#verdict")).to_have_text("✗ 1 of 2 games are valid")
    press(page, "Repair")
    expect(page.locator("#changes")).to_contain_text("Game 1 is not repaired")
    assert page.input_value("#text") == typed
    assert downloaded(page, "Text")[1] == typed
    press(page, "JSON")
    expect(page.locator("#message")).to_contain_text("it is invalid")
    press(page, "Board")
    expect(page.locator("#message")).to_contain_text("one valid game")
    press(page, "Replay")
    expect(replayed(page).locator("#title")).to_have_text("Next")


@pytest.mark.parametrize(
    ("data", "reason"),
    [("*\n{é}".encode("latin-1"), "Line 2 is not UTF-8"), (b" " * 3_000_000, "over 2 MB")],
    ids=["encoding", "size"],
)
def test_a_file_that_cannot_be_opened_is_refused(page, folder, data, reason):
    (folder / "odd.txt").write_bytes(data)
    choose_file(page, "odd.txt")
    expect(page.locator("#message")).to_contain_text(reason)


# Replaying and solving


def test_a_file_is_replayed_and_its_text_stays_text(page, folder):
    text = f'[Event "{HOSTILE}"]\n[Blue "{HOSTILE}"]\n1. k3-m5 {{{HOSTILE}}} o15-m13 *'
    (folder / "game.txt").write_text(text, encoding="utf-16")
    choose_file(page, "game.txt")
    replayed(page).locator("#forward").tap()
    expect(replayed(page).locator("#comments")).to_have_text(HOSTILE)
    assert replayed(page).locator("img").count() == 0
    press(page, "Board")
    expect(page.get_by_label("Blue", exact=True)).to_have_value(HOSTILE)
    paste(page, f"k3-m5 {HOSTILE}")
    expect(page.locator("#problems pre").first).to_contain_text("</script>")
    press(page, "Games")
    expect(page.locator("#records")).to_contain_text(HOSTILE)
    assert page.locator("img").count() == 0


def test_a_puzzle_in_a_link_is_solved(page):
    follow(page, fragment(b'[Puzzle "best move"] k3-m5 {The secret.}'))
    expect(replayed(page).locator("#question")).to_be_visible()
    for hole in ("k3", "m5"):
        replayed(page).locator(f"#board [data-hole={hole}]").first.tap(force=True)
    expect(replayed(page).locator("#comments")).to_have_text("The secret.")


# Writing a game down


def test_a_game_is_written_down(page):
    start(page)
    fill(page, "Blue", "Ann")
    fill(page, "Coral", "Bo")
    play(page, "k3-m5", "o15-m13")
    page.get_by_label("Comment").fill("Typed, but not entered.")
    play(page, "m1-k3-i5", "m17-o15")
    press(page, "Undo")
    play(page, "m17-o15-q13")
    tap_holes(page, "i5", "m9")
    expect(page.locator("#message")).to_contain_text("i5")
    page.select_option("#winner", "Coral wins")
    press(page, "Back", "Forward")  # Redrawing keeps the choice.
    expect(page.locator("#board .destination")).to_have_count(0)
    press(page, "End")
    expect(page.locator("#turn")).to_have_text("Coral wins by resignation.")
    text = kept_text(page)
    assert text.endswith(OPENING.replace("m13", "m13 {Typed, but not entered.}") + "0-1\n")
    game = verdict(text)
    assert (game.game.tags["Blue"], game.game.tags["Coral"], game.problems) == ("Ann", "Bo", [])


def test_an_earlier_move_gets_a_comment_and_a_variation(page):
    at_board(page, OPENING)
    press(page, "Back", "Back", "Back")
    expect(page.locator("#last-move")).to_contain_text("k3-m5")
    fill(page, "Comment", "Usual.")
    play(page, "k15-m13")
    assert "1. k3-m5 {Usual.} 1... o15-m13 (1... k15-m13)\n" in kept_text(page)


def test_the_last_move_wins_and_undo_takes_it_back(page):
    game = verdict((SAMPLES / "filled-win.txt").read_text(encoding="utf-8"))
    last = str(game.moves[-1].move)
    at_board(page, to_text(game))
    press(page, "Undo")
    expect(page.locator("#turn")).to_contain_text("takes back")
    play(page, last)
    expect(page.locator("#turn")).to_contain_text("wins by filling")
    expect(page.locator("#finish")).to_be_hidden()
    assert verdict(kept_text(page)).outcome == game.outcome


def test_other_rules(page):
    start(page, Seats="Blue Yellow Purple", Jumps="long", Passes="free", MoveLimit="none")
    assert page.locator("#new [name]").count() == len(RULE_TAGS) + 1
    play(page, "k3-m5")
    press(page, "Pass")
    expect(page.locator("#last-move")).to_contain_text("Yellow pass")
    game = verdict(kept_text(page))
    rules = game.start.rules
    assert (len(rules.seats), rules.jumps, rules.move_limit) == (3, "long", None)
    assert (len(game.moves), game.problems) == (2, [])
    start(page, Seats="Blue Green", Pieces="15")
    expect(page.locator("#message")).to_contain_text("overlap")


def test_one_seat_with_any_pieces(page):
    start(page, Seats="Blue", Pieces="any", Setup="Blue: m1 k3")
    play(page, "k3-j4", "m1-l2")
    page.select_option("#winner", "No winner")
    press(page, "End")
    game = verdict(kept_text(page))
    assert (len(game.moves), game.ending, game.problems) == (2, "resignation", [])


def test_a_message_does_not_cover_the_box_and_another_game_starts_at_its_board(page):
    at_board(page, '[Event "Scrolled"] *')
    fill(page, "Move", "k3-m9")
    expect(page.locator("#message")).to_contain_text("k3 to m9")
    box, message = (page.locator(name).bounding_box() for name in ("#line", "#message"))
    assert box["y"] + box["height"] <= message["y"]
    at_board(page, OPENING)
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)


def test_a_game_is_written_by_keyboard(page):
    at_board(page, '[Event "Keys"] *')
    page.focus("#flip")
    page.keyboard.press("Tab")
    page.keyboard.type("k3-m5\no15-m13\n")
    page.keyboard.press("Tab")
    page.keyboard.type("Good.\n")
    page.focus("[value=replay]")
    page.keyboard.press("Enter")
    expect(replayed(page).locator("#moves .has-comment")).to_be_attached()
    expect(page.locator("iframe")).to_be_focused()
    page.keyboard.press("End")
    expect(replayed(page).locator("#comments")).to_have_text("Good.")


# The computer


def test_the_computer_answers_and_gives_a_hint(page):
    start(page, "starnote level 6", "Coral")
    expect(page.locator("#turn")).to_contain_text("Coral: tap")
    press(page, "Hint")
    expect(page.locator("#turn")).to_contain_text("Hint: ")
    holes = page.inner_text("#turn").split()[1].rstrip(",").split("-")
    tap_holes(page, holes[0], holes[-1])
    expect(page.locator("#last-move")).to_contain_text("2. Blue")
    press(page, "Undo")
    expect(page.locator("#last-move")).to_contain_text("1. Blue")
    game = verdict(kept_text(page))
    assert (game.game.tags["Blue"], len(game.moves)) == ("starnote level 6", 1)


def test_nobody_moves_for_the_computer_and_undo_takes_back_its_reply(page):
    at_board(page, f'[Coral "starnote level 1"][HumanSeat "Blue"]\n{OPENING}')
    fill(page, "Move", "l4-k5 l14-k13")
    expect(page.locator("#message")).to_have_text("The computer plays Coral.")
    press(page, "Undo")
    assert len(verdict(kept_text(page)).moves) == 2


def test_the_computer_does_not_go_on_with_a_match(page):
    text = '[Blue "starnote level 1"][Coral "starnote level 2"] 1. k3-m5 *'
    at_board(page, text)
    assert kept_text(page) == text


# Downloads and links


def test_downloads_are_what_the_command_writes(page):
    text = f'[Event "Club"]\n{OPENING}'
    paste(page, text)
    expect(page.locator("#verdict")).to_contain_text("✓")
    for button, format in (("Text", "text"), ("JSON", "json"), ("Web page", "html")):
        name, content = downloaded(page, button)
        assert name == f"Club.{format.replace('text', 'txt')}"
        assert content == run("convert", "-", "--to", format, stdin=text).stdout


def test_a_link_holds_the_record_and_overwrites_nothing(page, server):
    shared, in_hand = '[Event "Zoë 跳棋"]\n1. k3-m5 *', '[Event "Mine"]\n1. o3-m5 *'
    paste(page, shared)
    press(page, "Share", "Copy")
    expect(page.locator("#message")).to_have_text("The link is copied.")
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == page.input_value("#address")
    press(page, "Check")
    page.fill("#text", in_hand)
    follow(page, link)
    expect(replayed(page).locator("#title")).to_have_text("Zoë 跳棋")
    assert {shared, in_hand} <= {*stored_texts(page)}
    assert page.url == server.url
    assert not any("record=" in path for path in server.asked)


def test_a_record_is_deleted_only_after_a_question(page):
    paste(page, '[Event "Spare"] *')
    expect(page.locator("#verdict")).to_contain_text("✓")
    press(page, "Games")
    delete = page.locator("#records p", has_text="Spare").get_by_text("Delete")
    delete.tap()  # Playwright declines a question that nothing answers.
    assert '[Event "Spare"] *' in stored_texts(page)
    page.once("dialog", lambda dialog: dialog.accept())
    delete.tap()
    expect(delete).to_have_count(0)
    assert '[Event "Spare"] *' not in stored_texts(page)


def test_a_record_too_large_for_a_link_or_for_storage_says_so(page):
    paste(page, "*")
    expect(page.locator("#verdict")).to_contain_text("✓")
    # Leaving the tab at once saves checking all this.
    page.evaluate("""() => {
        const box = document.getElementById("text");
        box.value = "{" + "x".repeat(6e6) + "}";
        box.dispatchEvent(new Event("input"));
        window.said = document.getElementById("message").textContent;
        document.querySelector("[value=share]").click();
    }""")
    assert "cannot keep the record" in page.evaluate("said")
    expect(page.locator("#message")).to_contain_text("too large for a link")


# starnotation.js

CASES = [case for level in suite.LEVELS for case in suite.load(level)]
COUNTED = [case for case in CASES if "counts" in case]
_THROUGH_THE_MODULE = """async ({ check, convert }, [task, bytes]) => {
    const data = new Uint8Array(bytes);
    if (task === "check") return (await check(data)).map((one) => JSON.stringify(one)).join("\\n");
    return convert(data, task === "read" ? "jsonl" : "text");
}"""


@pytest.mark.parametrize("task", ["check", "read", "write"])
def test_the_module_conforms(page, task):
    def call(data):
        return answer_of(page, _THROUGH_THE_MODULE, [task, [*data]]).encode()

    cases = [case for case in CASES if suite.TASKS[task] in case]
    assert cases
    failures = {case["name"]: suite.failures(task, case, call) for case in cases}
    assert {name: found for name, found in failures.items() if found} == {}


# The moves are those that the board offers: each piece's destinations, and a pass.
_COUNT_BY_TAPS = """async ({ call }, [text, depth]) => {
    async function movesIn(text) {
        const { view, canPass } = await call("edit", text, "step", 0);
        const moves = canPass ? ["pass"] : [];
        for (const [hole, cell] of [...view.cells].entries()) {
            if (cell === ".") continue;
            const tapped = await call("edit", text, "tap", hole).catch(() => undefined);
            if (tapped?.view.selected !== hole) continue;
            for (const end of tapped.view.destinations) {
                moves.push(`${board.names[hole]}-${board.names[end]}`);
            }
            await call("edit", text, "tap", hole);
        }
        return moves;
    }
    async function count(text, depth) {
        const moves = await movesIn(text);
        if (depth === 1) return moves.length;
        let total = 0;
        for (const move of moves) {
            const after = await call("edit", text, "type", move);
            total += await count(after.text, depth - 1);
        }
        return total;
    }
    return count(text, depth);
}"""
MOST_POSITIONS = 80  # A tap is slow, so the count goes no further than from this many.


@pytest.mark.parametrize("case", COUNTED, ids=[case["name"] for case in COUNTED])
def test_the_board_offers_as_many_moves_as_the_suite_counts(page, case):
    def call(data, depth):
        return b"%d" % answer_of(page, _COUNT_BY_TAPS, [data.decode(), int(depth)])

    counts = case["counts"]
    depth = 1 + len([*takewhile(lambda positions: positions <= MOST_POSITIONS, counts[:-1])])
    assert suite.failures("count", case | {"counts": counts[:depth]}, call) == []


def test_the_module_gives_what_the_command_gives(page):
    text = "1. k3-m9 {é😀}"
    expected = json.loads(run("validate", "-", "--format", "json", stdin=text).stdout)
    assert answer_of(page, "({ check }, text) => check(text)", text) == [expected | {"file": ""}]
    script = "({ convert }) => convert('*', 'doc').catch(String)"
    assert "the format to write is" in answer_of(page, script)
    script = "({ check }) => check({ moves: [] }).catch(String)"
    assert answer_of(page, script) == "TypeError: a record is a string or a Uint8Array"


# Other visits


def test_the_work_survives_a_reload_offline(browser, built):
    with site.serving(built) as server, phone(browser, server) as page:
        start(page)
        play(page, "k3-m5")
        expect(page.locator("#offline")).to_have_js_property("hidden", False)
        expect(page.locator("#progress")).to_have_js_property("value", 1)
        page.get_by_label("Comment").fill("Not yet entered")
        page.wait_for_function("() => JSON.stringify(localStorage).includes('Not yet entered')")
        server.shutdown()
        server.server_close()
        page.reload()
        expect(page.locator("#last-move")).to_contain_text("k3-m5")
        expect(page.get_by_label("Comment")).to_have_value("Not yet entered")
        play(page, "o15-m13")
        press(page, "Replay")
        replayed(page).locator("#last").tap()
        expect(replayed(page).locator("#caption")).to_contain_text("o15-m13")


def test_a_move_in_another_tab_is_not_overwritten(page, server):
    at_board(page, '[Event "Two tabs"] *')
    with page.context.new_page() as other:
        other.goto(server.url)
        press(other, "Board")
        play(other, "k3-m5")
    expect(page.locator("#games-tab")).to_be_visible()
    press(page, "Board")
    play(page, "o15-m13")


@pytest.mark.parametrize("lack", ["worker.js", "pyodide.asm.wasm", "python_stdlib.zip", "policy"])
def test_it_says_when_python_cannot_start(browser, built, lack):
    policy = "default-src 'self'" if lack == "policy" else site.STRICT_POLICY
    with site.serving(built, policy) as server, browser.new_context() as context:
        server.missing.add(lack)
        page = context.new_page()
        page.goto(server.url, timeout=DEADLINE_MS)
        expect(page.locator("#message")).to_contain_text("Python could not start")
        expect(page.locator("#loading")).to_be_hidden()


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        (fragment(OPENING.encode())[:-6], "damaged"),
        (fragment(OPENING.encode())[:-4] + "AAAA", "damaged"),
        ("#record=%%%", "damaged"),
        ("#record=", "damaged"),
        (fragment(b" " * 50_000_000), "too large"),
    ],
    ids=["cut", "changed", "garbled", "empty", "large"],
)
def test_a_bad_link_is_refused_without_waiting_for_python(browser, server, address, reason):
    with browser.new_context() as context:
        context.add_init_script("window.Worker = class { postMessage() {} };")
        page = context.new_page()
        page.goto(server.url + address, timeout=DEADLINE_MS)
        expect(page.locator("#message")).to_contain_text(reason)
        expect(page.locator("#loading")).to_be_visible()
        assert stored_texts(page) == []


@pytest.mark.skipif(not FIREFOX, reason="needs firefox-esr")
def test_the_main_path_in_firefox(firefox, server):  # noqa: F811
    firefox.go(server.url + fragment(b"1. k3-m5 o15-m14"))
    firefox.expect_text("#problems", "there is no hole m14")
    firefox.click("#tabs [value=games]")
    firefox.click("#new .main")
    firefox.expect_text("#turn", "Blue: tap")
    firefox.click("#line")
    firefox.type(f"k3-m5{ENTER}")
    firefox.expect_text("#last-move", "k3-m5")
    firefox.click("#board [data-hole=o15]")
    firefox.until("document.querySelector('#board .destination') !== null")
    firefox.click("#board [data-hole=m13]")
    firefox.expect_text("#last-move", "o15-m13")
    firefox.click("#tabs [value=replay]")
    firefox.expect_text("#moves", "o15-m13", "frames[0].document")
    firefox.click("#tabs [value=share]")
    firefox.until("document.getElementById('address').value.includes('#record=')")
