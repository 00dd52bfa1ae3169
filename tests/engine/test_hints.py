import random
from dataclasses import replace
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from starnotation import Position, Rules, play
from starnotation.engine import limits
from starnotation.engine.evaluation import weights_for
from starnotation.engine.hints import finish_from, hints_for
from starnotation.engine.levels import LEVELS, Opponent, noticed_moves
from starnotation.engine.limits import Limit
from starnotation.engine.search import Search, SearchBoard
from starnotation.rules import board
from strategies import positions
from support import ONE_HOLE_LEFT, OPENING, diagram, json_rows, run, sample, verdict

QUICK = Limit(nodes=200)


def best(position, limit=QUICK):
    return hints_for(position, limit)[0]


@settings(max_examples=60)
@given(positions(), st.integers(1, 400), st.integers(1, 4))
def test_every_hint_is_legal_and_canonical_and_the_same_every_run(position, nodes, top):
    hints, legal = hints_for(position, Limit(nodes=nodes), top), position.legal_moves()
    assert len({hint.move for hint in hints}) == min(top, len(legal))
    for hint in hints:
        here = position
        for move in hint.line:
            assert move.ends in [one.ends for one in here.legal_moves()]
            here = play(here, move)
        assert (hint.move in legal, hint.line[0]) == (True, hint.move)
        assert sum(hint.outlook.chances) == pytest.approx(1) or hint.outlook.chances == [0.5]
    hints_for(Position.start(position.rules), Limit(seconds=0.001))
    assert hints_for(position, Limit(nodes=nodes), top) == hints


def test_a_gain_is_the_change_in_the_lead():
    position = verdict(sample("annotated")).moves[30].before
    search = Search(search_board := SearchBoard(position.rules, weights_for(position.rules)))
    search_board.set_position(position)
    lead = search.begin(1, True)
    for gain, *ends in search_board.root_moves():
        search_board.set_position(position.after_route(bytes(ends)))
        assert -search.begin(0, True) == lead + gain


@pytest.mark.parametrize("made", [20, 85])
def test_the_search_stops_when_its_clock_says(monkeypatch, made):
    position, ticks = verdict(sample("annotated")).positions()[made], count()
    monkeypatch.setattr(limits.time, "monotonic", lambda: next(ticks) / 1000)
    hints_for(position, Limit(seconds=0.02), top=3)
    assert next(ticks) < 60


def own_move(position, move):
    return replace(position.after(move), played=position.played)


def shortest_finish(position, most):
    """By trying every move, level by level; a piece outside the target needs at least one."""
    target, level = position.rules.targets[0], {position}
    for moves in range(most + 1):
        if any(one.outcome for one in level):
            return moves
        level = {own_move(one, move) for one in level for move in one.legal_moves()}
        level = {one for one in level if len(set(one.pieces(0)) - target) < most - moves}
    return None


def endgame(seed):
    """Blue is a few holes short, and Coral has gone by."""
    rng, rules = random.Random(seed), Rules()
    near = [hole for hole in board.HOLES if 3 < board.distance(hole, 120) <= 6]
    while True:
        outside = rng.randint(1, 3)
        blue = rng.sample(sorted(rules.targets[0]), 10 - outside) + rng.sample(near, outside)
        position = Position.arranged(rules, {"Blue": blue, "Coral": rng.sample(range(10, 46), 10)})
        if moves := shortest_finish(position, 4):
            return position, moves


@pytest.mark.parametrize(
    "seeds", [range(first, first + 25) for first in range(0, 100, 25)], ids=str
)
def test_the_hint_keeps_the_shortest_finish_whatever_its_limit(seeds):
    for position, moves in map(endgame, seeds):
        hint = best(position, Limit(nodes=1))
        assert (hint.finish, hint.exact) == (moves, True)
        assert shortest_finish(own_move(position, hint.move), moves - 1) == moves - 1


def test_a_finish_of_a_given_length_is_found_or_proved_absent_whatever_the_limit():
    for position, moves in map(endgame, range(12)):
        assert finish_from(position, 0, Limit(nodes=1), moves - 1) is None
        for longest in (moves, 6):
            line, is_exact = finish_from(position, 0, Limit(nodes=1), longest)
            assert (len(line), is_exact) == (moves, True)


