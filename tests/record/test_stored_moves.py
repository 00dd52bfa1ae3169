"""A game's moves are stored once: nodes and verdicts change them, and `check` does not."""

import copy
import json

import pytest

import starnotation as star
from support import codes, sample

ANNOTATED = "1. k3-m5! {a} o15-m13 {b} (1... k15-m13? {c} 2. l4-k5) 2. l4-k5 {d} *"
MANY_WARNINGS = " ".join(["k3-m5 o15-m13 (9. k15-m13) m1-i5", *["(m1-i5) (k3-l4)"] * 5])


def game_of(text=ANNOTATED):
    return next(star.parse_games(text))


def as_json(text, **changes):
    return json.dumps(star.to_json(game_of(text)) | changes)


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
def test_checking_and_looking_at_the_verdict_leave_the_game_unchanged(text):
    game = game_of(text)
    before = copy.deepcopy(game)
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
