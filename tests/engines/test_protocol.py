"""Both ends of CCP, as real processes."""

import json
import re
import shutil
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from small_engines import forward_step

from starnotation import Position, new_game, to_text
from starnotation.engine.limits import Limit
from starnotation.matches import protocol
from starnotation.matches.process import program_name, split_for_windows
from starnotation.matches.protocol import (
    EngineError,
    SubprocessEngine,
    move_text,
    position_line,
    read_move,
)
from support import (
    OPENING,
    ROOT,
    SMALL_ENGINES,
    STARNOTE,
    command_line,
    is_running,
    json_rows,
    run,
    run_installed,
    sample,
    small_engine,
    verdict,
    written,
)


def answers(*lines):
    result = run_installed("engine", input="".join(f"{line}\n" for line in lines))
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.splitlines()


@pytest.mark.parametrize("go", ["movetime 20", "nodes 500", "depth 3", "wtime 300 btime 300"])
def test_our_engine_plays(go):
    position = verdict("k3-m5").final
    *_, ok, ready, info, best = answers(
        "ccp", "isready", position_line(position), f"go {go}", "quit"
    )
    assert (ok, ready, info.split()[:2]) == ("ccpok", "readyok", ["info", "depth"])
    assert read_move(position, best.removeprefix("bestmove ")).seat == "Coral"


def test_stop_ends_a_search_and_isready_is_answered_during_it():
    said = answers("position startpos", "go movetime 900000", "isready", "stop", "quit")
    assert [line.split()[0] for line in said] == ["readyok", "info", "bestmove"]


def test_analyze_and_options():
    analysis, *_, best = answers("analyze topk 3 nodes 900", "setoption name Level value 1", "go")
    found = json.loads(analysis.removeprefix("analysis "))
    assert sum(move["policy"] for move in found["moves"]) == pytest.approx(1, abs=0.01)
    assert (len(found["moves"]), -1 < found["value"] < 1) == (3, True)
    assert read_move(Position.start(), best.split()[1])


def test_a_bad_line_gets_an_info_string():
    bad = [
        "hello",
        "\x1b[2J",
        "go fast",
        "go nodes -1",
        "setoption name Level value 9",
        "analyze topk",
    ]
    bad += [f"position cells {'0' * 121} player 0 ply 0", "position", "go"]
    said = answers(*bad, "", "isready")
    assert sum(line.startswith("info string ") for line in said) == len(bad)
    assert (said[-2:], "\x1b" in "".join(said)) == (["bestmove none", "readyok"], False)


def test_hint_and_review_take_their_moves_from_another_engine():
    options = ["--format", "json", "--nodes", 50, "--engine"]
    (hint,) = json_rows(
        run("hint", "-", "--top", 2, *options, small_engine("steps"), stdin=OPENING).stdout
    )
    assert (hint["route"], len(hint["top"]), 0 < hint["win"] < 1) == (["l2", "k3"], 2, True)
    moves = verdict(sample("annotated")).moves[:18]
    text = to_text(new_game([*(played.move for played in moves), "o9-m7-o5"]))
    (review,) = json_rows(run("review", "-", *options, small_engine("steps"), stdin=text).stdout)
    theirs = read_move(moves[-1].after, forward_step(moves[-1].after.cell_text, "0"))
    assert review["moves"][-1]["better"][0] == list(theirs.route)
    assert (
        run("hint", "-", *options, command_line(STARNOTE, "engine"), stdin=OPENING).exit_code == 0
    )


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (small_engine("crash"), 'ended with status 1, saying "out of memory"'),
        (small_engine("illegal"), "played 0-120 (m1-m17), which is illegal"),
        (small_engine("nonsense"), 'no move, saying "e2e4"'),
        (small_engine("flood"), "flooded"),
        (small_engine("flood-errors"), "flooded"),
        ("no-such-engine; touch harm", "cannot start"),
        ("'", "cannot start"),
    ],
    ids=range(7),
)
def test_a_faulty_engine_gets_one_line(command, words):
    result = run("hint", "-", "--engine", command, stdin=OPENING)
    assert (result.exit_code, result.stderr.count("\n"), words in result.stderr) == (2, 1, True)
    assert not Path("harm").exists()


@pytest.mark.parametrize("how", ["comma", "detour", "terse"])
def test_what_the_referee_of_ccp_accepts_is_accepted(how):
    start = Position.start()
    with closing(SubprocessEngine(small_engine(how), timeout=60)) as engine:
        move = engine.move(start, Limit(seconds=0.01))
    assert move_text(move) == forward_step(start.cell_text, "0")


@pytest.mark.parametrize("word", ["0-3-14", "0-14", "0,14", "0,3,14", "0-5-14", "0-999-14"])
def test_a_route_is_judged_by_its_ends(word):
    assert str(read_move(verdict("k3-m5 o15-m13").final, word)) == "m1-k3-i5"


