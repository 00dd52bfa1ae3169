"""Functions as players: their faults, and the data that they return."""

import numpy as np
import pytest
from match_support import games

from starnotation import match


def play(function, **options):
    players = {"Mine": function, "Other": "level:1"}
    return match(players, "games.txt", games=4, tags={"MoveLimit": "10"}, **options)


def with_a_typo(position):
    return position.legal_move()[0]


def corrected(position):
    return position.legal_moves()[0]


def test_an_exception_gives_one_warning_with_its_traceback_and_is_counted():
    with pytest.warns(UserWarning, match="Mine forfeits") as caught:
        state = play(with_a_typo)
    (warning,) = caught
    assert warning.filename == __file__
    assert "in with_a_typo\n    return position.legal_move()[0]" in str(warning.message)
    assert "AttributeError" in str(warning.message)
    assert state.forfeits == state.to_json()["forfeits"] == {"Mine": 4}
    with pytest.warns(UserWarning, match="Mine is not as it was") as caught:
        assert repr(state) == repr(play(corrected)) == "<Match: 4 of 4 games, 4 forfeited>"
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize("answer", [None, 7, "m1-m17", ("k3", "m5"), (None, {})])
def test_an_answer_that_is_no_legal_move_gives_a_warning(answer):
    with pytest.warns(UserWarning, match="illegal move"):
        assert play(lambda _: answer).forfeits == {"Mine": 4}


def test_data_is_written_with_the_move():
    data = {"value": np.float32(0.25), "visits": np.int64(800), "plan": "a {ladder}"}
    play(lambda position: (str(position.legal_moves()[0]), data))
    written = games()[0].moves[6].data
    assert [*written] == ["value", "visits", "plan", "emt"]
    assert [*map(written.get, data)] == ["0.25", "800", "a {ladder}"]


@pytest.mark.parametrize("bad", [{"policy": [0.5]}, {"two words": 1}, {"value": float("nan")}])
def test_data_that_cannot_be_written_is_left_out_and_costs_no_game(bad):
    with pytest.warns(UserWarning, match="left out") as caught:
        state = play(lambda position: (position.legal_moves()[0], {**bad, "depth": 2}))
    assert (len(caught), state.forfeits) == (1, {})
    assert [*games()[0].moves[6].data] == ["depth", "emt"]
