"""Matches, against small engines that run as real processes."""

import json
import os
import random
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from match_support import BRIEF, games, pairings, pids, played, played_briefly, running, wait_until

from harness.players import greedy_move
from harness.terminal import Terminal
from starnotation import Position, Rules, check, match, read_games
from support import (
    IS_WINDOWS,
    OPENING,
    command_line,
    ends,
    is_running,
    not_on_windows,
    run,
    run_installed,
    small_engine,
    written,
)


def greedy(position):
    return greedy_move(position, random.Random(position.key))


def test_every_pair_plays_each_opening_from_both_seats(monkeypatch):
    # On a slow machine, the engine would be ended while the two levels play each other.
    monkeypatch.setattr("starnotation.matches.referee._SECONDS_IDLE", 600)
    done = played(
        "level:1",
        "level:3",
        small_engine("steps"),
        "--games",
        4,
        "--nodes",
        20,
        "--tag",
        "Event=Cup",
    )
    found = games()
    assert (done.exit_code, len({*pairings()}), len(found)) == (0, 12, 12)
    assert len({(one.game.tags["Round"], *ends(one)[:6]) for one in found}) == 2
    assert len({(*ends(one)[:6],) for one in found}) == 2
    ours, theirs = (played.data for played in found[2].moves[6:8])
    assert (found[2].game.tags["Coral"], found[2].game.tags["Event"]) == ("steps", "Cup")
    assert ([*ours], [*theirs], theirs["score"]) == (
        ["eval", "win", "emt"],
        ["depth", "score", "emt"],
        "-12",
    )
    assert [line.split()[0] for line in done.stdout.splitlines()[3:6]] == [
        "level:3",
        "level:1",
        "steps",
    ]
    assert len(pids()) == 1
    assert not any(map(is_running, pids()))


def test_the_time_recorded_for_a_move_includes_the_engines_thinking():
    # This engine sleeps for 2 ms, so the lower bound holds on a machine of any speed.
    played(small_engine("slow"), "level:1", "--games", 1, "--tag", "MoveLimit=20")
    times = [float(move.data["emt"]) for move in games()[0].moves if "score" in move.data]
    assert min(times) >= 0.002


def test_the_same_seed_gives_the_same_moves_on_any_number_of_jobs():
    def moves(name, *options):
        run_installed("match", "level:2", "level:2", "--games", 4, "-o", name, *options, *BRIEF)
        return sorted(map(ends, games(name)))

    assert moves("a.txt") == moves("b.txt", "--jobs", 2) != moves("c.txt", "--seed", 1)
    assert pairings("a.txt")[0] == ("1", "level:2", "level:2 (2)")


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ("illegal", "played 0-120 (m1-m17), which is illegal"),
        ("nonsense", 'gave an answer which is no move, saying "e2e4"'),
        ("names", 'answered in hole names, where CCP takes hole numbers, saying "k3-m5"'),
        ("error", 'reported an error, saying "error no network is loaded"'),
        ("crash", 'ended with status 1, saying "out of memory"'),
        ("crash-slowly", 'ended with status 1, saying "in search / out of memory"'),
        ("hang", "gave no bestmove within"),
        ("flood", "flooded its output"),
        ("flood-errors", "flooded its output"),
    ],
)
def test_a_fault_forfeits_the_game_with_its_cause(how, cause):
    timeout = 1 if how == "hang" else 30
    done = played(small_engine(how), "level:1", "--games", 2, "--time", 0.01, "--timeout", timeout)
    found = games()
    assert (done.exit_code, [(one.winner, one.ending) for one in found]) == (
        0,
        [("Coral", "forfeit"), ("Blue", "forfeit")],
    )
    kind = cause.partition(", saying")[0]
    assert all(kind in one.game.closing_comments[0] for one in found)
    assert "saying" not in Path("games.txt").read_text()
    assert cause in done.stderr
    assert f"{how} forfeited 2 games." in done.stdout
    wait_until(lambda: not any(map(is_running, pids())))