@pytest.mark.parametrize("word", ["", "none", "3", "3-", "3-121", "3-16-3", "k3-16"])
def test_an_answer_without_two_legal_ends_is_refused(word):
    with pytest.raises(EngineError, match=r"which is (no move|illegal)"):
        read_move(Position.start(), word)


@pytest.mark.parametrize(
    ("engine", "evidence"),
    [
        (("steps", "nodes 80000"), "it reported 80000 nodes"),
        (("very-slow",), "and reported no nodes"),
    ],
)
def test_an_engine_that_ignores_a_limit_in_nodes_is_told_of_once(engine, evidence):
    options = ["--nodes", 5, "--games", 1, "--tag", "MoveLimit=14", "--timeout", 60]
    done = run_installed("match", small_engine(*engine), "level:1", *options, "-o", "games.txt")
    assert (done.returncode, done.stderr.count('seems to ignore "go nodes 5"')) == (0, 1)
    assert evidence in done.stderr


def test_an_engine_that_keeps_to_its_nodes_gets_no_warning():
    with closing(SubprocessEngine(small_engine("steps", "nodes 600"), timeout=60)) as engine:
        engine.move(Position.start(), Limit(nodes=500), (warned := []).append)
    assert warned == []


def test_silence_after_go_nodes_is_put_down_to_that_command():
    with (
        closing(SubprocessEngine(small_engine("hang"), timeout=0.01)) as engine,
        pytest.raises(EngineError, match='may not support "go nodes"'),
    ):
        engine.move(Position.start(), Limit(nodes=5))


@pytest.mark.parametrize("limit", [["--time", 1], ["--clock", "900+1"]])
def test_the_minimal_engine_of_the_manual_plays_a_match(limit):
    page = (ROOT / "docs" / "archives-and-matches.md").read_text(encoding="utf-8")
    (source,) = re.findall(r"(?ms)^```py\n(.*?)^```", page)
    engine = command_line(sys.executable, written("minimal.py", source))
    options = ["--games", 2, "--tag", "MoveLimit=30", "--timeout", 60, "--format", "json"]
    report = json.loads(run("match", engine, "level:1", *limit, *options, "-o", "games.txt").stdout)
    assert (report["endings"], report["players"]["Minimal"]["games"]) == ({"move-limit": 2}, 2)


def test_an_engine_that_hangs_is_ended_with_all_that_it_started():
    with (
        closing(SubprocessEngine(small_engine("parent"), timeout=0.01)) as engine,
        pytest.raises(EngineError, match="no bestmove within"),
    ):
        engine.move(Position.start(), Limit(seconds=0.01))
    child = int(Path("pids").read_text().split()[1])
    assert any(not is_running(child) or time.sleep(0.05) for _ in range(1200))


def test_an_engine_that_closes_its_output_and_lives_on_is_ended(monkeypatch):
    monkeypatch.setattr(protocol, "_SECONDS_TO_EXIT", 0.1)
    result = run("hint", "-", "--engine", small_engine("mute"), stdin=OPENING)
    assert "closed its output" in result.stderr
    assert not is_running(int(Path("asked").read_text()))


@pytest.mark.parametrize("quote", ['"', "'"])
def test_a_quoted_path_and_argument_reach_the_engine(quote):
    Path("my engines").mkdir()
    script = shutil.copy(SMALL_ENGINES, "my engines")
    command = " ".join(f"{quote}{word}{quote}" for word in (sys.executable, script, "two words"))
    with closing(SubprocessEngine(command)) as engine:
        assert engine.name == "two words"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r'"C:\My Engines\a.exe"  --fast', [r"C:\My Engines\a.exe", "--fast"]),
        (r'a --book="C:\a b\c" ""', ["a", r"--book=C:\a b\c", ""]),
        (r"\\host\O'Neil\a.exe it's 'b c'", [r"\\host\O'Neil\a.exe", "it's", "b c"]),
        (r'a "say \"hi\"" "b c\\" d\ #e', ["a", 'say "hi"', "b c\\", "d\\", "#e"]),
        ("./bin/a.bat /fast", [r".\bin\a.bat", "/fast"]),
    ],
)
def test_a_command_is_split_as_windows_does(command, words):
    assert split_for_windows(command) == words


def test_an_unclosed_quote_is_refused_on_windows_too():
    with pytest.raises(ValueError, match="no closing quotation"):
        split_for_windows('"my engine --fast')


def test_play_names_an_engine_by_its_whole_file_name():
    assert program_name('"my engines/star bot" --fast') == "star bot"
    assert program_name('"star bot') == ""


def test_a_game_that_ccp_cannot_state_is_refused():
    text = sample("variants/long-jumps")
    result = run("hint", "-", "--move", 2, "--engine", small_engine("steps"), stdin=text)
    assert (result.exit_code, '[Jumps "long"]' in result.stderr) == (2, True)
