import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from starnotation import check, to_json, to_text
from starnotation.record.game import MAX_BYTES
from strategies import games, scraps
from support import OPENING, codes, each_valid_sample, places, verdict, verdicts

TAGGED = f'[Event "next"]\n\n{OPENING}*\n'


def test_comments_belong_to_the_move_before_them():
    game = verdict(
        '{first} [Event "x"] {second}\n'
        "1. k3-m5! {a} (# opens\n1. l4-m5 {b}) {c} 1... {d} o15-m13 # e\n"
        "* {closes}\n{last}"
    ).game
    blue, coral = game.moves
    assert (game.comments, game.closing_comments) == (["first", "second"], ["closes", "last"])
    assert (blue.mark, blue.comments, coral.comments) == ("!", ["a", "c", "d"], ["e"])
    assert blue.variations[0].comments == ["opens"]
    assert blue.variations[0].moves[0].comments == ["b"]


def test_a_comment_on_a_later_line_than_the_result_opens_the_next_game():
    first, second = verdicts(f"{OPENING}* {{mine}}\n{{yours}}\n{OPENING}")
    assert (first.game.closing_comments, second.game.comments) == (["mine"], ["yours"])


def test_escapes():
    game = verdict(r'[Event "a \"b\" c:\\d\e"] k3-m5 {\{x\} \\ \d \[%no 1] \\[%yes 2]}').game
    assert game.tags == {"Event": 'a "b" c:\\d\\e'}
    assert game.moves[0].comments == [r"{x} \ \d \[%no 1] \\[%yes 2]"]
    assert game.moves[0].data == {"yes": "2"}


@pytest.mark.parametrize(
    ("text", "lines_and_moves"),
    [
        (f"{OPENING}*\n{OPENING}", [(1, 4), (4, 4)]),
        (f"{OPENING}\n\n3. l4-k5", [(1, 5)]),
        (f"{OPENING}{TAGGED}", [(1, 4), (3, 4)]),
        (f"{OPENING}{OPENING}", [(1, 4), (3, 4)]),
        ("1. k3-m5\n1. o15-m13", [(1, 2)]),
        ("1. k3-m5 o15-m13 (\n1... k15-m13) 2. l4-k5 (\n1. l4-n6)", [(1, 3)]),
        ('k3-m5 * k3-m5 * [Event "x"] * 1. k3-m5', [(1, 1), (1, 1), (1, 0), (1, 1)]),
        (f'[Event "a"]\n\n[Blue "b"]\n{TAGGED}', [(1, 0), (3, 4)]),
        (f'[Site "a"]\n\n{TAGGED}', [(1, 4)]),
        (f'[Result "1-0"]\n[Termination "forfeit"]\n\n{TAGGED}', [(1, 0), (4, 4)]),
        (f"1. k3-m5 {{not\n1. l4-m5 *\n\n[a game]}} o15-m13\n{TAGGED}", [(1, 2), (5, 4)]),
    ],
)
def test_where_games_end(text, lines_and_moves):
    found = verdicts(text)
    assert [(one.game.source.line, len(one.moves)) for one in found] == lines_and_moves
    assert all(one.valid for one in found)


@pytest.mark.parametrize(
    ("text", "code", "column", "moves"),
    [
        ("1. k3-m5 oops o15-m13", "syntax", 10, 1),
        ("1. k3-m5 o15-", "syntax", 10, 1),
        ("1. k3-m5-o", "syntax", 4, 0),
        ("1. k3-m5 }", "syntax", 10, 1),
        ("1. k3-m5 )", "syntax", 10, 1),
        ("1. k3-m5!!!", "syntax", 11, 1),
        ("1. k3-m5 o15-m13 2. *", "syntax", 18, 2),
        ("(1. l4-m5) 1. k3-m5", "syntax", 1, 0),
        ("1. k3-m5 (1. l4-m5", "syntax", 10, 1),
        ("1. k3-m5 (1. l4-m5 1-0) o15-m13", "syntax", 20, 1),
        ('[Event "x\n1. k3-m5', "syntax", 1, 0),
        ('[Event "x] [Site "y"] 1. k3-m5', "syntax", 1, 0),
        ('[Event "x" [Jumps "long"]\n1. k3-m5', "syntax", 1, 0),
        ("1. k3-m5 * after l4-m5", "syntax", 12, 1),
        ("1. k3-m5 {oops *", "unclosed-comment", 10, 1),
        ("1. k3-m5 (l4-m5 {oops {again} *", "unclosed-comment", 17, 1),
        ("1. k3-m5 " + "(l4-m5 " * 65 + ")" * 65 + " *", "too-large", 1, 0),
    ],
)
def test_a_bad_game_costs_no_other(text, code, column, moves):
    before, bad, after = verdicts(f"{TAGGED}{text}\n{TAGGED}")
    assert (places(bad), len(bad.moves)) == ([(code, 6, column)], moves)
    assert before.valid
    assert (after.problems, after.game.tags, len(after.moves)) == ([], {"Event": "next"}, 4)


