import random
import re

import pytest

from harness.typing_errors import KINDS, with_typos
from starnotation import check, repair
from starnotation.problems.explanations import EXPLANATIONS
from starnotation.problems.problem import ERRORS, WARNINGS
from support import OPENING, each_valid_sample, ends, json_rows, run, sample, verdict, written

WON = sample("filled-win")
TRUE = verdict(WON)


def mended(text):
    result = run("repair", "-", stdin=text)
    assert result.exit_code == 0, result.stderr
    return verdict(result.stdout), result.stderr


@pytest.mark.parametrize("kinds", [*([kind] for kind in KINDS), KINDS[:3], KINDS[3:]], ids=str)
def test_each_kind_of_slip_is_mended(kinds):
    outcome = repair(with_typos(TRUE, list(kinds), random.Random(1)))
    assert check(outcome.game).positions() == TRUE.positions()
    assert 1 <= len(outcome.changes) <= len(kinds)  # a dropped landing may leave a legal move


@pytest.mark.parametrize("name", ["six-seats", "fifteen-pieces", "long-jumps", "plain-rules"])
def test_slips_under_other_rules(name):
    true = verdict(sample(f"variants/{name}"))
    outcome = repair(with_typos(true, ["file", "twice"], random.Random(2)))
    assert check(outcome.game).positions() == true.positions()


def test_a_slip_that_was_legal_where_it_stood_is_found_by_looking_back():
    text = WON.replace("l10-j12-l14", "l10-j12")
    assert len(verdict(text).moves) > 20
    checked, report = mended(text)
    assert checked.positions() == TRUE.positions()
    assert checked.moves[20].comments == ["repair: typed as l10-j12"]
    assert "l10-j12 becomes l10-j12-l14: a dropped landing" in report


@pytest.mark.parametrize("typed", ["p4-r", "p4-6r", "р4-r6", "p4"])
def test_a_move_that_does_not_parse(typed):
    checked, _ = mended(WON.replace("10. p4-r6", f"10. {typed}"))
    assert checked.positions() == TRUE.positions()
    assert checked.moves[18].comments == [f"repair: typed as {typed}"]


def test_mends_that_fit_equally_well_are_both_named():
    checked, report = mended("1. k3-k5 *")
    assert report.startswith("guess")
    assert "would fit equally well" in report
    assert "a guess" in checked.moves[0].comments[0]
    assert all(move in report for move in ("k3-m5", "k3-i5"))


def test_notes_and_variations_survive_and_variations_are_mended():
    checked, _ = mended("1. k3-m5 k3-m5! {twice} o15-m13 (1... k15-m13 2. i5-m1) 2. m1-i5 *")
    assert (checked.moves[0].mark, checked.moves[0].comments[0]) == ("!", "twice")
    assert [str(one.move) for one in checked.moves[1].variations[0].moves] == [
        "k15-m13",
        "m1-k3-i5",
    ]


@each_valid_sample
def test_a_valid_game_is_never_changed(path):
    untidy = path.read_text().replace("\n", " \r\n").encode()
    assert run("repair", "-", stdin=untidy).stdout_bytes == untidy


def test_write_changes_only_the_broken_game(snapshot):
    other = "1. K3xM5 *\r\n\r\n"
    path = written("games.txt", other + sample("broken/slip") + other)
    shown = run("repair", path, "--diff")
    assert shown.stdout + shown.stderr == snapshot
    assert run("repair", path, "--write").stdout == ""
    assert path.read_bytes().startswith(other.encode())
    assert path.read_bytes().endswith(other.encode())
    assert run("validate", path).exit_code == 0


def test_output_goes_to_another_file_or_to_the_input():
    text = f"Title\n{OPENING}*\n\n1. k3-m5 (sure) 015-m13 *\n\n{OPENING}1-0\n"
    path, printed = written("games.txt", text), run("repair", "-", stdin=text).stdout
    assert printed != text
    for out in (written("other.txt", "old"), path):
        assert path.read_text() == text
        done = run("repair", path, "-o", out)
        assert (done.exit_code, done.stdout, out.read_text()) == (1, "", printed)


@pytest.mark.parametrize(
    "more", [["--diff"], ["--format", "json"], ["--write", "-o", "b.txt"], ["-o", "b.html"]]
)
def test_output_that_would_not_be_the_games_is_refused(more):
    path = written("game.txt", "1. k3-n5 *")
    assert run("repair", path, "-o", path, *more).exit_code == 2
    assert path.read_text() == "1. k3-n5 *"


