import copy
import json
import re
import subprocess
import sys
from importlib.resources import files

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from starnotation import check, parse_games, to_json, to_text
from starnotation.formats.json import stream
from strategies import records
from support import OPENING, codes, each_valid_sample, places, run, sample, verdict, verdicts

SCHEMA = jsonschema.Draft202012Validator(
    json.loads(files("starnotation").joinpath("game.schema.json").read_text())
)
BARE = '{"moves": [{"route": ["k3", "m5"]}]}'


def changed(name="annotated", **keys):
    return json.dumps(to_json(verdict(sample(name))) | keys)


def test_every_key_is_spelled_out(snapshot):
    text = '[Event "Club night"]\n1. k3-m5! {[%eval 0.4]} (1. l4-m5) * {Adjourned.}'
    assert run("convert", "-", "--to", "json", "--positions", stdin=text).stdout == snapshot


@each_valid_sample
def test_output_fits_the_schema_and_comes_back_whole(path):
    array = run("convert", path, "--to", "json", "--positions").stdout
    SCHEMA.validate(json.loads(array))
    assert run("convert", "-", "--to", "text", stdin=array).stdout == path.read_text()


def test_the_schema_refuses_a_missing_key():
    game = to_json(verdict(OPENING))
    del game["moves"][0]["over"]
    assert not SCHEMA.is_valid(game)


@given(records)
def test_text_to_json_to_text(text):
    again = verdict(json.dumps(to_json(verdict(text))))
    assert (again.problems, to_text(again)) == ([], text)


@pytest.mark.parametrize(
    ("data", "count"),
    [(BARE, 1), (f"[{BARE}, {BARE}]", 2), (f"{BARE}\r\n\n{BARE}", 2), (f"\ufeff[{BARE}]\n" * 2, 2)],
)
def test_only_routes_are_required(data, count):
    assert [str(one) for one in verdicts(data)] == ["unfinished after 1 move"] * count


@pytest.mark.parametrize("name", ["setup", "variants/three-seats", "variants/plain-rules"])
def test_rules_start_and_result_apply_where_tags_are_absent(name):
    original, again = verdict(sample(name)), verdict(changed(name, tags={}))
    assert again.problems == []
    assert (again.positions(), again.result) == (original.positions(), original.result)


@pytest.mark.parametrize("ending", ["resignation", "forfeit", "adjudication"])
def test_the_ending_applies_where_the_termination_tag_is_absent(ending):
    game = json.loads(BARE) | {"result": "0-1", "winner": "Coral", "ending": ending}
    checked = verdict(json.dumps(game))
    assert (checked.problems, checked.winner, checked.ending) == ([], "Coral", ending)
    assert f'[Termination "{ending}"]' in to_text(checked)


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ({"result": "1-0", "ending": "filled"}, "unearned-result"),
        ({"result": "1-0", "ending": ["resignation"]}, "unearned-result"),
        ({"ending": "resignation"}, "bad-json"),
        ({"result": "*", "winner": "Blue", "ending": "time"}, "bad-json"),
        ({"result": "1-0", "ending": "resignation", "winner": "Coral"}, "bad-json"),
        (
            {"result": "1-0", "ending": "forfeit", "tags": {"Termination": "resignation"}},
            "bad-json",
        ),
    ],
)
def test_an_ending_that_does_not_fit(keys, code):
    assert codes(verdict(json.dumps(json.loads(BARE) | keys))) == [code]


@pytest.mark.parametrize("name", ["annotated", "setup", "variants/three-seats"])
@pytest.mark.parametrize("to", [["json"], ["jsonl"], ["jsonl", "--positions"]])
def test_our_own_output_comes_back(name, to):
    written = run("convert", "-", "--to", *to, stdin=sample(name)).stdout
    assert to_text(verdict(written)) == sample(name)


def test_output_from_before_a_rule_was_added_comes_back():
    game = to_json(verdict(OPENING))
    game["rules"].popitem()
    assert to_text(verdict(json.dumps(game) + "\n")) == to_text(verdict(OPENING))


