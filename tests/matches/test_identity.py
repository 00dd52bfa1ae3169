"""A match knows its engines again on resuming, and its record tells nothing private of them."""

import json
import os
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest
from match_support import games, played

from starnotation import match
from support import SMALL_ENGINES, command_line, not_on_windows, run, written

SHORT = ["--tag", "MoveLimit=8"]
NAMES = ["--name", "steps", "--name", "level:1"]


@pytest.fixture(autouse=True)
def own_engine_and_key(monkeypatch, folder):
    monkeypatch.setenv("XDG_STATE_HOME", str(folder / "state"))
    shutil.copy(SMALL_ENGINES, "bot.py")


def bot(*arguments):
    return command_line(sys.executable, "bot.py", *arguments)


def play(engine, count, *options):
    return played(engine, "level:1", "--games", count, *SHORT, *options)


def edit(path):
    with open(path, "a") as stream:
        stream.write("\n# changed\n")


@pytest.mark.parametrize("first_names", [[], NAMES])
@pytest.mark.parametrize(
    ("arguments", "edited", "cause"),
    [
        (["--net=net.bin", "--fast"], None, "its command line"),
        (["--net=net.bin"], "bot.py", "bot.py"),
        (["--net=net.bin"], "net.bin", "net.bin"),
    ],
)
def test_a_changed_engine_is_refused_until_it_is_named(first_names, arguments, edited, cause):
    written("net.bin", "weights")
    play(bot("steps", "--net=net.bin"), 1, *first_names)
    before, engine = Path("games.txt").read_bytes(), bot("steps", *arguments)
    if edited:
        edit(edited)
    for count in (1, 2):
        refused = play(engine, count)
        assert (refused.exit_code, Path("games.txt").read_bytes()) == (2, before)
        assert f"({cause} changed)" in refused.stderr
        assert "--name" in refused.stderr
    assert "says that it is the same" in play(engine, 2, *NAMES).stderr
    assert (play(engine, 3).exit_code, len(games())) == (0, 3)


def test_an_edited_module_is_refused():
    engine = command_line(sys.executable, "-m", "bot", "steps")
    play(engine, 1)
    edit("bot.py")
    assert play(engine, 2).exit_code == 2


def test_the_same_engine_resumes_though_it_is_touched_and_writes_to_its_arguments():
    engine = bot("counted", "started", "asked")
    written("started", "")
    for count in (1, 2, 3):
        assert (play(engine, count).exit_code, len(games())) == (0, count)
        os.utime("bot.py", (count, count))


def test_two_builds_with_one_name_cannot_change_places():
    builds = [bot("steps", "--key=one"), bot("steps", "--key=two")]
    played(*builds, "--games", 1, *SHORT)
    assert [games()[0].game.tags[seat] for seat in ("Blue", "Coral")] == ["steps", "steps (2)"]
    assert played(*builds[::-1], "--games", 2, *SHORT).exit_code == 2


@not_on_windows("a shell script")
def test_two_builds_with_one_name_are_named_by_their_programs():
    for name in ("new", "old"):
        written(name, f"#!/bin/sh\nexec {bot('steps')}\n").chmod(0o755)
    played("./new", "./old", "--games", 1, *SHORT)
    assert [games()[0].game.tags[seat] for seat in ("Blue", "Coral")] == ["new", "old"]
    edit("old")
    assert "old is not as it was" in played("./new", "./old", "--games", 2, *SHORT).stderr


def test_a_fingerprint_is_of_no_use_without_the_users_key(monkeypatch, folder):
    play(bot("steps"), 1)
    if os.name == "posix":
        assert Path("state/starnotation/match-key").stat().st_mode & 0o077 == 0
    monkeypatch.setenv("XDG_STATE_HOME", str(folder / "other"))
    assert "the user or the machine" in play(bot("steps"), 2).stderr
    play(bot("steps"), 2, *NAMES)
    first, second = games()
    assert {*first.game.tags["BlueEngine"].split()}.isdisjoint(
        second.game.tags["CoralEngine"].split()
    )


def test_a_match_is_played_where_no_key_can_be_kept(monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(written("a-file", "")))
    statuses = [play(bot("steps"), *call).exit_code for call in ([1], [2], [2, *NAMES])]
    assert statuses == [0, 2, 0]


def test_a_game_of_an_earlier_release_counts_for_the_command_that_it_names():
    engine = bot("terse", "--key=hunter2")
    play(engine, 1)
    name = games()[0].game.tags["Blue"]
    lines = Path("games.txt").read_text().replace(f'"{name}"', json.dumps(engine)).splitlines(True)
    old = "".join(line for line in lines if "Engine " not in line and "TimeControl" not in line)
    written("games.txt", old)
    report = json.loads(play(engine, 2, "--format", "json").stdout)
    assert (report["resumed"], report["players"][name]["games"]) == (1, 2)
    assert "hunter2" not in Path("games.txt").read_text().removeprefix(old)


