import pickle
import subprocess
import sys

import pytest

import starnotation as star
from support import SAMPLES, verdict


def test_walking_a_game():
    (game,) = star.read_games(SAMPLES / "annotated.txt")
    checked = star.check(game)
    positions = checked.positions()
    assert (positions[0], positions[-1]) == (star.Position.start(), checked.final)
    for before, played, after in zip(positions, checked.moves, positions[1:], strict=False):
        assert played.move in before.legal_moves()
        assert star.play(before, played.move) == after


def test_a_new_game_takes_its_tags_from_its_start():
    start = star.Position.start(star.Rules(jumps="long"))
    game = star.new_game(["k3-m5"], tags={"blue": "A"}, start=start)
    assert star.to_text(star.check(game)) == '[Blue "A"]\n[Jumps "long"]\n\n1. k3-m5\n*\n'


@pytest.mark.parametrize("write", [star.to_text, star.to_json])
def test_an_invalid_game_cannot_be_written(write):
    with pytest.raises(ValueError, match="cannot land on l4"):
        write(verdict("k3-l4"))


def test_an_illegal_move_survives_a_trip_between_processes():
    with pytest.raises(star.IllegalMoveError) as caught:
        star.play(star.Position.start(), "k3-l4")
    assert pickle.loads(pickle.dumps(caught.value)).problem.code == "occupied"


def test_the_library_loads_no_terminal_package():
    script = "import starnotation, sys; print({'typer', 'rich', 'textual'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
