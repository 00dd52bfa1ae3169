import re
from dataclasses import replace
from functools import cache, partial

import pytest

from harness.players import level_move, played_game
from starnotation import check, new_game, to_text
from starnotation.analysis import api
from starnotation.analysis.limits import Limit
from starnotation.analysis.reasons import MoveComparison, reason_for
from starnotation.analysis.review import review_game
from starnotation.checking.illegal_moves import legal_move
from starnotation.rules.distance import gain
from support import ONE_HOLE_LEFT, diagram, json_rows, run, sample, verdict


def reviewed(text, *options):
    return run("review", "-", "--nodes", 1500, "--jobs", 1, *options, stdin=text).stdout


def said(position, played, better, finishes=None):
    moves = (legal_move(position, move) for move in (played, better))
    reason = reason_for(MoveComparison(position, *moves, finishes))
    return reason and reason.text


def test_each_reason_describes_its_position():
    ladder = verdict(sample("annotated")).moves[18].before
    chain = "n6-p8-n10-l12-n14"
    assert (
        said(ladder, "l2-k3", chain) == f"a longer chain missed: {chain} gains 8 holes, and this 1"
    )
    assert said(ladder, "l4-m3", chain) == "a retreat: it goes back 1 hole"
    can_win = diagram(ONE_HOLE_LEFT.replace("C . . . . . . . .", "C B . . . . . . ."))
    assert said(can_win, "m9-n10", "k13-j14") == "a win missed: k13-j14 wins at once"
    beside = ONE_HOLE_LEFT.replace("C . . . . . . . .", ". . C . . . . . .")
    door = diagram(beside.replace("9   . . . . B . . . .", "12 . . . . . B . . . . . ."), played=1)
    assert said(door, "m13-k13", "m13-o13") == "a win allowed: Blue wins with l12-j14"
    far = diagram("13 . . . . . B . B . . . . .\n3 . B .\n1 C")
    assert (
        said(far, "k13-m13", "m3-n4") == "a straggler: the piece on m3 is 10 holes behind the rest"
    )
    assert said(far, "k13-m13", "m3-n4", (9, 7)).startswith("a race thrown by 2 moves")
    shallow = diagram("14 . B . .\n13 . . . . . B . . . . . . .\n1 C")
    assert (
        said(shallow, "k13-j14", "k13-m15")
        == "a shallow hole filled early: j14, while m15 is empty"
    )
    steps = diagram(
        "10 . . . . . B . . . .\n8 . . . . B . . . . .\n7 . . . . B . . . . . .\n3 B . .\n17 C"
    )
    assert said(steps, "l8-k9", "k3-l4") == "a ladder broken: k7-m9-o11 needs the piece on l8"
    gap = diagram("10 . . . . . B . . . .\n7 . . . . B B . . . . .\n3 B . .\n17 C")
    words = "a ladder not built: m7-l8 prepares k7-m9-o11, which gains 4 holes"
    assert said(gap, "k3-l4", "m7-l8") == words
    gift = diagram(
        "11 . . . . . . C . . . .\n10 . . . . . B . . . .\n7 . . . . B . . . . . .\n3 B . ."
    )
    assert (
        said(gift, "k7-l8", "k3-l4")
        == "a ladder given away: Coral can play o11-m9-k7, which gains 4 holes"
    )


@cache
def reviews():
    games = (played_game(seed, partial(level_move, 2), partial(level_move, 4)) for seed in range(6))
    return [review_game(game, Limit(nodes=1500)) for game in games]


def test_in_real_games_every_figure_in_a_reason_is_true():
    marked = [one for review in reviews() for one in review.moves if one.reason]
    assert {"chain-missed", "ladder-given", "race-thrown"} <= {one.reason.kind for one in marked}
    for one in marked:
        before, (kind, words) = one.played.before, one.reason
        route = re.search(r"[a-y]\d+(?:-[a-y]\d+)+", words)
        if kind in ("chain-missed", "ladder-given"):
            move = legal_move(before if kind == "chain-missed" else one.played.after, route[0])
            assert f"gains {gain(move.seat, move.numbers)} holes" in words
        elif kind == "ladder-broken":
            legal_move(replace(before.after(one.better[0]), played=before.played), route[0])
            with pytest.raises(ValueError, match="cannot"):
                legal_move(replace(one.played.after, played=before.played), route[0])