def test_an_engine_is_started_again_after_a_crash():
    played_briefly(small_engine("crash-once"), "level:3", "--games", 2)
    assert [one.ending == "forfeit" for one in games()] == [True, False]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["level:1", "no-such-engine; touch made"], "cannot start the engine"),
        (
            ["level:1", command_line(sys.executable, "-c", "raise SystemExit(1)")],
            "ended with status 1",
        ),
        (["level:1", "level:9"], "level:1 to level:8"),
        (["level:1"], "two or more"),
        (["level:1"] * 3 + ["--sprt", 0, 10], "two players"),
        (["level:1"] * 2 + ["--sprt", 10, 0], "the lower first"),
        (["level:1"] * 2 + ["--tag", "Seats=Blue Yellow Purple"], "two seats"),
        (["level:1"] * 2 + ["--tag", "Blue=Me"], "sets Blue itself"),
        (["level:1"] * 2 + ["--openings", "absent.txt"], "cannot read absent.txt"),
        (["level:1"] * 2 + ["--timeout", 0], "above 0"),
        (["level:1"] * 2 + ["--name", "a", "--name", "a", "--name", "b"], "each different"),
        (["level:1"] * 2 + ["--clock", "40/60"], "as in '10+0.1'"),
        (["level:1"] * 2 + ["--clock", "0+1"], "above 0"),
        (["level:1"] * 2 + ["--clock", 5, "--time", 1], "rule each other out"),
        (["level:1"] * 2 + ["--time", 1] * 3, "once for each of the 2 engines"),
        (["level:1"] * 2 + ["--time", "nan"], "above 0"),
        (["level:1"] * 2 + ["--nodes", 10**20], "at most"),
        (["level:1"] * 2 + ["--nodes", 1.5], "takes a whole number"),
        (["level:1"] * 2 + ["--tag", "BlueTimeControl=5"], "sets BlueTimeControl itself"),
        (["level:1"] * 2 + ["--log", "games.txt"], "name another for the log"),
        (["level:1"] * 2 + ["--log", "absent/log.txt"], "absent/log.txt"),
        (["level:1", small_engine("steps"), "--tag", "Jumps=long"], "CCP can state only"),
    ],
)
def test_a_wrong_call_is_one_line_and_leaves_nothing(arguments, words):
    done = played(*arguments)
    assert (done.exit_code, done.stderr.count("\n"), os.listdir()) == (2, 1, [])
    assert words in done.stderr


@pytest.mark.parametrize(
    "content", [OPENING, "Milk\n", "\x00\x01" * 99, '[Source "starnote match"]\n\nk3-m9 1-0\n']
)
def test_another_file_is_left_as_it_is(content):
    written("games.txt", content)
    assert (played("level:1", "level:1").exit_code, Path("games.txt").read_text()) == (2, content)


def test_a_run_resumes_only_on_the_same_terms():
    played_briefly("level:1", "level:2", "--games", 2)
    before = Path("games.txt").read_text()
    for other in (["--seed", 5, *BRIEF], ["--nodes", 9, *BRIEF], ["--tag", "MoveLimit=50"]):
        assert "same options" in played("level:1", "level:2", "--games", 4, *other).stderr
    assert Path("games.txt").read_text() == before
    assert (
        "has 2 of the games already"
        in played_briefly("level:2", "level:1", "level:3", "--games", 2).stderr
    )
    assert len({*pairings()}) == len(pairings()) == 6


@pytest.mark.parametrize("kept", [5, 40, 400, -2])
def test_a_game_that_was_cut_short_is_played_again(kept):
    played_briefly("level:1", "level:2", "--games", 2)
    whole, true = Path("games.txt").read_text(), [*map(ends, games())]
    second = whole.rindex("[Source")
    written("games.txt", whole[:second] + whole[second:][:kept])
    played_briefly("level:1", "level:2", "--games", 2)
    assert [*map(ends, games())] == true


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    "stop",
    [
        pytest.param("SIGKILL", marks=not_on_windows("SIGKILL; its SIGTERM cannot be caught")),
        pytest.param("SIGINT", marks=not_on_windows("SIGINT for one process")),
        "SIGTERM",
    ],
)
def test_a_run_that_is_killed_resumes_and_plays_no_game_twice(stop, jobs):
    command = [
        "match",
        small_engine("stalls"),
        "level:3",
        "--games",
        10,
        "-j",
        jobs,
        "-o",
        "games.txt",
    ]
    command += ["--timeout", 600, "--tag", "MoveLimit=12"]
    written("stall", "")
    with running(*command, stderr=subprocess.PIPE) as process:
        wait_until(Path("stalled").exists)
        process.send_signal(getattr(signal, stop))
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    wait_until(lambda: not any(map(is_running, pids())))
    before = Path("games.txt").read_text()
    assert 0 < len(games()) < 10
    os.unlink("stall")
    assert run_installed(*command).returncode == 0
    assert Path("games.txt").read_text().startswith(before)
    assert len({*pairings()}) == len(pairings()) == 10


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_gauntlet_with_clocks_that_is_killed_resumes(jobs):
    command = ["match", small_engine("stalls"), "level:1", "level:2", "--gauntlet", "--games", 4]
    command += ["--clock", "900+1", "--tag", "MoveLimit=12", "--jobs", jobs]
    command += ["--log", "log.txt", "-o", "games.txt"]
    written("stall", "")
    with running(*command):
        wait_until(Path("stalled").exists)
    wait_until(lambda: not any(map(is_running, pids())))
    before, log = pairings(), Path("log.txt").read_bytes()
    assert 0 < len(before) < 8
    os.unlink("stall")
    done = run_installed(*command, "--format", "json")
    assert json.loads(done.stdout)["resumed"] == len(before)
    assert pairings()[: len(before)] == before
    assert sorted(pairings()) == sorted(
        (number, *names)
        for number in "12"
        for other in ("level:1", "level:2")
        for names in (("stalls", other), (other, "stalls"))
    )
    assert Path("log.txt").read_bytes().startswith(log)


