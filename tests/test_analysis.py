import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from starnotation import Position, Rules, check, new_game, play, to_text
from starnotation.analysis.budget import Budget, Limit
from starnotation.analysis.finish import Finisher
from starnotation.analysis.review import appraise
from starnotation.analysis.search import analyse
from starnotation.checking.illegal_moves import legal_move
from starnotation.rules import board
from strategies import positions
from support import OPENING, diagram, json_rows, run, sample, verdict

QUICK = Limit(nodes=200)


def best(position, limit=QUICK):
    return analyse(position, limit).hints[0]


@given(positions(), st.integers(1, 120), st.integers(1, 4))
def test_every_hint_is_legal_and_canonical_and_the_same_every_run(position, nodes, top):
    hints, legal = analyse(position, Limit(nodes=nodes), top).hints, position.legal_moves()
    assert len({hint.move for hint in hints}) == min(top, len(legal))
    assert all(hint.move in legal for hint in hints)
    assert analyse(position, Limit(nodes=nodes), top).hints == hints


def test_the_opening_is_not_searched_for_a_finish():
    finisher = Finisher(verdict(OPENING).final, budget := Budget(Limit(nodes=0)))
    assert (finisher.shortest(), budget.nodes, finisher._too_short) == (None, 0, {})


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


ONE_HOLE_LEFT = """
    17           C
    16          B B
    15         B B B
    14        . B B B
    13 . . . . C . . . . . . . .
     9   . . . . B . . . .
"""


def test_a_move_that_hands_over_an_anti_blocking_win_is_never_hinted():
    hints = analyse(diagram(ONE_HOLE_LEFT, played=1), QUICK, top=20).hints
    assert [(str(hint.move), hint.score) for hint in hints if hint.score == -100] == [
        ("i13-j14", -100)
    ]
    assert hints[-1].score == -100


def test_an_anti_blocking_win_is_taken():
    position = diagram(ONE_HOLE_LEFT.replace("C . . . . . . . .", "C B . . . . . . ."))
    hint = best(position, Limit(nodes=1))
    assert (str(hint.move), hint.score, hint.exact) == ("k13-j14", 100, True)


def reason(position, move):
    return appraise(position, legal_move(position, move), QUICK).reason


def test_a_review_names_the_mistake():
    before_ladder = verdict(sample("annotated")).moves[18].before
    assert reason(before_ladder, "l2-k3").startswith("a longer chain missed: n6-p8-n10")
    can_win = diagram(ONE_HOLE_LEFT.replace("C . . . . . . . .", "C B . . . . . . ."))
    assert reason(can_win, "m9-n10") == "a win missed: k13-j14 wins at once."
    assert reason(diagram(ONE_HOLE_LEFT, played=1), "i13-j14").startswith("a win allowed")
    straggler = diagram(
        """
        13 . . . . . B . B . . . . .
        12  . . . . . . . . . . . .
         3        . B .
         1          C
        """
    )
    assert reason(straggler, "k13-m13").startswith("a piece left behind on m3")
    shallow = diagram(
        """
        16          . .
        15         . . .
        14        . B . .
        13 . . . . . B . . . . . . .
         1          C
        """
    )
    assert reason(shallow, "k13-j14").startswith("a shallow target hole filled too early")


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


def test_a_review_marks_the_blunder_keeps_the_authors_notes_and_adds_nothing_twice():
    moves = [played.move for played in verdict(sample("annotated")).moves[:18]]
    game = new_game([*moves, "l2-k3"])
    game.moves[0].mark, game.moves[0].comments = "!", ["Mine. [%eval 9]"]
    once = run("review", "-", "--nodes", 150, stdin=to_text(check(game))).stdout
    first, *_, last = (checked := verdict(once)).moves
    assert checked.problems == []
    assert (first.mark, first.comments) == ("!", ["Mine. [%eval 9]"])
    assert all("eval" in played.data for played in checked.moves)
    assert last.mark in ("?", "??")
    assert str(last.variations[0].moves[0].move) in last.comments[-1]
    assert run("review", "-", "--nodes", 150, "--jobs", 1, stdin=once).stdout == once


@pytest.mark.parametrize("name", ["pass", "six-seats"])
def test_a_review_under_other_rules_is_a_valid_record(name):
    text = sample(f"variants/{name}")
    assert verdict(run("review", "-", "--nodes", 5, stdin=text).stdout).final == verdict(text).final


def test_an_invalid_game_gets_its_problem_not_a_review():
    result = run("review", "-", stdin="1. k3-l4 *")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "error[occupied]" in result.stderr
