"""The grammar is the definition: the product accepts what Lark does, and follows an edit to it."""

import os
import pickle
import random
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import ANY

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.lark import from_lark
from lark import Lark, UnexpectedCharacters
from starnotation.grammar import make_terminals

import starnotation
from lark_referee import by_lark, by_the_reader, in_game
from starnotation import parse_games, read_games, to_text
from starnotation.notation.split import tokens_in
from starnotation.rules import board
from starnotation.spelling import fold
from strategies import damaged, records, seeded
from support import ROOT, codes, verdicts

GRAMMAR = (ROOT / "grammar/star.lark").read_text(encoding="utf-8")
LARK = Lark(GRAMMAR, parser="lalr", lexer="basic")


def spaced(*words):
    gaps = st.sampled_from([" ", " ", " ", "\n", "", ", "])
    return st.tuples(st.one_of(*words), gaps).map("".join)


def one_of(text):
    return st.sampled_from(text.split("|"))


holes = st.lists(st.sampled_from([*board.NAMES[:9], "K3", "z99"]), min_size=2, max_size=3)
routes = st.builds(str.join, one_of("-|-|-|x|->|→|"), holes)
# Lark draws the order of the tokens. Drawn from their patterns, the tokens would be unrealistic.
from_the_grammar = from_lark(
    LARK,
    explicit={
        "ROUTE": spaced(routes),
        "PASS": spaced(one_of("pass|PASS")),
        "ROUND": spaced(one_of("1.|2.|12)|3...|4…|007.|1234.|5. ..")),
        "BARE_ROUND": one_of("\n5 |\n ,1,"),
        "TAG": spaced(one_of('[Event "a \\" b"]|[ result "*" ]|[Blue "é"]|[É "x"]')),
        "COMMENT": spaced(one_of('{a}|{}|{ [%eval 1] }|{\\{ \\\\}|{a\n1. b}|{\n[A "b"]\n}|{＃）}')),
        "LINE_COMMENT": one_of("# a {\n|#\n|#１\n"),
        "RESULT": spaced(one_of("*|1-0|0:1|½-½|Draw|1 - 0|0-0-1")),
        "SPACE": one_of(" |\n|\t"),
    },
)


@settings(max_examples=300)
@given(from_the_grammar | records, seeded)
def test_the_reader_agrees_with_lark_on_drawn_texts_and_on_damaged_ones(text, rng):
    for _ in range(4):
        read, expected = by_the_reader(text), by_lark(LARK, text)
        is_loose = expected is None and ('"' in text or fold(text) != text)
        assert read in (expected, ...) or is_loose
        text = damaged(text, rng).replace("\r", "\n")


def test_the_lexer_agrees_with_lark_on_scraps_of_tokens():
    scraps = [*"0129.) \t,;-:/x>=!?$(kKé…", "k3", "m15", "k3-m5", "k3-m5 ", "pass", "...", "{a}"]
    scraps += ["12.", "12. ", "\n2. k3-m5 ", "a" * 500, "k3-" * 30]
    rng = random.Random(0)
    compared = 0
    for _ in range(10_000):
        text = "k3-m5 " + "".join(rng.choices(scraps, k=rng.randint(1, 8)))
        expected = []
        try:
            expected += ((one.start_pos, one.end_pos, one.type) for one in LARK.lex(text))
        except UnexpectedCharacters as error:
            expected.append((error.pos_in_stream, ANY, "UNKNOWN"))
        if "RESULT" not in [kind for _, _, kind in expected]:  # it ends the game
            assert tokens_in(text)[: len(expected)] == expected, text
            compared += 1
    assert compared > 9_000


def test_lark_parses_a_whole_file_in_the_written_form():
    texts = [to_text(game) for game in read_games(ROOT / "samples/variants")]
    texts += ["{Opens.}\n{Twice.}\n1. k3-m5 {a} (1. l4-m5 {b})\n* {Closes,\nin two lines.}\n"] * 2
    texts += ["*\n", '[Event "x"]\n\n{Alone.}\n*\n']
    for lexer in ("basic", "contextual"):
        trees = Lark(GRAMMAR, parser="lalr", lexer=lexer, start="games").parse("\n".join(texts))
        words = [[*map(str, tree.scan_values(bool))] for tree in trees.children]
        assert words == [[*map(str, LARK.parse(text).scan_values(bool))] for text in texts]