def test_data_without_comments_is_kept():
    checked = verdict('{"moves": [{"route": ["k3", "m5"], "data": {"eval": "2"}}]}')
    assert "k3-m5 {[%eval 2]}" in to_text(checked)


def test_a_key_that_would_be_lost_is_warned_of():
    checked = verdict('{"moves": [{"route": ["k3", "m5"], "coments": ["x"]}]}')
    assert codes(checked) == ["loose-text"]
    assert '"coments"' in checked.problems[0].message


@pytest.mark.parametrize(
    "keys",
    [
        {"format": "starnotation/2"},
        {"moves": "k3-m5"},
        {"moves": [{}]},
        {"moves": [{"route": ["k3"]}]},
        {"moves": [{"route": [3, 121]}]},
        {"moves": [{"route": ["k3", "m5"], "mark": "!!!"}]},
        {"tags": {"Two words": "x"}},
        {"tags": {"Event": "two\nlines"}},
        {"tags": {"Event": True}},
        {"comments": ["\ud800"]},
        {"rules": {"pieces": 12}},
        {"rules": {"seats": [1, 2]}},
        {"rules": {"jumps": "short"}, "tags": {"Jumps": "long"}},
        {"result": "1/2-1/2"},
        {"winner": "Green"},
        {"ending": "time"},
        {"final": {"Blue": []}},
    ],
    ids=str,
)
def test_a_wrong_type_or_a_false_key(keys):
    assert codes(verdict(changed(**keys))) == ["bad-json"]


@pytest.mark.parametrize(
    "claim",
    [
        {"seat": "Coral"},
        {"round": 2},
        {"kind": "step"},
        {"numbers": [3, 15]},
        {"over": []},
        {"cells": "."},
        {"comments": ["[%eval 1]"], "data": {"eval": "2"}},
    ],
    ids=str,
)
def test_a_move_key_that_the_replay_contradicts(claim):
    game = {"moves": [{"route": ["k3", "m5"], **claim}]}
    assert codes(verdict(json.dumps(game))) == ["bad-json"]


def test_problems_point_into_the_json():
    data = '{"moves": [\n  {"route": ["k3", "m5"]},\n  {"route": ["j14", "l12"]}]}'
    assert places(verdict(data)) == [("cannot-hop", 3, 3)]


@pytest.mark.parametrize(
    ("bad", "code"),
    [
        (BARE[:-9], "bad-json"),
        ('{"moves": [}', "bad-json"),
        ('{"moves": [], "moves": []}', "bad-json"),
        ("7", "bad-json"),
        ('{"moves": ' + "[" * 100_000 + "]" * 100_000 + "}", "too-large"),
        ('{"moves": [], "comments": ["' + 'x\\"' * 400_000 + '"]}', "too-large"),
    ],
    ids=["cut", "bracket", "twice", "number", "deep", "long"],
)
def test_a_bad_line_costs_no_other(bad, code, monkeypatch):
    monkeypatch.setattr(stream, "MAX_CHARACTERS", 300_000)
    assert [codes(one) for one in verdicts(f"{BARE}\n{bad}\n{BARE}\n")] == [[], [code], []]


def test_a_malformed_game_in_an_array_costs_no_other():
    assert [codes(one) for one in verdicts(f'[{{"moves": [,]}},\n{BARE}]')] == [["bad-json"], []]


def test_a_whole_number_may_have_a_point():
    assert verdict('{"rules": {"pieces": 15.0}, "moves": []}').start.rules.pieces == 15


def test_text_in_front_of_json_is_reported_as_bad_json():
    assert [codes(one) for one in verdicts(f"// saved\n{changed()}")] == [["bad-json"], []]


def test_an_array_cut_short_is_not_passed_as_whole():
    assert [codes(one) for one in verdicts(f"[{BARE},")] == [[], ["bad-json"]]


KEYS = ["moves", "route", "tags", "rules", "start", "holes", "data", "variations"]
KEYS += ["seats", "final", "result", "move_limit"]
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["k3", "m5", "Blue", "", "1-0"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)


