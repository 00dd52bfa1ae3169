"""A game's moves have one stored form, which views change and `check` does not."""

import copy
import dataclasses
import json
import pickle
import random

import pytest

import starnotation as star
from starnotation.notation.write import write
from starnotation.record.moves import Variation, WrittenMove
from starnotation.record.packed import size_bound
from support import codes, sample

ANNOTATED = "1. k3-m5! {a} o15-m13 {b} (1... k15-m13? {c} 2. l4-k5) 2. l4-k5 {d} *"
MANY_WARNINGS = " ".join(["k3-m5 o15-m13 (9. k15-m13) m1-i5", *["(m1-i5) (k3-l4)"] * 5])


def game_of(text=ANNOTATED):
    return next(star.parse_games(text))


def as_json(text, **changes):
    return json.dumps(star.to_json(game_of(text)) | changes)


@pytest.mark.parametrize("is_opened", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        ANNOTATED,
        MANY_WARNINGS,
        "k3-l4 o15-m13",
        '[Seats "Blue"] k3-m5',
        sample("filled-win").replace("1-0", ""),
        as_json(ANNOTATED),
        as_json(ANNOTATED, winner="Blue"),
    ],
    ids=range(7),
)
def test_checking_and_looking_at_the_verdict_leave_the_game_unchanged(text, is_opened):
    game = game_of(text)
    if is_opened:
        assert game.moves
    before, pickled = copy.deepcopy(game), pickle.dumps(game)
    verdict = star.check(game)
    assert verdict.problems == star.check(game).problems
    lines = [verdict.line]
    for line in lines:
        assert isinstance(line.comments, list)
        for played in line.moves:
            assert (played.data, played.mark in (None, "!", "?")) == ({}, True)
            lines += played.variations
    if verdict.valid:
        assert star.to_text(verdict) == star.to_text(game_of(json.dumps(star.to_json(verdict))))
    assert pickle.dumps(game) == pickled
    assert game == before


def test_a_false_claim_in_json_is_reported_once_by_every_check():
    game = game_of(as_json(ANNOTATED, winner="Blue"))
    assert codes(star.check(game)) == codes(star.check(game)) == ["bad-json"]


def test_a_change_through_any_view_is_seen_by_all_the_others():
    game = game_of()
    played, node = star.check(game).moves[2], star.edit(game, 3)
    played.data["eval"] = 1
    game.moves[2].comments.append("e")
    node.mark = "!?"
    assert played.comments == node.comments == game.moves[2].comments == ["d", "[%eval 1]", "e"]
    assert played.mark == game.moves[2].mark == "!?"
    assert "2. l4-k5!? {d} {[%eval 1]} {e}" in star.to_text(game)


def test_an_earlier_verdict_keeps_its_moves_and_follows_them_through_edits():
    game = game_of()
    verdict = star.check(game)
    star.edit(game, 1).children[1].promote()
    star.edit(game, 3).delete()
    second = verdict.moves[1]
    assert [str(played.move) for played in verdict.moves] == ["k3-m5", "o15-m13", "l4-k5"]
    assert [played.mark for played in second.variations[0].moves] == ["?", None]
    second.comments.append("demoted")
    second.variations[0].moves[1].comments.append("deleted")
    assert star.to_text(verdict) == (
        "1. k3-m5! {a} 1... k15-m13? {c} (1... o15-m13 {b} {demoted} 2. l4-k5 {d})\n*\n"
    )


def test_an_earlier_verdict_words_its_warnings_as_they_were():
    expected = star.check(game_of(MANY_WARNINGS)).problems
    verdict = star.check(game := game_of(MANY_WARNINGS))
    del game.moves[0]
    assert verdict.problems == expected


def test_a_move_that_is_given_to_another_game_is_copied():
    game, other = game_of(), star.new_game()
    other.moves = game.moves[:2]
    other.moves[1].variations[0].moves[0].comments.clear()
    other.moves[0].comments.clear()
    assert (game, len(other.moves)) == (game_of(), 2)


def test_only_moves_can_be_put_into_a_line():
    game = game_of()
    for change in (lambda: game.moves.append(None), lambda: game.moves.insert(0, "k3-m5")):
        with pytest.raises(TypeError):
            change()
    assert game == game_of()


def test_the_moves_behave_as_a_list():
    rng, game, expected = random.Random(0), star.new_game(), []
    for number in range(300):
        route = rng.choice([("k3", "m5"), ("z99", "m5"), ()])
        facts = route, rng.choice([None, "!"]), [f"{number}"] * rng.randrange(2)
        variations = [Variation([f"{number}"])] * rng.randrange(2)
        at, kind = rng.randrange(len(expected) + 1), rng.randrange(7)
        for moves in (game.moves, expected):
            move = WrittenMove(*copy.deepcopy((*facts, variations)))
            if kind < 2:
                moves.insert(at, move)
            elif kind == 2:
                moves += [move]
            elif kind == 3:
                moves[at : at + 2] = [move]
            elif kind == 4:
                moves.reverse()
            elif moves:
                moves.append(moves.pop(at - 1))
        assert game.moves == expected
    assert write(game) == write(star.Game(moves=expected))


@pytest.mark.parametrize("comment", ["", "😀" * 99, "}" * 99])
def test_the_size_bound_is_no_less_than_the_size(comment):
    game = game_of(sample("annotated"))
    game.tag_list, game.comments, game.closing_comments = [], [], []
    for move in game.moves:
        move.comments += [comment] * 9
    assert len(star.to_text(game).encode()) <= size_bound([game.movetext.line], [])


def test_moves_and_variations_work_with_the_dataclass_functions():
    game = game_of()
    game.moves[0] = dataclasses.replace(game.moves[0], mark="?")
    variations = game.moves[1].variations
    variations[0] = dataclasses.replace(variations[0], comments=["new"])
    assert dataclasses.asdict(game.moves[0])["comments"] == ["a"]
    assert star.to_text(game).startswith("1. k3-m5? {a} 1... o15-m13 {b} ({new} 1... k15-m13?")


def test_the_moves_can_be_sorted_and_repeated():
    game = game_of()
    game.moves.sort(key=str, reverse=True)
    assert [*map(str, game.moves * 2)] == ["o15-m13", "l4-k5", "k3-m5"] * 2


def test_the_form_of_a_round_number_can_be_changed():
    game = game_of()
    game.moves[0].opens_round = False
    assert write(game).startswith("1... k3-m5")


def test_assigning_a_slice_keeps_nodes_and_leaves_the_old_list_intact():
    game = game_of()
    node, old = star.edit(game, 1), game.moves
    game.moves = game.moves[:1]
    node.mark = "??"
    assert star.to_text(game) == "1. k3-m5?? {a}\n*\n"
    assert old == game_of().moves