def pick(position, index=0):
    return position.legal_moves()[index]


def picker(index):
    return lambda position: pick(position, index)


@pytest.mark.parametrize(
    ("one", "same", "other"),
    [
        (lambda at: pick(at, 0), lambda at: pick(at, 0), lambda at: pick(at, 1)),
        (picker(0), picker(0), picker(1)),
        (partial(pick, index=0), partial(pick, index=0), partial(pick, index=1)),
    ],
)
def test_a_changed_function_is_refused_until_it_is_named(one, same, other):
    play_games = partial(match, path="games.txt", tags={"MoveLimit": "8"})
    name = play_games([one, "level:1"], games=1).names[0]
    assert play_games([same, "level:1"], games=2).resumed == 1
    with pytest.raises(ValueError, match="its code changed"):
        play_games([other, "level:1"], games=3)
    with pytest.warns(UserWarning, match="its name says that it is the same"):
        assert play_games({name: other, "level:1": "level:1"}, games=3).resumed == 2


NAMELESS = """
import sys
for line in sys.stdin:
    if line.startswith("go"):
        {fault}
    print({{"ccp": "ccpok", "isready": "readyok"}}.get(line.strip(), ""), flush=True)
"""


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (r"sys.exit('no /home/me/hidden.net\n\nVersion 7')", "ended with status 1"),
        ("print('error no /home/me/hidden.net')", "reported an error"),
        ("print('bestmove /home/me/hidden.net')", "gave an answer which is no move"),
    ],
)
def test_a_record_and_its_pages_have_only_the_base_name_and_the_kind_of_fault(fault, kind):
    written("nameless.py", NAMELESS.format(fault=fault))
    done = play(command_line(sys.executable, "nameless.py", "--key=hunter2"), 1, "--log", "log.txt")
    run("convert", "games.txt", "-o", "game.html")
    run("stats", "games.txt", "-o", "table.html")
    name = os.path.basename(sys.executable)
    assert games()[0].game.closing_comments == [f"Blue ({name}) forfeits: it {kind}."]
    for path in ("games.txt", "game.html", "table.html"):
        text = Path(path).read_text(encoding="utf-8")
        assert not any(word in text for word in ("hunter2", "hidden.net", "nameless", "Version 7"))
    assert "/home/me/hidden.net" in done.stderr
    assert "/home/me/hidden.net" in Path("log.txt").read_text()


def test_a_functions_exception_is_recorded_by_its_type_alone():
    with pytest.warns(UserWarning, match="hidden.net"):
        state = match([lambda _: Path("hidden.net").read_text(), "level:1"], "games.txt", games=1)
    assert games()[0].game.closing_comments[0].endswith("it raised FileNotFoundError.")
    assert "hidden.net" in state.notes[0]


@pytest.mark.parametrize("info", ["depth 7 multipv 2 score cp -300", "string score cp 5"])
def test_the_score_is_that_of_the_best_line(info):
    play(bot("steps", info), 1)
    data = games()[0].moves[6].data
    assert (data["score"], data["depth"]) == ("-12", "1")


def test_the_default_limit_is_recorded():
    play(bot("steps"), 1)
    tags = games()[0].game.tags
    assert (tags["TimeControl"], tags["CoralTimeControl"]) == ("0.1 s a move", "-")
    assert play(bot("steps"), 2, "--time", 0.1).exit_code == 2
    assert play(bot("steps"), 2, "--time", 0.1, "--time", "-").exit_code == 0


@pytest.mark.parametrize(
    ("start", "edited"),
    [
        (["-m", "mybot"], "mybot/search.py"),
        (["-m", "mybot"], "weights.py"),
        (["main.py"], "mybot/search.py"),
    ],
)
def test_an_edit_to_a_module_of_a_python_engine_is_a_change(start, edited):
    os.mkdir("mybot")
    written("weights.py", "")
    written("unrelated.py", "")
    written("mybot/search.py", "import os, weights\n")
    for main in ("main.py", "mybot/__main__.py"):
        written(main, "from mybot import search\nexec(open('bot.py').read())")
    engine = command_line(sys.executable, *start, "steps")
    play(engine, 1)
    edit("unrelated.py")
    assert play(engine, 2).exit_code == 0
    edit(edited)
    assert "(a Python module changed)" in play(engine, 3).stderr
    assert len(games()) == 2