@given(st.dictionaries(st.sampled_from(KEYS), values))
def test_any_json_gives_a_verdict_and_no_exception(keys):
    checked = verdict(json.dumps({"format": "starnotation/1"} | keys))
    assert checked.valid == (checked.first_error is None)
    assert not checked.valid or verdict(to_text(checked)).valid


INPUT = jsonschema.Draft202012Validator(
    json.loads(files("starnotation").joinpath("input.schema.json").read_text())
)


def test_the_schema_for_input_takes_the_least_and_the_most():
    least = {"moves": [{"route": ["k3", "m5"], "data": {"eval": 0.4, "depth": 7}}]}
    for game in (least, to_json(verdict(sample("annotated")), positions=True)):
        INPUT.validate(game)
    assert verdict(json.dumps(least)).moves[0].data == {"eval": "0.4", "depth": "7"}
    assert not any(map(INPUT.is_valid, ({}, {"moves": [{}]}, {"moves": [{"route": ["k3"]}]})))


def test_a_null_tag_or_datum_is_absent():
    """A database gives every game the keys that any game has."""
    first = {"route": ["k3", "m5"], "comments": ["[%emt 2]"], "data": {"emt": "2", "eval": None}}
    second = {"route": ["o15", "m13"], "mark": None, "data": {"emt": None}, "other": None}
    game = {"tags": {"Site": "x", "Termination": None, "Jumps": None}, "moves": [first, second]}
    checked = verdict(json.dumps(game))
    assert (checked.problems, checked.game.tags) == ([], {"Site": "x"})
    assert [played.comments for played in checked.moves] == [["[%emt 2]"], []]


def test_a_null_seat_winner_or_ending_is_absent():
    game = to_json(verdict(sample("filled-win"))) | {"winner": None, "ending": None}
    game["final"]["Green"] = None
    game["start"] = game["start"] | {"holes": game["start"]["holes"] | {"Green": None}}
    checked = verdict(json.dumps(game))
    assert (checked.problems, checked.winner) == ([], "Blue")


@pytest.mark.parametrize(
    ("keys", "result"),
    [
        ({"winner": "Coral", "ending": "time"}, "0-1"),
        ({"winner": "Blue", "ending": "resignation", "result": None}, "1-0"),
        ({"winner": "Blue", "tags": {"Termination": "forfeit"}}, "1-0"),
        ({"ending": "agreement"}, "1/2-1/2"),
        ({"winner": "Green", "ending": "time", "tags": {"Seats": "Blue Green White"}}, "0-1-0"),
    ],
    ids=str,
)
def test_the_winner_and_the_ending_give_the_result(keys, result):
    checked = verdict(json.dumps(json.loads(BARE) | keys))
    assert (checked.problems, checked.result, checked.winner) == ([], result, keys.get("winner"))
    assert verdict(to_text(checked)).outcome == checked.outcome


def test_a_number_in_a_tag_is_text():
    game = json.loads(BARE) | {"tags": {"Round": 3, "Clock": 1.5, "MoveLimit": 80.0}}
    checked = verdict(json.dumps(game))
    assert checked.game.tags == {"Round": "3", "Clock": "1.5", "MoveLimit": "80"}
    assert checked.start.rules.move_limit == 80


def test_routes_by_number_keep_their_annotations():
    checked = verdict('{"moves": [{"route": [3, 16], "mark": "!"}]}')
    assert "k3-m5!" in to_text(checked)


@pytest.mark.parametrize("laid_out", [False, True])
def test_a_problem_in_a_full_game_points_at_its_move(laid_out):
    game = to_json(verdict(OPENING))
    game["moves"][2]["seat"] = "Coral"
    text = json.dumps(game, indent=2 if laid_out else None)
    (problem,) = verdict(text).problems
    rest = "\n".join(text.split("\n")[problem.line - 1 :])[problem.column - 1 :]
    assert json.JSONDecoder().raw_decode(rest)[0] == game["moves"][2]


