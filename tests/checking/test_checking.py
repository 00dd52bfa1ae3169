import pytest

from starnotation import to_json, to_text
from starnotation.formats.json.writer import json_line
from support import REAL, needs_real_records, sample, verdict

BLUE = "Blue: i13 l14 n14 p14 k15 m15 o15 l16 n16 m17"
CORAL = "Coral: m1 l2 n2 k3 m3 o3 j4 l4 n4 q7"


def from_setup(rest="", moves=""):
    return verdict(f'[Setup "{BLUE}; {CORAL}{rest}"]\n\n{moves}')


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("anti-blocking-win", "Blue wins by anti-blocking after 19 moves"),
        ("draw-600", "drawn at the move limit after 600 moves"),
    ],
)
def test_what_was_verified(name, line):
    assert str(verdict(sample(name))) == line


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        (" m9", "Coral has 11 pieces"),
        (" m2", "m2 is not a hole"),
        (" i13", "i13 is listed twice"),
        ("; Green: a5", '"Green" is not one of'),
        ("; next: Blue; played: 1", "Coral's turn"),
        ("; played: -1", "whole number"),
        ("; played: 600", "its game is over"),
        ("; played: 2; played: 2", "given twice"),
        ("; soon", "no label"),
    ],
)
def test_bad_setups(rest, reason):
    (problem,) = from_setup(rest).problems
    assert problem.code == "bad-setup"
    assert reason in problem.message


@pytest.mark.parametrize(
    ("tags", "allowed"),
    [
        ('[Seats "Blue Red"]', "Blue, Green, Yellow, Coral, Purple and White"),
        ('[Pieces "12"]', "10 or 15"),
        ('[Seats "Blue Green"][Pieces "15"]', "if no two seats are neighbours"),
        ('[Jumps ""]', "short or long"),
        ('[TargetLock "yes"]', "on or off"),
        ('[MoveLimit "100001"]', "from 1 to 100000, or none"),
        ('[Event "a"][Event "b"]', "given twice"),
    ],
)
def test_a_bad_tag_says_what_is_allowed(tags, allowed):
    (problem,) = verdict(tags).problems
    assert problem.code == "bad-tag"
    assert allowed in problem.message


@pytest.mark.parametrize(
    ("moves", "code", "suggestion"),
    [
        ("k3-m5 o15-m13 m1-i5", "route-omitted", "m1-k3-i5"),
        ("o3-m5 o15-m13 m3-k5-o5", "non-canonical", "m3-o5"),
    ],
)
def test_other_routes_are_warnings(moves, code, suggestion):
    checked = verdict(moves)
    assert checked.valid
    assert [(one.code, one.suggestion) for one in checked.problems] == [(code, suggestion)]


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        (sample("anti-blocking-win").replace("\n1-0", " k13-m13 *"), '[AntiBlocking "off"]'),
        (sample("anti-blocking-win").replace("1-0", "0-1"), '[AntiBlocking "off"]'),
        (sample("draw-600").replace("\n1/2-1/2", " l4-m5"), '[MoveLimit "none"]'),
        (f'[Setup "{BLUE}; {CORAL}"] l14-m13', '[TargetLock "off"]'),
        (sample("variants/long-jumps").replace('[Jumps "long"]', ""), '[Jumps "long"]'),
    ],
    ids=["move", "result", "limit", "lock", "jumps"],
)
def test_a_problem_caused_by_the_rule_set_names_the_tag(text, tag):
    assert tag in verdict(text).first_error.message


@needs_real_records
@pytest.mark.parametrize(
    ("name", "winner", "moves"),
    [
        ("doubled-columns", "Coral", 30),
        ("offset-rows", "Blue", 71),
        ("axial-15-pieces", "Blue", 119),
        ("cczero-match", None, 20),
        ("openspiel-state", None, 1000),
        ("server", None, 96),
    ],
)
def test_real_games_validate_and_survive_json(name, winner, moves):
    checked = verdict((REAL / "expected" / f"{name}.txt").read_bytes())
    assert (checked.valid, checked.winner, len(checked.moves)) == (True, winner, moves)
    assert to_text(verdict(json_line(to_json(checked)))) == to_text(checked)


def test_variations_are_played_whether_or_not_they_have_a_flaw():
    checked = verdict("k3-m5 (l4-m5 (l4-k5)) o15-m13 (l14-m13) (n14-m13 (n14-n2) m3-k5-i5) *")
    first, second = checked.moves
    (sound,) = first.variations
    (inner,) = sound.moves[0].variations
    assert [str(one.move) for one in inner.moves] == ["l4-k5"]
    assert inner.start == first.before
    sibling, flawed = second.variations
    assert (sibling.start, sibling.fault) == (second.before, None)
    assert [str(one.move) for one in flawed.moves] == ["n14-m13"]
    assert flawed.fault
    assert flawed.moves[0].variations[0].fault


def test_an_abandoned_game_is_unfinished_unless_it_has_a_winner():
    text = '[Termination "Abandoned"]\n\n1. l4-k5\n'
    broken_off = verdict(text + "*")
    assert (broken_off.problems, broken_off.ending) == ([], None)
    assert to_text(broken_off) == text.replace("Ab", "ab") + "*\n"
    assert to_text(verdict(text + "0-1")).startswith('[Termination "forfeit"]')


def test_a_wrong_termination_is_quoted_as_it_was_typed():
    (problem,) = verdict('[Termination "illegal move"] l4-k5 *').problems
    assert problem.message.startswith('Termination cannot be "illegal move"')
