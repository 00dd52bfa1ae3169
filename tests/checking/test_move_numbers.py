"""`--move` takes a move's number or its round."""

import pytest

from support import run, sample, written

SETUP = "Blue: m1 l2 n2 k3 m3 o3 j4 l4 n4 p4; Coral: j14 l14 n14 p14 k15 m15 o15 l16 n16 m17"


@pytest.mark.parametrize(
    "command", [["show"], ["hint", "--nodes", 50], ["convert", "--to", "svg"]], ids=lambda c: c[0]
)
@pytest.mark.parametrize(("by_round", "number"), [("5.", 9), ("5...", 10), ("5…", 10), ("1.", 1)])
def test_a_round_names_the_same_position_as_its_number(command, by_round, number):
    path = written("game.txt", sample("annotated"))
    first, second = (run(*command, path, "--move", move) for move in (by_round, number))
    assert (first.exit_code, first.stdout) == (0, second.stdout)


def test_rounds_follow_the_setup_and_the_number_of_seats():
    late = written("late.txt", f'[Setup "{SETUP}; played: 73"] 37... o15-m13 38. k3-m5 *')
    six = written("six.txt", sample("variants/six-seats"))
    for path, by_round, number in ((late, "37...", 1), (late, "38.", 2), (six, "2...", 8)):
        first, second = (run("show", path, "--move", move) for move in (by_round, number))
        assert (first.exit_code, first.stdout) == (0, second.stdout)


@pytest.mark.parametrize(
    ("move", "cause"),
    [("0.", "moves run from 1. to 1..."), ("2.", "no move 2. here"), ("1..", "or a round")],
)
def test_a_round_that_the_game_lacks_is_refused(move, cause):
    done = run("show", "-", "--move", move, stdin="1. k3-m5 o15-m13 *")
    assert (done.exit_code, cause in " ".join(done.stderr.replace("│", "").split())) == (2, True)


def test_a_solitaire_has_no_second_seat_to_name():
    done = run("show", "-", "--move", "1...", stdin='[Seats "Blue"] 1. k3-m5 2. m1-k3 *')
    assert (done.exit_code, "moves run from 1. to 2." in done.stderr) == (2, True)
