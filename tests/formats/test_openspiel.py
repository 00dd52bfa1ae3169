"""OpenSpiel as an outside referee of the rules, and as a reader of what is exported."""

import random

import pytest

from harness.players import greedy_move, won_game
from starnotation import Position, Rules
from starnotation.formats.openspiel import END_OF_CHAIN, SEATINGS
from starnotation.rules import board
from support import run, sample, verdict

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel has this game on Python 3.11 and later")


def their_moves(state, cells, route=()):
    """Each whole move that OpenSpiel allows, by start and destination, with the state after it."""
    for action in state.legal_actions():
        after = state.child(action)
        if action == END_OF_CHAIN:
            yield route[:1] + route[-1:], after
            continue
        hole, direction = divmod(action, 6)
        ray = board.RAYS[hole][direction]
        longer = (*(route or (hole,)), ray[bool(cells[ray[0]])])
        if after.current_player() == state.current_player():
            yield from their_moves(after, cells, longer)
        else:
            yield (longer[0], longer[-1]), after


@pytest.mark.parametrize("players", SEATINGS)
@pytest.mark.parametrize("seed", [1, 2])
def test_the_legal_moves_are_the_same_at_every_position(players, seed):
    rng = random.Random(seed)
    position = Position.start(Rules(SEATINGS[players], 10, "short", False, False, 300))
    state = pyspiel.load_game("chinese_checkers", {"players": players, "max_moves": 300})
    state = state.new_initial_state()
    while not position.outcome:
        theirs, ours = dict(their_moves(state, position.cells)), position.legal_moves()
        assert set(theirs) == {move.numbers[:1] + move.numbers[-1:] for move in ours}
        move = rng.choice(ours) if rng.random() < 0.2 else greedy_move(position, rng)
        state, position = theirs[move.numbers[:1] + move.numbers[-1:]], position.after(move)
    assert state.is_terminal()
    imported = verdict(pyspiel.serialize_game_and_state(state.get_game(), state))
    assert (imported.problems, imported.final) == ([], position)


@pytest.mark.parametrize(
    "text",
    [
        sample("filled-win"),
        sample("annotated"),
        sample("draw-600"),
        sample("variants/three-seats"),
        sample("variants/six-seats"),
        won_game(1, Rules(("Purple", "Green"))),
    ],
    ids=["blue", "coral", "draw", "three", "six", "turned"],
)
def test_openspiel_loads_an_export_and_agrees_on_the_winner(text):
    exported, true = run("convert", "-", "--to", "openspiel", stdin=text).stdout, verdict(text)
    game, state = pyspiel.deserialize_game_and_state(exported)
    assert state.is_terminal()
    seats = true.start.rules.seats
    winners = [seat for seat, score in zip(seats, state.returns(), strict=True) if score > 0]
    assert winners == ([true.winner] if true.winner else [])
    # Loading checks no action, so play them again.
    replayed = game.new_initial_state()
    for action in state.history():
        assert action in replayed.legal_actions()
        replayed.apply_action(action)
    assert len(verdict(exported).moves) == len(true.moves)