def test_a_file_with_no_game_leaves_the_output_as_it_was():
    out = written("out.txt", OPENING)
    assert run("repair", written("empty.txt", ""), "-o", out).exit_code == 1
    assert out.read_text() == OPENING


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{OPENING}1-0", "bounded search found no"),
        (sample("broken/wrong-result"), "bounded search found no"),
        ('[Pieces "12"] *', "by hand"),
        (sample("variants/long-jumps").replace('[Jumps "long"]', ""), 'the tag [Jumps "long"]'),
    ],
    ids=["unearned", "result", "tag", "rules"],
)
def test_what_cannot_be_mended_is_left_and_said(text, reason):
    result = run("repair", "-", stdin=text)
    assert (result.exit_code, result.stdout) == (1, text)
    assert reason in result.stderr


def test_validate_offers_the_likely_move_or_points_to_repair():
    (row,) = json_rows(run("validate", "-", "--format", "json", stdin=sample("broken/slip")).stdout)
    assert row["problems"][0]["suggestion"] == str(TRUE.moves[20].move)
    assert "starnote repair" in run("validate", "-", stdin="1. k3-k5").stdout


@pytest.mark.parametrize("code", [*ERRORS, *WARNINGS])
def test_every_code_is_explained_by_an_example_that_has_it(code):
    _, rule, example, _ = EXPLANATIONS[code]
    assert not example or verdict(example).problems[0].code == code
    assert rule.split()[-1] in run("explain", code).stdout
    assert code in run("explain").stdout


def test_explain(snapshot):
    assert run("explain", "cannot-hop").stdout == snapshot
    unknown = run("explain", "cannot-jump")
    assert unknown.exit_code == 2
    assert "did you mean cannot-hop?" in unknown.stderr


def repaired(text):
    outcome = repair(verdict(text))
    return outcome, check(outcome.game)


@pytest.mark.parametrize(
    "signs", [{"o": "0", "l": "1", "s": "5"}, {"1": "l", "0": "O"}, {"l": "i", "i": "l"}]
)
def test_look_alikes_several_in_a_move(signs):
    true = verdict(sample("filled-win"))
    routes = [str(played.move) for played in true.moves]
    most = sorted(routes, key=lambda route: -sum(map(route.count, signs)))[:4]
    typed = [route.translate(str.maketrans(signs)) if route in most else route for route in routes]
    outcome, checked = repaired(f"1. {' '.join(typed)} 1-0")
    assert (checked.positions(), any(one.rivals for one in outcome.changes)) == (
        true.positions(),
        False,
    )


@pytest.mark.parametrize("is_numbered", [True, False])
def test_a_whole_round_left_out(is_numbered):
    true = verdict(sample("filled-win"))
    lines = [line for line in sample("filled-win").splitlines() if not line.startswith("14. ")]
    text = "\n".join(lines if is_numbered else (re.sub(r"^\d+\. ", "", line) for line in lines))
    outcome, checked = repaired(text)
    assert [one.slip for one in outcome.changes] == ["a round left out"] * 2
    assert (checked.final, sorted(ends(checked))) == (true.final, sorted(ends(true)))
    assert checked.positions() == true.positions() or (
        not is_numbered and outcome.changes[0].rivals
    )


def test_a_resignation_in_the_words_after_the_result():
    outcome, checked = repaired("1. k3-m5 o15-m13 2. m1-k3-i4 1-0 Coral gave up")
    assert (checked.ending, [bool(one.rivals) for one in outcome.changes][-1]) == (
        "resignation",
        True,
    )
    for words in ("a fine game", "a great time was had", "Blue resigned"):
        assert not repaired(f"1. k3-m5 o15-m13 1-0 {words}")[0].valid


def test_the_move_that_forfeited_is_not_made_legal():
    _, checked = repaired('[Termination "forfeit"] k3-m5 o15-m13 m1-k3-i7 {Sent by a bot.} 0-1')
    assert (len(checked.moves), checked.ending) == (2, "forfeit")
    assert "m1-k3-i7" in checked.moves[-1].comments[0]
    assert checked.moves[-1].comments[1] == "Sent by a bot."
    assert len(repaired('[Termination "forfeit"] k3-m5 o15-m13 m1-k3-i7 1-0')[1].moves) == 3


@pytest.mark.parametrize(("name", "tag"), [("three-seats", "Seats"), ("fifteen-pieces", "Pieces")])
def test_a_missing_table_is_named(name, tag):
    line = re.search(rf"\[{tag} .*", text := sample(f"variants/{name}"))[0]
    assert line in repaired(text.replace(line, ""))[0].remark