def test_an_unclosed_comment_before_the_moves_leaves_them_in_its_game():
    checked = verdict(f'[Event "x"]\n{{oops\nmore\n{OPENING}')
    assert (codes(checked), len(checked.moves)) == (["unclosed-comment"], 4)
    assert "lines 2 to 3" in checked.problems[0].message


@pytest.mark.parametrize(
    "huge",
    [
        lambda n: "1. j4-i5 j14-i13\n" + "2. i5-j4 i13-j14\n" * (n // 17) + "*\n",
        lambda n: "k3-m5 {" + "1-0 " * (n // 4) + "} o15-m13\n",
        lambda n: '[Event "' + "x" * n + '"]\n[Result "1-0"]\n\n' + OPENING + "*\n",
        lambda n: '[Event "' + "x" * n + '"]\n\n',
        lambda n: "1. k3" + "-m5" * (n // 3) + "\n",
        lambda n: "k3-m5 {" + "é" * (n // 2) + "} *\n",
        lambda n: "1. k3-m5 " + "(1. l4-m5 " * 100_000 + ")" * 100_000 + "\n*\n",
    ],
    ids=["moves", "comment", "tag", "tag alone", "chain", "bytes", "depth"],
)
def test_a_game_past_a_limit_is_dropped_and_the_next_is_checked(huge):
    text = huge(MAX_BYTES + 200_000)
    refused, after = verdicts(text + TAGGED)
    assert codes(refused) == ["too-large"]
    assert (after.problems, len(after.moves)) == ([], 4)
    assert after.game.source.line == text.count("\n") + 1


def test_variations_may_be_64_deep():
    checked = verdict("1. k3-m5 " + "(1. l4-m5 " * 64 + ")" * 64)
    assert verdict(to_text(checked)).valid


@pytest.mark.parametrize("data", ["", " \n", "Milk and eggs.", "{x}", bytes(range(256)), "[]"])
def test_a_file_with_no_game(data):
    checked = verdict(data)
    assert (codes(checked), checked.game.source.number) == (["no-game"], None)


def test_many_games_keep_their_lines_across_reads():
    found = verdicts(f"Heading\n{TAGGED}" * 3000)
    assert [one.game.source.line for one in found] == list(range(1, 18_000, 6))
    assert {tuple(codes(one)) for one in found} == {("loose-text",)}


@each_valid_sample
def test_samples_are_in_the_written_form(path):
    checked = verdict(path.read_bytes())
    assert checked.problems == []
    assert to_text(checked) == path.read_text(encoding="utf-8")


@given(games())
def test_write_then_read_loses_nothing(game):
    text = to_text(check(game))
    again = verdict(text)
    assert again.problems == []
    assert to_text(again) == text
    # The one change: a comment's line that is a whole tag gains a backslash.
    assert repr(to_json(again)).replace("\\\\[Event", "[Event") == repr(
        to_json(check(game))
    ).replace("\\\\[Event", "[Event")


@settings(max_examples=600)
@given(st.binary(max_size=200) | scraps)
def test_any_input_gives_verdicts_and_no_exception(data):
    found = verdicts(data)
    assert found
    for checked in found:
        assert all(problem.line >= 1 and problem.column >= 1 for problem in checked.problems)
        if checked.valid:
            assert to_text(verdict(to_text(checked))) == to_text(checked)
