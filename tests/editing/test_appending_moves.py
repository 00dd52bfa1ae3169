"""Adding a move at the end of a game, which does not replay the moves before it."""

import pytest

import starnotation as star
from starnotation.editing import nodes, tidy
from starnotation.record.game import MAX_BYTES
from support import sample, verdict


def recorded(*moves):
    node = star.edit(star.new_game())
    for move in moves:
        node = node.play(move)
    return node


def test_a_game_that_is_recorded_move_by_move_gets_its_result():
    node = star.edit(star.new_game(tags={"Result": "*"}))
    for played in verdict(sample("filled-win")).moves:
        node = node.play(played.move, comment=" a } b ", data={"eval": 0.5})
        assert (node.position, node.comments) == (played.after, ["a } b", "[%eval 0.5]"])
    assert (star.check(node.game).problems, node.game.tags["Result"]) == ([], "1-0")


def test_an_edit_does_not_check_the_whole_game(monkeypatch):
    game = recorded("l4-k5", "n14-m13").game
    for module in (nodes, tidy):
        monkeypatch.delattr(module, "check")
    node = star.edit(game, 0).play("j4-i5", comment="a").play("j14-i13", mark="!")
    node.data["eval"] = 1
    node.promote()
    node.delete()
    assert [str(move) for move in game.moves] == ["j4-i5"]


@pytest.mark.parametrize("notes", [{"mark": "+"}, {"comment": 5}, {"data": {"eval": "]"}}])
def test_a_refused_move_is_not_added(notes):
    node = recorded("l4-k5")
    with pytest.raises(ValueError, match=r"mark|comment|eval"):
        node.play("n14-m13", **notes)
    assert len(node.game.moves) == 1


def test_a_move_that_was_replaced_through_another_node_is_noticed():
    node = recorded("l4-k5", "n14-m13")
    star.edit(node.game, 1).replace("j4-i5")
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
