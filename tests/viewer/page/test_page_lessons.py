"""Solving puzzles on the web page by touch, and printing it."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from harness.site import tap_holes
from starnotation.reviewing import puzzles
from starnotation.rules import board
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules
from starnotation_viewer import notebook
from support import verdict

BEST_MOVE = """
[Puzzle "best move"]
{Look for a ladder. [%csl Gm5]}
1. k3-m5! {The secret. [%cal Rm1i5]} (1. l4-k5? {Too slow.}) o15-m13 *
"""
# Each of two pieces needs one step, in either order.
FINISH = """
[Puzzle "finish in 2"] [Passes "free"]
[Setup "Blue: i13 q13 l14 n14 k15 m15 o15 l16 n16 m17; Coral: m1 l2 n2 k3 m3 o3 j4 l4 n4 m7"]
1. i13-j14 {The secret.} pass 2. q13-p14 1-0
"""
WORDY = """
[Event "Homework"]
[Puzzle "Build a ladder for the piece at the very back, and use it on the move after that."]
{Before you move, count the hops that each side has, and ask which piece is the slowest of them
all. It has a ring around it. [%csl Gm1]}
1. k3-m5 (1. l4-k5? {Now the piece at the back has nowhere to go.}) o15-m13 2. m1-k3-i5 *
"""
needs_pdftotext = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


def expect_piece(page, hole):
    expect(page.locator(f".pieces [data-hole={hole}]")).to_have_count(1)


def test_a_puzzle_gives_nothing_away(opened):
    page = opened(BEST_MOVE + FINISH, "#game=1&move=1")
    for key in ("ArrowRight", "End", "]", "Space", "ArrowDown"):
        page.keyboard.press(key)
    shown = page.inner_text("body")
    assert "Look for a ladder." in shown
    assert not re.search("secret|k3-m5|1-0|Too slow", shown)
    expect(page.locator("#graph")).to_be_hidden()
    expect(page.locator("#board")).to_have_attribute("aria-label", "The board, with green ring m5")
    expect_piece(page, "k3")


def test_a_puzzle_with_no_moves_keeps_its_closing_comment_and_result_back(opened):
    tags = FINISH.partition("1. i13")[0] + '[Termination "resignation"] [Result "1-0"]'
    page = opened(tags + " {Two steps.} 1-0 {The secret. [%cal Gi13j14]}")
    page.click("summary")
    assert "Two steps." in page.inner_text("body")
    assert not re.search("secret|1-0|resignation|i13j14", page.inner_text("body"))
    expect(page.locator("#board")).to_have_attribute("aria-label", "The board")
    page.tap("#answer")
    expect(page.locator("#comments")).to_contain_text("The secret.")


def test_a_puzzle_states_its_conditions_on_the_screen_and_on_paper(opened):
    page = opened('[Jumps "long"]' + FINISH)
    expect(page.locator("#conditions")).to_have_text("Only Blue moves. Rules: Jumps long.")
    page.emulate_media(media="print")
    expect(page.locator(".questions")).to_contain_text("Only Blue moves. Rules: Jumps long.")


def test_a_puzzle_is_solved_in_a_notebook(opened):
    page = opened("k3-m5", size=(1000, 700))
    page.set_content(notebook.page(verdict(BEST_MOVE)))
    inner = page.frame_locator("iframe")
    expect(inner.locator("#title")).to_have_text("Puzzle 1")
    inner.locator("#attempt").fill("k3-m5")
    inner.locator("#attempt").press("Enter")
    expect(inner.locator("#comments")).to_contain_text("The secret.")


def test_a_best_move_is_solved_wrongly_and_then_rightly(opened):
    page = opened(BEST_MOVE + FINISH)
    tap_holes(page, "l4")
    expect(page.locator(".destination")).to_have_count(2)
    tap_holes(page, "m9")
    expect(page.locator("#feedback")).to_have_text("The piece on l4 cannot reach m9.")
    tap_holes(page, "k5")
    expect(page.locator("#feedback")).to_have_text("✗ l4-k5 is not the move. Too slow. Try again.")
    tap_holes(page, "k3", "m5")
    expect(page.locator("#feedback")).to_have_text("✓ Solved with k3-m5.")
    expect(page.locator("#comments")).to_contain_text("The secret.")
    expect(page.locator("#score")).to_have_text("Solved 1 of 2, 0 at the first try")
    page.tap("#next-puzzle")
    expect(page.locator("#question")).to_have_text("Blue to play and finish in 2 moves.")
    expect(page.locator("#moves")).to_be_hidden()


def test_a_finish_is_solved_wrongly_and_then_in_another_order_than_the_record(opened):
    page = opened(FINISH)
    tap_holes(page, "q13", "o13")
    expect(page.locator("#feedback")).to_contain_text("q13-o13 does not finish in 2")
    page.click("#flip")
    tap_holes(page, "q13", "p14")
    expect(page.locator("#feedback")).to_have_text("✓ q13-p14 is right. 1 more move to find.")
    page.tap("#restart")
    expect_piece(page, "q13")
    tap_holes(page, "q13", "p14", "i13", "j14")
    expect(page.locator("#feedback")).to_contain_text("Solved with i13-j14")
    expect(page.locator("#choices")).to_be_empty()
    expect_piece(page, "j14")
    expect_piece(page, "p14")


def test_the_other_seat_replies_as_in_the_record(opened):
    page = opened(FINISH.replace(" pass ", " m7-l6 "))
    tap_holes(page, "q13", "p14")
    expect(page.locator("#feedback")).to_contain_text("Coral m7-l6.")
    expect(page.locator(".pieces [data-hole=l6]")).to_have_count(1)
    tap_holes(page, "i13", "j14")
    expect(page.locator("#score")).to_have_text("Solved 1 of 1, 1 at the first try")


def test_moves_are_typed_and_a_typing_error_is_no_wrong_try(opened):
    page = opened(FINISH, size=(1280, 720))
    for typed, feedback in [
        ("next", "Type the two ends of a move"),
        ("i13-z9", "There is no hole z9."),
        ("m7-l6", "Blue has no piece on m7."),
        ("1. I13 J14", "i13-j14 is right"),
        ("q13p14", "Solved"),
    ]:
        page.keyboard.type(f"{typed}\n")
        expect(page.locator("#feedback")).to_contain_text(feedback)
        page.keyboard.press("ControlOrMeta+a")
    expect(page.locator("#score")).to_have_text("Solved 1 of 1, 1 at the first try")
    page.keyboard.press("Home")
    expect_piece(page, "i13")


def test_a_puzzle_whose_answer_was_shown_does_not_count(opened):
    page = opened(FINISH + BEST_MOVE)
    page.tap("#answer")
    expect(page.locator("#feedback")).to_have_text("The answer: 1. i13-j14 2. q13-p14")
    page.tap("#retry")
    tap_holes(page, "i13", "j14", "q13", "p14")
    expect(page.locator("#feedback")).to_contain_text("Solved")
    expect(page.locator("#score")).to_have_text("Solved 0 of 2")


def test_ticks_and_the_count_are_kept_until_they_are_cleared(opened):
    page = opened(BEST_MOVE * 2 + FINISH)
    tap_holes(page, "k3", "m5")
    page.close()
    again = opened(BEST_MOVE * 2 + FINISH)
    expect(again.locator("#score")).to_have_text("Solved 1 of 3, 1 at the first try")
    assert ["✓" in text for text in again.locator("option").all_inner_texts()] == [1, 0, 0]
    expect(opened(FINISH).locator("#score")).to_have_text("Solved 0 of 1")
    again.click("#forget")
    again.reload()
    expect(again.locator("#score")).to_have_text("Solved 0 of 3")


def test_a_chain_is_tapped_hop_by_hop_and_the_solver_can_end_it(opened):
    page = opened('[Puzzle "Climb."] 1. k3-m5 o15-m13 2. m1-k3-i5 m13-l12 3. o3-k3 *')
    tap_holes(page, "k3", "m5", "m1", "k3")
    expect(page.locator("#feedback")).to_have_text("Hop on, or tap k3 again to end the move.")
    expect_piece(page, "k3")
    tap_holes(page, "i5")
    expect(page.locator("#feedback")).to_contain_text("✓ m1-i5 is right")
    page.tap("#restart")
    tap_holes(page, "k3", "m5", "m1", "k3", "k3")
    expect(page.locator("#feedback")).to_contain_text("✗ m1-k3 is not the move")
    tap_holes(page, "n2", "k3", "m1", "k3")
    page.tap("#end-move")
    expect(page.locator("#feedback")).to_contain_text("✗ m1-k3 is not the move")
    expect_piece(page, "m1")


def test_a_chain_goes_on_by_a_route_that_is_not_the_written_one(opened):
    coral = "j14 l14 n14 p14 k15 m15 o15 l16 n16 m17"
    setup = f"Blue: m5 l6 n6 l8 n8 m1 l2 n2 k3 o3; Coral: {coral}"
    page = opened(f'[Puzzle "best move"] [Setup "{setup}"] m5-m9 *')
    for middle in ("k7", "o7"):
        tap_holes(page, "m5", middle, "m9")
        expect(page.locator("#score")).to_have_text("Solved 1 of 1, 1 at the first try")
        page.click("#retry")
        page.click("#forget")


def test_a_move_that_the_page_could_not_list_is_not_called_wrong(opened, monkeypatch):
    monkeypatch.setattr(puzzles, "_MAX_LISTED_STEPS", 0)
    page = opened(FINISH)
    tap_holes(page, "q13", "p14")
    expect(page.locator("#feedback")).to_contain_text("q13-p14 may be right")
    tap_holes(page, "i13", "j14", "q13", "p14")
    expect(page.locator("#score")).to_have_text("Solved 1 of 1, 1 at the first try")


def test_the_authors_question_is_shown_for_a_finish(opened):
    page = opened(FINISH.replace("finish in 2", "Which two steps bring them home?"))
    expect(page.locator("#question")).to_contain_text("Which two steps bring them home?")


def test_a_solver_can_ask_which_piece_moves(opened):
    page = opened(BEST_MOVE)
    page.get_by_role("button", name="Which piece?").tap()
    expect(page.locator("#feedback")).to_have_text("Move the piece on k3.")
    tap_holes(page, "m5")
    expect(page.locator("#score")).to_have_text("Solved 1 of 1, 0 at the first try")


@pytest.mark.parametrize("seat", ["Coral", "Green"])
def test_the_solver_is_at_the_bottom_and_arrows_turn_with_the_board(opened, seat):
    rules = Rules((seat, board.opposite(seat)))
    move = Position.start(rules).legal_moves()[0]
    tags = f'[Seats "{" ".join(rules.seats)}"] [Puzzle "best move"]'
    page = opened(f"{tags} {{[%csl G{move.ends[1]}]}} {move} *")

    def middle(selector):
        box = page.locator(selector).first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    assert (
        middle(f"[data-hole={board.NAMES[board.tip(seat)]}]")[1] > middle("[data-hole=m9]")[1] + 99
    )
    assert middle(".over polyline") == pytest.approx(middle(f"[data-hole={move.ends[1]}]"), abs=1)
    tap_holes(page, *move.ends)
    expect(page.locator("#feedback")).to_contain_text("Solved")


def test_the_answer_to_a_move_is_in_view_under_a_long_question(opened):
    page = opened(WORDY * 2)
    tap_holes(page, "l4", "k5")
    expect(page.locator("#feedback")).to_contain_text("is not the move")
    expect(page.locator("#feedback")).to_be_in_viewport(ratio=0.99)


def test_a_variations_opening_comment_comes_before_its_move(opened):
    page = opened("k3-m5 ({Slower is} k3-i5 {on the wing.}) o15-m13", "#move=1&line=1.1")
    in_order = re.compile(r"Slower is.*1\. Blue k3-i5.*on the wing", re.DOTALL)
    expect(page.locator("#notes")).to_have_text(in_order)
    page.emulate_media(media="print")
    expect(page.locator("#sheet .variation")).to_have_text(in_order)


def test_the_printed_answers_name_every_right_move(opened):
    page = opened('[Puzzle "Hop outwards."] k3-i5 (o3-q5!) (m3-o5) *' + FINISH)
    page.emulate_media(media="print")
    best, finish = page.locator(".answer").all()
    expect(best).to_have_text("Puzzle 1: 1. k3-i51. o3-q5 is right too.")
    expect(finish).to_contain_text("Any other finish that is as short is right too.")


def printed_pages(page, paper="A4"):
    page.pdf(path="printed.pdf", format=paper)
    text = subprocess.check_output(
        ["pdftotext", "-raw", "printed.pdf", "-"], encoding="utf-8", timeout=120
    )
    return [" ".join(sheet.split()) for sheet in text.split("\f")[:-1]]


def test_a_game_prints_with_a_diagram_at_each_commented_move(opened):
    page = opened("k3-m5 {[%emt 1]} o15-m13 {One.} (o15-q13 {Two.}) m1-i5 {[%csl Gm9]} m13-l12")
    page.emulate_media(media="print")
    captions = ["1... Coral o15-m13 (1 hop)", "1... Coral o15-q13 (1 hop)"]
    captions += ["2. Blue m1-k3-i5 (2 hops)"]
    expect(page.locator("#sheet figcaption")).to_have_text(captions)
    expect(page.locator(".diagram p")).to_have_text(["One.", "Two."])
    expect(page.locator("#sheet .piece")).to_have_count(3 * 20)
    expect(page.locator("#sheet .line")).to_have_text(["1. k3-m5", "2... m13-l12", "*"])
    expect(page.locator("nav")).to_be_hidden()


@needs_pdftotext
def test_puzzles_print_with_their_answers_on_a_page_of_their_own(opened):
    questions, answers = printed_pages(opened(BEST_MOVE + FINISH))
    assert "2. Blue to play and finish in 2 moves." in questions
    assert not re.search("secret|k3-m5|i13", questions)
    assert answers.startswith("Answers Puzzle 1: 1. k3-m5 The secret. Puzzle 2: 1. i13-j14")


@needs_pdftotext
def test_wordy_puzzles_print_four_to_a_sheet_with_room_to_write_and_a_key(opened):
    page = opened(WORDY * 4)
    for paper in ("A4", "Letter"):
        questions, _ = printed_pages(page, paper)
        assert questions.count("Write 2 moves:") == 4
        assert "green ones are solid" in questions
    first, *_ = printed_pages(opened(WORDY.replace("It has", "word " * 900)))
    assert "Build a ladder" in first


@needs_pdftotext
def test_a_long_game_prints_to_its_end(opened):
    moves = "k3-m5 {Out.} o15-m13 {Out.} m5-k3 {Back.} m13-o15 {Back.} " * 3
    pages = printed_pages(opened(f"{moves} * {{{'word ' * 900} The end.}}"))
    assert len(pages) > 2
    assert " ".join(pages).count("word") == 900
    assert pages[-1].endswith("The end. *")
