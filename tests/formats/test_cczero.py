"""CCZero's files, both ways. Ours are written here in the same shapes."""

import json
from itertools import zip_longest

import pytest

from starnotation import Position, new_game, to_text, write_games
from support import codes, ends, json_rows, run, sample, verdict, verdicts

TRUE = verdict(sample("filled-win"))


def cczero(name="filled-win", start=None, end=None, prefix=""):
    first, *moves, last = map(
        json.loads, run("convert", "-", "--to", "cczero", stdin=sample(name)).stdout.splitlines()
    )
    rows = [first | (start or {}), *moves, last | (end or {})]
    return "".join(json.dumps(row | {"type": prefix + row["type"]}) + "\n" for row in rows)


@pytest.mark.parametrize("prefix", ["", "ccp_"])
def test_a_cczero_log_keeps_setups_limits_names_and_endings(prefix):
    names = ["setup", "draw-600", "anti-blocking-win"]
    for name, checked in zip(
        names, verdicts("".join(cczero(n, prefix=prefix) for n in names)), strict=True
    ):
        true = verdict(sample(name))
        assert (checked.problems, checked.outcome) == ([], true.outcome)
        assert checked.positions() == true.positions()
        assert checked.game.tags["Coral"] == "Greedy 2"


def test_extra_values_become_move_data_and_tags():
    log = cczero(start={"seed": 7, "result": "x"}).replace('"ply": 0,', '"ply": 0, "eval": -0.5,')
    checked = verdict(log)
    assert checked.moves[0].data == {"eval": "-0.5"}
    assert (checked.game.tags["Seed"], checked.game.tags["SourceResult"]) == ("7", "x")


@pytest.mark.parametrize(
    ("reason", "winner", "ending"),
    [
        ("illegal_move", 1, "forfeit"),
        ("protocol_error", 0, "forfeit"),
        ("no_legal_moves", 0, "adjudication"),
        ("repetition", None, "repetition"),
        ("something_new", 1, "adjudication"),
    ],
)
def test_cczero_endings_off_the_board(reason, winner, ending):
    end = {"type": "game_end", "plies": 4, "draw": winner is None, "winner": winner}
    checked = verdict("".join(cczero().splitlines(True)[:5]) + json.dumps(end | {"reason": reason}))
    assert (checked.problems, checked.ending) == ([], ending)
    assert checked.winner == {0: "Blue", 1: "Coral"}.get(winner)


def test_an_equal_turn_draw_is_a_win_with_their_verdict_kept():
    checked = verdict(cczero(end={"draw": True, "winner": None, "reason": "equal_turn_goal_draw"}))
    assert (codes(checked), checked.winner) == (["other-verdict"], "Blue")
    assert checked.game.tags["SourceVerdict"] == "draw: equal_turn_goal_draw"


def test_a_cczero_move_by_the_wrong_player():
    assert codes(verdict(cczero().replace('"player": 0', '"player": 1', 1))) == ["bad-json"]


def test_a_game_that_runs_on_names_its_profile():
    *rows, _ = cczero("anti-blocking-win", {"rule_profile": "CCZ-121-Strict-LG-v1"}).splitlines()
    error = verdict("\n".join([*rows, '{"type": "move", "from": 103, "to": 104}'])).first_error
    assert (error.code, error.line) == ("game-over", 21)
    assert "CCZ-121-Strict-LG-v1" in error.message


@pytest.mark.parametrize(
    "spoil", [lambda row: "", lambda row: row[:30], lambda row: f"{row}\n{row}"]
)
def test_a_damaged_cczero_game_costs_no_other(spoil):
    rows = cczero().splitlines()
    rows[-2] = spoil(rows[-2])
    assert [codes(one) for one in verdicts("\n".join(rows) + "\n" + cczero())] == [["bad-json"], []]