def test_the_report_is_not_printed_over_the_games():
    played_briefly("level:1", "level:1", "--games", 1)
    command = ["match", "level:1", "level:1", "-o", "games.txt"]
    with open("games.txt", "a") as output, running(*command, stdout=output) as process:
        assert process.wait(60) == 2
    assert len(games()) == 1


def test_a_gauntlet_can_be_completed_to_a_round_robin():
    players = ["level:1", "level:2", "level:3", "--games", 2, "--tag", "MoveLimit=8"]
    played(*players, "--gauntlet")
    assert "has 4 of the games already" in played(*players).stderr
    assert len({*pairings()}) == len(pairings()) == 6


def test_an_option_that_is_given_twice_is_told_of():
    done = played("level:1", "level:1", "--games", 3, "--games", 1, "--tag", "MoveLimit=8")
    assert (done.stderr.count("--games is given 2 times"), len(games())) == (1, 1)


def test_the_longest_chain_is_located_in_the_file():
    report = json.loads(played_briefly("level:1", "level:3", "--games", 4, "--format=json").stdout)
    from_file = json.loads(run("stats", "games.txt", "--format", "json").stdout)
    assert report["longest_chain"] == from_file["longest_chain"]


def test_an_engine_is_started_once_for_its_name_and_its_games(monkeypatch):
    monkeypatch.setattr("starnotation.matches.referee._SECONDS_IDLE", 600)
    match([small_engine("counted"), "level:1"], "games.txt", games=2, nodes=20)
    assert len(Path("started").read_text().split()) == 1


def test_a_refused_match_leaves_no_engine():
    with pytest.raises(ValueError, match="rule each other out"):
        match([small_engine("counted"), "level:1"], "games.txt", seconds=1, nodes=9)
    assert not is_running(int(Path("started").read_text()))


def test_a_hung_engine_and_its_children_do_not_outlive_a_killed_run():
    with running("match", small_engine("hang"), "level:1", "--timeout", 600, "-o", "games.txt"):
        wait_until(lambda: len(pids()) == 2)
        assert "another match is writing" in played("level:1", "level:1").stderr
    wait_until(lambda: not any(map(is_running, pids())))


def wrapped(command):
    """The command for a script that starts the engine as its child."""
    if IS_WINDOWS:
        written("run engine.bat", f"@{command}\r\n")
        return '"./run engine.bat"'
    written("run engine.sh", f"#!/bin/sh\n{command}\nexit\n").chmod(0o755)
    return '"./run engine.sh"'


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_engine_behind_a_wrapper_script_ends_with_the_match(jobs):
    options = ["--games", 1, "--time", 0.01, "--timeout", 0.1, "--jobs", jobs, "-o", "games.txt"]
    done = run_installed("match", wrapped(small_engine("parent")), "level:1", *options)
    assert (done.returncode, len(pids()) >= 2) == (0, True)
    wait_until(lambda: not any(map(is_running, pids())))


def test_an_engine_behind_a_wrapper_script_ends_with_a_killed_match():
    engine = wrapped(small_engine("hang"))
    with running("match", engine, "level:1", "--timeout", 600, "-o", "games.txt"):
        wait_until(lambda: len(pids()) == 2)
    wait_until(lambda: not any(map(is_running, pids())))


def test_a_child_that_an_engine_leaves_behind_ends_with_the_match():
    assert played(small_engine("orphan"), "level:1", "--games", 1).exit_code == 0
    assert len(pids()) == 2
    wait_until(lambda: not any(map(is_running, pids())))


