import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from starnotation import check, to_json, to_text
from starnotation.record.game import MAX_BYTES
from strategies import games, scraps
from support import OPENING, codes, each_valid_sample, verdict, verdicts

TAGGED = f'[Event "next"]\n\n{OPENING}*\n'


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


@pytest.mark.parametrize("excess", [1, 3])
@pytest.mark.parametrize("following", ["1. k3-m5 *", "k3-m5 *"])
def test_a_game_that_passes_the_limit_at_its_very_end_does_not_cost_the_next(excess, following):
    end = f"}}\n{OPENING}*\n\n"
    refused, after = verdicts("{".ljust(MAX_BYTES + excess - len(end), "x") + end + following)
    assert (codes(refused), codes(after), len(after.moves)) == (["too-large"], [], 1)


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
    assume(data[:2] != b"\x1f\x8b")  # damaged gzip data cannot be read, which raises
    found = verdicts(data)
    assert found
    for checked in found:
        assert all(problem.line >= 1 and problem.column >= 1 for problem in checked.problems)
        if checked.valid:
            assert to_text(verdict(to_text(checked))) == to_text(checked)
