"""The quick reader and Lark are one definition of the syntax."""

import copy
import json
import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.lark import from_lark
from lark import Lark
from starnotation.grammar import make_terminals

from starnotation import check, parse_games, to_json, to_text
from starnotation.notation import lark_reader, parse, split
from starnotation.rules import board
from strategies import damaged, records, seeded
from support import OPENING, ROOT, each_valid_sample, sample


def by_lark_alone(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(split, "_read_quickly", lambda *_: None)
        patch.setattr(parse, "_read_quickly", lambda _: None)
        return list(parse_games(text))


def is_read_quickly(text):
    return all(game.game for game in split.games_in(text))


def spaced(*words):
    gaps = st.sampled_from([" ", " ", " ", "\n", "", ", "])
    return st.tuples(st.one_of(*words), gaps).map("".join)


def one_of(text):
    return st.sampled_from(text.split("|"))


holes = st.lists(st.sampled_from([*board.NAMES[:9], "K3"]), min_size=2, max_size=3)
routes = st.builds(str.join, one_of("-|-|-|x|->|→|"), holes)
# Drawn from their patterns, most holes would be off the board, and so be left to Lark.
from_the_grammar = from_lark(
    Lark(lark_reader.GRAMMAR, parser="lalr", start="game"),
    explicit={
        "ROUTE": spaced(routes),
        "PASS": spaced(one_of("pass|PASS")),
        "ROUND": spaced(one_of("1.|2.|12)|3...|4…|007.")),
        "BARE_ROUND": st.just("\n5 "),
        "TAG": spaced(one_of('[Event "a \\" b"]|[ result "*" ]|[Blue "é"]|[É "x"]')),
        "COMMENT": spaced(one_of('{a}|{}|{ [%eval 1] }|{\\{ \\\\}|{a\n1. b}|{\n[A "b"]\n}|{＃）}')),
        "LINE_COMMENT": one_of("# a {\n|#\n|#１\n"),
        "RESULT": spaced(one_of("*|1-0|0:1|½-½|Draw|1 - 0|0-0-1")),
        "SPACE": one_of(" |\n|\t"),
    },
)


@settings(max_examples=400)
@given(st.lists(from_the_grammar, min_size=1, max_size=2).map("\n".join))
def test_texts_drawn_from_the_grammar_read_alike(text):
    assert list(parse_games(text)) == by_lark_alone(text)


@settings(max_examples=200)
@given(records, seeded, st.integers(0, 2))
def test_damaged_records_read_alike(record, rng, damages):
    text = f"{record}\n{sample('annotated')}\n{OPENING}*\n"
    for _ in range(damages):
        text = damaged(text, rng)
    assert list(parse_games(text)) == by_lark_alone(text)


@each_valid_sample
def test_what_programs_write_is_read_quickly(path):
    text = to_text(check(next(parse_games(path.read_bytes()))))
    assert is_read_quickly(f"{text}\n{text}")


def test_typed_spellings_are_read_quickly_too():
    assert is_read_quickly("1) K3xM5! {a} (1.l4m5 # b\n) o15->m13, 2.m1-i5 1-0 {c}\nk3-m5 *")


def test_a_game_that_is_quick_until_its_end_is_still_read():
    (game,) = parse_games(sample("draw-600").replace("\n1/2-1/2", " ( ) 1/2 - 1/2"))
    assert len(check(game).moves) == 600


def test_the_generated_terminals_are_current():
    written = (ROOT / make_terminals.MODULE).read_text(encoding="utf-8")
    assert written == make_terminals.module_text(), "run make terminals"


def test_the_builder_raises_on_a_token_that_it_does_not_know(monkeypatch):
    grammar = lark_reader.GRAMMAR.replace("MARK? (", "MARK? NAG? (") + "\nNAG: /\\$[0-9]+/\n"
    monkeypatch.setattr(lark_reader, "PARSER", Lark(grammar, parser="lalr", start="game"))
    with pytest.raises(NotImplementedError, match="NAG"):
        list(parse_games("1. k3-m5 $1 *"))


def test_a_regular_game_loads_no_lark():
    program = (
        "import sys, starnotation as star; "
        "star.to_text(star.check(next(star.parse_games(sys.argv[1])))); "
        "print({'lark', 'rich', 'typer', 'textual', 'numpy'} & {*sys.modules})"
    )
    said = subprocess.check_output([sys.executable, "-c", program, sample("annotated")], text=True)
    assert said == "set()\n"


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_games_and_verdicts_can_be_copied(copied):
    text = sample("annotated")
    for source in (text, json.dumps(to_json(check(next(parse_games(text)))))):
        game = next(parse_games(source))
        twin = copied(game)
        assert check(twin) == check(game) == copied(check(game))


def test_a_change_to_one_game_reaches_no_other():
    one, other = (copy.deepcopy(next(parse_games(OPENING))) for _ in range(2))
    verdict = check(one)
    verdict.moves[0].comments.append("mine")
    assert ("mine" in to_text(verdict), "mine" in to_text(check(other))) == (True, False)
    assert to_json(verdict)["moves"][0]["comments"] == ["mine"]
    assert [move.comments for move in one.moves] == [["mine"], [], [], []]
