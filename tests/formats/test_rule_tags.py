"""Every rule tag goes through every format: it is kept, or refused, or left out with a warning."""

import json
import random
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest

from starnotation import Position, Rules, check, new_game, parse_games, to_arrays, to_json, to_text
from starnotation.formats.registry import FORMATS, readable, writable
from starnotation.matches.protocol import require_ccp_rules
from starnotation.rules.ruleset import RULE_TAGS, Choice, Limit, Seating, Switch
from support import run, verdict, written

each_rule = pytest.mark.parametrize("rule", RULE_TAGS.values(), ids=RULE_TAGS)

# The formats of other programs, and the rules that a game may change and still be written.
OPENSPIEL_RULES = {"Seats", "TargetLock", "AntiBlocking", "MoveLimit", "Passes"}
ACCEPTED_RULES = {
    "cczero": {"MoveLimit"},
    "openspiel": OPENSPIEL_RULES,
    "openspiel-histories": OPENSPIEL_RULES,
}


def other_value(rule):
    match rule.values:
        case Choice(examples=options):
            return next(option for option in options if option != rule.default)
        case Switch():
            return not rule.default
        case Limit():
            return min(77, rule.values.maximum)
        case Seating():
            return ("Blue", "Yellow", "Purple")


def rules_with(rule):
    return replace(Rules(), **{rule.key: other_value(rule)})


def short_game(rules):
    rng, position, moves = random.Random(0), Position.start(rules), []
    for _ in range(3):
        moves.append(rng.choice([move for move in position.legal_moves() if move.numbers]))
        position = position.play(moves[-1])
    return check(new_game(moves, start=Position.start(rules)))


@each_rule
@pytest.mark.parametrize("name", writable())
def test_a_rule_through_a_format(name, rule):
    for module in FORMATS[name].needs[1:]:
        pytest.importorskip(module)
    rules, output = rules_with(rule), Path("output")
    game = short_game(rules)
    result = run("convert", written("game.txt", to_text(game)), "--to", name, "-o", output)
    if name in ACCEPTED_RULES and rule.name not in ACCEPTED_RULES[name]:
        assert result.exit_code == 1
        assert name.split("-")[0] in result.stderr.lower()
        assert not output.exists() or not output.read_bytes().strip()
        return
    assert result.exit_code == 0
    assert output.read_bytes()
    if name in readable() and name not in ACCEPTED_RULES:
        assert verdict(output.read_bytes()).final == game.final
    if name in ("cczero", "openspiel"):
        final = verdict(output.read_bytes()).final  # OpenSpiel may mirror the board
        assert game.final.cells in (final.cells, final.mirrored().cells)
    elif name == "parquet":
        rows = pytest.importorskip("pyarrow.parquet").read_table(output).to_pylist()
        value = rule.text_in(rules) if rule.name == "Seats" else other_value(rule)
        assert [row[rule.key] for row in rows] == [value] * 3
    elif name == "html":
        assert rule.name in output.read_text(encoding="utf-8")


@each_rule
def test_a_rule_fits_both_schemas_and_is_read_from_its_key_alone(rule):
    game = to_json(short_game(rules_with(rule)))
    for name in ("game.schema.json", "input.schema.json"):
        schema = json.loads(files("starnotation").joinpath(name).read_text(encoding="utf-8"))
        validator = jsonschema.Draft202012Validator(schema)
        assert validator.is_valid(game)
        assert not validator.is_valid(game | {"rules": game["rules"] | {rule.key: {}}})
    assert verdict(json.dumps(game | {"tags": {}})).start.rules == rules_with(rule)
    contradicted = game | {"rules": to_json(verdict("*"))["rules"]}
    assert verdict(json.dumps(contradicted)).first_error.code == "bad-json"


@each_rule
def test_a_rule_reaches_the_arrays(rule):
    pytest.importorskip("numpy")
    game = short_game(rules_with(rule))
    arrays = to_arrays(game, mirror=True)
    assert (arrays.position(0), arrays.position(3)) == (game.start, game.start.mirrored())


@each_rule
def test_a_rule_can_be_supplied_and_searched_for(rule):
    rules = rules_with(rule)
    assert verdict("*", tags={rule.name.lower(): rule.text_in(rules)}).start.rules == rules
    games = {rules: to_text(short_game(rules)), Rules(): to_text(short_game(Rules()))}
    path = written("games.txt", "\n".join(games.values()))
    for wanted, text in games.items():
        assert run("find", path, "--tag-is", f"{rule.name}={rule.text_in(wanted)}").stdout == text


@each_rule
def test_the_engine_protocol_refuses_every_rule_but_the_move_limit(rule):
    if rule.name == "MoveLimit":
        assert require_ccp_rules(rules_with(rule)) is None
    else:
        with pytest.raises(ValueError, match=rule.name):
            require_ccp_rules(rules_with(rule))


def test_any_number_of_pieces_can_be_supplied_to_a_game_that_has_its_setup():
    text = '[Setup "Blue: k3; Coral: o15"]\n1. k3-l4 *\n\n1. k3-m5 *\n'
    with_setup, without = map(check, parse_games(text, tags={"Pieces": "any"}))
    assert with_setup.valid
    assert without.first_error.code == "bad-tag"
