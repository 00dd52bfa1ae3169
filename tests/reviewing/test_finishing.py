"""The finishing report, against the referee's brute-force search."""

from functools import partial

import pytest
from reason_replay import Shown, holes, play, with_turn

from harness.players import club_game, level_move, played_game
from starnotation import Position, appraise, new_game, review
from starnotation.engine import limits
from starnotation.engine.limits import Limit
from starnotation.reviewing.finishing import finish_from

CORAL = "Coral: m1 l2 n2 k3 m3 o3 j4 l4 m7 o7; played: 70"
# Blue can finish in three: k11-m13, l12-n14 and m13-k15.
THREE_TO_GO = Position.from_setup(f"Blue: k11 l12 j14 l14 p14 m17 l16 n16 m15 o15; {CORAL}")


def can_finish(state, seat, moves):
    """Whether the referee finds a finish of this many moves, while the others stand still."""
    if outcome := state.outcome():
        return outcome[0] == seat
    state = with_turn(state, seat)
    empty = sum(hole not in state.pieces for hole in state.target(seat))
    return empty <= moves and any(
        can_finish(state.after(m), seat, moves - 1) for m in state.moves()
    )


def test_a_slow_finish_is_reported_with_its_wasted_move_and_the_order_to_fill():
    game = new_game(["k11-j12", "m7-l6", "l12-k13", "o7-n6"], start=THREE_TO_GO)
    report = appraise(game).to_json()["finishing"]["Blue"]
    assert (report["from"], report["took"], report["shortest"], report["exact"]) == (1, 2, 3, True)
    assert report["order"] == ["n14", "k15"]
    wasted = sum(one["wasted"] for one in report["wasted"])
    assert wasted == report["took"] + report["needed"] - report["shortest"] > 0
    summary = " ".join(review(game).closing_comments)
    assert f"from round 36 it made 2 moves and still needed {report['needed']}" in summary
    assert "3 would have done (exact). To replay that, take the variation in round 36." in summary
    assert "Blue's wasted moves in the finish: 36. k11-j12" in summary
    assert "Blue's shortest finish fills n14 and k15, in that order." in summary


@pytest.mark.parametrize("seed", range(4))
def test_a_finish_can_be_played_and_an_exact_one_cannot_be_shortened(seed):
    game = club_game(seed)
    found = appraise(game, nodes=2_000, moves=(len(game.moves) - 5, len(game.moves)))
    assert found.finishing
    for seat, report in found.to_json()["finishing"].items():
        first = game.moves[report["from"] - 1]
        state = start = Shown(first.before, first.move, []).before
        for ends in report["line"]:
            state = play(with_turn(state, seat), [holes("-".join(ends))])
        assert state.outcome()[0] == seat
        assert len(report["line"]) == report["shortest"]
        if report["exact"] and report["shortest"] <= 4:
            assert not can_finish(start, seat, report["shortest"] - 1)
        marked = {one.number for one in found.moves_of(seat) if one.mark or one.repeats}
        assert marked == {one["move"] for one in report["wasted"]}


def test_a_long_finish_is_not_called_exact():
    start = Position.from_setup(
        "Blue: i9 k9 m9 o9 q9 j10 l10 n10 p10 m11; Coral: j8 l8 n8 p8 k7 m7 o7 l6 n6 m5; played: 40"
    )
    game = new_game(["m11-n12"], start=start)
    assert not appraise(game, nodes=500).to_json()["finishing"]["Blue"]["exact"]
    assert "exact" not in " ".join(review(game, nodes=500).closing_comments)


def test_no_finish_is_judged_before_the_sides_pass():
    assert appraise(new_game(["k3-m5", "o15-m13"])).to_json()["finishing"] == {}


def test_the_winners_finish_is_judged_although_a_straggler_was_never_passed():
    start = Position.from_setup(
        "Blue: n2 m9 o9 n10 l12 n12 o13 q13 l14 k13; "
        "Coral: m1 l2 m3 o3 j4 l4 n4 p4 n6 m7; played: 71"
    )
    game = new_game(["m7-l8", "m9-l10", "n6-m5", "o9-p10", "m5-k3"], start=start)
    found = appraise(game)
    report = found.to_json()["finishing"]["Coral"]
    assert (report["took"], report["shortest"], report["wasted"]) == (
        3,
        2,
        [{"move": 1, "wasted": 1}],
    )
    assert found.moves[0].mark
    assert "No finish is judged for Blue" in review(game).closing_comments[-1]


def test_the_race_solver_uses_its_time_unless_it_has_a_proof(monkeypatch):
    readings = iter(range(10**9))
    monkeypatch.setattr(limits.time, "monotonic", lambda: next(readings) / 1000)
    middle = played_game(0, *[partial(level_move, 3)] * 2).moves[50].before
    assert not finish_from(middle, 0, Limit(seconds=2)).is_exact
    spent = next(readings)
    assert spent >= 2000
    assert finish_from(THREE_TO_GO, 0, Limit(seconds=2)).is_exact
    assert next(readings) - spent < 200
