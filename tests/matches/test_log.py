"""The log of a match's protocol lines."""

import re
from pathlib import Path

import pytest
from match_support import played

from support import OPENING, run_installed, small_engine, written


def log_lines():
    lines = Path("log.txt").read_text(encoding="utf-8").splitlines()
    return [re.sub(r"^\d\d:\d\d:\d\d\.\d{3} ", "", line) for line in lines]


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_log_has_both_directions_and_standard_error(jobs):
    options = ["--games", 2, "--tag", "MoveLimit=16", "--jobs", jobs, "--log", "log.txt"]
    run_installed("match", small_engine("talks"), "level:1", *options, "-o", "games.txt")
    lines = log_lines()
    assert sorted(line for line in lines if line.startswith("# Round")) == [
        "# Round 1: level:1 against talks",
        "# Round 1: talks against level:1",
    ]
    for start in ("talks < position cells ", "talks < go movetime 100", "talks > bestmove "):
        assert sum(line.startswith(start) for line in lines) == 10
    assert r"talks ! thinking for player 1 \x1b[2J" in lines


def test_the_log_has_the_last_words_of_an_engine_that_crashed():
    played(small_engine("crash"), "level:1", "--games", 1, "--log", "log.txt")
    assert "crash ! out of memory" in log_lines()
    assert any(line.startswith("# Blue (crash) forfeits") for line in log_lines())


def test_a_flood_does_not_fill_the_log():
    options = ["--games", 1, "--timeout", 60, "--log", "log.txt"]
    played(small_engine("flood-errors"), "level:1", *options)
    assert "flood-errors ! [more output is left out of the log]" in log_lines()
    assert Path("log.txt").stat().st_size < 1_000_000


@pytest.mark.parametrize("options", [[], ["--openings", "log.txt"]])
def test_a_file_that_is_no_log_is_left_as_it_is(options):
    path = written("log.txt", OPENING)
    assert played("level:1", "level:1", "--log", path, *options).exit_code == 2
    assert path.read_text() == OPENING
