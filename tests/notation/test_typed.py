"""Games as people type them, and as editors and spreadsheets save them."""

import csv
import io

import pytest

from starnotation import to_text
from support import OPENING, codes, places, run, sample, verdict, written

GAME = '[Blue "Zoë"]\n[Result "1-0"]\n\n' + sample("anti-blocking-win").partition("\n\n")[2]
TAGS, MOVES = GAME.split("\n\n")
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {32: 0x3000}


def with_moves(old, new):
    return f"{TAGS}\n\n{MOVES.removesuffix('1-0' + chr(10)).replace(old, new)}1-0"


LINKS = ["–", "—", "−", "‑", "--", "——", ">", "->", "-->", "=>", " → ", " - ", "x", ""]
SPELLINGS = {
    **{f"link {link!r}": with_moves("-", link) for link in LINKS},
    **{f"number {sign!r}": with_moves(". ", sign) for sign in (") ", ".", " ", ";", "\t", ".\n")},
    **{f"gap {gap!r}": with_moves(" ", gap) for gap in (", ", "\xa0", "\u200b ", "\n\n  ")},
    **{f"result {r}": GAME.replace("1-0", r) for r in ("1:0", "1 - 0", "1–0")},
    **{f"line end {end!r}": GAME.replace("\n", end) for end in ("\r\n", "\r", " ", ";;\r\n")},
    **{name: GAME.encode(name) for name in ("utf-8-sig", "utf-16")},
    "big-endian": f"\ufeff{GAME}".encode("utf-16-be"),
    "upper case": f"{TAGS.replace('Result', 'RESULT')}\n{MOVES.upper()}",
    "full width": f"{TAGS}\n{MOVES.translate(FULL_WIDTH)}",
    "curly quotes": GAME.replace(' "', " “").replace('"]', "”]"),
    "spaces in tags": GAME.replace("[", "[ ").replace("]", " ]"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_another_spelling_is_the_same_game(name):
    checked = verdict(SPELLINGS[name])
    assert (checked.problems, to_text(checked)) == ([], GAME)


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_score_sheet_with_tags_and_comments_in_its_cells(delimiter, quoting):
    rows = [
        ['[Event "The \\"open\\", day 1"]', "", ""],
        ["1", 'k3-m5 {a "good" one,\nthey say}', 'o15-m13 # so "they" say; yes'],
        ["2", "m1-i5!", "m17-q13"],
        ["", "", ""],
        ["*", "", ""],
    ]
    csv.writer(sheet := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(rows)
    checked = verdict(sheet.getvalue())
    assert checked.game.tags == {"Event": 'The "open", day 1'}
    comments = [played.comments for played in checked.moves]
    assert comments == [['a "good" one,\nthey say'], ['so "they" say; yes'], [], []]
    assert set(codes(checked)) == {"route-omitted"}


def test_tag_values_and_comments_keep_their_characters():
    checked = verdict('[Blue "Zoë "Ladder" Z"]\n[Coral "ａ–＂］"]\nk3–m5 {ｘ｝–\xa0y} ｛ｚ｝')
    assert checked.game.tags == {"Blue": 'Zoë "Ladder" Z', "Coral": "ａ–＂］"}
    assert checked.moves[0].comments == ["ｘ｝–\xa0y", "ｚ"]


@pytest.mark.parametrize(
    "line",
    [
        "Winter league, board 2",
        "25.12.2026",
        "25. December 2026",
        "2026-12-25",
        "1/2/2026",
        "2026",
        "**Club night**",
        "* Club night",
        "Draw for round 2",
        "----------",
        "(a friendly game)",
        "U12/U14 final, room A1",
        "Round;Blue;Coral",
    ],
)
def test_prose_is_kept_with_a_warning(line):
    checked = verdict(f"{line}\n{OPENING}")
    assert places(checked) == [("loose-text", 1, 1)]
    assert (checked.game.comments, len(checked.moves)) == ([line], 4)


@pytest.mark.parametrize(
    "line",
    [
        "3. l4",
        "3. lt-k5",
        "3. л4-к5",
        "l4/k5",
        "l4 to k5",
        "l4 k5",
        "Then l4-k5",
        "la-k5",
        "[x",
        "3. 7-15",
        "3. lt k5",
        "3. l 4 - k 5",
        "3. pas",
        "л4-к5",
    ],
)
def test_a_mistyped_move_is_never_prose(line):
    assert codes(verdict(f"{OPENING}{line}\n")) == ["syntax"]


@pytest.mark.parametrize(
    ("typed", "suggestion"),
    [
        ("k3 m5 o15 m13", "k3-m5"),
        ("m1 k3 i5", "m1-k3-i5"),
        ("K3 to M5", "k3-m5"),
        ("к3-м5", "k3-m5"),
        ("ml-k3", "m1-k3"),
    ],
)
def test_a_near_miss_gets_a_suggestion(typed, suggestion):
    assert verdict(f"1. {typed}").problems[0].suggestion == suggestion


def test_marks_as_one_character_and_as_numbers():
    text = "k3-m5‼ o15-m13 ⁇\nl4-k5⁉ l14-k13⁈ k5-l4$1\n$3x"
    assert [played.mark for played in verdict(text).moves] == ["!!", "??", "!?", "?!", "!"]
    numbered = "k3-m5 $2 o15-m13 $3 l4-k5 $4 l14-k13\n$5\nk5-l4 $6 *"
    assert [played.mark for played in verdict(numbered).moves] == ["?", "!!", "??", "!?", "?!"]
    assert codes(verdict("k3-m5 $14 *")) == ["syntax"]
    assert run("fmt", "--check", written("game.txt", "1. k3-m5$1\n*\n")).exit_code == 1


def test_a_first_comment_may_look_like_json():
    assert len(verdict('{"Note": a good one}\nClub night\n1. k3-m5 *').moves) == 1


def test_lines_of_two_numbers_are_no_prose():
    error = verdict('[Event "Cup"]\n4 17\n115 102\n0 16\n120 104\n').first_error
    assert (error.line, "--from moves" in error.help) == (2, True)
    assert codes(verdict('[Event "Cup"]\n12/03\n14:30\n\nk3-m5')) == ["loose-text"]


@pytest.mark.parametrize(
    ("words", "ending", "fix"),
    [
        ("Rules Infraction", "forfeit", None),
        ("illegal move", "forfeit", None),
        ("lost on time", None, '[Termination "time"]'),
        ("Coral resigned", None, '[Termination "resignation"]'),
        ("went home", None, None),
    ],
)
def test_terminations_in_other_words(words, ending, fix):
    checked = verdict(f'[Termination "{words}"] k3-m5 1-0')
    assert (checked.ending, [p.suggestion for p in checked.problems]) == (
        ending,
        [fix] * (not ending),
    )


def test_a_name_under_a_colour_that_is_no_seat():
    checked = verdict('[White "A"][black "B"][Green "C"] k3-m5')
    assert [(p.code, p.suggestion) for p in checked.problems] == [
        ("unknown-tag", fix) for fix in ('[Blue "A"]', '[Coral "B"]', None)
    ]
    assert verdict('[Seats "Blue White"][White "A"] k3-m5').problems == []
