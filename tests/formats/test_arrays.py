"""Training arrays, and live positions that are encoded in the same way."""

import pickle
from dataclasses import replace

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import starnotation as star
from starnotation.rules import board
from strategies import positions, seeded
from support import OPENING, sample, verdict, verdicts

GAMES = ["filled-win", "setup", "variants/pass", "variants/fifteen-pieces"]
GAMES += [f"variants/{seats}-seats" for seats in ("three", "four", "six")]
each_view = pytest.mark.parametrize("view", ["board", "mover"])


@each_view
@pytest.mark.parametrize("name", GAMES)
def test_arrays_rebuild_every_position(name, view):
    checked = verdict(sample(name))
    arrays = star.to_arrays([verdict(OPENING), checked], mirror=True, view=view)
    count, masks = len(checked.moves) + 4, arrays.legal_mask(slice(None))
    assert (len(arrays), masks[range(len(arrays)), arrays.action].all()) == (2 * count, True)
    for row, played in enumerate(checked.moves, 4):
        assert arrays.position(row) == played.before == arrays.position(row + count).mirrored()
        assert (masks[row].sum(), arrays.game[row]) == (len(played.before.legal_moves()), 1)
        won = {None: 0, played.move.seat: 1}.get(checked.winner, -1)
        assert (arrays.outcome[row], arrays.seat[row]) == (won, played.before.place)
        seen = star.encode(played.before, view=view)
        assert (seen.cells == arrays.cells[row]).all()
        assert (seen.legal_mask == masks[row]).all()
        assert seen.move(arrays.action[row]) == played.move
        assert seen.action(played.move) == seen.action(str(played.move)) == arrays.action[row]
    assert not arrays.finished[0]


@each_view
@settings(max_examples=40)
@given(positions(), seeded, st.sampled_from(["forced", "free"]))
def test_a_row_equals_its_live_position_under_any_rules(view, start, rng, passes):
    start = replace(start, rules=replace(start.rules, passes=passes))
    move = rng.choice(start.legal_moves())
    arrays = star.to_arrays(star.new_game([move], start=start), mirror=True, view=view)
    after = start.play(move)
    for row, (before, expected) in enumerate(
        [(start, after), (start.mirrored(), after.mirrored())]
    ):
        seen = star.encode(before, view=view)
        assert (arrays.position(row), arrays.rules[arrays.game[row]]) == (before, before.rules)
        assert (seen.cells == arrays.cells[row]).all()
        assert before.play(seen.move(arrays.action[row])) == expected
        assert {*map(seen.move, arrays.legal_actions(row))} == {*before.legal_moves()}


@each_view
def test_no_games_give_no_rows(view):
    arrays = star.to_arrays([], mirror=True, view=view, data="eval")
    assert (arrays.cells.shape, arrays.data["eval"].shape, arrays.ending) == ((0, 121), (0,), [])


@pytest.mark.parametrize("seats", ["Coral Blue", "Green Yellow", "Blue Purple Yellow"])
def test_every_mover_sees_its_home_at_the_bottom_and_the_next_seat_as_2(seats):
    start = star.Position.start(star.Rules(tuple(seats.split())))
    for place, seat in enumerate(start.rules.seats):
        cells = star.encode(star.Position(start.rules, start.cells, place), view="mover").cells
        assert numpy.flatnonzero(cells == 1).tolist() == [*range(10)]
        following = start.rules.seats[(place + 1) % len(start.rules.seats)]
        corner = board.COLOURS[board.COLOURS.index(following) - board.COLOURS.index(seat)]
        assert {*numpy.flatnonzero(cells == 2)} == board.corner(corner, 10)


def test_mirrored_rows_agree_with_their_rules_and_endings():
    three = verdict(sample("variants/three-seats"))
    arrays = star.to_arrays([three, verdict(OPENING)], mirror=True)
    assert arrays.rules == [three.start.rules, star.Rules(), three.start.rules.mirrored()]
    assert arrays.ending == [three.ending, None, three.ending]
    assert arrays.game[arrays.mirrored].tolist() == [2] * len(three.moves) + [1] * 4
    assert arrays.legal_mask(slice(None))[range(len(arrays)), arrays.action].all()


def test_move_data_is_loaded_as_numbers():
    text = "{[%eval 9]} k3-m5 {[%eval -1.5] [%clk 1:01:30.5]} o15-m13 (l14-k13 {[%eval 7]}) *\n"
    text += "1. k3-m5 {Good} {[%eval +2e1] [%clk 0:09]} *"
    data = star.to_arrays(verdicts(text), data=["eval", "clk"], mirror=True).data
    numpy.testing.assert_equal(data["eval"], [-1.5, numpy.nan, 20] * 2)
    numpy.testing.assert_equal(data["clk"], [3690.5, numpy.nan, 9] * 2)


@pytest.mark.parametrize(
    ("name", "warning"),
    [("score", "on 2 moves.*'mate 2' at move 1 of game 1"), ("scroe", r"no move has \[%scroe\]")],
)
def test_data_that_cannot_be_loaded_gets_a_warning(name, warning):
    game = verdict("k3-m5 {[%score mate 2]} o15-m13 {[%score inf]}")
    with pytest.warns(UserWarning, match=warning):
        assert numpy.isnan(star.to_arrays(game, data=name).data[name]).all()


SEEN = star.encode(star.Position.start().play("k3-m5"), view="mover")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: star.to_arrays([], view="player"), '"board" or "mover"'),
        (lambda: star.to_arrays([], data=[1]), "list of names"),
        (lambda: star.encode("k3-m5"), "takes a Position"),
        (lambda: SEEN.move(-1), "from 0 to 14641"),
        (lambda: SEEN.move(1.5), "from 0 to 14641"),
        (lambda: SEEN.move(14641), "cannot pass"),
        (lambda: SEEN.move(1), "cannot land on n16"),
        (lambda: SEEN.action("l4-k5"), "Coral's turn"),
    ],
)
def test_a_wrong_call_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_an_encoded_position_survives_a_trip_between_processes():
    assert pickle.loads(pickle.dumps(SEEN)).legal_actions == SEEN.legal_actions