def ladder(winner, reason):
    start = {"type": "ccp_game_start", "p0": "deep", "p1": "quick", "max_plies": 240}
    end = {"type": "ccp_game_end", "plies": 99, "draw": winner is None, "winner": winner}
    return f"{json.dumps(start)}\n{json.dumps(end | {'reason': reason})}\n"


def test_a_log_of_results_alone_is_rated_and_written_back():
    log = ladder(1, "all_pieces_in_goal") + ladder(None, "equal_turn_goal_draw")
    found = [
        (one.problems, one.result, one.ending, one.game.tags["SourceVerdict"])
        for one in verdicts(log)
    ]
    assert found == [
        ([], "0-1", "adjudication", "all_pieces_in_goal"),
        ([], "1/2-1/2", "adjudication", "equal_turn_goal_draw"),
    ]
    figures = json.loads(run("stats", "-", "--format", "json", stdin=log).stdout)
    assert figures["players"]["quick"]["score"] == 0.75
    back = json_rows(run("convert", "-", "--to", "cczero", stdin=log).stdout)
    assert [(row["plies"], row["reason"]) for row in back[1::2]] == [
        (99, "all_pieces_in_goal"),
        (99, "equal_turn_goal_draw"),
    ]


def positions(moves, game=0, kind="selfplay", blues=1):
    rows = []
    for played in moves:
        (start, *_, end), before = played.move.numbers, played.before
        chosen = {"chosen": {"from": start, "to": end}, "chosen_action": start * 121 + end}
        del chosen["chosen" if kind == "selfplay" else "chosen_action"]
        row = {"type": f"{kind}_position", "game_id": game, "ply": before.played, **chosen}
        row |= {"player": before.place, "cells": before.cell_text, "value": before.played / 8}
        rows.append(row | {"result": -blues if before.place else blues, "visits": [1, 2]})
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize("kind", ["selfplay", "training"])
def test_a_line_for_each_position(kind):
    log = positions(TRUE.moves, 0, kind) + positions(TRUE.moves[5:20], 1, kind, blues=-1)
    whole, part = verdicts(log)
    assert (whole.problems, whole.positions(), whole.outcome) == (
        [],
        TRUE.positions(),
        TRUE.outcome,
    )
    assert (part.problems, ends(part), part.result) == ([], ends(TRUE)[5:20], "0-1")
    assert (part.start, part.ending) == (TRUE.positions()[5], "adjudication")
    assert (part.game.tags["GameId"], part.moves[0].data) == ("1", {"value": "0.625"})


@pytest.mark.parametrize(
    ("log", "code"),
    [
        (positions(TRUE.moves[:4] + TRUE.moves[6:9]), "bad-json"),
        (positions(TRUE.moves[:4]) + positions(TRUE.moves[4:8], blues=-1), "bad-json"),
        (positions(TRUE.moves[:4]).replace('"00000.0000', '"0000.00000', 1), "bad-json"),
        (positions(TRUE.moves, blues=-1), "wrong-result"),
        (positions(TRUE.moves, blues=0), "other-verdict"),
    ],
)
def test_what_positions_claim_is_checked(log, code):
    assert [codes(one) for one in verdicts(log + positions(TRUE.moves, 9))] == [[code], []]


def exported(text):
    done = run("convert", "-", "--to", "cczero", stdin=text)
    return json_rows(done.stdout)[-1], done.stderr


def test_their_verdict_comes_back_through_text():
    log = cczero(end={"draw": True, "winner": None, "reason": "equal_turn_goal_draw"})
    end, _ = exported(to_text(verdict(log)))
    assert (end["draw"], end["winner"], end["reason"]) == (True, None, "equal_turn_goal_draw")


