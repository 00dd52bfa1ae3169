"""Adding a move at the end of a game, which does not replay the moves before it."""

import random

import pytest

import starnotation as star
from starnotation.editing import nodes
from starnotation.record.game import MAX_BYTES
from support import sample, verdict


def recorded(*moves):
    node = star.edit(star.new_game())
    for move in moves:
        node = node.play(move)
    return node


def test_appending_gives_the_same_game_as_a_full_check_of_each_move(monkeypatch):
    def record():
        rng, node = random.Random(0), star.edit(star.new_game(tags={"Result": "*"}))
        for played in verdict(sample("filled-win")).moves:
            node = node.play(
                played.move,
                comment=rng.choice([None, "", " a } b ", "[%eval 1] c"]),
                mark=rng.choice([None, "!?"]),
                data=rng.choice([None, {}, {"eval": 0.5, "clk": "0:01"}]),
            )
            assert node.position == played.after
        return node.game

    quick = record()
    monkeypatch.setattr(nodes, "open_end", lambda verdict: None)
    assert (quick, quick.result) == (record(), "1-0")


@pytest.mark.parametrize("notes", [{"mark": "+"}, {"comment": 5}, {"data": {"eval": "]"}}])
def test_a_refused_move_is_not_added(notes):
    node = recorded("l4-k5")
    with pytest.raises(ValueError, match=r"mark|comment|eval"):
        node.play("n14-m13", **notes)
    assert len(node.game.moves) == 1


def test_a_move_that_was_changed_directly_is_noticed():
    node = recorded("l4-k5", "n14-m13")
    node.game.moves[0].route = ("j4", "i5")
    with pytest.raises(star.IllegalMoveError):
        node.play("k5-l6")
    assert star.check(node.play("i5-j6").game).valid


def test_an_ending_that_was_set_directly_is_noticed():
    node = recorded("l4-k5", "n14-m13")
    node.game.set_tag("Result", "1-0")
    node.game.set_tag("Termination", "time")
    with pytest.raises(ValueError, match="ended by time"):
        node.play("k5-l6")


def test_comments_on_earlier_moves_count_towards_the_size_limit():
    node, half = recorded("l4-k5", "n14-m13"), "x" * (MAX_BYTES // 2)
    star.edit(node.game, 1).comments.append(half)
    with pytest.raises(ValueError, match="4 MiB"):
        node.play("k5-l6", comment=half)
    assert len(node.game.moves) == 2