def test_marks_and_scores_agree():
    for review in reviews():
        for earlier, one in zip(review.moves, review.moves[1:], strict=False):
            place, (before, after) = one.played.before.place, one.win_percentages
            assert one.before == earlier.after
            assert bool(one.mark) == (before - after >= 10)
            assert after <= before
            assert not one.mark or one.after.leads[place] < one.before.leads[place]
            assert not one.mark or one.better[0].ends != one.played.move.ends


def with_a_blunder():
    moves = [played.move for played in verdict(sample("annotated")).moves[:18]]
    game = new_game([*moves, "o9-m7-o5"])
    game.moves[0].mark, game.moves[0].comments = "!", ["Mine. [%eval 9]"]
    return to_text(check(game))


def test_a_review_keeps_the_authors_notes_and_adds_nothing_twice():
    once = reviewed(with_a_blunder())
    first, *_, last = (checked := verdict(once)).moves
    assert checked.problems == []
    assert (first.mark, first.comments[0], first.data["eval"]) == ("!", "Mine. [%eval 9]", "9")
    assert all({"eval", "win"} <= played.data.keys() for played in checked.moves)
    assert (last.mark in ("?", "??"), len(last.variations[0].moves) > 2) == (True, True)
    assert "a retreat" in last.comments[-1]
    assert str(last.variations[0].moves[0].move) in last.comments[-1]
    assert re.fullmatch(r"review: Blue: accuracy \d+%, .*", checked.game.closing_comments[0])
    assert reviewed(once) == once


def test_again_replaces_a_review_and_leaves_the_rest():
    fresh = reviewed(with_a_blunder(), "--again")
    assert reviewed(reviewed(with_a_blunder(), "--nodes", 3), "--again") == fresh
    by_the_first_release = (
        "1. k3-m5? {Mine [%clk 0:01] [%eval 7.7]} (1. l4-m5) o15-m13?? {[%eval 7.7]} "
        "{review: a longer chain missed: k15-i13 gains 9 holes.} "
        "(1... n14-m13 {Mine}) (1... k15-i13) *"
    )
    first, second = verdict(reviewed(by_the_first_release, "--again")).moves
    assert (first.mark, first.comments[0], len(first.variations)) == ("?", "Mine [%clk 0:01]", 1)
    assert (second.mark, len(second.comments), len(second.variations)) == (None, 1, 1)
    assert "7.7" not in (first.data["eval"], second.data["eval"])


def test_a_part_of_a_game_and_the_same_as_data():
    moves = verdict(reviewed(with_a_blunder(), "--moves", "17-99")).moves
    assert [number for number, one in enumerate(moves, 1) if "win" in one.data] == [17, 18, 19]
    (report,) = json_rows(reviewed(with_a_blunder(), "--moves", "17-", "--format", "json"))
    assert [(row["win"], row["mark"]) for row in report["moves"]] == [
        (float(one.data["win"]), one.mark) for one in moves[16:]
    ]
    assert (report["moves"][-1]["reason"], [*report["seats"]]) == ("retreat", ["Blue", "Coral"])


@pytest.mark.parametrize("part", ["0-3", "5-2", "x", "-", "40-50"])
def test_a_part_that_cannot_be_meant(part):
    assert run("review", "-", "--moves", part, stdin=with_a_blunder()).exit_code == 2


def test_with_more_seats_each_has_its_chance():
    text = reviewed(sample("variants/six-seats"), "--moves", "1-2")
    assert len(verdict(text).moves[0].data["win"].split()) == 6


@pytest.mark.parametrize("name", ["pass", "six-seats"])
def test_a_review_under_other_rules_is_a_valid_record(name):
    text = sample(f"variants/{name}")
    assert verdict(run("review", "-", "--nodes", 5, stdin=text).stdout).final == verdict(text).final


def test_an_invalid_game_gets_its_problem_not_a_review():
    result = run("review", "-", stdin="1. k3-l4 *")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "error[occupied]" in result.stderr


def test_a_second_review_fills_in_the_rest_and_changes_no_scored_move():
    part = api.review(verdict(sample("filled-win")), nodes=300, moves=(20, 40))
    whole = api.review(part, nodes=50)
    assert [move.comments for move in whole.moves[19:40]] == [
        move.comments for move in part.moves[19:40]
    ]
    assert all("win" in move.data for move in whole.moves)
    assert [one[:13] for one in whole.closing_comments] == ["review: Blue:"]