def test_an_export_warns_where_their_rules_end_the_game_otherwise():
    there_and_back = "l4-k5 l14-k13 k5-l4 k13-l14 "
    assert (
        "by repetition, in 1 of 1 game: -, game 1 at move 8"
        in exported(there_and_back * 2 + "l4-k5")[1]
    )
    assert exported(f'[Termination "repetition"] {there_and_back * 2} draw')[1] == ""
    assert (
        "no position occurs three times"
        in exported(f'[Termination "repetition"] {there_and_back} draw')[1]
    )
    for last, is_drawn in (("i5", True), ("i7", False)):
        start = Position.from_setup(
            "Blue: i13 l14 n14 p14 k15 m15 o15 l16 n16 m17; "
            f"Coral: {last} l4 n4 p4 k3 m3 o3 l2 n2 m1"
        )
        warning = exported(to_text(new_game(["i13-j14"], start=start)))[1]
        assert ("equal_turn_goal_draw" in warning) == is_drawn


@pytest.mark.parametrize(
    "setup",
    [
        "Blue: i13 l14 n14 p14 k15 m15 o15 l16 n16 m17; Coral: i5 l4 n4 p4 k3 m3 o3 l2 n2 m9",
        "Blue: i13 l14 n14 p14 k15 m1 o15 l16 n16 m17; Coral: i5 l4 n4 p4 k3 m3 o3 l2 n2 m15",
    ],
)
def test_an_equal_turn_needs_all_ten_of_each_seats_own_pieces(setup):
    game = new_game(["i13-j14"], start=Position.from_setup(setup))
    end, warning = exported(to_text(game))
    assert (end["winner"], warning) == (0, "")


def test_an_export_counts_all_the_games_that_their_rules_end_otherwise():
    repeated = "1. " + "l4-k5 l14-k13 k5-l4 k13-l14 " * 2 + "*\n"
    text = "1. k3-m5 *\n" + repeated * 12 + '[Termination "time"] k3-m5 1-0\n'
    repetition, time, total = exported(text)[1].splitlines()
    assert "in 12 of 14 games: -, game 2 at move 8, game 3 at move 8, " in repetition
    assert repetition.endswith("game 11 at move 8, and 2 more")
    assert time.endswith("in 1 of 14 games: -, game 14")
    assert "13 of 14 games would end differently" in total
    with pytest.warns(UserWarning, match="CCZero|in all") as caught:
        write_games("games.jsonl", verdicts(text), format="cczero")
    assert "in 12 of 14 games: game 2 at move 8" in str(caught[0].message)


@pytest.mark.parametrize("change", [('"ply"', '"player_count": 3, "ply"'), ("0.", "02")])
def test_a_record_of_more_seats_is_refused_as_such(change):
    error = verdict(positions(TRUE.moves[:1]).replace(*change, 1)).first_error
    assert "only CCZero's two-seat records are read" in error.message


def test_games_whose_lines_are_mixed_go_by_their_ids():
    names = ["filled-win", "anti-blocking-win"]
    logs = [
        [json.dumps(json.loads(line) | {"game_id": at}) for line in cczero(name).splitlines()]
        for at, name in enumerate(names)
    ]
    mixed = [line for pair in zip_longest(*logs) for line in pair if line]
    assert [(ends(one), one.problems) for one in verdicts("\n".join(mixed))] == [
        (ends(verdict(sample(name))), []) for name in names
    ]
    start, end = verdicts(f"{logs[0][0]}\n{logs[1][-1]}\n")
    assert (start.outcome, codes(end)) == (None, ["bad-json"])


def test_positions_of_too_many_mixed_games_are_not_read_as_more_games():
    log = "".join(positions(TRUE.moves[at : at + 1], game) for at in (0, 1) for game in range(130))
    assert [codes(one) for one in verdicts(log)[130:]] == [["too-large"]] * 130


def test_positions_keep_their_players_and_constant_values():
    rows = [json.loads(line) for line in positions(TRUE.moves[1:6]).splitlines()]
    log = (row | {"bot": ("deep", "quick")[row["player"]], "reason": "stop"} for row in rows)
    checked = verdict("\n".join(map(json.dumps, log)))
    tags = [checked.game.tags[name] for name in ("Blue", "Coral", "Reason")]
    assert (tags, checked.winner) == (["deep", "quick", "stop"], "Blue")