@pytest.mark.parametrize(
    ("old", "new"),
    [("--?>?|", "--?>|"), ("LINK: /", 'LINK: " " | /'), ("~1..500", "~1..5")],
)
def test_a_grammar_that_misreads_the_written_form_is_refused(old, new):
    with pytest.raises(ValueError, match="must read the written form"):
        make_terminals.module(GRAMMAR.replace(old, new))


def test_the_generated_modules_are_current():
    written = (ROOT / make_terminals.TARGET).read_text(encoding="utf-8")
    is_current = written == make_terminals.module(GRAMMAR)  # too long to show the difference
    assert is_current, "run make terminals"


@pytest.mark.parametrize(
    ("line", "is_allowed"),
    [
        ('[Event "x"]', False),
        (' [A "b"] [C "d"],,', False),
        ('\\[Event "x"]', True),
        ('[Event "x"] and more', True),
    ],
)
def test_a_comment_cannot_hold_a_line_of_whole_tags(line, is_allowed):
    text = f"1. k3-m5 {{see\n{line}\nabove}} *\n"
    assert (by_lark(LARK, text) is not None) == is_allowed
    assert codes(verdicts(text)[0]) == ([] if is_allowed else ["unclosed-comment"])


# Each edit: the text to replace, its replacement, and the moves whose acceptance it reverses.
EDITS = {
    "remove marks": (" MARK? ", " ", ["k3-m5!", "k3-m5 $2"]),
    "remove variations": ("(_comment | variation)*", "_comment*", ["k3-m5 (l4-m5)"]),
    "remove pass": ("(ROUTE | PASS)", "ROUTE", ["k3-m5 pass"]),
    "remove a result": (" | /[Dd][Rr][Aa][Ww]/", "", ["k3-m5 draw"]),
    "remove a link": (" | /[xX]/", "", ["k3xm5"]),
    "add a mark": ("MARK: /", 'MARK: "+" | /', ["k3-m5+"]),
    "add a link": ("LINK: /", 'LINK: "~" | /', ["k3~m5"]),
}
MOVES = ["k3>m5", "k3>m5 {a} 1-0", "k3>m5 )", *(one for *_, some in EDITS.values() for one in some)]
READ_GAMES = """
import pickle, sys, lark_referee, starnotation
games = [next(starnotation.parse_games(text)) for text in pickle.load(sys.stdin.buffer)]
said = [lark_referee.in_game(game) if not game.problems else None for game in games]
pickle.dump(said, sys.stdout.buffer)
"""


@pytest.mark.parametrize(("old", "new", "reversed_moves"), EDITS.values(), ids=EDITS)
def test_the_product_follows_an_edit_to_the_grammar(tmp_path, old, new, reversed_moves):
    assert GRAMMAR.count(old) == 1
    grammar = GRAMMAR.replace(old, new)
    # The copy has the compiled modules as they are, so this also shows that they need no rebuild.
    package = tmp_path / "starnotation"
    shutil.copytree(Path(starnotation.__file__).parent, package)
    shutil.copytree(ROOT / "grammar", package / "grammar", dirs_exist_ok=True)
    (package / "grammar/star.lark").write_text(grammar, encoding="utf-8")
    (package / "terminals.py").write_text(make_terminals.module(grammar), encoding="utf-8")

    texts = {moves: f"1. {moves}\n" for moves in MOVES}
    output = subprocess.check_output(
        [sys.executable, "-c", READ_GAMES],
        input=pickle.dumps([*texts.values()]),
        env={**os.environ, "PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT / "tests")])},
    )
    said = dict(zip(MOVES, pickle.loads(output), strict=True))
    edited = Lark(grammar, parser="lalr")
    assert said == {moves: by_lark(edited, text) for moves, text in texts.items()}
    for moves in reversed_moves:
        game = next(parse_games(texts[moves]))
        assert (said[moves] is None) != bool(game.problems)
        assert by_lark(LARK, texts[moves]) == (None if game.problems else in_game(game))
