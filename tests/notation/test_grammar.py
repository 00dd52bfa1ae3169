"""The grammar is the definition: the product accepts what Lark does, and follows an edit to it."""

import os
import pickle
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.lark import from_lark
from lark import Lark, UnexpectedCharacters
from starnotation.grammar import automaton, make_terminals

import starnotation
from lark_referee import by_lark, by_the_parser, in_game
from starnotation import parse_games
from starnotation.notation.lexer import NAMES, Lexer
from starnotation.rules import board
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
def test_the_parser_agrees_with_lark_on_drawn_texts_and_on_damaged_ones(text, rng):
    for _ in range(4):
        assert by_the_parser(text) == by_lark(LARK, text)
        text = damaged(text, rng)


def test_the_lexer_agrees_with_lark_on_scraps_of_tokens():
    scraps = [*'0129.) \n\t,;-:/x>=!?$*#{}[]"\\(kKé½…', "k3", "m15", "k3-m5", "pass", "draw", "..."]
    scraps += ['[A "b"]', "12.", "1-0", "a" * 500, "k3-" * 30]
    rng = random.Random(0)
    for _ in range(10_000):
        text = "".join(rng.choices(scraps, k=rng.randint(1, 8)))
        lexer, found, expected, stop = Lexer(text), [], [], len(text)
        while (kind := lexer.next(len(text))) >= 0:
            found.append((NAMES[kind], lexer.start, lexer.end))
        try:
            for token in LARK.lex(text):
                expected.append((token.type, token.start_pos, token.end_pos))
        except UnexpectedCharacters as error:
            stop = error.pos_in_stream
        assert (found, lexer.end) == (expected, stop), text


@pytest.mark.parametrize(
    "patterns",
    [["a+?b?", "b|ba"], ["a(?=b)", "a(?!bb)", "[ab]{2,3}"], ["(?<!a)b+", "(a|ab)(b|$)", "."]],
)
def test_a_table_gives_the_answer_of_re_or_none(patterns):
    classes, starts, table, first_match = automaton.build(patterns)
    columns = {character: column for column, some in enumerate(classes) for character in some}
    any_pattern = re.compile("|".join(f"(?P<_{kind}>{one})" for kind, one in enumerate(patterns)))
    rng, answers = random.Random(0), 0
    for _ in range(300):
        text = "".join(rng.choices("abc", k=6))
        row, at = starts[columns[text[0]]], 1
        while row < first_match:
            row, at = table[row + columns.get(text[at : at + 1], len(classes))], at + 1
        if table[row] < len(patterns):
            found = any_pattern.match(text, 1)
            assert (f"_{table[row]}", at - table[row + 1]) == (found.lastgroup, found.end())
            answers += 1
    assert answers > 50


def test_the_generated_modules_are_current():
    for name, text in make_terminals.modules(GRAMMAR).items():
        written = (ROOT / make_terminals.FOLDER / name).read_text(encoding="utf-8")
        is_current = written == text  # too long for pytest to show the difference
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
    "remove the usual link": ("(--?>?|=?>|→)", "(--?>|=?>|→)", ["k3-m5"]),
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
    for name, text in make_terminals.modules(grammar).items():
        (package / name).write_text(text, encoding="utf-8")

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
