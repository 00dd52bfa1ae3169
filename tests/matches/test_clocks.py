"""Clocks and limits. A clock is either far too long to run out, or shorter than a sleep."""

import json
import re
import time
from pathlib import Path

import pytest
from match_support import games, played

from starnotation import match, stats
from starnotation.matches.protocol import Clock
from support import run, run_installed, small_engine, written

SHORT = ["--tag", "MoveLimit=12"]
ODDS = ["--clock", "3000+2.5", "--clock", 2000]


def seconds_of(reading):
    hours, minutes, seconds = map(float, reading.split(":"))
    return 3600 * hours + 60 * minutes + seconds


def sleeper(position):
    time.sleep(0.03)
    return position.legal_moves()[0]


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_engine_whose_clock_runs_out_loses_on_time(jobs):
    command = ["match", small_engine("hang"), "level:1", "--clock", 0.05, "--clock", "-"]
    command += ["--games", 2, "--jobs", jobs, "-o", "games.txt"]
    done = run_installed(*command)
    assert {(one.game.tags[one.winner], one.game.tags["Termination"]) for one in games()} == {
        ("level:1", "time")
    }
    assert "hang lost 2 games on time." in done.stdout
    assert done.stderr.count("(hang) loses on time") == 2
    resumed = json.loads(run(*command, "--format", "json").stdout)
    assert (resumed["resumed"], resumed["time_losses"], resumed["forfeits"]) == (2, {"hang": 2}, {})
    assert stats(["games.txt"]).to_json()["endings"] == {"time": 2}


def test_a_move_that_comes_after_the_clock_ran_out_is_not_played():
    state = match([sleeper, "level:1"], "games.txt", games=1, clock={"sleeper": "0.01+5"})
    (game,) = games()
    assert (len(game.moves), game.ending, state.time_losses) == (6, "time", {"sleeper": 1})


def test_time_odds_follow_the_engine_from_seat_to_seat():
    engines = [small_engine("steps"), small_engine("slow")]
    played(*engines, *ODDS, "--games", 2, *SHORT, "--log", "log.txt")
    asked = re.findall(r"< (go .*)", Path("log.txt").read_text(encoding="utf-8"))
    assert (asked[0], asked[6]) == (
        "go wtime 3000000 btime 2000000 winc 2500 binc 0",
        "go wtime 2000000 btime 3000000 winc 0 binc 2500",
    )
    first = games()[0]
    tags = first.game.tags
    assert (tags["BlueTimeControl"], tags["CoralTimeControl"]) == ("3000+2.5", "2000")
    left, increments = {"Blue": 3000, "Coral": 2000}, {"Blue": 2.5, "Coral": 0}
    for move, go in zip(first.moves[6:], asked[:6], strict=True):
        sent = [int(word) / 1000 for word in go.split()[2:5:2]]
        assert sent == pytest.approx([*left.values()], abs=0.002)
        seat = move.move.seat
        expected = left[seat] - float(move.data["emt"]) + increments[seat]
        left[seat] = seconds_of(move.data["clk"])
        assert left[seat] == pytest.approx(expected, abs=0.002)


def test_each_engine_can_have_its_own_kind_of_limit():
    engines = [small_engine("steps"), small_engine("slow")]
    limits = ["--nodes", 70, "--nodes", "-", "--time", "-", "--time", 30]
    played(*engines, *limits, "--games", 2, *SHORT, "--log", "log.txt")
    asked = re.findall(r"(\w+) < (go .*)", Path("log.txt").read_text(encoding="utf-8"))
    assert {*asked} == {("steps", "go nodes 70"), ("slow", "go movetime 30000")}


def test_a_match_resumes_only_with_the_same_clocks():
    players = ["level:1", "level:2", *SHORT]
    played(*players, *ODDS, "--games", 1)
    for other in ([], ["--clock", 2000], ODDS[2:] + ODDS[:2], ["--time", 1]):
        assert "another clock" in played(*players, *other, "--games", 2).stderr
    played("level:2", "level:1", *SHORT, "--clock", "2000.0+0", *ODDS[:2], "--games", 2)
    assert len(games()) == 2


def test_losses_on_time_count_in_a_sequential_test():
    state = match(["level:1", sleeper], "games.txt", clock=[None, "0.01"], sprt=(0, 200))
    assert (state.accepted, state.time_losses) == ("H1", {"sleeper": state.played})


def test_clocks_are_kept_by_a_review_and_by_json():
    def clocks(path):
        return [[move.data.get("clk") for move in game.moves] for game in games(path)]

    played("level:1", "level:2", "--clock", "900+1", "--games", 1, *SHORT)
    written("reviewed.txt", run("review", "games.txt", "--nodes", 50).stdout)
    run("convert", "games.txt", "-o", "games.json")
    assert clocks("reviewed.txt") == clocks("games.json") == clocks("games.txt")
    assert all(clocks("games.txt")[0][6:])
    assert games("games.json")[0].game.tags["TimeControl"] == "900+1"


def test_moves_that_overran_their_time_are_reported_after_resuming_too():
    arguments = [small_engine("very-slow"), "level:1", "--time", 0.01, "--time", 900, *SHORT]
    arguments += ["--games", 1, "--timeout", 60]
    assert "very-slow overran --time on 3 moves" in played(*arguments).stdout
    ((name, overrun),) = json.loads(played(*arguments, "--format=json").stdout)["overruns"].items()
    assert (name, overrun["moves"], overrun["slowest"] > 0.1) == ("very-slow", 3, True)


@pytest.mark.parametrize("text", ["1+0.01", "10+0.1", "2", "60"])
def test_our_engine_keeps_time_in_hand_for_a_late_answer(text):
    clock = Clock.parse(text)
    for _ in range(60):
        seconds = clock.seconds_for_move() + 0.002
        assert clock.seconds - seconds > 0.1
        clock = clock.after_move(seconds)
