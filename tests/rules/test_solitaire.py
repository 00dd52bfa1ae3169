"""One seat, and seats with a few pieces, in the library and in every command."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings

from referee import Referee
from starnotation import Position, Rules, analyse, check, new_game, to_arrays, to_json, to_text
from starnotation.editing.editor import Editor, enter
from starnotation.rules import board
from starnotation.rules.distance import depths, gain
from strategies import rule_sets, seeded
from support import codes, json_rows, run, verdict, written

ALONE = Rules(("Blue",), "any")
HEAD = '[Seats "Blue"]\n[Pieces "any"]\n[Setup "Blue: l12 m13; next: Blue; played: 0"]\n'
LADDER = '[Seats "Blue"]\n[Pieces "any"]\n[Setup "Blue: m3 l4 j6 j8"]\n\n1. m3-k5-i7-k9\n*\n'
FINISHED = HEAD + '[Blue "Ana"]\n\n1. l12-n14\n2. m13-o15\n1-0\n'
RESIGNED = HEAD + '[Blue "Ana"]\n[Termination "resignation"]\n\n1. l12-n14\n0-1\n'
DRAWN = '[Seats "Green"]\n[MoveLimit "2"]\n\n1. g5-i5\n2. i5-k5\n1/2-1/2\n'
DIAGRAM = '[Pieces "any"]\n[Setup "Blue: m9 n10 k9; Coral: m7"]\n\n1. m9-o11 m7-l6\n*\n'
FULL_SET = to_text(new_game(["k3-m5"], start=Position.start(Rules(pieces="any"))))
ALL = "\n".join([LADDER, FINISHED, RESIGNED, DRAWN, DIAGRAM, FULL_SET])


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        (LADDER, "unfinished after 1 move"),
        (FINISHED, "Blue wins by filling the target after 2 moves"),
        (RESIGNED, "lost by resignation after 1 move"),
        (DRAWN, "drawn at the move limit after 2 moves"),
    ],
)
def test_a_solitaire_is_valid_and_written_back(text, summary):
    checked = verdict(text)
    assert (codes(checked), str(checked), to_text(checked)) == ([], summary, text)


def test_a_wrong_count_names_the_tag():
    (problem,) = verdict(LADDER.replace('[Pieces "any"]\n', "")).problems
    assert (problem.code, '[Pieces "any"]' in problem.message) == ("bad-setup", True)


@pytest.mark.parametrize("suffix", ["json", "jsonl", "csv", "parquet"])
def test_a_format_holds_them(suffix):
    assert run("convert", written("all.txt", ALL), "-o", f"all.{suffix}").exit_code == 0
    assert run("convert", f"all.{suffix}", "--to", "text").stdout == ALL


def test_json_needs_no_tags():
    for game in json_rows(run("convert", written("all.txt", ALL), "--to", "jsonl").stdout):
        bare = verdict(json.dumps(game | {"tags": None, "result": None}))
        full = verdict(json.dumps(game))
        assert (bare.valid, bare.start, bare.outcome) == (True, full.start, full.outcome)


@pytest.mark.parametrize("name", ["cczero", "openspiel"])
@pytest.mark.parametrize("text", [DRAWN, DIAGRAM])
def test_a_format_that_cannot_hold_them_says_so(name, text):
    done = run("convert", written("one.txt", text), "--to", name)
    assert (done.exit_code, done.stdout) == (1, "")
    assert name in done.stderr.lower()


def test_a_resignation_is_a_loss():
    path = written("all.txt", FINISHED + "\n" + RESIGNED)
    assert to_arrays([verdict(FINISHED), verdict(RESIGNED)]).outcome.tolist() == [1, 1, -1]
    stats = json.loads(run("stats", path, "--format", "json").stdout)
    assert (stats["draws"], stats["players"]["Ana"]["losses"]) == (0, 1)
    assert run("find", path, "--lost-by", "Ana").stdout == RESIGNED
    explored = run("explore", path, "--position", "Blue: l12 m13", "--format", "json")
    (move,) = json.loads(explored.stdout)["moves"]
    assert (move["wins"], move["losses"], move["score"]) == (1, 1, 0.5)


def test_a_whole_position_has_no_further_piece():
    path = written("all.txt", ALL)
    assert run("find", path, "--position", "Blue: k9 l4 j6 j8").stdout == LADDER
    assert run("find", path, "--position", "Blue: k9 l4 j6").stdout == ""


@pytest.mark.parametrize("to", ["html", "svg", "png"])
@pytest.mark.parametrize("text", [RESIGNED, DIAGRAM])
def test_they_are_drawn(to, text):
    assert run("convert", written("one.txt", text), "-o", f"one.{to}").exit_code == 0
    assert Path(f"one.{to}").stat().st_size


def test_repair_mends_a_solitaire_and_invents_no_opponent():
    done = run("repair", written("slip.txt", FINISHED.replace("l12-n14", "l12-n15")))
    assert verdict(done.stdout).ending == "filled"
    done = run("repair", written("bare.txt", "1. k3-m5\n2. m1-k3-i5\n3. i5-j6\n4. j6-k7\n*\n"))
    assert '[Seats "Blue"]' in done.stderr


def test_a_match_needs_two_seats():
    done = run("match", "level:1", "level:2", "--tag", "Seats=Blue", "-o", "match.txt")
    assert (done.exit_code, "two seats" in done.stderr) == (2, True)


@pytest.mark.parametrize(("holes", "moves"), [("m1", 13), ("m1 l2", 14), ("l12 m13", 2)])
def test_the_finish_of_a_few_pieces_is_exact(holes, moves):
    (hint,) = analyse(Position.from_setup(f"Blue: {holes}", ALONE), nodes=30_000)
    assert (hint.finish, hint.exact, hint.race) == (moves, True, None)


@pytest.mark.parametrize("text", [LADDER, '[Seats "Purple"]\n[Pieces "15"]\n[Jumps "long"]\n'])
def test_a_hint_gives_a_whole_finish(text):
    done = run("hint", written("one.txt", text), "--nodes", 500, "--format", "json")
    hint = json.loads(done.stdout)
    played = check(new_game(map("-".join, hint["line"]), start=verdict(text).final))
    assert (played.ending, len(played.moves)) == ("filled", hint["finish"])


def test_a_piece_that_is_shut_in_has_no_finish():
    position = Position.from_setup("Blue: a5", Rules(("Blue",), "any", side_corners="through"))
    (hint,) = analyse(position, nodes=10)
    assert (str(hint.move), hint.finish, hint.win) == ("pass", None, 0.5)


@settings(max_examples=30)
@given(rule_sets(), seeded)
def test_the_referee_sees_the_same_end(rules, rng):
    """A few pieces start near their targets, and play forward until the game is over."""
    rules, free, holes = replace(rules, pieces="any"), {*board.HOLES}, {}
    for seat, target in zip(rules.seats, rules.targets, strict=True):
        near = sorted(hole for hole in free - target if depths(seat)[hole] < 6)
        holes[seat] = rng.sample(near, rng.randint(1, 3))
        free -= {*holes[seat]}
    position = Position.arranged(rules, holes)
    start, moves = position, []
    while not position.outcome and len(moves) < 40:
        moves.append(max(position.legal_moves(), key=lambda move: gain(move.seat, move.numbers)))
        position = position.after(moves[-1])
    text = to_text(new_game(moves, start=start))
    assert Referee(text).game == to_json(verdict(text))


def test_a_finish_beyond_the_move_limit_is_no_win():
    path = written("one.txt", '[MoveLimit "3"]\n' + LADDER)
    assert "the move limit comes first" in run("hint", path, "--nodes", 100).stdout


@pytest.mark.parametrize("setup", ["Blue: m1; Coral: m17 l16", "Blue: m3 l4 n4 m5 m7; Coral: m13"])
def test_the_engine_plays_a_diagram_out(setup):
    position = Position.from_setup(setup, Rules(pieces="any", move_limit=60))
    while not position.outcome:
        position = position.play(analyse(position, nodes=200)[0].move)
    assert position.outcome.ending == "filled"


def test_the_editor_sets_up_and_resigns_a_solitaire():
    saved = []
    editor = Editor(check(new_game()), saved.append)
    editor.set_up(Position.arranged(Rules(), {"Blue": [4, 7], "Coral": []}))
    enter(editor, "resign")
    checked = verdict(saved[-1])
    assert (checked.start.rules, checked.start.holes("Blue")) == (ALONE, ["m3", "l4"])
    assert (checked.valid, checked.result) == (True, "0-1")