def test_openings_from_records_and_from_lines_of_json():
    played_briefly(
        "level:1", "level:2", "--games", 4, "--openings", written("book.txt", OPENING * 2)
    )
    assert {(*ends(one)[:4],) for one in games()} == {(*ends(check(next(read_games("book.txt")))),)}
    start = Position.start().play("k3-m5")
    line = json.dumps({"id": "a", "cells": start.cell_text, "player": 1, "ply": 1})
    run(
        "match",
        "level:1",
        "level:2",
        "--games",
        2,
        "--openings",
        written("book.jsonl", line),
        "-o",
        "b.txt",
    )
    assert [one.start for one in games("b.txt")] == [start] * 2
    bad = written("bad.jsonl", f"{line}\n{line.replace('.', '0', 1)}")
    assert (
        "on line 2" in run("match", "level:1", "level:2", "--openings", bad, "-o", "c.txt").stderr
    )


@pytest.mark.parametrize(
    ("players", "accepted"), [(["level:4", "level:1"], "H1"), (["level:1", "level:4"], "H0")]
)
def test_a_sequential_test_stops_once_it_is_settled(players, accepted):
    first = json.loads(played(*players, "--sprt", 0, 100, "--format", "json").stdout)
    assert (first["sprt"]["accepted"], first["games"] < 60) == (accepted, True)
    assert f"{accepted} accepted" in played(*players, "--sprt", 0, 100).stdout
    assert len(games()) == first["games"]


def test_functions_play_on_any_executor_and_forfeit_too():
    players = {"sound": greedy, "raises": lambda _: 1 / 0, "illegal": lambda _: "m1-m17"}
    with ThreadPoolExecutor(3) as threads, pytest.warns(UserWarning, match="forfeits each game"):
        result = match(players, "games.txt", games=2, executor=threads)
    assert (result.played, result.statistics.points("sound")) == (6, 4)
    causes = Counter(one.game.closing_comments[0].split(": it ")[1][:14] for one in games())
    assert causes == {"raised ZeroDiv": 3, "played an ille": 3}


def test_a_dask_cluster_plays_and_keeps_no_engine():
    from dask.distributed import Client

    with Client(
        n_workers=1, threads_per_worker=2, dashboard_address=None, host="127.0.0.1"
    ) as client:
        players = [lambda position: position.legal_moves()[-1], small_engine("steps")]
        result = match(players, "games.txt", games=4, executor=client.get_executor(pure=False))
        assert (result.played, len(games()), bool(pids())) == (4, 4, True)
        wait_until(lambda: not any(map(is_running, pids())))


def test_a_terminal_shows_the_standing_score():
    with Terminal(
        "match",
        "level:3",
        "level:1",
        "--name",
        "[b]ig",
        "--name",
        "small",
        "-o",
        "games.txt",
        "--games",
        9999,
    ) as terminal:
        terminal.wait_for("/9,999  [b]ig ", ", small ")
        # Ctrl-C takes back a game that is still being added, so wait for a second one.
        wait_until(lambda: Path("games.txt").read_text().count("[Blue ") > 1)
        terminal.send("\x03", "interrupted")
        assert terminal.status() == 130
    assert games()


def test_a_name_in_other_letters_is_the_same_player_on_resuming():
    played_briefly("level:1", "level:2", "--games", 2, "--name", "Mine", "--name", "Yours")
    played_briefly("level:1", "level:2", "--games", 2, "--name", "MINE", "--name", "Yours")
    assert len(games()) == 2


def test_other_players_games_must_be_on_the_same_terms_too():
    played_briefly("level:1", "level:2", "--games", 2)
    assert played_briefly("level:1", "level:3", "--games", 2, "--nodes", 5).exit_code == 2
    assert "also has games of level:2" in played_briefly("level:1", "level:3", "--games", 2).stderr


def test_a_rule_tag_holds_for_every_opening_or_is_refused():
    players, tags = ["level:1", "level:2"], {"MoveLimit": "10"}
    match(players, "games.txt", games=2, tags=tags, openings=[Position.start()])
    assert [len(one.moves) for one in games()] == [10, 10]
    with pytest.raises(ValueError, match="another MoveLimit"):
        match(players, "b.txt", tags=tags, openings=[Position.start(Rules(move_limit=40))])


@pytest.mark.parametrize(
    ("info", "score"), [("score 0.75", "0.75"), ("score cp +42", "42"), ("score mate 2", "mate 2")]
)
def test_an_engines_own_score_is_kept_as_it_gave_it(info, score):
    engine = small_engine("steps", info)
    played(engine, "level:1", "--games", 1, "--tag", "MoveLimit=8")
    assert games()[0].moves[6].data["score"] == score