def test_a_move_that_hands_over_an_anti_blocking_win_is_never_hinted():
    hints = hints_for(diagram(ONE_HOLE_LEFT, played=1), QUICK, top=20)
    assert [(str(hint.move), hint.score) for hint in hints if hint.score == -100] == [
        ("i13-j14", -100)
    ]
    assert hints[-1].score == -100


def test_an_anti_blocking_win_is_taken():
    position = diagram(ONE_HOLE_LEFT.replace("C . . . . . . . .", "C B . . . . . . ."))
    hint = best(position, Limit(nodes=1))
    assert (str(hint.move), hint.score, hint.exact) == ("k13-j14", 100, True)


def test_a_race_is_solved_for_both():
    before = verdict(sample("filled-win")).positions()[-8]
    hint, position = best(before, Limit(nodes=20_000)), before
    for move in hint.line:
        position = play(position, move)
    assert (position.outcome.winner, hint.exact) == (hint.race.winner, True)
    loser = 1 - position.rules.seats.index(hint.race.winner)
    assert len(finish_from(position, loser, Limit(nodes=20_000)).line) == hint.race.margin
    assert (hint.win > 0.5) == (hint.race.winner == before.seat)


@pytest.mark.parametrize("made", [20, -8])
def test_a_game_that_the_move_limit_will_end_is_even(made):
    position = verdict(sample("filled-win")).positions()[made]
    hint = best(replace(position, rules=Rules(move_limit=position.played + 3)))
    assert (hint.score, hint.win, hint.race) == (0, 0.5, None)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(jumps="long", target_lock=False),
        Rules(pieces=15),
        Rules(("Green", "White")),
        Rules(("Blue", "Yellow", "Purple"), pieces=15, jumps="long"),
        Rules(board.COLOURS),
    ],
    ids=range(6),
)
@pytest.mark.parametrize("nodes", [1, 60])
def test_no_game_stalls(rules, nodes):
    position = Position.start(replace(rules, move_limit=110 * len(rules.seats)))
    while not position.outcome:
        position = position.after(best(position, Limit(nodes=nodes)).move)
    assert position.outcome.winner


def test_a_weak_level_overlooks_chains_and_its_last_piece_but_never_retreats():
    position = verdict(sample("annotated")).moves[18].before
    rng, ladder = random.Random(0), max(position.legal_moves(), key=lambda move: len(move.over))
    seen = [noticed_moves(position, LEVELS[1], rng) for _ in range(40)]
    assert sum(ladder in moves for moves in seen) < 5
    assert 0 < sum(any(move.route[0] == "l2" for move in moves) for moves in seen) < 30
    played = [Opponent(1, rng).hint(position).move.numbers for _ in range(40)]
    assert all(board.COORDINATES[one[-1]][1] >= board.COORDINATES[one[0]][1] for one in played)


def test_hint_answers_for_each_game():
    text = OPENING + sample("filled-win") + "1. k3-l4 *"
    result = run("hint", "-", "--format", "json", "--nodes", 50, "--top", 2, stdin=text)
    open_game, over, invalid = json_rows(result.stdout)
    assert play(verdict(OPENING).final, "-".join(open_game["route"])).seat == "Coral"
    assert (len(open_game["top"]), open_game["top"][0]["score"]) == (2, open_game["score"])
    assert (over["route"], invalid["route"], result.exit_code) == (None, None, 1)
    assert invalid["problems"][0]["code"] == "occupied"


def test_hint_draws_the_move(snapshot):
    result = run("hint", "-", "--move", 6, "--nodes", 300, "--top", 2, stdin=sample("setup"))
    assert result.stdout == snapshot


@pytest.mark.parametrize("flags", [["--time", 0], ["--time", "nan"], ["--time", 1, "--nodes", 1]])
def test_a_limit_that_cannot_be_meant(flags):
    assert run("hint", "-", *flags, stdin=OPENING).exit_code == 2