@pytest.mark.parametrize("colon", [":", " :"])
def test_a_repeated_key_in_a_full_game(colon):
    text = json.dumps(to_json(verdict("k3-m5 {[%clk 0:01:00]} *")))
    text = text.replace('"mark":', f'"mark"{colon} "!", "mark":')
    assert "given twice" in verdict(text).first_error.message


def test_json_needs_only_the_standard_library():
    program = (
        "import sys, starnotation as star; before = set(sys.modules);"
        f"star.to_json(next(star.parse_games({BARE!r})));"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert set(loaded) - sys.stdlib_module_names == {"starnotation"}


VALUES = [
    None,
    True,
    False,
    0,
    1,
    15,
    -1,
    121,
    1.5,
    "",
    "x",
    "x\n",
    "10",
    "a]",
    [],
    {},
    [None],
    [[]],
]
VALUES += ["LONG", " long", "off", "Blue", "coral", "Blue Coral", "k3", " K3", "!", "hop", "time"]
VALUES += ["1-0", "0:1", "1-1", "draw", "½-½", "1/3-1/3", "*", ["x"], [3], [3, 16], [True, 16]]
VALUES += [["coral", "BLUE"], ["Blue", "Blue"], ["Blue Coral"], {"x": 1}, {"x": None}, {"x": []}]
KEYS_TO_ADD = ["Two words", "1st", "Größe", "名前", "a.b-c_d", "Ｅvent", "x\n", "", "€", "pieces"]
KEYS_TO_ADD += ["Jumps", "MoveLimit", "Seats", "targetlock", "Passes", "Result", "Termination"]
# What no schema can know: whether one key is true of the others.
CONTRADICTION = "disagrees|the replay|no position to start from"


def _paths(value, path=()):
    members = value.items() if isinstance(value, dict) else ()
    for key, member in enumerate(value[:1]) if isinstance(value, list) else members:
        yield (*path, key)
        yield from _paths(member, (*path, key))


FULL = to_json(verdict('[Event "x"] k3-m5! {[%eval 1]} (l4-m5) *'), positions=True)
LEAST = json.loads(BARE) | {"tags": {}, "rules": {}}
LEAST["moves"][0]["data"] = {}
CHANGES = [(FULL, path) for path in _paths(FULL) if len(path) < 6]
CHANGES += [(LEAST, ("rules", key)) for key in FULL["rules"]]
CHANGES += [(LEAST, (key,)) for key in FULL] + [({}, (key,)) for key in FULL]
CHANGES += [(LEAST, (*at, key)) for at in [("tags",), ("moves", 0, "data")] for key in KEYS_TO_ADD]


def _disagreement(original, path, value):
    game = inner = copy.deepcopy(original)
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    error = check(next(parse_games(game))).first_error
    if not INPUT.is_valid(game):
        return None if error else "only the schema refuses it"
    is_malformed = error and error.code in ("bad-json", "bad-tag")
    return error.message if is_malformed and not re.search(CONTRADICTION, error.message) else None


@settings(max_examples=400)
@given(st.sampled_from(CHANGES), st.sampled_from(VALUES))
def test_the_input_schema_accepts_what_the_reader_accepts(change, value):
    assert _disagreement(*change, value) is None


@pytest.mark.parametrize(
    ("path", "value"),
    [(("rules", "jumps"), "sideways"), (("tags", "Two words"), "x"), (("tags", "Round"), 3)],
)
def test_the_schema_and_the_reader_agree_on(path, value):
    assert _disagreement(LEAST, path, value) is None


def test_the_input_schema_says_what_a_null_move_limit_means():
    rules = INPUT.schema["$defs"]["game"]["properties"]["rules"]["properties"]
    assert "null means no limit" in rules["move_limit"]["description"]
    texts = [f'{{"moves": [], "rules": {rules}}}' for rules in ('{"move_limit": null}', "{}")]
    assert [verdict(text).start.rules.move_limit for text in texts] == [None, 600]
