import pytest

from starnotation import to_json, to_text
from starnotation.formats.json.writer import json_line
from support import OPENING, REAL, codes, needs_real_records, places, sample, verdict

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
    ("termination", "result", "expected"),
    [
        ("resignation", "0-1", []),
        ("Time Forfeit", "1-0", []),
        ("abandoned", "1-0", []),
        ("agreement", "draw", []),
        ("repetition", "½-½", []),
        ("adjudication", "1/2-1/2", []),
        ("normal", "*", []),
        ("normal", "1-0", ["unearned-result"]),
        ("filled", "1-0", ["unearned-result"]),
        ("filled", "*", ["wrong-termination"]),
        ("resignation", "1/2-1/2", ["wrong-termination"]),
        ("agreement", "1-0", ["wrong-termination"]),
        ("adjudication", "*", ["wrong-termination"]),
        ("resignation", "1-0-0", ["wrong-result"]),
        ("resignation", "1-1", ["wrong-result"]),
        ("boredom", "1-0", ["bad-tag"]),
    ],
)
def test_endings_off_the_board(termination, result, expected):
    assert codes(verdict(f'[Termination "{termination}"]\n{OPENING}{result}')) == expected


@pytest.mark.parametrize(
    ("tag", "after", "expected", "stated"),
    [
        ("1-0", "", [], "1-0"),
        ("1-0", "*", [], "1-0"),
        ("", "1-0", [], "1-0"),
        ("*", "*", ["missing-result"], "*"),
        ("0-1", "1-0", ["wrong-result"], "0-1"),
        ("1-0", "draw", ["wrong-result"], "1-0"),
        ("2-0", "", ["bad-tag"], "*"),
    ],
)
def test_results_of_a_won_game(tag, after, expected, stated):
    checked = verdict(f'[Result "{tag}"][Setup "{BLUE}; {CORAL}"] i13-j14 {after}')
    assert (codes(checked), checked.result) == (expected, stated)
    assert checked.winner == ("Blue" if checked.valid else None)


@pytest.mark.parametrize(
    ("rest", "turn"),
    [
        ("", ("Blue", 1)),
        ("; NEXT: coral", ("Coral", 1)),
        ("; played: 97", ("Coral", 49)),
        ("; next: Blue; played: 598;", ("Blue", 300)),
    ],
)
def test_a_setup_gives_the_turn(rest, turn):
    start = from_setup(rest).start
    assert (start.seat, start.round) == turn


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


@pytest.mark.parametrize("name", ["Jump", "Jumpss", "Jumbs", "jmups", "Resutl", "Seat", "etup"])
def test_a_tag_one_typo_away_from_a_known_one(name):
    assert codes(verdict(f'[{name} "long"]')) == ["unknown-tag"]


@pytest.mark.parametrize("name", ["Event", "Jum", "Site", "Blu", "Set", "Jumxy"])
def test_other_unknown_tags_pass(name):
    assert codes(verdict(f'[{name} "long"]')) == []


def test_each_line_of_play_is_checked_by_itself():
    checked = verdict("1. k3-m5 (1. m5-n6 a5-c5) 1... o15-o15 (1... m5-n6) 2. a5-c5 1-0")
    assert places(checked) == [("no-piece", 1, 14), ("revisit", 1, 32), ("wrong-side", 1, 46)]
    assert len(checked.moves) == 1


def test_round_numbers_are_reported_once_for_each_line():
    checked = verdict("2. k3-m5 (3. l4-m5) 5... o15-m13")
    assert places(checked) == [("round-number", 1, 1), ("round-number", 1, 11)]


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
