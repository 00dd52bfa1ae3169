"""One writer at a time: appends wait, and a rewrite keeps what others wrote or is refused."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pytest

import starnotation as star
from starnotation.files.write import StoredGame
from starnotation.formats.reading import ReadOptions
from starnotation.paths import ChangedMeanwhile
from support import OPENING, run, verdict, written


def game(event):
    return f'[Event "{event}"]\n\n{OPENING}*\n'


def events(path="games.txt"):
    return [one.tags.get("Event") for one in star.read_games(path)]


def append(path, *names):
    for name in names:
        star.write_games(path, verdict(game(name)), append=True)


def stored(number):
    return StoredGame("games.txt", number, ReadOptions())


# A fork could inherit a lock that some thread of an earlier test holds.
SPAWNING = partial(ProcessPoolExecutor, mp_context=get_context("spawn"))


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, SPAWNING], ids=["threads", "processes"])
@pytest.mark.parametrize(
    ("name", "old"),
    [("games.txt", None), ("games.txt", "k3-m5"), ("games.txt.gz", None), ("games.jsonl", None)],
)
def test_appends_wait_their_turn(pool, name, old):
    if old:
        written(name, old)
    shares = [[f"{worker}.{index}" for index in range(5)] for worker in range(4)]
    with pool(4) as workers:
        for job in [workers.submit(append, os.path.abspath(name), *share) for share in shares]:
            job.result()
    assert events(name)[: bool(old)] == [None] * bool(old)
    assert sorted(events(name)[bool(old) :]) == [event for share in shares for event in share]
    assert os.listdir() == [name]


@pytest.mark.parametrize(
    "old", ["k3-m5 # as in o15 1-0", "k3-m5\nBoard a1 1-0 \n", "k3-m5 {a1\n*\n}"]
)
def test_an_append_does_not_take_a_comment_for_a_result(old):
    path = written("games.txt", old)
    star.write_games(path, verdict(OPENING), append=True)
    assert [len(one.moves) for one in star.read_games(path)] == [1, 4]


@pytest.mark.parametrize("result", ["", "*\n"])
def test_an_append_after_prose_leaves_every_game_valid(result):
    path = written("games.txt", f"{OPENING}{result}More on Monday\n")
    star.write_games(path, [verdict(game("a")), verdict(game("b"))], append=True)
    assert (events(), "More on Monday" in path.read_text()) == ([None, "a", "b"], True)
    assert run("validate", path).exit_code == 0


def test_a_long_append_keeps_the_old_games():
    append("games.txt", "first")
    star.write_games("games.txt", [verdict(game("x" * 999))] * 99, append=True)
    assert events() == ["first", *["x" * 999] * 99]


def test_a_whole_file_is_not_written_over_a_game_that_was_added_meanwhile():
    append("games.txt", "first")

    def read_while_another_appends():
        games = list(star.read_games("games.txt"))
        append("games.txt", "second")
        yield from games

    with pytest.raises(OSError, match="changed meanwhile"):
        star.write_games("games.txt", read_while_another_appends())
    assert (events(), os.listdir()) == (["first", "second"], ["games.txt"])


def test_editors_keep_each_others_games():
    append("games.txt", "a", "b")
    first, second, new, other_new = stored(1), stored(2), stored(None), stored(None)
    append("games.txt", "c")
    for editor, event in [(second, "B"), (new, "d"), (first, "A"), (other_new, "e"), (new, "D")]:
        editor.save(game(event))
    assert Path("games.txt").read_text() == "\n".join(map(game, "ABcDe"))
    assert (new.number, other_new.number, new.count) == (4, 5, 5)


def test_an_editor_saves_after_fmt_has_tidied_its_game():
    written("games.txt", '[Event "a"] K3xM5 * [Event "b"] k3m5')
    editor = stored(2)
    assert run("fmt", "games.txt").exit_code == 0
    editor.save(game("B"))
    assert events() == ["a", "B"]


@pytest.mark.parametrize("others", ["ax", "a", "xab", ""])
def test_an_editor_is_refused_if_its_own_game_has_changed_or_moved(others):
    append("games.txt", "a", "b")
    editor = stored(2)
    path = written("games.txt", text := "\n".join(map(game, others)))
    with pytest.raises(ChangedMeanwhile):
        editor.save(game("B"))
    assert path.read_text() == text


def test_a_rewrite_says_that_it_splits_a_hard_link():
    os.link(written("games.txt", "k3m5"), "twin.txt")
    assert "is a hard link" in stored(1).verdict.game.notes[0]
    assert "games.txt is a hard link" in run("fmt", "games.txt").stderr
    assert Path("twin.txt").read_text() == "k3m5"
    os.link("games.txt", "other.txt")
    with pytest.warns(UserWarning, match="is a hard link"):
        star.write_games("games.txt", verdict(OPENING))


def test_an_append_keeps_a_hard_link():
    os.link(written("games.txt", game("first")), "twin.txt")
    star.write_games("games.txt", [verdict(game("x" * 999))] * 99, append=True)
    assert len(events("twin.txt")) == 100


@pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need a privilege on Windows")
def test_two_names_of_a_file_share_its_lock():
    os.symlink(written("games.txt", "k3-m5"), "link.txt")
    with ThreadPoolExecutor(2) as workers:
        [*workers.map(lambda name: append(name, *[name] * 10), ["games.txt", "link.txt"])]
    assert len(events()) == 21
